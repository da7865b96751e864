import StubwrightDocument
import StubwrightSampling
import Testing

/// Thirty kinds of node, of which only the last is a leaf.
private func syntaxTree(_ keyword: String, children: String) throws -> Probe {
    let kinds = (0..<30).map { index in
        let (names, more) = index == 29 ? ("", "") : (", left, right", ", left: \(children), right: \(children)")
        return "K\(index): {type: object, required: [kind\(names)], properties: {kind: {const: k\(index)}\(more)}}"
    }
    let union = "Node: {\(keyword): [\((0..<30).map { ref("K\($0)") }.joined(separator: ", "))]}"
    return try Probe(ref("Node"), components: (kinds + [union]).joined(separator: ", "))
}

private let aSyntaxTreeShowsEveryKindOfNodeInSmallSamplesCases = [
    ("oneOf", ref("Node")), ("anyOf", ref("Node")), ("anyOf", "{type: array, minItems: 1, items: \(ref("Node"))}"),
    ("anyOf", "{type: object, minProperties: 1, additionalProperties: \(ref("Node"))}"),
]

@Test(arguments: aSyntaxTreeShowsEveryKindOfNodeInSmallSamplesCases)
func aSyntaxTreeShowsEveryKindOfNodeInSmallSamples(keyword: String, children: String) throws {
    let probe = try syntaxTree(keyword, children: children)
    let set = try probe.sampler().coveringSet()
    #expect(Set(set.samples.map { $0.value["kind"] }).count == 30)
    #expect(set.findings.isEmpty)
    #expect(set.samples.allSatisfy { $0.value.text().utf8.count < 1000 && probe.findings($0.value.text()).isEmpty })
}

/// Kinds of node that are all alike, so that only a discriminator can tell them apart.
private func operators(_ discriminator: String) -> String {
    let shape =
        "required: [kind, left, right], properties: {kind: {type: string}, left: \(ref("Node")), right: \(ref("Node"))}"
    let names = (0..<12).map { "K\($0)" }
    let leaves = ["A", "B"].map { "\($0): {type: object, required: [kind, value], properties: {kind: {type: string}}}" }
    let union = "Node: {oneOf: [\((names + ["A", "B"]).map(ref).joined(separator: ", "))], \(discriminator)}"
    return (names.map { "\($0): {type: object, \(shape)}" } + leaves + [union]).joined(separator: ", ")
}

@Test func aTagTellsAlikeNodesApart() throws {
    let probe = try Probe(ref("Node"), components: operators("discriminator: {propertyName: kind}"))
    #expect(Set(try probe.sampler().coveringSet().samples.map { $0.value["kind"] }).count == 14)
}

@Test func aHopelessPartIsNamedAndTheRestIsShown() throws {
    let probe = try Probe("{properties: {size: {enum: [1, 2]}, tree: \(ref("Node"))}}", components: operators(""))
    let set = try probe.sampler().coveringSet(limit: 7)
    #expect(set.samples.contains { $0.value["size"] == 2 })
    #expect(set.omissions.contains { $0.message.contains(substring: "more choices than can be tried") })
}

@Test func manyContainedItemsAreFound() throws {
    let text = try Probe("{type: array, contains: {const: 7}, minContains: 20000}").text()
    #expect(text == "[" + Array(repeating: "7", count: 20000).joined(separator: ",") + "]")
}

@Test(arguments: ["int32", "int64", "uint16", "double", "float"])
func aFormatAloneMakesANumber(format: String) throws {
    let probe = try Probe("{format: \(format), pattern: '^-?[0-9]+$', example: '12'}", version: "3.0.4")
    let texts = try probe.sampler().coveringSet().samples.map { $0.value.text() }
    #expect(texts.allSatisfy { Double($0) != nil })
    #expect(texts.contains { Int($0) == nil } == !format.contains(substring: "int"))
}

@Test func aTagThatTheBaseListsBringsItsOwnSubtype() throws {
    let probe = try Probe(
        ref("Pet"),
        components: "Pet: {required: [kind], properties: {kind: {enum: [cat, dog]}}, "
            + "discriminator: {propertyName: kind, mapping: {cat: Cat, dog: Dog}}}, "
            + "Cat: {allOf: [\(ref("Pet")), {required: [purrs]}]}, Dog: {allOf: [\(ref("Pet")), {required: [barks]}]}")
    let values = try probe.sampler().coveringSet().samples.map(\.value)
    #expect(values.contains { $0["kind"] == "dog" })
    #expect(values.allSatisfy { ($0["kind"] == "dog") == ($0["barks"] != nil) })
}

import StubwrightDocument
import StubwrightSampling
import Testing

private func variations(_ probe: Probe) throws -> [String] {
    try probe.sampler().coveringSet().samples.dropFirst(2).map { "\($0.label): \($0.value.text())" }
}

@Test(arguments: [
    (
        "{required: [a], properties: {a: {const: 1}, b: {type: [string, 'null']}}}",
        [#"b may be absent: {"a":1}"#, #"a may be 1: {"a":1}"#, #"b may be null: {"a":1,"b":null}"#]
    ),
    ("{enum: [a, 2]}", [#"the body may be "a": "a""#, "the body may be 2: 2"]),
    (
        "{oneOf: [{type: string}, {title: Flag, const: true}]}",
        [#"the body may be a string: "text-1""#, "the body may be true: true"]
    ),
    (
        "{type: array, maxItems: 2, items: {type: string}}",
        ["the body may be empty: []", #"the body may have 2 items: ["text-1","text-1"]"#]
    ),
    (
        "{type: integer, exclusiveMinimum: 0, format: int32}",
        ["the body may be as low as 1: 1", "the body may be as high as 2147483647: 2147483647"]
    ),
    (
        "{type: number, minimum: 0, maximum: 5}",
        [
            "the body may be as low as 0: 0", "the body may be as high as 5: 5",
            "the body may have a fraction, such as 0.5: 0.5",
        ]
    ),
    ("{additionalProperties: {enum: [1]}}", [#"* may be 1: {"key1":1}"#]),
])
func listsEachVariation(schema: String, expected: [String]) throws {
    #expect(try variations(Probe(schema)) == expected)
}

@Test func coversDateTimesWithAndWithoutFractionsAndOffsets() throws {
    let values = try Probe("{type: string, format: date-time}").sampler().coveringSet().samples.map(\.value)
    for ending in ["Z", ".123Z", "+02:00", ".123456-07:00"] {
        #expect(values.contains(.string("2025-01-15T09:30:00" + ending)))
    }
}

@Test func aShortListPairsEachListedValueWithNulls() throws {
    let probe = try Probe("{required: [a, b], properties: {a: {enum: [x, y]}, b: {type: [string, 'null']}}}")
    #expect(try variations(probe).last == #"a may be "y", beside nulls: {"a":"y","b":null}"#)
}

@Test func coversEveryTagOfADiscriminator() throws {
    let probe = try Probe(
        """
        {oneOf: [\(ref("Cat")), \(ref("Dog"))],
         discriminator: {propertyName: kind, mapping: {cat: Cat, dog: Dog, puppy: Dog}}}
        """,
        components: """
            Cat: {required: [kind, lives], properties: {kind: {type: string}}},
              Dog: {required: [kind, barks], properties: {kind: {type: string}}}
            """)
    let samples = try probe.sampler().coveringSet().samples
    #expect(Set(samples.map { $0.value["kind"] }) == ["cat", "dog", "puppy"])
    #expect(samples.flatMap { probe.findings($0.value.text()) } == [])
}

/// The tags of the samples that have `Other`'s own property, with null for no tag. No sample may have a finding.
private func tagsOfOther(_ probe: Probe) throws -> Set<JSON> {
    let samples = try probe.sampler().coveringSet().samples.map(\.value)
    #expect(samples.flatMap { probe.findings($0.text()) } == [])
    #expect(samples.contains { $0["kind"] == "cat" })
    #expect(samples.allSatisfy { $0["kind"] == "cat" || $0["note"] != nil })
    return Set(samples.filter { $0["note"] != nil }.map { $0["kind"] ?? .null })
}

@Test func coversTheDefaultBranchWithAnUnknownTagAndWithNone() throws {
    let probe = try Probe(
        """
        {oneOf: [\(ref("Cat")), \(ref("Other"))],
         discriminator: {propertyName: kind, mapping: {cat: Cat}, defaultMapping: Other}}
        """,
        components: """
            Cat: {required: [kind], properties: {kind: {const: cat}}},
              Other: {required: [note], properties: {kind: {not: {const: cat}}}}
            """, version: "3.2.0")
    #expect(try tagsOfOther(probe) == ["Other", "unknown", .null])
}

@Test(
    arguments: [
        ("properties: {kind: {type: string}}", ["unknown", .null]),
        ("required: [kind]", ["unknown"]),
        ("required: [kind], properties: {kind: {enum: [cat, fish]}}", ["fish"]),
        ("properties: {kind: {enum: [cat]}}", [.null]),
    ] as [(String, Set<JSON>)])
func coversTheDefaultSubtype(keywords: String, expected: Set<JSON>) throws {
    let probe = try Probe(
        ref("Pet"),
        components: """
            Pet: {\(keywords), discriminator: {propertyName: kind, mapping: {cat: Cat}, defaultMapping: Other}},
              Cat: {allOf: [\(ref("Pet"))]}, Other: {allOf: [\(ref("Pet")), {required: [note]}]}
            """, version: "3.2.0")
    #expect(try tagsOfOther(probe) == expected)
}

@Test func aSampleSaysWhereTheContractAllowsIt() throws {
    let probe = try Probe("{type: array, items: \(ref("Coin"))}", components: "Coin: {properties: {\n  image: {}}}")
    let sample = try #require(try probe.sampler().coveringSet().samples.first { $0.label.hasSuffix("absent") })
    #expect(sample.path.text == "[*].image")
    #expect(sample.location.position.line == 4)
}

/// Twenty levels that each use the next twice have a million paths.
@Test func growsWithTheSchemaAndReportsItsCap() throws {
    let levels = (0..<20).map { "S\($0): {properties: {a: \(ref("S\($0 + 1)")), b: \(ref("S\($0 + 1)"))}}" }
    let probe = try Probe(ref("S0"), components: (levels + ["S20: {enum: [end]}"]).joined(separator: ", "))
    let whole = try probe.sampler().coveringSet()
    #expect(whole.samples.count < 700 && whole.findings.isEmpty)
    #expect(whole.samples.contains { $0.label.hasSuffix(#"may be "end""#) })
    let cut = try probe.sampler().coveringSet(limit: 10)
    #expect(cut.samples.count == 10)
    #expect(cut.findings.map(\.rule) == [.samplesCapped])
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

@testable import StubwrightAuthoring

/// The schemas inferred from the samples, after making sure that they accept every one.
private func infer(_ samples: [String]) throws -> JSON {
    let draft = ContractDraft(title: "T")
    for sample in samples {
        draft.operation("GET", "/things/{id}").add(
            .response(.exact(200)), mediaType: .json, sample: try Document.parse(json: sample, path: "").root)
    }
    let json = draft.finish()
    let checker = ContractChecker(contract: try Contract(name: "t", document: try json.document()))
    #expect(checker.audit().isEmpty)
    for sample in samples {
        let body = Body(source: Source(path: "", text: sample), mediaType: .json)
        #expect(
            checker.findings(for: body, as: .response(.exact(200)), of: checker.contract.operations[0]).isEmpty,
            "\(samples)")
    }
    return json["components"]?["schemas"] ?? [:]
}

@Test(arguments: [
    (["1", "2"], #"{"type":"integer"}"#), (["1", "1.0"], #"{"type":"number"}"#),
    (["1736933400000"], #"{"type":"integer","format":"int64"}"#),
    (["1736933400000", "99999999999999999999"], #"{"type":"integer"}"#),
    ([#""2025-01-15""#, "null"], #"{"type":["string","null"],"format":"date"}"#),
    ([#""2025-01-15""#, #""2025-02-30""#], #"{"type":"string"}"#), ([#""spotify:track:1""#], #"{"type":"string"}"#),
    ([#""a""#, "true"], #"{"type":["string","boolean"]}"#), (["[]"], #"{"type":"array","items":{}}"#),
    ([#"{"USD": 1, "EUR": 0.9}"#], #"{"type":"object","additionalProperties":{"type":"number"}}"#),
    ([#"{"2025-01-15": true}"#], #"{"type":"object","additionalProperties":{"type":"boolean"}}"#),
    ([#"{"a@mail.example": 1, "n": "x"}"#], #"{"type":"object","additionalProperties":{"type":["string","integer"]}}"#),
    (
        [#"{"ann": {"login": "ann"}, "bo": {"login": "bo"}}"#],
        ##"{"type":"object","additionalProperties":{"$ref":"#/components/schemas/User"}}"##
    ),
    (
        [#"{"x": 1, "y": 2}"#, #"{"x": 1}"#],
        #"{"type":"object","required":["x"],"properties":{"x":{"type":"integer"},"y":{"type":"integer"}}}"#
    ),
])
func infersAProperty(values: [String], expected: String) throws {
    #expect(try infer(values.map { #"{"users": \#($0)}"# })["Thing"]?["properties"]?["users"]?.text() == expected)
}

@Test(arguments: [
    (#"{"small": {"url": "a", "w": 1}, "large": {"url": "b", "w": 2}}"#, ["Thing", "Small"]),
    (
        #"{"billing_address": {"city": "a", "zip": null}, "stores": [{"city": "b", "zip": "1"}]}"#,
        ["Thing", "BillingAddress"]
    ),
    (#"{"name": "a", "children": [{"name": "b", "children": [{"name": "c", "children": []}]}]}"#, ["Thing"]),
    (#"{"a": [{"id": 1, "data": {"x": 1}}], "b": [{"id": 1, "data": {"y": 1}}]}"#, ["Thing", "A", "B"]),
    (
        #"{"data": [{"order_id": 1}], "categories": [{"n": 1}], "日本": [{"m": 1}]}"#,
        ["Thing", "Order", "Category", "ThingItem"]
    ),
])
func namesSharedShapes(sample: String, names: [String]) throws {
    guard case .object(let members) = try infer([sample]) else { throw Finding(.usage, "no schemas", at: nil) }
    #expect(members.map(\.key) == names)
}

@Test func aStrayValueDoesNotUndoALargeMap() throws {
    let coins = (0..<50).map { #""coin\#($0)": {"price": 1}"# }.joined(separator: ",")
    #expect(try !infer([#"{"coins": {\#(coins), "next": true}}"#]).text().contains(substring: "coin7"))
}

@Test func aDeepSampleStaysInsideTheLimits() throws {
    let objects = String(repeating: #"{"a":["#, count: 250) + String(repeating: "]}", count: 250)
    #expect(try infer([objects, String(repeating: "[", count: 500) + String(repeating: "]", count: 500)]) != [:])
}

@Test(arguments: 0..<8) func acceptsWhateverItWasGiven(seed: Int) throws {
    var generator = SeededGenerator(state: UInt64(seed))
    let scalars: [JSON] = [
        .null, 1, .number("1.5"), .number("9007199254740993"), true, "", "2025-01-15", "a@b.example",
    ]
    let keys = [
        ["a", "b"], ["a", "b"], ["a", "b", "c"], ["$ref", "type", "\u{E9}", "e\u{301}"], ["BTC", "ETH"], ["1"], [],
    ]
    func value(_ depth: Int) -> JSON {
        switch depth == 0 ? 0 : Int.random(in: 0..<6, using: &generator) {
        case 0, 1: scalars.randomElement(using: &generator)!
        case 2: .array((0..<Int.random(in: 0..<3, using: &generator)).map { _ in value(depth - 1) })
        default: .object(keys.randomElement(using: &generator)!.map { JSON.Member($0, value(depth - 1)) })
        }
    }
    for round in 0..<40 { _ = try infer((0...round % 3).map { _ in value(5).text() }) }
}

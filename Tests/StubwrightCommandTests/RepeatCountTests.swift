import Foundation
import Testing

/// A text report only counts the later repeats of a fault. The JSON report lists each, and so tells what is right.
private func project(items schema: String, body: String, file: String = "200.json", type: String = "application/json")
    throws -> Sandbox
{
    let whole = type == "application/json" ? "{type: array, items: \(schema)}" : schema
    return try Sandbox([
        "contracts/shop.yaml": """
        openapi: 3.1.0
        info: {title: Shop, version: "1"}
        paths:
          /items:
            get:
              operationId: items
              responses:
                "200": {description: OK, content: {\(type): {schema: \(whole)}}}
        """,
        "fixtures/shop/items/\(file)": body,
    ])
}

private func list(of count: Int, _ item: (Int) -> String) -> String {
    "[\n" + (0..<count).map(item).joined(separator: ",\n") + "\n]\n"
}

/// With an entry for the fixture, a baseline needs each finding of it, so none is only counted.
private func reportOfEveryFinding(in sandbox: Sandbox, file: String) throws -> String {
    let entry = #"{"file": "fixtures/shop/items/\#(file)", "rule": "secret"}"#
    try sandbox.write(#"{"version": 2, "accepted": [\#(entry)]}"#, to: "stubwright-baseline.json")
    return try sandbox.run("check").output
}

private func withoutNextStep(_ report: String) -> [Substring] {
    report.split(separator: "\n").filter { !$0.hasPrefix("Next, ") }
}

private let repeatedFaults: [(schema: String, items: [String])] = [
    ("{type: string}", ["1"]),
    ("{allOf: [{type: string}, {type: string}]}", ["1", "\"a\""]),
    ("{allOf: [{minimum: 3}, {minimum: 3}, {multipleOf: 2}]}", ["1", "2", "5", "4"]),
    ("{minLength: 2, maxLength: 3}", ["\"a\"", "\"abcd\""]),
    ("{required: [id, title, price]}", ["{}", #"{"id": 1}"#, #"{"id": 1, "titel": 2, "price": 3}"#]),
    ("{properties: {title: {}}, additionalProperties: false}", [#"{"titel": 1, "b": 2}"#, #"{"cN": 1}"#]),
    ("{properties: {title: {}, id: {writeOnly: true}}}", [#"{"titel": 1}"#, #"{"id": 1}"#]),
    ("{x-message: Give a pair., required: [a, b]}", ["{}", #"{"a": 1}"#]),
    ("{oneOf: [{const: a}, {const: b}, {type: integer}, {type: number}]}", ["\"cN\"", "1", "true"]),
    ("{}", [#"{"a": 1, "a": {"a": 1, "a": 2}}"#, #"{"kN": 1, "kN": 2}"#]),
    ("{propertyNames: {maxLength: 1}, format: uri}", [#"{"keyN": 1}"#, "\"/relative\""]),
]

@Test(arguments: repeatedFaults, [4, 5, 6, 13, 130])
func countingRepeatsChangesNothingInAReport(fault: (schema: String, items: [String]), count: Int) throws {
    let body = list(of: count) { fault.items[$0 % fault.items.count].replacingOccurrences(of: "N", with: String($0)) }
    let sandbox = try project(items: fault.schema, body: body)
    let counted = try sandbox.run("check").output
    #expect(counted.contains("fixtures/shop/items/200.json:2:") || counted.contains("200.json:3:"))
    #expect(try withoutNextStep(counted) == withoutNextStep(reportOfEveryFinding(in: sandbox, file: "200.json")))
}

@Test func thousandsOfUnexpectedKeysAreAllCounted() throws {
    let body = "[{" + (0..<2500).map { "\"key\($0)\": 1" }.joined(separator: ",\n") + "}]"
    let sandbox = try project(items: "{additionalProperties: false}", body: body)
    let counted = try sandbox.run("check").output
    #expect(counted.contains("2500 errors"))
    #expect(try withoutNextStep(counted) == withoutNextStep(reportOfEveryFinding(in: sandbox, file: "200.json")))
}

@Test(arguments: [0, 7])
func repeatsInAStreamAreCountedEvenBehindEventsThatAreNotJSON(broken: Int) throws {
    let body = String(repeating: "data: oops\n\n", count: broken) + String(repeating: "data: 1\n\n", count: 20)
    let sandbox = try project(items: "{type: object}", body: body, file: "200.sse", type: "text/event-stream")
    let outcome = try sandbox.run("check")
    #expect(outcome.status == 1 && outcome.output.contains("\(20 + broken) errors"))
}

@Test func lintCountsRepeatedLargeIntegers() throws {
    let sandbox = try project(items: "{}", body: list(of: 30) { _ in "123456789012345678901234567890" })
    let output = try sandbox.run("lint").output
    #expect(
        output.contains("200.json:5:1: note: the same fault occurs 27 more times") && output.contains("30 warnings"))
}

@Test func aBaselineAcceptsEachRepeatAndNoNewOne() throws {
    let sandbox = try project(items: "{type: string}", body: list(of: 30) { $0 < 29 ? "1" : "\"a\"" })
    try sandbox.must("stubwright baseline && stubwright check")
    try sandbox.write(list(of: 30) { _ in "1" }, to: "fixtures/shop/items/200.json")
    let outcome = try sandbox.run("check")
    #expect(
        outcome.status == 1 && outcome.output.contains("item 29 of the body") && outcome.output.contains("1 error."))
}

@Test func aFileWithTwoBindingsCountsEachFaultOnce() throws {
    let sandbox = try Sandbox([
        "api.yaml": """
        openapi: 3.1.0
        info: {title: Shop, version: "1"}
        components:
          schemas:
            All: {items: {type: string}}
            Later: {prefixItems: [true, true], items: {type: string}}
        """,
        "stubwright.yaml": """
        contracts: {shop: api.yaml}
        fixtures:
          - {files: items.json, schema: All}
          - {files: items.json, schema: Later}
        """,
        "items.json": list(of: 30) { _ in "1" },
    ])
    #expect(try sandbox.run("check").output.contains("30 errors"))
}

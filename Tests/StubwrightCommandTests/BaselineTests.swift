import Foundation
import Testing

private let baseline = "stubwright-baseline.json"
private let fixture = "fixtures/shop/item/200.json"
private let otherToken = "ghp_" + String(repeating: "r8Yj3Nv5c", count: 4)

private func project(_ schema: String, _ body: String) throws -> Sandbox {
    let response = "{description: x, content: {application/json: {schema: \(schema)}}}"
    return try Sandbox([
        "contracts/shop.yaml":
            "openapi: 3.1.0\ninfo: {title: A, version: '1'}\npaths: {/a: {get: {operationId: item, responses: {'200': \(response)}}}}",
        fixture: body,
    ])
}

extension Sandbox {
    fileprivate func errors() throws -> [String] {
        try run("lint", "--format=json").report().findings.filter { $0.severity == "error" }.map(\.rule)
    }
}

@Suite struct BaselineTests {
    private static let anEntryAcceptsOneFaultAndHoldsNoSecretCases = [
        ("{required: [a, b]}", #"{"a": 1}"#, #"{"b": 1}"#, "required"),
        ("{additionalProperties: false}", #"{"a": 1}"#, #"{"b": 1}"#, "additional-properties"),
        ("{additionalProperties: false}", #"{"": 1}"#, #"{"b": 1}"#, "additional-properties"),
        ("{dependentRequired: {a: [b, c]}}", #"{"a": 1, "b": 1}"#, #"{"a": 1, "c": 1}"#, "dependent-required"),
        ("{type: integer}", #""1""#, "null", "type"), ("{type: object}", "[1]", "[2]", "type"),
        ("{enum: [a, b]}", #""c""#, #""d""#, "enum"),
        ("{propertyNames: {maxLength: 1}}", #"{"aa": 1}"#, #"{"bb": 1}"#, "property-names"),
        ("{allOf: [{pattern: a}, {pattern: b}]}", #""a""#, #""b""#, "pattern"),
        ("{allOf: [{multipleOf: 2}, {multipleOf: 3}]}", "2", "3", "multiple-of"),
        ("{allOf: [{enum: [1, 2]}, {enum: [2, 3]}]}", "1", "3", "enum"),
        ("{allOf: [{not: {minimum: 5}}, {not: {multipleOf: 2}}]}", "2", "5", "not"),
        ("{allOf: [{not: {minimum: 5}}, {not: {multipleOf: 2}}]}", "2", "6", "not"),
        ("{allOf: [{contains: {const: 1}}, {contains: {const: 2}}]}", "[1]", "[2]", "contains"),
        ("{oneOf: [{required: [a]}, {required: [b]}]}", "{}", #"{"a": 1, "b": 1}"#, "one-of"),
        ("{allOf: [{minimum: 5, x-message: One}, {not: {}, x-message: Two}]}", "5", "4", "minimum"),
        ("{required: [a, b], x-message: Give both}", #"{"b": 1}"#, "{}", "required"),
        ("{}", #"["\#(Shop.token)"]"#, #"["\#(otherToken)"]"#, "secret"),
        ("{}", #"["\#(Shop.token)"]"#, #"["\#(Shop.token) \#(otherToken)"]"#, "secret"),
        (
            "{additionalProperties: false}", #"{"\#(Shop.token)": 1}"#, #"{"\#(otherToken)": 1}"#,
            "additional-properties"
        ),
        (
            "{additionalProperties: {type: string}}", #"{"password": "Winter-2041", "Winter-2041": 1}"#,
            #"{"password": "Winter-2041", "other": 1}"#, "type"
        ),
        (
            "{properties: {password: {}}, additionalProperties: false}",
            #"{"password": "Winter-2041", "Winter-2041": 1}"#,
            #"{"password": "Summer-2042", "Summer-2042": 1}"#, "additional-properties"
        ),
    ]

    @Test(arguments: anEntryAcceptsOneFaultAndHoldsNoSecretCases)
    func anEntryAcceptsOneFaultAndHoldsNoSecret(schema: String, accepted: String, other: String, rule: String) throws {
        let box = try project(schema, accepted)
        try box.must(
            "stubwright baseline && cp \(baseline) first && stubwright baseline --prune && cmp first \(baseline)")
        let text = try box.read(baseline)
        #expect(text.contains("\"rule\"") && !text.contains("q7Zk2") && !text.contains("Winter"))
        try box.write("\n" + accepted, to: fixture)
        try box.must("stubwright lint --strict && stubwright check --strict \(fixture)")
        try box.write(other, to: fixture)
        #expect(try box.errors().contains(rule))
        try box.must("stubwright baseline --prune")
        #expect(try box.errors().contains(rule))
    }

    @Test func aSecretThatCouldBeGuessedGetsADigestThatManyGuessesFit() throws {
        let body = #"{"password": "Winter-2041", "Winter-2041": 1, "note": "\#(Shop.token)"}"#
        let box = try project("{additionalProperties: {type: string}}", body)
        try box.must("stubwright baseline")
        let digests = try box.read(baseline).components(separatedBy: "\"digest\":\"").dropFirst().map {
            $0.prefix { $0 != "\"" }
        }
        // Saved baselines depend on these. They are the start of an HMAC-SHA-256, worked out with Python's `hmac`.
        #expect(digests == ["3970", "9d80025355fd8049"])
    }

    @Test func aWordedRuleKeepsItsWordsButNotASecretKey() throws {
        let schema = "{properties: {password: {}}, additionalProperties: false, x-message: Send nothing else}"
        let box = try project(schema, #"{"password": "Winter-2041", "Winter-2041": 1}"#)
        try box.must("stubwright baseline && stubwright check --strict")
        let text = try box.read(baseline)
        #expect(text.contains(#""subject":"Send nothing else …","digest""#) && !text.contains("Winter"))
    }

    @Test func aListOfValuesCanGrowUnderItsEntry() throws {
        let box = try project("{enum: [1, 2]}", "9")
        try box.must("stubwright baseline")
        try box.write(try project("{enum: [1, 2, 3]}", "9").read("contracts/shop.yaml"), to: "contracts/shop.yaml")
        try box.must("stubwright check --strict")
    }

    @Test(
        arguments: [
            (fixture, "{", "syntax", nil), (fixture, "{} // a", "comment", nil),
            (fixture, "[1,]", "trailing-comma", nil),
            ("fixtures/shop/stray.json", "{}", "unbound-fixture", nil),
            ("fixtures/shop/gone/200.json", "{}", "unknown-operation", nil),
            ("fixtures/shop/item/201.json", "{}", "undeclared-status", ""),
            ("fixtures/shop/item/200.xml", "<a/>", "undeclared-media-type", ""),
        ] as [(String, String, String, String?)])
    func aFileThatWasNotHeldToASchemaIsNeverAccepted(path: String, text: String, rule: String, pointer: String?) throws
    {
        let box = try project("{}", "{}")
        try box.write(text, to: path)
        let entry = #"{"file": "\#(path)", "rule": "\#(rule)"\#(pointer == nil ? "" : #", "pointer": """#)}"#
        for command in [["baseline"], ["baseline", "--prune"]] {
            try box.write(#"{"version": 1, "accepted": [\#(entry)]}"#, to: baseline)
            let checked = try box.run("check")
            #expect(checked.status == 1 && checked.output.contains("a baseline cannot accept"), "\(checked.output)")
            let recorded = try box.run(command)
            #expect(recorded.status == 1 && recorded.errors.contains("a baseline cannot accept"))
            #expect(try box.read(baseline) == "{\n  \"version\": 2,\n  \"accepted\": []\n}\n")
        }
    }

    @Test func oneUnknownCallOfACaptureCanBeAccepted() throws {
        let box = try project("{}", "{}")
        let entries = ["a", "b"].map { #"{"request": {"method": "GET", "url": "https://api.shop.example/\#($0)"}}"# }
        try box.write(#"{"log": {"entries": [\#(entries.joined(separator: ","))]}}"#, to: "fixtures/shop/a.har")
        #expect(try box.errors() == ["unknown-operation"])
        try box.must("stubwright baseline && stubwright check")
    }

    @Test func aWebhookThatMatchesNoOperationIsNeitherShownNorSaved() throws {
        let box = try project("{}", "{}")
        let secret = "q8Zr2LmX0pWv7Tn4aaBBccDD"
        let urls = ["a", "services/T0A1B2C3D/B0A1B2C3D/\(secret)"].map { "https://hooks.slack.com/" + $0 }
        let entries = urls.map { #"{"request": {"method": "GET", "url": "\#($0)"}}"# }
        try box.write(#"{"log": {"entries": [\#(entries.joined(separator: ","))]}}"#, to: "fixtures/shop/a.har")
        let report = try box.run("check").output
        try box.must("stubwright baseline")
        #expect(
            try [report, box.read(baseline)].allSatisfy { $0.contains("unknown-operation") && !$0.contains(secret) })
    }

    /// The release let a token's mask take the rest of a pointer. Later builds of version 1 masked a step at a time.
    @Test(arguments: ["/***", "/***/n"])
    func versionOneOpensWholeAndPruningRewritesIt(masked: String) throws {
        let schema = "{required: [a, b], additionalProperties: {properties: {n: {type: string}}, required: [x, y]}}"
        let body = #"{"\#(Shop.token)": {"n": 1, "x": 1, "y": 1}, "more": {"x": 1}}"#
        let box = try project(schema, body)
        let start = #"{"file":"\#(fixture)","rule":"#
        try box.write(
            """
            {
              "version": 1,
              "accepted": [
                \(start)"required","pointer":"","count":2},
                \(start)"secret","pointer":"/***"},
                \(start)"type","pointer":"\(masked)"},
                \(start)"required","pointer":"/more"}
              ]
            }

            """, to: baseline)
        #expect(try box.run("lint", "--strict", "--format=json").report().summary["accepted"] == 5)
        try box.must("stubwright lint --strict")
        // One more fault at an accepted pointer, and one at a new pointer.
        try box.write(body.replacingOccurrences(of: #"{"x": 1}"#, with: #"{}, "new": {"x": 1}"#), to: fixture)
        try box.must("stubwright baseline --prune")
        let text = try box.read(baseline)
        #expect(
            text.contains("\"version\": 2") && text.contains(#""pointer":"","subject":"b"}"#) && !text.contains("q7Zk2")
        )
        #expect(try box.run("lint", "--format=json").report().findings.map(\.pointer) == ["/more", "/more", "/new"])
    }

    @Test(
        arguments: [
            (#"{"version": 3, "accepted": []}"#, "later version"),
            (#"{"version": 1, "accepted": ["Sam"]}"#, "not a baseline"),
            (#"{"name": "app", "version": 1}"#, "not a baseline"), ("[]", "not a baseline"),
            (shopContract, "not a baseline"),
        ], [["baseline"], ["baseline", "--prune"]])
    func anotherFileIsNotReplaced(_ row: (text: String, words: String), command: [String]) throws {
        let box = try Sandbox(Shop.files([baseline: row.text]))
        let outcome = try box.run(command)
        #expect(outcome.status == 2 && outcome.errors.contains(row.words))
        #expect(try box.read(baseline) == row.text)
        #expect(try box.run("check").status == 2)
    }

    @Test func aMergeConflictIsNamedAndOnlyANewBaselineReplacesIt() throws {
        let entry = #"    {"file":"a.json","rule":"type"}"#
        let text =
            "{\n  \"version\": 2,\n  \"accepted\": [\n<<<<<<< HEAD\n\(entry)\n=======\n\(entry)\n>>>>>>> b\n  ]\n}\n"
        let box = try Sandbox(Shop.files([baseline: text]))
        for command in [["check"], ["baseline", "--prune"]] {
            #expect(
                try box.run(command).errors.hasPrefix("\(baseline):4:1: error: this baseline has an unresolved merge"))
        }
        try box.must("stubwright baseline && stubwright check --strict")
    }

    @Test func aBaselineAsWindowsSavesItOpensAndKeepsItsLineEnds() throws {
        let box = try project("{required: [a]}", "{}")
        try box.must("stubwright baseline")
        let text = try box.read(baseline).replacingOccurrences(of: "\n", with: "\r\n")
        try box.write("\u{FEFF}" + text, to: baseline)
        try box.must("stubwright check --strict && stubwright baseline --prune")
        #expect(try box.read(baseline) == text)
    }
}

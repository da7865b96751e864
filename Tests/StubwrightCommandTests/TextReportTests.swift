import Foundation
import Testing

/// A project whose one operation answers with this schema, and has these bodies as fixtures.
private func project(schema: String, examples: String = "{}", bodies: [String]) throws -> Sandbox {
    let box = try Sandbox([
        "contracts/api.yaml": """
        openapi: 3.1.0
        info: {title: API, version: "1"}
        paths:
          /a:
            get:
              operationId: a
              responses:
                "200":
                  description: A
                  content: {application/json: {schema: {$ref: "#/components/schemas/A"}, examples: \(examples)}}
        components:
          schemas:
            A: \(schema)

        """
    ])
    for (index, body) in bodies.enumerated() { try box.write(body, to: "fixtures/api/a/200.n\(index + 100).json") }
    return box
}

/// Each of the bodies gives another key the wrong type.
private func unlikeFaults(_ count: Int, examples: String = "{}", more: [String] = []) throws -> Sandbox {
    let properties = (0..<count).map { "k\($0): {type: string}" }.joined(separator: ", ")
    return try project(
        schema: "{type: object, properties: {\(properties)}}", examples: examples,
        bodies: (0..<count).map { "{\"k\($0)\": 1}" } + more)
}

extension Outcome {
    fileprivate var lines: [String] { output.components(separatedBy: "\n").dropLast() }
}

@Suite struct TextReportTests {
    @Test func theKeysThatAnObjectLacksAreOneBlock() throws {
        let box = try project(
            schema: "{required: [id, name, next], properties: {next: {type: [string, 'null']}}}",
            bodies: [#"{"Name": 1}"#])
        #expect(
            try box.run("check").output == """
                fixtures/api/a/200.n100.json:1:1: error: the body has no "id", "name" or "next" (required)
                  1 | {"Name": 1}
                    | ^
                contracts/api.yaml:13:20: note: A requires "id" and "name" here
                fixtures/api/a/200.n100.json:1:2: note: is "Name" a misspelling of "name"?
                contracts/api.yaml:13:30: note: A requires "next" here; it may be null, but not absent

                Checked 1 contract and 1 file: 3 errors.
                Next, mend what is reported, or run `stubwright baseline` to accept it for now.

                """)
        #expect(try box.run("check", "--verbose").lines.filter { $0.hasSuffix("(required)") }.count == 3)
        #expect(try box.run("baseline").output.contains("accepts 3 findings"))
    }

    @Test(arguments: [1, 10, 11, 20, 21, 300])
    func aReportFitsAScreenAndCountsWhatItLeavesOut(count: Int) throws {
        let box = try unlikeFaults(count)
        let lines = try box.run("check").lines
        let shown = lines.filter { $0.contains(": error: ") }.count
        #expect(lines.count < 60 && shown == min(count, 20) && lines[1].hasPrefix("  1 | "))
        #expect(lines.contains { $0.hasPrefix("Not shown: \(count - shown) more error") } == (count > shown))
        #expect(lines.contains { $0.contains("--verbose") } == (count > 10))
        #expect(lines.last?.hasPrefix("Next, ") == true)
        #expect(try box.run("check", "--verbose").lines.filter { $0.contains(": error: ") }.count == count)
        #expect(try box.run("check", "--format", "json").report().findings.count == count)
        #expect(try box.run("check", "--format", "github").lines.filter { $0.hasPrefix("::error") }.count == count)
    }

    @Test func aLongReportCountsRepeatsAndKeys() throws {
        let keys = (10..<40).map { "k\($0)" }.joined(separator: ", ")
        let types = (0..<20).map { "t\($0): {type: string}" }.joined(separator: ", ")
        let bodies = (0..<20).map { "{\"t\($0)\": 1}" }
        let lines = try project(schema: "{required: [\(keys)], properties: {\(types)}}", bodies: bodies).run("check")
            .lines
        #expect(lines[0].hasSuffix(#""k17" or 22 more [20 times in 20 files] (required)"#))
        #expect(lines.contains { $0.hasPrefix("Not shown: 1 more error (type)") })
    }

    @Test func aRareRuleIsNotCrowdedOut() throws {
        let lines = try unlikeFaults(100, more: [#"{"note": "\#(Shop.token)"}"#]).run("lint").lines
        #expect(lines.count < 60 && lines.contains { $0.hasSuffix("(secret)") })
        #expect(lines.last?.contains("revoke") == true)
    }

    @Test func aContractsOwnExamplesAreOneLineAfterTheErrors() throws {
        let box = try unlikeFaults(1, examples: "{a: {value: 1}, b: {value: 2}, c: {value: {k0: 3}}}")
        let lines = try box.run("check").lines
        #expect(lines[0].contains(": error: "))
        #expect(lines.filter { $0.contains(": warning: ") }.map { $0.contains(" 3 of the contract's own") } == [true])
        for flag in ["--verbose", "--strict"] {
            #expect(try box.run("check", flag).lines.filter { $0.contains(": warning: in the example") }.count == 3)
        }
    }

    @Test(
        arguments: [
            (["check"], "[{}]", nil, "or run `stubwright baseline`"),
            (["check"], "[{},]", nil, "`stubwright lint --fix`"),
            (["check"], "[", nil, "`stubwright explain syntax`"),
            (["check", "fixtures"], "[{}]", nil, "`stubwright explain required`"),
            (["check"], "[]", "generate: [{output: API.swift}]", "run `stubwright generate`"),
        ] as [([String], String, String?, String)])
    func theLastLineNamesTheNextStep(command: [String], body: String, configuration: String?, step: String) throws {
        let box = try Sandbox(Shop.files([Shop.fixture: body]))
        if let configuration { try box.write(configuration, to: "stubwright.yaml") }
        #expect(try box.run(command).lines.last?.contains(step) == true)
    }

    @Test func onlyAFirstBaselineIsOffered() throws {
        let box = try Sandbox(Shop.files([Shop.fixture: Shop.bad]))
        try box.must("stubwright baseline")
        try box.write("[{}, {}]", to: Shop.fixture)
        #expect(
            try box.run("check").lines.last == "Next, mend what is reported; `stubwright explain required` says how.")
        #expect(try Sandbox().run("check").lines.last == "Next, run `stubwright init` to set up a project.")
    }
}

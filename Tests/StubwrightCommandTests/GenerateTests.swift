import Foundation
import Testing

private let listed = "fixtures/shop/itemsList"
private let configured = "generate: [{output: Tests/ShopAPI.swift}]\n"

private func project(_ files: [String: String] = [:]) throws -> Sandbox {
    let usual = ["contracts/shop.yaml": shopContract, "stubwright.yaml": configured, "\(listed)/200.json": "[]\n"]
    return try Sandbox(usual.merging(files) { $1 })
}

private func contract(paths: String...) -> String {
    "openapi: 3.1.0\npaths:\n" + paths.map { "  \($0)\n" }.joined()
}

private func answering(_ content: String) -> String {
    contract(paths: "/a: {get: {operationId: a, responses: {'200': {content: {\(content)}}}}}")
}

@Suite struct GenerateTests {
    private let golden = repository.appendingPathComponent("Tests/StubwrightCodegenTests")

    @Test(arguments: ["Project", "Project/contracts/parts", "Golden", "/"])
    func theGoldenFilesAreCurrentFromAnyFolder(folder: String) throws {
        let outcome = try Sandbox().run(
            "generate", "--check", "--strict", "--config",
            golden.appendingPathComponent("Project/stubwright.yaml").path,
            in: folder == "/" ? folder : golden.appendingPathComponent(folder).path)
        #expect(outcome.status == 0, "run `stubwright generate` in \(golden.path)/Project: \(outcome.output)")
        #expect(outcome.output.components(separatedBy: "is up to date").count == 5)
    }

    @Test func noProseOrSecretIsEmbedded() throws {
        let text = try String(contentsOf: golden.appendingPathComponent("Golden/StoreAPI.swift"), encoding: .utf8)
        for word in ["PROSE", "not-for-output", repository.path + "/"] { #expect(!text.contains(word)) }
    }

    @Test func aContractOutsideAnyProjectIsTheSameFromAnyFolder() throws {
        let sandbox = try Sandbox([
            "api/v1/shop.yaml": answering("application/json: {schema: {$ref: '../v1/../../api/item.yaml'}}"),
            "api/item.yaml": "{items: {$ref: 'urn:kind'}}", "kinds/kind": "{const: 1}",
        ])
        let absolute = sandbox.root.path
        for (folder, prefix) in [(".", ""), ("api/v1", "../../"), ("/", absolute + "/")] {
            let outcome = try sandbox.run(
                "generate", "--contract", prefix + "api/v1/shop.yaml", "--output", prefix + "Shop.swift", "--map-ref",
                "urn:=\(prefix)kinds", in: folder)
            #expect(outcome.output.contains(folder == "." ? "Wrote" : "is up to date"), "\(outcome)")
        }
        #expect(try sandbox.read("Shop.swift").contains(#"refs: ["urn:": "../../kinds"]"#))
        #expect(try !sandbox.read("Shop.swift").contains(sandbox.root.lastPathComponent))
    }

    @Test(arguments: [["check"], ["check", "Tests"], ["generate", "--check"]])
    func staleOutputFails(command: [String]) throws {
        let sandbox = try project()
        func digest() throws -> [String] { try sandbox.run(command + ["--format", "json"]).report().digest }
        #expect(try digest() == ["stubwright.yaml:1 stale-stubs"])
        #expect(try sandbox.run("generate").output == "Wrote Tests/ShopAPI.swift.\n")
        #expect(try sandbox.run(command).status == 0)
        let before = try sandbox.read("Tests/ShopAPI.swift")
        try sandbox.write(#"[{"name": "a"}]"#, to: "\(listed)/200.json")
        #expect(try sandbox.run(command).status == 1)
        #expect(try digest().map { $0.hasPrefix("Tests/ShopAPI.swift:") && $0.hasSuffix("stale-stubs") } == [true])
        #expect(try sandbox.read("Tests/ShopAPI.swift") == before)
    }

    @Test(arguments: [
        (["\(listed)/200.json": "[{}]"], "\(listed)/200.json:1 required", 1),
        (["\(listed)/200.fine.invalid.json": "[]"], "\(listed)/200.fine.invalid.json:1 unexpectedly-valid", 1),
        (["fixtures/shop/itemList/200.json": "[]"], "fixtures/shop/itemList/200.json:1 unknown-operation", 1),
        (["\(listed)/empty.json": "[]"], "\(listed)/empty.json:1 unbound-fixture", 1),
        (["\(listed)/200.failures.json": "[]"], "\(listed)/200.failures.json:1 name-clash", 1),
        (["\(listed)/200.--.json": "[]"], "\(listed)/200.--.json:1 name-clash", 1),
        (["\(listed)/200.a-b.json": "[]", "\(listed)/200.a_b.json": "[]"], "\(listed)/200.a_b.json:1 name-clash", 1),
        (
            [
                "\(listed)/200.ok.json": "[]", "stubwright.yaml": configured + "rules: {name-clash: off}",
            ], "\(listed)/200.ok.json:1 name-clash", 1
        ),
        (
            [
                "a/list.json": "[]", "b/list.json": "[]",
                "stubwright.yaml": configured + "fixtures: [{files: '?/list.json', operation: itemsList, status: 200}]",
            ], "stubwright.yaml:2 name-clash", 1
        ),
        (["Tests/ShopAPI.swift": "// Mine\n"], "Tests/ShopAPI.swift:1 configuration", 2),
    ])
    func whatWouldMakeWrongStubsIsRefused(files: [String: String], finding: String, status: Int) throws {
        let sandbox = try project(files)
        let outcome = try sandbox.run("generate", "--format", "json")
        #expect(try outcome.report().digest == [finding])
        #expect(outcome.status == status)
        #expect((try? sandbox.read("Tests/ShopAPI.swift")) == files["Tests/ShopAPI.swift"])
        #expect(try sandbox.run("check", "--format", "json").report().digest.contains(finding))
    }

    @Test func aFailingFixtureIsReportedWithoutItsStaleStubs() throws {
        let sandbox = try project(["\(listed)/200.json": "[{}]"])
        #expect(try sandbox.run("check", "--format", "json").report().digest == ["\(listed)/200.json:1 required"])
        try sandbox.write(
            configured + "overrides: [{files: fixtures, rules: {required: warning}}]", to: "stubwright.yaml")
        #expect(try sandbox.run("generate", "--strict").output.hasSuffix("Did not write Tests/ShopAPI.swift.\n"))
        #expect(try sandbox.run("generate").output.hasSuffix("Wrote Tests/ShopAPI.swift.\n"))
    }

    @Test func aFixtureCannotTakeAnotherResponsesName() throws {
        let sandbox = try project([
            "contracts/shop.yaml": contract(
                paths: "/a: {get: {operationId: itemsList, responses: {200: {}, 404: {}}}}"),
            "\(listed)/200.json": "", "\(listed)/200.not-found.json": "",
        ])
        #expect(try sandbox.run("generate").output.contains("itemsList.notFound, which is the 404 response"))
    }

    @Test(arguments: [
        // A new operation comes first with an id of the same spelling, or takes a derived name.
        (
            ["/a: {get: {operationId: get-it}}"],
            ["/b: {get: {operationId: getIt}}", "/a: {get: {operationId: get-it}}"], 1
        ),
        (["/a: {get: {}}"], ["/a: {get: {}}", "/b: {get: {operationId: getA}}"], 1),
        // The first of two twins goes, and the second would inherit its name.
        (["/a: {get: {operationId: it}}", "/b: {get: {operationId: it}}"], ["/b: {get: {operationId: it}}"], 1),
        (["/a: {get: {operationId: it}}"], ["/a: {get: {operationId: it}}", "/b: {get: {operationId: it}}"], 0),
        (["/a: {get: {operationId: it}}"], ["/moved: {get: {operationId: it}}"], 0),
    ])
    func aMemberNeverPassesToAnotherOperation(before: [String], after: [String], status: Int) throws {
        for backend in ["urlprotocol", "ohhttpstubs"] {
            let sandbox = try Sandbox(["a.yaml": contract(paths: before.joined(separator: "\n  "))])
            let command = ["generate", "--contract", "a.yaml", "--output", "A.swift", "--backend", backend]
            #expect(try sandbox.run(command).status == 0)
            try sandbox.write(contract(paths: after.joined(separator: "\n  ")), to: "a.yaml")
            let outcome = try sandbox.run(command)
            #expect(outcome.status == status && outcome.output.contains("(name-clash)") == (status == 1))
            try FileManager.default.removeItem(at: sandbox.url("A.swift"))
            #expect(try sandbox.run(command).status == 0)
        }
    }

    @Test(
        arguments: [
            ("application/json: {schema: {type: integer}, example: 12345}", "12345"),
            ("application/json: {schema: {const: 12345}, example: wrong}", "a sample"),
            ("application/json: {schema: {type: object}, example: '{\"a\": 1}'}", "  {\"a\": 1}\n"),
            ("application/json: {example: '[1, 2]'}", "  [1, 2]\n"),
            ("application/json: {example: '[1, 2'}", "  \"[1, 2\"\n"),
            ("application/xml: {schema: {type: object}, example: '<a/>'}", "  <a/>\n"),
            ("application/xml: {schema: {type: object}}, text/plain: {example: Hello}", "  Hello\n"),
            ("application/xml: {schema: {type: object}}", nil),
            ("application/json: {schema: {type: integer, minimum: 2, maximum: 1}, example: 1}", nil),
            ("application/json: {schema: {$ref: '#/nowhere'}}", nil),
            ("application/json: {schema: {type: string, x-encrypted: {algorithm: aes-gcm, key: other}}}", "a sample"),
            ("application/json: {schema: {type: string, x-encrypted: {algorithm: aes-gcm, key: ours}}}", nil),
        ] as [(String, String?)])
    func aBodyIsMadeOnlyIfItIsValid(content: String, expected: String?) throws {
        let key = String(repeating: "5a", count: 32)
        let sandbox = try Sandbox([
            "contracts/a.yaml": answering(content), "k": key, "stubwright.yaml": configured + "keys: {ours: {file: k}}",
        ])
        let outcome = try sandbox.run("generate", "--format", "json")
        let text = try sandbox.read("Tests/ShopAPI.swift")
        #expect(try outcome.report().digest == (expected == nil ? ["contracts/a.yaml:3 missing-stub"] : []))
        #expect(outcome.status == 0 && !text.contains(key))
        #expect(expected.map(text.contains) ?? !text.contains("var ok"))
    }

    @Test(arguments: [
        ("", [], true), (", checkRequests: true", [], true), (", checkRequests: false", [], false),
        ("", ["--output", "A.swift", "--no-check-requests"], false),
    ])
    func onlyASettingTakesTheChecksAway(setting: String, options: [String], isChecked: Bool) throws {
        let sandbox = try project(["stubwright.yaml": "generate: [{output: A.swift, backend: ohhttpstubs\(setting)}]"])
        #expect(try sandbox.run(["generate"] + options).status == 0)
        let text = try sandbox.read("A.swift")
        #expect(text.contains("StubwrightStubs") == isChecked && text.contains(".check(request)") == isChecked)
        #expect(!text.contains("canImport(StubwrightStubs)"))
    }

    @Test func theDefaultBackEndAlwaysChecks() throws {
        #expect(try project().run("generate", "--output", "A.swift", "--no-check-requests").status == 2)
    }

    @Test func aPluginGetsItsFilesInItsOwnFolder() throws {
        let sandbox = try project(["stubwright.yaml": "generate: [{output: Tests/ShopAPI.swift, committed: false}]"])
        #expect(try sandbox.run("generate", "--output-dir", "work/out").output == "Wrote work/out/ShopAPI.swift.\n")
        #expect(try sandbox.run("check").status == 0)
        #expect(!FileManager.default.fileExists(atPath: sandbox.url("Tests").path))
        _ = try sandbox.run("generate", "--output", "Other.swift")
        #expect(try sandbox.read("Other.swift") == sandbox.read("work/out/ShopAPI.swift"))
    }

    @Test(arguments: [
        ("{output: A.swift, backend: ohttpstubs}", "did you mean \"ohhttpstubs\"?"),
        ("{output: A.swift, checkRequests: false}", "only the backend \"ohhttpstubs\""),
        ("{output: A.swift, access: private}", "unknown access level"),
        ("{output: A.swift, typeName: 'A {'}", "is not a type's name"),
        ("{output: A.swift, typeName: Swift}", "would hide a name"),
        ("{output: A.swift, operations: [itemList]}", "the nearest is \"itemsList\""),
        ("{output: A.swift, operations: []}", "names none"),
        ("{output: A.swift, contract: shpo}", "did you mean \"shop\"?"),
        ("{contract: shop}", "\"output\" is missing"),
        ("{output: A.swift}, {output: ./A.swift}", "an earlier entry"),
        ("{output: a/A.swift}, {output: b/A.swift}", "cannot share a folder"),
    ])
    func aWrongEntryIsLocated(entry: String, message: String) throws {
        let outcome = try project(["stubwright.yaml": "generate: [\(entry)]"])
            .run("generate", "--output-dir", "out", "--format", "json")
        #expect(try outcome.status == 2 && outcome.report().digest == ["stubwright.yaml:1 configuration"])
        #expect(try outcome.report().findings.first?.message.contains(message) == true)
    }
}

import Foundation
import Testing

private func shop(_ files: [String: String]) throws -> Sandbox {
    try Sandbox(files.merging(["contracts/shop.yaml": shopContract]) { own, _ in own })
}

@Test func theRepositorysOwnProjectPasses() throws {
    let outcome = try Sandbox().run("check", "--strict", "--format", "json", in: repository.path)
    #expect(outcome.status == 0, "\(outcome.output)")
    #expect(try outcome.report().summary["files", default: 0] >= 20)
}

@Test func aFindingShowsBothSides() throws {
    let outcome = try shop(["fixtures/shop/itemsList/200.json": "[\n  {\"Name\": \"Tea\"}\n]\n"]).run("check")
    #expect(outcome.status == 1)
    #expect(
        outcome.output == """
            fixtures/shop/itemsList/200.json:2:3: error: item 0 of the body has no "name" (required)
              2 |   {"Name": "Tea"}
                |   ^
            contracts/shop.yaml:25:18: note: Item requires it here
            fixtures/shop/itemsList/200.json:2:4: note: is "Name" a misspelling of it?

            Checked 1 contract and 1 file: 1 error.
            Next, mend what is reported, or run `stubwright baseline` to accept it for now.

            """)
}

@Test func aRepeatedFaultIsShownAFewTimesAndCounted() throws {
    let sandbox = try shop([
        "fixtures/shop/itemsList/200.json": "[" + Array(repeating: "{}", count: 500).joined(separator: ",") + "]"
    ])
    let lines = try sandbox.run("check").output.split(separator: "\n")
    #expect(lines.filter { $0.contains(": error: ") }.count == 3)
    #expect(lines.contains { $0.hasSuffix("the same fault occurs 497 more times (500 in all) in this file") })
    #expect(try sandbox.run("check", "--format", "json").report().findings.count == 500)
}

@Test(
    arguments: [
        ("shop/itemsList/200.Empty.JSON", "[]", 0, nil), ("shop/addItem/204.json", "", 0, nil),
        ("shop/addItem/request.tea.json", #"{"name": "Tea"}"#, 0, nil),
        ("shop/addItem/request.json", "{}", 1, "required"),
        ("shop/itemsList/200.bad.invalid.json", "[{", 0, nil),
        ("shop/itemsList/200.invalid.json", "[]", 1, "unexpectedly-valid"),
        ("shop/itemsList/200.invalid.json", "[1e99999]", 2, "limit"),
        ("shop/itemList/200.json", "[]", 1, "unknown-operation"),
        ("shop/itemList/200.invalid.json", "[", 1, "unknown-operation"),
        ("shop/itemsList/201.json", "[]", 1, "undeclared-status"),
        ("shop/itemsList/500.txt", "Oops", 0, "undeclared-status"),
        ("shop/itemsList/200.xml", "<a/>", 1, "undeclared-media-type"),
        ("shop/itemsList/ok.json", "[]", 1, "unbound-fixture"),
        ("shop/itemsList/200.json.old", "[]", 1, "unbound-fixture"),
        ("shops/itemsList/200.json", "[]", 1, "unbound-fixture"), ("stray.json", "[]", 1, "unbound-fixture"),
        ("README.md", "", 0, nil), ("shop/itemsList/.DS_Store", "", 0, nil), ("keys/test.key", "", 0, nil),
    ] as [(String, String, Int, String?)])
func aFixturesPlaceSaysWhatItIs(path: String, text: String, status: Int, rule: String?) throws {
    let outcome = try shop(["fixtures/\(path)": text, "fixtures/shop/itemsList/200.other.json": "[]"]).run(
        "check", "--format", "json")
    #expect(outcome.status == status)
    #expect(try outcome.report().digest == (rule.map { ["fixtures/\(path):1 \($0)"] } ?? []))
}

@Test func oneBadFileNeverHidesTheRest() throws {
    let sandbox = try shop([
        "contracts/broken.yaml": "openapi: [", "fixtures/broken/a/200.json": "{}",
        "fixtures/shop/itemsList/200.z.json": "[{}]",
    ])
    try sandbox.write(Data([0x89, 0x50, 0, 0]), to: "fixtures/shop/itemsList/200.binary.json")
    try FileManager.default.createSymbolicLink(
        atPath: sandbox.url("fixtures/shop/itemsList/200.gone.json").path, withDestinationPath: "none")
    try FileManager.default.createSymbolicLink(
        atPath: sandbox.url("fixtures/shop/loop").path, withDestinationPath: "..")
    let outcome = try sandbox.run("check", "--format", "json")
    #expect(outcome.status == 2)
    #expect(try outcome.report().findings.map(\.rule) == ["invalid-contract", "syntax", "unreadable", "required"])
}

@Test func pathsNarrowTheCheck() throws {
    let sandbox = try shop([
        "fixtures/shop/itemsList/200.json": "[{}]", "fixtures/shop/addItem/204.json": "", "notes.json": "{}",
    ])
    #expect(try sandbox.run("check", "fixtures/shop/addItem").status == 0)
    #expect(try sandbox.run("check", "contracts/shop.yaml").status == 1)
    #expect(try sandbox.run("check", "notes.json").status == 2)
    #expect(try sandbox.run("check", "missing.json").status == 2)
    #expect(
        try sandbox.run("check", "./200.json", "--format=json", in: "fixtures/shop/itemsList").report().digest == [
            "./200.json:1 required"
        ])
    #expect(
        try sandbox.run("check", "--format=json", in: "fixtures/shop").report().digest == [
            "itemsList/200.json:1 required"
        ])
}

@Test func aPartOfAContractIsNoContractItself() throws {
    let sandbox = try Sandbox([
        "contracts/shop.yaml": shopContract.replacingOccurrences(of: "{type: string}", with: "{$ref: name.yaml}"),
        "contracts/name.yaml": "type: string", "fixtures/shop/itemsList/200.json": #"[{"name": 1}]"#,
    ])
    for paths in [[], ["contracts/name.yaml"]] {
        #expect(try sandbox.run(["check", "--format=json"] + paths).report().findings.map(\.rule) == ["type"])
    }
    try sandbox.write("type: string", to: "contracts/unused.yaml")
    #expect(try sandbox.run("check").status == 2)
}

@Test func coverageOfResponsesThatCannotBeReadIsNotAPass() throws {
    let sandbox = try Sandbox([
        "contracts/shop.yaml": "openapi: 3.1.0\npaths: {/a: {get: {responses: {$ref: gone.yaml}}}}"
    ])
    #expect(try sandbox.run("check").status == 0)
    #expect(try sandbox.run("check", "--min-coverage", "100").status == 2)
}

@Test func anEmptyProjectIsNotAPass() throws {
    let outcome = try Sandbox().run("check", "--format", "json")
    #expect(outcome.status == 2)
    #expect(try outcome.report().findings.map(\.rule) == ["nothing-checked"])
}

@Test func strictFailsOnWarningsAndFormatsCanBeLeftOut() throws {
    let sandbox = try shop([
        "fixtures/shop/itemsList/200.json": #"[{"name": "a", "added": "today"}, {"name": "b", "adedd": 1}]"#
    ])
    #expect(try sandbox.run("check").status == 1)
    #expect(try sandbox.run("check", "--no-formats").status == 0)
    #expect(try sandbox.run("check", "--no-formats", "--strict").status == 1)
}

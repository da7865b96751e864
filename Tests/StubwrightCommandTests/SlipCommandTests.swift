import Foundation
import Testing

private let slipped = shopContract.replacingOccurrences(of: "required: [name]", with: "required: [name]\n      odd: 1")
private let fixture = "fixtures/shop/itemsList/200.json"
private let capture = """
    {"log": {"entries": [{"request": {"method": "GET", "url": "https://shop.example/items"},
      "response": {"status": 200, "content": {"mimeType": "application/json", "text": "[]"}}}]}}
    """

private func project() throws -> Sandbox {
    try Sandbox([
        "contracts/shop.yaml": slipped, fixture: "[]", "fixtures/shop/a.har": capture, "item.json": #"{"name": "a"}"#,
    ])
}

@Test(arguments: [
    ["check"], ["check", fixture], ["check", "fixtures/shop/a.har"], ["lint", fixture],
    ["validate", fixture, "--operation", "itemsList", "--status", "200"], ["validate", "fixtures/shop/a.har"],
    ["validate", "item.json", "--schema", "contracts/shop.yaml#/components/schemas/Item"],
    ["generate", "--contract", "shop", "--output", "API.swift"],
])
func aRunReportsTheSlipsThatItRestsOn(arguments: [String]) throws {
    let box = try project()
    #expect(
        try box.run(arguments + ["--format", "json"]).report().digest == ["contracts/shop.yaml:26 ignored-keyword"])
    #expect(try box.run("baseline").status == 0)
    #expect(try box.run(arguments + ["--strict"]).status == 0)
}

@Test func verifyReportsTheSlipsThatItRestsOn() throws {
    let box = try project()
    try LoopbackServer.run { _ in
        .answer(200, "[]")
    } during: { server in
        let report = try box.run("verify", "--base-url", server.url, "--format", "json").report()
        #expect(report.digest == ["contracts/shop.yaml:26 ignored-keyword"])
    }
}

@Test(arguments: [#"{"Item": {"type": "object"}}"#, #"{"title": "All", "definitions": {"Item": {"type": "object"}}}"#])
func aFileOfNamedSchemasIsNoSchema(text: String) throws {
    let outcome = try Sandbox(["all.json": text, "a.json": "1"]).run("validate", "a.json", "--schema", "all.json")
    #expect(outcome.status == 2 && (outcome.output + outcome.errors).contains("/Item"))
}

@Test func theConfiguredDatesReachSamplesAndGeneratedStubs() throws {
    let box = try Sandbox([
        "contracts/shop.yaml": shopContract.replacingOccurrences(of: "format: date", with: "format: date-time")
    ])
    let sample = ["sample", "--operation", "itemsList", "--status", "200", "--all"]
    #expect(try box.run(sample).output.contains(".123Z"))
    try box.write("contracts: {shop: {dates: {fractions: never}}}", to: "stubwright.yaml")
    let samples = try box.run(sample).output
    #expect(samples.contains("+02:00") && !samples.contains(".123"))
    #expect(try box.run("generate", "--contract", "shop", "--output", "API.swift").status == 0)
    #expect(try box.read("API.swift").contains(#"dates: ["fractions": "never"]"#))
}

@Test(arguments: ["stubwright.yml", "Stubwright.yaml"])
func initLeavesOneConfiguration(name: String) throws {
    let box = try Sandbox(["contracts/shop.yaml": shopContract, name: "rules: {}"])
    #expect(try box.run("init", "--force").status == 0)
    #expect(try box.read(name).contains("shop") && box.run("check").status == 0)
}

@Test func aMendedFileIsStillAPartOfItsContract() throws {
    let contract = shopContract.replacingOccurrences(of: "#/components/schemas/Item", with: "item.yaml")
    let box = try Sandbox([
        "contracts/shop.yaml": contract + "servers: {$ref: servers.yaml}", "contracts/item.yaml": "properties: {a: []}",
        "contracts/servers.yaml": "[{url: 'https://shop.example'}]", fixture: "[{}]",
        "contracts/fix.yaml": "overlay: 1.0.0\nextends: item.yaml\nactions: [{target: $, update: {required: [a]}}]",
        "stubwright.yaml": "contracts: {shop: {overlays: contracts/fix.yaml}}",
    ])
    #expect(try box.run("check", "--format", "json").report().digest == ["\(fixture):1 required"])
}

@Test func aValueUnderAWrongKeyIsNeitherShownNorGenerated() throws {
    let parameter = "operationId: addItem\n      parameters: [{name: X-Tag, in: header, value: hunter2}]"
    let box = try Sandbox([
        "contracts/shop.yaml": shopContract.replacingOccurrences(of: "operationId: addItem", with: parameter)
    ])
    let outcome = try box.run("generate", "--contract", "shop", "--output", "API.swift")
    #expect((outcome.output + outcome.errors).contains("ignored-keyword"))
    #expect(try !(outcome.output + outcome.errors + box.read("API.swift")).contains("hunter2"))
}

@Test func aStrayFileBesideFixturesInAnotherLetterCaseIsNamed() throws {
    let box = try Sandbox([
        "contracts/shop.yaml": shopContract, "Fixtures/shop/itemsList/200.json": "[]", "Fixtures/shop/200.json": "[]",
    ])
    #expect(try box.run("check", "--format", "json").report().digest == ["Fixtures/shop/200.json:1 unbound-fixture"])
}

@Test func importReplacesNoOtherFixtureThroughALink() throws {
    let other = "fixtures/shop/addItem/request.json"
    let box = try Sandbox(["contracts/shop.yaml": shopContract, other: #"{"name": "a"}"#, "a.har": capture])
    try box.must("mkdir fixtures/shop/itemsList && ln -s ../addItem/request.json \(fixture)")
    #expect(try box.run("import", "a.har", "--force").status == 2 && box.read(other) == #"{"name": "a"}"#)
}

@Test func aFolderOfSmartContractsIsNoProject() throws {
    let box = try Sandbox.committed(Shop.files)
    try box.write(#"{"abi": []}"#, to: "web/contracts/Token.json")
    try box.write("{}", to: "web/fixtures/a.json")
    try box.must("git add -A && stubwright lint --staged")
}

import Testing

private func project(_ configuration: String) throws -> Sandbox {
    try Sandbox([
        "stubwright.yaml": "contracts: {shop: api/open api.yaml}\n" + configuration, "api/open api.yaml": shopContract,
        "Tests/list-1.json": "[]", "Tests/list-2.JSON": "[{}]",
        "Tests/deep/item.json": #"{"name": "Tea", "weight": 1}"#,
    ])
}

@Test(
    arguments: [
        ("{files: Tests/list*.json, operation: items/list, status: 200}", 2, ["Tests/list-2.JSON:1 required"]),
        (
            "{files: 'Tests/list-[!2].{json,txt}', contract: shop, operation: [itemsList, GET /items], status: 200}", 1,
            []
        ),
        ("{files: Tests/list-2.json, operation: itemsList, status: 200, invalid: true}", 1, []),
        ("{files: '**/item.json', operation: POST /items, request: true}", 1, []),
        (
            "{files: [Tests/deep, Tests/list-1.json], schema: '#/components/schemas/Item'}", 2,
            ["Tests/list-1.json:1 type"]
        ),
        (
            "{files: Tests/list-1.json, operation: itemsList, status: 200, mediaType: text/csv}", 1,
            ["Tests/list-1.json:1 undeclared-media-type"]
        ),
        ("{files: Tests/list-1.json, operation: itemList, status: 200}", 0, ["stubwright.yaml:2 unknown-operation"]),
        ("{files: Tests/list-1.json, schema: Iten}", 0, ["stubwright.yaml:2 unresolved-reference"]),
        ("{files: Tests/*.xml, operation: itemsList, status: 200}", 0, ["stubwright.yaml:2 configuration"]),
    ] as [(String, Int, [String])])
func anEntryBindsFilesWhereTheyAre(entry: String, files: Int, expected: [String]) throws {
    let report = try project("fixtures: [\(entry)]").run("check", "--format", "json").report()
    // The files that an entry leaves out are warned of.
    #expect(report.digest.filter { !$0.hasSuffix("unbound-fixture") } == expected)
    #expect(report.summary["files"] == files)
}

@Test func pathsAreRelativeToTheConfiguration() throws {
    let sandbox = try project("fixtures: [{files: Tests/list*, operation: itemsList, status: 200}]")
    #expect(
        try sandbox.run("check", "--format=json", in: "Tests/deep").report().digest == ["../list-2.JSON:1 required"])
    let elsewhere = try Sandbox().run("check", "--config", sandbox.url("stubwright.yaml").path)
    #expect(elsewhere.status == 1)
}

@Test func rulesAndIgnoresApply() throws {
    let entries =
        "fixtures: [{files: Tests/deep, schema: Item}, {files: Tests/list*, operation: itemsList, status: 200}]\n"
    let strict = try project(entries + "rules: {undeclared-property: error, required: off}").run(
        "check", "--format=json")
    #expect(try strict.report().digest == ["Tests/deep/item.json:1 undeclared-property"])
    #expect(strict.status == 1)
    #expect(try project(entries + "ignore: ['**/*-2.json']").run("check").status == 0)
}

@Test(arguments: [
    ("fixture: []", #"unknown key "fixture"; did you mean "fixtures"?"#),
    ("rules: {requierd: off}", #"unknown rule "requierd"; did you mean "required"?"#),
    ("rules: {required: warn}", #"unknown severity "warn"; use error, warning or off"#),
    (
        "rules: {comment: off}",
        #""comment" means that a file could not be read, so it cannot be off; use `ignore` for such files"#
    ),
    ("rules: {limit: off}", #""limit" means that something was not checked, so it stays an error"#),
    (
        "fixtures: [{files: Tests, operation: addItem}]",
        #"an entry takes "operation" with either "status" or "request: true", or else "schema""#
    ),
    (
        "fixtures: [{files: Tests/deep, contract: shops, schema: Item}]",
        #"unknown contract "shops"; did you mean "shop"?"#
    ),
    (
        "fixtures: [{files: Tests, schema: Item, request: true}]",
        #"an entry takes "operation" with either "status" or "request: true", or else "schema""#
    ),
    ("contracts: {}", #"the key "contracts" appears twice in one object"#),
])
func aWrongConfigurationIsLocated(text: String, message: String) throws {
    let outcome = try project(text).run("check", "--format", "json")
    #expect(outcome.status == 2)
    #expect(try outcome.report().findings.map(\.message) == [message])
    #expect(try outcome.report().digest == ["stubwright.yaml:2 configuration"])
}

@Test func aURLIsReadFromTheFolderThatItIsMappedTo() throws {
    let files = [
        "s.json": #"{"$ref": "https://schemas.example/n.json"}"#, "vendor/n.json": #"{"type": "number"}"#,
        "a.yaml": "text",
    ]
    let sandbox = try Sandbox(files)
    #expect(try sandbox.run("validate", "a.yaml", "--schema", "s.json").status == 2)
    #expect(
        try sandbox.run("validate", "a.yaml", "--schema", "s.json", "--map-ref", "https://schemas.example/=vendor")
            .status == 1)
    try sandbox.write("refs: {'https://schemas.example/': vendor/}", to: "stubwright.yaml")
    #expect(try sandbox.run("validate", "-", "--schema", "s.json", input: "7").status == 0)
}

import Testing

@Test(arguments: [
    (["chek"], #"unknown command "chek"; did you mean "check"?"#),
    (["check", "--stict"], #"unknown option "--stict"; did you mean "--strict"?"#),
    (["check", "--format"], "--format needs a value: --format FORMAT"),
    (["check", "--strict=no"], "--strict takes no value"),
    (["validate", "a.json", "--operation", "addItem"], "give either --request or --status N"),
    (
        ["validate", "a.json", "--operation", "adItem", "--request"],
        #"shop has no operation "adItem"; the nearest is "addItem""#
    ),
    (["list", "--contract", "shpo"], #"there is no contract or file named "shpo"; did you mean "shop"?"#),
])
func aMistakenCommandLineSaysWhatIsWrong(arguments: [String], message: String) throws {
    let sandbox = try Sandbox(["contracts/shop.yaml": shopContract])
    let outcome = try sandbox.run(arguments)
    #expect(outcome.status == 2)
    #expect(outcome.errors.hasPrefix("error: \(message)\nusage: stubwright "))
    #expect(
        try sandbox.run([arguments[0], "--format=json"] + arguments.dropFirst()).report().findings.map(\.rule) == [
            "usage"
        ])
}

@Test func everyCommandHasHelp() throws {
    let sandbox = try Sandbox()
    let names = try sandbox.run("--help").output.split(separator: "\n").filter { $0.hasPrefix("  ") }.map {
        $0.split(separator: " ")[0]
    }
    #expect(names.contains("check"))
    for name in names { #expect(try sandbox.run(String(name), "--help").output.hasPrefix("usage: stubwright \(name)")) }
    #expect(try sandbox.run("--version").output.hasPrefix("stubwright 0."))
}

@Test func listShowsIdentifiersAndFixtures() throws {
    let output = try Sandbox(["contracts/shop.yaml": shopContract, "fixtures/shop/addItem/204.json": ""]).run("list")
        .output
    #expect(
        output.hasPrefix(
            """
            shop (contracts/shop.yaml): 2 operations
              IDENTIFIER  OPERATION    WITH FIXTURES  WITHOUT  NO BODY
              itemsList   GET /items   -              200      -
              addItem     POST /items  204            request  -
              fixtures cover 0 of 1 response with a body (0%)
            """))
}

@Test func thousandsOfCausesOfOneKindAreCounted() throws {
    let keys = (0..<2000).map { "\"k\($0)\": 1" }.joined(separator: ",")
    let sandbox = try Sandbox(["s.json": #"{"additionalProperties": false}"#, "a.json": "{\(keys)}"])
    let lines = try sandbox.run("validate", "a.json", "--schema", "s.json").output.split(separator: "\n")
    #expect(lines.filter { $0.contains(": error: ") }.count == 20)
    #expect(lines.contains { $0.hasPrefix("Not shown: 1980 more errors (additional-properties).") })
}

@Test func aFilesTextCannotForgeALineOrDriveTheTerminal() throws {
    let sandbox = try Sandbox([
        "s.json": #"{"additionalProperties": false}"#, "a\nb.json": #"{"\u001b[2J\n\u202e": 1}"#,
    ])
    let output = try sandbox.run("validate", "a\nb.json", "--schema", "s.json").output
    #expect(output.hasPrefix(#"a\u{A}b.json:1:2: error: the document has "\u001b[2J\n\u{202E}", which is not allowed"#))
}

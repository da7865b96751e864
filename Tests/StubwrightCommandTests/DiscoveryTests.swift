import Testing

private let entry = "operation: itemsList, status: 200"
private let binding = "fixtures: [{files: bad.json, \(entry)}]"
private let pointer =
    "version https://git-lfs.github.com/spec/v1\noid sha256:\(String(repeating: "4d", count: 32))\nsize 9\n"
private let submodule = "[submodule \"data\"]\n\turl = https://git.example/data.git\n\tpath = "

/// The exit status and the findings of `check` in the shop with these files, after a script has run there.
private func check(_ files: [String: String], after script: String = "true") throws -> (Int, [String]) {
    let sandbox = try Sandbox(Shop.files(files))
    try sandbox.must(script)
    let outcome = try sandbox.run("check", "--format", "json")
    return (outcome.status, try outcome.report().digest)
}

@Suite struct DiscoveryTests {
    @Test(
        arguments: [
            (["Stubwright.YAML": binding], ["bad.json:1 required"]),
            (["stubwright.yml": binding], ["bad.json:1 required"]),
            ([".stubwright.yaml": binding], [".stubwright.yaml:1 configuration"]),
            (["stubwright.yaml.txt": binding], ["stubwright.yaml.txt:1 configuration"]),
            (["stubright.yml": binding], ["stubright.yml:1 configuration"]),
            (["stubwright.json": #"{"ignore": []}"#], ["stubwright.json:1 configuration"]),
            (["stubwright.yaml": "", "stubwright.yml": binding], ["stubwright.yml:1 configuration"]),
            (["stubwright.json": #"{"version": 1, "findings": [], "contracts": []}"#], []),
            (["stubwright.json": "", "stubwright.txt": "fixtures/a.json:1:1: error"], []),
            (["stubwright.ci.yaml": binding, "stubwright.yaml.bak": binding], []),
        ] as [([String: String], [String])])
    func aConfigurationIsReadOrNamed(files: [String: String], expected: [String]) throws {
        #expect(try check(files.merging(["bad.json": Shop.bad]) { $1 }).1 == expected)
    }

    @Test func foldersInCapitalsServeOnDiskAndInTheIndex() throws {
        let fixture = "Fixtures/shop/itemsList/200.json"
        let sandbox = try Sandbox.committed([
            "Contracts/shop.yaml": shopContract, "Contracts/Token.json": #"{"abi": []}"#, fixture: Shop.good,
            "Fixtures/users.json": "{", "Fixtures/icons/large/100.png": "", "Fixtures/shop/logo.png": "",
            ".github/workflows/stubwright.yml": "on: push",
        ])
        #expect(try sandbox.run("check", "--strict").status == 0)
        try sandbox.write(Shop.bad, to: fixture)
        try sandbox.write("on: [push]", to: ".github/workflows/stubwright.yml")
        try sandbox.must("git add -A")
        #expect(try sandbox.run("check", "--format=json").report().digest == ["\(fixture):1 required"])
        #expect(try sandbox.staged().digest == ["\(fixture):1 required"])
    }

    private static let aFolderThatYieldsNothingIsNamedCases: [([String: String], String, Int, [String])] = [
        (
            ["fixture/shop/itemsList/200.json": Shop.good], "true", 1,
            ["fixture/shop/itemsList/200.json:1 unbound-fixture"]
        ),
        ([:], "mkdir fixtures/shop/addItem", 0, ["fixtures/shop/addItem:1 nothing-checked"]),
        (["fixtures/README.md": ""], "rm -r fixtures/shop", 0, ["fixtures:1 nothing-checked"]),
        ([".gitmodules": submodule + "fixtures"], "rm -r fixtures/shop", 2, ["fixtures:1 nothing-checked"]),
        (
            [".gitmodules": submodule + "fixtures/more"], "mkdir fixtures/more", 2,
            ["fixtures/more:1 nothing-checked"]
        ),
        (
            [".gitmodules": submodule + "contracts/more"], "mkdir contracts/more", 2,
            ["contracts/more:1 nothing-checked"]
        ),
        (
            [
                ".gitmodules": submodule + "T/more", "T/a.json": "[]",
                "stubwright.yaml": "fixtures: {files: T, \(entry)}",
            ],
            "mkdir T/more", 2, ["T/more:1 nothing-checked"]
        ),
        (["stubwright.yaml": "ignore: fixtures/more"], "mkdir fixtures/more", 0, []),
        ([:], "rm -r fixtures && printf ../shared > fixtures", 1, ["fixtures:1 unbound-fixture"]),
        ([:], "ln -s gone contracts/more", 2, ["contracts/more:1 unreadable"]),
        (["stubwright.yaml": "ignore: '**/*.json'"], "true", 2, ["stubwright.yaml:1 configuration"]),
        (["stubwright.yaml": "ignore: fixtures", "fixtures/seed.sql": ""], "rm -r fixtures/shop", 0, []),
    ]

    @Test(arguments: aFolderThatYieldsNothingIsNamedCases)
    func aFolderThatYieldsNothingIsNamed(files: [String: String], script: String, status: Int, expected: [String])
        throws
    {
        #expect(try check(files, after: script) == (status, expected))
    }

    @Test func namingAnEmptyFolderChecksNothing() throws {
        let sandbox = try Sandbox(Shop.files(["fixtures/shop/addItem/.keep": ""]))
        #expect(try sandbox.run("check", "fixtures/shop/addItem").status == 2)
    }

    @Test(arguments: [
        Shop.fixture, "fixtures/shop/itemsList/200.invalid.png", "fixtures/shop/a.har", "contracts/shop.yaml",
    ])
    func aPointerIsNoContent(path: String) throws {
        #expect(try check([path: pointer]) == (2, ["\(path):1 unreadable"]))
        let sandbox = try Sandbox.committed(Shop.files)
        try sandbox.write(pointer, to: path)
        try sandbox.must("git add -A")
        #expect(try sandbox.staged().findings.map { $0.message.contains("Git LFS") } == [true])
    }

    @Test func litterIsPassedOverButNotItsSecrets() throws {
        let names = [
            "Thumbs.db", "Desktop.ini", "Icon\r", "__MACOSX/a", "._200.json", "200.json:Zone.Identifier", "200.json~",
            "#200.json#", "200.json.orig",
        ]
        let sandbox = try Sandbox(Shop.files)
        for name in names {
            try sandbox.write(name.hasSuffix("orig") ? Shop.token : "x", to: "fixtures/shop/itemsList/" + name)
        }
        #expect(try sandbox.run("check", "--strict").status == 0)
        #expect(try sandbox.run("lint", "--format=json").report().digest == ["\(Shop.fixture).orig:1 secret"])
    }

    @Test(
        arguments: [
            ("files: ['T/*', '!T/b*']", []), ("files: ['T/*', '!T/b*', T/bad.json]", ["T/bad.json:1 required"]),
            ("files: 'T/{good,fine}.json'", []), ("files: 'T/g*.{json,yaml}'", []),
            ("files: '{T,U}/{good,other}.json'", []),
            ("files: 'T/{good,bda}.json'", ["stubwright.yaml:1 configuration"]),
            ("files: '{T,V}/good.json'", ["stubwright.yaml:1 configuration"]),
            ("files: 'U/*.{json,ymal}'", ["stubwright.yaml:1 configuration"]),
            ("files: ['!T/b*', 'T/*']", ["stubwright.yaml:1 configuration"]),
        ] as [(String, [String])])
    func eachPartOfAPatternCounts(files: String, expected: [String]) throws {
        let project = [
            "stubwright.yaml": "fixtures: {\(files), \(entry)}\nrules: {unbound-fixture: off}", "T/good.json": "[]",
            "T/fine.json": "[]",
            "T/bad.json": Shop.bad, "U/other.json": "[]", "U/more.yaml": "[]",
        ]
        #expect(try check(project).1 == expected)
    }

    @Test(
        arguments: [
            ("ignore: ['fixtures/**', '!fixtures/shop/**']", 1), ("ignore: [fixtures, '!**/200*', '**/*.bad.json']", 0),
            ("ignore:\n- fixtures\n- !fixtures/shop", 2), ("overrides: {files: fixtures, rules: {required: off}}", 0),
            ("overrides: {files: [fixtures, '!**/*.bad.json'], rules: {required: off}}", 1),
        ])
    func theLastPatternDecides(configuration: String, status: Int) throws {
        #expect(
            try check(["stubwright.yaml": configuration, "fixtures/shop/itemsList/200.bad.json": Shop.bad]).0 == status)
    }

    private static let aChangeReachesTheFixturesThatLinkToItCases = [
        "ln -sf ../../../data/200.json \(Shop.fixture)",
        "rm -r fixtures/shop/itemsList && ln -s ../../data fixtures/shop/itemsList",
        "ln -s data between && ln -sf ../../../between/200.json \(Shop.fixture)",
    ]

    @Test(arguments: aChangeReachesTheFixturesThatLinkToItCases)
    func aChangeReachesTheFixturesThatLinkToIt(script: String) throws {
        let sandbox = try Sandbox.committed(Shop.files(["data/200.json": Shop.good]))
        try sandbox.must(script + " && git add -A && git commit -qm link")
        try sandbox.write(Shop.bad, to: "data/200.json")
        try sandbox.must("git add -A")
        let expected = ["\(Shop.fixture):1 required"]
        #expect(try sandbox.run("lint", "data/200.json", "--format=json").report().digest == expected)
        #expect(try sandbox.staged().digest == expected)
    }

    @Test(arguments: [
        ("", "stubwright.yaml"), ("", "stubwright-baseline.json"), ("baseline: pipe", "pipe"),
        ("contracts: {more: pipe}", "pipe"), ("contracts: {shop: {overlays: pipe}}", "pipe"),
        ("generate: {contract: pipe, output: A.swift}", "pipe"),
    ])
    func aPipeIsNotWaitedFor(configuration: String, pipe: String) throws {
        let outcome = try check(["stubwright.yaml": configuration], after: "rm -f \(pipe) && mkfifo \(pipe)")
        #expect(outcome == (2, ["\(pipe):1 unreadable"]))
    }

    @Test(arguments: [
        ("txt", Shop.good, 1), ("html", Shop.good, 1), ("txt", Shop.bad, 0), ("txt", "Try again later", 0),
        ("html", "<html>Log in</html>", 0),
    ])
    func anInvalidFixtureIsInvalidForItsContent(fileExtension: String, text: String, status: Int) throws {
        #expect(try check(["fixtures/shop/itemsList/200.x.invalid.\(fileExtension)": text]).0 == status)
    }

    @Test func aStatedMediaTypeCanBeTheFault() throws {
        let configuration = "fixtures: {files: a.txt, \(entry), invalid: true, mediaType: text/plain}"
        #expect(try check(["stubwright.yaml": configuration, "a.txt": Shop.good]).0 == 0)
    }

    @Test func lineEndsAndAByteOrderMarkMakeNoStubsStale() throws {
        let sandbox = try Sandbox(Shop.files(["stubwright.yaml": "generate: {output: A.swift}"]))
        #expect(try sandbox.run("generate").status == 0)
        let text = "\u{FEFF}" + (try sandbox.read("A.swift")).replacingOccurrences(of: "\n", with: "\r\n")
        try sandbox.write(text, to: "A.swift")
        #expect(try sandbox.run("check").status == 0)
        try sandbox.write(text + "// more\r\n", to: "A.swift")
        #expect(try sandbox.run("check", "--format=json").report().findings.map(\.rule) == ["stale-stubs"])
    }

    @Test(
        arguments: [
            ("shop: {dates: {fractions: never, offsets: always}}", nil),
            ("shop: {dates: {fractions: nevre}}", #"unknown value "nevre"; did you mean "never"?"#),
            ("shop: {dates: {offset: never}}", #"unknown key "offset"; did you mean "offsets"?"#),
            ("shop: {dates: never}", #""dates" must be a mapping, not "never""#),
            ("shops: {dates: {offsets: never}}", #"unknown contract "shops"; did you mean "shop"?"#),
        ] as [(String, String?)])
    func datesNeedNoFile(settings: String, message: String?) throws {
        let outcome = try Sandbox(Shop.files(["stubwright.yaml": "contracts: {\(settings)}"])).run(
            "check", "--format=json")
        #expect(try outcome.report().findings.map(\.message) == [message].compactMap { $0 })
    }

    @Test func everySARIFResultHasAPlace() throws {
        #expect(try Sandbox().run("check", "--format", "sarif").output.contains(#""uri": "stubwright.yaml""#))
    }
}

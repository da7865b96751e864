import Foundation
import Testing

@Test func lintPassesOverUnrelatedFilesButNotMissingOnes() throws {
    let sandbox = try Sandbox(Shop.files([Shop.fixture: Shop.bad, "App.swift": Shop.token, "-x.json": "{"]))
    let unrelated = try sandbox.run("lint", "--", "App.swift", "-x.json")
    #expect(unrelated.status == 0 && unrelated.output.isEmpty)
    #expect(try sandbox.run("lint", "gone.json").status == 2)
    for path in [Shop.fixture, "./" + Shop.fixture, sandbox.url(Shop.fixture).path] {
        #expect(try sandbox.run("lint", path, "--format=json").report().digest == ["\(path):1 required"])
    }
    for paths in [[], ["."], ["fixtures"], ["contracts"], ["contracts/shop.yaml"]] {
        #expect(try sandbox.run(["lint", "--format=json"] + paths).report().digest == ["\(Shop.fixture):1 required"])
    }
    #expect(try Sandbox().run("lint").status == 2)
}

@Test(arguments: [true, false])
func aNamedFolderGetsTheRulesThatNeedNoContract(hasProject: Bool) throws {
    let broken = "[1,]"
    let spared = ["T/x.invalid.json", "T/node_modules/a.json", "T/tsconfig.json", "T/inner/a.json"]
    var files = [
        "T/a.json": broken, "T/b.json": "{", "T/c/d.json": #"{"a": 1, "a": 2}"#, "T/e.json": #"["\#(Shop.token)"]"#,
        "T/empty.json": "", "T/inner/stubwright.yaml": "",
    ]
    for path in spared { files[path] = broken }
    let sandbox = try Sandbox(hasProject ? Shop.files(files) : files)
    #expect(
        try sandbox.run("lint", "T", "T/c", "--format=json").report().digest == [
            "T/a.json:1 trailing-comma", "T/b.json:1 syntax", "T/c/d.json:1 duplicate-key", "T/e.json:1 secret",
        ])
    #expect(try sandbox.run("lint", "T", "--fix").errors == "Mended T/a.json.\n")
    #expect(try spared.allSatisfy { try sandbox.read($0) == broken })
}

@Test func aPathThroughALinkToTheProjectIsLintedOnce() throws {
    let sandbox = try Sandbox(Shop.files([Shop.fixture: Shop.bad]))
    let outside = try Sandbox()
    try FileManager.default.createSymbolicLink(at: outside.url("link"), withDestinationURL: sandbox.url("."))
    let path = outside.url("link/" + Shop.fixture).path
    #expect(try sandbox.run("lint", path, "--format=json").report().digest == ["\(Shop.fixture):1 required"])
}

private let aSecretIsAnErrorAndIsNeverPrintedCases = [
    (Shop.fixture, #"[{"name": "\#(Shop.token)"}]"#), (Shop.fixture, #"[{"\#(Shop.token)": {"a": 1, "a": 2}}]"#),
    (Shop.fixture, "[] // \(Shop.token)"), (Shop.fixture, "[\(Shop.token)"),
    ("fixtures/shop/itemsList/200.invalid.json", #"["\#(Shop.token)"]"#),
    ("fixtures/shop/itemsList/500.txt", Shop.token),
    (Shop.fixture, #"[{"kty": "oct", "k": "\#(Shop.token.dropFirst(4))"}]"#),
    ("fixtures/keys/stray.pem", "-----BEGIN " + "PRIVATE KEY-----\n\(Shop.token.dropFirst(4))\n"),
]

@Test(arguments: aSecretIsAnErrorAndIsNeverPrintedCases)
func aSecretIsAnErrorAndIsNeverPrinted(path: String, text: String) throws {
    let sandbox = try Sandbox(Shop.files([path: text]))
    for arguments in [["lint"], ["lint", path]] {
        #expect(try sandbox.run(arguments + ["--format=json"]).report().digest.contains("\(path):1 secret"))
    }
    for command in ["lint", "check"] {
        for format in ["text", "json", "github", "junit", "sarif"] {
            #expect(try !sandbox.run(command, "--format", format).output.contains("q7Zk2Mw9"), "\(command) \(format)")
        }
    }
    #expect(try sandbox.run("baseline").errors.contains("that includes 1 secret"))
    #expect(try !sandbox.read("stubwright-baseline.json").contains("q7Zk2Mw9"))
}

@Test func aFileUnderKeysIsExempt() throws {
    let key = "fixtures/keys/test.key"
    let sandbox = try Sandbox(Shop.files([key: Shop.token, "stubwright.yaml": "keys: {test: {file: \(key)}}"]))
    #expect(try !sandbox.run("lint", "--format=json").report().findings.map(\.rule).contains("secret"))
}

@Test func aMissingKeyStopsOnlyWhatConcernsTheProject() throws {
    let sandbox = try Sandbox(Shop.files(["App.swift": "", "stubwright.yaml": "keys: {test: {file: absent.key}}"]))
    #expect(try sandbox.run("lint", "App.swift").status == 0)
    #expect(try sandbox.run("lint", Shop.fixture).status == 2)
}

@Test func aContractsOwnKeyHeaderIsACredential() throws {
    let contract = shopContract + "  securitySchemes: {key: {type: apiKey, in: header, name: X-Shop}}\n"
    let request =
        #"{"method": "GET", "url": "https://a.example/items", "headers": [{"name": "x-shop", "value": "k9"}]}"#
    let sandbox = try Sandbox([
        "contracts/shop.yaml": contract, "fixtures/shop/a.har": #"{"log": {"entries": [{"request": \#(request)}]}}"#,
    ])
    let findings = try sandbox.run("lint", "--format=json").report().findings.filter { $0.rule == "secret" }
    #expect(findings.map(\.pointer) == ["/log/entries/0/request/headers/0/value"])
}

@Test func lintListsEverySlipAndFixMendsThem() throws {
    let text = "\u{FEFF}[ // one\n  {\"name\": \"é//\", \"n\": 9223372036854775808,},\n  /* two */\n]\n"
    let invalid = "fixtures/shop/itemsList/200.invalid.json"
    let sandbox = try Sandbox(Shop.files([Shop.fixture: text, invalid: text]))
    #expect(
        try sandbox.run("lint", "--format=json").report().findings.map(\.rule) == [
            "encoding", "comment", "large-integer", "trailing-comma", "trailing-comma", "comment",
        ])
    try sandbox.must("chmod 600 \(Shop.fixture)")
    let fixed = try sandbox.run("lint", "--fix")
    #expect(fixed.status == 0 && fixed.errors == "Mended \(Shop.fixture).\n")
    #expect(try sandbox.read(Shop.fixture) == "[\n  {\"name\": \"é//\", \"n\": 9223372036854775808}\n]\n")
    #expect(try Data(contentsOf: sandbox.url(invalid)) == Data(text.utf8))
    #expect(try sandbox.shell("ls -l \(Shop.fixture)").output.hasPrefix("-rw-------"))
    #expect(try sandbox.run("lint", "--fix").errors.isEmpty)
}

@Test func layoutIsAskedForInTheConfiguration() throws {
    let sandbox = try Sandbox(Shop.files(["stubwright.yaml": "layout: {indent: 4}"]))
    #expect(try sandbox.run("check").status == 0)
    #expect(try sandbox.run("lint", "--format=json").report().digest == ["\(Shop.fixture):1 layout"])
    #expect(try sandbox.run("lint", "--fix").status == 0)
    #expect(try sandbox.read(Shop.fixture) == "[\n    {\n        \"name\": \"Tea\"\n    }\n]\n")
}

@Test func theProjectsOwnFixturesAreClean() throws {
    let outcome = try Sandbox().run("lint", "--strict", in: repository.path)
    #expect(outcome.status == 0, "\(outcome.output)")
}

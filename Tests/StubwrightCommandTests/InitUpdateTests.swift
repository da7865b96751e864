import Foundation
import Testing

private let contracts = "contracts:\n  library: api/openapi.yaml\n"
private let entry = #"{files: AppTests/JSON/book.json, operation: getBook, status: 200, name: ok}"#

/// With one fixture that `entry` binds, and a new one.
private func project(_ configuration: String) throws -> Sandbox {
    try Library.sandbox(
        ["book.json": Library.book, "author.json": Library.person], others: ["stubwright.yaml": configuration])
}

extension Sequence where Element: Equatable {
    fileprivate func isSubsequence(of other: some Sequence<Element>) -> Bool {
        var rest = other.makeIterator()
        return allSatisfy { wanted in
            while let next = rest.next() { if next == wanted { return true } }
            return false
        }
    }
}

@Suite struct InitUpdateTests {
    private static let layouts = [
        "# Ours.\n" + contracts + "fixtures:  # Bound.\n  - \(entry)  # Old.\n\n# Rules.\nrules: {type: warning}\n",
        contracts
            + "fixtures:\n- files: AppTests/JSON/book.json\n# Why.\n  operation: getBook\n  status: 200\nrules: {}",
        contracts + "fixtures:\n    -   \(entry)",
        contracts + "fixtures:  # None yet.\nrules: {}\n",
        contracts + "# The end, with no line break.",
        contracts + "fixtures: [\n  \(entry)\n]\n",
        "---\n  contracts: {library: api/openapi.yaml}\n",
        "fixtures:\n  - \(entry)\ncontracts:\n  library:\n    operations:\n    - getBook  # é\n    file: api/openapi.yaml\n",
    ]

    @Test(arguments: layouts)
    func keepsEveryLine(configuration: String) throws {
        let box = try project(configuration)
        try box.must("stubwright init --update")
        let updated = try box.read("stubwright.yaml")
        #expect(
            configuration.components(separatedBy: "\n").isSubsequence(of: updated.components(separatedBy: "\n")),
            "\(updated)")
        #expect(try box.run("check").output == "Checked 1 contract and 2 files: no problems.\n")
        #expect(try box.run("list").output.contains("GET /authors/{id}"))
        #expect(try box.run("init", "--update").output.hasSuffix("There is no new file.\n"))
        #expect(try box.read("stubwright.yaml") == updated)
    }

    private static let flowLayouts = [
        "contracts: {library: {file: api/openapi.yaml, operations: [getBook]}}\nfixtures: [\(entry)]  # Ours.\n",
        contracts + "fixtures: []\n",
        "# Ours.\rfixtures:\r  - \(entry)\rcontracts: {library: api/openapi.yaml}\r",
        #"{"contracts": {"library": "api/openapi.yaml"}}"#,
    ]

    @Test(arguments: flowLayouts)
    func keepsEveryCharacterOfALineThatItAddsTo(configuration: String) throws {
        let box = try project(configuration)
        try box.must("stubwright init --update")
        #expect(configuration.isSubsequence(of: try box.read("stubwright.yaml")))
        #expect(try box.run("check").output == "Checked 1 contract and 2 files: no problems.\n")
        #expect(try box.run("list").output.contains("GET /authors/{id}"))
    }

    @Test(arguments: [String.Encoding.utf8, .utf16LittleEndian, .utf16BigEndian, .utf32BigEndian])
    func keepsTheEncodingAndLineEnds(encoding: String.Encoding) throws {
        let box = try project("")
        let text = "\u{FEFF}" + (contracts + "fixtures:\n  - \(entry)\n").replacingOccurrences(of: "\n", with: "\r\n")
        let added =
            #"  - {files: AppTests/JSON/author.json, contract: library, operation: "GET /authors/{id}", status: 200, name: ok}"#
        try box.write(try #require(text.data(using: encoding)), to: "stubwright.yaml")
        try box.must("stubwright init --update")
        #expect(try Data(contentsOf: box.url("stubwright.yaml")) == (text + added + "\r\n").data(using: encoding))
    }

    private static let closedLayouts = [
        contracts + "fixtures: \(entry)\n",
        "contracts: {library: {file: api/openapi.yaml, operations: getBook}}\n",
        "contracts:\n  library:\n    file: api/openapi.yaml\n    operations: &all\n      - getBook\nverify: {library: {skip: *all}}\n",
    ]

    @Test(arguments: closedLayouts)
    func refusesWhatItWouldHaveToRewrite(configuration: String) throws {
        let box = try project(configuration)
        let outcome = try box.run("init", "--update")
        #expect(outcome.status == 2 && (outcome.output + outcome.errors).contains("make it a plain list"))
        #expect(try box.read("stubwright.yaml") == configuration)
    }

    @Test func aSecondFixtureTakesNoNameFromTheFirst() throws {
        let box = try Library.sandbox(["book.json": Library.book])
        try box.must("stubwright init")
        try box.write(Library.book, to: "AppTests/JSON/ok.json")
        try box.write(#"{"tint": 1}"#, to: "AppTests/JSON/theme, dark.json")
        #expect(try box.run("init", "--update").output.contains("2 new files: 1 bound and 1 not matched."))
        try box.must("stubwright generate && stubwright check --strict")
        #expect(try box.run("init", "--update").output.hasSuffix("There is no new file.\n"))
    }

    @Test(arguments: ["book2.json", "book, 2.json"])
    func aFileThatDidNotParseIsTriedAgainOnceItDoes(name: String) throws {
        let box = try Library.sandbox(["book.json": Library.book, name: #"{"isbn": "#, "cut.json": "["])
        try box.must("stubwright init && stubwright check --strict")
        #expect(try box.run("init", "--update").output.hasSuffix("There is no new file.\n"))
        try box.write(Library.book, to: "AppTests/JSON/" + name)
        #expect(try box.run("check", "--format", "json").report().findings.map(\.rule) == ["unbound-fixture"])
        #expect(try box.run("init", "--update").output.contains("1 new file: 1 bound."))
        #expect(try box.run("check").output == "Checked 1 contract and 2 files: no problems.\n")
        #expect(try box.read("stubwright.yaml").components(separatedBy: "since it is not JSON.\n").count == 3)
    }

    @Test func aMendedFileThatMatchesNothingIsTriedOnlyOnce() throws {
        let box = try Library.sandbox(["book.json": Library.book, "theme.json": "{"])
        try box.must("stubwright init")
        try box.write(#"{"tint": 1}"#, to: "AppTests/JSON/theme.json")
        #expect(try box.run("init", "--update").output.contains("1 new file: 1 not matched."))
        #expect(try box.run("init", "--update").output.hasSuffix("There is no new file.\n"))
        try box.must("stubwright check --strict")
    }

    @Test(arguments: ["mv AppTests/JSON/book.json AppTests/JSON/book-one.json", "rm AppTests/JSON/book.json"])
    func namesAnEntryWhoseFileIsGone(change: String) throws {
        let box = try Library.sandbox(["book.json": Library.book, "author.json": Library.person])
        try box.must("stubwright init && " + change)
        let ending = """
            In stubwright.yaml, "AppTests/JSON/book.json" matches no file.
            Next, remove or correct that entry, and run `stubwright check`.

            """
        let output = try box.run("init", "--update").output
        #expect(output.hasSuffix(ending) && !output.contains("generate"), "\(output)")
    }

    @Test func theReportOfANewFileEndsWithTheCommandThatBindsIt() throws {
        let box = try Library.sandbox(["book.json": Library.book])
        try box.must("stubwright init")
        try box.write(Library.person, to: "AppTests/JSON/author.json")
        #expect(try box.run("check").output.hasSuffix("Next, run `stubwright init --update` to bind what is new.\n"))
    }

    @Test func withNoConfigurationItStartsOne() throws {
        let box = try Library.sandbox(["book.json": Library.book])
        #expect(try box.run("init", "--update", "--force").status == 2)
        try box.must("stubwright init --update && stubwright generate")
        #expect(try box.run("init", "--update", in: "AppTests").status == 2)
    }

    @Test func checkNamesOnlyANewFileOfTheSameKind() throws {
        let configuration =
            contracts + """
                ignore: [AppTests/JSON/ignored.json]
                fixtures:
                  - {files: [AppTests/JSON/book*.json, "!AppTests/JSON/book-draft.json"], operation: getBook, status: 200}
                  - {files: api/sample.json, operation: getBook, status: 200}
                """
        let others = ["ignored.json", "book-draft.json", "notes.txt", ".hidden.json", "deeper/a.json", "new.json"]
        let box = try Library.sandbox(
            Dictionary(uniqueKeysWithValues: (others + ["book.json"]).map { ($0, Library.book) }),
            others: ["stubwright.yaml": configuration, "api/sample.json": Library.book])
        for paths in [[], ["AppTests"]] {
            let outcome = try box.run(["check", "--format", "json"] + paths)
            #expect(try outcome.status == 0 && outcome.report().digest == ["AppTests/JSON/new.json:1 unbound-fixture"])
        }
        #expect(try box.run("check", "AppTests/JSON/book.json", "--strict").status == 0)
        #expect(try box.run("check", "AppTests/JSON/new.json").status == 2)
    }
}

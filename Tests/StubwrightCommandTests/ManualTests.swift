import Foundation
import Testing

/// The paths of all that is under a folder. A folder that cannot be read fails the run, or its tests would be skipped.
private func paths(under folder: String) -> [String] {
    do {
        let url = repository.appendingPathComponent(folder)
        return try FileManager.default.subpathsOfDirectory(atPath: url.path).sorted().map { folder + "/" + $0 }
    } catch {
        fatalError("cannot list \(folder): \(error)")
    }
}

/// A file that cannot be read fails the run too. Tests' arguments are made from pages, where no test could be failed.
private func text(of path: String) -> String {
    do {
        return try String(contentsOf: repository.appendingPathComponent(path), encoding: .utf8)
    } catch {
        fatalError("cannot read \(path): \(error)")
    }
}

private let pages: [String] = ["README.md", "CHANGELOG.md"] + paths(under: "docs").filter { $0.hasSuffix(".md") }

/// The fenced blocks of a page that are in one language.
private func blocks(_ language: String, in page: String) -> [String] {
    text(of: page).components(separatedBy: "\n```\(language)\n").dropFirst().map {
        $0.components(separatedBy: "\n```")[0]
    }
}

/// What stands outside a page's fenced blocks, and what stands in them.
private func halves(of text: String) -> (prose: String, fenced: String) {
    let pieces = text.components(separatedBy: "```").enumerated()
    return (
        pieces.filter { $0.offset % 2 == 0 }.map(\.element).joined(),
        pieces.filter { $0.offset % 2 == 1 }.map(\.element).joined()
    )
}

private func commands(in page: String) -> [String] {
    (blocks("sh", in: page) + blocks("console", in: page))
        .flatMap { $0.replacingOccurrences(of: "\\\n", with: "").components(separatedBy: "\n") }
        .map { $0.hasPrefix("$ ") ? String($0.dropFirst(2)) : $0 }.filter { $0.hasPrefix("stubwright ") }
}

/// A copy of this repository's project, with the files that pages speak of.
private func project() throws -> Sandbox {
    let sandbox = try Sandbox([
        "charge.form": "amount=2000&currency=usd",
        "contracts/shop.yaml": """
        openapi: 3.1.0
        paths:
          /charges:
            post:
              operationId: createCharge
              requestBody:
                content: {application/x-www-form-urlencoded: {schema: {required: [amount], properties: {amount: {type: integer}}}}}
        """,
    ])
    try sandbox.must(
        "cp -R '\(repository.path)'/contracts '\(repository.path)'/fixtures '\(repository.path)'/stubwright.yaml .")
    try sandbox.must("git init -q && stubwright generate")
    return sandbox
}

@Test func everyPageHasATitleAndIsListedInTheREADME() {
    #expect(pages.count > 20 && pages.allSatisfy { text(of: $0).hasPrefix("# ") })
    #expect(pages.dropFirst().filter { !text(of: "README.md").contains("(\($0))") } == [])
}

@Test func theReadmesTableNamesEveryCommand() throws {
    let help: String = try Sandbox().run("--help").output
    let listed: [String] = help.components(separatedBy: "\n").filter { $0.hasPrefix("  ") }
        .map { $0.components(separatedBy: " ")[2] }
    let rows: [String] = text(of: "README.md").components(separatedBy: "\n").filter { $0.hasPrefix("| [`") }
    let named: [String] = rows.map { $0.components(separatedBy: "`")[1] }
    #expect(listed.contains("check"))
    #expect(named.sorted() == listed.sorted())
}

private let pagesWithCommands = pages.filter { !commands(in: $0).isEmpty && $0 != "docs/getting-started.md" }

@Test(arguments: pagesWithCommands)
func theManualsCommandsSucceed(page: String) throws {
    let sandbox = try project()
    for command in commands(in: page) {
        try #require(!command.contains("--base-url"), "a test must not call an API that a page names")
        try sandbox.must(command)
    }
}

/// The page's sections need different projects, and its output is compared too.
@Test func gettingStartedGoesAsItIsTold() throws {
    let page = "docs/getting-started.md"
    let (sessions, scripts) = (blocks("console", in: page), blocks("sh", in: page))
    try #require(sessions.count == 2 && scripts.count == 2)
    func replay(_ session: String, in sandbox: Sandbox) throws {
        for step in ("\n" + session).components(separatedBy: "\n$ ").dropFirst() {
            let lines = step.components(separatedBy: "\n")
            let outcome = try sandbox.shell(lines[0])
            #expect(outcome.status == 0 && outcome.output == lines.dropFirst().map { $0 + "\n" }.joined())
        }
    }
    let sandbox = try Library.sandbox(["book.json": Library.book, "someone.json": Library.person])
    try replay(sessions[0], in: sandbox)
    #expect(try sandbox.read("stubwright.yaml").hasSuffix(blocks("yaml", in: page)[0] + "\n"))

    try sandbox.write(Library.staleBook, to: "AppTests/JSON/book.json")
    #expect(try sandbox.run("generate").status == 1)
    try sandbox.must("set -e\n" + scripts[0])

    try sandbox.write("[\(Library.book)]", to: "AppTests/JSON/books.json")
    try replay(sessions[1], in: sandbox)

    try Sandbox(["AppTests/JSON/book.json": Library.book]).must("set -e\n" + scripts[1])
}

/// Without comments, imports and white space, so that layout does not count.
private func code(_ text: String) -> String {
    text.components(separatedBy: "\n").filter { !$0.hasPrefix("import ") }
        .map { (" " + $0).components(separatedBy: " //")[0] }.joined().filter { !$0.isWhitespace }
}

private let testSources: [String] = paths(under: "Tests")
    .filter { $0.hasSuffix("Tests.swift") && !$0.hasPrefix("Tests/StubwrightCommandTests") }
    .map { code(text(of: $0)) }

private let pagesWithSwift = pages.filter { !blocks("swift", in: $0).isEmpty }

/// A snippet is run by standing in a test, where `…` stands for any code.
@Test(arguments: pagesWithSwift)
func theManualsSwiftStandsInATest(page: String) {
    // Apple's frameworks and outside packages are not built here. Tests/Tools builds a package with that manifest.
    let notRunHere = [
        "AES.GCM.", "SecKey", "XCUIApplication", "OHPathForFile", "= Session(configuration:", "API_URL",
        ".package(url:",
    ]
    for snippet in blocks("swift", in: page) where !notRunHere.contains(where: snippet.contains) {
        let parts = code(snippet).components(separatedBy: "…")
        let stands = testSources.contains { source in
            parts.reduce(Optional(source.startIndex)) { start, part in
                start.flatMap { source.range(of: part, options: .literal, range: $0..<source.endIndex)?.upperBound }
            } != nil
        }
        #expect(stands, "no test has this:\n\(snippet)")
    }
}

@Test(arguments: pages)
func theManualsLinksLeadSomewhere(page: String) {
    let prose = halves(of: text(of: page)).prose
    for link in prose.components(separatedBy: "](").dropFirst().map({ $0.components(separatedBy: ")")[0] })
    where !link.contains("://") {
        let parts = link.components(separatedBy: "#")
        let target = parts[0].isEmpty ? page : (page.hasPrefix("docs/") ? "docs/" : "") + parts[0]
        let exists: Bool = FileManager.default.fileExists(atPath: repository.appendingPathComponent(target).path)
        #expect(exists, "\(link)")
        guard exists, parts.count > 1 else { continue }
        let anchors = text(of: target).components(separatedBy: "\n").filter { $0.hasPrefix("#") }.map { heading in
            heading.lowercased().filter { $0.isLetter || $0.isNumber || $0 == " " || $0 == "-" }.dropFirst()
                .replacingOccurrences(of: " ", with: "-")
        }
        #expect(anchors.contains(parts[1]), "\(link)")
    }
}

/// The URLs, tags and stand-ins in a page's commands that no paragraph tells the reader to replace.
private func unexplainedNames(in text: String) throws -> [String] {
    let command = #"^[\s$-]*(run: )?(sudo )?(stubwright|git|curl|wget|tar|brew|make|swift|repo:|rev:) |\.package\("#
    let name = try NSRegularExpression(
        pattern: #"https?://(?!127\.0\.0\.1|localhost)[^\s"']+|REPOSITORY_URL|VERSION|OWNER|\d+\.\d+\.\d+[.\d]*"#)
    let (prose, fenced) = halves(of: text)
    let advice = prose.components(separatedBy: "\n\n").filter { $0.lowercased().contains("replace ") }.joined()
    return fenced.replacingOccurrences(of: "\\\n", with: "").components(separatedBy: "\n")
        .filter { $0.range(of: command, options: .regularExpression) != nil }
        .flatMap { line in
            name.matches(in: line, range: NSRange(line.startIndex..., in: line)).map {
                NSString(string: line).substring(with: $0.range)
            }
        }
        .filter { $0 != "127.0.0.1" && !advice.contains("`\($0)`") }
}

@Test(arguments: pages)
func theManualSaysWhatToPutForEachURLAndTag(page: String) throws {
    #expect(try unexplainedNames(in: text(of: page)) == [], "say: Replace `…` with …")
}

@Test(arguments: [
    ("", "git clone --branch 0.1.0 https://git.example/a.git", ["0.1.0", "https://git.example/a.git"]),
    ("", "      - run: tar -xzf stubwright-VERSION.tar.gz", ["VERSION"]),
    ("", #"dependencies: [.package(url: "REPOSITORY_URL", from: "1.0.0")]"#, ["REPOSITORY_URL", "1.0.0"]),
    ("Replace `VERSION` with a tag.", "  - repo: REPOSITORY_URL\n    rev: VERSION", ["REPOSITORY_URL"]),
    ("It calls `https://a.example`.", "$ stubwright verify \\\n  --base-url https://a.example", ["https://a.example"]),
    ("", "curl http://127.0.0.1:4010/items\nopenapi: 3.1.0", []),
])
func aURLOrTagWithoutAdviceIsFound(prose: String, block: String, expected: [String]) throws {
    #expect(try unexplainedNames(in: "\(prose)\n\n```sh\n\(block)\n```\n") == expected)
}

@Test func theReadmesFindingIsWhatTheToolPrints() throws {
    let sandbox = try Sandbox([
        "contracts/coins.yaml": text(of: "contracts/coins.yaml"),
        "fixtures/coins/coinList/200.json": text(of: "fixtures/coins/coinList/200.misspelled-name.invalid.json"),
    ])
    #expect(try sandbox.run("check").output.hasPrefix(try #require(blocks("text", in: "README.md").first)))
}

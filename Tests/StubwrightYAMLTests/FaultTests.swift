import StubwrightDocument
import StubwrightYAML
import Testing

@Test(arguments: [
    ("", "empty", 1, 1), ("# only a comment\n", "empty", 1, 1),
    ("a: 1\n---\nb: 2\n", "second YAML document", 2, 1), ("a\n--- ~\n", "second YAML document", 2, 1),
    ("? [a]\n: 1", "key must be text", 1, 3), ("a: &a [1]\n*a : 1", "key must be text", 2, 1),
    ("a: {{name}}", "placeholder", 1, 5),
    ("é: *b", "no anchor", 1, 4), ("a: &a\n  b: *a", "inside its own anchor", 2, 6),
    ("a: &a\n  <<: *a", "inside its own anchor", 2, 7),
    ("a:\n  <<: 1", "not a number", 2, 3), ("<<: [{a: 1}, [b]]", "not an array", 1, 1),
    ("a: !!int 1.5", "!!int", 1, 4), ("a: !!str [1]", "!!str", 1, 4), ("a: !!map b", "!!map", 1, 4),
    ("a:\n\tb: 1", "indented with a tab", 2, 1), ("a: 1\n\tb: 1", "indented with a tab", 2, 1),
    ("a: |\n\tb\n", "indented with a tab", 2, 1), ("- a: |\n  \tb: 1\n", "indented with a tab", 2, 3),
    ("é: Note: this", "contains \": \" in quotes", 1, 8),
    ("a: */*", "starts with * must be in quotes", 1, 4), ("a: @b", "starts with @ must be in quotes", 1, 4),
    ("a: `b`", "starts with ` must be in quotes", 1, 4), ("a: >= 1", "lines below", 1, 4),
    ("a: \"b\nc: 1\n", "never closed", 1, 4), ("a: 'b\nc: 'd'\n", "not closed on its line", 1, 4),
    ("a: 'it's'", "more text follows", 1, 8), (#"a: "\d+""#, "no such escape", 1, 5),
    ("a: [1, 2\n", "never closed", 1, 4), ("a: {b: 1\nc: 2", "closing brace", 2, 2),
    ("a:\n    b: 1\n  c: 2", "indentation", 3, 3), ("a: 1\nb:2\nc: 3", "colon and a space", 2, 1),
    ("a: [b:, c]", "inside brackets", 1, 6), ("a: [b, - c]", "expected a value", 1, 8),
    ("a: - b", "line of its own", 1, 4), ("a: 1\n<<<<<<< HEAD\nb: 1\n", "merge conflict", 2, 1),
    ("é\u{80}: \u{1B}", "control character", 1, 5), ("ab\0\0c", "binary", 1, 3),
    ("a: \"\\ud83d\\ude00\"\nb: @", "starts with @", 2, 4),
])
func slipsAreNamedAndLocated(yaml: String, words: String, line: Int, column: Int) throws {
    #expect {
        try read(yaml)
    } throws: { error in
        let finding = try #require(error as? Finding)
        #expect(finding.rule == .syntax)
        #expect(finding.message.contains(substring: words), "\(finding.message)")
        return [finding.location?.position.line, finding.location?.position.column] == [line, column]
    }
}

@Test func invalidUTF8IsLocated() throws {
    let source = Source(path: "a.yaml", bytes: Array("a: 1\nb: caf".utf8) + [0xE9, 0x20, 0x61])
    #expect {
        try Document.parse(yaml: source)
    } throws: { error in
        let finding = try #require(error as? Finding)
        #expect(finding.message.contains(substring: "UTF-8"))
        return finding.location?.position.line == 2
    }
}

private func repeated(_ text: String, _ count: Int) -> String { String(repeating: text, count: count) }

private func chain(_ count: Int, first: String, link: (String) -> String) -> String {
    "- &a0 \(first)\n" + (1..<count).map { "- &a\($0) \(link("*a\($0 - 1)"))\n" }.joined()
}

private let excesses: [String: (yaml: String, words: String)] = [
    "flow nesting": (repeated("[", 1_000_000), "nest"),
    "block nesting": (repeated("- ", 513) + "a", "nest"),
    "nesting by alias": (chain(3, first: "[]") { repeated("[", 300) + $0 + repeated("]", 300) }, "nest"),
    "doubling aliases": (chain(99, first: "[a]") { "[\($0), \($0)]" }, "aliases"),
    "doubling merges": (chain(99, first: "{a: 1}") { "{<<: [\($0), \($0)]}" }, "aliases"),
    "a long text repeated": ("[&a \(repeated("x", 1 << 20)), \(repeated("*a, ", 99))]", "aliases"),
    "exponent": ("1e10000", "exponent"),
    "hexadecimal digits": ("0x" + repeated("f", 100_000), "digits"),
]

@Test(arguments: excesses.keys.sorted())
func limitsAreRefusals(name: String) throws {
    let (yaml, words) = try #require(excesses[name])
    #expect {
        try read(yaml)
    } throws: { error in
        let finding = try #require(error as? Finding)
        #expect(finding.rule == .limit)
        return finding.message.contains(substring: words)
    }
}

@Test func honestFilesStayInsideTheLimits() throws {
    #expect(try read(repeated("- ", 512) + "a").depth == 512)
    #expect(try read("- &a [\(repeated("x, ", 99))]\n" + repeated("- *a\n", 2000)).size == 200_101)
    #expect(try read(chain(600, first: "{a: 1}") { "{<<: \($0)}" }).root.items.last?["a"]?.int == 1)
}

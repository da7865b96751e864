import StubwrightDocument
import StubwrightYAML
import Testing

func read(_ yaml: String) throws(Finding) -> Document {
    try Document.parse(yaml: Source(path: "a.yaml", text: yaml))
}

@Test(arguments: [
    ("012", "12"), ("-007", "-7"), ("000", "0"), ("0x1F", "31"), ("0o17", "15"), ("+1", "1"), (".5", "0.5"),
    ("-.5e3", "-0.5e3"), ("1.", "1.0"), ("1.e2", "1.0e2"), ("1.0", "1.0"), ("00.10", "0.10"), ("1E+3", "1E+3"),
    ("0xFFFFFFFFFFFFFFFFFF", "4722366482869645213695"), ("9007199254740993", "9007199254740993"), ("0x00", "0"),
    ("~", "null"), ("", "null"), ("NULL", "null"), ("True", "true"), ("FALSE", "false"),
    ("!!str 1", #""1""#), ("! 1", #""1""#), ("!!int '012'", "12"), ("!!float 1", "1"), ("!!bool 'true'", "true"),
    ("!!null ''", "null"), ("!!float .inf", #"".inf""#), ("!!timestamp 2001-12-14", #""2001-12-14""#),
    ("'1'", #""1""#), ("\"a\\0b\"", #""a\u0000b""#), ("!!seq [1]", "[1]"), ("|\n  1", #""1\n""#),
])
func scalarsFollowTheCoreSchema(yaml: String, json: String) throws {
    #expect(try read("a: \(yaml)\n").root["a"]?.json() == json)
}

@Test(arguments: [
    "NO", "on", "y", "12:30", "2020-01-01", ".inf", "-.INF", ".nan", "1_000", "0b1", "0o8", "0x", "-0x1", "1e", ".",
    "+", "1.2.3", "e3", ".e3", "tRUE", "nULL", "~a", "<<",
])
func otherPlainScalarsAreStrings(yaml: String) throws {
    #expect(try read("a: \(yaml)").root["a"]?.string == yaml)
}

@Test(arguments: [
    ("{200: a, 012: b, true: c, ~: d, 1.0: e}", #"{"200":"a","012":"b","true":"c","~":"d","1.0":"e"}"#),
    ("---\na: 1\n...\n", #"{"a":1}"#), ("---\n---\na: 1\n---\n# end\n", #"{"a":1}"#), ("---\n", "null"),
    ("[&a {b: [1]}, *a, &a 2, *a]", #"[{"b":[1]},{"b":[1]},2,2]"#),
    ("[&a [&a 1, *a], *a]", "[[1,1],1]"),
    ("[&a 012, {*a : x}, {&b 0x1: *b}]", #"[12,{"012":"x"},{"0x1":1}]"#),
    ("[&a [1], &b [*a, *a], *b]", "[[1],[[1],[1]],[[1],[1]]]"),
    ("[&a {x: 1, y: 1}, {x: 2, <<: *a}, {<<: *a, y: 3}]", #"[{"x":1,"y":1},{"x":2,"y":1},{"x":1,"y":3}]"#),
    ("{<<: [{x: 1}, {x: 2, y: 2}]}", #"{"x":1,"y":2}"#),
    ("{<<: [{<<: {x: 1, y: 1}, x: 2}, {y: 3, z: 3}]}", #"{"y":1,"x":2,"z":3}"#),
    ("[{<<: &a {x: &b [1]}, x: 2}, *a, *b]", #"[{"x":2},{"x":[1]},[1]]"#),
    ("[&a [{x: 1}], {<<: *a}, {<<: []}]", #"[[{"x":1}],{"x":1},{}]"#),
    ("[{'<<': {x: 1}}, {!!str <<: 1}]", #"[{"<<":{"x":1}},{"<<":1}]"#),
    ("{<<: {\u{E9}: 1}, e\u{301}: 2}", "{\"\u{E9}\":1,\"e\u{301}\":2}"),
])
func structureBecomesJSON(yaml: String, json: String) throws {
    let document = try read(yaml)
    #expect(document.root.json() == json)
    #expect(document.duplicateKeys.isEmpty)
}

@Test(arguments: ["a: 1\n'a': 2", "<<: {b: 1}\na: 1\na: 2", "<<: {a: 1, a: 2}"])
func duplicateKeysAreLeftToTheCaller(yaml: String) throws {
    #expect(try read(yaml).duplicateKeys.map(\.repeated.string) == ["a"])
}

@Test(arguments: [
    ("x\u{7F}\u{80}\u{9F}\u{FFFF}", "x\u{7F}\u{80}\u{9F}\u{FFFF}"),
    ("\"x\u{85} y\"", "x\u{85} y"), ("x \u{2028}y", "x \u{2028}y"), ("|\n  x\u{2029}y\n", "x\u{2029}y\n"),
    ("x # note\u{2028}b: 1", "x"),
    ("\"\u{80}\u{100000}\\U00100046\"", "\u{80}\u{100000}\u{100046}"),
    (#""\ud83c\uDF89 \\ud83c""#, #"🎉 \ud83c"#), (#"'\ud83c\udf89'"#, #"\ud83c\udf89"#),
    ("|\n  \tx\n  y\n", "\tx\ny\n"), ("|- # note\r\n\r\n  \t\r\n  y\r\n", "\n\t\ny"),
    (">\n  \tx y\n  z\n  w\n", "\tx y\nz w\n"), (">\n  \tx\n\n  z\n", "\tx\n\nz\n"),
    (">-\n  \tx\u{85}\n   z\n", "\tx\u{85}\n z"), ("&n >\n  \tx\n", "\tx\n"),
    ("|\n  \tx: |\n    \ty\n", "\tx: |\n  \ty\n"),
])
func whatLibyamlRefusesIsReadAnyway(yaml: String, expected: String) throws {
    let root = try read("z: \"\\ud83d\\ude00\"\na: \(yaml)").root
    #expect(root.count == 2)
    #expect(root["a"]?.string == expected)
    #expect(try read("a: \(yaml)").root["a"]?.string == expected)
}

@Test(arguments: ["\n", "\r\n"], ["plain", "é東京😀", "\u{85}\u{2028}", #""\ud83d\ude00""#])
func offsetsCountBytes(lineBreak: String, filler: String) throws {
    let lines = ["\u{FEFF}# \(filler)", "a: |", "  \(filler)", "b: [\(filler), here]", "c: &c", "  d: here", "e: *c"]
    let document = try read(lines.joined(separator: lineBreak))
    for (pointer, line) in [("/b/1", 4), ("/c/d", 6), ("/e/d", 6)] {
        let location = try #require(document.root.node(at: pointer)).location
        #expect(document.source.bytes[location.offset...].starts(with: "here".utf8))
        #expect(location.position.line == line)
    }
}

@Test func utf16IsRead() throws {
    let bytes = "\u{FEFF}é: 1".utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
    #expect(try Document.parse(jsonOrYAML: Source(path: "a", bytes: bytes).decoded()).root.json() == #"{"é":1}"#)
}

@Test(arguments: [
    ("a.yaml", "{\"a\"\n: 1}", #"{"a":1}"#), ("a.yaml", "{a: 1,}", #"{"a":1}"#), ("-", "\"a\": 1", #"{"a":1}"#),
    ("json", "a: 1", #"{"a":1}"#), ("a.json", "1", "1"),
])
func theReaderIsPickedByContent(path: String, text: String, json: String) throws {
    #expect(try Document.parse(jsonOrYAML: Source(path: path, text: text)).root.json() == json)
}

@Test(
    arguments: [
        ("a.JSON", "[1,]", .trailingComma, "trailing comma"), ("a.json", "// note\n1", .comment, "comments"),
        ("a.yaml", "[1e99999]", .limit, "exponent"), ("a.json", "{\"a\": [1", .syntax, "cut short"),
        ("-", "{a: *b}", .syntax, "alias"), ("a.yml", "{\"a\": [1", .syntax, "never closed"),
    ] as [(String, String, Rule, String)])
func theRightReadersErrorStands(path: String, text: String, rule: Rule, words: String) throws {
    #expect {
        try Document.parse(jsonOrYAML: Source(path: path, text: text))
    } throws: { error in
        let finding = try #require(error as? Finding)
        #expect(finding.rule == rule)
        return finding.message.contains(substring: words)
    }
}

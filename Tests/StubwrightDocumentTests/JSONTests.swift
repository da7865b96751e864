import StubwrightDocument
import Testing

private func failure(_ bytes: [UInt8]) -> Finding? {
    do {
        _ = try Document.parse(json: Source(path: "a.json", bytes: bytes))
        return nil
    } catch {
        return error
    }
}

@Test(arguments: [
    "null", "true", "false", "0", "-0.50", "1E+30", #""""#, "[]", "{}", "[[],{},[{}]]",
    #"{"a":[1,2,{"b":null}],"c":"é東京😀","":false}"#, #""\"\\\n\u0000\ud800""#, #"["a","b"]"#,
])
func compactJSONSurvivesARoundTrip(text: String) throws {
    #expect(try Document.parse(json: text).root.json() == text)
    #expect(try Document.parse(json: Document.parse(json: text).root.json(indent: 9)).root.json() == text)
}

@Test func escapesAreUndone() throws {
    #expect(try Document.parse(json: #""\u00e9\ud83d\ude00\/\b\u6771""#).root.string == "é😀/\u{8}東")
}

@Test(
    arguments: [
        ("", .syntax, "empty", 1, 1),
        ("{\"a\": 1,\n}", .trailingComma, "trailing comma", 1, 8),
        ("[1,\r\n // one\r\n 2]", .comment, "comments", 2, 2),
        ("{“a”: 1}", .syntax, "smart quote", 1, 2),
        ("{'a': 1}", .syntax, "single", 1, 2),
        ("HTTP/1.1 200 OK\r\n\r\n{}", .syntax, "HTTP headers", 1, 1),
        ("```json\n{}", .syntax, "Markdown", 1, 1),
        ("<html>", .syntax, "HTML", 1, 1),
        ("{\"é\": [1, 2\n", .syntax, "cut short", 1, 12),
        ("[\"abc", .syntax, "cut short", 1, 6),
        ("[01]", .syntax, "leading zero", 1, 2),
        ("[1.]", .syntax, "digit", 1, 4),
        ("[NaN]", .syntax, "NaN", 1, 2),
        ("[1 2]", .syntax, "comma", 1, 4),
        ("[1}", .syntax, "closing bracket", 1, 3),
        ("{\"a\" 1}", .syntax, "colon", 1, 6),
        ("{} {}", .syntax, "more text", 1, 4),
        ("[1]\u{0}", .syntax, "more text", 1, 4),
        ("\"a\\x\"", .syntax, "escape", 1, 3),
        ("\"a\nb\"", .syntax, "closing quote", 1, 3),
        ("[1e10000]", .limit, "exponent", 1, 2),
        (String(repeating: "9", count: 1001), .limit, "digits", 1, 1),
        (String(repeating: "[", count: 513), .limit, "512", 1, 513),
    ] as [(String, Rule, String, Int, Int)])
func malformedJSONNamesItsCause(text: String, rule: Rule, cause: String, line: Int, column: Int) throws {
    let finding = try #require(failure(Array(text.utf8)))
    #expect(finding.rule == rule)
    #expect(finding.message.contains(substring: cause))
    #expect([finding.location?.position.line, finding.location?.position.column] == [line, column])
}

@Test(arguments: [[0xE9], [0xC0, 0x80], [0xED, 0xA0, 0x80], [0xF4, 0x90, 0x80, 0x80], [0xE6, 0x9D]] as [[UInt8]])
func illFormedUTF8IsRefused(bytes: [UInt8]) {
    #expect(failure([0x22] + bytes + [0x22])?.message.contains(substring: "UTF-8") == true)
}

@Test func everyEncodingGivesTheSameDocument() throws {
    let text = #"{"a":"é😀"}"#
    let little = text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let big = text.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
    for bytes in [[0xEF, 0xBB, 0xBF] + Array(text.utf8), [0xFF, 0xFE] + little, [0xFE, 0xFF] + big] {
        #expect(try Document.parse(json: Source(path: "", bytes: bytes).decoded()).root.json() == text)
    }
    for unmarked in [little, big] {
        #expect {
            try Document.parse(json: Source(path: "", bytes: unmarked).decoded())
        } throws: { error in
            (error as? Finding)?.message.contains(substring: "byte order mark") == true
        }
    }
}

@Test(arguments: [1, 20, 500])
func repeatedKeysAreFoundInObjectsOfAnySize(count: Int) throws {
    let members = (0..<count).map { "\"k\($0)\":[1]" }.joined(separator: ",")
    #expect(try Document.parse(json: "{\(members),\"\u{E9}\":1,\"e\u{301}\":1}").duplicateKeys.isEmpty)
    let findings = try Document.parse(json: #"[{\#(members),"\u006b0":2}]"#).duplicateKeyFindings
    #expect(findings.map(\.pointer) == ["/0"])
}

@Test func pointersLeadBothWays() throws {
    let root = try Document.parse(json: #"{"x":0,"a/b":[0,{"~1":7}]}"#).root
    let node = try #require(root.node(at: "/a~1b/1/~01"))
    #expect(node.int == 7)
    #expect(node.pointer == "/a~1b/1/~01")
    #expect(root.node(at: "/a~1b/01") == nil)
}

@Test func copiedValuesKeepTheirOwnFile() throws {
    let other = try Document.parse(json: "\n{\"k\": [true]}", path: "other.json")
    let builder = DocumentBuilder(source: Source(path: "own.json", text: "text"))
    try builder.begin(.object, at: 0)
    builder.string("a", at: 1)
    try builder.copy(other.root)
    builder.string("b", at: 2)
    try builder.copy(other.root)
    builder.end()
    let root = builder.finish().root
    #expect(root.json() == #"{"a":{"k":[true]},"b":{"k":[true]}}"#)
    #expect(root.node(at: "/b/k/0")?.location.path == "other.json")
    #expect(root.node(at: "/b/k/0")?.location.position.line == 2)
    #expect(root["b"]?.keyLocation.path == "own.json")
}

import StubwrightDocument
import Testing

@Test(arguments: [
    (#"{"user_password": "a\"b", "n": 1}"#, #"{"user_password": ***, "n": 1}"#),
    (#"{"pin":1234,"n":1}"#, #"{"pin":***,"n":1}"#),
    (#""{\"password\":\"a\\\"b\\\\\",\"n\":1}""#, #""{\"password\":***,\"n\":1}""#),
    ("GET /a?token=12,b&c&limit=x", "GET /a?token=***&limit=x"),
    ("Authorization: Basic YTpi, more", "Authorization: ***"),
    (#"{"note": "use ghp_\#(String(repeating: "x", count: 36)) here"}"#, #"{"note": "use *** here"}"#),
    ("a\u{1B}[31m\u{202E}b", "a\\u{1B}[31m\\u{202E}b"),
])
func excerptsAreSafeToPrint(line: String, expected: String) {
    #expect(Excerpt(at: Source(path: "", text: "first\n\(line)\nlast").location(at: 6))?.text == expected)
}

@Test(arguments: [
    ("X-API-KEY", true), ("private_key", true), ("password2", true), ("db.passwd", true), ("PIN", true),
    ("spin", false), ("key", false), ("token_type", false), ("42", false), ("", false),
])
func aSecretNameIsKnownByItsLastLetters(name: String, expected: Bool) {
    #expect(name.withUTF8Bytes(Secrecy.isSecretName) == expected)
}

@Test func hiddenValuesStayOutOfExcerptsAndMessages() throws {
    let root = try Document.parse(json: #"{"code": {"digits": [4821, "ab"]}, "n": "x"}"#).root
    root["code"]?.hide()
    let location = try #require(root["n"]).location
    let excerpt = try #require(Excerpt(at: location))
    #expect(excerpt.text == #"{"code": {"digits": [***, ***]}, "n": "x"}"#)
    #expect(excerpt.text.dropFirst(excerpt.caret) == #""x"}"#)
    #expect(root.node(at: "/code/digits/0")?.brief == "a number")
    #expect(root["n"]?.brief == #""x""#)
}

@Test func longLinesAreClippedAroundTheCaret() throws {
    let source = Source(path: "", text: String(repeating: "é", count: 5000) + "X" + String(repeating: "b", count: 5000))
    let excerpt = try #require(Excerpt(at: source.location(at: 10000)))
    #expect(excerpt.text.count < 120)
    #expect(excerpt.text.dropFirst(excerpt.caret).first == "X")
    #expect(source.location(at: 10000).position.column == 5001)
}

@Test(arguments: [("coinName", "CoinName"), ("user_id", "userId"), ("emial", "email"), ("weight", nil), ("y", nil)])
func nearMissesGetASuggestion(word: String, expected: String?) {
    #expect(Spelling.suggestion(for: word, among: ["CoinName", "userId", "email", "x"]) == expected)
}

import StubwrightDocument
import StubwrightYAML
import Testing

/// The text once the object under `a` has `"n": {"m": 1}` too.
private func extended(_ text: String) throws -> String? {
    let document = try Document.parse(jsonOrYAML: Source(path: "a.yaml", text: text))
    var value = JSON(document.root)
    if value["a"] == .null { value["a"] = [:] }
    value["a"]?["n"] = ["m": 1]
    return document.text(extendedTo: value).map { String(decoding: $0, as: UTF8.self) }
}

@Test(
    arguments: [
        ("a:\n  b: 1", "a:\n  b: 1\n  'n':\n    m: 1\n"),
        ("a:\r\n    b: 1 # x\r\n", "a:\r\n    b: 1 # x\r\n    'n':\r\n      m: 1\r\n"),
        ("a:\n  b:\n  - 1\n\n# of c\nc: 2\n", "a:\n  b:\n  - 1\n  'n':\n    m: 1\n\n# of c\nc: 2\n"),
        ("a:\n  b: |\n    x\n\n    # y\nc: 2\n", "a:\n  b: |\n    x\n\n    # y\n  'n':\n    m: 1\nc: 2\n"),
        ("a:\nc: 2\n", "a:\n  'n':\n    m: 1\nc: 2\n"),
        ("a: {b: it's, c: '}'} # }\n", "a: {b: it's, c: '}',\"n\":{\"m\":1}} # }\n"),
        ("a: {}\n", "a: {\"n\":{\"m\":1}}\n"),
        (
            "{\n  \"a\": {\n    \"b\": []\n  }\n}\n",
            "{\n  \"a\": {\n    \"b\": [],\n    \"n\": {\n      \"m\": 1\n    }\n  }\n}\n"
        ),
        ("a: &x\n  b: 1\nc: *x\n", nil), ("a: null\n", nil),
    ] as [(String, String?)])
func aMemberIsAddedAndEveryOtherByteStays(text: String, expected: String?) throws {
    #expect(try extended(text) == expected)
}

@Test func nothingIsEverTakenOut() throws {
    let document = try Document.parse(yaml: Source(path: "a.yaml", text: "a: [1]\nb: 2\n"))
    #expect(document.text(extendedTo: ["a": [1]]) == nil)
    #expect(document.text(extendedTo: ["a": [], "b": 2]) == nil)
}

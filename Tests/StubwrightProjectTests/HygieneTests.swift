import StubwrightDocument
import StubwrightProject
import Testing

private func mended(_ bytes: some Collection<UInt8>, indent: Int? = nil, off: Rule? = nil) -> String? {
    Hygiene(.json, layout: indent.map(Layout.init))
        .mended(Source(path: "", bytes: bytes), rules: RuleSettings(off.map { [$0: .off] } ?? [:]))
        .map { String(decoding: $0, as: UTF8.self) }
}

@Test(
    arguments: [
        ("// head\n{\"a\": 1.50, # why\n \"b\": [1E2,],}", "{\"a\": 1.50,\n \"b\": [1E2]}"),
        ("[\r\n  /* a\r\n b */\r\n  1, /* c */ /* d */\r\n]\r\n", "[\r\n  1\r\n]\r\n"),
        (#"["\\", /**/ "/* \" // ,]"] /***/"#, #"["\\", "/* \" // ,]"]"#),
        ("[1, /* a */ ]", "[1 ]"), ("\u{FEFF}{", "{"),
        ("[1/* */2]", nil), ("[,]", nil), ("[1,,]", nil), ("{\"a\":,}", nil), ("[] /*/", nil), ("[1,] x", nil),
        ("[1]", nil),
        ("", nil),
    ] as [(String, String?)])
func onlyWhatHasOneRightAnswerIsMended(text: String, expected: String?) {
    #expect(mended(text.utf8) == expected)
    #expect(mended((expected ?? text).utf8) == nil)
}

@Test func utf16BecomesUTF8() {
    let units = "\u{FEFF}[\"é😀\",]".utf16
    #expect(mended(units.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }) == "[\"é😀\"]")
    #expect(mended(units.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xFF)] }.dropLast()) == nil)
}

@Test func layoutKeepsOrderAndSpelling() {
    let expected = "{\n  \"z\": [\n    1.0e2,\n    {}\n  ],\n  \"a\": \"\\u00e9\\/ , :\",\n  \"z\": []\n}\n"
    #expect(mended(#"{"z":[1.0e2,{ }],"a":"\u00e9\/ , :","z":[ ],}"#.utf8, indent: 2) == expected)
    #expect(mended(expected.utf8, indent: 2) == nil)
}

@Test func aRuleThatIsOffMendsNothing() {
    #expect(mended("[1,] // a".utf8, indent: 2, off: .comment) == "[1] // a")
}

@Test(arguments: [
    ("9223372036854775807", false), ("9223372036854775808", true), ("-9223372036854775808", false),
    ("-9223372036854775809", true), ("1e30", false), ("12345678901234567890.5", false),
    ("\"99999999999999999999\"", false),
])
func anIntegerMustFitInt64(number: String, isFlagged: Bool) {
    #expect(
        Hygiene(.json).findings(in: Source(path: "", text: "[\(number)]")).map(\.pointer) == (isFlagged ? ["/0"] : []))
}

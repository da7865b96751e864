import StubwrightDocument
import StubwrightProject
import Testing

/// Writes a random value twice: cleanly, and with comments and trailing commas between its tokens.
private struct Untidy {
    var generator: SeededGenerator
    var clean = ""
    var untidy = "\u{FEFF}"

    mutating func pick(_ choices: [String]) -> String { choices[Int(generator.next() % UInt64(choices.count))] }

    mutating func token(_ text: String) {
        clean += text
        untidy += pick(["", " ", "\r\n", "/* \" ,] */", "// ' {\n", "# ,\n"]) + text
    }

    mutating func value(depth: Int) {
        let strings = [#""a""#, #""// b""#, #""/* \" ,] */""#, #""é\\""#, ##""#,}""##]
        let opener = depth == 0 ? "" : pick(["", "[", "{", "{"])
        guard !opener.isEmpty else {
            return token(pick(strings + ["1.50", "-0", "1E+2", "12345678901234567890", "null"]))
        }
        token(opener)
        let count = Int(generator.next() % 4)
        for index in 0..<count {
            if index > 0 { token(",") }
            if opener == "{" { token(strings[(index + depth) % strings.count] + ":") }
            value(depth: depth - 1)
        }
        if count > 0 { untidy += pick(["", ","]) }
        token(opener == "{" ? "}" : "]")
    }
}

@Test(arguments: [nil, Layout(indent: 2)])
func mendingKeepsEveryValue(layout: Layout?) throws {
    let hygiene = Hygiene(.json, layout: layout)
    for seed in 0..<UInt64(300) {
        var text = Untidy(generator: SeededGenerator(state: seed))
        text.value(depth: 3)
        let mended = Source(
            path: "", bytes: try #require(hygiene.mended(Source(path: "", text: text.untidy), rules: RuleSettings())))
        #expect(try Document.parse(json: mended).root.json() == text.clean, "\(text.untidy)")
        #expect(hygiene.mended(mended, rules: RuleSettings()) == nil)
    }
}

import StubwrightDocument
import Testing

private func line(at location: Location, hiding ranges: [Range<Int>] = []) -> Excerpt? {
    var finding = Finding(.type, "", at: location)
    finding.disclosure.mask = { _ in ranges }
    return finding.excerpt
}

@Test func aFindingHasNoExcerptUntilItIsMasked() {
    #expect(Finding(.type, "", at: Source(path: "", text: "a").location(at: 0)).excerpt == nil)
}

@Test func theCaretAllowsForWhatIsMasked() throws {
    let source = Source(path: "", text: #"{"digits": [4821, "ab"], "n": "x"}"#)
    let excerpt = try #require(line(at: source.location(at: 30), hiding: [12..<16, 18..<22]))
    #expect(excerpt.text == #"{"digits": [***, ***], "n": "x"}"#)
    #expect(excerpt.text.dropFirst(excerpt.caret) == #""x"}"#)
}

@Test func longLinesAreClippedAroundTheCaret() throws {
    let source = Source(path: "", text: String(repeating: "é", count: 5000) + "X" + String(repeating: "b", count: 5000))
    let excerpt = try #require(line(at: source.location(at: 10000)))
    #expect(excerpt.text.count < 120)
    #expect(excerpt.text.dropFirst(excerpt.caret).first == "X")
    #expect(source.location(at: 10000).position.column == 5001)
}

@Test(arguments: [("coinName", "CoinName"), ("user_id", "userId"), ("emial", "email"), ("weight", nil), ("y", nil)])
func nearMissesGetASuggestion(word: String, expected: String?) {
    #expect(Spelling.suggestion(for: word, among: ["CoinName", "userId", "email", "x"]) == expected)
}

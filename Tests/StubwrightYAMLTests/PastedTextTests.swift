import StubwrightDocument
import StubwrightYAML
import Testing

/// `·` stands for the odd space.
private func parse(_ text: String, space: String) throws(Finding) -> Document {
    try Document.parse(yaml: Source(path: "a.yaml", text: text.replacing(each: "·", with: space)))
}

private func refusal(of text: String, space: String) throws -> Finding {
    var fault: Finding?
    do { _ = try parse(text, space: space) } catch { fault = error }
    return try #require(fault)
}

@Test(
    arguments: [
        ("a:·1\nb: 2", 1, 3), ("a: 1\nb:·2\nc: 3", 2, 3), ("a:\n  type:·string", 2, 8), ("a: {type:·string}", 1, 10),
        ("a:\n··type: string", 2, 1), ("a:\n  b: 1\n ·c: 2", 3, 2), ("a: [b,·c]", 1, 7), ("a: ·5", 1, 4),
        ("a:\n  -·b", 2, 4), ("a·: 1", 1, 2), ("a: b\n  ·\nc: 1", 2, 3), ("a:·\n  b: 1", 1, 3), ("a: b·# c", 1, 5),
        ("title:\n  type:·string", 2, 8),
    ], ["\u{A0}", "\u{202F}", "\u{3000}"])
func anOddSpaceInTheStructureIsNamed(row: (text: String, line: Int, column: Int), space: String) throws {
    let fault = try refusal(of: row.text, space: space)
    #expect(fault.message.contains(substring: "non-breaking space"))
    #expect([fault.location?.position.line, fault.location?.position.column] == [row.line, row.column])
}

@Test(arguments: [
    ("description: ·Note:·this·", "·Note:·this·"), ("description:\n  Note:·this", "Note:·this"), ("a: 10·kg", "10·kg"),
    ("a: Order:·no.·#5", "Order:·no.·#5"),
    ("a: '·b'", "·b"), ("a: |-\n  ·b:·c\n  ```", "·b:·c\n```"), ("a: b c:·d·", "b c:·d·"),
])
func anOddSpaceInTextIsKept(text: String, value: String) throws {
    #expect(
        try parse(text, space: "\u{A0}").root.members.first?.value.string == value.replacing(each: "·", with: "\u{A0}"))
}

@Test(arguments: [
    ("```yaml\na: 1\n```", 1), ("Here it is:\n\n```\na: 1\n```", 3), ("a: 1\n```\n", 2), ("~~~\na: 1\n~~~", 1),
])
func aMarkdownFenceIsNamed(text: String, line: Int) throws {
    let fault = try refusal(of: text, space: " ")
    #expect(fault.message.contains(substring: "Markdown code fence"))
    #expect(fault.location?.position.line == line)
}

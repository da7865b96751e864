import StubwrightDocument
import StubwrightHTTP
import Testing

/// Each event that a client gets, as `name|id|retry|data`.
private func events(in text: String) -> [String] {
    text.withUTF8Bytes { bytes in
        EventStream(bytes).events.filter(\.isFinished).map { event in
            let fields = [event.name, event.id, event.retry].map { field in field.map { Array(bytes[$0.value]) } ?? [] }
            return (fields + [event.text(in: bytes)]).map { String(decoding: $0, as: UTF8.self) }.joined(separator: "|")
        }
    }
}

private let rules: [(String, [String])] = [
    // The three line ends, also mixed.
    ("data: a\n\ndata: b\n\n", ["|||a", "|||b"]), ("data: a\r\rdata: b\r\r", ["|||a", "|||b"]),
    ("data: a\r\n\r\ndata: b\r\n\r\n", ["|||a", "|||b"]), ("data: a\r\ndata: b\n\r", ["|||a\nb"]),
    ("data: a\u{2028}b\u{85}c\n\n", ["|||a\u{2028}b\u{85}c"]),
    // Several data lines.
    ("data: a\ndata:\ndata: b\n\n", ["|||a\n\nb"]), ("data: a\nid: 1\n: c\ndata: b\n\n", ["|1||a\nb"]),
    // One space after the first colon is no part of the value.
    ("data:a\n\ndata:  a \n\ndata:\ta\n\n", ["|||a", "||| a ", "|||\ta"]), ("data: a: b\n\n", ["|||a: b"]),
    // Comments, and fields that a client does not know.
    (": data: a\n\n:\n\n", []), ("Data: a\n data: b\ndata : c\nother: d\n\n", []),
    // A byte order mark counts only once, and only at the start.
    ("\u{FEFF}data: a\n\n", ["|||a"]), ("\u{FEFF}\u{FEFF}data: a\n\n", []), ("\n\u{FEFF}data: a\n\n", []),
    // A field with no colon has an empty value.
    ("data\n\ndata\ndata\n\n", ["|||", "|||\n"]), ("event: a\nevent\ndata: b\n\n", ["|||b"]),
    // An id with a zero byte is ignored.
    ("id: 1\nid: 2\ndata: a\n\n", ["|2||a"]), ("id: 1\nid: 2\0\ndata: a\n\n", ["|1||a"]),
    // So is a retry with anything but digits.
    ("retry: 05\ndata: a\n\n", ["||05|a"]), ("retry: 5\nretry: -1\nretry: 1s\nretry:\ndata: a\n\n", ["||5|a"]),
    // A name lasts for one event, even one with no data.
    ("event: a\nevent: b\ndata: c\n\ndata: d\n\n", ["b|||c", "|||d"]), ("event: a\n\ndata: b\n\n", ["|||b"]),
    // Only a blank line ends an event.
    ("data: a\n\ndata: b\n", ["|||a"]), ("data: a\r\n", []), ("data: a", []), ("data: a\n \n", []), ("", []),
]

@Test(arguments: rules) func aStreamIsReadAsAClientReadsIt(text: String, expected: [String]) {
    #expect(events(in: text) == expected)
}

@Test(
    arguments: [
        ("data: a\n\ndata: [DONE]\n\n: bye\n\n", 1), ("data: [DONE]\n\ndata: a\n\n", 2), ("data: a\n\ndata: b\n", 2),
        ("data: a\n\ndata: [DONE]", 1), ("data: a\n\ndata: {\"b\": \"}\\\"}", 1), ("data: a\n\ndata: {b}", 2),
    ] as [(String, Int)])
func onlyAFinalDoneOrACutEventIsNoData(text: String, count: Int) {
    #expect(text.withUTF8Bytes { EventStream($0).messages(in: $0).count } == count)
}

@Test func writtenDataIsReadBackAndAddsNoField() {
    let text = EventStream.text(ofEvent: [("event", "a\ndata: b"), ("data", " c\r\n\rid: d")])
    #expect(events(in: text) == ["a data: b||| c\n\nid: d"])
}

@Test(
    arguments: [
        (BodyFormat.eventStream, "data: a\n\n: c\n\ndata: b\r\n\r\n: end\n", [9, 31]), (.eventStream, ": c\n", [4]),
        (.jsonSequence, "1\n\n2\n", [2, 5]), (.jsonSequence, "\u{1E}[\n1]\n\u{1E}2\n", [6, 9]), (.json, "[1]", nil),
    ] as [(BodyFormat, String, [Int]?)])
func itemsEndAfterTheirLastLine(format: BodyFormat, text: String, expected: [Int]?) {
    #expect(format.itemEnds(in: Array(text.utf8)) == expected)
}

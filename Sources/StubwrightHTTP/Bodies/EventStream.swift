import StubwrightDocument

/// A `text/event-stream` body, taken apart by the rules of the WHATWG HTML standard, section 9.2.6. Every text is such
/// a stream, so reading never fails. All that it holds are offsets into the bytes that it read.
package struct EventStream: Sendable {
    /// The names of the fields that a client knows.
    package static let fieldNames: [String] = ["event", "id", "retry", "data"]
    /// The data with which many APIs end a stream.
    package static let endMark: String = "[DONE]"

    /// One line that is not blank.
    package struct Field: Equatable, Sendable {
        package enum Kind: Sendable {
            case event, id, retry, data, comment, unknown
        }

        package let kind: Kind
        package let name: Range<Int>
        /// Without the one space that may follow the colon. Empty where the line has no colon.
        package let value: Range<Int>
    }

    /// The lines up to a blank one. Of several `event`, `id` or `retry` lines, the last one that is valid counts.
    package struct Event: Sendable {
        /// From the start of the first field that a client knows to the end of the blank line.
        package fileprivate(set) var range: Range<Int>
        package fileprivate(set) var name: Field?
        package fileprivate(set) var id: Field?
        package fileprivate(set) var retry: Field?
        /// Never empty, since a client gets no event without data.
        package fileprivate(set) var data: [Field] = []
        /// Whether a blank line follows. A client drops the last event if none does.
        package fileprivate(set) var isFinished: Bool = false
    }

    package private(set) var events: [Event] = []
    /// Every line but those of data, whether or not it counts, since any of them may hold a secret.
    package private(set) var otherLines: [Field] = []

    package init(_ bytes: UnsafeBytes) {
        var start: Int = bytes.starts(with: "\u{FEFF}".utf8) ? 3 : 0
        var open: Event?
        while start < bytes.count {
            var end: Int = start
            while end < bytes.count, bytes[end] != 0x0A, bytes[end] != 0x0D { end += 1 }
            let isCRLF: Bool = end + 1 < bytes.count && bytes[end] == 0x0D && bytes[end + 1] == 0x0A
            let next: Int = min(end + (isCRLF ? 2 : 1), bytes.count)
            if start == end {
                open?.isFinished = true
                close(&open, at: next)
            } else {
                read(Field(line: start..<end, in: bytes), in: bytes, into: &open)
            }
            start = next
        }
        close(&open, at: bytes.count)
    }

    /// The events that were meant to bring a client data: all but one that was cut short, and a final `[DONE]`. One
    /// that only lacks its blank line is among them, since a project may have accepted that fault.
    package func messages(in bytes: UnsafeBytes) -> ArraySlice<Event> {
        wholeEvents(in: bytes).dropLast(endEvent(in: bytes) == nil ? 0 : 1)
    }

    /// The final `[DONE]`.
    package func endEvent(in bytes: UnsafeBytes) -> Event? {
        wholeEvents(in: bytes).last.flatMap {
            String(decoding: $0.text(in: bytes), as: UTF8.self).trimmed == Self.endMark ? $0 : nil
        }
    }

    /// Whether the bytes stop in the middle of a line, with the last event's data not begun or its JSON still open. A
    /// capture that was stopped ends so.
    package func isCutShort(in bytes: UnsafeBytes) -> Bool {
        guard let last = events.last, !last.isFinished, bytes.last?.isAny(of: "\r\n") == false else { return false }
        let data: ArraySlice<UInt8> = last.text(in: bytes).drop(while: \.isJSONSpace)
        guard data.first?.isAny(of: "{[") == true else { return data.isEmpty }
        var depth: Int = 0
        var isInString: Bool = false
        var isEscaped: Bool = false
        for byte in data {
            if byte == "\"", !isEscaped { isInString.toggle() }
            isEscaped = isInString && !isEscaped && byte == "\\"
            if !isInString { depth += byte.isAny(of: "{[") ? 1 : byte.isAny(of: "}]") ? -1 : 0 }
            if depth == 0 { return false }
        }
        return true
    }

    private func wholeEvents(in bytes: UnsafeBytes) -> ArraySlice<Event> {
        events.dropLast(isCutShort(in: bytes) ? 1 : 0)
    }

    private mutating func read(_ field: Field, in bytes: UnsafeBytes, into open: inout Event?) {
        if field.kind != .data { otherLines.append(field) }
        guard field.kind != .comment, field.kind != .unknown else { return }
        if open == nil { open = Event(range: field.name) }
        let value: Slice<UnsafeBytes> = bytes[field.value]
        switch field.kind {
        case .data: open?.data.append(field)
        case .event: open?.name = value.isEmpty ? nil : field
        case .id: if !value.contains(0) { open?.id = field }
        case .retry: if !value.isEmpty, value.allSatisfy(\.isASCIIDigit) { open?.retry = field }
        case .comment, .unknown: break
        }
    }

    private mutating func close(_ open: inout Event?, at end: Int) {
        defer { open = nil }
        guard var event = open, !event.data.isEmpty else { return }
        event.range = event.range.lowerBound..<end
        events.append(event)
    }
}

extension EventStream.Field {
    fileprivate init(line: Range<Int>, in bytes: UnsafeBytes) {
        let colon: Int = bytes.firstOffset(of: UInt8(ascii: ":"), in: line) ?? line.upperBound
        let rest: Range<Int> = (colon..<line.upperBound).dropFirst()
        name = line.lowerBound..<colon
        value = !rest.isEmpty && bytes[rest.lowerBound] == 0x20 ? rest.dropFirst() : rest
        switch UnsafeBytes(rebasing: bytes[name]) {
        case let word where word.equals("data"): kind = .data
        case let word where word.equals("event"): kind = .event
        case let word where word.equals("id"): kind = .id
        case let word where word.equals("retry"): kind = .retry
        case let word: kind = word.isEmpty ? .comment : .unknown
        }
    }
}

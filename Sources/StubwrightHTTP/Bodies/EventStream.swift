import StubwrightDocument

/// A `text/event-stream` body, taken apart by the rules of the WHATWG HTML standard, section 9.2.6. Every text is such
/// a stream, so reading never fails. All that it holds are offsets into the bytes that it read.
package struct EventStream: Sendable {
    /// One line. A comment is a field with an empty name.
    package struct Field: Equatable, Sendable {
        package let name: Range<Int>
        /// Without the one space that may follow the colon. Empty where the line has no colon.
        package let value: Range<Int>
    }

    /// The lines up to a blank one. Of several `event`, `id` or `retry` lines, the last one that is valid counts.
    package struct Event: Sendable {
        /// From the start of the first field that counts to the end of the blank line.
        package fileprivate(set) var range: Range<Int>
        package fileprivate(set) var name: Field?
        package fileprivate(set) var id: Field?
        package fileprivate(set) var retry: Field?
        /// A client joins their values with line feeds, and gets no event where there are none.
        package fileprivate(set) var data: [Field] = []
        /// Whether a blank line follows. A client drops the last event if none does.
        package fileprivate(set) var isFinished: Bool = false
    }

    /// Those that have data, in order.
    package private(set) var events: [Event] = []
    /// The lines that give a client nothing: comments, unknown fields, and an `id` or `retry` that is not valid.
    package private(set) var ignored: [Field] = []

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

    private mutating func read(_ field: Field, in bytes: UnsafeBytes, into open: inout Event?) {
        let name = UnsafeBytes(rebasing: bytes[field.name])
        let value = UnsafeBytes(rebasing: bytes[field.value])
        var event: Event = open ?? Event(range: field.name)
        let wasOpen: Bool = open != nil
        // So that `data` has one owner, and grows in place.
        open = nil
        if name.elementsEqual("data".utf8) {
            event.data.append(field)
        } else if name.elementsEqual("event".utf8) {
            event.name = value.isEmpty ? nil : field
        } else if name.elementsEqual("id".utf8), !value.contains(0) {
            event.id = field
        } else if name.elementsEqual("retry".utf8), !value.isEmpty, value.allSatisfy(\.isASCIIDigit) {
            event.retry = field
        } else {
            ignored.append(field)
            guard wasOpen else { return }
        }
        open = event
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
    }
}

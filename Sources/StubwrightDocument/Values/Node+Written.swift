/// Where a scalar is written in its source.
package struct WrittenScalar: Sendable {
    /// With its quotes.
    package let whole: Range<Int>
    /// Between its quotes.
    package let content: Range<Int>
    package let quote: UInt8?
}

extension Node {
    /// The strings, numbers and booleans in this value, without its keys.
    package var scalars: [Node] {
        (index..<index + cursor.span).map(document.node(at:)).filter {
            !$0.cursor.isContainer && $0.kind != .null && !$0.isKey
        }
    }

    /// Exact for JSON. A YAML scalar may go on for lines, and is then taken to reach to the next key or value.
    package var written: WrittenScalar {
        let location: Location = location
        let start: Int = location.offset
        guard let bytes = location.source?.bytes, start < bytes.count else {
            return WrittenScalar(whole: start..<start, content: start..<start, quote: nil)
        }
        if kind == .string, bytes[start] == "\"" || bytes[start] == "'" {
            let close: Int = bytes.closingQuote(from: start) ?? bytes.count
            return WrittenScalar(
                whole: start..<min(close + 1, bytes.count), content: start + 1..<close, quote: bytes[start])
        }
        var end: Int = start + (kind == .boolean ? brief.utf8.count : cursor.text.count)
        if end > bytes.count || !bytes[start...].starts(with: cursor.text) {
            let later: Location? = (index + 1..<min(document.size, index + 64)).lazy.map {
                document.node(at: $0).location
            }.first { $0.source === location.source && $0.offset > start }
            end = later?.offset ?? bytes.count
            while end > start, bytes[end - 1].isJSONSpace || "-,]}".utf8.contains(bytes[end - 1]) { end -= 1 }
        }
        return WrittenScalar(whole: start..<end, content: start..<end, quote: nil)
    }
}

extension UnsafeBufferPointer where Element == UInt8 {
    /// The offset of the quote that closes the one at `start`. A backslash escapes a double quote, and a single one is
    /// escaped by another.
    package func closingQuote(from start: Int) -> Int? {
        let quote: UInt8 = self[start]
        var index: Int = start + 1
        while index < count {
            let byte: UInt8 = self[index]
            let isDoubled: Bool = byte == quote && quote == "'" && index + 1 < count && self[index + 1] == quote
            if byte == quote, !isDoubled { return index }
            index += isDoubled || (byte == "\\" && quote == "\"") ? 2 : 1
        }
        return nil
    }
}

extension Range where Bound == Int {
    package func shifted(by distance: Int) -> Range<Int> { lowerBound + distance..<upperBound + distance }
}

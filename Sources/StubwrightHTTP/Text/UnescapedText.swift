import StubwrightDocument

/// Text with its escapes undone, which knows where each of its bytes was written.
///
/// Whatever starts like an escape and is none stays as it is, so the text need not be well formed.
package struct UnescapedText: Sendable {
    package private(set) var bytes: [UInt8] = []
    /// The end of each escape, here and in the written text.
    private var ends: [(plain: Int, written: Int)] = []

    private static let jsonLetters: [UInt8: UInt8] = Dictionary(
        uniqueKeysWithValues: zip("\"'\\/bfnrt".utf8, "\"'\\/\u{8}\u{C}\n\r\t".utf8))
    private static let entities: [String: UInt32] = ["lt": 0x3C, "gt": 0x3E, "quot": 0x22, "apos": 0x27, "amp": 0x26]

    package init(_ written: UnsafeBytes, _ escaping: Escaping) {
        let marks: [UInt8] = escaping.marks
        let first: UInt8? = marks.first
        let last: UInt8? = marks.last
        bytes.reserveCapacity(written.count)
        var index = 0
        while index < written.count {
            let byte: UInt8 = written[index]
            index += 1
            if byte == first || byte == last, let length = appendEscape(byte, written[index...], escaping) {
                index += length
                ends.append((bytes.count, index))
            } else {
                bytes.append(byte)
            }
        }
    }

    package var hadEscapes: Bool { !ends.isEmpty }

    /// Where the byte at this offset starts in the written text.
    package func writtenOffset(of offset: Int) -> Int {
        let offset: Int = max(0, min(offset, bytes.count))
        let before: Int = ends.partitionPoint { $0.plain > offset }
        return before == 0 ? offset : ends[before - 1].written + offset - ends[before - 1].plain
    }

    package func writtenRange(of range: Range<Int>) -> Range<Int> {
        writtenOffset(of: range.lowerBound)..<writtenOffset(of: range.upperBound)
    }

    /// Appends what the escape stands for, and returns how many bytes it has after its `mark`. Nil if it is none.
    private mutating func appendEscape(_ mark: UInt8, _ rest: Slice<UnsafeBytes>, _ escaping: Escaping) -> Int? {
        switch escaping {
        case .verbatim: return nil
        case .form where mark == "+": return append(0x20, length: 0)
        case .percent, .form:
            guard let byte = Self.hexadecimal(rest, digits: 2) else { return nil }
            bytes.append(UInt8(byte))
            return 2
        case .doubledQuote: return rest.first == mark ? append(UInt32(mark), length: 1) : nil
        case .json:
            if let plain = rest.first.flatMap({ Self.jsonLetters[$0] }) { return append(UInt32(plain), length: 1) }
            guard rest.starts(with: "u".utf8), let unit = Self.hexadecimal(rest.dropFirst(), digits: 4) else {
                return nil
            }
            guard UTF16.isLeadSurrogate(UInt16(unit)), rest.dropFirst(5).starts(with: "\\u".utf8),
                let low = Self.hexadecimal(rest.dropFirst(7), digits: 4), UTF16.isTrailSurrogate(UInt16(low))
            else { return append(unit, length: 5) }
            let high: UInt32 = (unit - 0xD800) << 10
            return append(0x10000 + high + low - 0xDC00, length: 11)
        case .xml:
            guard let end = rest.prefix(12).firstIndex(of: UInt8(ascii: ";")) else { return nil }
            let name = String(decoding: rest[..<end], as: UTF8.self)
            let isHex: Bool = name.hasPrefix("#x") || name.hasPrefix("#X")
            let point: UInt32? =
                name.hasPrefix("#")
                ? UInt32(name.dropFirst(isHex ? 2 : 1), radix: isHex ? 16 : 10) : Self.entities[name]
            return point.map { append($0, length: end - rest.startIndex + 1) }
        }
    }

    private mutating func append(_ point: UInt32, length: Int) -> Int {
        bytes += (Unicode.Scalar(point) ?? "\u{FFFD}").utf8
        return length
    }

    private static func hexadecimal(_ text: Slice<UnsafeBytes>, digits: Int) -> UInt32? {
        guard text.count >= digits else { return nil }
        var value: UInt32 = 0
        for byte in text.prefix(digits) {
            guard let digit = byte.hexadecimalValue else { return nil }
            value = value << 4 | UInt32(digit)
        }
        return value
    }
}

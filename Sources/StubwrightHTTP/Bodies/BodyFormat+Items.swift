import StubwrightDocument

extension BodyFormat {
    /// The offset just after each item: an event with its blank line, or a line of JSON. Nil for a format that has no
    /// items. What is no item, such as a comment, goes with the next one or else the last, so the last offset is
    /// always `bytes.count`.
    package func itemEnds(in bytes: [UInt8]) -> [Int]? {
        let ends: [Int]
        switch self {
        case .eventStream: ends = bytes.withUnsafeBufferPointer { EventStream($0).events.map(\.range.upperBound) }
        case .jsonSequence: ends = Self.recordEnds(in: bytes)
        case .json, .yaml, .form, .multipart, .xml, .csv, .text, .binary: return nil
        }
        return ends.dropLast() + [bytes.count]
    }

    /// A record of a JSON text sequence may have several lines, and lasts until the next separator.
    private static func recordEnds(in bytes: [UInt8]) -> [Int] {
        let separator: UInt8 = 0x1E
        let isSeparated: Bool = bytes.contains(separator)
        var ends: [Int] = []
        var hasContent = false
        for (offset, byte) in bytes.enumerated() {
            if byte == (isSeparated ? separator : 0x0A) {
                if hasContent { ends.append(isSeparated ? offset : offset + 1) }
                hasContent = false
            } else if !byte.isJSONSpace {
                hasContent = true
            }
        }
        return hasContent ? ends + [bytes.count] : ends
    }
}

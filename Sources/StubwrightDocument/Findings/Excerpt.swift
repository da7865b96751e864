/// The line that a finding points at, made fit to print: clipped, with secrets masked and controls spelled out.
package struct Excerpt: Equatable, Sendable {
    package let text: String
    /// How many terminal cells of `text` stand before the caret.
    package let caret: Int

    private static let before: Int = 60
    private static let width: Int = 110
    /// How far outside the clipped part a secret's name, or the rest of a token, is looked for.
    private static let margin: Int = 2048

    /// Nil where there is no text. `mask` gives the secret ranges of a line.
    init?(at location: Location, hiding mask: (Range<Int>) -> [Range<Int>]) {
        guard let source = location.source else { return nil }
        let bytes: UnsafeBytes = source.bytes
        let offset: Int = location.offset
        let line: Range<Int> = Self.line(around: offset, in: bytes)
        guard !line.isEmpty, !bytes[line].contains(0) else { return nil }
        var start: Int = line.count <= Self.width ? line.lowerBound : max(line.lowerBound, offset - Self.before)
        var end: Int = min(line.upperBound, start + Self.width)
        while start < offset, bytes[start] & 0xC0 == 0x80 { start += 1 }
        while end < line.upperBound, bytes[end] & 0xC0 == 0x80 { end += 1 }
        let window: Range<Int> = start..<end
        let masks: [Range<Int>] = mask(line).filter { $0.overlaps(window) }

        var shown: [UInt8] = start > line.lowerBound ? Array("…".utf8) : []
        var lead: Int?
        var wasMasked = false
        for index in start..<end {
            let isMasked: Bool = masks.contains { $0.contains(index) }
            if index == offset { lead = isMasked && wasMasked ? shown.count - 3 : shown.count }
            if !isMasked {
                shown.append(bytes[index] == "\t" ? UInt8(ascii: " ") : bytes[index])
            } else if !wasMasked {
                shown += "***".utf8
            }
            wasMasked = isMasked
        }
        let leading: String = String(decoding: shown.prefix(lead ?? shown.count), as: UTF8.self).printable
        caret = leading.reduce(0) { $0 + $1.cells }
        text = String(decoding: shown, as: UTF8.self).printable + (end < line.upperBound ? "…" : "")
    }

    private static func line(around offset: Int, in bytes: UnsafeBytes) -> Range<Int> {
        var start: Int = offset
        while start > max(0, offset - margin), bytes[start - 1] != "\n", bytes[start - 1] != "\r" { start -= 1 }
        var end: Int = offset
        while end < min(bytes.count, offset + margin), bytes[end] != "\n", bytes[end] != "\r" { end += 1 }
        return start..<end
    }
}

extension Character {
    /// East Asian characters and emoji take two cells of a terminal.
    fileprivate var cells: Int {
        switch unicodeScalars.first?.value ?? 0 {
        case 0x1100...0x115F, 0x2E80...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFF00...0xFF60: 2
        case 0x1F300...0x1FAFF, 0x20000...0x3FFFD: 2
        default: 1
        }
    }
}

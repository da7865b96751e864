import StubwrightDocument

/// A run of lines that libyaml can read apart from the rest of its file, so that a large contract is read on every core.
///
/// A cut is only a guess from how the lines look. `YAMLJoiner` proves it right once the pieces have been read.
struct YAMLPiece {
    let range: Range<Int>
    /// Of the mappings that its first line lies in, from the root inward. Empty for the first piece.
    let columns: [Int]

    /// Made-up keys that lead libyaml into those mappings.
    var lead: [UInt8] { columns.dropLast().flatMap { [UInt8](repeating: 0x20, count: $0) + "k:\n".utf8 } }

    /// At most `count` pieces of about the same size.
    static func cutting(_ source: Source, into count: Int) -> [YAMLPiece] {
        let bytes: UnsafeBytes = source.bytes
        var cuts: [(start: Int, columns: [Int])] = [(0, [])]
        // An alias may need an anchor from another piece.
        if count > 1, !seemsToHaveAnchors(bytes) {
            var outline = Outline(bytes: bytes)
            for share in 1..<count {
                if let cut = outline.cut(after: bytes.count * share / count) {
                    cuts.append(cut)
                }
            }
        }
        return zip(cuts, cuts.dropFirst().map(\.start) + [bytes.count]).map {
            YAMLPiece(range: $0.start..<$1, columns: $0.columns)
        }
    }

    private static func seemsToHaveAnchors(_ bytes: UnsafeBytes) -> Bool {
        var offset = 1
        while let sign = bytes.firstOffset(of: 0x26, in: bytes.indices.dropFirst(offset + 1)),
            sign + 1 < bytes.count
        {
            if bytes[sign - 1] == " ", bytes[sign - 2] == ":" || bytes[sign - 2] == "-", bytes[sign + 1] != " " {
                return true
            }
            offset = sign
        }
        return false
    }

    /// Follows the indentation of the lines that start within eight columns, as paths and named schemas do.
    private struct Outline {
        let bytes: UnsafeBytes
        private var start: Int = 0
        /// The lines that the one at `start` may lie under, and whether each is a key with no value on its line.
        private var above: [(column: Int, opensMapping: Bool)] = []

        init(bytes: UnsafeBytes) { self.bytes = bytes }

        /// The first line after `offset` that seems to hold a further key of a mapping that only mappings enclose.
        mutating func cut(after offset: Int) -> (start: Int, columns: [Int])? {
            while let end = bytes.firstOffset(of: 0x0A, in: start..<bytes.count) {
                let line: Int = start
                start = end + 1
                // A source is padded, so this stays inside it.
                let word: UInt64 = UnsafeRawPointer(bytes.baseAddress)?.word(at: line) ?? 0
                let column: Int = (word.littleEndian ^ 0x2020_2020_2020_2020).trailingZeroBitCount / 8
                let first: UInt8 = bytes[line + column]
                guard column < 8, first > 0x20, first != "#" else { continue }
                let hasSibling: Bool = above.contains { $0.column == column }
                while let last = above.last?.column, last >= column { above.removeLast() }
                let isKey: Bool = first.isASCIIAlphanumeric || first == "/" || first == "\"" || first == "'"
                let opens: Bool = isKey && bytes[bytes[end - 1] == "\r" ? end - 2 : end - 1] == ":"
                above.append((column, opens))
                if line > offset, hasSibling, above.allSatisfy(\.opensMapping) { return (line, above.map(\.column)) }
            }
            return nil
        }
    }
}

import StubwrightDocument

/// Finds where a byte of a JSON string's content is written in the file, where escapes make it longer.
struct EmbeddedText {
    /// After each escape, and at the start: an offset into the content, and the same place in the file.
    private var marks: [(content: Int, file: Int)]
    private let count: Int

    /// `node` must be a string that was read from JSON text.
    init(_ node: Node) {
        let bytes: UnsafeBytes = node.document.source.bytes
        let content: UnsafeBytes = node.cursor.text
        var inner = 0
        var outer: Int = node.location.offset + 1
        marks = [(inner, outer)]
        count = content.count
        while inner < content.count, outer + 1 < bytes.count {
            guard bytes[outer] == "\\" else {
                inner = inner + 1
                outer = outer + 1
                continue
            }
            // The content's own lead byte tells how long the character is, and four bytes take two `\u` escapes.
            let length: Int = max(1, (~content[inner]).leadingZeroBitCount)
            outer += bytes[outer + 1] != "u" ? 2 : length == 4 ? 12 : 6
            inner += length
            marks.append((inner, outer))
        }
    }

    func fileOffset(of contentOffset: Int) -> Int {
        let offset: Int = max(0, min(contentOffset, count))
        var low = 0
        var high: Int = marks.count
        while high - low > 1 {
            let middle: Int = (low + high) / 2
            if marks[middle].content <= offset { low = middle } else { high = middle }
        }
        return marks[low].file + offset - marks[low].content
    }
}

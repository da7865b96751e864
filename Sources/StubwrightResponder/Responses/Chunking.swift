import StubwrightDocument

/// Where a body is divided on its way to a client.
package enum Chunking: Equatable, Sendable {
    /// After each item of a stream. Any other body stays whole.
    case byItem
    /// After every so many bytes, which must be at least one.
    case size(Int)
    /// Between the bytes of each character that has several.
    case insideCharacters
    /// After each line's first byte, after its first colon, and in its middle.
    case insideLines
    /// On both sides of each CR and LF, and so inside a CRLF and before a blank line.
    case aroundLineEnds
    /// In the middle of every second item, so that a chunk has a whole item and a part of its neighbours.
    case acrossItems
    /// Nowhere, so that one chunk has every item.
    case whole

    /// Those that each catch another mistake in a parser.
    static let awkward: [Chunking] = [.insideCharacters, .insideLines, .aroundLineEnds, .acrossItems, .whole]

    /// The offset just after each chunk. No chunk is empty.
    func ends(in body: [UInt8], itemEnds: [Int]?) -> [Int] {
        guard !body.isEmpty else { return [] }
        var ends: [Int] = []
        for offset in offsets(in: body, itemEnds: itemEnds ?? []) where offset > ends.last ?? 0 && offset < body.count {
            ends.append(offset)
        }
        return ends + [body.count]
    }

    /// In rising order, perhaps with repeats.
    private func offsets(in body: [UInt8], itemEnds: [Int]) -> [Int] {
        switch self {
        case .byItem: return itemEnds
        case .size(let size): return Array(stride(from: size, to: body.count, by: size))
        case .insideCharacters: return body.isUTF8 ? body.indices.filter { UTF8.isContinuation(body[$0]) } : []
        case .insideLines: return body.split(whereSeparator: Self.endsLine).flatMap(Self.offsets(inLine:))
        case .aroundLineEnds: return body.indices.filter { Self.endsLine(body[$0]) }.flatMap { [$0, $0 + 1] }
        case .acrossItems:
            return stride(from: 1, to: itemEnds.count, by: 2).map { (itemEnds[$0 - 1] + itemEnds[$0] + 1) / 2 }
        case .whole: return []
        }
    }

    private static func offsets(inLine line: ArraySlice<UInt8>) -> [Int] {
        let colon: Int = line.firstIndex(of: UInt8(ascii: ":")) ?? line.startIndex
        return [line.startIndex + 1, colon + 1, line.startIndex + (line.count + 1) / 2].sorted()
    }

    private static func endsLine(_ byte: UInt8) -> Bool { byte == 0x0A || byte == 0x0D }
}

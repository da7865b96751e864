import StubwrightDocument

/// A stretch of a source. Taking a URL or a form apart in slices keeps each piece's place for findings.
package struct SourceSlice: Sendable {
    package let source: Source
    package let range: Range<Int>

    package init(_ source: Source, _ range: Range<Int>? = nil) {
        self.source = source
        self.range = range ?? 0..<source.bytes.count
    }

    package var bytes: [UInt8] { Array(UnsafeBytes(rebasing: source.bytes[range])) }
    package var text: String { UnsafeBytes(rebasing: source.bytes[range]).string }
    package var offset: Int { range.lowerBound }
    package var location: Location { source.location(at: offset) }
    package var isEmpty: Bool { range.isEmpty }
    package var first: UInt8? { isEmpty ? nil : source.bytes[offset] }
    /// The empty slice at the end of this one.
    package var end: SourceSlice { dropping(range.count) }

    /// Words of a message that show this slice, and what to say instead if it is secret.
    package func quote(_ words: String, otherwise discreetWords: String) -> Quote {
        Quote(words, at: location, length: range.count, otherwise: discreetWords)
    }

    package func dropping(_ count: Int) -> SourceSlice { SourceSlice(source, range.dropFirst(count)) }

    /// The part at these offsets from the start of this slice.
    package func part(_ inner: Range<Int>) -> SourceSlice {
        SourceSlice(source, offset + inner.lowerBound..<offset + inner.upperBound)
    }

    package var withoutByteOrderMark: SourceSlice {
        dropping(source.bytes[range].starts(with: "\u{FEFF}".utf8) ? 3 : 0)
    }

    package var trimmed: SourceSlice {
        var rest: Range<Int> = range
        while !rest.isEmpty, source.bytes[rest.lowerBound].isJSONSpace { rest = rest.dropFirst() }
        while !rest.isEmpty, source.bytes[rest.upperBound - 1].isJSONSpace { rest = rest.dropLast() }
        return SourceSlice(source, rest)
    }

    /// What stands before and after the first `separator`.
    package func split(atFirst separator: Unicode.Scalar) -> (before: SourceSlice, after: SourceSlice?) {
        guard let index = source.bytes.firstOffset(of: UInt8(ascii: separator), in: range) else {
            return (self, nil)
        }
        return (SourceSlice(source, offset..<index), SourceSlice(source, index + 1..<range.upperBound))
    }

    /// Every piece between two of the `separators`, empty ones too. Separators are in lower case and match either
    /// case, as the digits of a percent-escape must.
    package func split(atEach separators: [String]) -> [SourceSlice] {
        if separators.count == 1, separators[0].utf8.count == 1,
            let only = separators[0].unicodeScalars.first
        {
            var pieces: [SourceSlice] = []
            var rest: SourceSlice? = self
            while let (piece, next) = rest?.split(atFirst: only) {
                pieces.append(piece)
                rest = next
            }
            return pieces
        }
        let patterns: [[UInt8]] = separators.map { Array($0.utf8) }
        let bytes: UnsafeBytes = source.bytes
        var pieces: [SourceSlice] = []
        var start: Int = offset
        var index: Int = offset
        while index < range.upperBound {
            let byte: UInt8 = bytes[index]
            let found: [UInt8]? = patterns.first {
                $0[0] == byte && bytes[index..<range.upperBound].lazy.map(\.lowercasedASCII).starts(with: $0)
            }
            if let found {
                pieces.append(SourceSlice(source, start..<index))
                start = index + found.count
            }
            index += found?.count ?? 1
        }
        return pieces + [SourceSlice(source, start..<range.upperBound)]
    }

    package func decoded(_ escaping: Escaping) -> [UInt8] {
        hasEscape(escaping) ? UnescapedText(UnsafeBytes(rebasing: source.bytes[range]), escaping).bytes : bytes
    }

    package func decodedText(_ escaping: Escaping) -> String {
        hasEscape(escaping) ? String(decoding: decoded(escaping), as: UTF8.self) : text
    }

    private func hasEscape(_ escaping: Escaping) -> Bool {
        escaping.marks.contains { source.bytes.firstOffset(of: $0, in: range) != nil }
    }
}

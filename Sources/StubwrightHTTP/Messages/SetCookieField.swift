import StubwrightDocument

/// A value of `Set-Cookie` that may hold several cookies. Foundation joins them with commas, and Safari and Charles give
/// each a line.
package struct SetCookieField {
    /// Each cookie with its attributes, and with the spaces that they were written with.
    private let slices: [SourceSlice]

    package init(_ text: SourceSlice) {
        slices = text.split(atEach: ["\n"]).flatMap { line -> [SourceSlice] in
            var ranges: [Range<Int>] = []
            for piece in line.split(atEach: [","]) {
                if let last = ranges.last, !Self.startsCookie(piece) {
                    ranges[ranges.count - 1] = last.lowerBound..<piece.range.upperBound
                } else {
                    ranges.append(piece.range)
                }
            }
            return ranges.map { SourceSlice(text.source, $0) }
        }
    }

    package init(_ text: String) { self.init(SourceSlice(Source(path: "", text: text))) }

    /// For each cookie, its `name=value` and then its attributes.
    package var cookies: [[String]] { slices.map { $0.trimmed.text.split(atEach: ";") } }

    /// The name and the value of each cookie, for a search that must miss no part of one. Foundation puts a space after
    /// its comma, so `a=1,b=2` is taken for one value, and so is a quoted one.
    package var pairs: [NamedSlice] {
        var ranges: [Range<Int>] = []
        var isInValue = false
        var isInQuotes = false
        for slice in slices {
            let (pair, attributes): (SourceSlice, SourceSlice?) = slice.split(atFirst: ";")
            if isInValue, let last = ranges.last, slice.source.bytes[last.upperBound] == UInt8(ascii: ","),
                isInQuotes || slice.first != UInt8(ascii: " ")
            {
                ranges[ranges.count - 1] = last.lowerBound..<pair.range.upperBound
            } else {
                ranges.append(pair.range)
                isInQuotes = false
            }
            isInValue = attributes == nil
            for byte in pair.bytes where byte == UInt8(ascii: "\"") { isInQuotes.toggle() }
        }
        return ranges.flatMap { NamedSlice.cookies(SourceSlice(slices[0].source, $0)) }
    }

    /// In lower case.
    package static func name(ofAttribute text: String) -> String {
        text.split(atFirst: "=").before.trimmed.lowercased()
    }

    /// Whether this, after a comma, is a `name=value` or a long value with no name. The rest of a date is neither.
    private static func startsCookie(_ piece: SourceSlice) -> Bool {
        let (name, value): (SourceSlice, SourceSlice?) = piece.split(atFirst: ";").before.trimmed.split(atFirst: "=")
        return value != nil || (name.range.count >= 16 && !name.bytes.contains(UInt8(ascii: " ")))
    }
}

import StubwrightDocument

/// What copying from a web page, a chat or a word processor does to YAML: spaces that only look like spaces, and a
/// Markdown fence around it. YAML takes such a space for a letter, so a key can vanish with no error.
enum PastedText {
    /// The keys whose values are prose, where such a space does no harm.
    private static let proseKeys: Set<String> = ["description", "summary", "title", "example"]

    /// The length in bytes of the odd space at an offset, if there is one.
    private static func oddSpace(in bytes: UnsafeBytes, at offset: Int) -> Int? {
        guard offset + 1 < bytes.count, bytes[offset] >= 0xC2 else { return nil }
        if bytes[offset] == 0xC2 { return bytes[offset + 1] == 0xA0 ? 2 : nil }
        guard offset + 2 < bytes.count else { return nil }
        switch (bytes[offset], bytes[offset + 1], bytes[offset + 2]) {
        case (0xE2, 0x80, 0x80...0x8B), (0xE2, 0x80, 0xAF), (0xE2, 0x81, 0x9F...0xA0), (0xE3, 0x80, 0x80),
            (0xEF, 0xBB, 0xBF):
            return 3
        default: return nil
        }
    }

    private static func oddSpaces(in bytes: UnsafeBytes) -> some Sequence<Int> {
        bytes.indices.lazy.filter { oddSpace(in: bytes, at: $0) != nil }
    }

    static func hasOddSpace(_ bytes: UnsafeBytes) -> Bool {
        [0xC2, 0xE2, 0xE3, 0xEF].contains { (lead: UInt8) in
            var next = 0
            while let found = bytes.firstOffset(of: lead, in: next..<bytes.count) {
                if oddSpace(in: bytes, at: found) != nil { return true }
                next = found + 1
            }
            return false
        }
    }

    /// The error for a plain scalar in which an odd space stands where YAML's own structure wants a space.
    /// - Parameter key: the latest key before a value. Nil if the scalar is a key.
    static func fault(inScalar text: UnsafeBytes, at offset: Int, under key: String?, in source: Source) -> Finding? {
        guard hasOddSpace(text) else { return nil }
        let isProse: Bool = key.map { proseKeys.contains($0) || $0.hasPrefix("x-") } ?? false
        // No mapping or list can start on the line of its key.
        let mayBeContainer: Bool = source.bytes[..<offset].last { $0 != " " } != UInt8(ascii: ":")
        let isFolded: Bool = !source.bytes[offset...].starts(with: text)
        let firstWord: Int = text.prefix { $0 < 0x80 && $0 != " " }.count
        for (count, index) in oddSpaces(in: text).enumerated() {
            let end: Int = index + (oddSpace(in: text, at: index) ?? 0)
            let next: UInt8 = end < text.count ? text[end] : 0
            let followsIndicator: Bool =
                mayBeContainer && index > 0 && index == firstWord
                && (text[index - 1] == ":" || (index == 1 && text[0] == "-"))
            let isStructure: Bool
            if key == nil {
                isStructure = index == 0 || end == text.count || text[index - 1] == ":"
            } else if isProse {
                // A property may be called `title`, and have a schema.
                isStructure = followsIndicator && !(0x41...0x5A).contains(text[0])
            } else {
                isStructure =
                    followsIndicator || text[end...].starts(with: "# ".utf8)
                    || (index == 0 && (next < 0x80 || oddSpace(in: text, at: end) != nil))
                    || (isFolded && index > 0 && text[index - 1].isJSONSpace)
            }
            guard isStructure else { continue }
            let written = UnsafeBytes(rebasing: source.bytes[offset...])
            return fault(
                atOddSpace: offset + (oddSpaces(in: written).dropFirst(count).first { _ in true } ?? 0), source)
        }
        return nil
    }

    /// The cause of a syntax error at `offset`, if it is a fence above it, or an odd space in the lines just before.
    static func cause(ofFailureAt offset: Int, in source: Source) -> Finding? {
        let bytes: UnsafeBytes = source.bytes
        let end: Int = bytes[offset...].firstIndex(where: \.isLineBreak) ?? bytes.count
        let lines: [Slice<UnsafeBytes>] = bytes[..<end].split(whereSeparator: \.isLineBreak)
        if let fence = lines.first(where: { $0.starts(with: "```".utf8) || $0.starts(with: "~~~".utf8) }) {
            return Finding(
                .syntax, "this is a Markdown code fence; keep only the YAML inside it",
                at: source.location(at: fence.startIndex))
        }
        for line in lines.suffix(3) {
            let afterIndentation: Int = line.firstIndex { $0 != " " && $0 != "-" } ?? line.endIndex
            let afterColon: Int? = line.firstIndex { $0 == ":" }.flatMap { line[($0 + 1)...].firstIndex { $0 != " " } }
            let afterValue: Int? = line.endIndex > offset ? offset : nil
            for case let place? in [afterIndentation, afterColon, afterValue]
            where oddSpace(in: bytes, at: place) != nil {
                return fault(atOddSpace: place, source)
            }
        }
        return nil
    }

    private static func fault(atOddSpace offset: Int, _ source: Source) -> Finding {
        let value: UInt32 =
            UnsafeBytes(rebasing: source.bytes[offset...].prefix(3)).string.unicodeScalars.first?.value ?? 0
        let digits = String(value, radix: 16, uppercase: true)
        let name: String = "U+" + String(repeating: "0", count: max(0, 4 - digits.count)) + digits
        return Finding(
            .syntax,
            "this is an invisible or non-breaking space (\(name)), which YAML takes for text; "
                + "type a plain space, or put the text in quotes",
            at: source.location(at: offset))
    }
}

/// JSON as people write it by hand, with comments and trailing commas.
package struct LooseJSON {
    /// Its offsets are those of the text that it was read from.
    package let document: Document
    package private(set) var comments: [Range<Int>] = []
    package private(set) var trailingCommas: [Int] = []

    /// Nil if anything else is wrong with the text, which must be UTF-8.
    package init?(_ text: Source) { try? self.init(parsing: text) }

    /// Throws the first fault that is neither a comment nor a trailing comma.
    package init(parsing text: Source) throws(Finding) {
        if let strict = try? Document.parse(json: text) {
            document = strict
            return
        }
        (comments, trailingCommas) = Self.extras(in: text.bytes) ?? ([], [])
        var blanked: [UInt8] = Array(text.bytes)
        for index in Array(comments.joined()) + trailingCommas where !blanked[index].isJSONSpace {
            blanked[index] = 0x20
        }
        document = try Document.parse(json: Source(path: text.path, bytes: blanked))
    }

    /// Nil for a comment that never ends.
    private static func extras(in bytes: UnsafeBytes) -> (comments: [Range<Int>], commas: [Int])? {
        var comments: [Range<Int>] = []
        var commas: [Int] = []
        // Where the last token starts, and whether the one before it ends a value.
        var last: Int?
        var followsValue = false
        var index = 0
        while index < bytes.count {
            let rest: Slice<UnsafeBytes> = bytes[index...]
            var end: Int = index + 1
            if rest.starts(with: "//".utf8) || bytes[index] == "#" {
                end = rest.firstIndex { $0 == "\n" || $0 == "\r" } ?? bytes.count
                comments.append(index..<end)
            } else if rest.starts(with: "/*".utf8) {
                guard
                    let close = rest.indices.dropFirst(3).first(where: { bytes[$0] == "/" && bytes[$0 - 1] == "*" }
                    )
                else { return nil }
                end = close + 1
                comments.append(index..<end)
            } else if !bytes[index].isJSONSpace {
                if bytes[index] == "\"" { end = bytes.endOfJSONString(at: index) }
                if bytes[index] == "]" || bytes[index] == "}", followsValue, let last, bytes[last] == "," {
                    commas.append(last)
                }
                followsValue = last.map { !"[{,:".utf8.contains(bytes[$0]) } ?? false
                last = index
            }
            index = end
        }
        return (comments, commas)
    }

    /// The text without these parts, and without the space before a comment or a line that held nothing else.
    package static func removing(_ parts: [Range<Int>], from bytes: UnsafeBytes) -> [UInt8] {
        var kept: [UInt8] = []
        var index = 0
        for part in parts.sorted(by: { $0.lowerBound < $1.lowerBound }) {
            kept += bytes[index..<part.lowerBound]
            index = part.upperBound
            guard bytes[part.lowerBound] != "," else { continue }
            let next: Int = bytes[index...].firstIndex { $0 != " " && $0 != "\t" } ?? bytes.count
            index = next
            guard next == bytes.count || bytes[next].isJSONSpace else { continue }
            while kept.last == 0x20 || kept.last == 0x09 { kept.removeLast() }
            if kept.last ?? 0x0A == 0x0A, next < bytes.count {
                index += bytes[next...].starts(with: [0x0D, 0x0A]) ? 2 : 1
            }
        }
        return kept + bytes[index...]
    }
}

extension UnsafeBufferPointer where Element == UInt8 {
    /// The offset after the closing quote of the string that opens at `start`.
    package func endOfJSONString(at start: Int) -> Int {
        closingQuote(from: start).map { $0 + 1 } ?? count
    }
}

extension Document {
    /// Reads JSON as API documents print it, with comments and trailing commas.
    package static func parse(commentedJSON source: Source) throws(Finding) -> Document {
        try LooseJSON(parsing: source).document
    }
}

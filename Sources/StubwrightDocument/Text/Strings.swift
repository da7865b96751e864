extension String {
    package func withUTF8Bytes<Output>(_ body: (UnsafeBytes) -> Output) -> Output {
        var contiguous: String = self
        return contiguous.withUTF8(body)
    }

    /// The text before and after the first `separator`, found by byte so that a combining mark cannot hide it.
    package func split(atFirst separator: Unicode.Scalar) -> (before: String, after: String?) {
        withUTF8Bytes { bytes in
            guard let index = bytes.firstIndex(where: { $0 == separator }) else { return (self, nil) }
            return (UnsafeBytes(rebasing: bytes[..<index]).string, UnsafeBytes(rebasing: bytes[(index + 1)...]).string)
        }
    }

    /// Every piece between two `separator`s, empty ones too.
    package func split(atEach separator: Unicode.Scalar) -> [String] {
        withUTF8Bytes { bytes in
            var pieces: [String] = []
            pieces.reserveCapacity(4)
            var start = 0
            for index in 0...bytes.count where index == bytes.count || bytes[index] == separator {
                pieces.append(UnsafeBytes(rebasing: bytes[start..<index]).string)
                start = index + 1
            }
            return pieces
        }
    }

    package var trimmed: String {
        var bytes: Substring.UTF8View = utf8.drop(while: \.isJSONSpace)
        while bytes.last?.isJSONSpace == true { bytes = bytes.dropLast() }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Whether `part` occurs here. The standard library's own search needs iOS 16.
    package func contains(substring part: String) -> Bool {
        Array(utf8).firstOffset(of: Array(part.utf8)) != nil
    }

    package func replacing(each part: String, with replacement: String) -> String {
        let bytes: [UInt8] = Array(utf8)
        let wanted: [UInt8] = Array(part.utf8)
        var edits: [(range: Range<Int>, bytes: [UInt8])] = []
        while !wanted.isEmpty, let start = bytes.firstOffset(of: wanted, from: edits.last?.range.upperBound ?? 0) {
            edits.append((start..<start + wanted.count, Array(replacement.utf8)))
        }
        return edits.isEmpty ? self : String(decoding: bytes.replacing(edits), as: UTF8.self)
    }

    /// In double quotes with JSON's escapes, and clipped, for use in a message.
    package var quoted: String {
        let clipped: String = unicodeScalars.dropFirst(80).isEmpty ? self : String(unicodeScalars.prefix(72)) + "…"
        return JSON.string(clipped).text()
    }

    /// Control characters, line separators and direction overrides spelled out, so that a file's text cannot forge
    /// a line of a report or drive the terminal.
    package var printable: String {
        guard unicodeScalars.contains(where: \.isUnsafeToPrint) else { return self }
        var text = ""
        for scalar in unicodeScalars {
            text += scalar.isUnsafeToPrint ? "\\u{\(String(scalar.value, radix: 16, uppercase: true))}" : String(scalar)
        }
        return text
    }
}

extension Unicode.Scalar {
    var isUnsafeToPrint: Bool {
        switch value {
        case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069, 0xFEFF: true
        default: false
        }
    }
}

extension Array where Element == UInt8 {
    package func firstOffset(of part: [UInt8], from start: Int = 0) -> Int? {
        guard start + part.count <= count else { return nil }
        guard let first = part.first else { return start }
        return (start...(count - part.count)).first { self[$0] == first && self[$0...].starts(with: part) }
    }
}

extension Collection where Element == String {
    /// "a, b or c", with a count in place of the items past `most`.
    package func listed(_ conjunction: String, most: Int = 8) -> String {
        var items: [String] = Array(prefix(most))
        if count > most { items.append("\(count - most) more") }
        guard items.count > 1, let last = items.popLast() else { return items.first ?? "" }
        return "\(items.joined(separator: ", ")) \(conjunction) \(last)"
    }
}

extension Int {
    /// "1 file", "2 files".
    package func counted(_ singular: String, _ plural: String? = nil) -> String {
        "\(self) \(self == 1 ? singular : plural ?? singular + "s")"
    }
}

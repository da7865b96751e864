import StubwrightDocument

/// Spells text from contracts and fixtures so that it stays text in Swift, and survives editors and git.
enum SwiftLiteral {
    private static let keywords: Set<String> = [
        "any", "as", "associatedtype", "async", "await", "borrowing", "break", "case", "catch", "class", "consuming",
        "continue", "default", "defer", "deinit", "do", "each", "else", "enum", "extension", "fallthrough", "false",
        "fileprivate", "for", "func", "guard", "if", "import", "in", "inout", "internal", "is", "let", "nil",
        "nonisolated", "operator", "precedencegroup", "private", "protocol", "public", "repeat", "rethrows", "return",
        "some", "static", "struct", "subscript", "super", "switch", "throw", "throws", "true", "try", "typealias",
        "var", "where", "while",
    ]
    /// The most `#` signs around a raw literal. With more, an escape would be longer than the character that it saves.
    private static let mostHashes: Int = 2

    /// A name as a declaration spells it. After a dot, a keyword needs no backticks.
    static func identifier(_ name: String) -> String { keywords.contains(name) ? "`\(name)`" : name }

    static func line(_ text: String) -> String {
        var literal: String.UnicodeScalarView = "\"".unicodeScalars
        for scalar in text.unicodeScalars {
            if scalar == "\"" || scalar == "\\" { literal.append("\\") }
            literal.append(scalar)
        }
        return String(literal).printable + "\""
    }

    static func list(_ items: [String]) -> String { "[\(items.map(line).joined(separator: ", "))]" }

    static func dictionary(_ pairs: [(String, String)]) -> String {
        "[\(pairs.map { "\(line($0)): \(line($1))" }.joined(separator: ", "))]"
    }

    /// Whether the bytes can stand in a string literal.
    static func isText(_ bytes: [UInt8]) -> Bool {
        bytes.withUnsafeBufferPointer { $0.string.withUTF8Bytes($0.equals) } && !bytes.contains(0)
    }

    /// A raw multi-line literal with exactly these UTF-8 bytes. Its lines after the first have `indent` spaces.
    static func block(_ bytes: [UInt8], indent: Int) -> String {
        var longestRun = 0
        for index in bytes.indices where bytes[index] == 0x22 || bytes[index] == 0x5C {
            longestRun = max(longestRun, hashes(after: index, in: bytes))
        }
        let count: Int = min(longestRun + 1, mostHashes)
        let fence = String(repeating: "#", count: count)
        let margin: [UInt8] = Array(repeating: 0x20, count: indent)
        var literal: [UInt8] = Array("\(fence)\"\"\"\n".utf8)
        var index = 0
        while index < bytes.count {
            let byte: UInt8 = bytes[index]
            if byte != 0x0A, index == 0 || bytes[index - 1] == 0x0A { literal += margin }
            let length: Int = byte < 0x80 ? 1 : (~byte).leadingZeroBitCount
            var escape: String?
            if byte == 0x0D {
                escape = "r"
            } else if byte == 0x20 || byte == 0x09 {
                // Editors strip white space from the end of a line.
                if index + 1 == bytes.count || bytes[index + 1] == 0x0A { escape = byte == 0x20 ? "u{20}" : "t" }
            } else if byte == 0x22 || byte == 0x5C {
                if hashes(after: index, in: bytes) >= count { escape = byte == 0x22 ? "u{22}" : "u{5C}" }
            } else if (byte < 0x20 && byte != 0x0A) || byte >= 0x7F {
                let shown: String = String(decoding: bytes[index..<index + length], as: UTF8.self).printable
                if shown.utf8.first == 0x5C { escape = String(shown.dropFirst()) }
            }
            if let escape {
                literal += "\\\(fence)\(escape)".utf8
            } else if length == 1 {
                literal.append(byte)
            } else {
                literal += bytes[index..<index + length]
            }
            index += length
        }
        return String(decoding: literal + [0x0A] + margin + "\"\"\"\(fence)".utf8, as: UTF8.self)
    }

    /// What starts the last line of the `block` that a line of code opens. Nil if it opens none.
    static func end(ofBlockOpenedBy line: some BidirectionalCollection<UInt8>) -> [UInt8]? {
        let end = Array(line.reversed().drop(while: \.isJSONSpace).prefix { $0 == "\"" || $0 == "#" })
        return end.starts(with: "\"\"\"#".utf8) ? end : nil
    }

    static func base64Block(_ bytes: [UInt8], indent: Int) -> String {
        let lines: [String] = stride(from: 0, to: bytes.count, by: 72).map {
            BinaryEncoding.base64.encode(bytes[$0..<min($0 + 72, bytes.count)])
        }
        return block(Array(lines.joined(separator: "\n").utf8), indent: indent)
    }

    /// The first paragraph of a description, as the lines of a comment.
    static func paragraph(_ text: String?) -> [String] {
        let lines: [String] = (text ?? "").trimmed.split(atEach: "\n").map(\.trimmed)
        let words: [Substring.UTF8View] = lines.prefix { !$0.isEmpty }.flatMap {
            $0.utf8.split(whereSeparator: \.isJSONSpace)
        }
        var wrapped: [String] = []
        for word in words.map({ String(decoding: $0, as: UTF8.self) }) {
            if let last = wrapped.last, last.unicodeScalars.count + word.unicodeScalars.count < 100 {
                wrapped[wrapped.count - 1] += " " + word
            } else {
                wrapped.append(word)
            }
        }
        return wrapped
    }

    private static func hashes(after index: Int, in bytes: [UInt8]) -> Int {
        var count = 0
        while count < mostHashes, index + count + 1 < bytes.count, bytes[index + count + 1] == 0x23 { count += 1 }
        return count
    }
}

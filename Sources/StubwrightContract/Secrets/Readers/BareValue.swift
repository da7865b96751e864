import StubwrightDocument

/// Finds the end of a value that has no quotes, so that redaction takes all of it and none of what follows.
struct BareValue {
    enum Style {
        /// In a link, up to the next parameter.
        case query
        /// In the middle of a line, up to a space.
        case word
        /// After `=` in a settings file or a connection string. It may have spaces.
        case setting
        /// After a colon, as in YAML and headers, up to a comment or the end of the line.
        case line
    }

    /// A value that is not secret by this many bytes is not read further, which keeps a long line linear.
    private static let glance: Int = 256

    private let text: UnsafeBytes
    private let style: Style

    init(_ text: UnsafeBytes, style: Style) {
        self.text = text
        self.style = style
    }

    func range(from start: Int, under naming: Naming? = nil) -> Range<Int> {
        // The word after `Bearer` belongs to the value.
        let rest: Int = start + (style == .query ? 0 : AuthorizationScheme.length(atStartOf: text[start...]))
        let limit: Int = min(text.count, rest + Self.glance)
        var end: Int = end(from: rest, limit: limit)
        if end == limit, naming?.hides(UnsafeBytes(rebasing: text[start..<end])) ?? false {
            end = self.end(from: rest, limit: text.count)
        }
        var range: Range<Int> = text.trimming(start..<end)
        // What ends a sentence or a statement is no part of it.
        let closers: String = style == .line ? "" : style == .setting ? ";" : ".,;"
        while let last = text[range].last, closers.utf8.contains(last) { range = range.dropLast() }
        return range
    }

    private func end(from start: Int, limit: Int) -> Int {
        let hasSpaces: Bool = style == .setting || style == .line
        var depth = 0
        for index in start..<limit {
            let rest: Slice<UnsafeBytes> = text[index...]
            let isEnd: Bool
            switch text[index] {
            case "\n", "\r": isEnd = true
            case " ", "\t":
                isEnd =
                    !hasSpaces
                    || (style == .line ? rest.dropFirst().starts(with: "# ".utf8) : startsField(after: index))
            case "\"", "\\": isEnd = !hasSpaces || (style == .setting && closes(at: index))
            case "'": isEnd = !hasSpaces && closes(at: index)
            case "<": isEnd = style == .query || startsTag(at: index)
            case ">": isEnd = style == .query || (style == .word && text[(index + 1)...].first?.isASCIIDigit != true)
            case "-": isEnd = rest.starts(with: "-->".utf8)
            case "/": isEnd = !hasSpaces && rest.starts(with: "/>".utf8)
            case "(", "[", "{":
                depth += 1
                isEnd = false
            case ")", "]", "}":
                depth -= 1
                isEnd = rest.starts(with: "]]>".utf8) || (!hasSpaces && depth < 0 && closes(at: index))
            case "&" where ["&amp;", "&quot;", "&lt;", "&#"].contains { rest.starts(with: $0.utf8) }:
                isEnd = style != .line
            case "&", ";", ",", "#", "?": isEnd = style != .line && startsField(after: index)
            default: isEnd = false
            }
            if isEnd { return index }
        }
        return limit
    }

    /// A quote or a bracket in the middle of a word is part of a password.
    private func closes(at index: Int) -> Bool { !(text[(index + 1)...].first?.isASCIIAlphanumeric ?? false) }

    private func startsTag(at index: Int) -> Bool {
        let name: Slice<UnsafeBytes> = text[(index + 1)...].prefix(32).drop { $0 == "/" }.prefix(
            while: \.isASCIIAlphanumeric)
        return name.first?.isASCIILetter ?? false && text[name.endIndex...].first.map("> /:".utf8.contains) ?? false
    }

    /// Whether `name=` follows, or in the middle of a line `name:`.
    private func startsField(after index: Int) -> Bool {
        let name: Slice<UnsafeBytes> = text[(index + 1)...].prefix(64).drop { $0 == " " }.prefix {
            AssignmentReader.isNamePart($0) || $0 == "%" || $0 == "\"" || ($0 == " " && text[index] == ";")
        }
        let rest: Slice<UnsafeBytes> = text[name.endIndex...]
        guard !name.isEmpty else { return false }
        if style == .word, text[index] == ",", rest.starts(with: ":".utf8) { return true }
        // Base64 may end in `=`.
        return rest.starts(with: "=".utf8) && !rest.starts(with: "==".utf8) && (rest.count > 1 || text[index] == "&")
    }
}

/// Where the scanner stopped, and what it wanted there. The likely cause is worked out afterwards, off the hot path.
struct JSONFault {
    enum Expectation {
        case value, key, colon, commaOrBrace, commaOrBracket, end
        case digit, noLeadingZero, closingQuote, escape, utf8
        case shallower, moreMemory
        case smallerNumber(String)
    }

    let expected: Expectation
    let offset: Int

    func finding(in source: Source) -> Finding {
        let bytes: UnsafeBytes = source.bytes
        let here: Location = source.location(at: offset)
        if case .shallower = expected { return .tooDeep(at: here) }
        if case .moreMemory = expected { return .outOfMemory(path: source.path) }
        if case .smallerNumber(let reason) = expected { return Finding(.limit, reason, at: here) }
        guard let first = bytes.firstIndex(where: { !$0.isJSONSpace }) else {
            return Finding(.syntax, "there is no JSON here: the text is empty", at: source.location(at: 0))
        }
        if bytes.prefix(2).contains(0) {
            return Finding(.syntax, "this is binary, or UTF-16 with no byte order mark; save it as UTF-8", at: here)
        }
        if offset == first, let cause = Self.otherFormat(UnsafeBytes(rebasing: bytes[first...])) {
            return Finding(.syntax, "this is not JSON: \(cause)", at: here)
        }
        let previous: Int = bytes[..<offset].lastIndex { !$0.isJSONSpace } ?? 0
        guard offset < bytes.count else {
            return Finding(
                .syntax, "the JSON stops before it is complete; was it cut short?",
                at: source.location(at: previous + 1))
        }
        let rest = UnsafeBytes(rebasing: bytes[offset...])
        if isBetweenTokens, rest.starts(with: "//".utf8) || rest.starts(with: "/*".utf8) || rest[0] == "#" {
            return Finding(.comment, "JSON has no comments", at: here)
        }
        if isBetweenTokens, rest[0] == "}" || rest[0] == "]", offset > previous, bytes[previous] == "," {
            return Finding(.trailingComma, "JSON allows no trailing comma", at: source.location(at: previous))
        }
        return Finding(.syntax, (isBetweenTokens ? Self.strayText(rest) : nil) ?? message(before: rest), at: here)
    }

    private var isBetweenTokens: Bool {
        switch expected {
        case .value, .key, .colon, .commaOrBrace, .commaOrBracket, .end: true
        default: false
        }
    }

    private func message(before rest: UnsafeBytes) -> String {
        switch expected {
        case .key: "expected a key in double quotes"
        case .colon: "expected a colon after the key"
        case .commaOrBrace: "expected a comma or a closing brace"
        case .commaOrBracket: "expected a comma or a closing bracket"
        case .end: "more text follows the end of the JSON value"
        case .digit: "expected a digit in this number"
        case .noLeadingZero: "a JSON number has no leading zero"
        case .escape: "JSON has no such escape; a backslash is written \\\\"
        case .utf8: "this is not valid UTF-8; save the file as UTF-8"
        case .closingQuote where rest[0] == "\n" || rest[0] == "\r":
            "the string has no closing quote on its line; a line break is written \\n"
        case .closingQuote: "a control character in a string must be escaped"
        case .value, .shallower, .moreMemory, .smallerNumber: "expected a value"
        }
    }

    /// What a whole file is, when it does not even start like JSON.
    private static func otherFormat(_ text: UnsafeBytes) -> String? {
        if text.starts(with: [0x1F, 0x8B]) { return "it is compressed with gzip (curl needs --compressed)" }
        if text.starts(with: "HTTP/".utf8) { return "HTTP headers stand above the body (save it without curl's -i)" }
        if text.starts(with: "version https://git-lfs".utf8) { return "it is a Git LFS pointer (run git lfs pull)" }
        if text.prefix(512).contains(where: { $0 < 0x09 }) { return "it is binary data" }
        return text[0] == "<" && !text.starts(with: "<<<<<<<".utf8) ? "it looks like HTML or XML" : nil
    }

    private static func strayText(_ rest: UnsafeBytes) -> String? {
        let causes: [(starts: [String], message: String)] = [
            (["“", "”", "„", "‘", "’"], "this is a smart quote; JSON needs straight double quotes"),
            (["'"], "JSON needs double quotes, not single ones"),
            (["\u{A0}", "\u{200B}", "\u{FEFF}", "\u{3000}"], "this is an invisible or non-breaking space"),
            (["<<<<<<<", "=======", ">>>>>>>"], "this is a merge conflict marker"),
            (["NaN", "Infinity", "-Infinity"], "JSON has no NaN or Infinity"),
            (["True", "False", "TRUE", "FALSE"], "JSON spells true and false in lower case"),
            (["None", "nil", "NULL", "Null", "undefined"], "JSON spells an absent value null"),
            (["```"], "this is a Markdown code fence"),
            (["...", "…"], "the JSON is abridged here"),
        ]
        return causes.first { $0.starts.contains { rest.starts(with: $0.utf8) } }?.message
    }
}

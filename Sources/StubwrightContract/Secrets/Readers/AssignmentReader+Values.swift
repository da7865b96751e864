import StubwrightDocument
import StubwrightHTTP

/// Where a value ends, by how it starts.
extension AssignmentReader {
    /// How far a closing bracket is looked for.
    private static let bracketReach: Int = 4096

    /// Returns the offset at which to go on. Only a value that is secret whole is passed over.
    mutating func readValue(of assignment: Assignment, at start: Int, _ naming: Naming) -> Int {
        // A backslash before a quote means that this is a string's escaped text, which is searched once unescaped.
        guard start < text.count, !text[start...].starts(with: "\\\"".utf8) else { return 0 }
        if assignment.isInQuery {
            return add(BareValue(text, style: .query).range(from: start, under: naming), naming, escaping: .form)
        }
        if text[start].isAny(of: "\"'`") { return readQuoted(at: start, naming) }
        if text[start] == "{" || text[start] == "[", let end = text.endOfBrackets(at: start, reach: Self.bracketReach) {
            return readBrackets(start..<end, naming)
        }
        let head: Slice<UnsafeBytes> = text[start...].prefix(5).prefix { $0 != "\n" && $0 != "\r" }
        let isScalarBlock: Bool =
            head.first.map("|>".utf8.contains) ?? false && head.dropFirst().allSatisfy("+-123456789 ".utf8.contains)
        if head.isEmpty || isScalarBlock {
            guard text[assignment.separator] == ":" else { return 0 }
            return readBlock(after: head.endIndex, indent: assignment.indent, isScalar: isScalarBlock, naming)
        }
        return readBare(of: assignment, at: start, naming)
    }

    mutating func readQuoted(at start: Int, _ naming: Naming) -> Int {
        if text[start...].starts(with: "\"\"\"".utf8) {
            let end: Int = (start + 3..<text.count).first { text[$0...].starts(with: "\"\"\"".utf8) } ?? text.count
            return add(text.trimming(start + 3..<end), naming)
        }
        guard let close = text.closingQuote(from: start) else {
            return add(start + 1..<text.endOfLine(from: start), naming)
        }
        return add(
            start + 1..<close, naming, escaping: text[start] == "'" ? .doubledQuote(text[start]) : .json, quotes: 1)
    }

    private mutating func readBrackets(_ range: Range<Int>, _ naming: Naming) -> Int {
        let inner: Range<Int> = range.dropFirst().dropLast()
        let hasNames: Bool = text[inner].contains { $0 == ":" || $0 == "=" }
        if text[range.lowerBound] == "{", !hasNames { return add(range, naming) }
        guard !text[range].contains(UInt8(ascii: "{")) else {
            scopes.append((range.upperBound, naming))
            return 0
        }
        var index: Int = inner.lowerBound
        while case let item = text.trimming(index..<inner.upperBound), !item.isEmpty {
            if text[item.lowerBound].isAny(of: "\"'"), let close = text.closingQuote(from: item.lowerBound) {
                _ = readQuoted(at: item.lowerBound, naming.item)
                index = min(close + 2, inner.upperBound)
            } else {
                let end: Int = text[item].prefix { $0 != "," }.endIndex
                _ = add(text.trimming(item.lowerBound..<end), naming.item)
                index = min(end + 1, inner.upperBound)
            }
        }
        return 0
    }

    /// Reads what follows a name that ends its line: in YAML a block scalar, a list or a mapping; in prose one word.
    private mutating func readBlock(after lineEnd: Int, indent: Int?, isScalar: Bool, _ naming: Naming) -> Int {
        var lines: [Range<Int>] = []
        var position: Int = lineEnd
        while case let first = text[position...].prefix(while: \.isJSONSpace).endIndex, first < text.count {
            let column: Int = first - start(ofRunEndingAt: first, reach: .max / 2) { $0 == " " || $0 == "\t" }
            let isItem: Bool = !isScalar && text[first...].starts(with: "- ".utf8)
            guard let indent, column > indent || (column == indent && isItem) else {
                if lines.isEmpty { readNextLine(at: first, naming) }
                break
            }
            position = text.endOfLine(from: first)
            lines.append(text.trimming(first..<position))
        }
        guard let first = lines.first, let last = lines.last else { return 0 }
        if isScalar || (!text[first].starts(with: "- ".utf8) && !isMapping(first)) {
            guard !text[first.lowerBound].isAny(of: "\"'") || isScalar else {
                return readQuoted(at: first.lowerBound, naming)
            }
            return add(first.lowerBound..<last.upperBound, naming)
        }
        scopes.append((last.upperBound, naming))
        for line in lines where text[line].starts(with: "- ".utf8) && !isMapping(line) {
            let item: Range<Int> = text.trimming(line.dropFirst(2))
            let isQuoted: Bool = text[item.lowerBound].isAny(of: "\"'")
            _ = isQuoted ? readQuoted(at: item.lowerBound, naming.item) : add(item, naming.item)
        }
        return 0
    }

    private mutating func readNextLine(at first: Int, _ naming: Naming) {
        guard !text[first].isAny(of: "\"'") else {
            let close: Int = text.closingQuote(from: first) ?? text.count
            if !text[close...].dropFirst().starts(with: ":".utf8) { _ = readQuoted(at: first, naming) }
            return
        }
        let word: Slice<UnsafeBytes> = text[first...].prefix { !$0.isJSONSpace && $0 != "<" }
        if !word.contains(where: ":={[".utf8.contains) { _ = add(word.indices, naming.weakened) }
    }

    private func isMapping(_ line: Range<Int>) -> Bool {
        line.contains { text[$0] == ":" && ($0 + 1 == line.upperBound || text[$0 + 1] == " ") }
    }

    private mutating func readBare(of assignment: Assignment, at written: Int, _ naming: Naming) -> Int {
        let isColon: Bool = text[assignment.separator] == ":"
        let isNameQuoted: Bool = text[assignment.name.upperBound].isAny(of: "\"'")
        let lead: Int = self.start(ofRunEndingAt: assignment.name.lowerBound, reach: 1) { $0 == " " }
        let isInList: Bool = !isColon && naming.isPassword && lead > 0 && text[lead - 1] == ";"
        let start: Int = afterEmphasis(at: written)
        let style: BareValue.Style =
            if isNameQuoted || start > written { .word } else if assignment.indent != nil {
                isColon ? .line : .setting
            } else { isInList ? .setting : .word }
        let range: Range<Int> = BareValue(text, style: style).range(from: start, under: naming)
        guard isColon, !isNameQuoted else { return add(range, naming) }
        // A colon is also prose, as in "Invalid token: it has expired", and part of names such as `secrets:read`.
        let sentence = UnsafeBytes(
            rebasing: text[start...].prefix(200).prefix { $0 != "\n" && $0 != "\"" && $0 != "<" })
        let goesOn: Bool = style == .word && text[range.upperBound...].starts(with: " ".utf8)
        // GraphQL writes `otp:123456`, and Go prints `Password:x`.
        let initial: UInt8 = text[assignment.name.lowerBound]
        let isField: Bool =
            naming.isPassword && (initial != initial.lowercasedASCII || text[range].allSatisfy(\.isASCIIDigit))
        let isJoined: Bool = start == assignment.separator + 1 && !isField
        return add(range, isJoined || goesOn || ValueLook.isComplaint(sentence) ? naming.weakened : naming)
    }

    /// Passes over the markup between a label and its value, as in `<b>Password:</b> <code>x</code>`.
    private func afterEmphasis(at start: Int) -> Int {
        var index: Int = start
        for _ in 0..<4 {
            let rest: Slice<UnsafeBytes> = text[index...].prefix(128)
            let name: Slice<UnsafeBytes> = rest.dropFirst().drop { $0 == "/" }.prefix(while: \.isASCIILetter)
            if rest.first == UInt8(ascii: "<"), Self.inlineTags.contains(String(decoding: name, as: UTF8.self)),
                let close = rest.firstIndex(where: { $0 == ">" })
            {
                index = close + 1
            } else if let mark = ["&nbsp;", "** "].first(where: { rest.starts(with: $0.utf8) }) {
                index += mark.utf8.count
            }
            index = text[index...].prefix { $0 == " " }.endIndex
        }
        return index
    }

    private static let inlineTags: Set<String> = [
        "b", "strong", "i", "em", "u", "code", "tt", "kbd", "span", "mark", "label", "td", "th",
    ]

    private mutating func add(_ range: Range<Int>, _ naming: Naming, escaping: Escaping = .verbatim, quotes: Int = 0)
        -> Int
    {
        guard !range.isEmpty, !naming.isPlain else { return 0 }
        found.append(NamedValue(range: range, naming: naming, escaping: escaping, quotes: quotes))
        return naming.hides(UnsafeBytes(rebasing: text[range])) ? range.upperBound + quotes : 0
    }
}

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
            let end: Int = endOfBareValue(at: start) { $0.isJSONSpace || "\"<>\\".utf8.contains($0) }
            return add(withoutClosingMarks(start..<end), naming, escaping: .form)
        }
        if "\"'`".utf8.contains(text[start]) { return readQuoted(at: start, naming) }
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
            if "\"'".utf8.contains(text[item.lowerBound]), let close = text.closingQuote(from: item.lowerBound) {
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
            guard !"\"'".utf8.contains(text[first.lowerBound]) || isScalar else {
                return readQuoted(at: first.lowerBound, naming)
            }
            return add(first.lowerBound..<last.upperBound, naming)
        }
        scopes.append((last.upperBound, naming))
        for line in lines where text[line].starts(with: "- ".utf8) && !isMapping(line) {
            let item: Range<Int> = text.trimming(line.dropFirst(2))
            let isQuoted: Bool = "\"'".utf8.contains(text[item.lowerBound])
            _ = isQuoted ? readQuoted(at: item.lowerBound, naming.item) : add(item, naming.item)
        }
        return 0
    }

    private mutating func readNextLine(at first: Int, _ naming: Naming) {
        guard !"\"'".utf8.contains(text[first]) else {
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

    private mutating func readBare(of assignment: Assignment, at start: Int, _ naming: Naming) -> Int {
        let isColon: Bool = text[assignment.separator] == ":"
        let isNameQuoted: Bool = "\"'".utf8.contains(text[assignment.name.upperBound])
        let lead: Int = self.start(ofRunEndingAt: assignment.name.lowerBound, reach: 1) { $0 == " " }
        let isSetting: Bool =
            !isNameQuoted && (assignment.indent != nil || (!isColon && lead > 0 && text[lead - 1] == ";"))
        // The word after `Bearer` belongs to the value.
        let rest: Int = start + AuthorizationScheme.length(atStartOf: text[start...])
        let end: Int = endOfBareValue(at: rest) { byte in
            if isSetting { return byte == "\n" || byte == "\r" || (byte == "\"" && assignment.indent == nil) }
            return byte.isJSONSpace || "\"'\\".utf8.contains(byte) || (isNameQuoted && ",}]".utf8.contains(byte))
        }
        var range: Range<Int> = text.trimming(start..<end)
        if !isSetting || text[range].last == UInt8(ascii: ";") { range = withoutClosingMarks(range) }
        guard isColon, !isNameQuoted else { return add(range, naming) }
        // A colon is also prose, as in "Invalid token: it has expired", and part of names such as `secrets:read`.
        let sentence = UnsafeBytes(
            rebasing: text[start...].prefix(200).prefix { $0 != "\n" && $0 != "\"" && $0 != "<" })
        let goesOn: Bool = !isSetting && text[end...].starts(with: " ".utf8) && range.upperBound == end
        let isProse: Bool = start == assignment.separator + 1 || goesOn || ValueLook.isComplaint(sentence)
        return add(range, isProse ? naming.weakened : naming)
    }

    /// A value with no quotes ends at a byte that `stops`, at a closing tag, or where the next field starts.
    private func endOfBareValue(at start: Int, stops: (UInt8) -> Bool) -> Int {
        (start..<text.count).first { index in
            let rest: Slice<UnsafeBytes> = text[index...]
            switch text[index] {
            case let byte where stops(byte): return true
            case "<": return rest.starts(with: "</".utf8) || rest.starts(with: "<br".utf8)
            case "]": return rest.starts(with: "]]>".utf8)
            case "&" where ["&amp;", "&quot;", "&lt;", "&#"].contains { rest.starts(with: $0.utf8) }: return true
            case "&", ";", ",", " ", "#":
                let name: Slice<UnsafeBytes> = rest.dropFirst().prefix(64).drop { $0 == " " }.prefix {
                    Self.isNamePart($0) || $0 == "%" || ($0 == " " && text[index] == ";")
                }
                let isSpaced: Bool = text[index] == " " && text[start..<index].allSatisfy(\.isJSONSpace)
                return !name.isEmpty && !isSpaced && text[name.endIndex...].starts(with: "=".utf8)
                    && !text[name.endIndex...].starts(with: "==".utf8) && name.endIndex + 1 < text.count
            default: return false
            }
        } ?? text.count
    }

    /// Without the punctuation that ends a sentence or a call.
    func withoutClosingMarks(_ range: Range<Int>) -> Range<Int> {
        let opens: Bool = text[range].contains(where: "([{".utf8.contains)
        var rest: Range<Int> = range
        while let last = text[rest].last, ".,;'".utf8.contains(last) || (!opens && ")]}".utf8.contains(last)) {
            rest = rest.dropLast()
        }
        return rest
    }

    private mutating func add(_ range: Range<Int>, _ naming: Naming, escaping: Escaping = .verbatim, quotes: Int = 0)
        -> Int
    {
        guard !range.isEmpty, !naming.isPlain else { return 0 }
        found.append(NamedValue(range: range, naming: naming, escaping: escaping, quotes: quotes))
        return naming.hides(UnsafeBytes(rebasing: text[range])) ? range.upperBound + quotes : 0
    }
}

/// The word before the credential in an `Authorization` header, which is no secret and tells a checker the scheme.
enum AuthorizationScheme {
    private static let words: [String] = [
        "basic ", "bearer ", "token ", "digest ", "oauth ", "apikey ", "negotiate ", "dpop ",
    ]

    /// With the space after it. Zero where there is none.
    static func length(atStartOf text: Slice<UnsafeBytes>) -> Int {
        words.first { text.lazy.map(\.lowercasedASCII).starts(with: $0.utf8) }?.utf8.count ?? 0
    }
}

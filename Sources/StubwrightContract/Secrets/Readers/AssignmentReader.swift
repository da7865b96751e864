import StubwrightDocument
import StubwrightHTTP

/// Finds `name: value` and `name=value` in text of no known grammar: queries, headers, YAML, GraphQL, SQL, connection
/// strings, settings files and prose.
struct AssignmentReader {
    /// A name, and how it stands before its value.
    struct Assignment {
        let name: Range<Int>
        let separator: Int
        /// After `?`, `&` or `#`, with `=`.
        let isInQuery: Bool
        /// The column of a name that starts its line, so that its value may have spaces.
        let indent: Int?
        /// Whether a dash before the name starts an item of a YAML list.
        let startsItem: Bool
    }

    let text: UnsafeBytes
    let names: NameTable
    var found: [NamedValue] = []
    /// The brackets and indented blocks that are open under a secret name.
    var scopes: [(end: Int, naming: Naming)] = []
    /// What the assignment before this one named, if it was a label such as `name: password`.
    private var label: Naming?
    /// A `value` that may yet get its label, with the offset at which it starts.
    private var unlabelled: (assignment: Assignment, start: Int)?
    /// The values that YAML anchors name.
    private var anchors: [[UInt8]: (assignment: Assignment, start: Int)] = [:]
    /// The variables that a GraphQL operation declares, with their `$`.
    private var variables: Set<[UInt8]> = []

    /// With `onlyQueries`, only the parameters of links are read.
    static func values(in text: UnsafeBytes, names: NameTable, onlyQueries: Bool) -> [NamedValue] {
        var reader = AssignmentReader(text: text, names: names)
        var index = 0
        while index < text.count {
            var next: Int = index + 1
            if text[index] == ":" || text[index] == "=", let assignment = reader.assignment(at: index),
                assignment.isInQuery || !onlyQueries
            {
                next = max(next, reader.read(assignment))
            } else if text[index] == " ", !onlyQueries {
                next = max(next, reader.readMention(before: index + 1))
            }
            index = next
        }
        return reader.found
    }

    private init(text: UnsafeBytes, names: NameTable) {
        self.text = text
        self.names = names
    }

    private func assignment(at separator: Int) -> Assignment? {
        guard !text[separator...].starts(with: "://".utf8) else { return nil }
        let end: Int = start(ofRunEndingAt: separator, reach: 40) { $0.isAny(of: " \t\"'`]") || $0 >= 0x80 }
        let name: Range<Int> = name(endingAt: end)
        guard !name.isEmpty else { return nil }
        let first: Int = name.lowerBound
        let margin: Int = start(ofRunEndingAt: first, reach: 200) { $0.isAny(of: " \t-\"'") }
        let startsLine: Bool = margin == 0 || text[margin - 1] == "\n" || text[margin - 1] == "\r"
        let isInQuery: Bool =
            text[separator] == "=" && first > 0
            && (text[first - 1].isAny(of: "?&#") || text[..<first].suffix(5).elementsEqual("&amp;".utf8))
        return Assignment(
            name: name, separator: separator, isInQuery: isInQuery, indent: startsLine ? first - margin : nil,
            startsItem: startsLine && text[margin..<first].contains { $0 == "-" })
    }

    /// The name that ends here, before any word such as "is". `API Key` and `Session Id` are one name each.
    private func name(endingAt end: Int) -> Range<Int> {
        func word(endingAt end: Int) -> Range<Int> { start(ofRunEndingAt: end, reach: 96, Self.isNamePart)..<end }
        func wordBefore(_ later: Range<Int>) -> Range<Int>? {
            later.lowerBound > 1 && text[later.lowerBound - 1] == " " ? word(endingAt: later.lowerBound - 1) : nil
        }
        var last: Range<Int> = word(endingAt: end)
        if ["is", "was", "by", "BY", "provided"].contains(where: { text[last].elementsEqual($0.utf8) }) {
            last = wordBefore(last) ?? last
        }
        guard !last.isEmpty, names[text[last]].suspicion <= .ifToken, let earlier = wordBefore(last),
            names[text[earlier]].suspicion != .always, case let both = earlier.lowerBound..<last.upperBound,
            names[text[both]].suspicion == .always
        else { return last }
        return both
    }

    /// Returns the offset at which to go on.
    private mutating func read(_ assignment: Assignment) -> Int {
        let name: Slice<UnsafeBytes> = text[assignment.name]
        if name.first == UInt8(ascii: "$"), text[assignment.separator] == ":" {
            variables.insert(Array(name))
            return 0
        }
        while let scope = scopes.last, scope.end <= assignment.separator { scopes.removeLast() }
        let parent: Naming = scopes.last?.naming ?? Naming()
        let role: SecretName.Role = names[name].role
        let own: Naming = names.naming(ofPath: name, under: parent, isInQuery: assignment.isInQuery)
        if assignment.startsItem {
            label = nil
            unlabelled = nil
        }
        let naming: Naming = (role == .value ? label : nil) ?? own
        let start: Int = afterAnchor(at: startOfValue(of: assignment), of: assignment)
        if role == .label {
            let word: Slice<UnsafeBytes> = text[start...].prefix(66).drop(while: "\"'".utf8.contains)
            label = names.naming(labelled: word.prefix(while: Self.isNamePart), under: parent) ?? label
            if let label, let earlier = unlabelled { _ = readValue(of: earlier.assignment, at: earlier.start, label) }
            unlabelled = nil
        } else if role != .describing {
            label = nil
            unlabelled = role == .value && assignment.startsItem ? (assignment, start) : nil
        }
        guard !naming.isPlain else { return 0 }
        if text[start...].first == UInt8(ascii: "*"),
            let anchored = anchors[Array(text[(start + 1)...].prefix(while: Self.isNamePart))]
        {
            _ = readValue(of: anchored.assignment, at: anchored.start, naming)
            return 0
        }
        let word: Slice<UnsafeBytes> = text[start...].prefix(96).prefix(while: Self.isNamePart)
        let isVariable: Bool = variables.contains(Array(word))
        let mayBeVariable: Bool =
            isVariable || (word.first == UInt8(ascii: "$") && text[word.endIndex...].first?.isAny(of: ",)") ?? false)
        if mayBeVariable, naming.suspicion == .always || naming.isMarked { names.mark(word) }
        guard !isVariable else { return 0 }
        return readValue(of: assignment, at: start, naming)
    }

    /// Passes over YAML's `&anchor` and `!!tag`, which are no part of the value.
    private mutating func afterAnchor(at start: Int, of assignment: Assignment) -> Int {
        guard assignment.indent != nil, text[assignment.separator] == ":",
            text[start...].starts(with: "&".utf8) || text[start...].starts(with: "!!".utf8)
        else { return start }
        let word: Slice<UnsafeBytes> = text[start...].prefix(64).drop { $0 == "&" || $0 == "!" }.prefix(
            while: Self.isNamePart)
        let next: Int = text[word.endIndex...].prefix { $0 == " " }.endIndex
        let endsLine: Bool = next == text.count || text[next].isJSONSpace
        // A password may start with `&` too, but then nothing follows it.
        guard !word.isEmpty, endsLine ? opensBlock(after: next, indent: assignment.indent ?? 0) : next > word.endIndex
        else { return start }
        anchors[Array(word)] = (assignment, next)
        return next
    }

    private func opensBlock(after lineEnd: Int, indent: Int) -> Bool {
        let first: Int = text[lineEnd...].prefix(while: \.isJSONSpace).endIndex
        return first - start(ofRunEndingAt: first, reach: indent + 1) { $0 == " " } > indent
    }

    private func startOfValue(of assignment: Assignment) -> Int {
        let next: Int = assignment.separator + 1
        guard !assignment.isInQuery else { return next }
        // `=>`, `==` and `:=`.
        let isLong: Bool = next < text.count && (text[next] == "=" || (text[next] == ">" && text[next - 1] == "="))
        return text[(isLong ? next + 1 : next)...].prefix { $0 == " " || $0 == "\t" }.endIndex
    }

    /// Reads `PASSWORD 'x'`, `--token a1b2c3` and "your password is hunter2", where only a space follows the name.
    private mutating func readMention(before start: Int) -> Int {
        guard start < text.count, start > 1, text[start - 2].isASCIILetter else { return 0 }
        let isQuoted: Bool = text[start] == "\"" || text[start] == "'"
        let word: Slice<UnsafeBytes> = text[start...].prefix(256).prefix {
            !$0.isJSONSpace && !$0.isAny(of: "\"<>=:\\")
        }
        let isName: Bool = word.endIndex < text.count && (text[word.endIndex] == "=" || text[word.endIndex] == ":")
        if text[start - 2].isAny(of: "ur"),
            [" -u ", " --user "].contains(where: { text[..<start].suffix($0.utf8.count).elementsEqual($0.utf8) })
        {
            let login: Slice<UnsafeBytes> = text[start...].dropFirst(isQuoted ? 1 : 0).prefix {
                !$0.isJSONSpace && !$0.isAny(of: "\"'")
            }
            found += LinkReader.values(inLogin: login)
        }
        guard isQuoted || (!isName && word.count >= 6 && word.contains(where: \.isASCIIDigit)) else { return 0 }
        let name: Range<Int> = name(endingAt: start - 1)
        let isSQL: Bool = text[name].lazy.map(\.lowercasedASCII).elementsEqual("identified".utf8)
        let naming: Naming = isSQL ? .password : Naming().child(names[text[name]])
        guard naming.suspicion == .always else { return 0 }
        guard isQuoted else {
            let range: Range<Int> = BareValue(text, style: .word).range(from: start)
            let isCode: Bool = naming.isPassword && text[range].allSatisfy(\.isASCIIDigit)
            found.append(NamedValue(range: range, naming: isCode ? naming : naming.weakened))
            return 0
        }
        // A quote with a space after it closes a string that ended in the name.
        guard start + 1 < text.count, !text[start + 1].isAny(of: " ,;)+") else { return 0 }
        _ = readQuoted(at: start, naming.isPassword ? naming : naming.weakened)
        return 0
    }

    func start(ofRunEndingAt end: Int, reach: Int, _ belongs: (UInt8) -> Bool) -> Int {
        var start: Int = end
        while start > max(0, end - reach), belongs(text[start - 1]) { start -= 1 }
        return start
    }

    static func isNamePart(_ byte: UInt8) -> Bool {
        byte.isASCIIAlphanumeric || byte == "_" || byte == "-" || byte == "." || byte == "$" || byte == "["
            || byte == "]"
    }
}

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
    }

    let text: UnsafeBytes
    let names: NameTable
    var found: [NamedValue] = []
    /// The brackets and indented blocks that are open under a secret name.
    var scopes: [(end: Int, naming: Naming)] = []
    /// What the assignment before this one named, if it was a label such as `name: password`.
    private var label: Naming?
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
        let end: Int = start(ofRunEndingAt: separator, reach: 40) { " \t\"'`]".utf8.contains($0) || $0 >= 0x80 }
        var first: Int = start(ofRunEndingAt: end, reach: 96, Self.isNamePart)
        guard first < end else { return nil }
        // `API Key` and `User Id` are one name each.
        if first > 1, text[first - 1] == " ", names[text[first..<end]].suspicion <= .ifToken,
            case let earlier = start(ofRunEndingAt: first - 1, reach: 32, \.isASCIILetter),
            names[text[earlier..<end]].suspicion == .always, names[text[earlier..<first]].suspicion != .always
        {
            first = earlier
        }
        let margin: Int = start(ofRunEndingAt: first, reach: 200) { " \t-\"'".utf8.contains($0) }
        let startsLine: Bool = margin == 0 || text[margin - 1] == "\n" || text[margin - 1] == "\r"
        let isInQuery: Bool =
            text[separator] == "=" && first > 0
            && ("?&#".utf8.contains(text[first - 1]) || text[..<first].suffix(5).elementsEqual("&amp;".utf8))
        return Assignment(
            name: first..<end, separator: separator, isInQuery: isInQuery, indent: startsLine ? first - margin : nil)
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
        let naming: Naming = (role == .value ? label : nil) ?? own
        let start: Int = startOfValue(of: assignment)
        if role == .label {
            let word: Slice<UnsafeBytes> = text[start...].prefix(66).drop(while: "\"'".utf8.contains)
            label = names.naming(labelled: word.prefix(while: Self.isNamePart), under: parent) ?? label
        } else if role != .describing {
            label = nil
        }
        guard !naming.isPlain || role == .errors else { return 0 }
        let word: Slice<UnsafeBytes> = text[start...].prefix(96).prefix(while: Self.isNamePart)
        guard !variables.contains(Array(word)) else {
            if naming.suspicion == .always || naming.isMarked { names.mark(word) }
            return 0
        }
        return readValue(of: assignment, at: start, naming)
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
            !$0.isJSONSpace && !"\"<>=:\\".utf8.contains($0)
        }
        let isName: Bool = word.endIndex < text.count && (text[word.endIndex] == "=" || text[word.endIndex] == ":")
        guard isQuoted || (!isName && word.count >= 6 && word.contains(where: \.isASCIIDigit)) else { return 0 }
        var name: Range<Int> = self.start(ofRunEndingAt: start - 1, reach: 64, Self.isNamePart)..<start - 1
        if ["is", "was", "by", "BY"].contains(where: { text[name].elementsEqual($0.utf8) }), name.lowerBound > 0 {
            name = self.start(ofRunEndingAt: name.lowerBound - 1, reach: 64, Self.isNamePart)..<name.lowerBound - 1
        }
        let isSQL: Bool = text[name].lazy.map(\.lowercasedASCII).elementsEqual("identified".utf8)
        let naming: Naming = Naming().child(isSQL ? SecretName("password") : names[text[name]])
        guard naming.suspicion == .always else { return 0 }
        guard isQuoted else {
            let range: Range<Int> = withoutClosingMarks(word.indices)
            let isCode: Bool = naming.isPassword && text[range].allSatisfy(\.isASCIIDigit)
            found.append(NamedValue(range: range, naming: isCode ? naming : naming.weakened))
            return 0
        }
        // A quote with a space after it closes a string that ended in the name.
        guard start + 1 < text.count, !" ,;)+".utf8.contains(text[start + 1]) else { return 0 }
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

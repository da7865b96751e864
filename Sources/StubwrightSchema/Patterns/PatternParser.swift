/// Reads ECMA-262 syntax, and the spellings of Java, Python and PCRE whose meaning is not in doubt.
struct PatternParser {
    /// Every later stage recurses over the tree, and even a debug build must fit a 512 KB stack.
    static let nestingLimit: Int = 32
    static let lengthLimit: Int = 200_000

    struct Flags {
        var ignoresCase: Bool = false
        var dotMatchesAll: Bool = false
        var isMultiline: Bool = false
    }

    let source: [Unicode.Scalar]
    var position: Int = 0
    var flags: Flags = Flags()
    /// Checked at the end, because a reference may come before its group.
    var references: [(name: String, position: Int)] = []
    private var syntax: PatternSyntax = PatternSyntax()
    private var setIndices: [PatternSet: Int] = [:]
    private var depth: Int = 0

    static func parse(_ source: String) throws(PatternError) -> PatternSyntax {
        guard source.utf8.count <= lengthLimit else {
            throw PatternError(reason: "it is longer than the limit of \(lengthLimit) bytes")
        }
        var parser = PatternParser(source: Array(source.unicodeScalars))
        let root: PatternNode = try parser.alternatives()
        guard parser.next == nil else { throw parser.error("')' closes no group", at: parser.position) }
        for reference in parser.references where parser.syntax.groups[reference.name] == nil {
            throw parser.error("a backreference names a group that does not exist", at: reference.position)
        }
        parser.syntax.root = root
        parser.syntax.hasBackreference = !parser.references.isEmpty
        return parser.syntax
    }

    private init(source: [Unicode.Scalar]) { self.source = source }

    // MARK: Structure

    private mutating func alternatives() throws(PatternError) -> PatternNode {
        var branches: [PatternNode] = []
        repeat {
            var terms: [PatternNode] = []
            while let scalar = next, scalar != "|", scalar != ")" {
                let firstGroup: Int = syntax.groupCount
                guard let atom = scalar == "(" ? try group() : try atom() else { continue }
                terms.append(try quantified(atom, groups: firstGroup..<syntax.groupCount, isGroup: scalar == "("))
            }
            branches.append(terms.count == 1 ? terms[0] : .sequence(terms))
        } while take("|")
        return branches.count == 1 ? branches[0] : .choice(branches)
    }

    private mutating func atom() throws(PatternError) -> PatternNode {
        let start: Int = position
        guard try quantifier() == nil else { throw error("'\(source[start])' has nothing to repeat", at: start) }
        position += 1
        switch source[start] {
        case "^": return .anchor(flags.isMultiline ? .lineStart : .textStart)
        case "$": return .anchor(flags.isMultiline ? .lineEnd : .textEnd)
        case ".": return node(PatternSet(ranges: flags.dotMatchesAll ? [] : PatternSet.lineBreaks, isNegated: true))
        case "[": return node(try characterClass())
        case "\\": return try escapedAtom()
        default: return node(source[start].value)
        }
    }

    private enum Opening {
        case plain
        case capture(Int)
        case look(PatternLookaround, behind: Bool)
    }

    /// Reads a group. Nil for `(?i)`, which only sets flags for the rest of the enclosing group.
    private mutating func group() throws(PatternError) -> PatternNode? {
        let start: Int = position
        let outerFlags: Flags = flags
        guard let opening = try opening() else { return nil }
        depth += 1
        guard depth <= Self.nestingLimit else { throw error("groups nest over \(Self.nestingLimit) deep", at: start) }
        let body: PatternNode = try alternatives()
        guard take(")") else { throw error("'(' is never closed", at: start) }
        depth -= 1
        flags = outerFlags
        switch opening {
        case .plain: return body
        case .capture(let group): return .capture(group: group, body)
        case .look(let kind, let behind): return .look(kind, behind: behind, body)
        }
    }

    private mutating func opening() throws(PatternError) -> Opening? {
        let start: Int = position
        position += 1
        guard take("?") else { return capture(named: nil) }
        if take("=") { return .look(.positive, behind: false) }
        if take("!") { return .look(.negative, behind: false) }
        if take("<=") { return .look(.positive, behind: true) }
        if take("<!") { return .look(.negative, behind: true) }
        if take(">") { return .look(.atomic, behind: false) }
        if take("<") || take("P<") { return capture(named: try groupName()) }
        var turnsOn = true
        while !take(":") {
            if position > start + 2, take(")") { return nil }
            switch next {
            case "i": flags.ignoresCase = turnsOn
            case "s": flags.dotMatchesAll = turnsOn
            case "m": flags.isMultiline = turnsOn
            case "u": break
            case "-" where turnsOn: turnsOn = false
            default: throw error("'(?' starts a kind of group or a flag that is not supported", at: start)
            }
            position += 1
        }
        return .plain
    }

    private mutating func capture(named name: String?) -> Opening {
        let group: Int = syntax.groupCount
        syntax.groupCount += 1
        syntax.groups[String(group + 1)] = [group]
        if let name { syntax.groups[name, default: []].append(group) }
        return .capture(group)
    }

    /// Reads through the closing `>`. A name cannot start with a digit, so it never collides with a group's number.
    mutating func groupName() throws(PatternError) -> String {
        let start: Int = position
        let name: String = take { $0 == "$" || $0 == "-" || $0.properties.isIDContinue }
        guard let first = name.first, !first.isNumber, take(">") else {
            throw error("a group name must be an identifier that ends with '>'", at: start)
        }
        return name
    }

    // MARK: Quantifiers

    private mutating func quantified(_ atom: PatternNode, groups: Range<Int>, isGroup: Bool) throws(PatternError)
        -> PatternNode
    {
        let start: Int = position
        guard var rule = try quantifier() else { return atom }
        if !isGroup, case .anchor = atom { throw error("'\(source[start])' has nothing to repeat", at: start) }
        rule.groups = groups
        if take("+") { return .look(.atomic, behind: false, .repetition(rule, atom)) }
        rule.isGreedy = !take("?")
        return .repetition(rule, atom)
    }

    /// Reads a quantifier. A `{` that starts no count is left unread, so that it stands for itself.
    private mutating func quantifier() throws(PatternError) -> PatternRepeat? {
        if take("*") { return PatternRepeat(least: 0, most: PatternRepeat.unbounded) }
        if take("+") { return PatternRepeat(least: 1, most: PatternRepeat.unbounded) }
        if take("?") { return PatternRepeat(least: 0, most: 1) }
        let start: Int = position
        guard take("{") else { return nil }
        let least: Int? = number()
        let most: Int? = take(", ") || take(",") ? number() : least
        guard least != nil || most != nil, take("}") else {
            position = start
            return nil
        }
        let rule = PatternRepeat(least: least ?? 0, most: most ?? PatternRepeat.unbounded)
        guard rule.least <= rule.most else { throw error("the counts in '{…}' are out of order", at: start) }
        return rule
    }

    // MARK: Reading

    var next: Unicode.Scalar? { position < source.count ? source[position] : nil }

    mutating func take(_ text: StaticString) -> Bool {
        let count: Int = text.utf8CodeUnitCount
        guard position + count <= source.count else { return false }
        for index in 0..<count where source[position + index].value != UInt32(text.utf8Start[index]) { return false }
        position += count
        return true
    }

    mutating func take(upTo limit: Int = .max, while belongs: (Unicode.Scalar) -> Bool) -> String {
        var text = ""
        let start: Int = position
        while position - start < limit, let scalar = next, belongs(scalar) {
            text.unicodeScalars.append(scalar)
            position += 1
        }
        return text
    }

    mutating func number() -> Int? {
        let digits: String = take { ("0"..."9").contains($0) }
        return digits.isEmpty ? nil : min(Int(digits) ?? .max, PatternRepeat.unbounded)
    }

    mutating func node(_ scalar: UInt32) -> PatternNode { node(PatternSet(ranges: [scalar...scalar])) }

    mutating func node(_ members: PatternSet) -> PatternNode {
        var set: PatternSet = members
        set.ignoresCase = flags.ignoresCase
        set.normalize()
        if let known = setIndices[set] { return .character(set: known) }
        setIndices[set] = syntax.sets.count
        syntax.sets.append(set)
        return .character(set: syntax.sets.count - 1)
    }

    func error(_ reason: String, at position: Int) -> PatternError {
        PatternError(reason: "\(reason) (character \(position + 1))")
    }
}

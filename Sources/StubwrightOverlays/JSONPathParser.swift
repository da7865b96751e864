import StubwrightDocument

/// Reads RFC 9535's grammar. After a dot it also takes `200` and `x-logo`, which overlays are full of and which can
/// mean only one thing.
struct JSONPathParser {
    private static let deepest: Int = 32

    private let text: [UInt8]
    private var position: Int = 0
    private var depth: Int = 0

    static func parse(_ query: String) throws(PathFault) -> JSONPath {
        var parser = JSONPathParser(text: Array(query.trimmed.utf8))
        guard parser.take("$") else { throw parser.expected("$, with which a JSONPath starts") }
        let path: JSONPath = try parser.segments(isRelative: false)
        guard let stray = parser.next else { return path }
        throw stray == "~" || stray == "^"
            ? PathFault(reason: "\(Unicode.Scalar(stray)) is not part of RFC 9535 JSONPath")
            : parser.expected(". or [; a name with punctuation is written as ['name']")
    }

    private var next: UInt8? { position < text.count ? text[position] : nil }

    private func expected(_ what: String) -> PathFault {
        let place: String = next == nil ? "its end" : String(decoding: text[position...], as: UTF8.self).quoted
        return PathFault(reason: "at \(place), expected \(what)")
    }

    private mutating func skipSpace() {
        while next?.isJSONSpace == true { position += 1 }
    }

    /// Takes `sign` if it comes next, after any space.
    private mutating func take(_ sign: String) -> Bool {
        skipSpace()
        guard text[position...].starts(with: sign.utf8) else { return false }
        position += sign.utf8.count
        return true
    }

    private mutating func require(_ sign: String) throws(PathFault) {
        guard take(sign) else { throw expected(sign) }
    }

    private mutating func run(of isPart: (UInt8) -> Bool) -> String {
        let bytes: ArraySlice<UInt8> = text[position...].prefix(while: isPart)
        position += bytes.count
        return String(decoding: bytes, as: UTF8.self)
    }

    private mutating func segments(isRelative: Bool) throws(PathFault) -> JSONPath {
        var path = JSONPath(isRelative: isRelative, segments: [])
        while true {
            let offset: Int = position
            let descends: Bool = take("..")
            var selectors: [JSONPath.Selector] = []
            if take("[") {
                repeat { selectors.append(try selector()) } while take(",")
                try require("]")
            } else if descends || take(".") {
                let name: String = run { $0.isASCIIAlphanumeric || $0 == "_" || $0 == "-" || $0 >= 0x80 }
                guard !name.isEmpty || take("*") else {
                    throw expected("a name; one with punctuation is written as ['/users/{id}'], with no dot")
                }
                selectors = [name.isEmpty ? .wildcard : .name(name)]
            } else {
                return path
            }
            path.segments.append(JSONPath.Segment(selectors: selectors, descends: descends, offset: offset))
        }
    }

    private mutating func selector() throws(PathFault) -> JSONPath.Selector {
        if take("*") { return .wildcard }
        if take("?") { return .filter(try alternatives()) }
        if let name = try string() { return .name(name) }
        let start: Int? = try integer()
        guard take(":") else {
            guard let start else { throw expected("a name in quotes, an index, a slice, * or a ?filter") }
            return .index(start)
        }
        let end: Int? = try integer()
        return .slice(start: start, end: end, step: take(":") ? try integer() ?? 1 : 1)
    }

    private mutating func integer() throws(PathFault) -> Int? {
        skipSpace()
        let digits: String = run { $0.isASCIIDigit || $0 == "-" }
        guard !digits.isEmpty else { return nil }
        guard let value = Int(digits), String(value) == digits, Int64(value).magnitude < 1 << 53 else {
            throw PathFault(reason: "\(digits.quoted) is not an index")
        }
        return value
    }

    /// Respells the string as JSON's, whose escapes are the same.
    private mutating func string() throws(PathFault) -> String? {
        skipSpace()
        guard let quote = next, quote == "'" || quote == "\"" else { return nil }
        var json: [UInt8] = [0x22]
        position += 1
        while let byte = next, byte != quote {
            position += 1
            if byte == "\\", let escaped = next {
                json += escaped == "'" ? [escaped] : [byte, escaped]
                position += 1
            } else {
                json += byte == "\"" ? [0x5C, byte] : [byte]
            }
        }
        guard next == quote else { throw expected("a closing quote") }
        position += 1
        guard let value = try? Document.parse(json: Source(path: "", bytes: json + [0x22])).root.string else {
            throw PathFault(reason: "a string has a faulty escape or a control character")
        }
        return value
    }

    private mutating func alternatives() throws(PathFault) -> JSONPath.Test {
        var choices: [JSONPath.Test] = []
        repeat {
            var parts: [JSONPath.Test] = []
            repeat { parts.append(try test()) } while take("&&")
            choices.append(.all(parts))
        } while take("||")
        return .any(choices)
    }

    private mutating func deepen() throws(PathFault) {
        depth += 1
        guard depth <= Self.deepest else { throw PathFault(reason: "it nests more than \(Self.deepest) levels deep") }
    }

    private mutating func test() throws(PathFault) -> JSONPath.Test {
        try deepen()
        defer { depth -= 1 }
        if take("!") { return .not(try test()) }
        if take("(") {
            let inner: JSONPath.Test = try alternatives()
            try require(")")
            return inner
        }
        for name in ["match(", "search("] where take(name) {
            let subject: JSONPath.Operand = try operand()
            try require(",")
            let pattern: JSONPath.Operand = try operand()
            try require(")")
            return .matches(subject, pattern: pattern, isWhole: name == "match(")
        }
        let start: Int = position
        if let path = try query(), next.map("=!<>".utf8.contains) != true { return .exists(path) }
        position = start
        let left: JSONPath.Operand = try operand()
        if take("=~") { throw PathFault(reason: "=~ is not part of RFC 9535 JSONPath; use match() or search()") }
        if take("===") || take("!==") { throw PathFault(reason: "values are compared with == and !=") }
        for comparison in JSONPath.Comparison.allCases where take(comparison.rawValue) {
            return .compare(left, comparison, try operand())
        }
        throw expected("a comparison such as ==")
    }

    private mutating func query() throws(PathFault) -> JSONPath? {
        if take("@") { return try segments(isRelative: true) }
        return take("$") ? try segments(isRelative: false) : nil
    }

    private mutating func operand() throws(PathFault) -> JSONPath.Operand {
        try deepen()
        defer { depth -= 1 }
        if let path = try query() {
            guard path.isSingular else {
                throw PathFault(reason: "a query that is compared may use only names and indexes")
            }
            return .value(path)
        }
        let start: Int = position
        let word: String =
            try string().map { JSON.string($0).text() } ?? run { $0.isASCIIAlphanumeric || "_+-.".utf8.contains($0) }
        if !word.isEmpty, take("(") { return try call(word) }
        guard let literal = try? Document.parse(json: word, path: "").root else {
            position = start
            throw expected("a query that starts with @ or $, a string in quotes, a number, true, false or null")
        }
        return .literal(literal)
    }

    private mutating func call(_ function: String) throws(PathFault) -> JSONPath.Operand {
        let result: JSONPath.Operand
        switch function {
        case "length": result = .length(try operand())
        case "count", "value":
            guard let path = try query() else { throw expected("a query") }
            result = function == "count" ? .count(path) : .value(path)
        default:
            throw PathFault(
                reason: "\(function)() gives no value here; length, count and value do, and match and search are tests")
        }
        try require(")")
        return result
    }
}

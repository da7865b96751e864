import StubwrightDocument
import StubwrightSchema

/// What stands between a template's braces. OpenAPI has only a name there, but generators copy their router's syntax.
struct TemplateVariable: Hashable, Sendable {
    /// What a value may be.
    enum Values: Hashable, Sendable {
        case segment
        /// Any text, slashes included.
        case path
        /// What matches the whole of a regular expression that the braces give.
        case routed(String)
        /// The same for a schema's `pattern` that demands slashes. Reporting a misfit is then the schema's job.
        case declared(String)
    }

    /// As written, without the braces.
    let text: String
    private(set) var name: String
    private(set) var values: Values = .segment
    /// Whether a path may lack the variable's segment.
    private(set) var isOptional: Bool = false

    /// The types that ASP.NET, Starlette, Flask and Django give a variable.
    private static let types: [String: Values] = [
        "path": .path, "int": .routed("[-+]?[0-9]+"), "long": .routed("[-+]?[0-9]+"), "alpha": .routed("[A-Za-z]+"),
        "bool": .routed("(?i:true|false)"), "guid": .routed("[{(]?[-0-9A-Fa-f]{32,36}[)}]?"),
        "uuid": .routed("[-0-9A-Fa-f]{32,36}"), "float": .segment, "str": .segment, "string": .segment,
    ]

    private static let otherConstraints: Set<String> = [
        "min", "max", "range", "length", "minlength", "maxlength", "regex", "required", "datetime", "decimal", "double",
        "file", "nonfile", "exists", "slug", "apiversion",
    ]

    init(_ text: String) {
        self.text = text
        name = text
        guard text.utf8.contains(where: { $0.isAny(of: "*+?:=<.;/{ ") }) else { return }
        var rest: Substring = text.trimmed[...]
        // Postman doubles the braces.
        if rest.first == "{", rest.last == "}" { rest = rest.dropFirst().dropLast() }
        let lead: Substring = rest.prefix { "*+.;/".contains($0) }
        let word: Substring = rest[lead.endIndex...].prefix { !"*+?:=<".contains($0) }
        let tail = String(rest[word.endIndex...])
        name = String(word.hasSuffix("...") ? word.dropLast(3) : word).trimmed
        isOptional = lead == "/"
        if lead.contains("*") || word.hasSuffix("...") || (tail.first == "*" && lead != "." && lead != ";") {
            takeRestOfPath()
        } else if lead == "+" || tail == "+" {
            values = .path
        } else if tail.first == "=" {
            read(resourceName: String(tail.dropFirst()))
        } else if tail.first == ":" {
            read(constraint: String(tail.dropFirst()).trimmed)
        } else if let close = tail.lastIndex(of: ">") {
            read(expression: String(tail[..<close].dropFirst()))
            isOptional = isOptional || tail[close...].hasPrefix(">?")
        } else if tail.first == "?" {
            isOptional = true
        }
        if name.isEmpty { name = text }
    }

    /// Where the braces that open at `start` close, past any that a regular expression has inside them.
    static func end(in text: [UInt8], from start: Int) -> Int? {
        var depth = 0
        for index in start..<text.count where index == start || text[index - 1] != "\\" {
            depth += text[index] == "{" ? 1 : text[index] == "}" ? -1 : 0
            if depth == 0 { return index }
        }
        return nil
    }

    /// A regular expression for a value, in a path whose escapes are undone except for `%2F` and `%3F`.
    var expression: String {
        switch values {
        case .segment: "[^/?]+"
        case .path: "[^?]+"
        case .routed(let expression), .declared(let expression): "(?:\(expression))"
        }
    }

    /// Takes what the variable's parameter says about slashes, unless the braces have spoken.
    mutating func read(_ parameter: Node, in contract: Contract) {
        guard values == .segment else { return }
        var holders: [Node] = [parameter] + [parameter["schema"]].compactMap { $0 }
        holders += holders.dropFirst().flatMap { [$0] + ($0["allOf"]?.items ?? []) }
            .compactMap { try? contract.resolve($0) }
        if holders.contains(where: { ($0["x-multi-segment"] ?? $0["x-ms-skip-url-encoding"])?.bool == true }) {
            values = .path
        }
        for pattern in holders.compactMap({ $0["pattern"]?.string })
        where values == .segment && pattern.utf8.contains(UInt8(ascii: "/")) {
            guard let extent = PatternExtent(pattern), extent.slashes.lowerBound > 0 else { continue }
            // `^refs/` gives only the start of a value, while grpc-gateway gives the whole with no anchor at all.
            let isOpen: Bool = !pattern.hasSuffix("$") && (pattern.hasPrefix("^") || pattern.hasSuffix("/"))
            let bare: String = RouteExpression.withoutAnchors(pattern)
            values = .declared(isOpen ? "(?:\(bare))[^?]*" : bare)
        }
    }

    private mutating func takeRestOfPath() {
        values = .path
        isOptional = true
    }

    /// gRPC's `shelves/*/books/**`. With neither a star nor a slash, it is as likely ASP.NET's default value.
    private mutating func read(resourceName: String) {
        guard resourceName != "**" else { return takeRestOfPath() }
        guard resourceName != "*", resourceName.utf8.contains(where: { $0.isAny(of: "*/") }) else { return }
        let segments: [String] = resourceName.split(atEach: "/").map {
            $0 == "*" ? "[^/?]+" : $0 == "**" ? "[^?]*" : RouteExpression.escaped($0)
        }
        values = .routed(segments.joined(separator: "/").replacing(each: "/[^?]*", with: "(?:/[^?]*)?"))
    }

    /// A list of words, as in `int:min(1)?`, or else a regular expression.
    private mutating func read(constraint: String) {
        guard constraint != "*", constraint != "**" else { return takeRestOfPath() }
        let word = String(constraint.prefix { $0.isLetter || $0.isNumber || $0 == "_" })
        let isKnown: Bool = Self.types[word.lowercased()] != nil || Self.otherConstraints.contains(word.lowercased())
        // `v(1|2)` and `users?` are regular expressions, though `min(1)` and `int?` are not.
        guard !word.isEmpty,
            constraint.dropFirst(word.count).first.map({ (isKnown ? ":(?=" : ":=").contains($0) }) ?? true
        else {
            return read(expression: constraint)
        }
        var type: Values? = Self.types[word.lowercased()]
        // Flask and Django put the type first.
        if type == nil, word == constraint, let leading = Self.types[name] {
            type = leading
            name = word
        }
        values = type ?? .segment
        isOptional = isOptional || constraint.hasSuffix("?") || constraint.dropFirst(word.count).first == "="
    }

    private mutating func read(expression: String) {
        let bare: String = RouteExpression.withoutAnchors(expression)
        if bare == ".*" {
            takeRestOfPath()
        } else if bare == ".+" {
            values = .path
        } else if !bare.isEmpty, PatternExtent(bare) != nil {
            values = .routed(bare)
        }
    }
}

extension Parameter {
    /// Whether this path parameter says that its value may hold slashes.
    package func spansSegments(in contract: Contract) -> Bool {
        var variable = TemplateVariable("")
        variable.read(node, in: contract)
        return variable.values != .segment
    }
}

import StubwrightDocument

/// The kinds of value that keywords take.
extension KeywordReader {
    func schema(_ value: Node) -> Schema { compiler.subschema(at: value.cursor, in: value.document) }

    /// Reads a list of schemas. A lone schema stands for a list of one: the dash is easy to forget in YAML.
    func schemas(_ value: Node) throws(Finding) -> List<Schema> {
        guard value.kind == .array || value.kind == .object else { throw mustBe("a list of schemas", value) }
        return compiler.arena.store((value.kind == .array ? value.items : [value]).map(schema))
    }

    static func flag(_ value: Node) -> Bool? { value.bool ?? value.string.flatMap { Bool($0) } }

    func flag(_ value: Node) throws(Finding) -> Bool {
        guard let flag = Self.flag(value) else { throw mustBe("true or false", value) }
        return flag
    }

    /// Reads a number, even one in quotes.
    func number(_ value: Node) throws(Finding) -> UnsafeBytes {
        if value.kind == .number { return value.cursor.text }
        guard let text = value.string, let parsed = try? Document.parse(json: text),
            parsed.root.kind == .number
        else { throw mustBe("a number", value) }
        return compiler.own(parsed).root.cursor.text
    }

    func count(_ value: Node) throws(Finding) -> Int {
        let count = Number(try number(value))
        guard count.isInteger, count.sign >= 0 else { throw mustBe("a whole number, 0 or more", value) }
        return count.int64.map { Int(clamping: $0) } ?? .max
    }

    func types(_ value: Node) throws(Finding) -> TypeSet {
        if let type = TypeSet(named: value.cursor.text) { return type }
        guard value.kind != .array || value.count > 0 else { throw mustBe("a name", value) }
        var types: TypeSet = []
        for item in value.kind == .array ? value.items : [value] {
            guard let name = item.kind == .null ? "null" : item.string else { throw mustBe("a name", value) }
            if let known = name.lowercased().withUTF8Bytes(TypeSet.init(named:)) {
                types.formUnion(known)
            } else if name == "any" || (name == "file" && resource.dialect.isOpenAPI) {
                types = .any
            } else {
                let names: [String] = TypeSet.names.map(\.name.description)
                let near: String? =
                    names.first { $0.hasPrefix(name) && !name.isEmpty } ?? Spelling.suggestion(for: name, among: names)
                let hint: String = near.map { "did you mean \($0.quoted)?" } ?? "use \(names.listed("or"))"
                throw Finding(.invalidSchema, "\(name.quoted) is not a type; \(hint)", at: item)
            }
        }
        return types
    }

    func mustBe(_ expectation: String, _ value: Node) -> Finding {
        Finding(.invalidSchema, "\(value.key?.brief ?? "this") must be \(expectation), not \(value.brief)", at: value)
    }
}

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

/// Constraints that their author expects to hold, but that have no effect.
extension KeywordReader {
    func noteIfMisspelled(_ key: Cursor, in log: SchemaAudit.Log) {
        if key.successor.kind == .object, let slip = misplacedSchema(under: key) {
            return log.slips.append(slip)
        }
        guard !key.text.equals("description"), !log.harmlessKeys.contains(key.text.fingerprint) else { return }
        let name: String = key.text.string
        let folded: [UInt8] = Spelling.fold(name)
        let limit: Int = folded.count >= 7 ? 1 : 0
        let near: (keyword: Keyword, folded: [UInt8])? = Self.spellings.first {
            Spelling.distance(folded, $0.folded, limit: limit) != nil
                || ($0.keyword == .xEncrypted && ["x-encrypt", "x-encryption"].contains(name))
        }
        guard let near, name != "definition" else {
            log.harmlessKeys.insert(key.text.fingerprint)
            return
        }
        let message =
            "\(name.quoted) is not a keyword and has no effect; did you mean \(near.keyword.rawValue.quoted)?"
        log.slips.append(Finding(.ignoredKeyword, message, at: node.document.node(key).location, cause: name))
    }

    /// A property that has slipped out of `properties`, or a whole response where its schema belongs.
    private func misplacedSchema(under key: Cursor) -> Finding? {
        let holdsData: Bool = key.text.starts(with: "x-".utf8) || Self.annotations.contains(where: key.text.equals)
        guard !holdsData, node.index != 0 else { return nil }
        let isWrapper: Bool = key.text.equals("schema") || key.text.equals("content")
        let isSchema: Bool =
            key.successor["$ref"]?.kind == .string || key.successor["type"].flatMap { TypeSet(named: $0.text) } != nil
        guard isSchema || (isWrapper && key.successor.keys.contains { $0.successor["schema"] != nil }) else {
            return nil
        }
        let advice: String = isWrapper ? "only the schema in it belongs here" : "does it belong under \"properties\"?"
        return Finding(
            .ignoredKeyword, "\(key.text.string.quoted) is not a keyword and has no effect; \(advice)",
            at: node.document.node(key).location, cause: advice)
    }

    /// Notes the keywords of an object on an array, or the other way round, which leave all its contents unchecked.
    func noteIdleKeywords(in log: SchemaAudit.Log) {
        let isMeantForItems: Bool = keywords.types == .array && keywords.items == nil && keywords.declaredCount > 0
        let isMeantAsArray: Bool = keywords.types == .object && keywords.items != nil && keywords.declaredCount == 0
        guard isMeantForItems || isMeantAsArray, let idle = node[isMeantForItems ? "properties" : "items"] else {
            return
        }
        let message: String =
            isMeantForItems
            ? "\"properties\" has no effect on an array; does it belong under \"items\"?"
            : "\"items\" has no effect on an object; should the type be \"array\"?"
        log.slips.append(Finding(.ignoredKeyword, message, at: idle.keyLocation, cause: message))
    }

    func noteIgnoredSibling(_ keyword: Keyword, _ value: Node) {
        let isHarmless: Bool = [.type, .format, .readOnly, .discriminator, .defs, .definitions].contains(keyword)
        guard let log = compiler.auditLog, !isHarmless, value.bool != false else { return }
        let message =
            "\(keyword.rawValue.quoted) has no effect beside a $ref in this version; put the $ref under allOf"
        log.slips.append(Finding(.ignoredKeyword, message, at: value.keyLocation, cause: "beside a $ref"))
    }

    private static let annotations: [StaticString] = ["example", "examples", "default", "xml", "externalDocs"]
    private static let spellings: [(keyword: Keyword, folded: [UInt8])] = Keyword.allCases.map {
        ($0, Spelling.fold($0.rawValue))
    }
}

import StubwrightDocument

/// Reads one schema object. A harmless slip is read as it was meant; a keyword that makes no sense is a defect.
struct KeywordReader {
    let node: Node
    let compiler: Compiler
    let resource: Resource
    var keywords: Keywords = Keywords()

    init(_ node: Node, compiler: Compiler) {
        self.node = node
        self.compiler = compiler
        resource = compiler.resource(containing: node)
    }

    mutating func read() throws(Finding) {
        if node.kind == .object {
            try readKeywords()
        } else if node.kind != .null {
            guard let passes = Self.flag(node) else {
                let isInner: Bool =
                    node.parent?.key?.string == "properties" && node.key.flatMap { Keyword($0.cursor.text) } != nil
                let hint: String = isInner ? "; does this keyword belong beside \"properties\"?" : ""
                throw Finding(.invalidSchema, "a schema must be an object, not \(node.brief)\(hint)", at: node)
            }
            keywords.isNever = !passes
        }
        if !resource.dynamicAnchors.isEmpty { keywords.scope = .passUnretained(resource) }
        keywords.planWork()
    }

    private mutating func readKeywords() throws(Finding) {
        try requireUniqueKeys(in: node)
        let dialect: Dialect = resource.dialect
        let isOnlyReference: Bool = dialect.ignoresReferenceSiblings && node.cursor["$ref"] != nil
        let asserts: Bool = compiler.assertsValidation(in: resource)
        var hasProperties = false
        var value: Node = node
        for key in node.cursor.keys {
            guard let keyword = Keyword(key.text) else {
                try refuseMisspelledEncryption(key)
                if !isOnlyReference, key.text.equals("contentMediaType") { readContent() }
                continue
            }
            value.cursor = key.successor
            if keyword == .writeOnly, value.cursor.isTrue { keywords.isSecret = true }
            if keyword == .format, value.cursor.text.equals("password") { keywords.isSecret = true }
            guard keyword.year <= dialect.year, asserts || !keyword.isAssertion else { continue }
            guard !isOnlyReference || keyword.standsBesideReference else { continue }
            // YAML reads a keyword with nothing after it as null.
            guard value.kind != .null || [.const, .type, .ref, .xEncrypted].contains(keyword) else { continue }
            hasProperties = hasProperties || keyword == .properties || keyword == .required
            try read(keyword, value)
        }
        if hasProperties { try readProperties(withRequired: asserts) }
        if keywords.types.contains(.string), keywords.types != .string, dialect.isOpenAPI { readTypeFromFormat() }
    }

    private mutating func read(_ keyword: Keyword, _ value: Node) throws(Finding) {
        switch keyword {
        case .ref: keywords.reference = try compiler.target(of: value, in: resource)
        case .dynamicRef: try readDynamicReference(value, anchor: value.string?.split(atFirst: "#").after)
        case .recursiveRef: try readRecursiveReference(value)
        case .type: keywords.types = try types(value)
        case .const: keywords.constant = value.cursor
        case .enum: try readEnumeration(value)
        case .format: readFormat(value)
        case .pattern:
            guard value.kind == .string || value.kind == .number else { throw mustBe("a string", value) }
            keywords.pattern = try compiler.pattern(value)
        case .minLength: keywords.length.least = try count(value)
        case .maxLength: keywords.length.most = try count(value)
        case .minimum, .maximum, .exclusiveMinimum, .exclusiveMaximum, .multipleOf: try readBound(keyword, value)
        case .prefixItems: keywords.prefixItems = try schemas(value)
        case .items where value.kind == .array: keywords.prefixItems = try schemas(value)
        case .items: keywords.items = schema(value)
        case .additionalItems: if node["items"]?.kind == .array { keywords.items = schema(value) }
        case .unevaluatedItems: keywords.unevaluatedItems = schema(value)
        case .minItems: keywords.itemCount.least = try count(value)
        case .maxItems: keywords.itemCount.most = try count(value)
        case .uniqueItems: keywords.hasUniqueItems = try flag(value)
        case .contains: keywords.contains = schema(value)
        case .minContains: keywords.containsCount.least = try count(value)
        case .maxContains: keywords.containsCount.most = try count(value)
        case .patternProperties: try readPatternProperties(value)
        case .additionalProperties: keywords.additionalProperties = schema(value)
        case .unevaluatedProperties: keywords.unevaluatedProperties = schema(value)
        case .propertyNames: keywords.propertyNames = schema(value)
        case .minProperties: keywords.propertyCount.least = try count(value)
        case .maxProperties: keywords.propertyCount.most = try count(value)
        case .dependencies, .dependentRequired, .dependentSchemas: try readDependencies(value)
        case .allOf: keywords.allOf = try schemas(value)
        case .anyOf: keywords.anyOf = try schemas(value)
        case .oneOf: keywords.oneOf = try schemas(value)
        case .not: keywords.not = schema(value)
        case .if: keywords.condition = schema(value)
        case .then: keywords.then = schema(value)
        case .else: keywords.otherwise = schema(value)
        case .nullable: if resource.dialect == .openAPI30 { keywords.isNullable = try flag(value) }
        case .xNullable: if resource.dialect == .swagger2 { keywords.isNullable = try flag(value) }
        case .readOnly: keywords.isReadOnly = try flag(value)
        case .writeOnly: keywords.isWriteOnly = try flag(value)
        case .discriminator:
            guard compiler.registry.dialect.isOpenAPI else { return }
            // Swagger 2.0 gives the name alone.
            keywords.discriminatingProperty = (value.kind == .string ? value : value["propertyName"])?.cursor
        case .xMessage:
            guard value.kind == .string else { throw mustBe("a string", value) }
            keywords.message = value.cursor
        case .xEncrypted:
            keywords.encryption = value.cursor
            keywords.isSecret = true
        case .contentSchema: readContent()
        case .properties, .required, .defs, .definitions: break
        }
    }

    private mutating func readDynamicReference(_ value: Node, anchor: String?) throws(Finding) {
        let fallback: Schema = try compiler.target(of: value, in: resource)
        let isDynamic: Bool = anchor.flatMap { compiler.resource(containing: fallback.node).dynamicAnchors[$0] } != nil
        keywords.dynamicReference = (fallback, isDynamic ? anchor?.withUTF8Bytes(compiler.arena.copy) : nil)
    }

    /// Reads `$recursiveRef`. Outside 2019-09, authors use it to mean the enclosing schema that has `$recursiveAnchor`.
    private mutating func readRecursiveReference(_ value: Node) throws(Finding) {
        guard resource.dialect != .draft2019 else { return try readDynamicReference(value, anchor: "") }
        let anchor: Node? = sequence(first: node, next: \.parent).first { $0["$recursiveAnchor"]?.bool == true }
        keywords.dynamicReference = anchor.map { (compiler.schema(at: $0), nil) }
    }

    private mutating func readEnumeration(_ value: Node) throws(Finding) {
        guard value.kind == .array else { throw mustBe("an array", value) }
        keywords.enumeration = value.cursor
        guard compiler.evaluates else { return }
        keywords.enumerated = KeyTable(capacity: value.count, in: compiler.arena)
        for item in value.cursor.items where item.kind == .string {
            keywords.enumerated.insert(item.text, index: Int(Kind.string.rawValue))
        }
        for item in value.cursor.items where item.kind == .number {
            keywords.enumerated.insert(item.text, index: Int(Kind.number.rawValue))
        }
    }

    private mutating func readFormat(_ value: Node) {
        switch value.string ?? "" {
        case "int32": keywords.integerBits = 32
        case "int64": keywords.integerBits = 64
        case let name: keywords.format = Format(rawValue: name)
        }
    }

    /// ASP.NET Core adds a `pattern` to a number, for the strings that it would accept too. In OpenAPI 3.0, which has no
    /// list of types, it then leaves out the type.
    private mutating func readTypeFromFormat() {
        let type: TypeSet
        switch node.cursor["format"]?.text.string {
        case "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64": type = .integer
        case "float", "double": type = .number
        default: return
        }
        guard keywords.types == .any else {
            keywords.isSentAsNumber = node["pattern"]?.string?.hasPrefix(#"^-?(?:0|[1-9]\d*)"#) == true
            return
        }
        // Another schema for the same value may give the type, as Google's APIs do with strings for `int64`.
        let place: Keyword? = (node.itemIndex == nil ? node : node.parent)?.key.flatMap { Keyword($0.cursor.text) }
        let others: [Keyword] = [.type, .ref, .enum, .const, .allOf, .anyOf, .oneOf]
        guard others.allSatisfy({ node[$0.rawValue] == nil }), ![.allOf, .not, .if, .then, .else].contains(place),
            node.itemIndex == nil || node.parent?.parent?["type"] == nil
        else { return }
        keywords.types = keywords.pattern == nil ? type : type.union(.string)
        keywords.isSentAsNumber = true
    }

    /// Reads a minimum or a maximum. Draft 4's exclusive flags and the later exclusive numbers are both understood,
    /// whatever the dialect.
    private mutating func readBound(_ keyword: Keyword, _ value: Node) throws(Finding) {
        let isLower: Bool = keyword == .minimum || keyword == .exclusiveMinimum
        var isExclusive: Bool = keyword == .exclusiveMinimum || keyword == .exclusiveMaximum
        if isExclusive, Self.flag(value) != nil { return }
        if keyword != .multipleOf, value.string?.lowercased() == (isLower ? "-.inf" : ".inf") { return }
        isExclusive = isExclusive || node[isLower ? "exclusiveMinimum" : "exclusiveMaximum"].flatMap(Self.flag) == true
        let text: UnsafeBytes = try number(value)
        let bound = Keywords.Bound(
            number: Number(text), text: text, source: value.cursor, isExclusive: isExclusive)
        if keyword == .multipleOf {
            guard bound.number.sign > 0 else { throw mustBe("greater than 0", value) }
            keywords.multipleOf = bound
        } else if isLower {
            keywords.minimum = bound.stricter(than: keywords.minimum, towards: 1)
        } else {
            keywords.maximum = bound.stricter(than: keywords.maximum, towards: -1)
        }
    }
}

extension Keywords.Bound {
    fileprivate func stricter(than other: Self?, towards sign: Int) -> Self {
        guard let other else { return self }
        let order: Int = number.compare(to: other.number).signum()
        return order == sign || (order == 0 && isExclusive) ? self : other
    }
}

extension Keywords {
    fileprivate mutating func planWork() {
        let free = CountRange()
        if format != nil || pattern != nil || length != free { constrainedKinds.insert(.string) }
        if minimum != nil || maximum != nil || multipleOf != nil || integerBits != nil {
            constrainedKinds.insert(.number)
        }
        if items != nil || !prefixItems.isEmpty || contains != nil || hasUniqueItems || itemCount != free {
            constrainedKinds.insert(.array)
        }
        if !properties.isEmpty || looksAtEveryKey || propertyCount != free {
            constrainedKinds.insert(.object)
        }
        if isNullable { types.insert(.null) }
        if constant != nil || enumeration != nil || encryption != nil { work.insert(.values) }
        if isNever || isReadOnly || isWriteOnly || message != nil || unevaluatedItems != nil
            || unevaluatedProperties != nil || isBase
        {
            work.insert(.rare)
        }
        if dynamicReference != nil || !allOf.isEmpty || anyOf != nil || oneOf != nil || not != nil || condition != nil
            || !dependencies.isEmpty
        {
            work.insert(.applicators)
        }
        if work.isEmpty, constrainedKinds.isEmpty, types == .any, !isNullable, scope == nil { alias = reference }
        if reference != nil { work.insert(.applicators) }
        if isNullable, !work.isEmpty { work.insert(.rare) }
    }
}

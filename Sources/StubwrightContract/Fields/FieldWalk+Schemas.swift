import StubwrightDocument
import StubwrightSchema

/// Keywords that are spelled right, and yet have no effect where they stand.
extension FieldWalk {
    /// What decides whether a schema's keywords take effect.
    struct SchemaContext {
        let node: Node
        let type: ObjectType
        /// What `type` admits.
        let types: TypeSet
        /// Set where the dialect ignores what stands beside this `$ref`.
        let overridingReference: Node?
        let year: Int
    }

    func schemaContext(of schema: Node, type: ObjectType) -> SchemaContext {
        let reference: Node? = schema.count > 1 ? schema.cursor["$ref"].map(schema.document.node) : nil
        let dialect: Dialect? = reference == nil && version != nil ? nil : registry.dialect(at: schema)
        var types: TypeSet = .any
        if let stated = schema.cursor["type"] {
            types =
                TypeSet(named: stated.text)
                ?? stated.items.reduce(stated.count == 0 ? .any : []) { $0.union(TypeSet(named: $1.text) ?? .any) }
        }
        return SchemaContext(
            node: schema, type: type, types: types,
            overridingReference: dialect?.ignoresReferenceSiblings == true ? reference : nil,
            year: dialect?.year ?? .max)
    }

    /// Returns whether the value is still to be held to the field's shape.
    mutating func read(keyword field: Field, _ value: Node, in context: SchemaContext) -> Bool {
        if field.isProse, field.shape == .scalar, value.kind == .object, let key = value.key,
            value["$ref"]?.string?.hasPrefix("#") ?? true
        {
            note("\(key.brief) must be text, so it has no effect; \(Self.propertyAdvice)", at: key, in: context.node)
            return false
        }
        if version != nil, field.isProse, field.name.withUTF8Buffer({ $0.equals("id") }), let key = value.key,
            value.string?.utf8.contains(where: { $0.isAny(of: "/#:.") }) != true
        {
            note("\"id\" is not a keyword, and has no effect; \(Self.propertyAdvice)", at: key, in: context.node)
        }
        guard let keyword = field.keyword, !field.isProse else { return true }
        guard keyword != .ref else { return false }
        let schema: Node = context.node
        if mends, context.type == .parameter, schema["in"]?.string == "body", schema["schema"] == nil,
            let key = value.key,
            add(.original(value), at: ["schema", keyword.rawValue], below: schema, from: key) != nil
        {
            moves.append(key)
            return true
        }
        if purpose != .reaching, let reason = reasonForNoEffect(of: field, value, in: context), let key = value.key {
            note("\(key.brief) has no effect \(reason)", cause: reason, at: key, in: schema)
        }
        switch keyword {
        case .items where value.kind == .array && value.count > 0:
            read(itemList: value, in: schema)
            return false
        case .required where !value.cursor.isContainer && value.kind != .null:
            read(requiredFlag: value, in: schema)
            return false
        case .format where value.kind == .string: read(format: value, in: context)
        case .dynamicRef where value.kind == .string:
            references.append(Reference(holder: schema, value: value, shape: .one(.schema), field: field))
        case .discriminator:
            let mapped: [Node] =
                (value["mapping"]?.members.map(\.value) ?? []) + [value["defaultMapping"]].compactMap { $0 }
            for name in mapped { follow(mapped: name, of: value) }
        default: break
        }
        return true
    }

    private func reasonForNoEffect(of field: Field, _ value: Node, in context: SchemaContext) -> String? {
        // `required: true` is read from the schema around this one.
        guard let keyword = field.keyword, value.kind != .null, keyword != .required || value.kind != .boolean else {
            return nil
        }
        let schema: Node = context.node
        if keyword.year > context.year { return "in this draft of JSON Schema; name a later one under \"$schema\"" }
        if let reference = context.overridingReference, !keyword.standsBesideReference {
            let target: Node? = (try? registry.target(of: reference)).flatMap { try? registry.resolve($0) }
            let isRepeat: Bool = target?[keyword.rawValue]?.isSameValue(as: value) ?? (keyword == .type)
            return isRepeat || (field.shape == .flag && value.bool == false)
                ? nil : "beside a $ref in this version; put the $ref under allOf"
        }
        if context.type != .schema, schema["schema"] != nil {
            let isRepeat: Bool = schema["schema"]?[keyword.rawValue]?.isSameValue(as: value) ?? (keyword == .type)
            return isRepeat ? nil : "beside \"schema\"; move it in there"
        }
        if field.appliesTo != .any, context.types.isDisjoint(with: field.appliesTo), constrains(value, as: field) {
            let advice: String =
                context.types.contains(.array)
                ? "; does it belong under \"items\"?" : keyword == .items ? "; should the type be \"array\"?" : ""
            return "on \(context.types.phrase)\(advice)"
        }
        switch keyword {
        case .not where value.bool == false: return "with the value false"
        case .then where schema["if"] == nil, .else where schema["if"] == nil: return "without \"if\""
        case .if where schema["then"] == nil && schema["else"] == nil: return "without \"then\" or \"else\""
        case .minContains where schema["contains"] == nil, .maxContains where schema["contains"] == nil:
            return "without \"contains\""
        case .exclusiveMinimum where value.bool == true && schema["minimum"] == nil: return "without \"minimum\""
        case .exclusiveMaximum where value.bool == true && schema["maximum"] == nil: return "without \"maximum\""
        case .additionalItems
        where schema["items"]?.kind != .array && (value.bool == nil || schema["prefixItems"] != nil):
            return "unless \"items\" is a list"
        default: return nil
        }
    }

    /// Generators write some keywords on every schema, with values that would allow anything.
    private func constrains(_ value: Node, as field: Field) -> Bool {
        guard value.kind != .boolean else { return field.keyword == .uniqueItems && value.cursor.isTrue }
        return value.cursor.isContainer
            ? value.count > 0 || field.keyword == .items : value.int != 0 || field.appliesTo == .number
    }

    /// A list under `items` describes the first items one by one, and leaves the rest unchecked.
    private mutating func read(itemList list: Node, in schema: Node) {
        for item in list.items { admit(item, as: .one(.schema), under: nil, in: list) }
        let isTuple: Bool = schema["additionalItems"] != nil || schema["maxItems"]?.int ?? .max <= list.count
        // A file of plain JSON Schema means its tuples, whichever version of OpenAPI refers to it.
        let isPlain: Bool = schema.document.root["$schema"]?.string?.contains(substring: "json-schema.org") == true
        guard registry.dialect(at: schema).isOpenAPI, !isPlain, !isTuple, let key = list.key else { return }
        guard mends, list.count == 1 else {
            let message = "a list under \"items\" describes only the first items; for a choice of schemas, use oneOf"
            return note(message, at: key, in: schema)
        }
        let message = "\"items\" takes a schema, not a list; this one is read as that of every item"
        unlisted.append((list, .original(list.items[0]), Slip(message, at: key, in: schema)))
    }

    /// `required: true` marks a property. On any other schema, it was meant for the parameter or body around it.
    private mutating func read(requiredFlag value: Node, in schema: Node) {
        guard let flag = value.meantFlag, schema["properties"]?[value.scalarText ?? ""] == nil else { return }
        if mends, value.kind != .boolean { mending.replacements[value] = .flag(flag) }
        let owner: Node? = schema.parent
        let isProperty: Bool = version != nil && owner?.key?.string == "properties"
        let isRepeat: Bool = (owner?["required"]?.bool ?? false) == flag && (flag || schema["properties"] == nil)
        guard !isProperty, !isRepeat, let key = value.key else { return }
        note(
            "\"required: \(flag)\" has no effect here; a schema lists the names of its required properties", at: key,
            in: schema)
    }

    private mutating func read(format value: Node, in context: SchemaContext) {
        let text: UnsafeBytes = value.cursor.text
        guard purpose != .reaching, let meant = meantFormat(text.string), let key = value.key else { return }
        let isForText: Bool = Format(rawValue: meant) != nil
        if isForText, context.types.isSubset(of: [.array, .object, .null]) {
            return note("\"format\" has no effect on \(context.types.phrase)", at: key, in: context.node)
        }
        guard meant != text.string else { return }
        if mends { mending.replacements[value] = .text(meant) }
        let outcome: String = mends ? "it is read as \(meant.quoted)" : "did you mean \(meant.quoted)?"
        note("there is no format \(value.brief); \(outcome)", at: value, in: context.node, isMended: mends)
    }

    /// Authors may name formats of their own, such as `bytes` or `int16`, so only a very near miss counts.
    private mutating func meantFormat(_ name: String) -> String? {
        if let known = formats[name] { return known }
        let meant: String? = (Format.allCases.map(\.rawValue) + ["int32", "int64", "password"]).first { format in
            guard Spelling.distance(format, name, limit: 1) != nil else { return false }
            let isLong: Bool = ["email", "date-time", "duration", "hostname", "password"].contains(format)
            return Spelling.fold(format).sorted() == Spelling.fold(name).sorted()
                || (isLong && name.first == format.first && name != format + "s")
        }
        formats[name] = .some(meant)
        return meant
    }

    /// A keyword becomes a property if it is indented too far, or if it belongs to a property and is not indented enough.
    mutating func noteIfKeyword(_ key: Cursor, after previous: Cursor?, among properties: Node) {
        let value: Cursor = key.successor
        guard purpose != .reaching, let keyword = Keyword(key.text) else { return }
        let isSlip: Bool
        switch keyword {
        case .nullable, .readOnly, .writeOnly, .uniqueItems, .required, .exclusiveMinimum, .exclusiveMaximum,
            .additionalItems:
            isSlip = value.kind == .boolean
        case .additionalProperties, .patternProperties, .unevaluatedProperties, .unevaluatedItems, .propertyNames:
            // Models do have such properties: a Java class for its extra keys, and the schema of a schema.
            let isProperty: Bool = ["additionalProperties", "items", "description", "title"].contains {
                (name: StaticString) in value[name] != nil
            }
            isSlip = value.kind == .boolean || (!isProperty && properties["properties"] == nil)
        case .items, .contains:
            let isOpenList: Bool =
                previous.map { $0["type"]?.text.equals("array") == true && $0["items"] ?? $0["prefixItems"] == nil }
                ?? false
            isSlip = isOpenList || (keyword == .contains && Self.isCondition(value))
        case .not, .if, .then, .else: isSlip = Self.isCondition(value)
        default: isSlip = false
        }
        guard isSlip else { return }
        let node: Node = properties.document.node(key)
        note("\(node.brief) is read as the name of a property; is it indented rightly?", at: node, in: properties)
    }

    /// A property's schema nearly always says what it is. A condition says only what to look for.
    private static func isCondition(_ schema: Cursor) -> Bool {
        schema.count > 0
            && schema.keys.allSatisfy { [.required, .properties, .const, .enum, .pattern].contains(Keyword($0.text)) }
    }
}

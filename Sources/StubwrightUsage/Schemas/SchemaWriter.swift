import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Writes a contract's schemas as OpenAPI 3.1 has them, whatever their dialect and file. Prose, examples and defaults
/// are left out, since a secret could stand there. It recurses: call it on a deep stack.
final class SchemaWriter {
    static let referencePrefix: String = "#/components/schemas/"
    private static let annotations: [String] = [
        "format", "contentMediaType", "contentEncoding", "x-discriminator-value", "x-ms-enum", "x-extensible-enum",
    ]

    let validator: Validator
    /// Why the first schema that could not be written could not.
    private(set) var defect: Finding?
    private var targets: [Schema] = []
    private var seen: Set<Schema> = []
    private var open: Set<Schema> = []

    init(_ contract: Contract) { validator = Validator(registry: contract.registry) }

    static func reference(to name: String) -> JSON { ["$ref": .string(referencePrefix + name)] }

    /// A text with only the characters that a component's name may have.
    static func componentName(_ text: String) -> String {
        String(decoding: text.utf8.filter { $0.isASCIIAlphanumeric || $0.isAny(of: "._-") }, as: UTF8.self)
    }

    /// Every schema that those written so far lead to, by name.
    func components() -> JSON {
        var members: [JSON.Member] = []
        while members.count < targets.count {
            members.append(JSON.Member(name(of: targets[members.count]), json(of: targets[members.count])))
        }
        return .object(members)
    }

    func json(at node: Node) -> JSON { json(of: validator.schema(at: node)) }

    func json(ofAll schemas: [Schema]) -> JSON { JSON(allOf: schemas.map { json(of: $0) }) }

    func json(of schema: Schema) -> JSON {
        let keywords: Keywords = schema.keywords
        defect = defect ?? schema.defect
        guard schema.node.kind == .object else { return .boolean(!keywords.isNever) }
        guard open.insert(schema).inserted else { return Self.reference(to: enlist(schema)) }
        defer { open.remove(schema) }
        var json: JSON = [:]
        json["type"] = keywords.types.json
        json["const"] = keywords.constant.map { JSON(schema.node.document.node($0)) }
        json["enum"] = keywords.enumeration.map { JSON(schema.node.document.node($0)) }
        // Before OpenAPI 3.1, nothing beside a `$ref` counts.
        if keywords.reference == nil || keywords.format != nil || keywords.integerBits != nil {
            for name in Self.annotations { json[name] = schema.node[name].map { JSON($0) } }
            json["contentSchema"] = schema.node["contentSchema"].map { self.json(at: $0) }
        }
        if schema.node["type"]?.string == "file" { json = ["type": "string", "format": "binary"] }
        writeLimits(of: schema, into: &json)
        writeContainers(of: schema, into: &json)
        writeApplicators(of: schema, into: &json)
        if keywords.isNullable { json = admittingNull(json, of: schema) }
        json["readOnly"] = keywords.isReadOnly ? true : nil
        json["writeOnly"] = keywords.isWriteOnly ? true : nil
        return json
    }

    /// `nullable` admits null whatever stands beside it.
    private func admittingNull(_ given: JSON, of schema: Schema) -> JSON {
        var json: JSON = given
        let keywords: Keywords = schema.keywords
        guard keywords.conjunctions.isEmpty, keywords.alternatives.isEmpty, keywords.not == nil,
            keywords.constant == nil, keywords.types != .any
        else {
            json["type"] = keywords.types == .any ? nil : keywords.types.subtracting(.null).json
            return ["anyOf": [json, ["type": "null"]]]
        }
        if case .array(let values)? = json["enum"], !values.contains(.null) { json["enum"] = .array(values + [.null]) }
        return json
    }

    /// A limit on a type that the schema does not admit has no effect, and is left out.
    private func writeLimits(of schema: Schema, into json: inout JSON) {
        let keywords: Keywords = schema.keywords
        json["pattern"] = keywords.types.contains(.string) ? keywords.compiledPattern.map { .string($0.source) } : nil
        let bounds: [(bound: Keywords.Bound?, inclusive: String, exclusive: String)] = [
            (keywords.minimum, "minimum", "exclusiveMinimum"), (keywords.maximum, "maximum", "exclusiveMaximum"),
            (keywords.multipleOf, "multipleOf", "multipleOf"),
        ]
        for case (let bound?, let inclusive, let exclusive) in bounds where keywords.types.contains(.integer) {
            json[bound.isExclusive ? exclusive : inclusive] = .number(bound.text.string)
        }
        var ranges: [(range: CountRange, noun: String, usual: Int, type: TypeSet)] = [
            (keywords.length, "Length", 0, .string), (keywords.itemCount, "Items", 0, .array),
            (keywords.propertyCount, "Properties", 0, .object),
        ]
        if keywords.contains != nil { ranges.append((keywords.containsCount, "Contains", 1, .array)) }
        for (range, noun, usual, type) in ranges where keywords.types.contains(type) {
            if range.least != usual { json["min" + noun] = JSON(range.least) }
            if range.most != .max { json["max" + noun] = JSON(range.most) }
        }
        json["uniqueItems"] = keywords.hasUniqueItems && keywords.types.contains(.array) ? true : nil
        guard let declaration = keywords.encryption.map(schema.node.document.node) else { return }
        var encryption = JSON(declaration)
        encryption["plaintext"] = declaration["plaintext"].map { self.json(at: $0) }
        json[EncryptedDeclaration.keyword] = encryption
    }

    private func writeContainers(of schema: Schema, into json: inout JSON) {
        let keywords: Keywords = schema.keywords
        json["required"] = JSON(names: keywords.properties.filter { $0.requirement != nil }.map(\.name.text.string))
        let properties: [JSON.Member] = keywords.properties.compactMap { property in
            property.schema.map { JSON.Member(property.name.text.string, self.json(of: $0)) }
        }
        if !properties.isEmpty || (keywords.reference == nil && schema.node["properties"]?.count == 0) {
            json["properties"] = .object(properties)
        }
        if !keywords.keyPatterns.isEmpty, let patterns = schema.node["patternProperties"]?.members {
            json["patternProperties"] = .object(patterns.map { JSON.Member($0.name, self.json(at: $0.value)) })
        }
        let singles: KeyValuePairs<String, Schema?> = [
            "additionalProperties": keywords.additionalProperties, "propertyNames": keywords.propertyNames,
            "unevaluatedProperties": keywords.unevaluatedProperties, "items": keywords.items,
            "unevaluatedItems": keywords.unevaluatedItems, "contains": keywords.contains, "not": keywords.not,
            "if": keywords.condition, "then": keywords.then, "else": keywords.otherwise,
        ]
        for case (let name, let inner?) in singles { json[name] = self.json(of: inner) }
        if !keywords.prefixItems.isEmpty {
            json["prefixItems"] = .array(keywords.prefixItems.map { self.json(of: $0) })
        }
        for dependency in keywords.dependencies {
            let keyword: String = dependency.schema == nil ? "dependentRequired" : "dependentSchemas"
            var map: JSON = json[keyword] ?? [:]
            map[dependency.trigger.text.string] =
                dependency.schema.map { self.json(of: $0) } ?? .array(dependency.names.map { .string($0.text.string) })
            json[keyword] = map
        }
    }

    private func writeApplicators(of schema: Schema, into json: inout JSON) {
        let keywords: Keywords = schema.keywords
        json["$ref"] = keywords.reference.map { .string(Self.referencePrefix + enlist($0)) }
        var parts: [JSON] = keywords.allOf.map { self.json(of: $0) }
        if let target = keywords.dynamicReference?.fallback { parts.append(Self.reference(to: enlist(target))) }
        json["allOf"] = parts.isEmpty ? nil : .array(parts)
        json["anyOf"] = keywords.anyOf.map { branches in .array(branches.map { self.json(of: $0) }) }
        json["oneOf"] = keywords.oneOf.map { branches in .array(branches.map { self.json(of: $0) }) }
        json["discriminator"] = validator.discriminator(of: schema).map { self.json(of: $0, in: keywords) }
    }

    /// Every tag is mapped, since a schema may have another name here, and a subtype is kept only if it is referred to.
    private func json(of discriminator: Discriminator, in owner: Keywords) -> JSON {
        let mapped: Set<String> = Set(discriminator.mappedTags)
        let named: [(tag: String, schema: Schema)]
        if discriminator.isOnBaseType {
            named = discriminator.subtypes.map { ($0.tag, $0.schema) }
        } else {
            named = [owner.oneOf, owner.anyOf].compactMap { $0 }.joined().flatMap { branch -> [(String, Schema)] in
                guard let target = branch.keywords.reference else { return [] }
                let tags: [String] = discriminator.tags(ofBranch: branch)
                let demanded: [String] = tags.filter { $0 != branch.name }
                return (demanded.isEmpty || mapped.contains(branch.name ?? "") ? tags : demanded)
                    .map { ($0, target) }
            }
        }
        let listed: Set<Schema> = Set(named.filter { mapped.contains($0.tag) }.map(\.schema))
        var mapping: [JSON.Member] = []
        var written: Set<[UInt8]> = []
        for (tag, schema) in named {
            let isImplicit: Bool = discriminator.isOnBaseType ? listed.isEmpty : !listed.contains(schema)
            guard mapped.contains(tag) || isImplicit, written.insert(Array(tag.utf8)).inserted else { continue }
            mapping.append(JSON.Member(tag, .string(Self.referencePrefix + enlist(schema))))
        }
        var json: JSON = ["propertyName": .string(discriminator.propertyName)]
        json["mapping"] = mapping.isEmpty ? nil : .object(mapping)
        json["defaultMapping"] = discriminator.defaultSchema.map {
            .string(Self.referencePrefix + enlist(discriminator.isOnBaseType ? $0 : $0.keywords.reference ?? $0))
        }
        return json
    }

    private func enlist(_ schema: Schema) -> String {
        if seen.insert(schema).inserted { targets.append(schema) }
        return name(of: schema)
    }

    /// It follows from the schema's place alone, so that every process gives the same.
    private func name(of schema: Schema) -> String {
        let node: Node = schema.node
        let path: [String] = node.path
        let file: String = node.document.source.path
        let own: String = path.last ?? file.split(atEach: "/").last?.split(atFirst: ".").before ?? ""
        let isComponent: Bool =
            node.document === validator.registry.root.document
            && [["components", "schemas"], ["definitions"]].contains(Array(path.dropLast()))
        let plain: String = Self.componentName(own)
        return isComponent && plain == own && !own.isEmpty ? own : "\(plain)-\((file + node.pointer).digest.prefix(8))"
    }
}

import StubwrightDocument

extension KeywordReader {
    /// Reads `properties` and `required` into one table, so that each key of a payload is looked up once.
    mutating func readProperties(withRequired: Bool) throws(Finding) {
        var declared: Node? = node["properties"]
        if let map = declared, let reference = map["$ref"], reference.kind == .string {
            try includeProperties(at: reference, in: map)
            declared = nil
        }
        if let declared {
            try requireMap(declared)
            try refuseEncryption(among: declared)
        }
        let required: [Cursor] = withRequired ? try requiredNames() : []
        guard compiler.evaluates else {
            keywords.declaredCount = declared?.count ?? 0
            guard let declared else { return }
            for key in declared.cursor.keys { _ = compiler.subschema(at: key.successor, in: declared.document) }
            return
        }
        let table = KeyTable(capacity: (declared?.count ?? 0) + required.count, in: compiler.arena)
        var properties: [Keywords.Property] = []
        properties.reserveCapacity((declared?.count ?? 0) + required.count)
        if let declared {
            let marksRequired: Bool = resource.dialect.isOpenAPI
            for key in declared.cursor.keys {
                // `required: true` on the property itself is how draft 3 and parameters say it.
                let mark: Cursor? = marksRequired ? key.successor["required"] : nil
                table.insert(key.text, index: properties.count)
                properties.append(
                    Keywords.Property(
                        name: key, schema: compiler.subschema(at: key.successor, in: node.document),
                        requirement: mark?.isTrue == true ? mark : nil))
            }
        }
        keywords.declaredCount = properties.count
        for name in required {
            if let index = table[name.text] {
                properties[index].requirement = name
            } else {
                table.insert(name.text, index: properties.count)
                properties.append(Keywords.Property(name: name, schema: nil, requirement: name))
            }
        }
        keywords.properties = compiler.arena.store(properties)
        keywords.propertyTable = table
        keywords.requiredCount = properties.reduce(0) { $1.requirement == nil ? $0 : $0 + 1 }
    }

    /// `properties: {$ref: file}` stands for a map kept elsewhere, since a property named `$ref` would have a schema.
    /// The map becomes a schema of its own, so that references in it resolve against its own file.
    private mutating func includeProperties(at reference: Node, in map: Node) throws(Finding) {
        guard map.count == 1, node["additionalProperties"] == nil else {
            throw Finding(
                .invalidSchema, "a $ref cannot stand for some of these properties; put a schema under allOf",
                at: reference)
        }
        let target: Node = try compiler.registry.target(of: reference)
        let schema: Schema = try compiler.schema(withProperties: target)
        keywords.allOf = compiler.arena.store(keywords.allOf + [schema])
    }

    private func requiredNames() throws(Finding) -> [Cursor] {
        guard let required = node["required"], required.kind != .null, required.kind != .boolean else {
            return []
        }
        return try names(required)
    }

    private func names(_ value: Node) throws(Finding) -> [Cursor] {
        let names: [Cursor] = value.kind == .array ? Array(value.cursor.items) : [value.cursor]
        guard names.allSatisfy({ $0.kind == .string || $0.kind == .number }) else {
            throw mustBe("a list of property names", value)
        }
        return names
    }

    mutating func readPatternProperties(_ value: Node) throws(Finding) {
        try requireMap(value)
        var entries: [(pattern: Unmanaged<Pattern>, schema: Schema)] = []
        for member in value.members { entries.append((try compiler.pattern(member.key), schema(member.value))) }
        keywords.patternProperties = compiler.arena.store(entries)
    }

    mutating func readDependencies(_ value: Node) throws(Finding) {
        try requireMap(value)
        var dependencies: [Keywords.Dependency] = Array(keywords.dependencies)
        for member in value.members {
            let listsNames: Bool = member.value.kind == .array || member.value.kind == .string
            dependencies.append(
                Keywords.Dependency(
                    trigger: member.key.cursor, names: compiler.arena.store(listsNames ? try names(member.value) : []),
                    schema: listsNames ? nil : schema(member.value)))
        }
        keywords.dependencies = compiler.arena.store(dependencies)
    }

    private func requireMap(_ value: Node) throws(Finding) {
        guard value.kind == .object || value.kind == .null || (value.kind == .array && value.count == 0) else {
            throw mustBe("an object", value)
        }
        try requireUniqueKeys(in: value)
    }

    func requireUniqueKeys(in object: Node) throws(Finding) {
        guard let finding = object.duplicateKeyFinding(.invalidSchema) else { return }
        throw finding
    }
}

extension Node {
    /// The finding for an object of a contract that repeats a key: nobody can tell which of the two was meant.
    package func duplicateKeyFinding(_ rule: Rule) -> Finding? {
        guard cursor.hasDuplicateKeys else { return nil }
        var pair: (repeated: Node, first: Node) = (self, self)
        cursor.keys.forEachRepeat { repeated, first in
            pair = (document.node(repeated), document.node(first))
            return false
        }
        return Finding(
            rule, "the key \(pair.repeated.brief) appears twice in one object", at: pair.repeated.location,
            pointer: pointer, notes: [Note("it first appears here", at: pair.first.location)])
    }
}

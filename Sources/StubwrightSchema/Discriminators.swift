import StubwrightDocument

extension Validator {
    /// The branch that the value's discriminating property names, if the schema has a discriminator and it does.
    func branch(of schema: Schema, among branches: List<Schema>, namedBy value: Cursor) -> Schema? {
        guard schema.compiled.pointee.discriminator != nil else {
            let named: Schema? = base(of: schema, among: branches).flatMap { subtype(of: $0, namedBy: value) }
            return named.flatMap { named in branches.first { $0.keywords.reference == named } }
        }
        guard let discriminator = schema.compiled.pointee.discriminator,
            let tag = value[discriminator.propertyName.text],
            let named = discriminatorValues(of: schema)[Array(tag.text)], branches.contains(named)
        else { return nil }
        return named
    }

    /// Generators list the subtypes in a union, and leave the discriminator on the base type that they include.
    private func base(of union: Schema, among branches: List<Schema>) -> Schema? {
        if let known = sharedBases[union] { return known }
        let base: Schema? = branches.lazy.flatMap(\.conjuncts).first { $0.compiled.pointee.discriminator != nil }
        sharedBases[union] = .some(base)
        return base
    }

    /// The schema that the value's discriminating property names, if it is another one that includes `base`.
    func subtype(of base: Schema, namedBy value: Cursor) -> Schema? {
        guard let discriminator = base.compiled.pointee.discriminator, value.kind == .object,
            let tag = value[discriminator.propertyName.text], tag.kind == .string
        else { return nil }
        let name: [UInt8] = Array(tag.text)
        if let known = subtypes[base]?[name] { return known == base ? nil : known }
        let components: Node? = base.node.parent
        let mapped: Node? = discriminator.mapping.map(base.node.document.node)?[tag.text.string]
        let target: Node? =
            mapped.flatMap { $0.string.flatMap { components?[$0] } ?? (try? registry.target(of: $0)) }
            ?? components?[tag.text.string]
            ?? components?.members.first { $0.value["x-discriminator-value"]?.cursor.text.equals(tag.text) == true }?
            .value
        let named: Schema = target.map(schema(at:)).flatMap { $0.conjuncts.contains(base) ? $0 : nil } ?? base
        subtypes[base, default: [:]][name] = named
        return named == base ? nil : named
    }

    /// The branch for each value of a discriminator: by `mapping`, else by the value that the branch itself demands,
    /// else by the branch's name.
    package func discriminatorValues(of schema: Schema) -> [[UInt8]: Schema] {
        if let known = branchNames[schema] { return known }
        let keywords: Keywords = schema.keywords
        guard let discriminator = keywords.discriminator else { return [:] }
        let branches: [Schema] = Array(keywords.oneOf ?? .empty) + (keywords.anyOf ?? .empty)
        var claims: [[UInt8]: [Schema]] = [:]
        for branch in branches {
            let demanded: [Cursor] = branch.conjuncts
                .compactMap { $0.keywords.property(named: discriminator.propertyName.text)?.schema }
                .flatMap(\.conjuncts).map(\.keywords)
                .flatMap { $0.constant.map { [$0] } ?? $0.enumeration.map { Array($0.items) } ?? [] }
            for tag in Set(demanded.map { Array($0.text) }) { claims[tag, default: []].append(branch) }
        }
        var table: [[UInt8]: Schema] = claims.compactMapValues { $0.count == 1 ? $0[0] : nil }
        for branch in branches where branch.keywords.reference != nil {
            if let name = branch.name, table[Array(name.utf8)] == nil { table[Array(name.utf8)] = branch }
        }
        for entry in discriminator.mapping.map(schema.node.document.node)?.members ?? [] {
            guard let target = entry.value.string else { continue }
            let isName: Bool = !target.utf8.contains { $0 == "/" || $0 == "#" }
            let named: Schema? = isName ? branches.first { $0.name == target } : nil
            let node: Node? = named == nil ? try? registry.target(of: entry.value) : nil
            table[Array(entry.key.cursor.text)] =
                named ?? branches.first { node != nil && ($0.node == node || $0.keywords.reference?.node == node) }
        }
        branchNames[schema] = table
        return table
    }
}

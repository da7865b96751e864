import StubwrightDocument

/// What schemas mark as secret, with `writeOnly`, `format: password` or `x-encrypted`.
extension Validator {
    /// Whether any value under this schema can be secret.
    package func mayHoldSecrets(_ schema: Node) -> Bool {
        let start: Schema = self.schema(at: schema)
        if let known = secretHolders[start] { return known }
        var seen: Set<Schema> = [start]
        var pending: [Schema] = [start]
        while let next = pending.popLast() {
            guard !next.compiled.pointee.isSecret, secretHolders[next] != true else {
                secretHolders[start] = true
                return true
            }
            pending += next.keywords.subschemas.filter { secretHolders[$0] != false && seen.insert($0).inserted }
        }
        for clean in seen { secretHolders[clean] = false }
        return false
    }

    /// The names of the secret properties in the nearest schemas. In a large contract, one schema can reach them all.
    package func secretNames(near node: Node) -> Set<[UInt8]> {
        let schema: Schema = schema(at: node)
        if let known = secretNames[schema] { return known }
        var budget = 300
        let nearest: [Schema] = schema.closure { keywords in
            budget -= 1
            return budget > 0 ? keywords.subschemas : []
        }
        var names: Set<[UInt8]> = []
        for property in nearest.prefix(300).flatMap(\.keywords.properties) {
            guard let own = property.schema.map({ outline(of: [$0]) }), own.isSecret || own.item(at: 0).isSecret else {
                continue
            }
            names.insert(Array(property.name.text))
            if let xmlName = property.schema?.node["xml"]?["name"]?.string { names.insert(Array(xmlName.utf8)) }
        }
        secretNames[schema] = names
        return names
    }

    /// The outline with the subtypes that the value's discriminator names.
    package func outline(_ declared: SchemaOutline, narrowedTo value: Cursor) -> SchemaOutline {
        guard !declared.bases.isEmpty else { return declared }
        let subtypes: [Schema] = declared.bases.compactMap { subtype(of: $0, namedBy: value) }
        return subtypes.isEmpty ? declared : outline(of: declared.schemas + subtypes)
    }
}

extension SchemaOutline {
    /// Whether an undeclared key looks like a misspelling of a secret one.
    package func resemblesSecretKey(_ key: UnsafeBytes) -> Bool {
        secretKeys.contains { Misspelling.isLikely(key, for: $0.cursor.text) }
    }
}

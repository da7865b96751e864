import StubwrightDocument

/// What schemas mark as secret, with `writeOnly`, `format: password` or `x-encrypted`.
extension Validator {
    /// Whether any value under this schema can be secret.
    package func mayHoldSecrets(_ schema: Node) -> Bool {
        self.schema(at: schema).closure(\.subschemas).contains { $0.compiled.pointee.isSecret }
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

import StubwrightDocument

extension Validator {
    /// Keeps every value that any branch of the schema calls secret out of excerpts and messages. `validate` does so
    /// itself whenever it has something to report.
    package func hideSecrets(in value: Node, describedBy schema: Node) {
        let found: SecretSearch = search(value, describedBy: schema)
        for (secret, outline) in found.secrets {
            value.document.node(secret).hide()
            hideUndeclaredKeys(in: value.document.node(secret), outline)
        }
        guard !found.strays.isEmpty else { return }
        let names: Set<[UInt8]> = secretNames(near: self.schema(at: schema))
        for stray in found.strays { hideMisplacedSecrets(in: value.document.node(stray), names: names) }
    }

    /// The values that are `writeOnly`, `format: password` or encrypted, and those under a misspelling of such a key.
    package func secrets(in value: Node, describedBy schema: Node) -> [Node] {
        search(value, describedBy: schema).secrets.map { value.document.node($0.value) }
    }

    private struct SecretSearch {
        var secrets: [(value: Cursor, outline: SchemaOutline)] = []
        /// Values that the schema has no place for, such as a whole body that was wrapped in `data` by mistake.
        var strays: [Cursor] = []
    }

    private func search(_ value: Node, describedBy schema: Node) -> SecretSearch {
        var found = SecretSearch()
        var pending: [(value: Cursor, outline: SchemaOutline)] = [(value.cursor, outline(at: schema))]
        // For a small payload the walk is cheaper than compiling all that the schema can reach.
        guard value.cursor.span < 20_000 || mayHoldSecrets(schema) else { return found }
        while let (cursor, declared) = pending.popLast() {
            let subtypes: [Schema] = declared.bases.compactMap { subtype(of: $0, namedBy: cursor) }
            let outline: SchemaOutline = subtypes.isEmpty ? declared : outline(of: declared.schemas + subtypes)
            if outline.isSecret {
                found.secrets.append((cursor, outline))
            } else if outline.schemas.isEmpty || (cursor.kind == .string && !outline.types.contains(.string)) {
                found.strays.append(cursor)
            } else {
                for (index, item) in cursor.items.enumerated() { pending.append((item, outline.item(at: index))) }
                for key in cursor.keys {
                    if !outline.declares(key.text),
                        outline.secretKeys.contains(where: { Misspelling.isLikely(key.text, for: $0.cursor.text) })
                    {
                        found.secrets.append((key.successor, self.outline(of: [])))
                    } else {
                        let member: SchemaOutline = outline.property(named: key.text)
                        pending.append((key.successor, member))
                        // Where the contract names the parts, it has had its say on which of them are secret.
                        if key.successor.isContainer, !member.schemas.isEmpty, Secrecy.isSecretName(key.text),
                            member.declaredKeys.isEmpty, member.item(at: 0).declaredKeys.isEmpty
                        {
                            found.strays.append(key.successor)
                        }
                    }
                }
            }
        }
        return found
    }

    /// Inside a secret, a key that the contract does not spell out is part of the secret.
    private func hideUndeclaredKeys(in secret: Node, _ outline: SchemaOutline) {
        var pending: [(value: Cursor, outline: SchemaOutline)] = [(secret.cursor, outline)]
        while let (cursor, outline) = pending.popLast() {
            for (index, item) in cursor.items.enumerated() { pending.append((item, outline.item(at: index))) }
            for key in cursor.keys {
                if !outline.declares(key.text) { secret.document.node(key).hide() }
                pending.append((key.successor, outline.property(named: key.text)))
            }
        }
    }

    /// A payload of the wrong shape still holds its secrets, under their usual names or in text that quotes them.
    private func hideMisplacedSecrets(in stray: Node, names: Set<[UInt8]>) {
        var index: Int = stray.index
        while index < stray.index + stray.cursor.span {
            let node: Node = stray.document.node(at: index)
            let text: UnsafeBytes? = node.kind == .string && !node.isKey ? node.cursor.text : nil
            let isSecret: Bool =
                node.key.map {
                    names.contains(Array($0.cursor.text))
                        || (node.cursor.isContainer && Secrecy.isSecretName($0.cursor.text))
                } == true || text.map { Self.assigns(toOneOf: names, $0) } == true
            if isSecret { node.hide() }
            index += isSecret ? node.cursor.span : 1
        }
    }

    /// Whether the text has `name=` or `"name":`, as a form or JSON inside a string does.
    private static func assigns(toOneOf names: Set<[UInt8]>, _ text: UnsafeBytes) -> Bool {
        text.indices.contains { index in
            guard text[index] == ":" || text[index] == "=" else { return false }
            var end: Int = index
            while end > 0, "\"'\\ ]".utf8.contains(text[end - 1]) { end -= 1 }
            return names.contains { name in
                let start: Int = end - name.count
                return start >= 0 && text[start..<end].elementsEqual(name)
                    && (start == 0 || !text[start - 1].isASCIIAlphanumeric)
            }
        }
    }

    /// The names of the secret properties in the nearest schemas. In a large contract, one schema can reach them all.
    private func secretNames(near schema: Schema) -> Set<[UInt8]> {
        if let known = secretNames[schema] { return known }
        var budget = 300
        let nearest: [Schema] = schema.closure { keywords in
            budget -= 1
            return budget > 0 ? keywords.subschemas : []
        }
        let names: Set<[UInt8]> = Set(
            nearest.prefix(300).flatMap(\.keywords.properties)
                .filter { property in property.schema.map { outline(of: [$0]).isSecret } == true }
                .map { Array($0.name.text) })
        secretNames[schema] = names
        return names
    }

    /// Whether any value under this schema can be secret. If so, a body that cannot be parsed gets no excerpt.
    package func mayHoldSecrets(_ schema: Node) -> Bool {
        self.schema(at: schema).closure(\.subschemas).contains { $0.compiled.pointee.isSecret }
    }
}

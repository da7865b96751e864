import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

extension SchemaWriter {
    /// Some schemas of a request, with only the keys that were sent. Where a key's absence bears on anything but
    /// `required`, they stay whole.
    func json(ofAll schemas: [Schema], sent shape: SentShape) -> JSON {
        let types: TypeSet = validator.outline(of: schemas).types
        guard !schemas.isEmpty, let parts = plainParts(of: schemas) else { return json(ofAll: schemas) }
        var narrowed: JSON = [:]
        if shape.keys != nil, types == .any || types.subtracting(.null) == .object {
            narrowed["type"] = (types == .any ? .object : types).json
            writeMembers(of: parts, sent: shape, into: &narrowed)
        } else if let items = shape.items, types.subtracting(.null) == .array {
            let count: CountRange = parts.range(\.itemCount)
            narrowed["type"] = types.json
            narrowed["items"] = json(ofAll: parts.schemas(ofItem: 0), sent: items)
            narrowed["minItems"] = count.least > 0 ? JSON(count.least) : nil
            narrowed["maxItems"] = count.most < .max ? JSON(count.most) : nil
            narrowed["uniqueItems"] = parts.contains(where: \.keywords.hasUniqueItems) ? true : nil
        } else {
            return json(ofAll: schemas)
        }
        return narrowed
    }

    private func writeMembers(of parts: [Schema], sent shape: SentShape, into object: inout JSON) {
        let properties: [Keywords.Property] = parts.flatMap(\.keywords.properties)
        let demanded: Set<String> = Set(properties.filter { $0.requirement != nil }.map(\.name.text.string))
        let rest: [Schema] = parts.compactMap(\.keywords.additionalProperties)
        let hasEntries: Bool = shape.entries != nil && !rest.contains(where: \.keywords.isNever)
        // Beside entries, a property that was left out would pass for one of them.
        let names: Set<String> = demanded.union(shape.keys?.keys.map { $0 } ?? [])
            .union(hasEntries ? properties.map(\.name.text.string) : [])
        var members: [JSON.Member] = []
        for name in names.sorted() {
            let schemas: [Schema] = parts.schemas(ofProperty: name)
            guard !schemas.contains(where: \.keywords.isNever) else { continue }
            members.append(JSON.Member(name, json(ofAll: schemas, sent: shape.keys?[name] ?? SentShape())))
        }
        object["required"] = JSON(names: members.map(\.key).filter(demanded.union(shape.constantKeys).contains))
        object["properties"] = .object(members)
        if hasEntries, let entries = shape.entries {
            object["additionalProperties"] = rest.isEmpty ? true : json(ofAll: rest, sent: entries)
        }
    }

    /// All that applies to a value that is not null. Nil if that is more than types, properties and items.
    private func plainParts(of schemas: [Schema]) -> [Schema]? {
        var parts: [Schema] = []
        var seen: Set<Schema> = []
        var pending: [Schema] = schemas
        while let next = pending.popLast() {
            for part in next.conjuncts where seen.insert(part).inserted {
                parts.append(part)
                let keywords: Keywords = part.keywords
                let others: [Schema?] = [
                    keywords.not, keywords.condition, keywords.propertyNames, keywords.contains,
                    keywords.unevaluatedProperties,
                ]
                guard others.allSatisfy({ $0 == nil }), keywords.dependencies.isEmpty, keywords.keyPatterns.isEmpty,
                    keywords.prefixItems.isEmpty, keywords.propertyCount.least == 0,
                    keywords.propertyCount.most == .max,
                    keywords.encryption == nil, !keywords.isReadOnly, !keywords.isNever, part.listedCount == nil,
                    validator.discriminator(of: part) == nil
                else { return nil }
                for case let union? in [keywords.anyOf, keywords.oneOf] {
                    let branches: [Schema] = union.filter { validator.outline(of: [$0]).types != .null }
                    guard branches.count == 1 else { return nil }
                    pending += branches
                }
            }
        }
        return parts
    }
}

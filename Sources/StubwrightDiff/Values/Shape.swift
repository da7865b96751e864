import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// The values of one type that some schemas admit, with no union left open.
struct Shape: Hashable {
    /// Holds a property to some of its values, to compare an object a few values at a time.
    struct Pin: Hashable {
        let key: String
        let values: [JSON]
        /// Whether the property is there, even if the schemas leave that open.
        let isPresent: Bool
    }

    /// Only those that say something of the type themselves, so that all references to a component share one shape.
    let parts: [Schema]
    /// `.string`, `.integer`, `.number`, `.array` or `.object`.
    let type: TypeSet
    var pin: Pin?

    init(_ parts: [Schema], type: TypeSet) {
        self.type = type
        self.parts = parts.filter { part in
            let keywords: Keywords = part.keywords
            return keywords.types != .any || !keywords.constrainedKinds.isEmpty || keywords.not != nil
                || keywords.condition != nil || !keywords.dependencies.isEmpty || keywords.encryption != nil
                || keywords.unevaluatedProperties != nil || keywords.unevaluatedItems != nil
                || part.listedCount != nil || part.node.cursor["properties"] != nil
                || !part.hiddenSchemas.isEmpty
        }
    }

    var isNumeric: Bool { type.contains(.integer) }

    var listingPart: Schema? { parts.listingPart }

    func lists(_ key: String) -> Bool { schemas(ofKey: key).listValues }

    /// The schemas of a member's value. `unevaluatedProperties` applies unless a part inside its own schema has the key.
    func schemas(ofKey key: String) -> [Schema] {
        guard parts.count > 1 else { return parts.schemas(ofProperty: key) }
        let describing: [(part: Schema, schemas: [Schema])] = parts.map { part in
            (part, [part].schemas(ofProperty: key).filter { $0 != part.keywords.unevaluatedProperties })
        }
        return describing.flatMap(\.schemas) + unevaluated(\.unevaluatedProperties, unless: describing)
    }

    func schemas(ofItem index: Int) -> [Schema] {
        let describing: [(part: Schema, schemas: [Schema])] = parts.map { part in
            (part, [part].schemas(ofItem: index).filter { $0 != part.keywords.unevaluatedItems })
        }
        return describing.flatMap(\.schemas) + unevaluated(\.unevaluatedItems, unless: describing)
    }

    private func unevaluated(_ keyword: (Keywords) -> Schema?, unless describing: [(part: Schema, schemas: [Schema])])
        -> [Schema]
    {
        parts.compactMap { owner in
            guard let rest = keyword(owner.keywords) else { return nil }
            let inside: [Schema] = owner.closure { $0.conjunctions + $0.alternatives }
            let isEvaluated: Bool = describing.contains { part, schemas in
                inside.contains(part) && (!schemas.isEmpty || (part != owner && keyword(part.keywords) != nil))
            }
            return isEvaluated ? nil : rest
        }
    }
}

/// A shape that a sender may send, with the choices that lead to it.
struct Variant {
    let alternative: Alternative
    var shape: Shape

    var steps: [Step] { alternative.steps }
}

extension Alternative {
    /// The component that it is, or else its title.
    var name: String? {
        choices.last?.branch.flatMap { $0.componentName ?? $0.name } ?? parts.lazy.compactMap(\.componentName).first
    }

    /// Nil unless it admits some values of that type.
    func shape(for type: TypeSet) -> Shape? {
        let own: TypeSet = types.intersection(type.contains(.integer) ? .number : type)
        return own.isEmpty ? nil : Shape(parts, type: own)
    }
}

extension Schema {
    /// What a `$ref` with nothing beside it leads to. A circle of them leads to one of its members.
    var target: Schema {
        guard let next = keywords.alias else { return self }
        return next.keywords.alias == nil ? next : closure { [$0.alias].compactMap { $0 } }.last ?? self
    }

    /// The schemas that bear on a value and that a verdict on it does not look into, each under a name that is the same
    /// in any version: the JSON in a string, what is encrypted, and what a `$dynamicRef` may lead to.
    var hiddenSchemas: [(name: String, node: Node)] {
        var found: [(name: String, node: Node)] = []
        for key in node.cursor.keys {
            let value: Cursor = key.successor
            switch Keyword(key.text) {
            case .contentSchema: found.append(("contentSchema", node.document.node(value)))
            case .xEncrypted:
                if let inner = value["plaintext"] { found.append(("plaintext", node.document.node(inner))) }
            case .defs:
                for member in node.document.node(value).members {
                    if let anchor = member.value["$dynamicAnchor"]?.string {
                        found.append(("#" + anchor, member.value))
                    }
                }
            default: break
            }
        }
        return found
    }
}

extension [Schema] {
    var admitAll: Bool {
        flatMap(\.conjuncts).map(\.keywords).allSatisfy { keywords in
            let lists: Bool = keywords.constant != nil || keywords.enumeration != nil || keywords.encryption != nil
            return keywords.types == .any && keywords.constrainedKinds.isEmpty && !keywords.isNever && !lists
                && keywords.dependencies.isEmpty
                && keywords.subschemas.count == keywords.conjunctions.count
        }
    }

    /// Whether there is an `enum` or a `const` that always applies.
    var listValues: Bool { contains { $0.conjuncts.contains { $0.listedCount != nil } } }

    var admitNothing: Bool { contains { $0.conjuncts.contains(where: \.keywords.isNever) } }
}

import StubwrightDocument
import StubwrightSchema

/// Puts back the nulls that `JSONEncoder` leaves out: those of properties that are both required and nullable.
struct NullFiller {
    let validator: Validator

    func filling(_ value: Node, for schema: Node?) -> JSON {
        guard let schema else { return JSON(value) }
        return DeepStack.run(over: value) { filling(JSON(value), for: [validator.schema(at: schema)], tried: []) }
    }

    /// `tried` has the unions already entered for this value, since one may lead back to itself.
    private func filling(_ value: JSON, for schemas: [Schema], tried: Set<Schema>) -> JSON {
        let parts: [Schema] = schemas.flatMap(\.conjuncts)
        var filled: JSON
        switch value {
        case .array(let items) where !parts.isEmpty:
            filled = .array(items.enumerated().map { filling($1, for: parts.schemas(ofItem: $0), tried: []) })
        case .object(let members) where !parts.isEmpty:
            var present: Set<[UInt8]> = Set(members.map { Array($0.key.utf8) })
            let required: [String] = parts.flatMap {
                $0.keywords.properties.filter { $0.requirement != nil }.map(\.name.text.string)
            }
            let absent: [String] = required.filter { present.insert(Array($0.utf8)).inserted }
            let own: [JSON.Member] = members.map {
                JSON.Member($0.key, filling($0.value, for: parts.schemas(ofProperty: $0.key), tried: []))
            }
            filled = .object(
                own + absent.filter { admitsNull(parts.schemas(ofProperty: $0)) }.map { JSON.Member($0, .null) })
        default: return value
        }
        for part in parts where !tried.contains(part) {
            let branches: [Schema] = [part.keywords.anyOf, part.keywords.oneOf].flatMap { $0.map(Array.init) ?? [] }
            guard !branches.contains(where: { accepts(filled, $0) }) else { continue }
            for branch in branches {
                let candidate: JSON = filling(filled, for: schemas + [branch], tried: tried.union(parts))
                guard accepts(candidate, branch) else { continue }
                filled = candidate
                break
            }
        }
        return filled
    }

    private func admitsNull(_ schemas: [Schema]) -> Bool {
        !schemas.isEmpty && !schemas.flatMap(\.conjuncts).contains(where: \.keywords.isWriteOnly)
            && schemas.allSatisfy { accepts(.null, $0) }
    }

    private func accepts(_ value: JSON, _ schema: Schema) -> Bool {
        (try? validator.accepts(value.document().root, schema, direction: .response)) == true
    }
}

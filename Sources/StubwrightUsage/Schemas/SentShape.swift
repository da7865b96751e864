import StubwrightDocument
import StubwrightSchema

/// The keys that some values of one place in a request had, and nothing of the values. It recurses: call it on a deep
/// stack.
final class SentShape {
    /// Nil unless one of the values was an object.
    private(set) var keys: [String: SentShape]?
    /// Those that every object had.
    private(set) var constantKeys: Set<String> = []
    /// For the members whose keys are data, as those of a map are.
    private(set) var entries: SentShape?
    private(set) var items: SentShape?

    init() {}

    /// The reverse of `json`.
    init(_ json: JSON) {
        keys = json["keys"].map { Dictionary($0.members.map { ($0.key, SentShape($0.value)) }) { first, _ in first } }
        constantKeys = Set(json["always"]?.items.compactMap(\.string) ?? [])
        entries = json["entries"].map { SentShape($0) }
        items = json["items"].map { SentShape($0) }
    }

    /// `isSecret` is asked about each key that the contract does not declare.
    init(of value: Node, in outline: SchemaOutline, isSecret: (String) -> Bool) {
        for (index, item) in value.items.enumerated() {
            items = SentShape(of: item, in: outline.item(at: index), isSecret: isSecret).merging(items)
        }
        guard value.kind == .object else { return }
        let declared: Set<String> = Set(outline.propertyNames)
        var keys: [String: SentShape] = [:]
        for member in value.members {
            let inner: SchemaOutline = outline.property(member.name)
            let shape = SentShape(of: member.value, in: inner, isSecret: isSecret)
            if declared.contains(member.name) || (!declared.isEmpty && inner.schemas.isEmpty && !isSecret(member.name))
            {
                keys[member.name] = shape
            } else {
                entries = shape.merging(entries)
            }
        }
        self.keys = keys
        constantKeys = Set(keys.keys)
    }

    var json: JSON {
        var json: JSON = [:]
        json["keys"] = keys.map { JSON(sorting: $0.mapValues(\.json)) }
        json["always"] = JSON(names: constantKeys.sorted())
        json["entries"] = entries?.json
        json["items"] = items?.json
        return json
    }

    func merging(_ other: SentShape?) -> SentShape {
        guard let other else { return self }
        let merged = SentShape()
        if let own = keys, let others = other.keys {
            merged.keys = own.merging(others) { $0.merging($1) }
            merged.constantKeys = constantKeys.intersection(other.constantKeys)
        } else {
            merged.keys = keys ?? other.keys
            merged.constantKeys = constantKeys.union(other.constantKeys)
        }
        merged.entries = entries?.merging(other.entries) ?? other.entries
        merged.items = items?.merging(other.items) ?? other.items
        return merged
    }
}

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

    /// The shape of all their values together. Nil for none.
    init?(merging shapes: [SentShape]) {
        guard !shapes.isEmpty else { return nil }
        entries = SentShape(merging: shapes.compactMap(\.entries))
        items = SentShape(merging: shapes.compactMap(\.items))
        let objects: [SentShape] = shapes.filter { $0.keys != nil }
        guard let first = objects.first else { return }
        var members: [String: [SentShape]] = [:]
        for (key, shape) in objects.flatMap({ $0.keys ?? [:] }) { members[key, default: []].append(shape) }
        keys = members.compactMapValues { SentShape(merging: $0) }
        constantKeys = objects.reduce(first.constantKeys) { $1.constantKeys.intersection($0) }
    }

    /// The reverse of `json`.
    init(_ json: JSON) {
        keys = json["keys"].map { Dictionary($0.members.map { ($0.key, SentShape($0.value)) }) { first, _ in first } }
        constantKeys = Set(json["always"]?.items.compactMap(\.string) ?? [])
        entries = json["entries"].map { SentShape($0) }
        items = json["items"].map { SentShape($0) }
    }

    /// `isSecret` is asked about each key that the contract does not declare.
    init(of value: Node, in outline: SchemaOutline, isSecret: (String) -> Bool) {
        items = SentShape(
            merging: value.items.enumerated().map { SentShape(of: $1, in: outline.item(at: $0), isSecret: isSecret) })
        guard value.kind == .object else { return }
        let declared: Set<String> = Set(outline.propertyNames)
        var keys: [String: SentShape] = [:]
        var others: [SentShape] = []
        for member in value.members {
            let inner: SchemaOutline = outline.property(member.name)
            let shape = SentShape(of: member.value, in: inner, isSecret: isSecret)
            if declared.contains(member.name) || (!declared.isEmpty && inner.schemas.isEmpty && !isSecret(member.name))
            {
                keys[member.name] = shape
            } else {
                others.append(shape)
            }
        }
        self.keys = keys
        entries = SentShape(merging: others)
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
}

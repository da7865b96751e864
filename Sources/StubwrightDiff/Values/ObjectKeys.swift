import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// The keys of an object. A sender is taken to send only those that its own version declares.
struct ObjectKeys {
    private let shape: Shape
    private let layout: ObjectLayout
    private unowned let side: Side
    /// Those that may be sent: not one that is `readOnly` in a request, or `writeOnly` in a response.
    let named: [String]
    let required: [String]
    private let namedSet: Set<String>
    private let requiredSet: Set<String>

    init(_ shape: Shape, layout: ObjectLayout, side: Side) {
        self.shape = shape
        self.layout = layout
        self.side = side
        let conditional: [String] = shape.parts.flatMap { part -> [Schema] in
            let keywords: Keywords = part.keywords
            return [keywords.then, keywords.otherwise].compactMap { $0 } + keywords.dependencies.compactMap(\.schema)
        }
        .flatMap { $0.closure { $0.conjunctions + $0.alternatives } }
        .flatMap { $0.keywords.properties.map(\.name.text.string) }
        named = (layout.names + conditional).uniqued.filter { !layout.excluded.contains($0) }
        namedSet = Set(named)
        required = named.filter {
            layout.required.contains($0) || (shape.pin?.key == $0 && shape.pin?.isPresent == true)
        }
        requiredSet = Set(required)
    }

    func names(_ key: String) -> Bool { namedSet.contains(key) }
    func requires(_ key: String) -> Bool { requiredSet.contains(key) }
    /// Where a key is declared, or else required.
    func declaration(of key: String) -> Node? { layout.keys[key] }

    /// Whether the object is a map, or says nothing at all of its keys.
    var hasEntries: Bool {
        let rests: [Schema] = shape.parts.flatMap { part in
            [part.keywords.additionalProperties, part.keywords.unevaluatedProperties].compactMap { $0 }
        }
        if shape.parts.contains(where: { !$0.keywords.keyPatterns.isEmpty }) { return true }
        guard rests.isEmpty else { return !rests.admitNothing }
        return layout.names.isEmpty && shape.parts.allSatisfy { $0.node["properties"] == nil }
    }

    /// Whether a key that the other side names may be sent. An entry of a map may have that key, but an object that only
    /// allows more keys declares none by that.
    func maySend(_ key: String) -> Bool {
        let schemas: [Schema] = shape.schemas(ofKey: key)
        guard !schemas.admitNothing, !layout.excluded.contains(key) else { return false }
        return names(key) || (!schemas.admitAll && allowsName(key))
    }

    func allowsName(_ key: String) -> Bool {
        side.accepts(.string(key), shape.parts.compactMap(\.keywords.propertyNames))
    }

    var count: CountRange {
        var range: CountRange = shape.range(\.propertyCount)
        range.least = max(range.least, required.count)
        if !hasEntries { range.most = min(range.most, named.count) }
        return range
    }
}

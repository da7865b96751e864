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

    /// As `Shape.schemas(ofKey:)`, without going through the parts that say nothing of the key.
    func schemas(of key: String) -> [Schema] {
        (shape.parts.count == 1 ? shape : Shape(layout.parts(describing: key), type: .object)).schemas(ofKey: key)
    }

    /// The part that declares a key, and the key there.
    func place(of key: String) -> Place? {
        guard let declaration = declaration(of: key),
            let part = layout.parts(describing: key).first(where: { $0.node["properties"] == declaration.parent })
        else { return nil }
        return Place(part.node, declaration)
    }

    func place(ofRequired key: String) -> Place? {
        layout.parts(describing: key).lazy.compactMap { part in
            key.withUTF8Bytes { part.keywords.property(named: $0)?.requirement }
                .map { Place(part.node, part.node.document.node($0)) }
        }.first
    }

    /// The schemas for the keys that a part does not name.
    private var rests: [Schema] {
        shape.parts.flatMap { [$0.keywords.additionalProperties, $0.keywords.unevaluatedProperties] }.compactMap { $0 }
    }

    private var hasPatterns: Bool { shape.parts.contains { !$0.keywords.patternProperties.isEmpty } }

    /// Every key for which `maySend` may hold. Nil if that holds for keys that are not named.
    var allSent: [String]? { !hasPatterns && rests.allSatisfy { [$0].admitAll || [$0].admitNothing } ? named : nil }

    /// Whether the object is a map, or says nothing at all of its keys.
    var hasEntries: Bool {
        if hasPatterns { return true }
        guard rests.isEmpty else { return !rests.admitNothing }
        return layout.names.isEmpty && shape.parts.allSatisfy { $0.node["properties"] == nil }
    }

    /// Whether a key that the other side names may be sent. An entry of a map may have that key, but an object that only
    /// allows more keys declares none by that.
    func maySend(_ key: String) -> Bool {
        let schemas: [Schema] = schemas(of: key)
        guard !schemas.admitNothing, !layout.excluded.contains(key) else { return false }
        return names(key) || (!schemas.admitAll && allowsName(key))
    }

    func allowsName(_ key: String) -> Bool {
        layout.nameRules.isEmpty || side.accepts(.string(key), layout.nameRules)
    }

    var count: CountRange {
        var range: CountRange = shape.parts.range(\.propertyCount)
        range.least = max(range.least, required.count)
        if !hasEntries { range.most = min(range.most, named.count) }
        return range
    }
}

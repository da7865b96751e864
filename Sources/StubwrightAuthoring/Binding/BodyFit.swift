import StubwrightDocument
import StubwrightSchema

/// How well a file's keys agree with a schema's. A stale fixture breaks its schema, and still has most of its keys.
struct BodyFit {
    /// The keys of one object.
    struct Keys {
        var count: Int = 0
        var declared: Int = 0
        /// Of the keys that the schema names for the object, the share that is present.
        var coverage: Double = 0

        var share: Double { Double(declared) / Double(max(1, count)) }
    }

    /// How much of a list and of an object is looked at.
    static let mostItems: Int = 3
    static let mostKeys: Int = 200
    /// What it adds to the score if the file has every key that the schema names.
    static let coverageBonus: Double = 0.15

    /// Of the outermost object, or of a list's first item.
    private(set) var outer: Keys = Keys()
    /// Of what the outermost object wraps, if it is an envelope. Every page of an API has the same outer keys.
    private(set) var wrapped: Keys?
    /// The keys that the schema requires of the outermost object, and that it lacks.
    private(set) var missingKeys: Int = 0
    /// At every level, the keys that are declared with a value like theirs, and those that are not. A list counts as
    /// its first item.
    private(set) var agreeingKeys: Int = 0
    private(set) var strayKeys: Int = 0
    /// At every level, with each level counting for less.
    private var weight: Double = 0
    private var agreement: Double = 0
    private let content: Node?

    /// From 0 to 1.
    var share: Double { weight == 0 ? 0 : agreement / weight }
    var score: Double { share + Self.coverageBonus * outer.coverage }
    /// The stray keys, less one for every ten that agree: a schema that says nothing of nested objects has none there.
    var misfit: Double { Double(strayKeys) - Double(agreeingKeys) / 10 }

    init(_ value: Node, _ outline: SchemaOutline) {
        content = Self.content(of: value)
        guard outline.types.admits(value.cursor) else { return }
        visit(value, outline, weight: 1, depth: 0, isCounted: true)
    }

    /// The most that a key of the outermost object can weigh: 1, and half of that for each key inside its value.
    static func mostWeight(ofKeyTo value: Cursor) -> Double { 1 + Double(value.span - 1) / 4 }

    func isBetter(than other: BodyFit) -> Bool {
        score > other.score && strayKeys <= other.strayKeys && missingKeys <= other.missingKeys
    }

    private mutating func visit(
        _ value: Node, _ outline: SchemaOutline, weight each: Double, depth: Int, isCounted: Bool
    ) {
        let items: [Cursor] = Array(value.cursor.items.prefix(Self.mostItems))
        for (index, item) in items.enumerated() where outline.item(at: index).types.admits(item) {
            // Lists inside lists have no keys to offer, and could nest without bound.
            guard item.kind == .object else { continue }
            visit(
                value.document.node(item), outline.item(at: index), weight: each / Double(items.count), depth: depth,
                isCounted: isCounted && index == 0)
        }
        let members: [Node] = value.cursor.keys.prefix(Self.mostKeys).map(value.document.node)
        guard !members.isEmpty else { return }
        let isMap: Bool = outline.declaredKeys.isEmpty
        var declared = 0
        for key in isMap ? Array(members.prefix(3)) : members {
            let child: Node = value.document.node(key.cursor.successor)
            guard isMap || outline.declares(key.cursor.text) else {
                weight += each
                if isCounted { strayKeys += 1 }
                continue
            }
            let inner: SchemaOutline = outline.property(named: key.cursor.text)
            let isDescribed: Bool = !isMap || outline.declares(key.cursor.text) || !inner.declaredKeys.isEmpty
            // Inside, an object that the schema leaves open says nothing either way.
            guard isDescribed || depth == 0 else { continue }
            weight += each
            if isDescribed { declared += 1 }
            let isTyped: Bool = child.kind == .null || inner.types.admits(child.cursor)
            guard isDescribed, isTyped, child.kind == .null || Self.isListed(child, in: inner) else {
                if isCounted { strayKeys += 1 }
                // A value of another type is what `check` is there to find. An unlisted one may be another body's tag.
                if isDescribed, !isTyped { agreement += each / 2 }
                continue
            }
            agreement += each
            if isCounted { agreeingKeys += 1 }
            guard depth < 3, child.cursor.isContainer else { continue }
            let size: Int = (child.kind == .array ? child.cursor.items.first { _ in true }?.count : child.count) ?? 0
            visit(
                child, inner, weight: each * min(0.5, 2 / Double(max(1, size))), depth: depth + 1, isCounted: isCounted)
        }
        let keys = Keys(
            count: isMap ? min(3, members.count) : members.count, declared: declared,
            coverage: Double(declared) / Double(max(declared, outline.declaredKeys.count, 1)))
        if value == content, !isMap { wrapped = keys }
        guard depth == 0, outer.count == 0 else { return }
        outer = keys
        missingKeys = (outline.schemas.first?.conjuncts ?? []).reduce(0) { count, schema in
            count + schema.keywords.properties.count { $0.requirement != nil && value.cursor[$0.name.text] == nil }
        }
    }

    /// The object that an envelope holds, or the first of its list. An envelope has a few keys, and no id of its own.
    private static func content(of value: Node) -> Node? {
        guard value.kind == .object, value.count <= 8, value["id"] == nil else { return nil }
        let lists: [Node] = value.members.compactMap { member in
            member.value.cursor.items.first { _ in true }.map(value.document.node)
        }.filter { $0.kind == .object }
        let objects: [Node] = value.members.map(\.value).filter { $0.kind == .object && $0.count > value.count }
        return lists.count > 1 ? nil : lists.first ?? (objects.count == 1 ? objects[0] : nil)
    }

    /// False only if every schema that could apply lists its values, and none lists this one.
    private static func isListed(_ value: Node, in outline: SchemaOutline) -> Bool {
        let lists: [[Cursor]] = outline.schemas.compactMap { schema in
            schema.keywords.constant.map { [$0] } ?? schema.keywords.enumeration.map { Array($0.items) }
        }
        return lists.isEmpty || lists.joined().contains { $0.isSameValue(as: value.cursor) }
    }
}

import StubwrightDocument
import StubwrightSchema

/// How well a file's keys agree with a schema's. A stale fixture breaks its schema, and still has most of its keys.
struct BodyFit {
    /// Of the outermost object's keys, or of those of a list's items.
    private(set) var keys: Int = 0
    private(set) var declaredKeys: Int = 0
    /// The same at every level, with each level counting for less.
    private var weight: Double = 0
    private var agreement: Double = 0
    /// Of the keys that the schema names for the outermost object, the share that is present.
    private(set) var coverage: Double = 0

    /// From 0 to 1.
    var share: Double { weight == 0 ? 0 : agreement / weight }

    init(_ value: Node, _ outline: SchemaOutline) {
        guard outline.types.admits(value.cursor) else { return }
        visit(value, outline, weight: 1, depth: 0)
    }

    private mutating func visit(_ value: Node, _ outline: SchemaOutline, weight each: Double, depth: Int) {
        let items: [Cursor] = Array(value.cursor.items.prefix(3))
        for (index, item) in items.enumerated() where outline.item(at: index).types.admits(item) {
            // Lists inside lists have no keys to offer, and could nest without bound.
            guard item.kind == .object else { continue }
            visit(value.document.node(item), outline.item(at: index), weight: each / Double(items.count), depth: depth)
        }
        let members: [Node] = value.cursor.keys.prefix(200).map(value.document.node)
        guard !members.isEmpty else { return }
        let isMap: Bool = outline.declaredKeys.isEmpty
        var declared = 0
        for key in isMap ? Array(members.prefix(3)) : members {
            let child: Node = value.document.node(key.cursor.successor)
            let inner: SchemaOutline = outline.property(named: key.cursor.text)
            // Inside, an object that the schema leaves open says nothing either way.
            if isMap, depth > 0, inner.declaredKeys.isEmpty { continue }
            weight += each
            guard outline.declares(key.cursor.text) || (isMap && !inner.declaredKeys.isEmpty) else { continue }
            declared += 1
            guard child.kind == .null || (inner.types.admits(child.cursor) && Self.isListed(child, in: inner)) else {
                continue
            }
            agreement += each
            guard depth < 3, child.cursor.isContainer else { continue }
            let size: Int = (child.kind == .array ? child.cursor.items.first { _ in true }?.count : child.count) ?? 0
            visit(child, inner, weight: each * min(0.5, 2 / Double(max(1, size))), depth: depth + 1)
        }
        guard depth == 0, keys == 0 else { return }
        keys = isMap ? min(3, members.count) : members.count
        declaredKeys = declared
        coverage = Double(declared) / Double(max(declared, outline.declaredKeys.count, 1))
    }

    /// False only if every schema that could apply lists its values, and none lists this one.
    private static func isListed(_ value: Node, in outline: SchemaOutline) -> Bool {
        let lists: [[Cursor]] = outline.schemas.compactMap { schema in
            schema.keywords.constant.map { [$0] } ?? schema.keywords.enumeration.map { Array($0.items) }
        }
        return lists.isEmpty || lists.joined().contains { $0.isSameValue(as: value.cursor) }
    }
}

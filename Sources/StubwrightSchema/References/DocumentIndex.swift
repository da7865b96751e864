import StubwrightDocument
import StubwrightHTTP

/// A schema with a URI of its own, and what lies under it: the base for references, and the scope of anchors.
/// Complete once its `DocumentIndex` is made, and never changed after that.
final class Resource: @unchecked Sendable {
    let uri: URLParts
    /// The text of `uri`, by which the registry finds the resource.
    let address: String
    let root: Node
    let dialect: Dialect
    /// A `$schema` that names no standard dialect, and so may switch vocabularies off.
    let customMetaSchema: Node?
    var anchors: [String: Node] = [:]
    var dynamicAnchors: [String: Node] = [:]

    init(uri: URLParts, root: Node, dialect: Dialect, customMetaSchema: Node?) {
        self.uri = uri
        address = uri.address
        self.root = root
        self.dialect = dialect
        self.customMetaSchema = customMetaSchema
    }
}

/// The resources of one document. With it, a schema's base URI and dialect follow from its node alone.
struct DocumentIndex {
    let retrievalURI: URLParts
    /// Outer ones come before those inside them; the first is the whole document.
    private(set) var resources: [Resource]
    /// Empty where there is only one.
    private var resourcesByRoot: [Cursor: Resource] = [:]

    init(_ document: Document, uri: URLParts, dialect inherited: Dialect) {
        retrievalURI = uri
        let root: Node = document.root
        let isDescription: Bool = root["openapi"] != nil && root["info"] != nil
        var dialect: Dialect = inherited
        var base: URLParts = uri
        if isDescription, inherited == .openAPI31 {
            dialect = root["jsonSchemaDialect"]?.string.flatMap(Dialect.init(metaSchema:)) ?? inherited
            base = root["$self"]?.string.map { uri.resolving(URLParts($0)) } ?? uri
        }
        resources = [Resource(uri: base, root: root, dialect: dialect, customMetaSchema: nil)]
        guard dialect.identifierKeyword != nil, !isDescription || Self.mayHaveIdentifiers(document) else { return }
        var pending: [(node: Node, resource: Resource)] =
            (isDescription ? Self.schemas(inDescription: root) : [root]).map { ($0, resources[0]) }
        while let (node, outer) = pending.popLast() {
            guard node.kind == .object else { continue }
            let resource: Resource = enter(node, from: outer)
            pending += Keyword.subschemas(of: node).map { ($0, resource) }
        }
        for resource in resources where resources.count > 1 { resourcesByRoot[resource.root.cursor] = resource }
    }

    func resource(containing node: Node) -> Resource {
        guard resources.count > 1 else { return resources[0] }
        return sequence(first: node, next: \.parent).lazy.compactMap { resourcesByRoot[$0.cursor] }.first { _ in true }
            ?? resources[0]
    }

    private mutating func enter(_ node: Node, from outer: Resource) -> Resource {
        let metaSchema: Node? = node["$schema"].flatMap { $0.kind == .string ? $0 : nil }
        let standard: Dialect? = metaSchema?.string.flatMap(Dialect.init(metaSchema:))
        let dialect: Dialect = standard ?? outer.dialect
        let isOverridden: Bool = dialect.ignoresReferenceSiblings && node["$ref"]?.kind == .string
        let identifier: (before: String, after: String?)? =
            isOverridden ? nil : dialect.identifierKeyword.flatMap { node[$0]?.string }?.split(atFirst: "#")
        var resource: Resource = outer
        if identifier?.before.isEmpty == false || node.index == 0 {
            resource = Resource(
                uri: identifier.map { outer.uri.resolving(URLParts($0.before)) } ?? outer.uri, root: node,
                dialect: dialect,
                customMetaSchema: metaSchema == nil ? outer.customMetaSchema : standard == nil ? metaSchema : nil)
            if node.index == 0 { resources.removeAll() }
            resources.append(resource)
        } else if dialect != outer.dialect {
            resources.append(Resource(uri: outer.uri, root: node, dialect: dialect, customMetaSchema: nil))
        }
        for name in [identifier?.after, node["$anchor"]?.string, node["$dynamicAnchor"]?.string] {
            if let name, !name.isEmpty { resource.anchors[name] = node }
        }
        if let name = node["$dynamicAnchor"]?.string { resource.dynamicAnchors[name] = node }
        if dialect == .draft2019, node == resource.root, node["$recursiveAnchor"]?.bool == true {
            resource.dynamicAnchors[""] = node
        }
        return resource
    }

    /// Whether a document might have an identifier or an anchor: a quick look that spares nearly every description the
    /// walk.
    private static func mayHaveIdentifiers(_ document: Document) -> Bool {
        var cursor: Cursor = document.root.cursor
        for _ in 1..<max(1, document.size) {
            cursor = cursor.successor
            guard cursor.kind == .string, cursor.text.first == UInt8(ascii: "$"), cursor.text.count != 4 else {
                continue
            }
            if ["$id", "$schema", "$anchor", "$dynamicAnchor"].contains(cursor.text.string) { return true }
        }
        return false
    }

    /// The outermost schemas of an OpenAPI description. Examples and extensions are data, whatever they hold.
    private static func schemas(inDescription root: Node) -> [Node] {
        var found: [Node] = root["components"]?["schemas"]?.members.map(\.value) ?? []
        var pending: [Node] = [root]
        while let node = pending.popLast() {
            pending += node.items
            for member in node.members {
                switch member.name {
                case "schema", "itemSchema": found.append(member.value)
                case "schemas", "example", "examples": break
                case let name: if !name.hasPrefix("x-") { pending.append(member.value) }
                }
            }
        }
        return found
    }
}

import StubwrightDocument
import StubwrightSchema

/// A schema as it is written, to tell whether two bodies come to the same check.
struct WrittenSchema {
    private struct Pair: Hashable {
        let left: Node
        let right: Node
    }

    private static let annotations: Set<String> = [
        "title", "summary", "description", "example", "examples", "default", "deprecated", "externalDocs", "xml",
        "$comment",
    ]
    private static let checkedExtensions: Set<String> = ["x-nullable", "x-encrypted"]
    /// The keywords under which each key is a name of the API's, and each value a schema.
    private static let schemaMaps: Set<String> = ["properties", "patternProperties", "dependentSchemas", "$defs"]
    private static let data: Set<String> = ["enum", "const", "discriminator", "dependentRequired", "x-encrypted"]

    /// Past any `$ref` or `allOf` that only stands for another schema.
    let node: Node
    private let registry: Registry

    init(_ written: Node, in registry: Registry) {
        self.registry = registry
        node = Self.unwrap(written, in: registry)
    }

    /// Whether both have the same keywords at every level, whatever their prose and wherever their references lead.
    func isSame(as other: WrittenSchema) -> Bool {
        var pending: [Pair] = [Pair(left: node, right: other.node)]
        var assumed: Set<Pair> = []
        while let next = pending.popLast() {
            let pair = Pair(
                left: Self.unwrap(next.left, in: registry), right: Self.unwrap(next.right, in: other.registry))
            guard pair.left != pair.right, assumed.insert(pair).inserted else { continue }
            guard let parts = parts(of: pair, rightIn: other.registry) else { return false }
            pending += parts
        }
        return true
    }

    /// What must be the same for the pair to be. Nil where it plainly differs.
    private func parts(of pair: Pair, rightIn otherRegistry: Registry) -> [Pair]? {
        guard pair.left.kind == pair.right.kind else { return nil }
        guard pair.left.kind != .array else {
            return pair.left.count == pair.right.count ? zip(pair.left.items, pair.right.items).map(Pair.init) : nil
        }
        guard pair.left.kind == .object else { return pair.left.isSameValue(as: pair.right) ? [] : nil }
        guard let keywords = Self.match(Self.keywords(of: pair.left), Self.keywords(of: pair.right)) else { return nil }
        var parts: [Pair] = []
        for (name, values) in keywords {
            if name == "$ref" {
                guard let left = try? registry.target(of: values.left),
                    let right = try? otherRegistry.target(of: values.right)
                else { return nil }
                parts.append(Pair(left: left, right: right))
            } else if Self.schemaMaps.contains(name) {
                guard let members = Self.match(values.left.members, values.right.members) else { return nil }
                parts += members.map(\.values)
            } else if name == "required", values.left.kind == .array {
                guard Set(values.left.items.map(\.string)) == Set(values.right.items.map(\.string)) else { return nil }
            } else if Self.data.contains(name) {
                guard values.left.isSameValue(as: values.right) else { return nil }
            } else {
                parts.append(values)
            }
        }
        return parts
    }

    /// Nil unless both have the same names.
    private static func match(_ left: [Node.Member], _ right: [Node.Member]) -> [(name: String, values: Pair)]? {
        guard left.count == right.count else { return nil }
        let others: [String: Node] = Dictionary(right.map { ($0.name, $0.value) }) { first, _ in first }
        let pairs: [(name: String, values: Pair)] = left.compactMap { member in
            others[member.name].map { (member.name, Pair(left: member.value, right: $0)) }
        }
        return pairs.count == left.count ? pairs : nil
    }

    private static func keywords(of schema: Node) -> [Node.Member] {
        schema.members.filter { member in
            let name: String = member.name
            return !annotations.contains(name) && (!name.hasPrefix("x-") || checkedExtensions.contains(name))
        }
    }

    private static func unwrap(_ written: Node, in registry: Registry) -> Node {
        var node: Node = written
        var seen: Set<Node> = []
        while seen.insert(node).inserted, keywords(of: node).count == 1 {
            let lonePart: Node? = node["allOf"]?.count == 1 ? node["allOf"]?.items.first : nil
            guard let next = node["$ref"].flatMap({ try? registry.target(of: $0) }) ?? lonePart else { break }
            node = next
        }
        return node
    }
}

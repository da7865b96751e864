import StubwrightDocument

/// The branches of a wide union by their tags, so that a value is not tried against those that it cannot match.
///
/// A tag is the one value that a branch allows: for the whole, as in a `oneOf` of `const`s, or for one property.
final class BranchIndex {
    /// Below this, trying each branch is as quick.
    static let leastBranches: Int = 16

    /// The property that holds the tag. Nil if it is the value itself.
    private let property: Cursor?
    /// Each branch's tag, if it has one.
    private let tags: [Fault.Allowed?]
    /// Positions of branches, by their tag's `valueHash`.
    private var tagged: [UInt64: [Int]] = [:]
    private var untagged: [Int] = []
    private var kinds: TypeSet = []
    private let branches: List<Schema>

    /// All the tags, if every branch has one.
    private(set) lazy var everyTag: [Fault.Allowed]? = untagged.isEmpty ? tags.compactMap { $0 } : nil

    init(_ branches: List<Schema>) {
        self.branches = branches
        // Nil stands for the value itself.
        var uses: [[UInt8]?: (count: Int, name: Cursor?)] = [:]
        var order: [[UInt8]?] = []
        for branch in branches {
            let names: [Cursor?] = [nil] + Self.certainParts(of: branch).flatMap { $0.keywords.properties.map(\.name) }
            for name in names where Self.tag(of: branch, at: name) != nil {
                let key: [UInt8]? = name.map { Array($0.text) }
                if uses[key] == nil { order.append(key) }
                uses[key, default: (0, name)].count += 1
            }
        }
        let commonest: Cursor? = order.compactMap { uses[$0] }.max { $0.count < $1.count }?.name
        property = commonest
        tags = branches.map { Self.tag(of: $0, at: commonest) }
        for (position, tag) in tags.enumerated() {
            if let value = tag?.values.first {
                tagged[value.cursor.valueHash, default: []].append(position)
                kinds.insert(TypeSet(value.kind))
            } else {
                untagged.append(position)
            }
        }
    }

    /// The part of a value that the tags are compared with. Nil if it has none, and so might match any branch.
    func place(ofTagIn value: Cursor) -> Cursor? {
        guard let place = property.map({ value[$0.text] }) ?? value else { return nil }
        // Null may pass in spite of a tag, where a schema is `nullable`.
        return place.isContainer || place.kind == .null ? nil : place
    }

    func knows(tag: Cursor) -> Bool { tagged[tag.valueHash] != nil }

    /// Whether every tag is of the same kind as this one.
    func admitsKind(of tag: Cursor) -> Bool { kinds == TypeSet(tag.kind) }

    /// The branches that a value with this tag may match, in order.
    func candidates(for tag: Cursor) -> [Schema] {
        ((tagged[tag.valueHash] ?? []) + untagged).sorted().map { branches[$0] }
    }

    private static func tag(of branch: Schema, at property: Cursor?) -> Fault.Allowed? {
        var parts: [Schema] = certainParts(of: branch)
        if let property {
            parts = parts.compactMap { $0.keywords.property(named: property.text)?.schema }.flatMap(certainParts)
        }
        for part in parts {
            let document: Document = part.node.document
            if let constant = part.compiled.pointee.constant, !constant.isContainer {
                return .one(document.node(constant))
            }
            if let list = part.compiled.pointee.enumeration, list.count == 1, !list.successor.isContainer {
                return .any(of: document.node(list))
            }
        }
        return nil
    }

    /// The schemas that always apply. None where one of them must be evaluated to learn what it stands for, or that it
    /// cannot be used.
    private static func certainParts(of schema: Schema) -> [Schema] {
        let parts: [Schema] = schema.conjuncts
        return parts.allSatisfy { $0.compiled.pointee.defect == nil && $0.compiled.pointee.dynamicReference == nil }
            ? parts : []
    }
}

extension Validator {
    /// Nil for a union that is too narrow to need one.
    @inline(__always)
    func index(of branches: List<Schema>) -> BranchIndex? {
        guard branches.count >= BranchIndex.leastBranches else { return nil }
        return branchIndexes.cached(branches.baseAddress) { BranchIndex(branches) }
    }
}

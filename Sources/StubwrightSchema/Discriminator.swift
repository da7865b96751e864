import StubwrightDocument

/// A `discriminator`: which schema each tag names. A tag is a value of the discriminating property.
///
/// Beside `oneOf` or `anyOf`, tags name the union's branches. Otherwise the owner is a base type, and they name the
/// subtypes that include it by `allOf`. Like a `Schema`, it is valid while its validator lives.
package final class Discriminator {
    package struct Subtype {
        package let tag: String
        package let schema: Schema
        /// Whether `mapping` gives the tag. If not, it is the subtype's own name.
        package let isMapped: Bool
    }

    /// The value of the keyword.
    package let node: Node
    private let owner: Schema
    private var subtypesByTag: [[UInt8]: Schema?] = [:]

    package init(_ node: Node, of owner: Schema) {
        self.node = node
        self.owner = owner
    }

    package var propertyName: String { owner.compiled.pointee.discriminatingProperty?.text.string ?? "" }

    package var isOnBaseType: Bool { owner.compiled.pointee.isBase }

    /// The keys of `mapping`, in the contract's order.
    package var mappedTags: [String] { mapping.map(\.name) }

    /// All that `mapping` and `defaultMapping` point at.
    package var targets: [Node] {
        (mapping.map(\.value) + [node["defaultMapping"]].compactMap { $0 }).compactMap(target)
    }

    /// The branch or subtype for an object whose tag is absent or names nothing.
    package var defaultSchema: Schema? { isOnBaseType ? defaultSubtype : defaultBranch }

    /// Whether a tag names a schema, by `mapping` or implicitly, so that `defaultMapping` does not apply to it.
    package func knows(_ tag: String) -> Bool {
        tag.withUTF8Bytes { isOnBaseType ? subtype(tagged: $0) != nil : branchesByTag[Array($0)] != nil }
    }

    /// The owner's own, since a validator may be asked about a schema of another version of its contract.
    private var registry: Registry { owner.compiler.registry }

    private var mapping: [Node.Member] { node["mapping"]?.members ?? [] }

    /// The schemas that are declared beside the owner, by name. Nil for an owner that is written in place.
    private lazy var siblings: Node? = owner.node.parent.flatMap { parent in
        parent.path.count <= 2 || ["$defs", "definitions"].contains(parent.key?.string) ? parent : nil
    }

    /// What a value of `mapping` or `defaultMapping` points at. It is a schema's name or else a reference.
    private func target(of value: Node) -> Node? {
        let components: Node? = registry.root["components"]?["schemas"]
        return value.string.flatMap { siblings?[$0] ?? components?[$0] } ?? (try? registry.target(of: value))
    }

    private func tag(of object: Cursor) -> UnsafeBytes? {
        owner.compiled.pointee.discriminatingProperty.flatMap { object[$0.text] }
            .flatMap { $0.isContainer ? nil : $0.text }
    }

    // MARK: Subtypes

    /// The schemas that include the owner: first those in `mapping`, then its siblings. This compiles them all, which
    /// judging one value does not need.
    package private(set) lazy var subtypes: [Subtype] = {
        let mapped: [Subtype] = mapping.compactMap { entry in
            target(of: entry.value).flatMap(subtype(at:)).map { Subtype(tag: entry.name, schema: $0, isMapped: true) }
        }
        let named: [Subtype] = (siblings.flatMap { heirs(among: $0)[owner] } ?? []).map { heir in
            let tag: String = heir.value["x-discriminator-value"]?.string ?? heir.name
            return Subtype(tag: tag, schema: owner.neighbor(at: heir.value), isMapped: false)
        }
        return mapped + named
    }()

    /// Worked out once for all the base types in a map.
    private func heirs(among map: Node) -> [Schema: [Node.Member]] {
        if let known = owner.compiler.heirs[map] { return known }
        var heirs: [Schema: [Node.Member]] = [:]
        for member in map.members where member.value["allOf"] != nil {
            for base in owner.neighbor(at: member.value).conjuncts.dropFirst()
            where base.node["discriminator"] != nil {
                heirs[base, default: []].append(member)
            }
        }
        owner.compiler.heirs[map] = heirs
        return heirs
    }

    private lazy var defaultSubtype: Schema? = node["defaultMapping"].flatMap(target).flatMap(subtype(at:))

    /// The subtype that a value names, which may be the owner itself.
    fileprivate func subtype(namedBy value: Cursor) -> Schema? {
        value.kind == .object ? tag(of: value).flatMap(subtype(tagged:)) ?? defaultSubtype : nil
    }

    /// The subtype that a tag names. A tag that `mapping` gives to something other than a subtype stands for the owner.
    private func subtype(tagged tag: UnsafeBytes) -> Schema? {
        let key: [UInt8] = Array(tag)
        if let known = subtypesByTag[key] { return known }
        let mapped: Node? = node["mapping"]?[tag.string]
        let named: Node? = mapped.flatMap(target) ?? siblings?[tag.string] ?? siblingsByStatedTag[key]
        let found: Schema? = named.flatMap(subtype(at:)) ?? (mapped == nil ? nil : owner)
        subtypesByTag[key] = .some(found)
        return found
    }

    private lazy var siblingsByStatedTag: [[UInt8]: Node] = Dictionary(
        (siblings?.members ?? []).compactMap { sibling in
            sibling.value["x-discriminator-value"].map { (Array($0.cursor.text), sibling.value) }
        }
    ) { first, _ in first }

    private func subtype(at node: Node) -> Schema? {
        let schema: Schema = owner.neighbor(at: node)
        return schema.conjuncts.contains(owner) ? schema : nil
    }

    // MARK: Branches

    /// The tags that name a branch of the owner's union, in the order of their bytes.
    package func tags(ofBranch branch: Schema) -> [String] {
        (tagsByBranch[branch] ?? []).sorted { $0.lexicographicallyPrecedes($1) }
            .map { String(decoding: $0, as: UTF8.self) }
    }

    private lazy var tagsByBranch: [Schema?: [[UInt8]]] = Dictionary(grouping: branchesByTag.keys) { [branchesByTag] in
        branchesByTag[$0] ?? nil
    }

    private lazy var branches: [Schema] = Array(owner.keywords.oneOf ?? .empty) + (owner.keywords.anyOf ?? .empty)

    private lazy var defaultBranch: Schema? = node["defaultMapping"].flatMap(branch(at:))

    /// By `mapping`, else by the value that one branch alone demands, else by a branch's name. A tag that `mapping`
    /// gives to something other than a branch has an entry of nil.
    private lazy var branchesByTag: [[UInt8]: Schema?] = {
        var claims: [[UInt8]: [Schema]] = [:]
        for branch in branches {
            for tag in demandedTags(of: branch) { claims[tag, default: []].append(branch) }
        }
        var table: [[UInt8]: Schema?] = claims.filter { $0.value.count == 1 }.mapValues(\.first)
        for branch in branches where branch.keywords.reference != nil {
            if let name = branch.name, table[Array(name.utf8)] == nil { table[Array(name.utf8)] = branch }
        }
        for entry in mapping where entry.value.kind == .string {
            table[Array(entry.key.cursor.text)] = .some(branch(at: entry.value))
        }
        return table
    }()

    fileprivate func branch(namedBy value: Cursor) -> Schema? {
        value.kind == .object ? tag(of: value).flatMap { branchesByTag[Array($0)] } ?? defaultBranch : nil
    }

    /// The values of `const` and `enum` that a branch gives the discriminating property.
    private func demandedTags(of branch: Schema) -> Set<[UInt8]> {
        guard let name = owner.compiled.pointee.discriminatingProperty else { return [] }
        let declared: [Schema] = branch.conjuncts.compactMap { $0.keywords.property(named: name.text)?.schema }
        return Set(declared.flatMap(\.conjuncts).flatMap { $0.listedValues ?? [] }.map { Array($0.cursor.text) })
    }

    /// The branch that a value of `mapping` or `defaultMapping` stands for.
    private func branch(at value: Node) -> Schema? {
        guard let text = value.string else { return nil }
        let isName: Bool = !text.utf8.contains { $0 == "/" || $0 == "#" }
        return (isName ? branchesByName[text] : nil) ?? target(of: value).flatMap { branchesByTarget[$0] }
    }

    private lazy var branchesByName: [String?: Schema] = Dictionary(branches.map { ($0.name, $0) }) { first, _ in first
    }

    /// By where each branch is written, and by what it refers to.
    private lazy var branchesByTarget: [Node?: Schema] = Dictionary(
        branches.flatMap { [($0.node, $0), ($0.keywords.reference?.node, $0)] }
    ) { first, _ in first }
}

extension Validator {
    package func discriminator(of schema: Schema) -> Discriminator? {
        guard schema.compiled.pointee.discriminatingProperty != nil else { return nil }
        if let known = discriminators[schema] { return known }
        discriminators[schema] = schema.node["discriminator"].map { Discriminator($0, of: schema) }
        return discriminators[schema]
    }

    /// The subtype of `base` that a value names by its tag, or by default. Nil if that is `base` itself.
    package func subtype(of base: Schema, namedBy value: Cursor) -> Schema? {
        discriminator(of: base)?.subtype(namedBy: value).flatMap { $0 == base ? nil : $0 }
    }

    /// The branch of a union that a value names by its tag, or by default.
    package func branch(of union: Schema, among branches: List<Schema>, namedBy value: Cursor) -> Schema? {
        if let discriminator = discriminator(of: union) {
            // The branch belongs to the other union only if the schema has two.
            let isOnlyUnion: Bool = union.compiled.pointee.oneOf == nil || union.compiled.pointee.anyOf == nil
            return discriminator.branch(namedBy: value).flatMap { isOnlyUnion || branches.contains($0) ? $0 : nil }
        }
        let named: Schema? = base(of: union, among: branches).flatMap { subtype(of: $0, namedBy: value) }
        return named.flatMap { named in branches.first { $0.compiled.pointee.reference == named } }
    }

    /// The base type that a union's branches include. Generators list the subtypes in a union, and leave the
    /// discriminator on their base.
    private func base(of union: Schema, among branches: List<Schema>) -> Schema? {
        if let known = sharedBases[union] { return known }
        let base: Schema? = branches.lazy.flatMap(\.conjuncts).first {
            $0.compiled.pointee.discriminatingProperty != nil
        }
        sharedBases[union] = .some(base)
        return base
    }
}

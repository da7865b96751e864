import StubwrightDocument
import StubwrightSchema

/// The files of a contract or of a plain JSON Schema, with each slip either read as it was meant or noted.
package struct MendedDescription: Sendable {
    /// Mending one slip can bring another into view, such as a misspelled key under a misplaced one.
    private static let mostRounds: Int = 5

    package let registry: Registry
    private let version: Contract.Version?
    let slips: SlipList
    private let roles: Roles
    /// The value of each `$ref` that cannot be followed, whether or not anything needs it.
    let brokenReferences: [Node]
    /// Keys that are no field, and that nothing reads.
    package let unusedKeys: Set<Node>
    /// Every file that was read. One whose value now stands in the place of its `$ref` is not in the registry.
    private(set) var files: [Document] = []

    /// A plain JSON Schema is read by the letter, so its slips are only noted.
    package init(schema document: Document, dialect: Dialect, loader: ReferenceLoader) {
        var walk = FieldWalk(Registry(document, dialect: dialect, loader: loader), version: nil, for: .reporting)
        walk.run(from: [(document.root, .one(.schema))])
        self.init(after: walk, mended: [])
    }

    init(contract document: Document, version: Contract.Version, loader: ReferenceLoader, entersSchemas: Bool)
        throws(Finding)
    {
        var root: Document = document
        let files: Locked<[String: Result<Document, Finding>]> = Locked([:])
        var remembering: ReferenceLoader = loader
        remembering.read = { path in
            if let known = files.withLock({ $0[path] }) { return known }
            let read: Result<Document, Finding> = loader.read(path)
            files.withLock { $0[path] = read }
            return read
        }
        var mended: [Slip] = []
        var round = 1
        while true {
            var walk = FieldWalk(
                Registry(root, dialect: version.dialect, loader: remembering), version: version,
                for: round < Self.mostRounds ? .mending : .reporting)
            walk.entersSchemas = entersSchemas
            walk.run(from: [(root.root, .one(.contract))])
            guard !walk.mending.isEmpty else {
                self.init(after: walk, mended: mended)
                self.files = files.withLock { $0.sorted { $0.key < $1.key }.compactMap { try? $0.value.get() } }
                return
            }
            mended += walk.slips.filter(\.isMended)
            let revised: [ObjectIdentifier: Document] = try walk.mending.documents()
            root = revised[ObjectIdentifier(root)] ?? root
            files.withLock { $0 = $0.mapValues { $0.map { revised[ObjectIdentifier($0)] ?? $0 } } }
            round += 1
        }
    }

    private init(after walk: FieldWalk, mended: [Slip]) {
        registry = walk.registry
        version = walk.version
        slips = SlipList(mended + walk.slips)
        roles = walk.roles
        unusedKeys = walk.unusedKeys
        brokenReferences = walk.danglingReferences + walk.refusals.map(\.reference)
        for (reference, fault) in walk.refusals { registry.refuse(reference, because: fault) }
    }

    /// Warnings for the slips in a schema, and in those that it leads to.
    package func slips(bearingOn schema: Node) -> [Finding] { slips(within: [(schema, .one(.schema))], of: []) }

    /// Warnings for the slips anywhere in `parts`, and for those among the own keys of `holders`.
    func slips(within parts: [(node: Node, shape: Shape)], of holders: [Node]) -> [Finding] {
        guard slips.bearsOnVerdicts, !parts.isEmpty || !holders.isEmpty else { return [] }
        var walk = FieldWalk(registry, version: version, for: .reaching)
        walk.roles = .forSomeParts
        walk.run(from: parts)
        return slips.findings(bearingOn: walk.reached.union(holders.map(\.location)))
    }

    /// Taken for a schema, a response or a file of named schemas has no keyword that could fail, and would pass anything.
    package func requireSchema(_ node: Node, named name: String) throws(Finding) {
        var walk = FieldWalk(registry, version: version, for: .reaching)
        walk.roles = roles
        guard let noun = walk.mismatch(of: node, with: .one(.schema)) else { return }
        throw Finding(
            .unresolvedReference, "\(name.quoted) is not a schema, but \(noun)", at: nil,
            notes: [walk.hint(toSchemaIn: node)])
    }
}

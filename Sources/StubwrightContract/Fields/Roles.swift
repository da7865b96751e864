import StubwrightDocument

/// What each object and list of a contract turned out to be.
struct Roles: Sendable {
    struct Role: Sendable {
        let shape: Shape
        /// Known from where it stands in the root file, and not only from a reference to it.
        let isByPosition: Bool
    }

    var isByPosition: Bool = true
    /// For each document, by the nodes' places in it.
    private var tables: [[Role?]] = []
    private var positions: [ObjectIdentifier: Int] = [:]
    /// Nearly every node lies in the same document as the one before.
    private var latest: (document: ObjectIdentifier, position: Int)?
    /// Takes the place of the tables, which cost as much as their documents are large.
    private var few: [Node: Role]?

    /// For a walk that starts in the middle of a contract, and may see little of it.
    static var forSomeParts: Roles {
        var roles = Roles()
        roles.isByPosition = false
        roles.few = [:]
        return roles
    }

    subscript(node: Node) -> Role? {
        few?[node] ?? positions[ObjectIdentifier(node.document)].flatMap { tables[$0][node.index] }
    }

    /// False if the node has a role already.
    mutating func claim(_ node: Node, as shape: Shape) -> Bool {
        let role = Role(shape: shape, isByPosition: isByPosition)
        guard few == nil else {
            guard few?[node] == nil else { return false }
            few?[node] = role
            return true
        }
        let table: Int = position(of: node.document)
        guard tables[table][node.index] == nil else { return false }
        tables[table][node.index] = role
        return true
    }

    private mutating func position(of document: Document) -> Int {
        let identity = ObjectIdentifier(document)
        if let latest, latest.document == identity { return latest.position }
        let position: Int = positions[identity] ?? tables.count
        if position == tables.count {
            positions[identity] = position
            tables.append(Array(repeating: nil, count: document.size))
        }
        latest = (identity, position)
        return position
    }
}

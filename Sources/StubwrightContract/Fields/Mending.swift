import StubwrightDocument

/// The changes that make a contract say what its author meant. Keys and values keep their places in the files.
struct Mending {
    /// A value of the mended contract.
    indirect enum Piece {
        /// As written, but for the changes to it and inside it.
        case original(Node)
        /// As written, but for the changes inside it.
        case contents(Node)
        /// As written, in any file.
        case copy(Node)
        case text(String)
        case flag(Bool)
        case number(String)
        case list([Piece])
        case object([(name: String, value: Piece)])
    }

    /// A member to add, some levels below an object that exists.
    struct Addition {
        var path: [String]
        let value: Piece
        let location: Location
    }

    /// By value.
    var replacements: [Node: Piece] = [:]
    /// By object.
    var additions: [Node: [Addition]] = [:]
    var addedPaths: [Node: Set<[String]>] = [:]
    /// Keys that take a new name in their place.
    var renamed: [Node: String] = [:]
    var removed: Set<Node> = []

    private var changed: [Node] { Array(replacements.keys) + additions.keys + renamed.keys + removed }

    var isEmpty: Bool { replacements.isEmpty && additions.isEmpty && renamed.isEmpty && removed.isEmpty }

    /// The new version of each document that has a change.
    func documents() throws(Finding) -> [ObjectIdentifier: Document] {
        var affected: Set<Node> = []
        for node in changed {
            var next: Node? = node
            while let outer = next, affected.insert(outer).inserted { next = outer.parent }
        }
        var documents: [ObjectIdentifier: Document] = [:]
        for root in affected where root.index == 0 {
            let writer = Writer(
                mending: self, affected: affected, builder: DocumentBuilder(source: root.document.source))
            try DeepStack.run { writer.attempt(root) }.get()
            documents[ObjectIdentifier(root.document)] = writer.builder.finish()
        }
        return documents
    }

    private struct Writer {
        let mending: Mending
        /// The changed nodes and the containers around them. All others are copied whole.
        let affected: Set<Node>
        let builder: DocumentBuilder

        func attempt(_ root: Node) -> Result<Void, Finding> {
            Result { () throws(Finding) -> Void in try write(.original(root), at: root.location) }
        }

        private func write(_ piece: Piece, at location: Location) throws(Finding) {
            switch piece {
            case .original(let node): try write(mending.replacements[node] ?? .contents(node), at: node.location)
            case .contents(let node): try writeContents(of: node)
            case .copy(let node): try builder.copy(node)
            case .text(let text): try builder.string(text, at: location)
            case .flag(let flag): builder.boolean(flag, at: try builder.position(of: location))
            case .number(let text): try builder.number(text, at: try builder.position(of: location))
            case .list(let items):
                try builder.begin(.array, at: location)
                for item in items { try write(item, at: location) }
                builder.end()
            case .object(let members):
                try builder.begin(.object, at: location)
                try write(members.map { Addition(path: [$0.name], value: $0.value, location: location) })
                builder.end()
            }
        }

        private func writeContents(of node: Node) throws(Finding) {
            guard affected.contains(node), node.cursor.isContainer else { return try builder.copy(node) }
            try builder.begin(like: node)
            for item in node.items { try write(.original(item), at: item.location) }
            for member in node.members where !mending.removed.contains(member.key) {
                try builder.string(mending.renamed[member.key] ?? member.name, at: member.key.location)
                try write(.original(member.value), at: member.value.location)
            }
            try write(mending.additions[node] ?? [])
            builder.end()
        }

        /// Writes members into the open object. Additions whose paths start alike share the objects on the way.
        private func write(_ additions: [Addition]) throws(Finding) {
            var groups: [String: [Addition]] = Dictionary(grouping: additions) { $0.path[0] }
            for first in additions {
                guard let group = groups.removeValue(forKey: first.path[0]) else { continue }
                try builder.string(first.path[0], at: first.location)
                guard first.path.count > 1 else {
                    try write(first.value, at: first.location)
                    continue
                }
                try builder.begin(.object, at: first.location)
                try write(
                    group.filter { $0.path.count > 1 }.map {
                        Addition(path: Array($0.path.dropFirst()), value: $0.value, location: $0.location)
                    })
                builder.end()
            }
        }
    }
}

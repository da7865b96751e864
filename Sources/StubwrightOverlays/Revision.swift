import StubwrightDocument

/// Writes a document anew, with some of its values updated or removed.
struct Revision {
    private let root: Node
    private let builder: DocumentBuilder
    private let targets: Set<Node>
    /// The containers that hold a target, at any depth. All others are copied whole.
    private var ancestors: Set<Node> = []
    /// Nil removes the targets.
    private let update: Node?

    init(of document: Document, targets: [Node], update: Node?) {
        root = document.root
        builder = DocumentBuilder(source: document.source)
        self.targets = Set(targets)
        self.update = update
        for target in targets {
            var next: Node? = target.parent
            while let node = next, ancestors.insert(node).inserted { next = node.parent }
        }
    }

    static func canUpdate(_ target: Node, with update: Node) -> Bool {
        target.kind == .array || (target.kind == .object) == (update.kind == .object)
    }

    func result() throws(Finding) -> Document {
        try write(root, merging: [])
        return builder.finish()
    }

    /// `inherited` are the parts of the update that belong here because a target lies further out.
    private func write(_ node: Node, merging inherited: [Node]) throws(Finding) {
        let updates: [Node] = inherited + (targets.contains(node) ? [update].compactMap { $0 } : [])
        guard !updates.isEmpty || ancestors.contains(node) else { return try builder.copy(node) }
        if let replacement = replacement(of: node, by: inherited)
            ?? (node.cursor.isContainer ? nil : updates.last)
        {
            return try builder.copy(replacement)
        }
        try builder.begin(like: node)
        if node.kind == .array {
            try writeItems(of: node, adding: updates)
        } else {
            try writeMembers(of: node, merging: updates)
        }
        builder.end()
    }

    /// A scalar, or a value of another kind, takes the place of what was there, as `[string, "null"]` does of `string`.
    private func replacement(of node: Node, by updates: [Node]) -> Node? {
        updates.last { !$0.cursor.isContainer || $0.kind != node.kind }
    }

    private func isRemoved(_ node: Node) -> Bool { update == nil && targets.contains(node) }

    private func writeItems(of array: Node, adding updates: [Node]) throws(Finding) {
        var present: [Node] = array.items.filter { !isRemoved($0) }
        for item in present { try write(item, merging: []) }
        // A name that stands twice under `required` or `enum` would make the schema faulty.
        for item in updates.flatMap({ $0.kind == .array ? $0.items : [$0] })
        where item.cursor.isContainer || !present.contains(where: item.isSameValue) {
            try builder.copy(item)
            present.append(item)
        }
    }

    private func writeMembers(of object: Node, merging updates: [Node]) throws(Finding) {
        var added: [Node.Member] = updates.flatMap(\.members)
        func take(_ key: Node) -> [Node] {
            defer { added.removeAll { $0.key.isSameValue(as: key) } }
            return added.filter { $0.key.isSameValue(as: key) }.map(\.value)
        }
        for member in object.members where !isRemoved(member.value) {
            let changes: [Node] = take(member.key)
            // Findings point at a keyword's key, so it has to come from the file that holds its value.
            let isScalarTarget: Bool = !member.value.cursor.isContainer && targets.contains(member.value)
            if isScalarTarget, let update {
                try builder.string(member.name, at: update.location)
            } else {
                try builder.copy(replacement(of: member.value, by: changes)?.key ?? member.key)
            }
            try write(member.value, merging: changes)
        }
        while let member = added.first {
            try builder.copy(member.key)
            try builder.copy(take(member.key).last ?? member.value)
        }
    }
}

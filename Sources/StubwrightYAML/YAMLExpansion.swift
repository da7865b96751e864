import StubwrightDocument

/// The aliases and merge keys of a draft document, by index, and the second pass that resolves them.
/// A repeated value keeps the location where it was written.
struct YAMLExpansion {
    /// From a placeholder to the container that it stands for.
    var aliases: [Int: Int] = [:]
    var mergeKeys: Set<Int> = []

    /// A key compared by its bytes.
    private struct Name: Hashable {
        let text: UnsafeBytes

        static func == (left: Name, right: Name) -> Bool { left.text.equals(right.text) }
        func hash(into hasher: inout Hasher) { hasher.combine(bytes: UnsafeRawBufferPointer(text)) }
    }

    func applied(to draft: Document) throws(Finding) -> Document {
        guard !aliases.isEmpty || !mergeKeys.isEmpty else { return draft }
        let builder = DocumentBuilder(revising: draft)
        let fault: Finding? = DeepStack.run {
            do throws(Finding) {
                try add(draft.root, to: builder)
                return nil
            } catch {
                return error
            }
        }
        if let fault { throw fault }
        return builder.finish()
    }

    private func resolved(_ node: Node) -> Node {
        guard node.kind == .null, let target = aliases[node.index] else { return node }
        return node.document.node(at: target)
    }

    private func isMerge(_ key: Node) -> Bool { key.cursor.text.count == 2 && mergeKeys.contains(key.index) }

    private func add(_ written: Node, to builder: DocumentBuilder) throws(Finding) {
        let node: Node = resolved(written)
        try builder.keepEntry(node.cursor)
        guard node.cursor.isContainer else { return }
        for item in node.cursor.items { try add(node.document.node(item), to: builder) }
        var members: [Node.Member] = node.members
        if members.contains(where: { isMerge($0.key) }) {
            var taken: Set<Name> = []
            members = []
            try collect(node, into: &members, taken: &taken)
        }
        for member in members {
            try builder.keepEntry(member.key.cursor)
            try add(member.value, to: builder)
        }
        builder.end()
    }

    /// A mapping's own keys win over merged ones wherever they stand, and an earlier merge wins over a later one.
    private func collect(_ mapping: Node, into members: inout [Node.Member], taken: inout Set<Name>) throws(Finding) {
        let fresh: [Node.Member] = mapping.members.filter {
            isMerge($0.key) || !taken.contains(Name(text: $0.key.cursor.text))
        }
        for member in fresh where !isMerge(member.key) { taken.insert(Name(text: member.key.cursor.text)) }
        for member in fresh {
            guard isMerge(member.key) else {
                members.append(member)
                continue
            }
            let value: Node = resolved(member.value)
            for donor in value.kind == .array ? value.items.map(resolved) : [value] {
                guard donor.kind == .object else {
                    throw Finding(
                        .syntax, "<< merges a mapping or a list of mappings, not \(donor.kind.noun)",
                        at: member.key.location)
                }
                try collect(donor, into: &members, taken: &taken)
            }
        }
    }
}

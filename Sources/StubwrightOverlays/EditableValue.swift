import StubwrightDocument

/// A value of a document that an overlay is changing. A container is taken apart only when a query enters it, and the
/// document is written once at the end, so an action costs no more than what it looks at.
final class EditableValue {
    /// Where a part that is written alone starts from, so that it takes no more room than it needs.
    private static let noSource: Source = Source(path: "", text: "")

    /// The value as it was written. For a container that `isEdited`, only its kind and its place still hold.
    private(set) var node: Node
    private(set) var key: Node?
    /// Findings point at a keyword's key, so that is said to be in the file that holds its value.
    private var movedKey: Location?
    private weak var parent: EditableValue?
    private var isEdited: Bool = false
    private var isRemoved: Bool = false
    /// Nil until the container is taken apart. It may still hold those that were removed.
    private var parts: [EditableValue]?
    private var hasRemovedParts: Bool = false
    /// The parts by the hash of their `label`.
    private var index: [UInt64: [EditableValue]]?

    init(_ node: Node, key: Node? = nil, in parent: EditableValue? = nil) {
        self.node = node
        self.key = key
        self.parent = parent
    }

    var kind: Kind { node.kind }
    var root: EditableValue { parent?.root ?? self }
    var keyLocation: Location { movedKey ?? (key ?? node).location }

    /// A list's items or an object's values.
    var children: [EditableValue] {
        if hasRemovedParts { parts?.removeAll { $0.isRemoved } }
        hasRemovedParts = false
        if let parts { return parts }
        let made: [EditableValue] =
            node.items.map { EditableValue($0, in: self) }
            + node.members.map { EditableValue($0.value, key: $0.key, in: self) }
        parts = made
        return made
    }

    /// The value of the first member with exactly this key.
    subscript(name: String) -> EditableValue? {
        guard kind == .object else { return nil }
        return name.withUTF8Bytes { text in part(hashed: text.fingerprint) { $0.cursor.text.equals(text) } }
    }

    func canBeUpdated(with update: Node) -> Bool { kind == .array || (kind == .object) == (update.kind == .object) }

    func update(with update: Node) {
        guard !node.cursor.isContainer else { return merge(update) }
        replace(with: update)
        if key != nil { movedKey = update.location }
    }

    func remove() {
        isRemoved = true
        parent?.hasRemovedParts = true
        parent?.markEdited()
    }

    /// The value as it is now.
    func current() throws(Finding) -> Node { isEdited ? try document(from: Self.noSource).root : node }

    /// Every value of the result is located in the file that it was written in.
    func document(from source: Source) throws(Finding) -> Document {
        let builder = DocumentBuilder(source: source)
        try write(to: builder)
        return builder.finish()
    }

    private func write(to builder: DocumentBuilder) throws(Finding) {
        guard isEdited else { return try builder.copy(node) }
        try builder.begin(like: node)
        for child in children {
            if let name = child.key?.string, let place = child.movedKey {
                try builder.string(name, at: place)
            } else if let key = child.key {
                try builder.copy(key)
            }
            try child.write(to: builder)
        }
        builder.end()
    }

    private func merge(_ update: Node) {
        guard kind == .object else {
            // A name that stands twice under `required` or `enum` would make the schema faulty.
            for item in update.kind == .array ? update.items : [update]
            where item.cursor.isContainer || part(labelled: item) == nil {
                append(item, key: nil)
            }
            return
        }
        for member in update.members {
            guard let present = part(labelled: member.key) else {
                append(member.value, key: member.key)
                continue
            }
            if member.value.cursor.isContainer, member.value.kind == present.kind {
                present.merge(member.value)
            } else {
                // A scalar, or a value of another kind, takes the place of what was there.
                present.replace(with: member.value)
                present.key = member.key
                present.movedKey = nil
            }
        }
    }

    private func replace(with value: Node) {
        for part in parts ?? [] { part.parent = nil }
        node = value
        parts = nil
        index = nil
        isEdited = false
        if key == nil { parent?.index = nil }
        parent?.markEdited()
    }

    private func append(_ value: Node, key: Node?) {
        if parts == nil { parts = children }
        let part = EditableValue(value, key: key, in: self)
        parts?.append(part)
        if let label = part.label { index?[label.cursor.valueHash, default: []].append(part) }
        markEdited()
    }

    private func markEdited() {
        guard !isEdited else { return }
        isEdited = true
        parent?.markEdited()
    }

    /// What its container knows it by: its key, or in a list, its value if that is a scalar.
    private var label: Node? { key ?? (node.cursor.isContainer ? nil : node) }

    private func part(labelled wanted: Node) -> EditableValue? {
        part(hashed: wanted.cursor.valueHash, where: wanted.isSameValue)
    }

    private func part(hashed hash: UInt64, where isWanted: (Node) -> Bool) -> EditableValue? {
        let all: [EditableValue] = parts ?? children
        if index == nil, all.count > 16 {
            index = Dictionary(grouping: all) { $0.label?.cursor.valueHash ?? 0 }
        }
        return (index.map { $0[hash] ?? [] } ?? all).first { !$0.isRemoved && $0.label.map(isWanted) == true }
    }
}

extension EditableValue: Hashable {
    static func == (left: EditableValue, right: EditableValue) -> Bool { left === right }
    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

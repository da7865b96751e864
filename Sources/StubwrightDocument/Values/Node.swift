/// A key or value in a document. Two nodes are equal when they are the same place, not the same value.
package struct Node: Hashable, @unchecked Sendable {
    package let document: Document
    /// Moving it to another value of the same document spares counting a reference, which threads would contend for.
    package var cursor: Cursor

    package struct Member: Sendable {
        package let key: Node
        package var name: String { key.cursor.text.string }
        package var value: Node { key.document.node(key.cursor.successor) }
    }

    package static func == (left: Node, right: Node) -> Bool { left.cursor == right.cursor }
    package func hash(into hasher: inout Hasher) { hasher.combine(cursor) }

    package var kind: Kind { cursor.kind }
    package var count: Int { cursor.count }
    package var string: String? { kind == .string ? cursor.text.string : nil }
    package var bool: Bool? { kind == .boolean ? cursor.isTrue : nil }
    package var int: Int? { kind == .number ? Number(cursor.text).int64.flatMap(Int.init(exactly:)) : nil }

    /// A string, or another scalar as it would be written: for places where YAML's `200` or `1.0` is meant as text.
    package var scalarText: String? {
        switch kind {
        case .string, .number: cursor.text.string
        case .boolean: cursor.isTrue ? "true" : "false"
        case .null, .array, .object: nil
        }
    }

    /// Empty unless this is an array.
    package var items: [Node] { cursor.items.map(document.node) }
    /// In source order. Empty unless this is an object.
    package var members: [Member] { cursor.keys.map { Member(key: document.node($0)) } }

    /// The value of the first member with exactly this key.
    package subscript(name: String) -> Node? {
        name.withUTF8Bytes { document.value(of: $0, in: cursor) }.map(document.node)
    }

    package func isSameValue(as other: Node) -> Bool {
        DeepStack.run(over: self) { cursor.isSameValue(as: other.cursor) }
    }
}

/// Where a node stands.
extension Node {
    /// The node's place in source order.
    package var index: Int { cursor.entry - UnsafePointer(document.tape.entries) }

    package var location: Location { document.location(of: cursor.entry.pointee.position) }

    package var parent: Node? { index == 0 ? nil : document.node(at: Int(document.link(of: index).parent)) }

    package var isKey: Bool { parent?.kind == .object && document.link(of: index).ordinal % 2 == 0 }

    /// The key that this value stands under.
    package var key: Node? { parent?.kind == .object && !isKey ? document.node(at: index - 1) : nil }

    /// The position of this value in its array.
    package var itemIndex: Int? { parent?.kind == .array ? Int(document.link(of: index).ordinal) : nil }

    /// The location of the key that this value stands under, else its own. In YAML, a block starts a line later.
    package var keyLocation: Location { (key ?? self).location }

    /// The keys and array positions that lead here from the root. A key has its value's.
    package var path: [String] {
        var steps: [String] = []
        var node: Node = isKey ? document.node(at: index + 1) : self
        while let parent = node.parent {
            steps.append(node.key?.string ?? String(node.itemIndex ?? 0))
            node = parent
        }
        return steps.reversed()
    }

    package var pointer: String { JSONPointer.text(of: path) }

    /// The value that a JSON Pointer names, starting here.
    package func node(at pointer: String) -> Node? {
        JSONPointer.steps(of: pointer)?.reduce(Optional(self)) { $0?.child($1) }
    }

    /// A member by key, or an item by its position in decimal.
    package func child(_ step: String) -> Node? {
        guard kind == .array else { return self[step] }
        guard let position = Int(step), String(position) == step else { return nil }
        return document.item(at: position, in: cursor).map(document.node)
    }
}

/// RFC 6901.
package enum JSONPointer {
    package static func text(of steps: [String]) -> String {
        var bytes: [UInt8] = []
        for step in steps {
            bytes.append(UInt8(ascii: "/"))
            for byte in step.utf8 {
                switch byte {
                case "~": bytes += "~0".utf8
                case "/": bytes += "~1".utf8
                default: bytes.append(byte)
                }
            }
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Nil unless the text is empty or starts with a slash.
    package static func steps(of pointer: String) -> [String]? {
        guard pointer.isEmpty || pointer.utf8.first == UInt8(ascii: "/") else { return nil }
        return pointer.split(atEach: "/").dropFirst().map { step in
            guard step.utf8.contains(UInt8(ascii: "~")) else { return step }
            var bytes: [UInt8] = []
            var isEscaped = false
            for byte in step.utf8 {
                if isEscaped, byte == "0" || byte == "1" {
                    if byte == "1" { bytes[bytes.count - 1] = UInt8(ascii: "/") }
                } else {
                    bytes.append(byte)
                }
                isEscaped = byte == "~"
            }
            return String(decoding: bytes, as: UTF8.self)
        }
    }
}

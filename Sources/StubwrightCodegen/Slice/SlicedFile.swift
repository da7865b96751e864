import StubwrightDocument

/// What is kept of one file of a contract.
final class SlicedFile {
    enum Extent: UInt8 {
        case nothing
        /// A container with only those children that are kept themselves, or any other value as `null`.
        case outline
        case whole
    }

    /// Lines are broken down to this depth, which is that of an operation or a component, so that diffs stay small.
    private static let deepestBreak: Int = 3
    private static let tableWidth: Int = 100

    private let document: Document
    private var extents: [Extent]
    /// What is written in place of some scalars, and the containers around those.
    private var substitutes: [Node: JSON] = [:]
    private var altered: Set<Node> = []
    private var writer: JSONWriter = JSONWriter()
    /// The origin of each key and value that has been written.
    private var origins: [Location] = []
    private var breaks: [(offset: Int, item: Int)] = []

    var path: String { document.source.path }

    init(_ document: Document) {
        self.document = document
        extents = Array(repeating: .nothing, count: document.size)
    }

    /// Returns whether nothing of the node was kept before.
    func keep(_ node: Node, _ extent: Extent) -> Bool {
        let before: Extent = extents[node.index]
        if before != .whole { extents[node.index] = extent }
        return before == .nothing
    }

    func substitute(_ value: JSON, for node: Node) {
        substitutes[node] = value
        altered.formUnion(sequence(first: node, next: \.parent))
    }

    /// The copy as JSON, and the lines that its keys and values had in the original.
    func render() -> (json: String, lines: LineTable) {
        writer = JSONWriter()
        origins = []
        breaks = []
        write(document.root, depth: 1)
        var json: [UInt8] = []
        var start = 0
        for (offset, _) in breaks where writer.bytes[offset] == "," {
            json += writer.bytes[start...offset]
            json.append(0x0A)
            start = offset + 1
        }
        json += writer.bytes[start...]
        let table = LineTable(origins, path: path)
        return (String(decoding: json, as: UTF8.self), LineTable(text: wrap(table.text), otherFiles: table.otherFiles))
    }

    private func write(_ node: Node, depth: Int, isInWhole: Bool = false) {
        let extent: Extent = isInWhole ? .whole : extents[node.index]
        if extent != .nothing, let value = substitutes[node] {
            origins.append(node.location)
            return writer.write(value)
        }
        if extent == .whole, !altered.contains(node) {
            origins += (node.index..<node.index + node.cursor.span).map { document.node(at: $0).location }
            return writer.write(node)
        }
        origins.append(node.location)
        // An item that is left out still holds its place, for pointers to those after it.
        guard extent != .nothing, node.cursor.isContainer else { return writer.write(JSON.null) }
        writer.begin(node.kind)
        for item in node.items { write(item, depth: depth + 1, isInWhole: extent == .whole) }
        for member in node.members where extent == .whole || extents[member.value.index] != .nothing {
            if depth <= Self.deepestBreak, member.value.cursor.isContainer {
                breaks.append((writer.bytes.count, origins.count))
            }
            origins.append(member.key.location)
            writer.key(member.key.cursor.text)
            write(member.value, depth: depth + 1, isInWhole: extent == .whole)
        }
        writer.end()
    }

    /// Only where the JSON breaks too, so that the lines after an edit soon fall as they did before it.
    private func wrap(_ table: String) -> String {
        let stops: Set<Int> = Set(breaks.map(\.item))
        var wrapped: [UInt8] = []
        var items = 0
        var lineStart = 0
        var isBracketed = false
        for byte in table.utf8 {
            wrapped.append(byte)
            if !byte.isASCIIDigit { isBracketed = byte != ")" && byte != "]" }
            guard !isBracketed, byte != "]" else { continue }
            items += 1
            if wrapped.count - lineStart >= Self.tableWidth, stops.contains(items) {
                wrapped.append(0x0A)
                lineStart = wrapped.count
            }
        }
        return String(decoding: wrapped, as: UTF8.self)
    }
}

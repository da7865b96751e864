/// Look-ups by key and by position, in constant time however wide the container is.
extension Document {
    /// Up to this many children, going through them is quicker than a table.
    private static var mostScanned: Int { 48 }

    /// The children of one wide container.
    final class ChildTable {
        private let arena: Arena = Arena()
        fileprivate let children: [Cursor]
        /// For an object, each key's position in `children`.
        fileprivate let positions: KeyTable

        fileprivate init(_ container: Cursor) {
            children = Array(container.kind == .object ? container.keys : container.items)
            positions = KeyTable(container.kind == .object ? children.map(\.text) : [], in: arena)
        }
    }

    /// The value of the first member with this key. `object` belongs to this document.
    package func value(of key: UnsafeBytes, in object: Cursor) -> Cursor? {
        guard object.count > Self.mostScanned else { return object[key] }
        let table: ChildTable = childTable(of: object)
        return table.positions[key].map { table.children[$0].successor }
    }

    func item(at position: Int, in array: Cursor) -> Cursor? {
        guard (0..<array.count).contains(position) else { return nil }
        return position < Self.mostScanned
            ? array.items.dropFirst(position).first { _ in true } : childTable(of: array).children[position]
    }

    private func childTable(of container: Cursor) -> ChildTable {
        childTables.withLock { $0.cached(container) { ChildTable(container) } }
    }
}

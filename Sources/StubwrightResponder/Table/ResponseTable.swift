import StubwrightDocument

/// A responder's entries. Those that can still answer are filed by their targets, so that a request meets no other.
struct ResponseTable<Entry: TableEntry>: Sendable {
    enum Shelf: Hashable {
        case operation(OperationID)
        case host(String)
        case unchecked
        /// Those for a whole contract.
        case fallback
    }

    /// Every entry that was ever added, oldest first.
    private(set) var rows: [Responder<Entry>.Row] = []
    /// Positions in `rows`, in rising order.
    private var shelves: [Shelf: [Int]] = [:]

    /// The shelves with the entries that may cover a request, apart from the fallbacks.
    static func shelves(for request: ReceivedRequest<Entry.Original>) -> [Shelf] {
        (request.reading?.operations ?? []).map(Shelf.operation) + [.host(request.url.host ?? ""), .unchecked]
    }

    private static func shelf(of entry: Entry) -> Shelf {
        switch entry.target {
        case .operation(let operation): .operation(operation)
        case .host(let host): .host(host.name)
        case .unchecked: .unchecked
        case .contract: .fallback
        }
    }

    mutating func add(_ entry: Entry) {
        shelves[Self.shelf(of: entry), default: []].append(rows.count)
        rows.append(Responder<Entry>.Row(entry: entry))
    }

    mutating func removeAll() {
        for position in rows.indices.reversed() {
            guard !rows[position].isRemoved else { break }
            rows[position].isRemoved = true
        }
        shelves = [:]
    }

    /// The newest entry on some shelves that is older than the one at `end`.
    func newest(on wanted: [Shelf], before end: Int) -> (position: Int, entry: Entry)? {
        let newest: Int? = wanted.compactMap { shelves[$0] }.compactMap { positions in
            positions[..<positions.partitionPoint { $0 >= end }].last
        }.max()
        return newest.map { ($0, rows[$0].entry) }
    }

    /// Marks an entry as used. False if it answers only once, and another request got there first.
    mutating func use(at position: Int) -> Bool {
        let row: Responder<Entry>.Row = rows[position]
        rows[position].isUsed = true
        guard row.entry.isOnceOnly else { return true }
        let shelf: Shelf = Self.shelf(of: row.entry)
        if !row.isUsed, let place = shelves[shelf]?.partitionPoint(where: { $0 >= position }), !row.isRemoved {
            shelves[shelf]?.remove(at: place)
        }
        return !row.isUsed
    }
}

import StubwrightDocument
import StubwrightHTTP

/// Why no entry of the table answered a request.
package struct Miss<Entry: TableEntry>: Sendable {
    /// The entries whose target the request went to, each with its reason for not answering. Those that would have
    /// answered, but are used up, come first.
    package let declined: [(entry: Entry, reason: String)]
    /// All other entries. Those whose target is spelled most like the request come first.
    package let others: [Entry]

    /// - Parameters:
    ///   - candidates: the request, as each contract reads it.
    ///   - objections: what the entries that have been asked said, by position. Their closures are not run again.
    init(
        of candidates: [ReceivedRequest<Entry.Original>], among rows: ArraySlice<Responder<Entry>.Row>,
        objections: [Int: String?]
    ) {
        var spent: [(entry: Entry, reason: String)] = []
        var declined: [(entry: Entry, reason: String)] = []
        var others: [Entry] = []
        let live: [Int] = rows.indices.reversed().filter { !rows[$0].isRemoved }
        let isFallback: (Int) -> Bool = { rows[$0].entry.target.isFallback }
        for position in live.filter({ !isFallback($0) }) + live.filter(isFallback) {
            let entry: Entry = rows[position].entry
            let request: ReceivedRequest<Entry.Original>? =
                objections[position] == nil ? candidates.first(where: entry.target.covers) : nil
            if let reason = objections[position] ?? request.flatMap(entry.objection(to:)) {
                declined.append((entry, reason))
            } else if request != nil {
                spent.append((entry, "it answers once and has done so"))
            } else {
                others.append(entry)
            }
        }
        // A removed entry's closures are not run again.
        for row in rows.reversed() where row.isRemoved {
            if case .unchecked = row.entry.target { continue }
            if candidates.contains(where: row.entry.target.covers) { declined.append((row.entry, "it was removed")) }
        }
        let request: ReceivedRequest<Entry.Original> = candidates[0]
        let aim: String =
            request.reading?.verdict.operation?.title ?? "\(request.message.method) \(request.url.path.percentDecoded)"
        let ranked: [(distance: Int, entry: Entry)] = others.map {
            (Spelling.distance(aim, $0.target.description, limit: 256) ?? .max, $0)
        }
        self.declined = spent + declined
        self.others = ranked.sorted { $0.distance < $1.distance }.map(\.entry)
    }
}

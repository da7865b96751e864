import StubwrightDocument
import StubwrightHTTP

/// Why no entry of the table answered a request.
package struct Miss<Entry: TableEntry>: Sendable {
    /// The entries whose target the request went to, each with its reason for not answering. Those that would have
    /// answered, but are used up, come first.
    package let declined: [(entry: Entry, reason: String)]
    /// All other entries. Those whose target is spelled most like the request come first.
    package let others: [Entry]

    init(of request: ReceivedRequest<Entry.Original>, declined: [(entry: Entry, reason: String)], others: [Entry]) {
        let aim: String =
            request.reading?.verdict.operation?.title ?? "\(request.message.method) \(request.url.path.percentDecoded)"
        let ranked: [(distance: Int, entry: Entry)] = others.map {
            (Spelling.distance(aim, $0.target.description, limit: 256) ?? .max, $0)
        }
        self.declined = declined
        self.others = ranked.sorted { $0.distance < $1.distance }.map(\.entry)
    }
}

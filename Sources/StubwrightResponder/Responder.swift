import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Answers requests from a table of canned responses, checks them against its contracts, and keeps a journal of them.
/// It does no I/O: an adapter brings the requests and delivers the answers. Safe to use from any thread.
package final class Responder<Entry: TableEntry>: Sendable {
    package struct Row: Sendable {
        package let entry: Entry
        /// Whether the entry has answered a request.
        package fileprivate(set) var isUsed: Bool = false
        /// A removed entry keeps its row, since its response may still have to be checked.
        package fileprivate(set) var isRemoved: Bool = false
    }

    /// All that decides a request's fate. The journal is apart, so that a copy of this shares no storage with it.
    private struct Setup: Sendable {
        var apis: [ServedAPI]
        /// How often the options of `apis` have been replaced.
        var optionsVersion: Int = 0
        var rows: [Row] = []
        var openHosts: [HostName] = []
    }

    private struct State: Sendable {
        var setup: Setup
        var journal: [RequestRecord<Entry>] = []
        var isClosed: Bool = false
    }

    private let state: Locked<State>
    /// Nil once they have been drained.
    private let sources: Locked<[String: any RequestSource]?> = Locked([:])

    package init(apis: [ServedAPI]) { state = Locked(State(setup: Setup(apis: apis))) }

    /// Every entry that was ever added, oldest first.
    package var entries: [Entry] { rows.map(\.entry) }

    /// The same entries, each with what has become of it.
    package var rows: [Row] { state.withLock { $0.setup.rows } }

    /// Every request so far, in the order of arrival.
    package var journal: [RequestRecord<Entry>] { state.withLock { $0.journal } }

    /// Adds to the table. Where several entries match a request, the one added last answers it. Those for a
    /// whole contract come after all others.
    package func add(_ entries: [Entry]) { state.withLock { $0.setup.rows += entries.map { Row(entry: $0) } } }

    /// Stops every entry so far from answering.
    package func removeAll() {
        state.withLock { state in
            for index in state.setup.rows.indices { state.setup.rows[index].isRemoved = true }
        }
    }

    /// Lets through the requests to a host that no entry answers.
    package func passThrough(_ host: HostName) { state.withLock { $0.setup.openHosts.append(host) } }

    package func passesThrough(_ url: URLParts) -> Bool {
        state.withLock { $0.setup.openHosts }.contains { $0.names(url) }
    }

    /// Whether a URL leads to one of the sources.
    package func listens(at url: URLParts) -> Bool {
        sources.withLock { $0 ?? [:] }.values.contains { URLParts($0.url).origin == url.origin }
    }

    /// Replaces the options of each API, in their order. They hold for the requests in the journal too.
    package func setOptions(_ options: [ValidationOptions]) {
        state.withLock { state in
            for index in options.indices { state.setup.apis[index].checker.bodies.options = options[index] }
            state.setup.optionsVersion += 1
        }
    }

    /// The source with this name, which `make` starts if there is none yet. Nil once the responder is closing.
    package func source(named name: String, make: () throws -> any RequestSource) rethrows -> (any RequestSource)? {
        try sources.withLock { sources in
            if sources != nil, sources?[name] == nil { sources?[name] = try make() }
            return sources?[name]
        }
    }

    /// Takes in what is on its way from the sources, and stops answering, so that the journal is final.
    package func close() {
        let open: [String: any RequestSource]? = sources.withLock { sources in
            defer { sources = nil }
            return sources
        }
        for (_, source) in open ?? [:] { source.drain() }
        state.withLock { $0.isClosed = true }
    }

    /// Decides what becomes of a request, and adds that to the journal. Nil once the responder is closed.
    package func answer(_ request: HTTPRequest, original: Entry.Original) -> RequestRecord<Entry>? {
        guard let setup = state.withLock({ $0.isClosed ? nil : $0.setup }) else { return nil }
        let record: RequestRecord<Entry> = match(request, original: original, in: setup)
        return state.withLock { state in
            guard !state.isClosed else { return nil }
            state.journal.append(record)
            return record
        }
    }

    /// What its contract has against a request, under the present options and at the default severities.
    package func findings(for record: RequestRecord<Entry>) -> [Finding] {
        if case .unchecked? = record.entry?.target { return [] }
        guard let reading = record.request.reading else { return [] }
        let setup: Setup = state.withLock { $0.setup }
        guard record.optionsVersion != setup.optionsVersion else { return reading.verdict.requestFindings }
        return setup.apis[reading.api].checker.check(Exchange(request: record.request.message)).requestFindings
    }

    /// Each exchange so far, with the checker of the contract that read it. A response that is broken on purpose, or
    /// that came from the network, is left out.
    package var exchanges: [(exchange: Exchange, entry: Entry?, checker: ExchangeChecker?)] {
        let state: State = state.withLock { $0 }
        return state.journal.map { record in
            let response: HTTPResponse? = record.entry.flatMap {
                $0.response.isBrokenOnPurpose ? nil : $0.response.message
            }
            let checker: ExchangeChecker? = record.request.reading.map { state.setup.apis[$0.api].checker }
            return (Exchange(request: record.request.message, response: response), record.entry, checker)
        }
    }

    /// The policy that knows the secrets of every exchange so far.
    package func secretPolicy() -> SecretPolicy {
        var policy = SecretPolicy(contracts: state.withLock { $0.setup.apis.map(\.checker.bodies.contract) })
        let evidence: [Evidence] = exchanges.map { exchange, _, checker in
            checker.map { $0.evidence(of: $0.route(exchange)) } ?? policy.evidence(of: exchange)
        }
        policy.learn(from: evidence)
        return policy
    }

    /// Finds the entry for a request. The entries' own closures run here, so no lock is held.
    private func match(_ message: HTTPRequest, original: Entry.Original, in setup: Setup) -> RequestRecord<Entry> {
        let url = URLParts(message.url)
        let readings: [RequestReading?] = RequestReading.all(of: message, by: setup.apis)
        let candidates: [ReceivedRequest<Entry.Original>] = (readings.isEmpty ? [nil] : readings).map {
            ReceivedRequest(message: message, url: url, original: original, reading: $0)
        }
        var declined: [(entry: Entry, reason: String)] = []
        var spent: [(entry: Entry, reason: String)] = []
        var others: [Entry] = []
        let rows: [(offset: Int, element: Row)] = setup.rows.enumerated().reversed().filter { !$0.element.isRemoved }
        let fallbacks: [(offset: Int, element: Row)] = rows.filter(\.element.entry.target.isFallback)
        for (index, row) in rows.filter({ !$0.element.entry.target.isFallback }) + fallbacks {
            guard let request = candidates.first(where: row.entry.target.covers) else {
                others.append(row.entry)
                continue
            }
            if let reason = row.entry.objection(to: request) {
                declined.append((row.entry, reason))
            } else if (!row.isUsed && use(index)) || !row.entry.isOnceOnly {
                let entry: Entry = row.entry.answering(request)
                return RequestRecord(request: request, fate: .answered(by: entry), optionsVersion: setup.optionsVersion)
            } else {
                spent.append((row.entry, "it answers once and has done so"))
            }
        }
        // A removed entry's closures are not run again.
        for row in setup.rows.reversed() where row.isRemoved {
            if case .unchecked = row.entry.target { continue }
            if candidates.contains(where: row.entry.target.covers) { declined.append((row.entry, "it was removed")) }
        }
        let fate: RequestRecord<Entry>.Fate =
            setup.openHosts.contains { $0.names(url) }
            ? .passedThrough : .missed(Miss(of: candidates[0], declined: spent + declined, others: others))
        return RequestRecord(request: candidates[0], fate: fate, optionsVersion: setup.optionsVersion)
    }

    /// Marks an entry as used. False if another request got there first.
    private func use(_ index: Int) -> Bool {
        state.withLock { state in
            defer { state.setup.rows[index].isUsed = true }
            return !state.setup.rows[index].isUsed
        }
    }
}

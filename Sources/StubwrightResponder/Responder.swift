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
        package internal(set) var isUsed: Bool = false
        /// A removed entry keeps its row, since its response may still have to be checked.
        package internal(set) var isRemoved: Bool = false
    }

    /// What a request takes a copy of. The table and the journal are apart, so that no copy shares storage with them.
    private struct Setup: Sendable {
        var apis: [ServedAPI]
        /// How often the options of `apis` have been replaced.
        var optionsVersion: Int = 0
        var openHosts: [HostName] = []
    }

    private struct State: Sendable {
        var setup: Setup
        var table: ResponseTable<Entry> = ResponseTable()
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
    package var rows: [Row] { state.withLock { $0.table.rows } }

    /// Every request so far, in the order of arrival.
    package var journal: [RequestRecord<Entry>] { state.withLock { $0.journal } }

    /// Adds to the table. Where several entries match a request, the one added last answers it. Those for a
    /// whole contract come after all others.
    package func add(_ entries: [Entry]) {
        state.withLock { state in
            for entry in entries { state.table.add(entry) }
        }
    }

    /// Stops every entry so far from answering.
    package func removeAll() { state.withLock { $0.table.removeAll() } }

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
        // The objection of each entry that has been asked, by its position. Nil for one that does not cover the request.
        var objections: [Int: String?] = [:]
        let count: Int = state.withLock { $0.table.rows.count }
        for shelves in [candidates.flatMap(ResponseTable<Entry>.shelves), [.fallback]] {
            var end: Int = count
            while let (position, entry) = state.withLock({ $0.table.newest(on: shelves, before: end) }) {
                end = position
                guard let request = candidates.first(where: entry.target.covers) else {
                    objections[position] = .some(nil)
                    continue
                }
                if let reason = entry.objection(to: request) {
                    objections[position] = reason
                } else if state.withLock({ $0.table.use(at: position) }) {
                    return RequestRecord(
                        request: request, fate: .answered(by: entry.answering(request)),
                        optionsVersion: setup.optionsVersion)
                }
            }
        }
        let fate: RequestRecord<Entry>.Fate =
            setup.openHosts.contains { $0.names(url) }
            ? .passedThrough : .missed(Miss(of: candidates, among: rows.prefix(count), objections: objections))
        return RequestRecord(request: candidates[0], fate: fate, optionsVersion: setup.optionsVersion)
    }
}

import StubwrightDocument
import StubwrightHTTP

/// The secrets of a run that has no end, such as a server's. It forgets the oldest, so that its memory stays flat. Safe to
/// use from any thread.
package final class RecentSecrets: Sendable {
    private typealias Message = (exchange: ExchangeVerdict, checker: ExchangeChecker)

    private struct State {
        var known: KnownSecrets = KnownSecrets()
        /// What will still be known after the next forgetting.
        var newer: Set<[UInt8]> = []
        var newerBytes: Int = 0
        /// The hashes of the URLs, headers and bodies whose secrets are among those. An app repeats most of its own.
        var searched: Set<Int> = []
    }

    /// Exchanges that nothing has been printed after, in two batches. The older goes when the newer is full.
    private struct Backlog {
        var older: [Message] = []
        var newer: [Message] = []
        var newerBytes: Int = 0
    }

    private static let batch: (count: Int, bytes: Int) = (256, 8 << 20)
    private static let mostHashes: Int = 4096

    /// How many values are known at least, if they are of a usual length.
    private let capacity: Int
    /// A larger body is searched only for findings of its own.
    private let largestBody: Int
    private let state: Locked<State> = Locked(State())
    private let backlog: Locked<Backlog> = Locked(Backlog())

    package init(capacity: Int = 1000, largestBody: Int = 1 << 20) {
        self.capacity = capacity
        self.largestBody = largestBody
    }

    /// Keeps an exchange unsearched, should there be something to print later.
    package func remember(_ exchange: ExchangeVerdict, readBy checker: ExchangeChecker) {
        let kept: ExchangeVerdict = withoutLargeBodies(exchange)
        let bytes: Int = kept.request.size + (kept.response?.size ?? 0)
        backlog.withLock { backlog in
            backlog.newer.append((kept, checker))
            backlog.newerBytes += bytes
            guard backlog.newer.count >= Self.batch.count || backlog.newerBytes >= Self.batch.bytes else { return }
            swap(&backlog.older, &backlog.newer)
            backlog.newer.removeAll(keepingCapacity: true)
            backlog.newerBytes = 0
        }
    }

    /// Searches an exchange now. Returns a policy that knows only the values that are new, or nil if none is.
    @discardableResult
    package func learn(from exchange: ExchangeVerdict, readBy checker: ExchangeChecker) -> SecretPolicy? {
        var rest: ExchangeVerdict = withoutLargeBodies(exchange)
        let hashes: [Int] = rest.request.hashes(under: rest.route?.operation.node)
        let isOld: [Bool] = state.withLock { state in
            hashes.map { exchange.route != nil && state.searched.contains($0) }
        }
        guard rest.response != nil || isOld.contains(false) else { return nil }
        rest.request.leaveOut(headers: isOld[1], body: isOld[2])
        let found: [[UInt8]] = checker.evidence(of: rest).parts.flatMap(\.values)
        let values: [[UInt8]] = state.withLock { add(found, searched: hashes, to: &$0) }
        guard !values.isEmpty else { return nil }
        var fresh = SecretPolicy()
        fresh.learn(values)
        return fresh
    }

    /// The policy, with the secrets of all that was learned or is remembered.
    package func informing(_ policy: SecretPolicy) -> SecretPolicy {
        // Under the lock, so that no other thread prints before these are known.
        backlog.withLock { backlog in
            guard !backlog.older.isEmpty || !backlog.newer.isEmpty else { return }
            for (exchange, checker) in backlog.older + backlog.newer { learn(from: exchange, readBy: checker) }
            backlog = Backlog()
        }
        var informed: SecretPolicy = policy
        informed.known = state.withLock { $0.known }
        return informed
    }

    /// Returns the values that are new.
    private func add(_ found: [[UInt8]], searched hashes: [Int], to state: inout State) -> [[UInt8]] {
        if state.searched.count > Self.mostHashes { state.searched.removeAll(keepingCapacity: true) }
        state.searched.formUnion(hashes)
        let values: [[UInt8]] = found.filter { state.newer.insert($0).inserted }
        guard !values.isEmpty else { return [] }
        state.known.insert(values)
        state.newerBytes += values.reduce(0) { $0 + $1.count }
        if state.newer.count > capacity || state.newerBytes > capacity * 1024 {
            let kept: [[UInt8]] = Array(state.newer.union(found))
            state = State()
            state.known.insert(kept)
        }
        return values
    }

    private func withoutLargeBodies(_ exchange: ExchangeVerdict) -> ExchangeVerdict {
        var kept: ExchangeVerdict = exchange
        kept.requestFindings = []
        kept.responseFindings = []
        kept.parameters = []
        kept.request.leaveOut(body: (exchange.request.body?.bytes.count ?? 0) > largestBody)
        kept.response?.leaveOut(body: (exchange.response?.body?.bytes.count ?? 0) > largestBody)
        return kept
    }
}

extension MessageText {
    fileprivate var size: Int { head.bytes.count + (body?.bytes.count ?? 0) }

    /// Of the first line, the headers and the body. What is secret in them depends on the operation too.
    fileprivate func hashes(under operation: Node?) -> [Int] {
        let end: Int = subject.range.upperBound
        let parts: [UnsafeBytes?] = [
            UnsafeBytes(rebasing: head.bytes[..<end]), UnsafeBytes(rebasing: head.bytes[end...]), body?.bytes,
        ]
        return withExtendedLifetime(self) {
            parts.indices.map { index in
                var hasher = Hasher()
                hasher.combine(index)
                hasher.combine(operation)
                if index == 2 { hasher.combine(mediaType) }
                if let bytes = parts[index] { hasher.combine(bytes: UnsafeRawBufferPointer(bytes)) }
                return hasher.finalize()
            }
        }
    }
}

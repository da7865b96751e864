import StubwrightDocument
import StubwrightHTTP

/// The secrets of a run that has no end, such as a server's. It forgets the oldest, so that its memory stays flat, and it
/// searches no message until there is something to print.
package struct RecentSecrets: Sendable {
    private static let mostUnsearched: Int = 512
    private static let mostUnsearchedBytes: Int = 16 << 20
    /// A larger body is searched only for findings of its own.
    private static let largestBody: Int = 1 << 20

    /// How many values are known at least, if they are of a usual length.
    private let capacity: Int
    private var known: KnownSecrets = KnownSecrets()
    /// What will still be known after the next forgetting.
    private var newer: Set<[UInt8]> = []
    private var newerBytes: Int = 0
    private var unsearched: ArraySlice<(evidence: Evidence, bytes: Int)> = []
    private var unsearchedBytes: Int = 0

    package init(capacity: Int = 1000) { self.capacity = capacity }

    /// Keeps an exchange, should there be something to print later.
    package mutating func remember(_ exchange: ExchangeVerdict, readBy checker: ExchangeChecker) {
        var kept: ExchangeVerdict = exchange
        kept.requestFindings = []
        kept.responseFindings = []
        let bytes: Int = kept.request.trim(to: Self.largestBody) + (kept.response?.trim(to: Self.largestBody) ?? 0)
        unsearched.append((checker.evidence(of: kept), bytes))
        unsearchedBytes += bytes
        while unsearched.count > Self.mostUnsearched || unsearchedBytes > Self.mostUnsearchedBytes {
            unsearchedBytes -= unsearched.removeFirst().bytes
        }
    }

    /// Searches at once. Returns a policy that knows only the values that are new, or nil if none is.
    @discardableResult
    package mutating func learn(from evidence: Evidence) -> SecretPolicy? {
        let values: [[UInt8]] = evidence.parts.flatMap(\.values).filter { newer.insert($0).inserted }
        guard !values.isEmpty else { return nil }
        known.insert(values)
        newerBytes += values.reduce(0) { $0 + $1.count }
        if newer.count > capacity || newerBytes > capacity * 512 {
            known = KnownSecrets()
            known.insert(Array(newer))
            newer = []
            newerBytes = 0
        }
        var fresh = SecretPolicy()
        fresh.learn(values)
        return fresh
    }

    /// The policy, with the secrets of all that is remembered.
    package mutating func informing(_ policy: SecretPolicy) -> SecretPolicy {
        while let next = unsearched.popFirst() { learn(from: next.evidence) }
        unsearched = []
        unsearchedBytes = 0
        var informed: SecretPolicy = policy
        informed.known = known
        return informed
    }
}

extension SecretPolicy {
    /// A request's path and query as they were sent, with `***` for each secret.
    package func maskedTarget(of verdict: ExchangeVerdict, in contract: Contract) -> String {
        let url: URLParts = verdict.url
        let (operation, path): (APIOperation?, [Template]) = verdict.nearestRoute
        let target = SourceSlice(
            url.rawPath.source, url.rawPath.offset..<(url.rawQuery ?? url.rawPath).range.upperBound)
        let secrets: [Secret] = search(marks: contract.marks(ofHeadOf: operation), isHead: true) {
            $0.secrets(in: url, path: path)
        }
        let hidden: [Range<Int>] = secrets.map { $0.hidden.clamped(to: target.range).shifted(by: -target.offset) }
        return String(
            decoding: OffsetSet(hidden.filter { !$0.isEmpty }).replacing(in: target.bytes, with: Placeholder.mask),
            as: UTF8.self)
    }

    /// Whether text has a value that this has learned, in any spelling.
    package func findsRepeat(in text: [UInt8]) -> Bool {
        var search: SecretSearch = search(scope: .repeats)
        return text.withUnsafeBufferPointer { !search.secrets(inText: $0).isEmpty }
    }
}

import StubwrightContract
import StubwrightDocument

/// One operation in both versions.
struct OperationPair {
    let old: APIOperation
    let new: APIOperation
    /// Nil for a webhook.
    var endpoints: (old: Endpoint, new: Endpoint)?

    /// A name that both versions know it by, if there is one.
    var sharedName: String { old.title != new.title && old.identifier == new.identifier ? new.identifier : new.title }
}

/// Tells which operation became which: by the URL that a client calls, whatever the variables in it are named.
struct OperationMatch {
    private(set) var pairs: [OperationPair] = []
    private(set) var removed: [APIOperation] = []
    private(set) var added: [APIOperation] = []

    init(_ called: Set<APIOperation>?, of old: Contract, in new: Contract) {
        let ends: [[Endpoint]] = [old, new].map(Endpoint.all)
        var partners: [Int: Int] = [:]
        var taken: Set<Int> = []
        // The surest signs come first. A path may have moved into the server's URL, or out of it.
        let signs: [(APIOperation, Endpoint) -> [String]] = [
            { operation, end in end.urls.map { $0 + " " + operation.path } },
            { _, end in end.urls.map { $0 + end.suffix } },
            { operation, _ in [operation.path] },
            { _, end in [end.path + end.suffix] },
            { _, end in [end.path + end.suffix.split(atFirst: "#").before] },
        ]
        for sign in signs where partners.count < old.operations.count {
            var free: [String: [Int]] = [:]
            for (index, operation) in new.operations.enumerated() where !taken.contains(index) {
                for key in sign(operation, ends[1][index]) { free[operation.method + key, default: []].append(index) }
            }
            for (index, operation) in old.operations.enumerated() where partners[index] == nil {
                let found: [Int] = sign(operation, ends[0][index]).flatMap { free[operation.method + $0] ?? [] }
                partners[index] = found.first { taken.insert($0).inserted }
            }
        }
        for (index, operation) in old.operations.enumerated() {
            guard let partner = partners[index] else {
                removed.append(operation)
                continue
            }
            pairs.append(
                OperationPair(
                    old: operation, new: new.operations[partner], endpoints: (ends[0][index], ends[1][partner])))
        }
        added = new.operations.indices.filter { !taken.contains($0) }.map { new.operations[$0] }
        let hooks: [String: [APIOperation]] = Dictionary(grouping: new.webhooks, by: \.title)
        for hook in old.webhooks {
            if let partner = hooks[hook.title]?.first {
                pairs.append(OperationPair(old: hook, new: partner))
            } else {
                removed.append(hook)
            }
        }
        guard let called else { return }
        pairs.removeAll { !called.contains($0.old) && !called.contains($0.new) }
        removed.removeAll { !called.contains($0) }
        added.removeAll { !called.contains($0) }
    }
}

extension Endpoint {
    fileprivate var urls: [String] { (bases.isEmpty ? [""] : bases.map(\.path)).map { $0 + path } }

    /// A base path under which the other version no longer serves the operation. One that went with its whole host, as a
    /// staging server may, does not count unless it is the first.
    func base(lostIn other: Endpoint) -> Base? {
        bases.first { base in
            let onSameHost: [Base] = other.bases.filter { $0.host == base.host }
            let heirs: [Base] = !onSameHost.isEmpty ? onSameHost : base == bases.first ? other.bases : []
            return !heirs.isEmpty && !heirs.contains { $0.path + other.path == base.path + path }
        }
    }
}

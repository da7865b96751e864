import StubwrightContract
import StubwrightDocument

/// One operation in both versions.
struct OperationPair {
    let old: APIOperation
    let new: APIOperation
    /// Nil for a webhook.
    var endpoints: (old: Endpoint, new: Endpoint)?
    /// Whether no base path of the old version leads to it any more.
    var hasMoved: Bool = false

    /// A name that both versions know it by, if there is one.
    var sharedName: String { old.title != new.title && old.identifier == new.identifier ? new.identifier : new.title }
}

/// Tells which operation became which: by the URL that a client calls, whatever the variables in it are named.
struct OperationMatch {
    private(set) var pairs: [OperationPair] = []
    private(set) var removed: [APIOperation] = []
    private(set) var added: [APIOperation] = []

    init(_ called: [APIOperation], of old: Contract, in new: Contract) {
        let wanted: Set<APIOperation> = Set(called)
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
        for (index, operation) in old.operations.enumerated() where wanted.contains(operation) {
            guard let partner = partners[index] else {
                removed.append(operation)
                continue
            }
            let (before, after): (Endpoint, Endpoint) = (ends[0][index], ends[1][partner])
            pairs.append(
                OperationPair(
                    old: operation, new: new.operations[partner], endpoints: (before, after),
                    hasMoved: !before.basePaths.isEmpty && !after.basePaths.isEmpty
                        && Set(before.urls).isDisjoint(with: after.urls)))
        }
        added = new.operations.indices.filter { !taken.contains($0) }.map { new.operations[$0] }
        let hooks: [String: [APIOperation]] = Dictionary(grouping: new.webhooks, by: \.title)
        for hook in old.webhooks where wanted.contains(hook) {
            if let partner = hooks[hook.title]?.first {
                pairs.append(OperationPair(old: hook, new: partner))
            } else {
                removed.append(hook)
            }
        }
    }
}

extension Endpoint {
    fileprivate var urls: [String] { (basePaths.isEmpty ? [""] : basePaths).map { $0 + path } }
}

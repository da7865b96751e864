import StubwrightSchema

/// Which branches of a receiver's `oneOf` say the same as one of a sender's.
struct Twins {
    private struct Sign: Hashable {
        let name: String?
        let fingerprint: Int
    }

    /// Of the branches that look alike, as many as are compared.
    private static let mostCompared: Int = 16

    /// The positions of the receiver's branches for which no twin was found.
    private(set) var changed: [Int] = []
    /// For each of the sender's branches, the positions of those that have no other twin.
    private(set) var byOnlyTwin: [Schema: [Int]] = [:]
    private var twins: [[Schema]] = []

    init(sent: List<Schema>, received: List<Schema>, likeness: Likeness) {
        let sign: (Schema) -> Sign = { Sign(name: $0.name, fingerprint: likeness.fingerprint(of: $0)) }
        let alike: [Sign: [Schema]] = Dictionary(grouping: sent, by: sign)
        for (position, branch) in received.enumerated() {
            let found: [Schema] = alike[sign(branch), default: []].prefix(Self.mostCompared).filter {
                likeness.areSame($0, branch)
            }
            twins.append(found)
            if found.isEmpty { changed.append(position) }
            if found.count == 1 { byOnlyTwin[found[0], default: []].append(position) }
        }
    }

    func hasTwin(at position: Int, besides own: Schema) -> Bool { twins[position].contains { $0 != own } }
}

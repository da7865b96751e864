import StubwrightDocument

/// A key or value of a contract that by the letter does not do what its author expects.
struct Slip: Sendable {
    /// Past this many of one cause, a contract has a habit, and one finding tells of it.
    private static let mostAlike: Int = 3

    let rule: Rule
    let message: String
    /// Equal for slips that repeat one mistake.
    let cause: String
    let location: Location
    /// The objects that it may have been meant for. Unlike a node, a location stays the same when a contract is mended.
    var owners: [Location]
    let pointer: String
    /// Whether the contract is read as meant here.
    var isMended: Bool = false
    /// False where it cannot let a wrong payload pass, as with a misspelled `description`.
    var bearsOnVerdicts: Bool = true
    /// False where its value may be an example of a secret, which nothing would know under a wrong key.
    var isQuotable: Bool = true

    /// `node` is a key or a value of `holder`, or lies somewhere in it.
    init(_ message: String, cause: String? = nil, at node: Node, in holder: Node, rule: Rule = .ignoredKeyword) {
        self.rule = rule
        self.message = message
        self.cause = cause ?? message
        location = node.location
        pointer = node.pointer
        let key: Node = node.key ?? node
        owners = [holder.location]
        guard key.isKey, let object = key.parent else { return }
        owners.append(key.document.node(key.cursor.successor).location)
        // A line that has lost its indentation was the last of the value before it.
        let before: Node? = sequence(first: key.document.node(at: key.index - 1), next: \.parent)
            .prefix { $0 != object }.reversed().first
        if let before { owners.append(before.location) }
    }

    /// Warnings for the slips that `isWanted` picks. A habit's finding is the same whichever of its places is picked,
    /// so that a baseline knows it in every run.
    static func findings(for slips: [Slip], where isWanted: (Slip) -> Bool) -> [Finding] {
        // An alias or an overlay can put what is written once in many places.
        let wantedPlaces: Set<Location> = Set(slips.filter(isWanted).map(\.location))
        var seen: Set<Location> = []
        let distinct: [Slip] = slips.filter { seen.insert($0.location).inserted }
            .sorted { ($0.location.path, $0.location.offset) < ($1.location.path, $1.location.offset) }
        var habits: [String: [Slip]] = Dictionary(grouping: distinct, by: \.cause)
        return distinct.flatMap { first -> [Finding] in
            guard let alike = habits.removeValue(forKey: first.cause) else { return [] }
            let wanted: [Slip] = alike.filter { wantedPlaces.contains($0.location) }
            guard alike.count > mostAlike, !wanted.isEmpty else {
                return wanted.map { $0.finding($0.message).with(subject: "\($0.name) \($0.pointer)") }
            }
            var finding: Finding = first.finding("\(first.message) (and likewise in \(alike.count - 1) more places)")
            finding.notes = wanted.filter { $0.location != first.location }.prefix(mostAlike).map {
                Note("also here", at: $0.location)
            }
            return [finding.with(subject: "\(first.name) \(alike.count)")]
        }
    }

    /// The key, in quotes. Baselines know a slip by this and its place, so that its message can be reworded.
    private var name: String { (JSONPointer.steps(of: pointer)?.last ?? "").quoted }

    private func finding(_ words: String) -> Finding {
        let finding = Finding(
            rule, words, at: location, pointer: rule == .brokenContractPart ? pointer : nil, cause: cause)
        return isQuotable ? finding : finding.withoutExcerpt
    }
}

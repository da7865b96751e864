import StubwrightDocument

/// A key or value of a contract that by the letter does not do what its author expects.
struct Slip: Sendable {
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

    var finding: Finding { finding(saying: message).with(subject: "\(name) \(pointer)") }

    /// For the first of `count` slips that have one cause.
    func finding(asHabitOf count: Int, alsoAt others: [Location]) -> Finding {
        var finding: Finding = finding(saying: "\(message) (and likewise in \(count - 1) more places)")
        finding.notes = others.map { Note("also here", at: $0) }
        return finding.with(subject: "\(name) \(count)")
    }

    /// The key, in quotes. Baselines know a slip by this and its place, so that its message can be reworded.
    private var name: String { (JSONPointer.steps(of: pointer)?.last ?? "").quoted }

    private func finding(saying words: String) -> Finding {
        let finding = Finding(
            rule, words, at: location, pointer: rule == .brokenContractPart ? pointer : nil, cause: cause)
        return isQuotable ? finding : finding.withoutExcerpt
    }
}

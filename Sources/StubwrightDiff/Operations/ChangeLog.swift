import StubwrightContract
import StubwrightDocument
import StubwrightSampling

/// One difference between two versions, and all the operations that it reaches.
struct Change {
    /// Nil for a harmless change.
    var rule: Rule?
    /// Given the one operation that it reaches, or nil if there are several.
    let wording: (_ operation: String?) -> String
    let old: Node
    let new: Node
    var operations: OperationSet
    /// What else a reader needs, such as an example.
    var notes: [Note] = []
    var witness: JSON?
    /// What the witness, or the example in a note, must not show.
    var secrets: [String] = []
}

/// Gathers changes, so that one cause is one entry however many operations share it.
final class ChangeLog {
    struct Cause: Hashable {
        let label: String
        let nodes: [Node?]
    }

    private(set) var changes: [Change] = []
    /// Why some parts could not be compared.
    var problems: [Finding] = []
    private var positions: [Cause: Int] = [:]
    /// Of all operations, in the order in which a change lists them.
    private let titles: [String]
    private lazy var numbers: [String: Int] = Dictionary(uniqueKeysWithValues: zip(titles, 0...))
    private var lists: [OperationSet: [String]] = [:]

    init(titles: [String]) { self.titles = titles }

    func set(of operation: APIOperation) -> OperationSet {
        numbers[operation.title].map(OperationSet.init) ?? OperationSet()
    }

    func message(of change: Change) -> String { change.wording(change.operations.only.map { titles[$0] }) }

    /// The titles of a change's operations. Changes that reach the same ones share the list.
    func operations(of change: Change) -> [String] {
        lists.cached(change.operations) { change.operations.numbers.map { titles[$0] } }
    }

    /// The changes, with those joined that would read alike at one place: where one new component stands for several
    /// old schemas.
    var distinctChanges: [Change] {
        let joined = ChangeLog(titles: titles)
        for change in changes {
            let label = "\(change.rule?.rawValue ?? "") \(message(of: change))"
            joined.add(change, cause: Cause(label: label, nodes: [change.new]))
        }
        return joined.changes
    }

    subscript(cause: Cause) -> Change? { positions[cause].map { changes[$0] } }

    /// A later change of the same cause adds its operations. It takes the first one's place if it has the better proof.
    func add(_ change: Change, cause: Cause) {
        guard let position = positions[cause] else {
            positions[cause] = changes.count
            return changes.append(change)
        }
        var other: Change = change
        if changes[position].rule == .undecidedChange, change.rule != .undecidedChange {
            swap(&changes[position], &other)
        }
        changes[position].operations.formUnion(other.operations)
    }

    /// - Parameters:
    ///   - subject: as in `the query parameter "limit"`, to which the operation is added where there is only one.
    ///   - shared: what several operations have in common when they have this change for one reason. By default, both places.
    func add(
        _ rule: Rule?, _ subject: String, _ predicate: String, in operation: APIOperation, old: Node, new: Node,
        shared: [Node?]? = nil
    ) {
        let change = Change(
            rule: rule,
            wording: { operation in
                let whole: String =
                    subject.isEmpty ? operation ?? "an operation" : subject + (operation.map { " of \($0)" } ?? "")
                return "\(whole) \(predicate)"
            }, old: old, new: new, operations: set(of: operation))
        add(change, cause: Cause(label: "\(subject) \(predicate)", nodes: shared ?? [old, new]))
    }
}

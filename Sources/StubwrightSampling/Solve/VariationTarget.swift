import StubwrightDocument
import StubwrightSchema

/// One step from a value to a part of it, or to one reading of it.
package enum Step: Hashable {
    case property(String)
    /// A member of a map, whose key is only an example.
    case entry(String)
    case item(Int)
    /// A branch of a union, or the `then` or `else` of a condition.
    case branch(Schema)

    var isBranch: Bool { if case .branch = self { true } else { false } }

    package var key: String? {
        switch self {
        case .property(let key), .entry(let key): key
        case .item, .branch: nil
        }
    }
}

/// What a value at the end of some steps should be.
package enum ValueGoal: Hashable {
    /// With all its optional parts.
    case present
    /// With none of them.
    case bare
    case without(String)
    case value(JSON)
    case count(Int)
    case type(TypeSet)

    var takesListedValues: Bool { self == .present || self == .type(.string) || self == .type(.any) }
}

/// A place in a payload and what the value there should be, which steers the solver to one variation. All that is not
/// on the way there stays as the requirements have it.
struct VariationTarget {
    var steps: ArraySlice<Step>
    let goal: ValueGoal
    /// Whether the value at the end has only what the goal needs, and not its optional parts too.
    var isSmallest: Bool = false

    /// The branches to take before going further in.
    var branches: [Schema] {
        var found: [Schema] = []
        for case .branch(let branch) in steps.prefix(while: \.isBranch) { found.append(branch) }
        return found
    }

    /// The next step into the value at hand. Nil when the goal is about that value itself.
    var next: Step? { steps.first { !$0.isBranch } }
    /// The goal, if it is about the value at hand.
    var ownGoal: ValueGoal? { next == nil ? goal : nil }
    var wantsDetail: Bool { next == nil && goal != .bare && !isSmallest }
    /// The same target, as seen from the part that `next` leads to.
    var inner: VariationTarget {
        VariationTarget(steps: steps.drop(while: \.isBranch).dropFirst(), goal: goal, isSmallest: isSmallest)
    }
}

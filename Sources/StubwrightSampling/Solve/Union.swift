import StubwrightDocument
import StubwrightSchema

/// A choice among the branches of a `oneOf` or an `anyOf`, or among the subtypes of a base type.
final class Union {
    let owner: Schema
    let branches: [Schema]
    let isExclusive: Bool
    private lazy var positions: [Schema: [Int]] = Dictionary(grouping: branches.indices) { branches[$0] }
    private lazy var positionsByTarget: [Schema: [Int]] = Dictionary(grouping: branches.indices) {
        branches[$0].keywords.reference ?? branches[$0]
    }

    init(owner: Schema, branches: [Schema], isExclusive: Bool) {
        self.owner = owner
        self.branches = branches
        self.isExclusive = isExclusive
    }

    /// Those of `schemas` that are branches, in the union's order.
    func branches(among schemas: [Schema]) -> [Schema] { branches(at: schemas.flatMap { positions[$0] ?? [] }) }

    /// The branches that are among a value's parts. A subtype that includes its base, union and all, has made the choice.
    func branches(takenBy merged: MergedSchema) -> [Schema] {
        branches(at: merged.parts.flatMap { positionsByTarget[$0] ?? [] })
    }

    private func branches(at positions: [Int]) -> [Schema] { positions.uniqued.sorted().map { branches[$0] } }
}

import StubwrightDocument
import StubwrightSchema

/// One way to satisfy some schemas: all that applies once each union has been given a branch.
package struct Alternative {
    package struct Choice {
        package let owner: Schema
        /// Nil where the owner is a base type, and the value is of none of its subtypes.
        package let branch: Schema?
    }

    package let parts: [Schema]
    package let choices: [Choice]
    package let types: TypeSet
    /// The types that the keywords speak of, which are what an author who left out `type` had in mind.
    package let impliedTypes: TypeSet
    /// The values that discriminators give their properties.
    package let tags: [String: [String]]

    /// The branches that lead to it.
    package var steps: [Step] { choices.compactMap(\.branch).map(Step.branch) }
}

/// The solver's view of schemas, for comparing them. It recurses: call it on a deep stack.
package final class SchemaExplorer {
    private static let mostAlternatives: Int = 4096

    private let solver: Solver

    package init(validator: Validator, direction: Direction) {
        solver = Solver(validator: validator, direction: direction, seed: 0, cipher: nil)
    }

    /// Nil if unions multiply to more than can be listed.
    package func alternatives(of schemas: [Schema]) -> [Alternative]? {
        let whole: MergedSchema = solver.mergedSchema(of: Requirements(schemas: schemas))
        let combinations: [Solver.Combination]? = solver.combinations(of: whole, most: Self.mostAlternatives) {
            union, merged in
            let isBase: Bool = union.owner.keywords.oneOf == nil && union.owner.keywords.anyOf == nil
            guard !isBase else { return union.branches.filter { $0 != union.owner } + [nil] }
            let taken: [Schema] = union.branches(takenBy: merged).prefix(1).filter {
                $0.conjuncts.contains(union.owner) || !union.isExclusive
            }
            return taken.isEmpty ? union.branches : taken
        }
        return combinations?.map { alternative($0.merged, $0.choices) }
    }

    private func alternative(_ merged: MergedSchema, _ choices: [Alternative.Choice]) -> Alternative {
        var tags: [String: [String]] = merged.tags.mapValues { [$0] }
        for choice in choices {
            guard let branch = choice.branch, let discriminator = solver.validator.discriminator(of: choice.owner)
            else { continue }
            let own: [String] = solver.tags(of: branch, by: discriminator)
            if !own.isEmpty { tags[discriminator.propertyName] = own }
        }
        return Alternative(
            parts: merged.parts, choices: choices, types: merged.types, impliedTypes: merged.impliedTypes, tags: tags)
    }

    package func layout(of parts: [Schema]) -> ObjectLayout { solver.layout(of: parts) }

    /// Keys for a map: some for each of its patterns, and some that need match none.
    package func entryKeys(of parts: [Schema]) -> [String] {
        solver.mapKeys(of: MergedSchema(parts: parts), count: 3).uniqued
    }

    /// A small value of `schemas` in which `steps` lead to `goal`, and that fails each of `negatives` with no key that
    /// `schemas` lack. It takes nothing from the contract's examples, which may hold secrets.
    ///
    /// Each search has a solver to itself, so that a hopeless one takes no effort from the next.
    package func value(of schemas: [Schema], at steps: [Step], _ goal: ValueGoal, failing negatives: [Schema] = [])
        -> JSON?
    {
        let own = Solver(
            validator: solver.validator, direction: solver.direction, seed: 0, cipher: nil, tables: solver.tables)
        let target = VariationTarget(steps: steps[...], goal: goal, isSmallest: goal != .present)
        return own.find(
            Requirements(schemas: schemas, negatives: negatives, keepsToOwnKeys: true, isSecret: true), target: target)?
            .json
    }
}

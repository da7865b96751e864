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
        var found: [Alternative] = []
        var stepsLeft: Int = 4 * Self.mostAlternatives
        func expand(_ merged: MergedSchema, _ choices: [Alternative.Choice]) {
            stepsLeft -= 1
            guard stepsLeft >= 0, !merged.types.isEmpty else { return }
            guard let union = merged.unions.first else { return found.append(alternative(merged, choices)) }
            let taken: [Schema] = merged.branchesTaken(of: union).prefix(1).filter {
                $0.conjuncts.contains(union.owner) || !union.isExclusive
            }
            let isBase: Bool = union.owner.keywords.oneOf == nil && union.owner.keywords.anyOf == nil
            for branch in isBase ? union.branches.filter({ $0 != union.owner }) : taken.isEmpty ? union.branches : taken
            {
                let choice = Alternative.Choice(owner: union.owner, branch: branch)
                expand(solver.choosing(branch, ofUnionAt: 0, in: merged), choices + [choice])
            }
            guard isBase else { return }
            expand(merged.with { $0.unions.removeFirst() }, choices + [.init(owner: union.owner, branch: nil)])
        }
        expand(solver.mergedSchema(of: Requirements(schemas: schemas)), [])
        return stepsLeft >= 0 && found.count <= Self.mostAlternatives ? found : nil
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
    /// `schemas` lack. It takes nothing from the contract's examples if it can do without them.
    ///
    /// Each search has a solver to itself, so that a hopeless one takes no effort from the next.
    package func value(of schemas: [Schema], at steps: [Step], _ goal: ValueGoal, failing negatives: [Schema] = [])
        -> JSON?
    {
        let own = Solver(validator: solver.validator, direction: solver.direction, seed: 0, cipher: nil)
        let target = VariationTarget(steps: steps[...], goal: goal, isSmallest: goal != .present)
        for avoidsExamples in [true, false] where !own.hasGivenUp {
            let requirements = Requirements(
                schemas: schemas, negatives: negatives, keepsToOwnKeys: true, isSecret: avoidsExamples)
            if let found = own.find(requirements, target: target) { return found.json }
        }
        return nil
    }
}

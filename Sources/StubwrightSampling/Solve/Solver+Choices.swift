import StubwrightDocument
import StubwrightSchema

/// Gathering a value's schemas, and choosing among the branches of its unions.
extension Solver {
    typealias Combination = (merged: MergedSchema, choices: [Alternative.Choice])

    func mergedSchema(of requirements: Requirements) -> MergedSchema {
        var merged = MergedSchema()
        merged.negatives = requirements.negatives
        merged.required = requirements.keys
        merged.keepsToOwnKeys = requirements.keepsToOwnKeys
        for schema in requirements.schemas { add(schema, to: &merged) }
        return merged
    }

    func add(_ schema: Schema, to merged: inout MergedSchema) {
        guard !merged.parts.contains(schema) else { return }
        merged.roots.append(schema)
        let added: [Schema] = schema.conjuncts.filter { !merged.parts.contains($0) }
        merged.parts += added
        for part in added {
            let keywords: Keywords = part.keywords
            merged.types.formIntersection(keywords.isNever ? [] : keywords.types)
            if keywords.isSentAsNumber { merged.types.subtract(.string) }
            merged.unions += tables.unions(of: part)
            addSubtypes(of: part, to: &merged)
            if let negative = keywords.not { merged.negatives.append(negative) }
            merged.needsWholeCheck =
                merged.needsWholeCheck || keywords.oneOf != nil || keywords.condition != nil || keywords.contains != nil
                || !keywords.dependencies.isEmpty || keywords.unevaluatedProperties != nil
                || keywords.unevaluatedItems != nil || keywords.propertyNames != nil
        }
    }

    /// The merged schemas that the first open union leads to, best first.
    func options(_ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?) -> some Sequence<
        MergedSchema
    > {
        let wanted: [Schema] = target?.branches ?? []
        let index: Int = merged.unions.firstIndex { !$0.branches(among: wanted).isEmpty } ?? 0
        let union: Union = merged.unions[index]
        var branches: [Schema] = union.branches(among: wanted)
        let isAffordable: Bool = effort.charge(Effort.Cost.part * union.branches.count)
        if branches.isEmpty { branches = union.branches(takenBy: merged) }
        if branches.isEmpty, let target, let branch = branch(of: union, taggedBy: target) { branches = [branch] }
        if branches.isEmpty, isAffordable { branches = ranked(union.branches, merged, requirements) }
        var overlaps: [Bool] = isLenient && union.isExclusive ? [isFrugal, !isFrugal] : [false]
        // No branch was told from the others by its own keys, so a real server leaves that to the tag.
        if isLifelike, !isFrugal, !merged.keepsToOwnKeys, union.isExclusive,
            validator.discriminator(of: union.owner) != nil
        {
            overlaps = [true, false]
        }
        return overlaps.flatMap { mayOverlap in branches.map { ($0, mayOverlap) } }.lazy.map { branch, mayOverlap in
            var chosen: MergedSchema = self.choosing(branch, ofUnionAt: index, in: merged)
            // Kinds of node that differ only in their tag overlap whatever is done, and the tag settles that.
            let isSettled: Bool = mayOverlap || (self.isFrugal && !chosen.tags.isEmpty)
            if union.isExclusive, !isSettled { chosen.rivals += union.branches.filter { $0 != branch } }
            return chosen
        }
    }

    func choosing(_ branch: Schema, ofUnionAt index: Int, in merged: MergedSchema) -> MergedSchema {
        var merged: MergedSchema = merged
        let owner: Schema = merged.unions.remove(at: index).owner
        merged.chosen.append((owner, branch))
        if let discriminator = validator.discriminator(of: owner) { setTag(of: branch, by: discriminator, in: &merged) }
        add(branch, to: &merged)
        return merged
    }

    /// Each way to settle every union, leaving out those that admit no type. Nil if there are more than `most`.
    /// - Parameter branches: those of a union to go into, with nil for a value that takes none.
    func combinations(of merged: MergedSchema, most: Int, taking branches: (Union, MergedSchema) -> [Schema?])
        -> [Combination]?
    {
        var found: [Combination] = []
        var pending: [Combination] = [(merged, [])]
        var stepsLeft: Int = 4 * most - 1
        while let (merged, choices) = pending.popLast() {
            guard !merged.types.isEmpty else { continue }
            guard let union = merged.unions.first else {
                found.append((merged, choices))
                continue
            }
            let open: [Schema?] = branches(union, merged)
            stepsLeft -= open.count
            guard stepsLeft >= 0 else { return nil }
            for branch in open.reversed() {
                let chosen: MergedSchema =
                    branch.map { choosing($0, ofUnionAt: 0, in: merged) } ?? merged.with { $0.unions.removeFirst() }
                pending.append((chosen, choices + [Alternative.Choice(owner: union.owner, branch: branch)]))
            }
        }
        return found.count <= most ? found : nil
    }

    /// The branches in the order to try them: one that an example takes comes first, and one that is only null last.
    private func ranked(_ branches: [Schema], _ merged: MergedSchema, _ requirements: Requirements) -> [Schema] {
        let isNull: (Schema) -> Bool = { self.validator.outline(of: [$0]).types == .null }
        var nonNull: [Schema] = branches.filter { !isNull($0) }.rotated(by: offset(for: requirements))
        if isFrugal, requirements.detail == 0 { nonNull = shallowestFirst(nonNull) }
        let example: Node? =
            requirements.variant == 0 ? requirements.hint ?? merged.parts.flatMap(\.examples).first : nil
        let shown: Schema? = example.flatMap { example in nonNull.first { accepts(example, $0, direction) } }
        return [shown].compactMap { $0 } + nonNull.filter { $0 != shown } + branches.filter(isNull)
    }

    /// The merged schema with one more condition settled in favour of `branches`, or nil if none is left to settle.
    func deciding(_ merged: MergedSchema, towards branches: [Schema]) -> MergedSchema? {
        guard !branches.isEmpty else { return nil }
        for part in merged.parts where !merged.decided.contains(part) {
            let keywords: Keywords = part.keywords
            if keywords.then.map(branches.contains) == true { return deciding(part, true, in: merged) }
            if keywords.otherwise.map(branches.contains) == true { return deciding(part, false, in: merged) }
        }
        return nil
    }

    /// The merged schema in which the `if` of `part` holds or fails, with the consequence of that.
    func deciding(_ part: Schema, _ holds: Bool, in merged: MergedSchema) -> MergedSchema {
        var merged: MergedSchema = merged
        let keywords: Keywords = part.keywords
        merged.decided.append(part)
        guard let condition = keywords.condition else { return merged }
        if holds { add(condition, to: &merged) } else { merged.negatives.append(condition) }
        if let consequence = holds ? keywords.then : keywords.otherwise { add(consequence, to: &merged) }
        return merged
    }
}

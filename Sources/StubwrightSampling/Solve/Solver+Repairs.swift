import StubwrightDocument
import StubwrightSchema

/// What to try after a candidate breaks a rule that spans its parts. Each repair is a narrower merged schema.
extension Solver {
    /// The two ways out of the first condition or dependency that a value breaks: meet its consequence, or avoid it.
    func conditionRepairs(for value: Node, _ merged: MergedSchema) -> [MergedSchema] {
        for part in merged.parts {
            let keywords: Keywords = part.keywords
            if let condition = keywords.condition, !merged.decided.contains(part) {
                let holds: Bool = accepts(value, condition, nil)
                if let consequence = holds ? keywords.then : keywords.otherwise,
                    !accepts(value, consequence, direction)
                {
                    return [deciding(part, holds, in: merged), deciding(part, !holds, in: merged)]
                }
            }
            for dependency in keywords.dependencies where value.cursor[dependency.trigger.text] != nil {
                let missing: [String] = dependency.names.map(\.text.string).filter {
                    value[$0] == nil && !merged.required.contains($0)
                }
                let broken: Schema? = dependency.schema.flatMap {
                    merged.parts.contains($0) || accepts(value, $0, direction) ? nil : $0
                }
                guard !missing.isEmpty || broken != nil else { continue }
                var met: MergedSchema = merged.with { $0.required += missing }
                if let broken { add(broken, to: &met) }
                return [met, merged.with { $0.forbidden.append(dependency.trigger.text.string) }]
            }
        }
        return []
    }

    /// The ways to stop a container from matching `opponent`, the most natural first.
    func refutations(of opponent: Schema, by value: Node, _ merged: MergedSchema) -> [MergedSchema] {
        // What the value must satisfy anyway offers no way out.
        let parts: [Schema] = opponent.conjuncts.filter { !merged.parts.contains($0) }
        let own: [MergedSchema] =
            value.kind == .object
            ? objectRefutations(of: parts, by: value, merged)
            : parts.flatMap { arrayRefutations(of: $0, by: value, merged) }
        return own + parts.flatMap { logicRefutations(of: $0, merged) }
    }

    private func objectRefutations(of parts: [Schema], by value: Node, _ merged: MergedSchema) -> [MergedSchema] {
        let layout: ObjectLayout = layout(of: merged.parts)
        let theirs: ObjectLayout = self.layout(of: parts)
        let present: [String] = value.members.map(\.name)
        let isPresent: (String) -> Bool = Set(present).contains
        let isFree: (String) -> Bool = { !layout.required.contains($0) && !merged.required.contains($0) }
        var repairs: [MergedSchema] = theirs.names.filter {
            theirs.required.contains($0) && isFree($0) && isPresent($0)
        }
        .map { name in merged.with { $0.forbidden.append(name) } }

        let freshKeys: [String] = mapKeys(of: merged, count: present.count + 1).filter { !isPresent($0) }
        var names: [String] = present + layout.names
        if !merged.keepsToOwnKeys || merged.describesEntries { names += freshKeys.prefix(1) }
        if !merged.keepsToOwnKeys {
            // Of the opponent's keys, the least strange is one that fails it by being null.
            names +=
                isFrugal
                ? [] : theirs.names.filter { !validator.outline(of: theirs.schemas[$0] ?? []).types.contains(.null) }
            names += theirs.names
        }
        effort.charge(Effort.Cost.choice * names.count)
        if isFrugal {
            // A tag tells two kinds of node apart at once, where a child would start the same search a level down.
            let isScalar: (String) -> Bool = {
                self.validator.outline(of: parts.schemas(ofProperty: $0)).types.isDisjoint(with: [.object, .array])
            }
            names = names.filter(isScalar) + names
        }
        for name in names.uniqued {
            let ours: [Schema] = merged.parts.schemas(ofProperty: name).flatMap(\.conjuncts)
            for schema in parts.schemas(ofProperty: name)
            where !ours.contains(schema.keywords.reference ?? schema) && !merged.forbidden.contains(name)
                && merged.memberNegatives[name]?.contains(schema) != true
                && !ours.contains(where: { $0.node.isSameValue(as: schema.node) })
            {
                repairs.append(
                    merged.with {
                        $0.required.append(name)
                        $0.memberNegatives[name, default: []].append(schema)
                    })
            }
        }
        return repairs + parts.flatMap { countRefutations(of: $0.keywords.propertyCount, merged) }
    }

    private func arrayRefutations(of part: Schema, by value: Node, _ merged: MergedSchema) -> [MergedSchema] {
        let keywords: Keywords = part.keywords
        var repairs: [MergedSchema] = []
        if let wanted = keywords.contains, !merged.itemNegatives.contains(wanted) {
            repairs.append(merged.with { $0.itemNegatives.append(wanted) })
        }
        if let item = keywords.prefixItems.first ?? keywords.items, !merged.someItemNegatives.contains(item) {
            repairs.append(merged.with { $0.someItemNegatives.append(item) })
        }
        return repairs + countRefutations(of: keywords.itemCount, merged)
    }

    private func countRefutations(of range: CountRange, _ merged: MergedSchema) -> [MergedSchema] {
        var repairs: [MergedSchema] = []
        if range.least > 0, merged.most >= range.least { repairs.append(merged.with { $0.most = range.least - 1 }) }
        if range.most < .max, merged.fewest <= range.most { repairs.append(merged.with { $0.fewest = range.most + 1 }) }
        return repairs
    }

    /// The ways to fail the unions, the `not` or the condition of `part`. New negatives go first, so that they are
    /// dealt with before the opponent that they came from is met again.
    private func logicRefutations(of part: Schema, _ merged: MergedSchema) -> [MergedSchema] {
        let keywords: Keywords = part.keywords
        var repairs: [MergedSchema] = []
        for case let branches? in [keywords.anyOf, keywords.oneOf] where !branches.allSatisfy(merged.negatives.contains)
        {
            repairs.append(merged.with { $0.negatives.insert(contentsOf: branches, at: 0) })
        }
        if let inner = keywords.not, !merged.parts.contains(inner) {
            repairs.append(merged.with { add(inner, to: &$0) })
        }
        guard let condition = keywords.condition else { return repairs }
        if let then = keywords.then, !merged.negatives.contains(then) {
            repairs.append(
                merged.with {
                    add(condition, to: &$0)
                    $0.negatives.insert(then, at: 0)
                })
        }
        if let otherwise = keywords.otherwise, !merged.negatives.contains(otherwise) {
            repairs.append(merged.with { $0.negatives.insert(contentsOf: [condition, otherwise], at: 0) })
        }
        return repairs
    }
}

import StubwrightDocument
import StubwrightSchema

/// What to try after a candidate breaks a rule that spans its parts. Each repair is a narrower shape.
extension Solver {
    /// For the first condition or dependency that the candidate breaks: meet its consequence, or avoid it.
    func conditionRepairs(for value: Node, _ shape: Shape) -> [Shape] {
        for part in shape.parts {
            let keywords: Keywords = part.keywords
            if let condition = keywords.condition, !shape.decided.contains(part) {
                let holds: Bool = accepts(value, condition, nil)
                if let consequence = holds ? keywords.then : keywords.otherwise,
                    !accepts(value, consequence, direction)
                {
                    return [deciding(part, holds, in: shape), deciding(part, !holds, in: shape)]
                }
            }
            for dependency in keywords.dependencies where value.cursor[dependency.trigger.text] != nil {
                let missing: [String] = dependency.names.map(\.text.string).filter {
                    value[$0] == nil && !shape.required.contains($0)
                }
                let broken: Schema? = dependency.schema.flatMap {
                    shape.parts.contains($0) || accepts(value, $0, direction) ? nil : $0
                }
                guard !missing.isEmpty || broken != nil else { continue }
                var met: Shape = shape.with { $0.required += missing }
                if let broken { add(broken, to: &met) }
                return [met, shape.with { $0.forbidden.append(dependency.trigger.text.string) }]
            }
        }
        return []
    }

    /// The ways to stop a container from matching `opponent`, the most natural first.
    func refutations(of opponent: Schema, by value: Node, _ shape: Shape) -> [Shape] {
        // What the value must satisfy anyway offers no way out.
        let parts: [Schema] = opponent.conjuncts.filter { !shape.parts.contains($0) }
        let own: [Shape] =
            value.kind == .object
            ? objectRefutations(of: parts, by: value, shape)
            : parts.flatMap { arrayRefutations(of: $0, by: value, shape) }
        return own + parts.flatMap { logicRefutations(of: $0, shape) }
    }

    private func objectRefutations(of parts: [Schema], by value: Node, _ shape: Shape) -> [Shape] {
        let layout: ObjectLayout = layout(of: shape.parts)
        let theirs: ObjectLayout = self.layout(of: parts)
        let isFree: (String) -> Bool = { !layout.required.contains($0) && !shape.required.contains($0) }
        var repairs: [Shape] = theirs.names.filter { theirs.required.contains($0) && isFree($0) && value[$0] != nil }
            .map { name in shape.with { $0.forbidden.append(name) } }

        let present: [String] = value.members.map(\.name)
        let stranger: [String] = mapKeys(of: shape, count: present.count + 1).filter { !present.contains($0) }
        let names: [String] = present + layout.names + stranger.prefix(1) + theirs.names
        for name in names.uniqued {
            let ours: [Schema] = shape.parts.schemas(ofProperty: name).flatMap(\.conjuncts)
            for schema in parts.schemas(ofProperty: name)
            where !ours.contains(schema.keywords.reference ?? schema) && !shape.forbidden.contains(name)
                && shape.memberNegatives[name]?.contains(schema) != true
                && !ours.contains(where: { $0.node.isSameValue(as: schema.node) })
            {
                repairs.append(
                    shape.with {
                        $0.required.append(name)
                        $0.memberNegatives[name, default: []].append(schema)
                    })
            }
        }
        return repairs + parts.flatMap { countRefutations(of: $0.keywords.propertyCount, shape) }
    }

    private func arrayRefutations(of part: Schema, by value: Node, _ shape: Shape) -> [Shape] {
        let keywords: Keywords = part.keywords
        var repairs: [Shape] = []
        if let wanted = keywords.contains, !shape.itemNegatives.contains(wanted) {
            repairs.append(shape.with { $0.itemNegatives.append(wanted) })
        }
        if let item = keywords.prefixItems.first ?? keywords.items, !shape.someItemNegatives.contains(item) {
            repairs.append(shape.with { $0.someItemNegatives.append(item) })
        }
        return repairs + countRefutations(of: keywords.itemCount, shape)
    }

    private func countRefutations(of range: CountRange, _ shape: Shape) -> [Shape] {
        var repairs: [Shape] = []
        if range.least > 0, shape.most >= range.least { repairs.append(shape.with { $0.most = range.least - 1 }) }
        if range.most < .max, shape.fewest <= range.most { repairs.append(shape.with { $0.fewest = range.most + 1 }) }
        return repairs
    }

    /// New negatives go first, so that they are dealt with before the opponent that they came from is met again.
    private func logicRefutations(of part: Schema, _ shape: Shape) -> [Shape] {
        let keywords: Keywords = part.keywords
        var repairs: [Shape] = []
        for case let branches? in [keywords.anyOf, keywords.oneOf] where !branches.allSatisfy(shape.negatives.contains)
        {
            repairs.append(shape.with { $0.negatives.insert(contentsOf: branches, at: 0) })
        }
        if let inner = keywords.not, !shape.parts.contains(inner) {
            repairs.append(shape.with { add(inner, to: &$0) })
        }
        guard let condition = keywords.condition else { return repairs }
        if let then = keywords.then, !shape.negatives.contains(then) {
            repairs.append(
                shape.with {
                    add(condition, to: &$0)
                    $0.negatives.insert(then, at: 0)
                })
        }
        if let otherwise = keywords.otherwise, !shape.negatives.contains(otherwise) {
            repairs.append(shape.with { $0.negatives.insert(contentsOf: [condition, otherwise], at: 0) })
        }
        return repairs
    }
}

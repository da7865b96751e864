import StubwrightDocument
import StubwrightSchema

extension Solver {
    /// The most items, members or characters that a sample is given in one value.
    static let mostParts: Int = 100_000

    /// What some items must be beyond their position's schemas.
    private struct ItemDemand {
        var schemas: [Schema] = []
        var negatives: [Schema] = []
        /// How many more items must be so.
        var count: Int = 1
    }

    func array(_ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?) -> SolvedValue? {
        var (least, most): (Int, Int) = merged.range(\.itemCount)
        if case .count(let count)? = target?.ownGoal {
            least = max(least, count)
            most = min(most, count)
        }
        var targeted: Int?
        if case .item(let index)? = target?.next {
            targeted = index
            least = max(least, index + 1)
        }
        let rules: [Keywords] = merged.parts.map(\.keywords).filter { $0.contains != nil }
        let largest: Int = rules.reduce(least) { max($0, $1.containsCount.least) }
        guard largest <= min(most, Self.mostParts) else { return fail(.count("Items", largest, most), merged) }

        var demands: [ItemDemand] = merged.someItemNegatives.map { ItemDemand(negatives: [$0]) }
        for rule in rules where rule.containsCount.least > 0 {
            demands.append(ItemDemand(schemas: [rule.contains].compactMap { $0 }, count: rule.containsCount.least))
        }
        let prefix: Int = merged.parts.prefixCount
        let shown: [Node] = requirements.hint?.items ?? []
        let usual: Int = shown.first?.cursor.isContainer == false ? min(shown.count, 5) : 1
        // An array that says nothing of its items stays empty, since any item would be a guess.
        let isDescribed: Bool = !shown.isEmpty || merged.describesItems
        let wanted: Int =
            requirements.detail > 0 || target?.wantsDetail == true ? max(prefix, isDescribed ? usual : 0) : 0

        var items: [SolvedValue.Child] = []
        var seen: Set<JSON>? = merged.parts.contains(where: \.keywords.hasUniqueItems) ? [] : nil
        var matches: [Int] = rules.map { _ in 0 }
        var variant: Int = requirements.variant
        while items.count < most, items.count < max(least, wanted) || !demands.isEmpty {
            let index: Int = items.count
            let spent: [Schema] = zip(rules, matches).compactMap { $1 >= $0.containsCount.most ? $0.contains : nil }
            let base = Requirements(
                schemas: merged.parts.schemas(ofItem: index), negatives: merged.itemNegatives + spent,
                detail: requirements.detail, hint: index < shown.count ? shown[index] : shown.first,
                name: requirements.name,
                keepsToOwnKeys: merged.keepsToOwnKeys && !(merged.itemNegatives + merged.someItemNegatives).isEmpty,
                isSparse: requirements.isSparse, isSecret: requirements.isSecret)
            let inner: VariationTarget? = index == targeted ? target?.inner : nil
            var item: SolvedValue? = nil
            if let demand = demands.first {
                var bound: Requirements = base
                bound.schemas = base.schemas + demand.schemas
                bound.negatives = base.negatives + demand.negatives
                item = self.item(bound, at: index, target: inner, variant: &variant, unlike: seen)
                if item == nil, index >= prefix, inner == nil { return nil }
            }
            guard let item = item ?? self.item(base, at: index, target: inner, variant: &variant, unlike: seen)
            else {
                if index < least || !demands.isEmpty { return nil }
                break
            }
            items.append(SolvedValue.Child(step: .item(index), value: item))
            seen?.insert(item.json)
            removeMet(&demands, with: item.json)
            for (index, rule) in rules.enumerated()
            where rule.containsCount.most < .max && accepts(item.json, [rule.contains].compactMap { $0 }) {
                matches[index] += 1
            }
        }
        guard demands.isEmpty else { return fail(.count("Items", items.count + 1, most), merged) }
        return SolvedValue(isObject: false, children: items, requirements: requirements, merged: merged)
    }

    /// Counts an item towards each demand that it meets, and removes those that need no more.
    private func removeMet(_ demands: inout [ItemDemand], with item: JSON) {
        for (index, demand) in demands.enumerated()
        where accepts(item, demand.schemas) && !demand.negatives.contains(where: { accepts(item, [$0]) }) {
            demands[index].count -= 1
        }
        demands.removeAll { $0.count == 0 }
    }

    /// An item that is not among `seen`, found by trying further variants.
    private func item(
        _ requirements: Requirements, at index: Int, target: VariationTarget?, variant: inout Int,
        unlike seen: Set<JSON>?
    )
        -> SolvedValue?
    {
        var requirements: Requirements = requirements
        requirements.variant = variant
        for attempt in 0..<40 {
            guard let found = solve(requirements, at: .item(index), target: target) else { return nil }
            guard seen?.contains(found.json) == true else { return found }
            variant += 1
            requirements.variant = variant
            // Objects with nothing required are all alike until they get some detail.
            if attempt == 2 { requirements.detail = max(requirements.detail, 2) }
        }
        return fail(.tooFewDistinct(index), mergedSchema(of: requirements))
    }
}

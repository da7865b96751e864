import StubwrightDocument
import StubwrightSchema

extension Solver {
    /// The most items, members or characters that a sample is given in one value.
    static let mostParts: Int = 100_000

    /// What one item must be beyond its position's schemas.
    private struct Duty {
        var schemas: [Schema] = []
        var negatives: [Schema] = []
    }

    func array(_ shape: Shape, _ order: Order, _ aim: Aim?) -> Specimen? {
        var (least, most): (Int, Int) = shape.range(\.itemCount)
        if case .count(let count)? = aim?.ownWish {
            least = max(least, count)
            most = min(most, count)
        }
        var aimed: Int?
        if case .item(let index)? = aim?.next {
            aimed = index
            least = max(least, index + 1)
        }
        let rules: [Keywords] = shape.parts.map(\.keywords).filter { $0.contains != nil }
        let largest: Int = rules.reduce(least) { max($0, $1.containsCount.least) }
        guard largest <= min(most, Self.mostParts) else { return fail(.count("Items", largest, most), shape) }

        var duties: [Duty] = shape.someItemNegatives.map { Duty(negatives: [$0]) }
        for rule in rules {
            duties += repeatElement(Duty(schemas: [rule.contains].compactMap { $0 }), count: rule.containsCount.least)
        }
        let prefix: Int = shape.parts.map(\.keywords.prefixItems.count).max() ?? 0
        let shown: [Node] = order.hint?.items ?? []
        let usual: Int = shown.first?.cursor.isContainer == false ? min(shown.count, 5) : 1
        // An array that says nothing of its items stays empty, since any item would be a guess.
        let isDescribed: Bool = !shown.isEmpty || shape.parts.contains { ($0.keywords.items?.node.count ?? 0) > 0 }
        let wanted: Int = order.detail > 0 || aim?.wantsDetail == true ? max(prefix, isDescribed ? usual : 0) : 0

        var items: [Specimen.Child] = []
        var seen: Set<JSON>? = shape.parts.contains(where: \.keywords.hasUniqueItems) ? [] : nil
        var matches: [Int] = rules.map { _ in 0 }
        var variant: Int = order.variant
        while items.count < most, items.count < max(least, wanted) || !duties.isEmpty {
            let index: Int = items.count
            let spent: [Schema] = zip(rules, matches).compactMap { $1 >= $0.containsCount.most ? $0.contains : nil }
            let base = Order(
                schemas: shape.parts.schemas(ofItem: index), negatives: shape.itemNegatives + spent,
                detail: order.detail, hint: index < shown.count ? shown[index] : shown.first, name: order.name,
                isSparse: order.isSparse, isSecret: order.isSecret)
            let inner: Aim? = index == aimed ? aim?.inner : nil
            var item: Specimen? = nil
            if let duty = duties.first {
                var bound: Order = base
                bound.schemas = base.schemas + duty.schemas
                bound.negatives = base.negatives + duty.negatives
                item = self.item(bound, at: index, aim: inner, variant: &variant, unlike: seen)
                if item == nil, index >= prefix, inner == nil { return nil }
            }
            guard let item = item ?? self.item(base, at: index, aim: inner, variant: &variant, unlike: seen)
            else {
                if index < least || !duties.isEmpty { return nil }
                break
            }
            items.append(Specimen.Child(step: .item(index), value: item))
            seen?.insert(item.json)
            discharge(&duties, with: item.json)
            for (index, rule) in rules.enumerated() where accepts(item.json, [rule.contains].compactMap { $0 }) {
                matches[index] += 1
            }
        }
        guard duties.isEmpty else { return fail(.count("Items", items.count + 1, most), shape) }
        return Specimen(isObject: false, children: items, order: order, shape: shape)
    }

    /// One item can serve several rules, but counts once for each.
    private func discharge(_ duties: inout [Duty], with item: JSON) {
        var served: Set<[Schema]> = []
        duties.removeAll { duty in
            served.insert(duty.schemas + duty.negatives).inserted && accepts(item, duty.schemas)
                && !duty.negatives.contains { accepts(item, [$0]) }
        }
    }

    private func item(_ order: Order, at index: Int, aim: Aim?, variant: inout Int, unlike seen: Set<JSON>?)
        -> Specimen?
    {
        var order: Order = order
        order.variant = variant
        for attempt in 0..<40 {
            guard let found = solve(order, at: .item(index), aim: aim) else { return nil }
            guard seen?.contains(found.json) == true else { return found }
            variant += 1
            order.variant = variant
            // Objects with nothing required are all alike until they get some detail.
            if attempt == 2 { order.detail = max(order.detail, 2) }
        }
        return fail(.tooFewDistinct(index), shape(of: order))
    }
}

import StubwrightDocument
import StubwrightSchema

/// The properties that some schemas name between them.
final class ObjectLayout {
    /// In the contract's order.
    var names: [String] = []
    var required: Set<String> = []
    var schemas: [String: [Schema]] = [:]
    /// Where each is declared, or else required.
    var keys: [String: Node] = [:]
    /// Those that do not travel in the solver's direction.
    var excluded: Set<String> = []
}

extension Solver {
    func layout(of parts: [Schema]) -> ObjectLayout {
        if let known = layouts[parts] { return known }
        let layout = ObjectLayout()
        var declared: Set<String> = []
        for part in parts {
            for property in part.keywords.properties {
                let name: String = property.name.text.string
                if property.requirement != nil { layout.required.insert(name) }
                if layout.keys[name] == nil { layout.names.append(name) }
                if property.schema.map({ _ in declared.insert(name).inserted }) ?? (layout.keys[name] == nil) {
                    layout.keys[name] = part.node.document.node(property.name)
                }
            }
        }
        for name in layout.names {
            let schemas: [Schema] = parts.schemas(ofProperty: name)
            layout.schemas[name] = schemas
            if schemas.flatMap(\.conjuncts).contains(where: { $0.keywords.isExcluded(from: direction) }) {
                layout.excluded.insert(name)
            }
        }
        layouts[parts] = layout
        return layout
    }

    /// The order for one member of an object that was built to `order`.
    func order(for step: Step, in shape: Shape, _ order: Order) -> Order {
        let name: String = step.key ?? ""
        let layout: ObjectLayout = layout(of: shape.parts)
        var hint: Node? = order.hint?[name]
        if case .entry = step, hint == nil { hint = order.hint?.members.first { layout.keys[$0.name] == nil }?.value }
        return Order(
            schemas: layout.schemas[name] ?? shape.parts.schemas(ofProperty: name),
            negatives: shape.memberNegatives[name] ?? [], detail: max(0, order.detail - 1), variant: order.variant,
            hint: hint?.kind == .null ? nil : hint, name: name, tag: shape.tags[name], isSparse: order.isSparse,
            isSecret: order.isSecret)
    }

    func object(_ shape: Shape, _ order: Order, _ aim: Aim?) -> Specimen? {
        let layout: ObjectLayout = layout(of: shape.parts)
        let (least, most): (Int, Int) = shape.range(\.propertyCount)
        guard least <= min(most, Self.mostParts) else { return fail(.count("Properties", least, most), shape) }
        var forbidden: Set<String> = layout.excluded.union(shape.forbidden)
        if case .without(let name)? = aim?.ownWish { forbidden.insert(name) }
        let aimed: Step? = aim?.next
        var needed: [Step] = aimed.map { [$0] } ?? []
        let tagged: [String] = shape.tags.keys.filter { !forbidden.contains($0) || !shape.optionalTags.contains($0) }
        for name in layout.names.filter(layout.required.contains) + shape.required + tagged.sorted()
        where !layout.excluded.contains(name) && !needed.contains(where: { $0.key == name }) {
            let isOnlyTag: Bool = layout.keys[name] == nil && !shape.required.contains(name)
            if !isOnlyTag || !shape.parts.schemas(ofProperty: name).contains(where: \.keywords.isNever) {
                needed.append(.property(name))
            }
        }
        guard needed.count <= most else { return fail(.count("Properties", needed.count, most), shape) }
        if let name = needed.compactMap(\.key).first(where: forbidden.contains) {
            return fail(.requiredAndForbidden(name), shape)
        }

        var members: [Specimen.Child] = []
        for step in needed {
            let inner: Aim? = step == aimed ? aim?.inner : nil
            guard let value = solve(self.order(for: step, in: shape, order), at: step, aim: inner) else {
                return nil
            }
            members.append(Specimen.Child(step: step, value: value))
        }
        let isFull: Bool = order.detail > 0 || aim?.wantsDetail == true
        var taken: Set<String> = forbidden.union(needed.compactMap(\.key))
        func offer(_ steps: [Step], upTo count: Int) {
            for step in steps where members.count < count && taken.insert(step.key ?? "").inserted {
                guard let value = solve(self.order(for: step, in: shape, order), at: step, aim: nil) else {
                    continue
                }
                members.append(Specimen.Child(step: step, value: value))
            }
        }
        offer(layout.names.filter { isAllowedKey($0, shape) }.map(Step.property), upTo: isFull ? most : least)
        if isFull { offer(entries(of: shape, order).map(Step.entry), upTo: most) }
        if members.count < least { offer(mapKeys(of: shape, count: least + taken.count).map(Step.entry), upTo: least) }
        guard members.count >= least else { return fail(.count("Properties", least, members.count), shape) }

        let rank: [String: Int] = Dictionary(zip(layout.names, 0...)) { first, _ in first }
        let sorted: [Specimen.Child] = members.enumerated().map { (rank[$1.step.key ?? ""] ?? rank.count + $0, $1) }
            .sorted { $0.0 < $1.0 }.map(\.1)
        return Specimen(isObject: true, children: sorted, order: order, shape: shape)
    }

    /// The keys that a full object has beyond its properties: one for each kind of entry that the schema describes.
    func entries(of shape: Shape, _ order: Order) -> [String] {
        let layout: ObjectLayout = layout(of: shape.parts)
        let patterns: [String] = patternKeys(of: shape, variant: 0)
        let isMap: Bool = shape.parts.contains { part in
            let rest: Schema? = part.keywords.additionalProperties ?? part.keywords.unevaluatedProperties
            return (rest?.node.count ?? 0) > 0
        }
        guard isMap || layout.names.isEmpty else { return patterns.filter { layout.keys[$0] == nil } }
        let shown: [String] = (order.hint?.members ?? []).map(\.name)
        let invented: [String] = isMap ? (0..<3).compactMap { freeKey(of: shape, variant: $0) } : []
        let others: [String] = (shown + invented).filter { layout.keys[$0] == nil && isAllowedKey($0, shape) }
        return patterns.filter { layout.keys[$0] == nil } + others.prefix(isMap ? 1 : 8)
    }

    func mapKeys(of shape: Shape, count: Int) -> [String] {
        (0..<count).flatMap {
            patternKeys(of: shape, variant: $0) + [freeKey(of: shape, variant: $0)].compactMap { $0 }
        }
    }

    private func patternKeys(of shape: Shape, variant: Int) -> [String] {
        var generator: SeededGenerator = generator(for: Order(schemas: [], variant: variant))
        return shape.parts.flatMap(\.keywords.keyPatterns).compactMap { $0.sample(length: 1...200, using: &generator) }
            .filter { isAllowedKey($0, shape) }
    }

    private func freeKey(of shape: Shape, variant: Int) -> String? {
        let schemas: [Schema] = shape.parts.compactMap(\.keywords.propertyNames)
        guard !schemas.isEmpty else { return "key\(variant + 1)" }
        let aim = Aim(steps: [], wish: .type(.string))
        guard case .string(let key)? = solve(Order(schemas: schemas, variant: variant, name: "key"), aim: aim)?.json
        else { return nil }
        return key
    }

    private func isAllowedKey(_ name: String, _ shape: Shape) -> Bool {
        guard shape.needsJudging else { return true }
        let schemas: [Schema] = shape.parts.compactMap(\.keywords.propertyNames)
        return schemas.isEmpty || accepts(.string(name), schemas)
    }
}

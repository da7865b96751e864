import StubwrightDocument
import StubwrightSchema

extension Solver {
    func layout(of parts: [Schema]) -> ObjectLayout { tables.layout(of: parts) }

    /// The requirements for one member of an object, from those of the object.
    /// - Parameter known: the object's layout, which takes a pass over its parts to look up.
    func requirements(
        for step: Step, in merged: MergedSchema, _ requirements: Requirements, layout known: ObjectLayout? = nil
    ) -> Requirements {
        let name: String = step.key ?? ""
        let layout: ObjectLayout = known ?? layout(of: merged.parts)
        var hint: Node? = requirements.hint?[name]
        if case .entry = step, hint == nil {
            hint = requirements.hint?.members.first { layout.keys[$0.name] == nil }?.value
        }
        let needsOwner: Bool = isLifelike && LifelikeGuess.needsOwner(name)
        return Requirements(
            schemas: layout.schemas[name] ?? merged.parts.schemas(ofProperty: name),
            negatives: merged.memberNegatives[name] ?? [], detail: max(0, requirements.detail - 1),
            variant: requirements.variant,
            hint: hint?.kind == .null ? nil : hint, name: name,
            owner: needsOwner ? merged.roots.compactMap(\.name).last ?? requirements.name : "",
            keepsToOwnKeys: merged.keepsToOwnKeys && merged.memberNegatives[name] != nil, tag: merged.tags[name],
            isSparse: requirements.isSparse,
            isSecret: requirements.isSecret)
    }

    func object(_ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?) -> SolvedValue? {
        let layout: ObjectLayout = layout(of: merged.parts)
        let (least, most): (Int, Int) = merged.range(\.propertyCount)
        guard least <= min(most, Self.mostParts) else { return fail(.count("Properties", least, most), merged) }
        var forbidden: Set<String> = layout.excluded.union(merged.forbidden)
        if case .without(let name)? = target?.ownGoal { forbidden.insert(name) }
        let targeted: Step? = target?.next
        var needed: [Step] = targeted.map { [$0] } ?? []
        let tagged: [String] = merged.tags.keys.filter { !forbidden.contains($0) || !merged.optionalTags.contains($0) }
        for name in (layout.demanded + merged.required + tagged.sorted()).uniqued
        where !layout.excluded.contains(name) && name != targeted?.key {
            let isOnlyTag: Bool = layout.keys[name] == nil && !merged.required.contains(name)
            if !isOnlyTag || !merged.parts.schemas(ofProperty: name).contains(where: \.keywords.isNever) {
                needed.append(.property(name))
            }
        }
        guard needed.count <= most else { return fail(.count("Properties", needed.count, most), merged) }
        if let name = needed.compactMap(\.key).first(where: forbidden.contains) {
            return fail(.requiredAndForbidden(name), merged)
        }

        var members: [SolvedValue.Child] = []
        @discardableResult
        func add(_ step: Step, target: VariationTarget? = nil) -> Bool {
            let own: Requirements = self.requirements(for: step, in: merged, requirements, layout: layout)
            guard let value = solve(own, at: step, target: target) else { return false }
            members.append(SolvedValue.Child(step: step, value: value))
            return true
        }
        for step in needed {
            let inner: VariationTarget? = step == targeted ? target?.inner : nil
            guard add(step, target: inner) else { return nil }
        }
        let isFull: Bool = requirements.detail > 0 || target?.wantsDetail == true
        var taken: Set<String> = forbidden.union(needed.compactMap(\.key))
        func offer(_ keys: [String], as step: (String) -> Step, upTo count: Int) {
            for key in keys {
                guard members.count < count else { return }
                if taken.insert(key).inserted { add(step(key)) }
            }
        }
        let allowed: [String] =
            layout.nameRules.isEmpty ? layout.names : layout.names.filter { isAllowedKey($0, merged) }
        offer(allowed, as: Step.property, upTo: isFull ? most : least)
        if isFull { offer(entries(of: merged, requirements), as: Step.entry, upTo: most) }
        if members.count < least { offer(mapKeys(of: merged, count: least + taken.count), as: Step.entry, upTo: least) }
        guard members.count >= least else { return fail(.count("Properties", least, members.count), merged) }

        let rank: [String: Int] = layout.ranks
        let sorted: [SolvedValue.Child] = members.enumerated().map { (rank[$1.step.key ?? ""] ?? rank.count + $0, $1) }
            .sorted { $0.0 < $1.0 }.map(\.1)
        return SolvedValue(isObject: true, children: sorted, requirements: requirements, merged: merged)
    }

    /// The keys that a full object has beyond its properties: one for each kind of entry that the schema describes.
    func entries(of merged: MergedSchema, _ requirements: Requirements) -> [String] {
        let layout: ObjectLayout = layout(of: merged.parts)
        let patterns: [String] = patternKeys(of: merged, variant: 0)
        let isMap: Bool = merged.parts.contains { part in
            let rest: Schema? = part.keywords.additionalProperties ?? part.keywords.unevaluatedProperties
            return (rest?.node.count ?? 0) > 0
        }
        guard isMap || layout.names.isEmpty else { return patterns.filter { layout.keys[$0] == nil } }
        let shown: [String] = (requirements.hint?.members ?? []).map(\.name)
        let invented: [String] = isMap ? (0..<3).compactMap { freeKey(of: merged, variant: $0) } : []
        let others: [String] = (shown + invented).filter { layout.keys[$0] == nil && isAllowedKey($0, merged) }
        return patterns.filter { layout.keys[$0] == nil } + others.prefix(isMap ? 1 : 8)
    }

    /// Invented keys for a map, in `count` variants of each kind.
    func mapKeys(of merged: MergedSchema, count: Int) -> [String] {
        (0..<count).flatMap {
            patternKeys(of: merged, variant: $0) + [freeKey(of: merged, variant: $0)].compactMap { $0 }
        }
    }

    private func patternKeys(of merged: MergedSchema, variant: Int) -> [String] {
        var generator: SeededGenerator = generator(for: Requirements(schemas: [], variant: variant))
        return merged.parts.flatMap(\.keywords.keyPatterns)
            .compactMap { $0.sample(length: 1...200, style: patternStyle(variant: variant), using: &generator) }
            .filter { isAllowedKey($0, merged) }
    }

    private func freeKey(of merged: MergedSchema, variant: Int) -> String? {
        let schemas: [Schema] = merged.parts.compactMap(\.keywords.propertyNames)
        guard !schemas.isEmpty else { return "key\(variant + 1)" }
        let target = VariationTarget(steps: [], goal: .type(.string))
        guard
            case .string(let key)? = solve(
                Requirements(schemas: schemas, variant: variant, name: "key"), target: target)?.json
        else { return nil }
        return key
    }

    private func isAllowedKey(_ name: String, _ merged: MergedSchema) -> Bool {
        guard merged.needsWholeCheck else { return true }
        let schemas: [Schema] = merged.parts.compactMap(\.keywords.propertyNames)
        return schemas.isEmpty || accepts(.string(name), schemas)
    }
}

import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// What a branch needs beyond accepting a value: that the value's tag names it, and in a `oneOf`, that no other branch
/// accepts the value too.
extension UnionComparison {
    func obstacles(to candidate: Variant, for variant: Variant) -> [Gap] {
        if let (tag, owner) = unknownTag(of: variant, to: candidate) {
            let source: Schema? = variant.alternative.choices.last?.owner
            return [
                Gap(
                    claim: "have \(tag.value.brief) for its \(tag.key.quoted)",
                    places: places(source.map { Place($0, "discriminator") }, Place(owner, "discriminator")),
                    kind: .certain)
            ]
        }
        for choice in candidate.alternative.choices {
            guard let branch = choice.branch, let branches = choice.owner.keywords.oneOf, branches.contains(branch),
                !isSettledByTag(variant, candidate, choice),
                let rival = branches.first(where: { $0 != branch && mayMatch(variant, $0) })
            else { continue }
            let own: Alternative.Choice? = variant.alternative.choices.last
            let probe = Gap.Probe(aim: .search(of: sent + [rival], along: variant.steps, failing: []))
            let name: String = rival.name?.quoted ?? "a second branch"
            return [
                Gap(
                    claim: Claim(
                        sentByOld: "may be a value that now matches \(name) too, which oneOf forbids",
                        sentByNew: "may now be a value that matched \(name) too, which oneOf forbids"),
                    places: places(own.map { Place($0.owner, "oneOf", "anyOf") }, Place(choice.owner.node, rival.node)),
                    probes: [probe], kind: .unproved)
            ]
        }
        return []
    }

    /// A tag that the sender's discriminator gives, and that the receiver's takes for something else or for nothing. Where
    /// the receiver lists the property's values, the validator sees to that.
    func unknownTag(of variant: Variant, to candidate: Variant) -> (tag: JSON.Member, owner: Schema)? {
        for choice in candidate.alternative.choices {
            guard let discriminator = receiver.validator.discriminator(of: choice.owner),
                receiver.sentValues(ofKey: discriminator.propertyName, in: candidate.shape) == nil
                    || choice.branch == nil
            else { continue }
            for value in variant.alternative.tags[discriminator.propertyName] ?? [] {
                let tag = JSON.Member(discriminator.propertyName, .string(value))
                if branch(namedBy: tag, of: choice.owner) != choice.branch
                    || (choice.branch == nil && !discriminator.knows(value))
                {
                    return (tag, choice.owner)
                }
            }
        }
        return nil
    }

    private func branch(namedBy tag: JSON.Member, of owner: Schema) -> Schema? {
        guard let value = receiver.node(of: .object([tag])) else { return nil }
        guard let branches = owner.keywords.oneOf ?? owner.keywords.anyOf else {
            return receiver.validator.subtype(of: owner, namedBy: value.cursor)
        }
        return receiver.validator.branch(of: owner, among: branches, namedBy: value.cursor)
    }

    private func isSettledByTag(_ variant: Variant, _ candidate: Variant, _ choice: Alternative.Choice) -> Bool {
        variant.shape.type == .object
            && candidate.alternative.tags.keys.contains { key in
                let listed: [JSON]? =
                    sender.keys(of: variant.shape).requires(key)
                    ? sender.sentValues(ofKey: key, in: variant.shape) : nil
                return (variant.alternative.tags[key]?.map(JSON.string) ?? listed)?.allSatisfy {
                    branch(namedBy: JSON.Member(key, $0), of: choice.owner) == choice.branch
                } ?? false
            }
    }

    private func mayMatch(_ variant: Variant, _ rival: Schema) -> Bool {
        let ownRivals: [Schema] = variant.alternative.choices.flatMap { choice in
            (choice.owner.keywords.oneOf ?? .empty).filter { $0 != choice.branch }
        }
        let namesake: Schema? = rival.name.flatMap { name in ownRivals.first { $0.name == name } }
        guard !prover.likeness.areSame(namesake, rival) else { return false }
        let separation = Separation(prover: prover, alsoSent: keysOfOtherBranches(of: variant))
        let overlapping: [Shape] = (receiver.alternatives(of: [rival]) ?? []).compactMap {
            $0.shape(for: variant.shape.type)
        }
        .filter { !separation.areApart(variant.shape, $0) && !overlapsOnlyWhenEmpty(variant.shape, $0, separation) }
        guard receiver.alternatives(of: [rival]) != nil else { return true }
        guard !overlapping.isEmpty, !ownRivals.contains(where: { prover.likeness.areSame($0, rival) }) else {
            return false
        }
        let avoided: [Shape] = ownRivals.flatMap { sender.alternatives(of: [$0]) ?? [] }
            .filter { $0.choices.allSatisfy { $0.owner.keywords.oneOf == nil } }
            .compactMap { $0.shape(for: variant.shape.type) }
        return !overlapping.allSatisfy { shape in
            avoided.contains { separation.implies(matching: shape, matches: $0, for: variant.shape) }
        }
    }

    private func overlapsOnlyWhenEmpty(_ shape: Shape, _ rival: Shape, _ separation: Separation) -> Bool {
        shape.type == .array && separation.areApart(shape.schemas(ofItem: 0), rival.schemas(ofItem: 0))
            && (sender.refuses([], sent) || receiver.accepts([], received))
    }

    /// A value of an `anyOf` may have the keys of several branches at once.
    private func keysOfOtherBranches(of variant: Variant) -> Set<String> {
        let others: [Schema] = variant.alternative.choices.flatMap { Array($0.owner.keywords.anyOf ?? .empty) }
        return Set(others.flatMap(\.conjuncts).flatMap { $0.keywords.properties.map(\.name.text.string) })
    }
}

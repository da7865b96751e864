import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// What a branch needs beyond accepting a value: that the value's tag names it, and in a `oneOf`, that no other branch
/// accepts the value too.
extension UnionComparison {
    /// So few branches are quicker to try than to index.
    private static let fewSuspects: Int = 8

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
        if let gap = missingTag(of: variant, to: candidate) { return [gap] }
        for choice in candidate.alternative.choices {
            guard let branch = choice.exclusiveBranch, !isSettledByTag(variant, candidate, choice),
                let rival = rival(of: variant, beside: branch, in: choice.owner)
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

    /// Where the receiver tells the same branch by a property that the sender fills with anything, or not at all.
    private func missingTag(of variant: Variant, to candidate: Variant) -> Gap? {
        guard let own = variant.alternative.choices.last, own.branch != nil, variant.shape.type == .object,
            variant.alternative.name == candidate.alternative.name, let choice = candidate.alternative.choices.last,
            choice.branch != nil,
            let discriminator = receiver.validator.discriminator(of: choice.owner), discriminator.defaultSchema == nil
        else { return nil }
        let key: String = discriminator.propertyName
        guard candidate.alternative.tags[key] != nil, variant.alternative.tags[key] == nil,
            sender.sentValues(ofKey: key, in: variant.shape) == nil,
            !variant.alternative.parts.contains(where: { sender.validator.discriminator(of: $0)?.propertyName == key })
        else { return nil }
        return Gap(
            claim: Claim(
                sentByOld: "must now name its branch in \(key.quoted)",
                sentByNew: "no longer names its branch in \(key.quoted)"),
            places: places(Place(own.owner, "discriminator"), Place(choice.owner, "discriminator")), kind: .certain)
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

    /// Another branch of the receiver's `oneOf` that a value of the sender's may match.
    private func rival(of variant: Variant, beside branch: Schema, in owner: Schema) -> Schema? {
        let branches: List<Schema> = owner.keywords.oneOf ?? .empty
        let suspects: [Schema] = suspects(for: variant, in: owner).map { branches[$0] }.filter { $0 != branch }
        guard !suspects.isEmpty else { return nil }
        let separation = Separation(prover: prover, alsoSent: keysOfOtherBranches(of: variant))
        return suspects.first { mayMatch(variant, $0, separation) }
    }

    /// The positions of the branches of a `oneOf` that are not plainly ruled out: by what they ask of an object, or because
    /// the sender's own `oneOf` has the same beside the branch that it took.
    private func suspects(for variant: Variant, in owner: Schema) -> [Int] {
        let tables: [(own: Schema, twins: Twins)] = variant.alternative.choices.compactMap { choice in
            choice.exclusiveBranch.map { ($0, prover.twins(sent: choice.owner, received: owner)) }
        }
        var positions: [Int]
        let nearest: (own: Schema, twins: Twins)? = tables.min { $0.twins.changed.count < $1.twins.changed.count }
        if let (own, twins) = nearest, twins.changed.count <= Self.fewSuspects {
            positions = (twins.changed + twins.byOnlyTwin[own, default: []]).sorted()
        } else {
            let isMixed: Bool = variant.alternative.choices.contains { $0.owner.keywords.anyOf != nil }
            let keys: [String]? =
                variant.shape.type == .object && !isMixed ? sender.keys(of: variant.shape).allSent : nil
            positions = receiver.branches(of: owner, openTo: variant.shape, of: sender, withOnly: keys)
        }
        positions.removeAll { position in tables.contains { $0.twins.hasTwin(at: position, besides: $0.own) } }
        return positions
    }

    private func mayMatch(_ variant: Variant, _ rival: Schema, _ separation: Separation) -> Bool {
        guard let alternatives = receiver.alternatives(of: [rival]) else { return true }
        let overlapping: [Shape] = alternatives.compactMap { $0.shape(for: variant.shape.type) }
            .filter { !separation.areApart(variant.shape, $0) && !overlapsOnlyWhenEmpty(variant.shape, $0, separation) }
        guard !overlapping.isEmpty else { return false }
        let ownRivals: [Schema] = variant.alternative.choices.filter { $0.exclusiveBranch != nil }.flatMap { choice in
            (choice.owner.keywords.oneOf ?? .empty).filter { $0 != choice.branch }
        }
        guard !ownRivals.contains(where: { prover.likeness.areSame($0, rival) }) else { return false }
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

extension Alternative.Choice {
    /// The branch, if it is one of a `oneOf`.
    fileprivate var exclusiveBranch: Schema? {
        guard let branch, let all = owner.keywords.oneOf else { return nil }
        return owner.keywords.anyOf == nil || all.contains(branch) ? branch : nil
    }
}

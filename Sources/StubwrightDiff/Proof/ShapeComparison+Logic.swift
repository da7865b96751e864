import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// The receiver's `not`, `if` and dependencies.
extension ShapeComparison {
    mutating func compareLogic(of part: Schema) {
        let keywords: Keywords = part.keywords
        guard keywords.not != nil || keywords.condition != nil || !keywords.dependencies.isEmpty else { return }
        let own: [Keywords] = sent.parts.map(\.keywords)
        let separation = Separation(prover: prover)
        if let forbidden = keywords.not, !own.contains(where: { prover.likeness.areSame($0.not, forbidden) }),
            !separation.areApart(sent, [forbidden])
        {
            require("be what \"not\" rules out", "not", of: part, anyOf: [])
        }
        if let condition = keywords.condition {
            let same: [Keywords] = own.filter { prover.likeness.areSame($0.condition, condition) }
            if let then = keywords.then, !separation.areApart(sent, [condition]) {
                require(
                    "break the rule under \"then\"", "then", of: part,
                    anyOf: [(same.compactMap(\.then), then), ([condition] + same.compactMap(\.then), then)])
            }
            if let otherwise = keywords.otherwise {
                require(
                    "break the rule under \"else\"", "else", of: part,
                    anyOf: [(same.compactMap(\.otherwise), otherwise), ([], condition)])
            }
        }
        guard sent.type == .object, !keywords.dependencies.isEmpty else { return }
        let keys: ObjectKeys = sender.keys(of: sent)
        for dependency in keywords.dependencies where keys.maySend(dependency.trigger.text.string) {
            let trigger: String = dependency.trigger.text.string
            let same: [Keywords.Dependency] = own.flatMap(\.dependencies).filter {
                $0.trigger.text.equals(dependency.trigger.text)
            }
            let kept: Set<String> = Set(same.flatMap(\.names).map(\.text.string))
            let place = Place(part.node, part.node.document.node(dependency.trigger))
            let alone = Gap.Probe(steps: [.property(trigger)], aim: .goal(.type(.any)))
            for name in dependency.names.map(\.text.string) where !kept.contains(name) && !keys.requires(name) {
                add("have \(trigger.quoted) without \(name.quoted)", at: place, probes: [alone])
            }
            guard let dependent = dependency.schema else { continue }
            require(
                "break the rule that comes with \(trigger.quoted)", "dependentSchemas", of: part,
                anyOf: [(same.compactMap(\.schema), dependent)], probes: [alone])
        }
    }

    /// A gap, unless one of `proofs` holds: that the sender's shape, narrowed by more schemas, is within another.
    private mutating func require(
        _ claim: Claim, _ keyword: String, of part: Schema, anyOf proofs: [(given: [Schema], needed: Schema)],
        probes: [Gap.Probe] = []
    ) {
        guard !proofs.contains(where: { proof in proof.given.contains { prover.likeness.areSame($0, proof.needed) } })
        else { return }
        let links: [Link] = proofs.compactMap {
            prover.link((sent.parts + $0.given).uniqued, [$0.needed], wire, around: whole)
        }
        guard links.count == proofs.count else { return }
        let gap: Gap = gap(
            claim, at: Place(part, keyword), from: ownPlace(keyword), probes: probes + [search(failing: part)],
            kind: .unproved)
        require(Premise(gaps: [gap], fallbacks: { AnyIterator(links.makeIterator()) }))
    }
}

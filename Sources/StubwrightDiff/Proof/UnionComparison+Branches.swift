import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Finding, for each of the sender's shapes, the receiver's that it goes with. This only decides what is tried first and
/// what is reported: any of the receiver's shapes may prove it.
extension UnionComparison {
    /// How alike two objects' keys must be for one to count as the other's new version.
    private static let leastResemblance: Double = 0.4

    func premises(for whole: [Variant], among candidates: Candidates) -> [Premise] {
        let partners: [Int: Int] = partners(of: whole, among: candidates)
        return whole.indices.flatMap { position in
            let centre: Int = partners[position] ?? position
            return split(whole[position], from: partners[position], among: candidates, around: centre).map {
                premise(for: $0.variant, with: $0.partner, among: candidates, around: centre)
            }
        }
    }

    private func premise(for variant: Variant, with partner: Int?, among candidates: Candidates, around centre: Int)
        -> Premise
    {
        let fallbacks: () -> AnyIterator<Link> = {
            let required: [String] = variant.shape.type == .object ? sender.keys(of: variant.shape).required : []
            let open: [[Int]] =
                candidates.count == 1
                ? [[0]] : candidates.index.positions(openTo: variant.shape, of: sender, withOnly: required)
            let near: [Int] = candidates.share(of: open, around: centre, for: .proving)
            if near.count < open.map(\.count).reduce(0, +) { prover.hasSkippedPairs = true }
            return AnyIterator(
                near.lazy.filter { $0 != partner && mayProve(variant, candidates[$0]) }
                    .map { link(variant, candidates[$0]) }.makeIterator())
        }
        if let partner = partner.map({ candidates[$0] }) {
            return Premise(
                link: link(variant, partner), gaps: obstacles(to: partner, for: variant), fallbacks: fallbacks)
        }
        let near: [Variant] = candidates.share(of: [candidates.positions], around: centre, for: .ranking).map {
            candidates[$0]
        }
        let scored: [(candidate: Variant, score: Double)] = near.filter { !hasOtherTag(variant, $0) }.map {
            ($0, resemblance(variant, $0))
        }
        let ranked: [Variant] = scored.sorted { $0.score > $1.score }.map(\.candidate)
        let likeliest: Variant? =
            ranked.first { mayProve(variant, $0) }
            ?? ranked.first { variant.shape.type != .object || (candidates.count == 1 && hasMostKeys(variant, of: $0)) }
        return Premise(
            link: likeliest.map { link(variant, $0) },
            gaps: likeliest.map { obstacles(to: $0, for: variant) } ?? [newBranch(variant, nearest: ranked.first)],
            isCounterpart: false, fallbacks: fallbacks)
    }

    private func link(_ variant: Variant, _ candidate: Variant) -> Link {
        // A decoder goes by the tag, while the validator is content with a base type, or with any branch.
        let isTagged: Bool = candidate.alternative.choices.contains {
            $0.branch != nil && receiver.validator.discriminator(of: $0.owner) != nil
        }
        return Link(
            steps: variant.steps, goal: .shapes(sent: variant.shape, received: candidate.shape, wire), places: places,
            isHidden: isTagged)
    }

    private func mayProve(_ variant: Variant, _ candidate: Variant) -> Bool {
        if variant.shape.type == .object {
            let own: ObjectKeys = sender.keys(of: variant.shape)
            guard receiver.keys(of: candidate.shape).required.allSatisfy(own.requires) else { return false }
        }
        return !hasOtherTag(variant, candidate) && !prover.argument(for: link(variant, candidate)).hasBreaks
            && obstacles(to: candidate, for: variant).isEmpty
    }

    private func partners(of variants: [Variant], among candidates: Candidates) -> [Int: Int] {
        guard variants.count > 1 || candidates.count > 1 else { return variants.isEmpty ? [:] : [0: 0] }
        var partners: [Int: Int] = [:]
        var taken: Set<Int> = []
        // Where a sign tells one shape on each side, there is no need to weigh every pair.
        let signs: [(Variant, Side) -> [String]] = [
            { variant, _ in [variant.alternative.name].compactMap { $0 } },
            { variant, side in side.tags(of: variant.shape).flatMap { [$0.key, $0.value.text()] } },
            { variant, side in variant.shape.type == .object ? side.keys(of: variant.shape).required.sorted() : [] },
            { variant, _ in variant.shape.parts.map { String(prover.likeness.fingerprint(of: $0)) } },
            { variant, side in variant.shape.type == .object ? side.keys(of: variant.shape).named.sorted() : [] },
        ]
        for sign in signs where partners.count < min(variants.count, candidates.count) {
            let own: [[String]: [Int]] = Dictionary(grouping: variants.indices.filter { partners[$0] == nil }) {
                sign(variants[$0], sender)
            }
            let other: [[String]: [Int]] = Dictionary(grouping: candidates.positions.filter { !taken.contains($0) }) {
                sign(candidates[$0], receiver)
            }
            for (mark, indices) in own where !mark.isEmpty && indices.count == 1 {
                guard let match = other[mark], match.count == 1,
                    mark == [variants[indices[0]].alternative.name]
                        || !hasOtherTag(variants[indices[0]], candidates[match[0]])
                else { continue }
                partners[indices[0]] = match[0]
                taken.insert(match[0])
            }
        }
        let free: [Int] = candidates.positions.filter { !taken.contains($0) }
        var pairs: [(variant: Int, candidate: Int, score: Double)] = []
        for variant in variants.indices where partners[variant] == nil {
            for candidate in candidates.share(of: [free], around: variant, for: .pairing)
            where !hasOtherTag(variants[variant], candidates[candidate]) {
                let score: Double = resemblance(variants[variant], candidates[candidate])
                if score >= Self.leastResemblance {
                    pairs.append((variant, candidate, score + (variant == candidate ? 0.001 : 0)))
                }
            }
        }
        for pair in pairs.sorted(by: { $0.score > $1.score })
        where partners[pair.variant] == nil && taken.insert(pair.candidate).inserted {
            partners[pair.variant] = pair.candidate
        }
        return partners
    }

    private func resemblance(_ variant: Variant, _ candidate: Variant) -> Double {
        guard !prover.likeness.areSame(variant.shape.parts, candidate.shape.parts) else { return 3 }
        let traits: [Set<String>] = [(variant.shape, sender), (candidate.shape, receiver)].map { shape, side in
            guard shape.type == .array else {
                return Set(
                    shape.type == .object ? side.keys(of: shape).named : shape.listingPart == nil ? [] : ["enum"])
            }
            let items: [Alternative] = side.alternatives(of: shape.schemas(ofItem: 0)) ?? []
            return Set(items.map { $0.name ?? $0.types.phrase })
        }
        let all: Int = traits[0].union(traits[1]).count
        let sharesTag: Bool = sender.tags(of: variant.shape).contains { candidate.shape.lists($0.key) }
        return (all == 0 ? 1 : Double(traits[0].intersection(traits[1]).count) / Double(all)) + (sharesTag ? 0.5 : 0)
    }

    /// Whether one object is meant for several of the sender's, this among them, as an app's model may be.
    private func hasMostKeys(_ variant: Variant, of candidate: Variant) -> Bool {
        let keys: [String] = receiver.keys(of: candidate.shape).named
        return 4 * keys.filter(sender.keys(of: variant.shape).names).count >= 3 * keys.count
    }

    private func hasOtherTag(_ variant: Variant, _ candidate: Variant) -> Bool {
        sender.tags(of: variant.shape).contains {
            receiver.listsOthers(than: $0.value, forKey: $0.key, in: candidate.shape)
        } || unknownTag(of: variant, to: candidate) != nil
    }

    /// An object in pieces, where the receiver has moved some values of a property to other branches.
    private func split(_ variant: Variant, from partner: Int?, among candidates: Candidates, around centre: Int) -> [(
        variant: Variant, partner: Int?
    )] {
        guard variant.shape.type == .object, candidates.count > 1,
            !prover.likeness.areSame(variant.shape.parts, partner.map { candidates[$0].shape.parts } ?? [])
        else { return [(variant, partner)] }
        let keys: ObjectKeys = sender.keys(of: variant.shape)
        lazy var others: [Variant] = candidates.share(
            of: candidates.index.positions(openTo: variant.shape, of: sender, withOnly: nil), around: centre,
            for: .splitting
        ).map { candidates[$0] }
        for key in keys.named where variant.shape.lists(key) {
            let values: [JSON] = sender.sentValues(ofKey: key, in: variant.shape) ?? []
            guard values.count > (keys.requires(key) ? 1 : 0) else { continue }
            let moved: [JSON] = values.filter { value in
                let takes: (Variant) -> Bool = { receiver.accepts(value, $0.shape.schemas(ofKey: key)) }
                return partner.map { takes(candidates[$0]) } != true
                    && others.contains { $0.shape.lists(key) && takes($0) && !hasOtherTag(variant, $0) }
            }
            guard !moved.isEmpty else { continue }
            let isMoved: (JSON) -> Bool = Set(moved).contains
            let rest = Shape.Pin(key: key, values: values.filter { !isMoved($0) }, isPresent: false)
            let pins: [Shape.Pin] = moved.map { Shape.Pin(key: key, values: [$0], isPresent: true) }
            return (pins + (rest.values.isEmpty && keys.requires(key) ? [] : [rest])).map { pin in
                var piece: Variant = variant
                piece.shape.pin = pin
                return (piece, pin.isPresent ? nil : partner)
            }
        }
        return [(variant, partner)]
    }

    private func newBranch(_ variant: Variant, nearest: Variant?) -> Gap {
        let pin: JSON.Member? = variant.shape.pin.flatMap { pin in
            pin.isPresent ? pin.values.first.map { JSON.Member(pin.key, $0) } : nil
        }
        let tag: JSON.Member? = pin ?? sender.tags(of: variant.shape).first
        let name: String? = pin == nil ? variant.alternative.name : nil
        let claim: Claim =
            name.map { "be \($0.quoted)" }
            ?? tag.map { "be an object whose \($0.key.quoted) is \($0.value.brief)" } ?? "be another kind of object"
        var probes: [Gap.Probe] = [Gap.Probe(aim: .goal(.bare))]
        if let pin {
            probes = [Gap.Probe(steps: [.property(pin.key)], aim: .goal(.value(pin.value)))]
        }
        probes += nearest.map { prover.argument(for: link(variant, $0)).gaps.flatMap(\.probes).prefix(4) } ?? []
        probes.append(Gap.Probe(aim: .goal(.present)))
        for index in probes.indices { probes[index].steps = variant.steps + probes[index].steps }
        probes.append(Gap.Probe(aim: .search(of: sent, along: variant.steps, failing: received)))
        let isUnnamed: Bool = alternatives.allSatisfy { alternative in
            alternative.shape(for: .object).map {
                unknownTag(of: variant, to: Variant(alternative: alternative, shape: $0)) != nil
            } ?? true
        }
        let choice: Alternative.Choice? = variant.alternative.choices.last
        let union: Schema? = alternatives.lazy.compactMap(\.choices.last?.owner).first
        return Gap(
            claim: claim,
            places: places(
                choice.map { Place($0.owner.node, $0.branch?.node) }, union.map { Place($0, "oneOf", "anyOf") }),
            probes: probes, kind: isUnnamed ? .certain : .plain)
    }
}

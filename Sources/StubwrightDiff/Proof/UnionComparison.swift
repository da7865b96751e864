import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Holds all that a sender may send at one place to the receiver's alternatives: listed values one by one, and each shape
/// to the alternative that it goes with.
struct UnionComparison {
    unowned let prover: Prover
    let sent: [Schema]
    let received: [Schema]
    let alternatives: [Alternative]
    let wire: Wire
    let places: Places

    var sender: Side { prover.sender }
    var receiver: Side { prover.receiver }

    func argument(for offer: Side.Offer) -> Argument {
        var argument = Argument()
        var values: [Side.ListedValue] = offer.values
        var strangers: [Variant] = []
        for type in [.string, .number, .array, .object] as [TypeSet] {
            let candidates: [Variant] = alternatives.compactMap { alternative in
                alternative.shape(for: type).map { Variant(alternative: alternative, shape: $0) }
            }
            var variants: [Variant] = []
            for variant in offer.variants where type.contains(variant.shape.type) && !isImpossible(variant.shape) {
                if variant.shape.isNumeric, candidates.count > 1 || candidates.first?.shape.listingPart != nil,
                    let few = NumberLimits(variant.shape).fewValues
                {
                    values += few.filter { sender.accepts($0, sent) }.map {
                        Side.ListedValue(value: $0, part: variant.shape.parts.last, steps: variant.steps)
                    }
                } else if isReadAsText(variant.shape) {
                    continue
                } else if candidates.isEmpty, let premise = premise(forSoleItem: variant) {
                    argument.premises += premise
                } else {
                    variants.append(variant)
                }
            }
            if candidates.isEmpty {
                strangers += variants
            } else {
                argument.premises += premises(for: variants, among: Candidates(candidates, of: receiver))
            }
        }
        argument.gaps = gaps(for: values.filter { !receiver.accepts($0.value, received, over: wire) }, strangers)
        return argument
    }

    /// Whether the keywords contradict each other, as a base type's tag does another subtype's.
    private func isImpossible(_ shape: Shape) -> Bool {
        guard shape.type == .object else {
            return shape.isNumeric && NumberLimits(shape).isApart(from: NumberLimits(shape))
        }
        guard shape.parts.count > 1 else { return false }
        let keys: ObjectKeys = sender.keys(of: shape)
        return keys.required.contains { key in
            keys.schemas(of: key).count > 1 && sender.sentValues(ofKey: key, in: shape)?.isEmpty == true
        }
    }

    /// In a query or a form, a number is a string too.
    private func isReadAsText(_ shape: Shape) -> Bool {
        guard wire.isText, shape.isNumeric else { return false }
        return alternatives.compactMap { $0.shape(for: .string) }.contains { text in
            let length: CountRange = text.parts.range(\.length)
            let isNarrowed: Bool = text.parts.map(\.keywords).contains { (keywords: Keywords) in
                keywords.format != nil || keywords.compiledPattern != nil || keywords.encryption != nil
                    || keywords.not != nil
            }
            return length.least <= 1 && length.most >= 32 && text.listingPart == nil && !isNarrowed
        }
    }

    /// In a query or a form, one value is a list of one too. Nil if the receiver takes no such list.
    private func premise(forSoleItem variant: Variant) -> [Premise]? {
        guard wire.isText, variant.shape.type == .string || variant.shape.isNumeric,
            let list = alternatives.compactMap({ $0.shape(for: .array) }).first(where: {
                $0.parts.range(\.itemCount).contains(1)
            })
        else { return nil }
        let link: Link? = prover.link(
            variant.shape.parts, list.schemas(ofItem: 0), wire, by: variant.steps, around: places)
        return link.map { [Premise(link: $0)] } ?? []
    }

    /// One gap for the types that the receiver does not take at all, and one for each list with values that it lacks.
    private func gaps(for refused: [Side.ListedValue], _ strangers: [Variant]) -> [Gap] {
        guard !refused.isEmpty || !strangers.isEmpty else { return [] }
        let taken: TypeSet = alternatives.reduce([]) { $0.union($1.types) }
        let parts: [Schema] = alternatives.flatMap(\.parts)
        var types: TypeSet = strangers.reduce([]) { $0.union($1.shape.type) }
        var probes: [Gap.Probe] = strangers.flatMap { stranger in
            goals(toShow: stranger.shape).map { Gap.Probe(steps: stranger.steps, aim: .goal($0)) }
        }
        var source: Schema? = strangers.first?.shape.parts.last
        var unlisted: [Schema?: [Side.ListedValue]] = [:]
        for listed in refused {
            let value: JSON = listed.value
            guard value == .null || !taken.contains(value.type) else {
                unlisted[listed.part, default: []].append(listed)
                continue
            }
            if !types.contains(value.type) { probes += listed.probes }
            types.insert(value.type)
            source = source ?? listed.part
        }
        var gaps: [Gap] = []
        if !types.isEmpty {
            let typed: Schema? = alternatives.count == 1 ? parts.last { $0.keywords.types != .any } : nil
            let found: Places = places(
                source.map { Place($0, types == .null ? "nullable" : "type", "type") }, typed.map { Place($0, "type") })
            gaps.append(Gap(claim: "be \(types == .any ? "anything" : types.phrase)", places: found, probes: probes))
        }
        let lists: [Schema] = parts.filter { $0.listedCount != nil }
        let listsByOwner: [String?: [Schema]] = Dictionary(grouping: lists, by: \.ownerName)
        for part in refused.map(\.part).uniqued {
            guard let values = unlisted[part] else { continue }
            let list: Schema? = listsByOwner[part?.ownerName]?.first ?? lists.first
            gaps.append(
                Gap(
                    claim: "be \(values.map(\.value.brief).listed("or"))",
                    places: places(part.map { Place($0, "enum", "const") }, list.map { Place($0, "enum", "const") }),
                    probes: values.prefix(8).flatMap(\.probes)))
        }
        return gaps
    }

    /// As text, an empty list is nothing at all, and some numbers pass for strings.
    private func goals(toShow shape: Shape) -> [ValueGoal] {
        guard wire.isText else { return [.type(shape.type)] }
        let numbers: [String] = shape.isNumeric ? ["2", "-1", "0.5", "1000", "1000000000"] : []
        return (shape.type == .array ? [.count(2)] : []) + [.type(shape.type)] + numbers.map { .value(.number($0)) }
    }

    /// The keywords that differ, if they are of one component in both versions. Otherwise another component is used here,
    /// and this is the place that changed.
    func places(_ sent: Place?, _ received: Place?) -> Places {
        let found = Places(sent: sent ?? places.sent, received: received ?? places.received)
        let owners: [String?] = [found.sent, found.received].map { Subject($0.schema).component }
        guard owners[0] != owners[1] else { return found }
        return Places(
            sent: owners[0] == Subject(places.sent.schema).component ? found.sent : places.sent,
            received: owners[1] == Subject(places.received.schema).component ? found.received : places.received)
    }
}

extension Side.ListedValue {
    /// The solver tries only so many branches in turn, so it is first told which one lists the value.
    fileprivate var probes: [Gap.Probe] { [steps, []].uniqued.map { Gap.Probe(steps: $0, aim: .goal(.value(value))) } }
}

extension JSON {
    /// As a message shows it.
    var brief: String {
        switch self {
        case .string(let text): text.quoted
        case .array, .object: "another \(type == .array ? "array" : "object")"
        case .null, .boolean, .number: text()
        }
    }
}

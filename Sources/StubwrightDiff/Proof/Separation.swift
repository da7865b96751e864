import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Proves that nothing that a sender sends matches some schema of the receiver, as `not` and `oneOf` need. False means
/// only that there is no proof.
struct Separation {
    let prover: Prover
    /// Keys that the sender's object may have besides its own.
    var alsoSent: Set<String> = []
    /// How much further into the values to look, which ends it on recursive schemas.
    var depth: Int = 3

    private var sender: Side { prover.sender }
    private var receiver: Side { prover.receiver }

    /// For the values inside an object or an array.
    func areApart(_ sent: [Schema], _ received: [Schema]) -> Bool {
        guard depth > 0, !received.isEmpty, let offer = sender.offer(of: sent) else { return false }
        let inner = Separation(prover: prover, depth: depth - 1)
        return offer.values.allSatisfy { receiver.refuses($0.value, received) }
            && offer.variants.allSatisfy { inner.areApart($0.shape, received) }
    }

    func areApart(_ sent: Shape, _ received: [Schema]) -> Bool {
        receiver.alternatives(of: received)?.allSatisfy { alternative in
            alternative.shape(for: sent.type).map { areApart(sent, $0) } ?? true
        } ?? false
    }

    func areApart(_ sent: Shape, _ received: Shape) -> Bool {
        if let listed = received.listingPart?.listedValues {
            return listed.map { JSON($0) }.allSatisfy { !sent.type.contains($0.type) || sender.refuses($0, sent.parts) }
        }
        switch sent.type {
        case .string:
            let lengths: [CountRange] = [sent, received].map { $0.parts.range(\.length) }
            let patterns: [Pattern] = (sent.parts + received.parts).compactMap(\.keywords.compiledPattern)
            let question = PatternQuestion(
                matching: patterns, least: max(lengths[0].least, lengths[1].least),
                most: min(lengths[0].most, lengths[1].most))
            return areApart(lengths[0], lengths[1]) || (!patterns.isEmpty && question.answer == .noText)
        case .array:
            let counts: [CountRange] = [sent, received].map { $0.parts.range(\.itemCount) }
            return areApart(counts[0], counts[1])
                || (counts.contains { $0.least > 0 } && areApart(sent.schemas(ofItem: 0), received.schemas(ofItem: 0)))
        case .object: return areObjectsApart(sent, received)
        default: return NumberLimits(sent).isApart(from: NumberLimits(received))
        }
    }

    private func areApart(_ left: CountRange, _ right: CountRange) -> Bool {
        left.most < right.least || right.most < left.least
    }

    private func areObjectsApart(_ sent: Shape, _ received: Shape) -> Bool {
        if sender.tags(of: sent).contains(where: { receiver.refuses($0.value, received.schemas(ofKey: $0.key)) }) {
            return true
        }
        let own: ObjectKeys = sender.keys(of: sent)
        let other: ObjectKeys = receiver.keys(of: received)
        return other.required.contains { !own.maySend($0) && !alsoSent.contains($0) }
            || (alsoSent.isEmpty && areApart(own.count, received.parts.range(\.propertyCount)))
            || (own.required + other.required).uniqued.contains { areApart(key: $0, sent, received) }
    }

    private func areApart(key: String, _ sent: Shape, _ received: Shape) -> Bool {
        guard let pin = sent.pin, pin.key == key else {
            return areApart(sent.schemas(ofKey: key), received.schemas(ofKey: key))
        }
        return pin.values.allSatisfy { receiver.refuses($0, received.schemas(ofKey: key)) }
    }

    /// Whether an object of `sent` that matches the receiver's `rival` would match the sender's `avoided` too, which the
    /// sender's own `oneOf` rules out. So branches may overlap, if they overlap no more than they did.
    func implies(matching rival: Shape, matches avoided: Shape, for sent: Shape) -> Bool {
        guard !prover.likeness.areSame(rival.parts, avoided.parts) else { return true }
        let isPlain: Bool = avoided.parts.map(\.keywords).allSatisfy {
            $0.not == nil && $0.condition == nil && $0.dependencies.isEmpty && $0.propertyNames == nil
                && $0.propertyCount == CountRange() && $0.keyPatterns.isEmpty
        }
        guard sent.type == .object else { return prover.proves(sent.parts + rival.parts, within: avoided.parts) }
        guard isPlain, avoided.listingPart == nil else { return false }
        let own: ObjectKeys = sender.keys(of: sent)
        let other: ObjectKeys = receiver.keys(of: rival)
        let avoidedKeys: ObjectKeys = sender.keys(of: avoided)
        let entries: [String] =
            own.hasEntries ? avoidedKeys.named.filter(own.maySend) + sender.explorer.entryKeys(of: sent.parts) : []
        return avoidedKeys.required.allSatisfy { own.requires($0) || other.requires($0) }
            && (own.named + alsoSent + entries).allSatisfy { key in
                let needed: [Schema] = avoided.schemas(ofKey: key)
                if let values = sender.sentValues(ofKey: key, in: sent) {
                    return values.allSatisfy {
                        sender.accepts($0, needed) || receiver.refuses($0, rival.schemas(ofKey: key))
                    }
                }
                let known: [Schema] = sent.schemas(ofKey: key) + rival.schemas(ofKey: key)
                return needed.admitAll
                    || needed.allSatisfy { schema in known.contains { prover.likeness.areSame($0, schema) } }
                    || areApart(key: key, sent, rival) || prover.proves(known, within: needed)
            }
    }
}

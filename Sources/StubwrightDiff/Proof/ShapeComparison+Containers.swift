import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

extension ShapeComparison {
    mutating func compareArrays() {
        var count: CountRange = sent.parts.range(\.itemCount)
        let prefix: Int = (sent.parts + received.parts).prefixCount
        if let end = (0...prefix).first(where: { sent.schemas(ofItem: $0).admitNothing }) {
            count.most = min(count.most, end)
        }
        let isUnique: Bool = sent.parts.contains(where: \.keywords.hasUniqueItems)
        if isUnique, prefix == 0, let items = sender.offer(of: sent.schemas(ofItem: 0)), items.variants.isEmpty {
            count.most = min(count.most, items.values.count)
        }
        compare(count, \.itemCount, named: "Items", counting: "item") { least, _ in
            [Gap.Probe(aim: .goal(.count(least)))]
        }
        for index in 0...prefix where index < count.most {
            compare(sent.schemas(ofItem: index), received.schemas(ofItem: index), at: .item(index))
        }
        for part in received.parts {
            let keywords: Keywords = part.keywords
            if keywords.hasUniqueItems, !isUnique, count.most > 1 {
                let probe = Gap.Probe(aim: .goal(.count(max(2, count.least))))
                add("repeat an item", at: Place(part, "uniqueItems"), probes: [probe])
            }
            guard let wanted = keywords.contains else { continue }
            let isKept: Bool = sent.parts.map(\.keywords).contains {
                prover.likeness.areSame($0.contains, wanted) && $0.containsCount.least >= keywords.containsCount.least
                    && $0.containsCount.most <= keywords.containsCount.most
            }
            guard !isKept else { continue }
            add(
                "lack the items that \"contains\" asks for", at: Place(part, "contains"), from: ownPlace("contains"),
                probes: [search(failing: part)], kind: .unproved)
        }
    }

    mutating func compareObjects() {
        let own: ObjectKeys = sender.keys(of: sent)
        let other: ObjectKeys = receiver.keys(of: received)
        for key in (own.named + other.named).uniqued {
            let isSent: Bool = own.maySend(key)
            if isSent { compareMembers(.property(key), own, other) }
            if other.requires(key), !own.requires(key), let place = other.place(ofRequired: key) {
                let declaration: Place? = own.place(of: key)
                add(
                    declaration == nil ? .missing : .optional, key: key, at: place, from: declaration,
                    probes: [Gap.Probe(aim: .goal(.without(key)))])
            } else if !isSent, !other.schemas(of: key).admitNothing, let place = other.place(of: key) {
                add(.undeclared, key: key, at: place, kind: .dropped)
            }
        }
        if own.hasEntries { compareEntries(own, other) }
        let probes: [Gap.Probe] = received.parts.filter { $0.keywords.propertyCount != CountRange() }.map(search)
        compare(own.count, \.propertyCount, named: "Properties", counting: "key") { _, _ in probes }
    }

    private mutating func compareMembers(_ step: Step, _ own: ObjectKeys, _ other: ObjectKeys) {
        let key: String = step.key ?? ""
        let schemas: [Schema] = other.schemas(of: key)
        if let pin = sent.pin, pin.key == key {
            let refused: [JSON] = pin.values.filter { !receiver.accepts($0, schemas) }
            guard !refused.isEmpty else { return }
            return add(
                "be \(refused.map(\.brief).listed("or"))", key: key,
                at: other.place(of: key) ?? whole.received,
                from: own.place(of: key),
                probes: refused.map { Gap.Probe(steps: [step], aim: .goal(.value($0))) })
        }
        let isNamed: Bool = step == .property(key)
        guard schemas.admitNothing || (isNamed && !other.allowsName(key)) else {
            return compare(own.schemas(of: key), schemas, at: step)
        }
        let closer: Schema? = received.parts.first {
            [$0].schemas(ofProperty: key).admitNothing || $0.keywords.propertyNames != nil
        }
        add(
            isNamed ? .surplus : "have other keys", key: isNamed ? key : nil,
            at: closer.map { Place($0, "additionalProperties", "unevaluatedProperties", "propertyNames") }
                ?? whole.received,
            from: own.place(of: key), probes: [Gap.Probe(steps: [step], aim: .goal(.type(.any)))])
    }

    /// The members that neither side names. One key stands for all that match the same patterns.
    private mutating func compareEntries(_ own: ObjectKeys, _ other: ObjectKeys) {
        let patterns: [[Pattern]] = [sent, received].map { $0.parts.flatMap(\.keywords.keyPatterns) }
        let isFree: (String) -> Bool = { [sent] in
            own.declaration(of: $0) == nil && other.declaration(of: $0) == nil && own.allowsName($0)
                && !sent.schemas(ofKey: $0).admitNothing
        }
        var keys: [String] = sender.explorer.entryKeys(of: sent.parts) + receiver.explorer.entryKeys(of: received.parts)
        var isCovered = true
        let all: [Pattern] =
            patterns[0] + patterns[1].filter { other in !patterns[0].contains { $0.source == other.source } }
        for pattern in all {
            for second in all where second.source != pattern.source {
                for question in [
                    PatternQuestion(matching: [pattern], failing: second, least: 1, most: .max),
                    PatternQuestion(matching: [pattern, second], least: 1, most: .max),
                ] {
                    let answer: PatternQuestion.Answer = question.answer
                    if case .text(let key) = answer { keys.append(key) }
                    isCovered = isCovered && answer != .unknown
                }
            }
            if case .text(let key) = PatternQuestion(matching: [], failing: pattern, least: 1, most: .max).answer {
                keys.append(key)
            }
        }
        var kinds: Set<[Bool]> = []
        for key in keys
        where isFree(key) && kinds.insert(all.map { pattern in key.withUTF8Bytes(pattern.search) == .match }).inserted {
            compareMembers(.entry(key), own, other)
        }
        if !isCovered, all.count > patterns.map(\.count).min() ?? 0,
            let part = received.parts.first(where: { !$0.keywords.keyPatterns.isEmpty })
        {
            add(
                "have keys that other patterns describe", at: Place(part, "patternProperties"),
                from: ownPlace("patternProperties"), probes: [search(failing: part)], kind: .unproved)
        }
        let names: [[Schema]] = [sent, received].map { $0.parts.compactMap(\.keywords.propertyNames) }
        if var link = prover.link(names[0], names[1], .text, around: whole) {
            link.isKey = true
            require(Premise(link: link))
        }
    }
}

import StubwrightDocument
import StubwrightSchema

/// One type and one branch of each union that a value may take, with a sample of it that the model has decoded.
struct ValueKind {
    let type: TypeSet
    let merged: MergedSchema
    /// As the contract has it. The value in `run` may have been mended for the model.
    let sample: SolvedValue
    let run: ModelRun
}

extension NeedSearch {
    private static let mostKinds: Int = 256

    /// Every kind of value but null. Nil if there is one that the model was not seen to decode.
    func kinds(of given: Requirements, at run: ModelRun) -> [ValueKind]? {
        var requirements: Requirements = given
        requirements.negatives = []
        requirements.detail = 0
        var kinds: [ValueKind] = []
        var pending: [MergedSchema] = [solver.mergedSchema(of: requirements)]
        while let merged = pending.popLast() {
            guard kinds.count + pending.count <= Self.mostKinds, merged.chosen.count <= Self.mostKinds else {
                return nil
            }
            if let union = merged.unions.first {
                let taken: [Schema] = merged.branchesTaken(of: union).filter { $0.conjuncts.contains(union.owner) }
                pending += (taken.isEmpty || merged.parts.first == union.owner ? union.branches : taken).reversed()
                    .map { solver.choosing($0, ofUnionAt: 0, in: merged) }
                continue
            }
            guard let types = merged.meantTypes, !merged.isConditional else { return nil }
            for type in [.object, .array, .string, .number, .boolean].map(types.intersection) where !type.isEmpty {
                let target = VariationTarget(
                    steps: merged.chosen.map { Step.branch($0.branch) }[...], goal: .type(type))
                guard let sample = DeepStack.run({ solver.find(requirements, target: target) }),
                    type.isSuperset(of: sample.json.type), let planted = planting(sample, at: run)
                else { return nil }
                kinds.append(ValueKind(type: type, merged: merged, sample: sample, run: planted))
            }
        }
        return kinds
    }

    /// One need for each kind of object, and one more if the model has a case for tags that it does not know.
    func objectNeeds(of kinds: [ValueKind]) -> [ModelNeed]? {
        guard kinds.count > 1, let (key, tags) = tagKey(of: kinds) else {
            // With no tag to go by, what has changed in one branch could pass for another.
            let readsAlike: Bool =
                Set(kinds.map { Set($0.run.trace?.asks.keys.map { $0 } ?? []) }).count == 1
                && kinds.allSatisfy { $0.run.trace?.isEnum == false }
            guard kinds.count <= 1 || readsAlike else { return nil }
            let needs: [ModelNeed] = kinds.compactMap { ObjectSearch($0, tag: nil, in: self)?.need() }
            return needs.count == kinds.count ? needs : nil
        }
        let needs: [ModelNeed] = zip(kinds, tags).compactMap { kind, own in
            ObjectSearch(kind, tag: ModelNeed.Member(name: key, need: .among(own)), in: self)?.need()
        }
        guard needs.count == kinds.count else { return nil }
        let unknown = ModelNeed.Member(name: key, need: .outside(tags.flatMap { $0 }), isRequired: true)
        return needs + [fallback(for: unknown, from: kinds[0])].compactMap { $0 }
    }

    private func fallback(for tag: ModelNeed.Member, from kind: ValueKind) -> ModelNeed? {
        guard var object = kind.run.value?.json, object[tag.name]?.type == .string else { return nil }
        object[tag.name] = .string(OpenSet.newWord)
        guard let tolerated = kind.run.tolerating(object) else { return nil }
        // The model refuses the object, and what encloses that does without it.
        if tolerated.trace?.hasFailed == true { return .object(properties: [tag]) }
        let place: ModelRun = kind.run.entering(.property(tag.name), spelled: tag.name)
        guard let run = place.trying(SolvedValue(guess: .string(OpenSet.newWord)))?.parent else { return nil }
        let unknown = ValueKind(type: .object, merged: kind.merged, sample: kind.sample, run: run)
        return ObjectSearch(unknown, tag: tag, in: self)?.need()
    }

    /// The key that the model reads and whose value tells the kinds apart, with each kind's values of it.
    private func tagKey(of kinds: [ValueKind]) -> (key: String, tags: [[JSON]])? {
        for key in kinds[0].merged.tags.keys.sorted() + kinds[0].sample.children.compactMap(\.step.key) {
            let tags: [[JSON]] = kinds.map { values(of: key, in: $0) }
            let all: [JSON] = tags.flatMap { $0 }
            let isRead: Bool = kinds.allSatisfy { kind in
                kind.run.trace?.spelling(of: key).flatMap { kind.run.trace?.asks[$0] } != nil
            }
            if isRead, !tags.contains([]), Set(all).count == all.count { return (key, tags) }
        }
        return nil
    }

    /// All the values that one kind of object may have under a key. Empty where the contract does not list them.
    func values(of key: String, in kind: ValueKind) -> [JSON] {
        for (owner, branch) in kind.merged.chosen.reversed() {
            guard let discriminator = solver.validator.discriminator(of: owner), discriminator.propertyName == key,
                case let tags = solver.tags(of: branch, by: discriminator), !tags.isEmpty
            else { continue }
            return tags.map(JSON.string)
        }
        return kind.sample[key]?.merged.listedValues?.map { JSON($0) } ?? []
    }
}

extension MergedSchema {
    /// Nil where the contract says nothing of types.
    fileprivate var meantTypes: TypeSet? {
        if let listed = listedValues {
            return types.intersection(listed.reduce([]) { $0.union(TypeSet(of: $1.cursor)) })
        }
        return types != .any ? types : impliedTypes.isEmpty ? nil : impliedTypes
    }

    /// Whether one part of the value depends on another, or lies under a cipher. No need of a model can say that.
    fileprivate var isConditional: Bool {
        parts.map(\.keywords).contains { $0.condition != nil || !$0.dependencies.isEmpty || $0.encryption != nil }
    }
}

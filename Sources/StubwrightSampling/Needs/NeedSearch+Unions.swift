import StubwrightDocument
import StubwrightSchema

/// One type and one branch of each union that a value may take, with a sample of it that the model has decoded.
struct ValueKind {
    let type: TypeSet
    let merged: MergedSchema
    /// As the contract has it. The value in `run` may have been mended for the model.
    let sample: SolvedValue
    let run: ModelRun

    func reads(_ key: String) -> Bool { run.trace?.spelling(of: key).flatMap { run.trace?.asks[$0] } != nil }
}

extension NeedSearch {
    private static let mostKinds: Int = 256

    /// Every kind of value but null. Nil if there is one that the model was not seen to decode.
    func kinds(of given: Requirements, at run: ModelRun) -> [ValueKind]? {
        var requirements: Requirements = given
        requirements.negatives = []
        requirements.detail = 0
        let combinations: [Solver.Combination]? = solver.combinations(
            of: solver.mergedSchema(of: requirements), most: Self.mostKinds
        ) { union, merged in
            let taken: [Schema] = union.branches(takenBy: merged).filter { $0.conjuncts.contains(union.owner) }
            return taken.isEmpty || merged.parts.first == union.owner ? union.branches : taken
        }
        guard let combinations else { return nil }
        var kinds: [ValueKind] = []
        for (merged, _) in combinations {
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
        func needs(_ tag: (Int) -> ModelNeed.Member?) -> [ModelNeed]? {
            let found: [ModelNeed] = kinds.indices.compactMap {
                ObjectSearch(kinds[$0], tag: tag($0), in: self)?.need()
            }
            return found.count == kinds.count ? found : nil
        }
        guard let first = kinds.first else { return [] }
        let base: Schema? = first.merged.chosen.map(\.owner).first {
            solver.validator.discriminator(of: $0)?.isOnBaseType == true
        }
        guard kinds.count > 1 || base != nil else { return needs { _ in nil } }
        for key in (first.merged.tags.keys.sorted() + first.sample.children.compactMap(\.step.key)).uniqued {
            let tags: [[JSON]] = kinds.map { values(of: key, in: $0) }
            let all: [JSON] = tags.flatMap { $0 }
            guard !tags.contains([]), Set(all).count == all.count else { continue }
            let isListed: Bool = zip(kinds, tags).allSatisfy { $0.sample[key]?.merged.listedCount == $1.count }
            if first.merged.tags[key] != nil, base != nil || !isListed {
                return needs { _ in ModelNeed.Member(name: key, need: .types(.string)) }
                    .map { [discriminated(kinds, by: key, needing: $0, base: base)] }
            }
            guard base == nil, kinds.allSatisfy({ $0.reads(key) }) else { continue }
            let unknown = ModelNeed.Member(name: key, need: .outside(all), isRequired: true)
            return needs { ModelNeed.Member(name: key, need: .among(tags[$0])) }
                .map { $0 + [fallback(for: unknown, from: first)].compactMap { $0 } }
        }
        // With no tag to go by, what has changed in one branch could pass for another.
        let readsAlike: Bool =
            Set(kinds.map { Set($0.run.trace?.asks.keys.map { $0 } ?? []) }).count == 1
            && kinds.allSatisfy { $0.run.trace?.isEnum == false }
        return readsAlike && base == nil ? needs { _ in nil } : nil
    }

    private func discriminated(_ kinds: [ValueKind], by key: String, needing needs: [ModelNeed], base: Schema?)
        -> ModelNeed
    {
        let branches: [ModelNeed.Discriminated.Branch] = zip(kinds, needs).map { kind, need in
            let tags: [String] = values(of: key, in: kind).map(\.plainText)
            return ModelNeed.Discriminated.Branch(tags: tags, position: naming(need, tags[0]))
        }
        var union = ModelNeed.Discriminated(key: key, branches: branches)
        let tag = ModelNeed.Member(name: key, need: .types(.string))
        union.fallback = fallback(for: tag, from: kinds[0]).map { naming($0, "other") }
        // The contract lets a value be of the base type alone. That has what the model reads of any subtype's share in it.
        if let base, case .object(let members, _, _) = needs[0] {
            let own: ObjectLayout = solver.layout(of: base.conjuncts)
            let subtype: ObjectLayout = solver.layout(of: kinds[0].merged.parts)
            let inherited: [ModelNeed.Member] = members.compactMap { member in
                guard let schemas = own.schemas[member.name] else { return nil }
                let isKept: Bool = member.name == key || schemas == subtype.schemas[member.name]
                return ModelNeed.Member(
                    name: member.name, need: isKept ? member.need : .whole(schemas.map(\.node)),
                    isRequired: member.isRequired && own.required.contains(member.name))
            }
            union.branches.append(.init(tags: [], position: naming(.object(properties: inherited), "base")))
        }
        return .discriminated(union)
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
        return ObjectSearch(unknown, tag: tag, isFallback: true, in: self)?.need()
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

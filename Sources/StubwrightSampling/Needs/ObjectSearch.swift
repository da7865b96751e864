import StubwrightDocument
import StubwrightSchema

/// Finds what a model needs of one kind of object.
///
/// What it reads under one key may depend on another: on a flag, on a value of an `enum`, or on that key's absence. So
/// the object is shown with each of those, and a key is searched once for each way in which it was read.
struct ObjectSearch {
    /// Of one `enum`.
    private static let mostValues: Int = 300

    /// A declared member of the sample.
    private struct Key {
        let name: String
        let spelling: String
        let requirements: Requirements
    }

    private struct Reading: Hashable {
        let asks: Int
        let conduct: ModelTrace.Conduct?
    }

    private let search: NeedSearch
    private let kind: ValueKind
    private let trace: ModelTrace
    private let object: SolvedValue
    private let layout: ObjectLayout
    /// What tells this kind from the others of its union.
    private let tag: ModelNeed.Member?
    /// Whether this is the model's case for a tag that the contract does not have.
    private let isFallback: Bool
    private let keys: [Key]

    init?(_ kind: ValueKind, tag: ModelNeed.Member?, isFallback: Bool = false, in search: NeedSearch) {
        // After an error, even one that was swallowed, a model does not go on to its other keys.
        guard let trace = kind.run.trace, trace.present != nil, !trace.children.values.contains(where: \.hasFailed),
            let object = kind.run.value, kind.merged.listedValues == nil,
            kind.merged.parts.allSatisfy({ $0.keywords.keyPatterns.isEmpty })
        else { return nil }
        let layout: ObjectLayout = search.solver.layout(of: kind.merged.parts)
        var keys: [Key] = []
        for name in object.children.compactMap(\.step.key) where layout.keys[name] != nil || name == tag?.name {
            guard let spelling = trace.spelling(of: name) else { return nil }
            guard let requirements = kind.sample[name]?.requirements else { continue }
            keys.append(Key(name: name, spelling: spelling, requirements: requirements))
        }
        self.search = search
        self.kind = kind
        self.trace = trace
        self.object = object
        self.layout = layout
        self.tag = tag
        self.isFallback = isFallback
        self.keys = keys
    }

    /// Whether the server may send keys that no property declares.
    private var isMap: Bool {
        layout.names.isEmpty
            || kind.merged.parts.map(\.keywords).contains {
                ($0.additionalProperties ?? $0.unevaluatedProperties)?.keywords.isNever == false
            }
    }

    private var names: [String] { layout.names.filter { !layout.excluded.contains($0) } }

    func need() -> ModelNeed? {
        guard !trace.listsKeys else { return tag != nil ? nil : layout.names.isEmpty ? mapNeed() : listingNeed() }
        let bare: ModelRun? = kind.run.trying(
            object.having(object.children.filter { layout.required.contains($0.step.word) || $0.step.key == tag?.name })
        )
        let (runs, valued): ([ModelRun], [ModelRun]) = variations()
        let traces: [ModelTrace] = (runs + [bare].compactMap { $0 }).compactMap(\.trace)
        let asked: Set<String> = Set(traces.flatMap(\.asks.keys))
        // A key that has a coding key, and that no run asked for, may be read under a condition that none met.
        let known: Set<String> = isFallback ? [] : Set(traces.flatMap(\.known))
        let sought: [String] = asked.subtracting(keys.map(\.spelling)).sorted()
        guard sought.isEmpty || !isMap, !keys.contains(where: maySteer), doesWithoutAll(but: asked.union(known)) else {
            return nil
        }
        var properties: [ModelNeed.Member] = keys.filter { layout.keys[$0.name] != nil }.compactMap { key in
            guard asked.contains(key.spelling) else { return known.contains(key.spelling) ? whole(key.name) : nil }
            return member(key, in: runs, bare: bare, valued: valued)
        }
        let shown: Set<String> = Set(keys.map(\.name))
        properties += names.filter { !shown.contains($0) && !isFallback }.map(whole)
        let declared: Set<[UInt8]> = Set(layout.names.filter { !shown.contains($0) }.map(Spelling.fold))
        return .object(
            properties: properties, sought: sought.filter { !declared.contains(Spelling.fold($0)) }.flatMap(members))
    }

    private func place(of key: Key, in run: ModelRun) -> ModelRun {
        run.entering(.property(key.name), spelled: key.spelling)
    }

    private func whole(_ name: String) -> ModelNeed.Member {
        ModelNeed.Member(
            name: name, need: .whole((layout.schemas[name] ?? []).map(\.node)),
            isRequired: layout.required.contains(name))
    }

    /// The full object, and that with each change to a key which is read. `valued` are those that set a flag or an `enum`.
    private func variations() -> (all: [ModelRun], valued: [ModelRun]) {
        var runs: [ModelRun] = [kind.run]
        var valued: [ModelRun] = []
        var unvaried: [Key] = keys
        var next = 0
        while next < runs.count, !unvaried.isEmpty {
            let run: ModelRun = runs[next]
            next += 1
            let asks: [String: Int] = run.trace?.asks ?? [:]
            for key in unvaried where asks[key.spelling] != nil && !(isFallback && key.name == tag?.name) {
                let place: ModelRun = place(of: key, in: run)
                var values: [JSON] = Array(search.values(of: key.name, in: kind).prefix(Self.mostValues))
                if values.isEmpty, place.value?.json.type == .boolean { values = [true, false] }
                let changed: [ModelRun] = values.compactMap { place.trying(SolvedValue(guess: $0))?.parent }
                valued += changed
                runs += changed
                guard key.name != tag?.name else { continue }
                let others: [JSON?] = [nil, JSON.null] + (values.isEmpty ? [] : [JSON.string(OpenSet.newWord)])
                runs += others.compactMap { place.tolerating($0)?.parent }
            }
            unvaried.removeAll { asks[$0.spelling] != nil }
        }
        return (runs, valued)
    }

    private func member(_ key: Key, in runs: [ModelRun], bare: ModelRun?, valued: [ModelRun]) -> ModelNeed.Member {
        func isRead(in run: ModelRun) -> Bool {
            run.trace?.asks[key.spelling] != nil && run.value?[key.name].map { $0.json != .null } == true
        }
        var seen: Set<Reading> = []
        var distinct: [ModelRun] = runs.filter { run in
            guard let trace = run.trace, isRead(in: run) else { return false }
            let reading = Reading(asks: trace.asks[key.spelling] ?? 0, conduct: trace.children[key.spelling]?.conduct)
            return seen.insert(reading).inserted
        }
        if let bare, bare.value?.json != object.json, isRead(in: bare) { distinct.append(bare) }
        guard !distinct.isEmpty else { return whole(key.name) }
        let isRequired: Bool =
            layout.required.contains(key.name)
            && (distinct + valued).contains { isRead(in: $0) && place(of: key, in: $0).tolerating(nil) == nil }
        if let tag, tag.name == key.name {
            return ModelNeed.Member(name: tag.name, need: tag.need, isRequired: tag.isRequired || isRequired)
        }
        let needs: [ModelNeed] = distinct.map { search.need(of: key.requirements, at: place(of: key, in: $0)) }
        return ModelNeed.Member(name: key.name, need: ModelNeed(allOf: needs), isRequired: isRequired)
    }

    /// Whether the model may choose what else to read by a string whose values the contract does not list.
    private func maySteer(_ key: Key) -> Bool {
        guard key.name != tag?.name, case .string(let text)? = object[key.name]?.json,
            let own = trace.children[key.spelling], own.isPlain, search.values(of: key.name, in: kind).isEmpty
        else { return false }
        return (trace.choosesCase && tag == nil)
            || (own.types.allSatisfy { $0 == String.self } && !kind.run.root.keeps(text))
    }

    /// Whether the model loses nothing with the keys that it was not seen to read.
    private func doesWithoutAll(but read: Set<String>) -> Bool {
        let kept: Set<String> = Set(keys.filter { read.contains($0.spelling) }.map(\.name))
        let run: ModelRun? = kind.run.trying(object.having(object.children.filter { kept.contains($0.step.word) }))
        return run.map { kind.run.root.loss(in: $0.root) == 0 } ?? false
    }

    /// What the model would take under a key that the contract lacks, in each spelling that would reach it.
    private func members(sought key: String) -> [ModelNeed.Member] {
        let snakeCase: String = key.map { $0.isUppercase ? "_" + $0.lowercased() : String($0) }.joined()
        return [key, snakeCase].uniqued.compactMap { name in
            let place: ModelRun = kind.run.entering(.property(name), spelled: key)
            let withNull: ModelRun? = place.tolerating(.null)
            guard name == key || withNull?.parent.trace?.present?.contains(key) == true else { return nil }
            let types: TypeSet = search.scalarTypes(takenAt: place)
            return ModelNeed.Member(name: name, need: .types(withNull == nil ? types : types.union(.null)))
        }
    }

    private func mapNeed() -> ModelNeed? {
        guard kind.merged.describesEntries, let entry = object.children.first,
            let requirements = kind.sample.children.first?.value.requirements,
            let spelling = trace.spelling(of: entry.step.word), kind.run.tolerating([:]) != nil,
            let more = kind.run.entering(.entry(OpenSet.newWord), spelled: OpenSet.newWord).trying(entry.value),
            more.trace?.conduct == trace.children[spelling]?.conduct
        else { return nil }
        let need: ModelNeed = search.need(of: requirements, at: kind.run.entering(entry.step, spelled: spelling))
        return .object(properties: [], entries: need)
    }

    /// For a model that goes through the keys of an object with properties. Which of them the app then looks up cannot
    /// be seen, and a new one may break it.
    private func listingNeed() -> ModelNeed? {
        let place: ModelRun = kind.run.entering(.entry(OpenSet.newWord), spelled: OpenSet.newWord)
        let values: [JSON] = [.string(OpenSet.newWord), 1, .number("1.5"), true, .null, [], [:]]
        let taken: TypeSet = values.filter { place.trying(SolvedValue(guess: $0)) != nil }
            .reduce([]) { $0.union($1.type) }
        guard !isMap, taken != .any else { return nil }
        return .object(properties: names.map(whole), entries: .types(taken.subtracting([.object, .array])))
    }
}

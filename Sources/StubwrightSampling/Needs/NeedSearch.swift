import StubwrightDocument
import StubwrightSchema

/// Finds what a model needs of a body, by going where it reads and trying there what the contract does not allow.
///
/// Each function that returns an optional need gives nil where it cannot see into the model. The contract's own schema
/// then stands for that place.
final class NeedSearch {
    /// The search runs on the test's own thread, whose stack may be small.
    private static let deepest: Int = 20

    private struct Reader: Hashable {
        let schemas: [Schema]
        let types: [ObjectIdentifier]
    }

    /// It has the changes that get a sample past the model.
    private let check: DecodingCheck
    private var positions: [Reader: Int] = [:]
    private(set) var types: [(name: String, need: ModelNeed)] = []

    var solver: Solver { check.sampler.solver }

    fileprivate init(_ check: DecodingCheck) { self.check = check }

    func need(of requirements: Requirements, at run: ModelRun) -> ModelNeed {
        guard run.steps.count <= Self.deepest, let trace = run.trace, !takesAnything(at: run) else {
            return requirements.whole
        }
        let outline: SchemaOutline = solver.validator.outline(of: requirements.schemas)
        let isContainer: Bool = !outline.types.isDisjoint(with: [.object, .array])
        let need: ModelNeed =
            isContainer && !trace.types.isEmpty
            ? sharedNeed(of: requirements, readAs: trace.types, at: run)
            : nonNullNeed(of: requirements, at: run) ?? requirements.whole
        let isNullable: Bool =
            solver.nullability(of: outline.schemas) != nil && solver.accepts(.null, requirements.schemas)
        if isNullable, resolved(need) == requirements.whole { return need }
        return isNullable || run.tolerating(.null) != nil ? ModelNeed(anyOf: [need, .types(.null)]) : need
    }

    /// Gives a need a name, by which a discriminator can refer to it.
    func naming(_ need: ModelNeed, _ name: String) -> Int {
        types.append((name, need))
        return types.count - 1
    }

    private func resolved(_ need: ModelNeed) -> ModelNeed? {
        if case .type(let position) = need { types[position].need } else { need }
    }

    /// A type reads one schema the same way wherever it stands, which ends the search in a recursive model.
    private func sharedNeed(of requirements: Requirements, readAs readers: [any Decodable.Type], at run: ModelRun)
        -> ModelNeed
    {
        let schemas: [Schema] = requirements.schemas.map { $0.node.count == 1 ? $0.keywords.reference ?? $0 : $0 }
        let reader = Reader(schemas: schemas, types: readers.map { ObjectIdentifier($0) })
        if let position = positions[reader] { return .type(position) }
        let position: Int = types.count
        positions[reader] = position
        types.append((String(describing: readers[0]), .any([])))
        let need: ModelNeed = nonNullNeed(of: requirements, at: run) ?? requirements.whole
        types[position].need = need
        return .type(position)
    }

    /// Whether the model holds any JSON here, so that only the rest of the app knows what is needed of it.
    private func takesAnything(at run: ModelRun) -> Bool {
        run.trying(SolvedValue(guess: []))?.trace?.isArray == true
            && run.trying(SolvedValue(guess: [:]))?.trace?.present != nil
            && run.trying(SolvedValue(guess: .string(OpenSet.newWord)))?.trace?.isPlain == true
    }

    private func nonNullNeed(of requirements: Requirements, at run: ModelRun) -> ModelNeed? {
        guard let kinds = kinds(of: requirements, at: run), !kinds.isEmpty else { return nil }
        var needs: [ModelNeed] = []
        for kind in kinds where kind.type != .object {
            guard let need = kind.type == .array ? arrayNeed(of: kind) : scalarNeed(of: kind) else { return nil }
            needs.append(need)
        }
        return objectNeeds(of: kinds.filter { $0.type == .object }).map { ModelNeed(anyOf: $0 + needs) }
    }

    /// The run with a sample in this place, and with whatever else it takes to decode that.
    func planting(_ sample: SolvedValue, at run: ModelRun) -> ModelRun? {
        guard let planted = run.trying(sample) ?? check.examine(run.payload(with: sample)).flatMap(run.running),
            let value = planted.value, value.json.type == sample.json.type,
            value.merged.chosen.elementsEqual(sample.merged.chosen, by: { $0.branch == $1.branch }),
            planted.trace?.hasFailed == false
        else { return nil }
        return planted
    }

    private func arrayNeed(of kind: ValueKind) -> ModelNeed? {
        let run: ModelRun = kind.run
        guard run.trace?.isArray == true, let array = run.value, let item = array.children.first,
            let requirements = kind.sample.children.first?.value.requirements,
            kind.merged.parts.allSatisfy({ $0.keywords.prefixItems.isEmpty && $0.keywords.contains == nil })
        else { return nil }
        // A model that reads by position, as for a latitude and a longitude, stops short of the end.
        let (least, most): (Int, Int) = kind.merged.range(\.itemCount)
        let count: Int = max(array.children.count, most == .max ? 4 : min(most, Solver.longestArray)) + 1
        guard let items = run.trying(array.having(Array(repeating: item, count: count)))?.trace?.children,
            items.count == count, Set(items.values.map(\.conduct)).count == 1
        else { return nil }
        return .array(
            of: need(of: requirements, at: run.entering(.item(0), spelled: "0")),
            least: run.tolerating([]) == nil ? least : 0)
    }

    /// A format stays, since an app that keeps a date as a string parses it later.
    private func scalarNeed(of kind: ValueKind) -> ModelNeed? {
        let types: TypeSet = scalarTypes(
            takenAt: kind.run, isListed: kind.type == .string && kind.merged.listedValues != nil)
        guard types.isSuperset(of: kind.type), kind.merged.node("contentSchema") == nil else { return nil }
        return .types(
            types, format: kind.type == .string ? kind.merged.parts.compactMap(\.keywords.format).first : nil)
    }

    /// The types of which the model reads any value here. It must keep a string as it came, unless that `isListed`:
    /// one that it turns into something else, and lets be nil, is of a form that cannot be seen.
    func scalarTypes(takenAt run: ModelRun, isListed: Bool = false) -> TypeSet {
        func reads(_ values: [JSON]) -> Bool { values.allSatisfy { run.tolerating($0)?.trace?.isPlain == true } }
        func keeps(_ text: String) -> Bool { run.tolerating(.string(text))?.root.keeps(text) == true }
        var types: TypeSet = []
        let texts: [String] = [OpenSet.newWord, "", String(repeating: "Long text, 1 é. ", count: 300) + "End"]
        if isListed ? reads([.string(OpenSet.newWord)]) : texts.allSatisfy(keeps) { types.insert(.string) }
        if reads([7919, 0, -1, .number("9007199254740991"), .number("-9007199254740991")]) {
            types.insert(.integer)
            if reads([.number("1.5")]) { types.formUnion(.number) }
        }
        if reads([true, false]) { types.insert(.boolean) }
        return types
    }
}

extension ModelNeeds {
    /// For a reader that cannot be seen into.
    package init(wholeOf sampler: Sampler) { self.init(root: sampler.root.whole, types: []) }

    /// `decode` returns nil for a payload that the model accepts, and `trace` decodes one under watch. Both are called
    /// on the caller's thread.
    package init(
        of sampler: Sampler, dates: DateHabits, decode: @escaping (JSON) -> Rejection?,
        trace: @escaping (JSON) -> ModelTrace?
    ) {
        let check = DecodingCheck(sampler, [], dates, decode) { _ in [] }
        let watch: (SolvedValue) -> ModelTrace? = { payload in
            check.rejection(of: payload) == nil ? trace(sampler.respelled(payload.json, by: dates)) : nil
        }
        // The values that are accepted in the fullest sample are those that mend any other.
        let samples: [SolvedValue]? = try? sampler.onDeepStack { () throws(Finding) in
            [try sampler.fullest(), try sampler.smallest()]
        }
        var payload: SolvedValue?
        for sample in samples ?? [] {
            guard let accepted = check.examine(sample) else { continue }
            check.learn(from: accepted)
            payload = accepted
        }
        guard let payload, let root = watch(payload) else {
            self.init(wholeOf: sampler)
            return
        }
        let search = NeedSearch(check)
        let need: ModelNeed = search.need(of: sampler.root, at: ModelRun(decode: watch, payload: payload, root: root))
        self.init(root: need, types: search.types)
    }
}

extension Requirements {
    var whole: ModelNeed { .whole(schemas.map(\.node)) }
}

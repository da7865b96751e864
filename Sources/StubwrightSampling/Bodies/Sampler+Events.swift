import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// One kind of event, with a sampler for its data alone.
struct EventKind {
    /// An event of this kind, as a value of its schema.
    let event: JSON
    let data: Sampler
    /// Whether the data is JSON that the event's schema has as a string.
    let isInString: Bool
    fileprivate let isField: Bool

    var name: String? { if isField, case .string(let name)? = event["event"] { name } else { nil } }

    /// Whether the data is plain text, which no model decodes.
    var isText: Bool {
        let types: TypeSet = data.solver.validator.outline(of: data.root.schemas).types
        return data.root.schemas.allSatisfy { $0.node.count == 0 }
            || (!isInString && types.subtracting(.null) == .string)
    }

    /// The same event with other data.
    func event(with value: JSON) -> JSON {
        let data: JSON = isInString ? .string(value.text()) : value
        guard isField else { return data }
        var event: JSON = event
        event["data"] = data
        return event
    }
}

/// Samples of event streams. Each is a value of one event's schema.
extension Sampler {
    /// A stream of the event, as many times as the contract wants at least.
    func stream(of event: JSON) -> String {
        let list: [Schema] = events?.list.map(solver.validator.schema(at:))?.conjuncts ?? []
        let count: Int = min(list.range(\.itemCount).least, Solver.longestArray)
        return String(repeating: (events ?? EventSchema()).text(of: event), count: max(1, count))
    }

    /// One for each name and each schema of data that the events can have.
    func eventKinds() throws(Finding) -> [EventKind] {
        try onDeepStack { () throws(Finding) in
            let first: SolvedValue = try fullest()
            let list = VariationList(
                root, solver: solver,
                scope: VariationList.Scope(
                    limit: Self.defaultLimit, exempt: [events?.describesFields == true ? "data.*" : "*"],
                    variesWords: false))
            var seen: [String?: Set<[Schema]>] = [:]
            return ([first] + list.items.compactMap { solvedValue(for: $0) }).compactMap(kind(of:)).filter {
                seen[$0.name, default: []].insert($0.data.root.schemas).inserted
            }
        }
    }

    /// The event with the fullest data. The solver makes only the smallest JSON for a string.
    func withFullData(_ event: SolvedValue) -> JSON {
        guard let kind = kind(of: event), kind.isInString,
            let full = (try? kind.data.sample().value).map(kind.event(with:)), solver.accepts(full, root.schemas)
        else { return event.json }
        return full
    }

    /// Adds what can vary in the JSON that events have as a string, and drops what no `retry` line can say.
    func addingVariedData(to set: CoveringSet<Sample>, limit: Int) throws(Finding) -> CoveringSet<Sample> {
        var samples: [Sample] = set.samples.filter {
            $0.path.subject != "retry" || events?.ignoresRetry(of: $0.value) != true
        }
        var omissions: [Finding] = set.omissions
        var overflow: Finding? = set.overflow
        for kind in try eventKinds() where kind.isInString && overflow == nil {
            let own: CoveringSet<Sample> = try kind.data.coveringSet(limit: limit)
            let prefix: String = kind.name.map { "in the event \($0.quoted), " } ?? "in the data, "
            samples += try onDeepStack { () throws(Finding) in
                own.samples.map {
                    Sample(
                        value: kind.event(with: $0.value), label: prefix + $0.label, path: $0.path,
                        location: $0.location)
                }.filter { solver.accepts($0.value, root.schemas) }
            }
            omissions += own.omissions
            overflow = own.overflow ?? (samples.count > limit ? overflowFinding(limit: limit) : nil)
        }
        return CoveringSet(samples: Array(samples.prefix(limit)), overflow: overflow, omissions: omissions)
    }

    private func kind(of event: SolvedValue) -> EventKind? {
        guard let events, let data = events.describesFields ? event["data"] : event else { return nil }
        let isInString: Bool = data.json.type == .string && data.merged.parts.contains(where: \.holdsJSON)
        let schemas: [Schema] = isInString ? data.merged.parts.compactMap(\.content) : data.requirements.schemas
        return EventKind(
            event: event.json, data: Sampler(for: Requirements(schemas: schemas, hint: dataExample), within: self),
            isInString: isInString, isField: events.describesFields)
    }
}

extension Source {
    /// The first JSON in the data of these events.
    var firstEventJSON: Node? {
        EventStream(bytes).events.lazy.compactMap { try? $0.json(in: self).root }.first
    }
}

extension Solver {
    /// JSON text for a string that holds it. Nil for any other value.
    func contentTexts(_ merged: MergedSchema, _ requirements: Requirements) -> [JSON]? {
        guard validator.readContent != nil, merged.types.contains(.string),
            merged.parts.contains(where: \.holdsJSON)
        else { return nil }
        let schemas: [Schema] = merged.parts.compactMap(\.content)
        guard !schemas.isEmpty else { return ["{}"] }
        // With only its required keys, it may fit another kind of event as well.
        return [0, 2].compactMap { detail in
            solve(Requirements(schemas: schemas, detail: detail, variant: requirements.variant), target: nil)
        }.map { .string($0.json.text()) }
    }
}

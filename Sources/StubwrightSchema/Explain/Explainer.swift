import StubwrightDocument

/// Turns an evaluation's faults and remarks into findings, one for each cause.
///
/// It takes one value of the payload at a time, and first settles the `Matter`s there. Only then are they put into words,
/// so those that a `RepeatCounter` takes cost no words at all.
final class Explainer {
    let validator: Validator
    let root: Node
    let schema: Schema
    let direction: Direction?
    private let rootSubject: String
    private let faults: [Fault]
    private let remarks: [Remark]
    /// Positions in `faults` and in `remarks`, by the place of the value, and then in the order of recording.
    private let faultOrder: [Int]
    private let remarkOrder: [Int]
    /// The positions of the faults under each `x-message`.
    private var worded: [Evaluation.Step: [Int]] = [:]
    var resemblances: [Resemblance: [KnownName]] = [:]
    var spellings: [Node: String] = [:]

    init(
        _ outcome: Validator.Outcome, by validator: Validator, root: Node, schema: Schema, direction: Direction?,
        subject: String
    ) {
        self.validator = validator
        self.root = root
        self.schema = schema
        self.direction = direction
        rootSubject = subject
        faults = outcome.faults
        remarks = outcome.remarks
        faultOrder = outcome.faults.indices.sorted { outcome.faults[$0].value < outcome.faults[$1].value }
        remarkOrder = outcome.remarks.indices.sorted { outcome.remarks[$0].value < outcome.remarks[$1].value }
        for (position, fault) in faults.enumerated() {
            if let wording = fault.wording { worded[wording, default: []].append(position) }
        }
    }

    /// In source order, without those that `counter` has taken.
    func findings(countedBy counter: RepeatCounter?) -> [Finding] {
        var findings: [Finding] = []
        var laterFaults: ArraySlice<Int> = faultOrder[...]
        var laterRemarks: ArraySlice<Int> = remarkOrder[...]
        while let value = earlier(
            laterFaults.first.map { faults[$0].value }, laterRemarks.first.map { remarks[$0].value })
        {
            let ownFaults: ArraySlice<Int> = laterFaults.prefix { faults[$0].value == value }
            let ownRemarks: ArraySlice<Int> = laterRemarks.prefix { remarks[$0].value == value }
            laterFaults = laterFaults[ownFaults.endIndex...]
            laterRemarks = laterRemarks[ownRemarks.endIndex...]
            var matters: ArraySlice<Matter> = matters(at: value, faults: ownFaults, remarks: ownRemarks)[...]
            if zip(matters, matters.dropFirst()).contains(where: { $0.place > $1.place }) {
                matters.sort { $0.place < $1.place }
            }
            while let place = matters.first?.place {
                let together: ArraySlice<Matter> = matters.prefix { $0.place == place }
                matters = matters[together.endIndex...]
                func words() -> [Finding] { Self.withoutRepeats(together.flatMap(self.findings(for:))) }
                findings += counter?.findings(for: together, words) ?? words()
            }
        }
        return Self.inSourceOrder(findings)
    }

    private func earlier(_ first: Cursor?, _ second: Cursor?) -> Cursor? {
        guard let first, let second else { return first ?? second }
        return min(first, second)
    }

    /// What is worth a finding at one value, or at its keys, given the positions of its faults and remarks.
    private func matters(at value: Cursor, faults own: ArraySlice<Int>, remarks ownRemarks: ArraySlice<Int>) -> [Matter]
    {
        let describers: [Schema] = describers(among: ownRemarks)
        let missing: [Cursor] = own.compactMap { if case .missing(let name, _) = faults[$0].kind { name } else { nil } }
        let misspellings: [Cursor: Cursor] = misspellings(of: missing, in: value, describedBy: describers)
        var explainedKeys: Set<Cursor> = misspellings.isEmpty ? [] : Set(misspellings.values)
        let isMistyped: Bool = own.contains { if case .type = faults[$0].kind { true } else { false } }
        var matters: [Matter] = []
        matters.reserveCapacity(own.count)
        for position in own {
            let fault: Fault = faults[position]
            if let wording = fault.wording {
                guard let group = worded[wording], group[0] == position else { continue }
                matters.append(.worded(group.map { faults[$0] }, by: wording.schema))
                continue
            }
            switch fault.kind {
            case .type: matters.append(.fault(fault))
            case .extraProperty(let key): if explainedKeys.insert(key).inserted { matters.append(.fault(fault)) }
            case _ where isMistyped: break
            case .missing(let name, _): matters.append(.fault(fault, misspelling: misspellings[name]))
            default: matters.append(.fault(fault))
            }
        }
        for position in ownRemarks where isWorthSaying(remarks[position], isValid: faults.isEmpty) {
            matters.append(.remark(remarks[position]))
        }
        matters += undeclaredKeys(of: value, describedBy: describers, besides: explainedKeys)
        return matters
    }

    /// The schemas that describe an object's keys.
    func describers(of object: Cursor) -> [Schema] {
        let start: Int = remarkOrder.partitionPoint { remarks[$0].value >= object }
        return describers(among: remarkOrder[start...].prefix { remarks[$0].value == object })
    }

    private func describers(among positions: ArraySlice<Int>) -> [Schema] {
        var applied: [Schema] = []
        var named: [Schema] = []
        for position in positions {
            if case .describesObject = remarks[position].kind { applied.append(remarks[position].schema) }
            if case .subtype(let subtype) = remarks[position].kind { named += subtype.conjuncts }
        }
        return (applied.count > 1 ? applied.uniqued : applied) + named
    }

    private func findings(for matter: Matter) -> [Finding] {
        switch matter {
        case .fault(let fault, let misspelling): findings(for: fault, misspelling: misspelling)
        case .worded(let faults, let schema): findings(for: faults, wordedBy: schema)
        case .remark(let remark): findings(for: remark)
        case .misspelled(let key, let object, let meant): [finding(forKey: key, of: object, misspelling: meant)]
        case .undeclared(let key, let object, let declarer): [finding(forKey: key, of: object, notIn: declarer)]
        }
    }

    private func findings(for faults: [Fault], wordedBy schema: Schema) -> [Finding] {
        guard let message = schema.keywords.message else { return [] }
        let place: Location = schema.node.document.node(message).keyLocation
        return findings(for: faults[0]).map { original in
            var finding: Finding = original
            guard finding.severity == .error else { return finding }
            finding.message = message.text.string.split(atEach: "\n").map(\.trimmed).joined(separator: " ").trimmed
            finding.notes = [Note("\(owner(of: schema)) states this rule here", at: place)]
            finding.cause = Self.cause(place)
            return finding.with(subject: distinction(of: faults, wordedAs: finding.message))
        }
    }

    /// Two branches of an `allOf` often state the same thing. A value has one wrong type, however they word it.
    private static func withoutRepeats(_ findings: [Finding]) -> [Finding] {
        guard findings.count > 1 else { return findings }
        var seen: Set<[String]> = []
        return findings.filter { finding in
            let words: [String] = finding.rule == .type ? [] : [finding.message, finding.subject ?? ""]
            let place: [String] = [String(finding.location?.offset ?? 0), finding.pointer ?? ""]
            return seen.insert([finding.rule.rawValue] + place + words).inserted
        }
    }

    private static func inSourceOrder(_ findings: [Finding]) -> [Finding] {
        let offsets: [Int] = findings.map { $0.location?.offset ?? 0 }
        guard zip(offsets, offsets.dropFirst()).contains(where: >) else { return findings }
        return findings.indices.sorted { offsets[$0] < offsets[$1] }.map { findings[$0] }
    }

    func node(_ value: Cursor) -> Node { root.document.node(value) }

    /// A key that the contract does not declare is data, and may be part of a secret.
    static func quote(key: Node) -> Quote { Quote(key.brief, of: key, otherwise: "***".quoted) }

    /// Every schema that might describe a value of the payload.
    func outline(of value: Node) -> SchemaOutline {
        let way: [Node] = sequence(first: value) { [root] in $0 == root ? nil : $0.parent }.dropLast()
        return way.reversed().reduce(validator.outline(of: [schema])) { outline, step in
            step.key.map { outline.property(named: $0.cursor.text) } ?? outline.item(at: step.itemIndex ?? 0)
        }
    }

    /// What a message calls a value.
    func subject(_ value: Node) -> String {
        if value == root { return rootSubject }
        if value.isKey { return "the key \(value.brief)" }
        if let key = value.key { return key.brief }
        guard let index = value.itemIndex, let array = value.parent else { return rootSubject }
        return array == root || array.key != nil ? "item \(index) of \(subject(array))" : "item \(index)"
    }

    /// What a note calls a schema.
    func owner(of schema: Schema) -> String {
        let whole: String = validator.registry.dialect.isOpenAPI ? "the contract" : "the schema"
        return validator.owners.cached(schema) { schema.ownerName ?? whole }
    }

    static func cause(_ place: Location) -> String { "\(place.path):\(place.offset)" }

    /// A finding about `value`, with a note at `place` in the contract.
    func finding(
        _ rule: Rule, _ message: String, about value: Node, at location: Location? = nil, _ note: String,
        _ place: Location, hints: [Note] = []
    ) -> Finding {
        Finding(
            rule, message, at: location ?? value.location, pointer: value.pointer,
            notes: [Note(note, at: place)] + hints,
            cause: Self.cause(place))
    }
}

extension Schema {
    /// Where the first of these keywords is written, or else the schema itself.
    func location(of keywords: Keyword...) -> Location {
        (keywords.lazy.compactMap { node[$0.rawValue] }.first ?? node).keyLocation
    }
}

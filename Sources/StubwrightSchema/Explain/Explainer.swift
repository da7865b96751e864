import StubwrightDocument

/// Turns an evaluation's faults and remarks into findings, one for each cause.
final class Explainer {
    let validator: Validator
    let root: Node
    let schema: Schema
    let direction: Direction?
    private let rootSubject: String
    /// The schemas that describe each object's keys.
    private(set) var describers: [Cursor: [Schema]] = [:]
    /// Keys already offered as the misspelling of a missing property.
    var explainedKeys: Set<Cursor> = []
    var resemblances: [Resemblance: [Node]] = [:]
    var listings: [[Fault.Allowed]: Listing] = [:]
    var spellings: [Node: String] = [:]
    private var owners: [Schema: String] = [:]

    struct Resemblance: Hashable {
        let outline: ObjectIdentifier
        let key: [UInt8]
    }

    init(validator: Validator, root: Node, schema: Schema, direction: Direction?, subject: String) {
        self.validator = validator
        self.root = root
        self.schema = schema
        self.direction = direction
        rootSubject = subject
    }

    func findings(faults: [Fault], remarks: [Remark]) -> [Finding] {
        for remark in remarks {
            if case .describesObject = remark.kind, describers[remark.value]?.contains(remark.schema) != true {
                describers[remark.value, default: []].append(remark.schema)
            }
        }
        for remark in remarks {
            if case .subtype(let named) = remark.kind { describers[remark.value, default: []] += named.conjuncts }
        }
        var mistyped: Set<Cursor> = []
        var worded: [[Cursor]: [Fault]] = [:]
        for fault in faults {
            if let wording = fault.wording {
                worded[[wording.schema.node.cursor, wording.value], default: []].append(fault)
            }
            if case .type = fault.kind { mistyped.insert(fault.value) }
            if case .missing(let name, _) = fault.kind, let key = misspelling(of: name, in: fault.value) {
                explainedKeys.insert(key)
            }
        }
        var findings: [Finding] = []
        for fault in faults {
            if let wording = fault.wording {
                if let group = worded.removeValue(forKey: [wording.schema.node.cursor, wording.value]) {
                    findings += self.findings(for: group, wordedBy: wording.schema)
                }
                continue
            }
            switch fault.kind {
            case .type: break
            case .extraProperty(let key): guard explainedKeys.insert(key).inserted else { continue }
            default: guard !mistyped.contains(fault.value) else { continue }
            }
            findings += self.findings(for: fault)
        }
        for remark in remarks {
            // A subtype would repeat the faults of its base.
            if case .subtype = remark.kind, !faults.isEmpty { continue }
            findings += self.findings(for: remark)
        }
        findings += undeclaredKeyFindings()

        return Self.withoutRepeats(findings)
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
        let offsets: [Int] = findings.map { $0.location?.offset ?? 0 }
        var kept: [Finding] = []
        kept.reserveCapacity(findings.count)
        var offset: Int = -1
        var seen: Set<[String]> = []
        let order: [Int] = findings.indices.sorted { offsets[$0] < offsets[$1] }
        for (rank, index) in order.enumerated() {
            let isAlone: Bool =
                offsets[index] != offset && (rank + 1 == order.count || offsets[order[rank + 1]] != offsets[index])
            if offsets[index] != offset {
                offset = offsets[index]
                seen = []
            }
            let finding: Finding = findings[index]
            if isAlone
                || seen.insert([
                    finding.rule.rawValue, finding.pointer ?? "", finding.rule == .type ? "" : finding.message,
                    finding.rule == .type ? "" : finding.subject ?? "",
                ]).inserted
            {
                kept.append(finding)
            }
        }
        return kept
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
        if let known = owners[schema] { return known }
        let owner: String = schema.ownerName ?? (validator.registry.dialect.isOpenAPI ? "the contract" : "the schema")
        owners[schema] = owner
        return owner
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

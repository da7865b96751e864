import StubwrightDocument
import StubwrightSchema

/// One thing that the contract allows and a model refuses.
struct RefusalCause {
    /// What about a value is refused. Causes of one kind at one schema are one mistake in the model.
    enum Kind: Hashable {
        /// Absent, or null.
        case presence
        case value
        case branch
        case count
        /// A decoder's date strategy is one mistake, however many dates it refuses.
        case time
        case type
        /// The model wants a key that the contract lacks.
        case key(String)
        /// The model refuses a key of a map.
        case mapKey
        case unexplained(String)
    }

    struct Group: Hashable {
        let kind: Kind
        let schema: Schema?
    }

    let kind: Kind
    let schema: Schema?
    let path: ValuePath
    /// What follows the path, as in "may be null".
    let claim: String
    let source: Location
    /// What follows the model's name, as in "requires it".
    var objection: String = "cannot decode that"
    var hints: [String] = []
    /// The date-time or time that is refused, if the value is one.
    var time: String?
    /// Leads to the smallest payload that shows it.
    var target: VariationTarget?

    var group: Group { Group(kind: kind, schema: kind == .time ? nil : schema) }
}

/// Putting into words what a model refused.
extension Solver {
    func cause(absent name: String, from site: PayloadSite) -> RefusalCause? {
        let layout: ObjectLayout = layout(of: site.value.merged.parts)
        guard let key = layout.keys[name] else { return nil }
        var cause = RefusalCause(
            kind: .presence, schema: layout.schemas[name]?.first, path: ValuePath(site.steps + [.property(name)]),
            claim: "may be absent", source: key.location, objection: "requires it",
            target: VariationTarget(steps: (site.route + site.branches)[...], goal: .without(name)))
        if layout.excluded.contains(name) { cause.hints = ["it is writeOnly, so no response has it"] }
        return cause
    }

    /// The cause for a key that the model wants and the contract lacks. `similar` is the key that it may have meant.
    func cause(undeclared key: String, at site: PayloadSite, similar: String?, objection: String) -> RefusalCause? {
        let merged: MergedSchema = site.value.merged
        guard let owner = merged.identity.last ?? merged.parts.last else { return nil }
        let source: Node = similar.flatMap { layout(of: merged.parts).keys[$0] } ?? owner.node
        let hint: String? = similar.map {
            $0 == key
                ? "the decoder's key strategy respells \(key.quoted), so a coding key must match the result"
                : "the contract has \($0.quoted); check the coding key and the decoder's key strategy"
        }
        return RefusalCause(
            kind: .key(key), schema: owner, path: ValuePath(site.steps + [.property(key)]),
            claim: similar == key ? "never reaches the model under that name" : "is not in the contract",
            source: source.keyLocation, objection: objection, hints: hint.map { [$0] } ?? [],
            target: VariationTarget(
                steps: (site.route + site.branches + [similar.map(Step.property)].compactMap { $0 })[...],
                goal: .present))
    }

    func cause(branch index: Int, at site: PayloadSite) -> RefusalCause {
        let (owner, branch): (Schema, Schema) = site.value.merged.chosen[index]
        return RefusalCause(
            kind: .branch, schema: owner, path: ValuePath(site.steps),
            claim: "may be \(phrase(for: branch, of: owner))",
            source: branch.node.keyLocation, hints: waysOut(ofOpenValueAt: site),
            target: VariationTarget(steps: (site.route + site.branches.prefix(index + 1))[...], goal: .present))
    }

    /// The cause for a key of the map at `site` that is refused.
    func cause(key: String, at site: PayloadSite) -> RefusalCause? {
        let merged: MergedSchema = site.value.merged
        guard let schema = site.value.requirements.schemas.first else { return nil }
        let limit: Node? = merged.node("propertyNames") ?? merged.node("patternProperties")
        let path = ValuePath(site.steps)
        return RefusalCause(
            kind: .mapKey, schema: schema, path: path,
            claim: limit == nil ? "may have any key, such as \(key.quoted)" : "may have the key \(key.quoted)",
            source: (limit ?? merged.node("additionalProperties") ?? schema.node).keyLocation,
            hints: [
                "use String for the keys, or give their enum a case for unknown ones",
                "if the server sends only some, list them under `propertyNames` in the contract\(path.exemption)",
            ])
    }

    /// What to do about a model that refuses a string or an integer whose values the contract does not list.
    private func waysOut(ofOpenValueAt site: PayloadSite) -> [String] {
        let value: SolvedValue = site.value
        guard [.string, .integer].contains(value.json.type), !value.merged.isClosed, value.requirements.tag == nil,
            Timestamp(value.json.plainText) == nil
        else { return [] }
        let remedy: String =
            "use \(value.json.type == .string ? "String" : "Int"), or an enum with a case for unknown values"
        guard !value.merged.isExtensible else { return ["the contract says that more values may come; \(remedy)"] }
        return [
            "the contract does not list its values, and an example or a default is no list; \(remedy)",
            "if the server sends only some, say so in the contract, as with `enum`\(ValuePath(site.steps).exemption)",
        ]
    }

    /// The cause for a value that is refused as it stands. With `isMistyped`, no value of its type would do.
    func cause(at site: PayloadSite, isMistyped: Bool) -> RefusalCause? {
        let json: JSON = site.value.json
        let merged: MergedSchema = site.value.merged
        let isOpen: Bool = merged.types == .any && merged.impliedTypes.isEmpty && merged.listedValues == nil
        guard let schema = site.value.requirements.schemas.first, !isOpen || !merged.parts.flatMap(\.examples).isEmpty
        else { return nil }
        var goal: ValueGoal = .value(json)
        if case .array(let items) = json { goal = .count(items.count) } else if site.value.isObject { goal = .present }
        func cause(_ kind: RefusalCause.Kind, _ claim: String, _ source: Node?) -> RefusalCause {
            RefusalCause(
                kind: kind, schema: schema, path: ValuePath(site.steps), claim: claim,
                source: (source ?? schema.node).keyLocation,
                objection: kind == .presence
                    ? "requires a value" : isMistyped ? "expects another type" : "cannot decode that",
                hints: kind == .value ? waysOut(ofOpenValueAt: site) : [],
                time: isMistyped || Timestamp(json.plainText) == nil ? nil : json.plainText,
                target: VariationTarget(steps: (site.route + site.branches)[...], goal: goal))
        }
        let known: Variation? = variations(of: merged.parts, in: merged, site.value.requirements).first {
            $0.goal == goal
        }
        if json == .null { return cause(.presence, "may be null", known?.source) }
        if case .string(let text) = json, merged.parts.contains(where: { $0.keywords.format == .dateTime }) {
            let claim: String = isMistyped ? "is a date-time, as in \(text.quoted)" : "may \(Self.claim(ofTime: text))"
            return cause(.time, claim, merged.node("format"))
        }
        if isMistyped || site.value.isObject {
            let types: TypeSet = merged.types.subtracting(.null)
            let isOnly: Bool = merged.chosen.isEmpty && (types == json.type || types == .number)
            return cause(.type, isOnly ? "is \(types.phrase)" : "may be \(json.type.phrase)", merged.node("type"))
        }
        let kind: RefusalCause.Kind = json.type == .array ? .count : .value
        if let known { return cause(kind, "may \(known.claim)", known.source) }
        switch json.type {
        case .array: return cause(kind, "may have \(site.value.children.count.counted("item"))", merged.node("type"))
        case .number: return cause(kind, "may have a fraction, such as \(json.text())", merged.node("type"))
        case .string
        where merged.node("format") == nil && merged.node("pattern") == nil && site.value.requirements.tag == nil:
            return cause(kind, "may be any string, such as \(json.plainText.quoted)", merged.node("type"))
        default: return cause(kind, "may be \(json.text())", merged.node("format") ?? merged.node("type"))
        }
    }
}

extension ValuePath {
    /// The end of a sentence that offers to exempt this path.
    fileprivate var exemption: String { isRoot ? "" : ", or pass `except: [\(text.quoted)]`" }
}

import StubwrightDocument
import StubwrightSchema

/// One thing that the contract allows and a model refuses.
struct Cause {
    /// Causes of one kind at one schema are one mistake in the model.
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
    var hint: String?
    /// Leads to the smallest payload that shows it.
    var aim: Aim?

    var group: Group { Group(kind: kind, schema: kind == .time ? nil : schema) }
}

/// Putting into words what a model refused.
extension Solver {
    func cause(absent name: String, from site: Site) -> Cause? {
        let layout: ObjectLayout = layout(of: site.value.shape.parts)
        guard let key = layout.keys[name] else { return nil }
        var cause = Cause(
            kind: .presence, schema: layout.schemas[name]?.first, path: ValuePath(site.steps + [.property(name)]),
            claim: "may be absent", source: key.location, objection: "requires it",
            aim: Aim(steps: (site.route + site.branches)[...], wish: .without(name)))
        if layout.excluded.contains(name) { cause.hint = "it is writeOnly, so no response has it" }
        return cause
    }

    /// `similar` is the key that the model may have meant.
    func cause(undeclared key: String, at site: Site, similar: String?, objection: String) -> Cause? {
        let shape: Shape = site.value.shape
        guard let owner = shape.identity.last ?? shape.parts.last else { return nil }
        let source: Node = similar.flatMap { layout(of: shape.parts).keys[$0] } ?? owner.node
        let hint: String? = similar.map {
            $0 == key
                ? "the decoder's key strategy respells \(key.quoted), so a coding key must match the result"
                : "the contract has \($0.quoted); check the coding key and the decoder's key strategy"
        }
        return Cause(
            kind: .key(key), schema: owner, path: ValuePath(site.steps + [.property(key)]),
            claim: similar == key ? "never reaches the model under that name" : "is not in the contract",
            source: source.keyLocation, objection: objection, hint: hint,
            aim: Aim(
                steps: (site.route + site.branches + [similar.map(Step.property)].compactMap { $0 })[...],
                wish: .present))
    }

    func cause(branch index: Int, at site: Site) -> Cause {
        let (owner, branch): (Schema, Schema) = site.value.shape.chosen[index]
        return Cause(
            kind: .branch, schema: owner, path: ValuePath(site.steps),
            claim: "may be \(phrase(for: branch, of: owner))",
            source: branch.node.keyLocation,
            aim: Aim(steps: (site.route + site.branches.prefix(index + 1))[...], wish: .present))
    }

    /// For a value as it stands. With `isMistyped`, no value of its type would do.
    func cause(at site: Site, isMistyped: Bool) -> Cause? {
        let json: JSON = site.value.json
        let shape: Shape = site.value.shape
        let isOpen: Bool = shape.types == .any && shape.impliedTypes.isEmpty && shape.listedValues == nil
        guard let schema = site.value.order.schemas.first, !isOpen || !shape.parts.flatMap(\.examples).isEmpty
        else { return nil }
        var wish: Wish = .value(json)
        if case .array(let items) = json { wish = .count(items.count) } else if site.value.isObject { wish = .present }
        func cause(_ kind: Cause.Kind, _ claim: String, _ source: Node?) -> Cause {
            Cause(
                kind: kind, schema: schema, path: ValuePath(site.steps), claim: claim,
                source: (source ?? schema.node).keyLocation,
                objection: kind == .presence
                    ? "requires a value" : isMistyped ? "expects another type" : "cannot decode that",
                aim: Aim(steps: (site.route + site.branches)[...], wish: wish))
        }
        let known: Variation? = variations(of: shape.parts, in: shape, site.value.order).first { $0.wish == wish }
        if json == .null { return cause(.presence, "may be null", known?.source) }
        if case .string(let text) = json, shape.parts.contains(where: { $0.keywords.format == .dateTime }) {
            let claim: String = isMistyped ? "is a date-time, as in" : "may have \(Self.features(ofTime: text)), as in"
            return cause(.time, "\(claim) \(text.quoted)", shape.node("format"))
        }
        if isMistyped || site.value.isObject {
            let types: TypeSet = shape.types.subtracting(.null)
            let isOnly: Bool = shape.chosen.isEmpty && (types == json.type || types == .number)
            return cause(.type, isOnly ? "is \(types.phrase)" : "may be \(json.type.phrase)", shape.node("type"))
        }
        let kind: Cause.Kind = json.type == .array ? .count : .value
        if let known { return cause(kind, "may \(known.claim)", known.source) }
        switch json.type {
        case .array: return cause(kind, "may have \(site.value.children.count.counted("item"))", shape.node("type"))
        case .number: return cause(kind, "may have a fraction, such as \(json.text())", shape.node("type"))
        case .string where shape.node("format") == nil && shape.node("pattern") == nil && site.value.order.tag == nil:
            return cause(kind, "may be any string, such as \(json.plainText.quoted)", shape.node("type"))
        default: return cause(kind, "may be \(json.text())", shape.node("format") ?? shape.node("type"))
        }
    }
}

import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// One version of a contract, as the sender or the receiver of messages that travel one way.
final class Side {
    /// All that a sender may send under some schemas.
    struct Offer {
        /// Null, the booleans and what an `enum` lists, each with the schema that allows it.
        var values: [(value: JSON, part: Schema?)] = []
        var variants: [Variant] = []
    }

    private struct OfferKey: Hashable {
        let schemas: [Schema]
        let isText: Bool
    }

    let validator: Validator
    let direction: Direction
    let explorer: SchemaExplorer
    private var nodes: [JSON: Node] = [:]
    private var knownAlternatives: [[Schema]: [Alternative]?] = [:]
    private var knownKeys: [Shape: ObjectKeys] = [:]
    private var knownTags: [Shape: [JSON.Member]] = [:]
    private var offers: [OfferKey: Offer?] = [:]

    init(_ validator: Validator, direction: Direction) {
        self.validator = validator
        self.direction = direction
        explorer = SchemaExplorer(validator: validator, direction: direction)
    }

    /// Nil where the validator has no verdict.
    func verdict(on value: JSON, _ schemas: [Schema]) -> Bool? {
        guard let node = node(of: value) else { return nil }
        for schema in schemas {
            let isValid: Bool? = try? validator.accepts(node, schema, direction: direction)
            guard isValid == true else { return isValid }
        }
        return true
    }

    func accepts(_ value: JSON, _ schemas: [Schema], over wire: Wire = .json) -> Bool {
        wire.readings(of: value).contains { verdict(on: $0, schemas) == true }
    }

    func refuses(_ value: JSON, _ schemas: [Schema], over wire: Wire = .json) -> Bool {
        wire.readings(of: value).allSatisfy { verdict(on: $0, schemas) == false }
    }

    func node(of value: JSON) -> Node? {
        if let known = nodes[value] { return known }
        nodes[value] = try? value.document().root
        return nodes[value]
    }

    /// Nil if there are too many to list.
    func alternatives(of schemas: [Schema]) -> [Alternative]? {
        if let known = knownAlternatives[schemas] { return known }
        let found: [Alternative]? = explorer.alternatives(of: schemas)
        knownAlternatives[schemas] = .some(found)
        return found
    }

    /// Nil if there are too many alternatives to list.
    func offer(of schemas: [Schema], over wire: Wire = .json) -> Offer? {
        let key = OfferKey(schemas: schemas, isText: wire.isText)
        if let known = offers[key] { return known }
        let offer: Offer? = alternatives(of: schemas).map { self.offer(of: $0, under: schemas, over: wire) }
        offers[key] = .some(offer)
        return offer
    }

    private func offer(of alternatives: [Alternative], under schemas: [Schema], over wire: Wire) -> Offer {
        var offer = Offer()
        var seen: Set<JSON> = wire.isText ? [.null] : []
        func add(_ value: JSON, by part: Schema?) {
            if seen.insert(value).inserted, accepts(value, schemas) { offer.values.append((value, part)) }
        }
        for alternative in alternatives {
            let types: TypeSet = Self.sentTypes(of: alternative, over: wire)
            if let nullable = alternative.parts.first(where: \.keywords.isNullable) { add(.null, by: nullable) }
            if let part = Shape(alternative.parts, type: types).listingPart {
                for value in part.listedValues ?? [] { add(JSON(value), by: part) }
                continue
            }
            let typed: Schema? = alternative.parts.last { $0.keywords.types != .any }
            if types.contains(.null) { add(.null, by: typed) }
            if types.contains(.boolean) { for value in [true, false] { add(.boolean(value), by: typed) } }
            for type in [.string, types.intersection(.number), .array, .object] as [TypeSet]
            where !type.isEmpty && types.contains(type) {
                offer.variants.append(Variant(alternative: alternative, shape: Shape(alternative.parts, type: type)))
            }
        }
        return offer
    }

    /// A string passes a schema that has `properties` and no `type`, but no API sends one there.
    private static func sentTypes(of alternative: Alternative, over wire: Wire) -> TypeSet {
        guard alternative.types == .any else { return alternative.types }
        guard alternative.impliedTypes.isEmpty else { return alternative.impliedTypes }
        return wire.isText || alternative.parts.contains { $0.keywords.encryption != nil } ? .string : .any
    }

    /// Nil if there are more than the contract lists.
    func sentValues(ofKey key: String, in shape: Shape) -> [JSON]? {
        if let pin = shape.pin, pin.key == key { return pin.values }
        return offer(of: shape.schemas(ofKey: key)).flatMap { $0.variants.isEmpty ? $0.values.map(\.value) : nil }
    }

    /// Whether a property has values that can be listed, and `value` is none of them.
    func listsOthers(than value: JSON, forKey key: String, in shape: Shape) -> Bool {
        sentValues(ofKey: key, in: shape) != nil && !accepts(value, shape.schemas(ofKey: key))
    }

    func keys(of shape: Shape) -> ObjectKeys {
        if let known = knownKeys[shape] { return known }
        let keys = ObjectKeys(shape, layout: explorer.layout(of: shape.parts), side: self)
        knownKeys[shape] = keys
        return keys
    }

    /// The required properties of an object that have one value, which is how branches are told apart.
    func tags(of shape: Shape) -> [JSON.Member] {
        guard shape.type == .object else { return [] }
        if let known = knownTags[shape] { return known }
        let tags: [JSON.Member] = keys(of: shape).required.compactMap { key in
            guard shape.lists(key),
                let values = sentValues(ofKey: key, in: shape),
                values.count == 1
            else { return nil }
            return JSON.Member(key, values[0])
        }
        knownTags[shape] = tags
        return tags
    }
}

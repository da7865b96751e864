import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// One version of a contract, as the sender or the receiver of messages that travel one way.
final class Side {
    /// Null, a boolean, or what an `enum` lists.
    struct ListedValue {
        let value: JSON
        /// The schema that allows it, and the branches that lead there.
        let part: Schema?
        let steps: [Step]
    }

    /// All that a sender may send under some schemas.
    struct Offer {
        var values: [ListedValue] = []
        var variants: [Variant] = []
    }

    private struct OfferKey: Hashable {
        let schemas: [Schema]
        let isText: Bool
    }

    /// The shapes of one type that the branches of a `oneOf` have.
    private struct BranchShapes {
        let index: ShapeIndex
        /// The position of each shape's branch.
        let branches: [Int]
        /// The branches that have too many alternatives to list.
        let unlisted: [Int]
    }

    private struct BranchKey: Hashable {
        let owner: Schema
        let type: TypeSet
    }

    let validator: Validator
    let direction: Direction
    let explorer: SchemaExplorer
    private var nodes: [JSON: Node] = [:]
    private var knownAlternatives: [[Schema]: [Alternative]?] = [:]
    private var knownKeys: [Shape: ObjectKeys] = [:]
    private var knownTags: [Shape: [JSON.Member]] = [:]
    private var branchShapes: [BranchKey: BranchShapes] = [:]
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
        readings(of: value, schemas, over: wire).contains { verdict(on: $0, schemas) == true }
    }

    func refuses(_ value: JSON, _ schemas: [Schema], over wire: Wire = .json) -> Bool {
        readings(of: value, schemas, over: wire).allSatisfy { verdict(on: $0, schemas) == false }
    }

    /// Text is read as another type only where the schemas name a type.
    private func readings(of value: JSON, _ schemas: [Schema], over wire: Wire) -> [JSON] {
        wire.isText && validator.outline(of: schemas).types != .any ? wire.readings(of: value) : [value]
    }

    func node(of value: JSON) -> Node? {
        if let known = nodes[value] { return known }
        nodes[value] = try? value.document().root
        return nodes[value]
    }

    /// Nil if there are too many to list.
    func alternatives(of schemas: [Schema]) -> [Alternative]? {
        knownAlternatives.cached(schemas) { explorer.alternatives(of: schemas) }
    }

    /// Nil if there are too many alternatives to list.
    func offer(of schemas: [Schema], over wire: Wire = .json) -> Offer? {
        offers.cached(OfferKey(schemas: schemas, isText: wire.isText)) {
            alternatives(of: schemas).map { offer(of: $0, under: schemas, over: wire) }
        }
    }

    private func offer(of alternatives: [Alternative], under schemas: [Schema], over wire: Wire) -> Offer {
        var offer = Offer()
        var seen: Set<JSON> = wire.isText ? [.null] : []
        for alternative in alternatives {
            func add(_ value: JSON, by part: Schema?) {
                guard seen.insert(value).inserted, accepts(value, schemas) else { return }
                offer.values.append(ListedValue(value: value, part: part, steps: alternative.steps))
            }
            let types: TypeSet = Self.sentTypes(of: alternative, over: wire)
            if let nullable = alternative.parts.first(where: \.keywords.isNullable) { add(.null, by: nullable) }
            if let part = alternative.parts.listingPart {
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

    /// The positions of the branches of a `oneOf` that `ShapeIndex` does not rule out for a sender's shape.
    func branches(of owner: Schema, openTo shape: Shape, of sender: Side, withOnly keys: [String]?) -> [Int] {
        let known: BranchShapes = branchShapes.cached(BranchKey(owner: owner, type: shape.type)) {
            let shapes: [[Shape]?] = (owner.keywords.oneOf ?? .empty).map {
                alternatives(of: [$0])?.compactMap { $0.shape(for: shape.type) }
            }
            return BranchShapes(
                index: ShapeIndex(shapes.flatMap { $0 ?? [] }, of: self),
                branches: shapes.indices.flatMap { Array(repeating: $0, count: shapes[$0]?.count ?? 0) },
                unlisted: shapes.indices.filter { shapes[$0] == nil })
        }
        let open: [[Int]] = known.index.positions(openTo: shape, of: sender, withOnly: keys)
        return (open.joined().map { known.branches[$0] } + known.unlisted).uniqued.sorted()
    }

    func keys(of shape: Shape) -> ObjectKeys {
        knownKeys.cached(shape) { ObjectKeys(shape, layout: explorer.layout(of: shape.parts), side: self) }
    }

    /// The required properties of an object that have one value, which is how branches are told apart.
    func tags(of shape: Shape) -> [JSON.Member] {
        guard shape.type == .object else { return [] }
        return knownTags.cached(shape) {
            let keys: ObjectKeys = keys(of: shape)
            return keys.required.compactMap { key in
                guard keys.schemas(of: key).listValues, let values = sentValues(ofKey: key, in: shape),
                    values.count == 1
                else { return nil }
                return JSON.Member(key, values[0])
            }
        }
    }
}

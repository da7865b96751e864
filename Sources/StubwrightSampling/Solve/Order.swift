import StubwrightDocument
import StubwrightSchema

/// What is asked of the solver for one value. Equal orders get equal values, so answers can be kept.
struct Order: Hashable {
    var schemas: [Schema]
    /// Schemas that the value must fail.
    var negatives: [Schema] = []
    /// How many levels of objects get their optional properties. At 0, the value is as small as it can be.
    var detail: Int = 0
    /// Tells apart values that would otherwise be equal, as `uniqueItems` needs.
    var variant: Int = 0
    /// The part of an enclosing example that stands here.
    var hint: Node?
    /// The nearest key above the value, which suggests what a plausible one looks like.
    var name: String = ""
    /// The value that a discriminator wants here.
    var tag: String?
    /// Whether every part that may be null is.
    var isSparse: Bool = false
    /// Whether the value lies inside a secret one.
    var isSecret: Bool = false

    func isSecret(as shape: Shape) -> Bool { isSecret || shape.parts.contains(where: \.keywords.isSecret) }

    /// The hint, and then the shape's own examples. A secret value has none.
    func examples(as shape: Shape) -> [Node] {
        isSecret(as: shape) ? [] : [hint].compactMap { $0 } + shape.parts.flatMap(\.examples)
    }
}

/// One step from a value to a part of it, or to one reading of it.
enum Step: Hashable {
    case property(String)
    /// A member of a map, whose key is only an example.
    case entry(String)
    case item(Int)
    /// A branch of a union, or the `then` or `else` of a condition.
    case branch(Schema)

    var key: String? {
        switch self {
        case .property(let key), .entry(let key): key
        case .item, .branch: nil
        }
    }
}

/// What a value at the end of some steps should be.
enum Wish: Hashable {
    /// With all its optional parts.
    case present
    /// With none of them.
    case bare
    case without(String)
    case value(JSON)
    case count(Int)
    case type(TypeSet)
}

/// Steers the solver to one variation. All that is not on the way there stays as the order has it.
struct Aim {
    var steps: ArraySlice<Step>
    let wish: Wish

    /// The branches to take before going further in.
    var branches: [Schema] {
        var found: [Schema] = []
        for case .branch(let branch) in steps.prefix(while: \.isBranch) { found.append(branch) }
        return found
    }

    /// Nil when the wish is about the value at hand.
    var next: Step? { steps.first { !$0.isBranch } }
    var ownWish: Wish? { next == nil ? wish : nil }
    var wantsDetail: Bool { next == nil && wish != .bare }
    var inner: Aim { Aim(steps: steps.drop(while: \.isBranch).dropFirst(), wish: wish) }
}

extension Step {
    var isBranch: Bool { if case .branch = self { true } else { false } }
}

/// A value, with how each part of it came about.
final class Specimen {
    struct Child {
        let step: Step
        let value: Specimen
    }

    let json: JSON
    let order: Order
    let shape: Shape
    let children: [Child]
    /// The number of values in it, itself included.
    let size: Int

    init(_ json: JSON, order: Order, shape: Shape, children: [Child] = []) {
        self.json = json
        self.order = order
        self.shape = shape
        self.children = children
        size = children.reduce(1) { $0 + $1.value.size }
    }

    convenience init(isObject: Bool, children: [Child], order: Order, shape: Shape) {
        let json: JSON =
            isObject
            ? .object(children.map { JSON.Member($0.step.key ?? "", $0.value.json) })
            : .array(children.map(\.value.json))
        self.init(json, order: order, shape: shape, children: children)
    }

    var isObject: Bool { json.type == .object }

    subscript(key: String) -> Specimen? { children.first { $0.step.key == key }?.value }
}

extension JSON {
    /// The narrowest type, going by a number's spelling.
    var type: TypeSet {
        switch self {
        case .null: .null
        case .boolean: .boolean
        case .number(let text): text.withUTF8Bytes { Number($0).isInteger } ? .integer : .number
        case .string: .string
        case .array: .array
        case .object: .object
        }
    }
}

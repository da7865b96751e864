import StubwrightDocument
import StubwrightSchema

/// What a model needs of one value. It admits all that the contract does, and more only where a trial has shown that
/// the model takes it.
package indirect enum ModelNeed: Hashable, Sendable {
    package struct Member: Hashable, Sendable {
        package let name: String
        package let need: ModelNeed
        package var isRequired: Bool = false
    }

    /// A union whose branches only a discriminator tells apart. Each number is a position in `ModelNeeds.types`.
    package struct Discriminated: Hashable, Sendable {
        package struct Branch: Hashable, Sendable {
            /// Empty for a base type itself, which no tag names.
            package let tags: [String]
            package let position: Int
        }

        package let key: String
        package var branches: [Branch]
        /// For any other tag. Nil where the model refuses one.
        package var fallback: Int?

        package var positions: [Int] { branches.map(\.position) + [fallback].compactMap { $0 } }
    }

    /// All that these schemas of the contract say, since nothing less is known to do.
    case whole([Node])
    case types(TypeSet, format: Format? = nil)
    /// The tag of one branch of a union.
    case among([JSON])
    /// Any string that is the tag of no branch.
    case outside([JSON])
    case array(of: ModelNeed, least: Int)
    /// `sought` are the keys that the model would read, and that the contract does not have.
    case object(properties: [Member], sought: [Member] = [], entries: ModelNeed? = nil)
    case discriminated(Discriminated)
    case any([ModelNeed])
    case all([ModelNeed])
    /// A position in `ModelNeeds.types`.
    case type(Int)

    init(anyOf needs: [ModelNeed]) {
        let distinct: [ModelNeed] = needs.flatMap { if case .any(let inner) = $0 { inner } else { [$0] } }.uniqued
        self = distinct.count == 1 ? distinct[0] : .any(distinct)
    }

    init(allOf needs: [ModelNeed]) { self = needs.uniqued.count == 1 ? needs[0] : .all(needs.uniqued) }

    /// The needs that this one is made of.
    package var parts: [ModelNeed] {
        switch self {
        case .array(let item, _): [item]
        case .object(let properties, let sought, let entries):
            (properties + sought).map(\.need) + [entries].compactMap { $0 }
        case .discriminated(let union): union.positions.map(ModelNeed.type)
        case .any(let needs), .all(let needs): needs
        case .whole, .types, .among, .outside, .type: []
        }
    }
}

/// What a model needs of a whole body.
package struct ModelNeeds: Sendable {
    package let root: ModelNeed
    /// What each Swift type needs where it reads one schema. They stand apart, since a type may hold itself.
    package let types: [(name: String, need: ModelNeed)]
}

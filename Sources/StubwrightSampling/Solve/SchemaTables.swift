import StubwrightDocument
import StubwrightSchema

/// Indexes of a contract's schemas, each made when first needed, so that using a wide schema does not cost its width
/// each time. No search changes them, so solvers that share a validator and a direction may share these.
final class SchemaTables {
    /// The values of an `enum` or a `const`.
    struct Listing {
        let nonNull: [Node]
        let nulls: [Node]
    }

    struct Tags {
        var bySubtype: [Schema: [String]] = [:]
        /// The position of each key of `mapping`.
        let mapped: [String: Int]
    }

    private let direction: Direction
    private var layouts: [[Schema]: ObjectLayout] = [:]
    private var unions: [Schema: [Union]] = [:]
    private var subtypes: [Schema: Union] = [:]
    private var listings: [Schema: Listing] = [:]
    private var tags: [Node: Tags] = [:]

    init(direction: Direction) { self.direction = direction }

    func layout(of parts: [Schema]) -> ObjectLayout {
        layouts.cached(parts) { ObjectLayout(parts, direction: direction) }
    }

    /// A schema's `oneOf`, and then its `anyOf`.
    func unions(of owner: Schema) -> [Union] {
        let keywords: Keywords = owner.keywords
        guard keywords.oneOf != nil || keywords.anyOf != nil else { return [] }
        return unions.cached(owner) {
            [(keywords.oneOf, true), (keywords.anyOf, false)].compactMap { branches, isExclusive in
                branches.map { Union(owner: owner, branches: Array($0), isExclusive: isExclusive) }
            }
        }
    }

    /// Nil for a schema that lists no values.
    func listing(of schema: Schema) -> Listing? {
        guard schema.listedCount != nil else { return nil }
        return listings.cached(schema) {
            let values: [Node] = schema.listedValues ?? []
            return Listing(nonNull: values.filter { $0.kind != .null }, nulls: values.filter { $0.kind == .null })
        }
    }

    /// The choice among a base type's subtypes.
    func subtypes(of base: Schema, by discriminator: Discriminator) -> Union {
        subtypes.cached(base) {
            let all: [Schema?] = discriminator.sampledSubtypes.map(\.schema) + [discriminator.defaultSchema]
            return Union(owner: base, branches: all.compactMap { $0 }.uniqued, isExclusive: false)
        }
    }

    func tags(of discriminator: Discriminator) -> Tags {
        tags.cached(discriminator.node) {
            var tags = Tags(mapped: Dictionary(zip(discriminator.mappedTags, 0...), uniquingKeysWith: min))
            guard discriminator.isOnBaseType else { return tags }
            for subtype in discriminator.sampledSubtypes {
                tags.bySubtype[subtype.schema, default: []].append(subtype.tag)
            }
            return tags
        }
    }
}

extension Discriminator {
    /// The subtypes in `mapping`, or all of them if it has none. Where an author has listed some, other schemas that
    /// include the base seldom stand for a tag.
    fileprivate var sampledSubtypes: [Subtype] {
        let mapped: [Subtype] = subtypes.filter(\.isMapped)
        return mapped.isEmpty ? subtypes : mapped
    }
}

import StubwrightDocument
import StubwrightSchema

/// All that one value must satisfy once some of its schemas' choices are made.
struct MergedSchema {
    /// The schemas that were added. Between them they imply `parts`.
    var roots: [Schema] = []
    /// Every schema that applies, through `$ref`, `allOf` and the choices.
    var parts: [Schema] = []
    /// The choices that are yet to be made.
    var unions: [Union] = []
    var chosen: [(owner: Schema, branch: Schema)] = []
    /// The parts whose `if` has been given an answer.
    var decided: [Schema] = []
    var negatives: [Schema] = []
    /// The other branches of a `oneOf`.
    var rivals: [Schema] = []
    /// Whether `negatives` and `rivals` must be failed without a key that `parts` lack.
    var keepsToOwnKeys: Bool = false
    /// Whether a value can meet each of its members' schemas and still fail.
    var needsWholeCheck: Bool = false

    var types: TypeSet = .any
    var required: [String] = []
    var forbidden: [String] = []
    /// What discriminators want, by property.
    var tags: [String: String] = [:]
    /// The properties in `tags` that may be left out, because `defaultMapping` then leads to the same branch.
    var optionalTags: Set<String> = []
    var memberNegatives: [String: [Schema]] = [:]
    var itemNegatives: [Schema] = []
    /// Each is failed by some item.
    var someItemNegatives: [Schema] = []
    /// Bounds on the number of items or members, beyond those in `parts`.
    var fewest: Int = 0
    var most: Int = .max

    func with(_ change: (inout MergedSchema) -> Void) -> MergedSchema {
        var copy: MergedSchema = self
        change(&copy)
        return copy
    }

    /// The narrowest range of counts that one keyword of the parts allows.
    func range(_ keyword: (Keywords) -> CountRange) -> (least: Int, most: Int) {
        let own: CountRange = parts.range(keyword)
        return (max(fewest, own.least), min(most, own.most))
    }

    /// The first of the parts that has this keyword.
    func node(_ keyword: String) -> Node? { parts.lazy.compactMap { $0.node[keyword] }.first }

    /// The values of the shortest `enum` or `const`.
    var listedValues: [Node]? { parts.listingPart?.listedValues }
    var listedCount: Int? { parts.listingPart?.listedCount }

    var isEncrypted: Bool { parts.contains { $0.keywords.encryption != nil } }

    /// Whether an array's schemas say something of its items.
    var describesItems: Bool { parts.contains { ($0.keywords.items?.node.count ?? 0) > 0 } }

    /// A schema that the value must fail, and that does no more than refer to one that it must fit.
    var selfContradiction: Schema? {
        negatives.first { $0.node.count == 1 && $0.keywords.reference.map(parts.contains) == true }
    }

    /// The parts that describe a container. They are equal for two values of which one may hold the other without end.
    var identity: [Schema] {
        parts.filter { part in
            let keywords: Keywords = part.keywords
            return keywords.describesObject || keywords.describesArray
        }
    }

    /// The types that keywords speak of, which are what an author who left out `type` had in mind.
    var impliedTypes: TypeSet {
        var implied: TypeSet = required.isEmpty ? [] : .object
        for part in parts {
            let keywords: Keywords = part.keywords
            if keywords.describesObject { implied.insert(.object) }
            if keywords.describesArray { implied.insert(.array) }
            if keywords.format != nil || keywords.compiledPattern != nil || keywords.length.least > 0 {
                implied.insert(.string)
            }
            if keywords.integerBits != nil {
                implied.insert(.integer)
            } else if keywords.minimum != nil || keywords.maximum != nil || keywords.multipleOf != nil {
                implied.insert(.number)
            }
        }
        return implied
    }
}

/// What schemas that all apply to one value say between them.
extension [Schema] {
    /// The narrowest range of counts that one keyword of theirs allows.
    package func range(_ keyword: (Keywords) -> CountRange) -> CountRange {
        reduce(into: CountRange()) { range, part in
            let own: CountRange = keyword(part.keywords)
            range.least = Swift.max(range.least, own.least)
            range.most = Swift.min(range.most, own.most)
        }
    }

    /// The one with the shortest `enum` or `const`.
    package var listingPart: Schema? {
        compactMap { part in part.listedCount.map { (part, $0) } }.min { $0.1 < $1.1 }?.0
    }

    /// How many items have a schema for their position.
    package var prefixCount: Int { map(\.keywords.prefixItems.count).max() ?? 0 }
}

extension Keywords {
    var describesObject: Bool {
        !properties.isEmpty || !keyPatterns.isEmpty || additionalProperties != nil || propertyNames != nil
            || propertyCount.least > 0
    }

    var describesArray: Bool { items != nil || !prefixItems.isEmpty || contains != nil || itemCount.least > 0 }
}

extension Schema {
    /// The number of `listedValues`, without making them.
    package var listedCount: Int? { keywords.constant == nil ? keywords.enumeration?.count : 1 }

    /// What the contract shows as values of this schema, best first.
    var examples: [Node] {
        let listed: Node? = node["examples"]
        let named: [Node] = (listed?.members ?? []).compactMap { $0.value["value"] }
        let all: [Node?] = [node["example"]] + (listed?.items ?? []) + named + [node["x-example"], node["default"]]
        return all.compactMap { $0?.kind == .null ? nil : $0 }
    }
}

import StubwrightDocument
import StubwrightSchema

/// All that one value must satisfy once some of its schemas' choices are made.
struct MergedSchema {
    /// A choice that is yet to be made.
    struct Union {
        let owner: Schema
        let branches: [Schema]
        let isExclusive: Bool
    }

    /// The schemas that were added. Between them they imply `parts`.
    var roots: [Schema] = []
    /// Every schema that applies, through `$ref`, `allOf` and the choices.
    var parts: [Schema] = []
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
        parts.reduce((fewest, most)) { range, part in
            let own: CountRange = keyword(part.keywords)
            return (max(range.0, own.least), min(range.1, own.most))
        }
    }

    /// The first of the parts that has this keyword.
    func node(_ keyword: String) -> Node? { parts.lazy.compactMap { $0.node[keyword] }.first }

    /// The values of the shortest `enum` or `const`.
    var listedValues: [Node]? { parts.compactMap(\.listedValues).min { $0.count < $1.count } }

    /// The branches that are among the parts. A subtype that includes its base, union and all, has made the choice.
    func branchesTaken(of union: Union) -> [Schema] {
        union.branches.filter { parts.contains($0.keywords.reference ?? $0) }
    }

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

extension Keywords {
    var describesObject: Bool {
        !properties.isEmpty || !keyPatterns.isEmpty || additionalProperties != nil || propertyNames != nil
            || propertyCount.least > 0
    }

    var describesArray: Bool { items != nil || !prefixItems.isEmpty || contains != nil || itemCount.least > 0 }
}

extension Schema {
    /// What the contract shows as values of this schema, best first.
    var examples: [Node] {
        let listed: Node? = node["examples"]
        let named: [Node] = (listed?.members ?? []).compactMap { $0.value["value"] }
        let all: [Node?] = [node["example"]] + (listed?.items ?? []) + named + [node["x-example"], node["default"]]
        return all.compactMap { $0?.kind == .null ? nil : $0 }
    }
}

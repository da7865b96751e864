import StubwrightDocument

/// One schema's keywords in a form that is the same for every dialect. A `Cursor` here points into the schema's own
/// document: `schema.node.document.node(cursor)` makes it a `Node`.
package struct Keywords {
    package struct Property {
        package let name: Cursor
        /// Nil for a name that only `required` lists.
        package var schema: Schema?
        /// Where it is said to be required.
        package var requirement: Cursor?
    }

    package struct Bound {
        package let number: Number
        /// The number in JSON's spelling.
        package let text: UnsafeBytes
        package let source: Cursor
        package var isExclusive: Bool
    }

    /// What an object must satisfy when it has the property `trigger`.
    package struct Dependency {
        package let trigger: Cursor
        package let names: List<Cursor>
        package let schema: Schema?
    }

    /// Which parts of the evaluator have anything to do.
    struct Work: OptionSet {
        let rawValue: UInt8

        static var values: Work { Work(rawValue: 1) }
        static var applicators: Work { Work(rawValue: 2) }
        /// Defects, `false`, `nullable`, `readOnly`, `writeOnly`, `x-message`, `unevaluated…` and base types.
        static var rare: Work { Work(rawValue: 4) }
    }

    package var types: TypeSet = .any
    var work: Work = []
    /// The kinds of value that have keywords of their own here.
    package var constrainedKinds: TypeSet = []
    /// The schema `false`.
    package var isNever: Bool = false
    package var isNullable: Bool = false
    package var isReadOnly: Bool = false
    package var isWriteOnly: Bool = false
    /// Values are never printed: `writeOnly`, `format: password` or encrypted.
    package var isSecret: Bool = false
    /// The target of a `$ref` that has nothing beside it.
    package var alias: Schema?

    package var format: Format?
    /// 32 or 64, from `format`.
    package var integerBits: Int?
    /// A string of digits would pass, but a server writes a number.
    package var isSentAsNumber: Bool = false
    package var length: CountRange = CountRange()
    var pattern: Unmanaged<Pattern>?

    package var minimum: Bound?
    package var maximum: Bound?
    package var multipleOf: Bound?

    package var constant: Cursor?
    /// The array of `enum`.
    package var enumeration: Cursor?
    /// The `Kind` of each string and number of `enum`, by its text.
    var enumerated: KeyTable = KeyTable()

    package var properties: List<Property> = .empty
    /// Positions in `properties`.
    package var propertyTable: KeyTable = KeyTable()
    var requiredCount: Int = 0
    var declaredCount: Int = 0
    package var patternProperties: List<(pattern: Unmanaged<Pattern>, schema: Schema)> = .empty
    package var additionalProperties: Schema?
    package var unevaluatedProperties: Schema?
    package var propertyNames: Schema?
    package var propertyCount: CountRange = CountRange()
    package var dependencies: List<Dependency> = .empty

    package var prefixItems: List<Schema> = .empty
    /// For the items after `prefixItems`.
    package var items: Schema?
    package var unevaluatedItems: Schema?
    package var itemCount: CountRange = CountRange()
    package var hasUniqueItems: Bool = false
    package var contains: Schema?
    package var containsCount: CountRange = CountRange(least: 1)

    package var reference: Schema?
    /// Where `$dynamicRef` leads unless the dynamic scope has the anchor too.
    package var dynamicReference: (fallback: Schema, anchor: UnsafeBytes?)?
    package var allOf: List<Schema> = .empty
    package var anyOf: List<Schema>?
    package var oneOf: List<Schema>?
    package var not: Schema?
    package var condition: Schema?
    package var then: Schema?
    package var otherwise: Schema?
    /// The `propertyName` of `discriminator`.
    var discriminatingProperty: Cursor?

    /// The text of `x-message`.
    package var message: Cursor?
    /// The object of `x-encrypted`.
    package var encryption: Cursor?
    var defect: Unmanaged<Defect>?
    /// The schema's resource, if that has dynamic anchors.
    var scope: Unmanaged<Resource>?
}

/// A least and a most, which a contract may well state the wrong way round, as `ClosedRange` cannot.
package struct CountRange: Equatable {
    package var least: Int = 0
    package var most: Int = .max

    package init(least: Int = 0, most: Int = .max) {
        self.least = least
        self.most = most
    }

    @inline(__always)
    package func contains(_ count: Int) -> Bool { count >= least && count <= most }
}

extension Keywords {
    /// The regular expression of `pattern`.
    package var compiledPattern: Pattern? { pattern?.takeUnretainedValue() }

    /// The regular expressions of `patternProperties`.
    package var keyPatterns: [Pattern] { patternProperties.map { $0.pattern.takeUnretainedValue() } }

    package func property(named name: UnsafeBytes) -> Property? { propertyTable[name].map { properties[$0] } }

    /// Whether a key that `properties` does not name can matter.
    var looksAtEveryKey: Bool { !patternProperties.isEmpty || additionalProperties != nil || propertyNames != nil }

    /// A discriminator with no union beside it belongs to a base type, which its subtypes include with `allOf`.
    var isBase: Bool { discriminatingProperty != nil && oneOf == nil && anyOf == nil }

    /// The schemas that always apply to the same value.
    package var conjunctions: [Schema] { [reference, dynamicReference?.fallback].compactMap { $0 } + allOf }

    /// The schemas that may apply to the same value.
    package var alternatives: [Schema] {
        Array(anyOf ?? .empty) + (oneOf ?? .empty) + [then, otherwise].compactMap { $0 }
            + dependencies.compactMap(\.schema)
    }

    /// Every schema that evaluation can go on to.
    package var subschemas: [Schema] {
        var all: [Schema] = conjunctions + alternatives + prefixItems
        all += properties.compactMap(\.schema) + patternProperties.map(\.schema)
        all += [not, condition, additionalProperties, unevaluatedProperties, propertyNames].compactMap { $0 }
        return all + [items, unevaluatedItems, contains].compactMap { $0 }
    }
}

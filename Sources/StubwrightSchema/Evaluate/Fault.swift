import StubwrightDocument

/// A keyword that a value broke. Words, paths and line numbers are added later, and only to those that are shown.
struct Fault {
    enum Kind {
        case never
        case type(TypeSet)
        case constant, enumeration
        /// The `const` and `enum` values of several branches together.
        case tags([Allowed])
        case length, pattern, format, minimum, maximum, multipleOf
        case itemCount, extraItem
        case repeatedItem(first: Cursor)
        case contains(found: Int)
        case propertyCount
        case missing(name: Cursor, requirement: Cursor)
        case missingDependent(name: Cursor, trigger: Cursor)
        case extraProperty(key: Cursor)
        case propertyName(key: Cursor)
        case noBranch(Keyword)
        case severalBranches([Schema])
        case not
        /// What was found inside a string: in its plaintext, or in its JSON.
        case nested([Finding])
    }

    enum Allowed: Hashable {
        case one(Node)
        case any(of: Node)

        var values: [Node] {
            switch self {
            case .one(let value): [value]
            case .any(let list): list.items
            }
        }
    }

    let kind: Kind
    let schema: Schema
    let value: Cursor
    /// The schema whose `x-message` words this fault, and the value that it was applied to.
    var wording: Evaluation.Step?
    /// The innermost branch of a union that was chosen as the closest.
    var branch: Schema?

    /// The values that would do, if this fault is that the value is none of them.
    var wantedValues: [Allowed]? {
        switch kind {
        case .constant: schema.compiled.pointee.constant.map { [.one(schema.node.document.node($0))] }
        case .enumeration: schema.compiled.pointee.enumeration.map { [.any(of: schema.node.document.node($0))] }
        case .tags(let allowed): allowed
        default: nil
        }
    }

    /// Whether the value misses one that picks a branch.
    var isTag: Bool {
        switch kind {
        case .constant, .tags: true
        case .enumeration: schema.compiled.pointee.enumeration?.count == 1
        default: false
        }
    }

    /// What is counted, if this fault is that it is out of its range.
    var tally: (count: Int, range: CountRange)? {
        switch kind {
        case .length: (value.text.codePointCount, schema.compiled.pointee.length)
        case .itemCount: (value.count, schema.compiled.pointee.itemCount)
        case .propertyCount: (value.count, schema.compiled.pointee.propertyCount)
        case .contains(let found): (found, schema.compiled.pointee.containsCount)
        default: nil
        }
    }

    var isTooFew: Bool { tally.map { $0.count < $0.range.least } ?? false }

    /// Nested findings have rules of their own.
    var rule: Rule {
        switch kind {
        case .never, .nested: .falseSchema
        case .type: .type
        case .constant: .const
        case .enumeration, .tags: .enum
        case .length: isTooFew ? .minLength : .maxLength
        case .pattern: .pattern
        case .format: .format
        case .minimum: .minimum
        case .maximum: .maximum
        case .multipleOf: .multipleOf
        case .itemCount: isTooFew ? .minItems : .maxItems
        case .extraItem: .additionalItems
        case .repeatedItem: .uniqueItems
        case .contains: .contains
        case .propertyCount: isTooFew ? .minProperties : .maxProperties
        case .missing: .required
        case .missingDependent: .dependentRequired
        case .extraProperty: .additionalProperties
        case .propertyName: .propertyNames
        case .noBranch(let keyword): keyword == .oneOf ? .oneOf : .anyOf
        case .severalBranches: .oneOf
        case .not: .not
        }
    }
}

/// Something about a value that passed, which may deserve a finding all the same.
struct Remark {
    enum Kind {
        /// `readOnly` in a request, or `writeOnly` in a response.
        case wrongDirection
        /// The schema has a say in which keys the object declares.
        case describesObject
        case relativeURI
        case overlap([Schema])
        /// The discriminator of a base type names a subtype that is not being applied.
        case subtype(Schema)
        case mismatch(named: Schema, matched: Schema)
        /// What was found inside a string: in its plaintext, or in its JSON.
        case nested([Finding])
    }

    let kind: Kind
    let schema: Schema
    let value: Cursor
}

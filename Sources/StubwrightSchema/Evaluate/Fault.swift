import StubwrightDocument

/// A keyword that a value broke. Words, paths and line numbers are added later, and only to those that are shown.
struct Fault {
    enum Kind {
        case never
        case type(TypeSet)
        /// `const`, `enum`, or those of several branches together. A tag is a value that picks a branch.
        case values([Allowed], isTag: Bool)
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

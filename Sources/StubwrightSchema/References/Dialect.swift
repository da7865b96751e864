import StubwrightDocument

/// The edition of JSON Schema that a schema is written in.
package enum Dialect: Sendable {
    case draft4, draft6, draft7, draft2019, draft2020
    case swagger2, openAPI30
    /// OpenAPI 3.1 and later.
    case openAPI31

    /// The dialect that a `$schema` or `jsonSchemaDialect` names, if it is a standard one.
    init?(metaSchema uri: String) {
        let names: [(String, Dialect)] = [
            ("json-schema.org/draft-04/", .draft4), ("json-schema.org/draft-06/", .draft6),
            ("json-schema.org/draft-07/", .draft7), ("json-schema.org/draft/2019-09/schema", .draft2019),
            ("json-schema.org/draft/2020-12/schema", .draft2020), ("spec.openapis.org/oas/3.", .openAPI31),
        ]
        guard let match = names.first(where: { uri.contains(substring: $0.0) }) else { return nil }
        self = match.1
    }

    package var isOpenAPI: Bool { self == .swagger2 || self == .openAPI30 || self == .openAPI31 }

    /// Before 2019, a `$ref` stands for its whole object.
    package var ignoresReferenceSiblings: Bool { self != .draft2019 && self != .draft2020 && self != .openAPI31 }

    /// The keyword that gives a schema a URI.
    var identifierKeyword: String? {
        switch self {
        case .swagger2, .openAPI30: nil
        case .draft4: "id"
        default: "$id"
        }
    }

    /// The year by which a keyword must have appeared to apply. In a contract they all apply: an author who writes
    /// `const` in 3.0 means it.
    package var year: Int {
        switch self {
        case .draft4: 2013
        case .draft6: 2017
        case .draft7: 2018
        case .draft2019: 2019
        default: 2020
        }
    }
}

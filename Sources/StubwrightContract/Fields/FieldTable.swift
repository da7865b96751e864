import StubwrightDocument
import StubwrightSchema

/// The fields of each object, from the Swagger 2.0 and OpenAPI 3.0 to 3.2 specifications. The commonest come first.
extension ObjectType {
    func fields(in version: Contract.Version?) -> [Field] {
        switch self {
        case .schema: Self.schemaFields
        case .contract: Self.contractFields
        case .components: Self.componentsFields
        case .pathItem: Self.pathItemFields
        case .operation: Self.operationFields
        case .parameter: version == .swagger2 ? Self.swaggerParameterFields : Self.parameterFields
        case .header: version == .swagger2 ? Self.swaggerHeaderFields : Self.headerFields
        case .requestBody: Self.requestBodyFields
        case .mediaType: Self.mediaTypeFields
        case .encoding: Self.encodingFields
        case .responses: Self.responsesFields
        case .response: Self.responseFields
        case .securityScheme: Self.securitySchemeFields
        case .server:
            [Field("url", .text), Field("variables", .map(.serverVariable)), .prose("description"), .prose("name")]
        case .serverVariable: [Field("default", .scalar), Field("enum", .list(of: .scalar)), .prose("description")]
        case .discriminator:
            [Field("propertyName", .text), Field("mapping", .map(of: .text)), Field("defaultMapping", .text)]
        case .info:
            [
                .prose("title"), .prose("summary"), .prose("description"), .prose("termsOfService"), .prose("version"),
                .prose("contact", .one(.contact)), .prose("license", .one(.license)),
            ]
        case .contact: [.prose("name"), .prose("url"), .prose("email")]
        case .license: [.prose("name"), .prose("identifier"), .prose("url")]
        case .externalDocs: [.prose("description"), .prose("url")]
        case .example:
            [
                .prose("value", .data), .prose("summary"), .prose("description"), .prose("dataValue", .data),
                .prose("serializedValue"), .prose("externalValue"),
            ]
        case .link:
            [
                .prose("operationRef"), .prose("operationId"), .prose("parameters", .data),
                .prose("requestBody", .data), .prose("description"), .prose("server", .one(.server)),
            ]
        case .tag:
            [
                .prose("name"), .prose("description"), .prose("summary"), .prose("parent"), .prose("kind"),
                .prose("externalDocs", .one(.externalDocs)),
            ]
        case .xml:
            [
                .prose("name"), .prose("namespace"), .prose("prefix"), .prose("nodeType"), .prose("attribute", .flag),
                .prose("wrapped", .flag),
            ]
        case .flows:
            ["implicit", "password", "clientCredentials", "authorizationCode", "deviceAuthorization"].map {
                .prose($0, .one(.flow))
            }
        case .flow:
            [
                .prose("authorizationUrl"), .prose("deviceAuthorizationUrl"), .prose("tokenUrl"), .prose("refreshUrl"),
                .prose("scopes", .map(of: .scalar)),
            ]
        // `EncryptedDeclaration` reads the rest, and refuses a key that it does not know.
        case .encryption: [Field("plaintext", .one(.schema))]
        case .paths, .content, .callback, .requirement: []
        }
    }

    /// The shape under a key that is no fixed field, such as a path or a status. Nil if the object has no such key.
    func shape(ofEntry name: UnsafeBytes) -> Shape? {
        switch self {
        case .paths, .callback: name.isExtension ? nil : .one(.pathItem)
        case .responses: ResponseKey(name.string) == nil ? nil : .one(.response)
        case .content: name.contains(UInt8(ascii: "/")) ? .one(.mediaType) : nil
        case .pathItem: OperationReader.methods.contains(name.string.lowercased()) ? .one(.operation) : nil
        case .requirement, .encryption: .data
        default: nil
        }
    }

    /// The field without which the object says nothing.
    var essentialField: StaticString? {
        switch self {
        case .server: "url"
        case .securityScheme: "type"
        case .discriminator: "propertyName"
        default: nil
        }
    }

    private static let contractFields: [Field] =
        [
            Field("openapi", .scalar, in: .openAPI3), Field("swagger", .scalar, in: .swagger),
            .prose("info", .one(.info)),
            Field("paths", .one(.paths)), Field("webhooks", .one(.paths)), Field("security", .list(.requirement)),
            .prose("tags", .list(.tag)), .prose("externalDocs", .one(.externalDocs)), .prose("$schema"),
            Field("servers", .list(.server), in: .openAPI3), Field("components", .one(.components), in: .openAPI3),
            Field("jsonSchemaDialect", .text, in: .since31), Field("$self", .text, in: .since31),
            Field("host", .text, in: .swagger), Field("basePath", .text, in: .swagger),
            Field("definitions", .map(.schema), in: .swagger), Field("parameters", .map(.parameter), in: .swagger),
            Field("responses", .map(.response), in: .swagger),
            Field("securityDefinitions", .map(.securityScheme), in: .swagger),
        ] + swaggerMessageFields

    private static let swaggerMessageFields: [Field] = [
        Field("schemes", .list(of: .word(.urlScheme)), in: .swagger), Field("consumes", .list(of: .text), in: .swagger),
        Field("produces", .list(of: .text), in: .swagger),
    ]

    private static let componentsFields: [Field] = [
        Field("schemas", .map(.schema)), Field("responses", .map(.response)), Field("parameters", .map(.parameter)),
        Field("requestBodies", .map(.requestBody)), Field("headers", .map(.header)),
        Field("securitySchemes", .map(.securityScheme)), Field("pathItems", .map(.pathItem)),
        Field("mediaTypes", .map(.mediaType)), .prose("examples", .map(.example)), .prose("links", .map(.link)),
        .prose("callbacks", .map(.callback)),
    ]

    private static let pathItemFields: [Field] =
        ["get", "post", "put", "delete", "patch", "options", "head", "trace", "query"].map {
            Field($0, .one(.operation))
        } + [
            Field("parameters", .list(.parameter)), Field("servers", .list(.server), in: .openAPI3),
            Field("additionalOperations", .map(.operation)), .prose("summary"), .prose("description"),
        ]

    private static let operationFields: [Field] =
        [
            Field("responses", .one(.responses)), Field("operationId", .scalar), .prose("description"),
            .prose("summary"),
            .prose("tags", .list(of: .scalar)), Field("parameters", .list(.parameter)),
            Field("requestBody", .one(.requestBody), in: .openAPI3), Field("security", .list(.requirement)),
            Field("servers", .list(.server), in: .openAPI3), .prose("deprecated", .flag),
            .prose("externalDocs", .one(.externalDocs)), .prose("callbacks", .map(.callback)),
        ] + swaggerMessageFields

    private static let headerFields: [Field] = [
        .prose("description"), Field("required", .flag), Field("schema", .one(.schema)),
        Field("style", .word(.style), in: .openAPI3), Field("explode", .flag, in: .openAPI3),
        Field("content", .one(.content), in: .openAPI3), Field("allowEmptyValue", .flag), Field("allowReserved", .flag),
        .prose("deprecated", .flag), .prose("example", .data), .prose("examples", .map(.example)),
    ]

    private static let parameterFields: [Field] =
        [Field("name", .scalar), Field("in", .word(.place))] + headerFields + [Field("x-multi-segment", .flag)]

    /// In Swagger 2.0, a header, and a parameter outside the body, is its own schema.
    private static let swaggerHeaderFields: [Field] = headerFields + schemaFields
    private static let swaggerParameterFields: [Field] = parameterFields + schemaFields

    private static let requestBodyFields: [Field] = [
        Field("content", .one(.content)), Field("required", .flag), .prose("description"),
    ]

    private static let partFields: [Field] = [
        Field("encoding", .map(.encoding)), Field("prefixEncoding", .list(.encoding)),
        Field("itemEncoding", .one(.encoding)),
    ]

    private static let mediaTypeFields: [Field] =
        [
            Field("schema", .one(.schema)), .prose("example", .data), .prose("examples", .map(.example)),
            Field("itemSchema", .one(.schema)), .prose("description"),
        ] + partFields

    private static let encodingFields: [Field] =
        [
            Field("style", .word(.style)), Field("explode", .flag), Field("contentType", .text),
            Field("headers", .map(.header)), Field("allowReserved", .flag),
        ] + partFields

    private static let responsesFields: [Field] = [Field("default", .one(.response))]

    private static let responseFields: [Field] = [
        .prose("description"), Field("content", .one(.content), in: .openAPI3), Field("headers", .map(.header)),
        Field("schema", .one(.schema), in: .swagger), Field("examples", .map(of: .data), in: .swagger),
        .prose("links", .map(.link)), .prose("summary"),
    ]

    private static let securitySchemeFields: [Field] = [
        Field("type", .word(.schemeType)), Field("name", .text), Field("in", .word(.keyPlace)), Field("scheme", .text),
        .prose("description"), .prose("bearerFormat"), .prose("flows", .one(.flows)), .prose("openIdConnectUrl"),
        .prose("oauth2MetadataUrl"), .prose("deprecated", .flag), .prose("flow"), .prose("authorizationUrl"),
        .prose("tokenUrl"), .prose("scopes", .map(of: .scalar)),
    ]

    /// Every draft's keywords. `Keyword.year` says which of them a plain JSON Schema has.
    private static let schemaFields: [Field] = [
        Field("type", .text), .prose("description"), Field("$ref", .text),
        Field("properties", .map(.schema), for: .object), Field("maxLength", .number, for: .string), .prose("title"),
        Field("enum", .list(of: .data)), Field("required", .list(of: .text), for: .object),
        Field("nullable", .flag, in: .openAPI30 ... .openAPI30), Field("items", .one(.schema), for: .array),
        Field("anyOf", .list(.schema)), Field("format", .text), .prose("example", .data), .prose("default", .data),
        Field("additionalProperties", .one(.schema), for: .object), Field("oneOf", .list(.schema)),
        Field("allOf", .list(.schema)), Field("const", .data), Field("pattern", .text, for: .string),
        Field("minLength", .number, for: .string), Field("minimum", .number, for: .number),
        Field("maximum", .number, for: .number), Field("exclusiveMinimum", .data, for: .number),
        Field("exclusiveMaximum", .data, for: .number), Field("multipleOf", .number, for: .number),
        Field("minItems", .number, for: .array), Field("maxItems", .number, for: .array),
        Field("uniqueItems", .flag, for: .array), Field("prefixItems", .list(.schema), for: .array),
        Field("additionalItems", .one(.schema), for: .array), Field("unevaluatedItems", .one(.schema), for: .array),
        Field("contains", .one(.schema), for: .array), Field("minContains", .number, for: .array),
        Field("maxContains", .number, for: .array), Field("patternProperties", .map(.schema), for: .object),
        Field("unevaluatedProperties", .one(.schema), for: .object),
        Field("propertyNames", .one(.schema), for: .object),
        Field("minProperties", .number, for: .object), Field("maxProperties", .number, for: .object),
        Field("dependencies", .map(.schema), for: .object), Field("dependentRequired", .map(of: .data), for: .object),
        Field("dependentSchemas", .map(.schema), for: .object), Field("not", .one(.schema)), Field("if", .one(.schema)),
        Field("then", .one(.schema)), Field("else", .one(.schema)), Field("readOnly", .flag), Field("writeOnly", .flag),
        Field("discriminator", .one(.discriminator), in: .anyContract),
        Field("collectionFormat", .word(.collectionFormat), in: .swagger), Field("x-nullable", .flag, in: .swagger),
        Field("x-message", .text), Field("x-encrypted", .one(.encryption)), Field("x-discriminator-value", .scalar),
        Field("x-multi-segment", .flag),
        Field("$dynamicRef", .text), Field("$recursiveRef", .text), .prose("$defs", .map(.schema)),
        .prose("definitions", .map(.schema)), .prose("contentSchema", .one(.schema)), .prose("contentEncoding"),
        .prose("contentMediaType"), .prose("examples", .data), .prose("deprecated", .flag), .prose("$comment"),
        .prose("xml", .one(.xml)), .prose("externalDocs", .one(.externalDocs)), .prose("$schema"), .prose("$id"),
        .prose("id"), .prose("$anchor"), .prose("$dynamicAnchor"), .prose("$recursiveAnchor", .flag),
        .prose("$vocabulary", .data),
    ].map { (row: Field) -> Field in
        var field: Field = row
        field.keyword = Keyword(rawValue: row.name.description)
        return field
    }
}

extension UnsafeBytes {
    /// Whether this key is an `x-` extension.
    var isExtension: Bool { count >= 2 && self[0] == "x" && self[1] == "-" }
}

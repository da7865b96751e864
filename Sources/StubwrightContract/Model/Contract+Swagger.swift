import StubwrightDocument
import StubwrightHTTP

/// Swagger 2.0 describes a request body with parameters.
extension Contract {
    func swaggerRequestBody(of operation: APIOperation) throws(Finding) -> BodyDeclaration? {
        let parameters: [Node] = try parameters(of: operation)
        let consumed: [MediaType]? = swaggerMediaTypes("consumes", of: operation)
        if let body = parameters.first(where: { $0["in"]?.string == "body" }) {
            return BodyDeclaration(
                node: body,
                contents: (consumed ?? [.json, .any]).map {
                    MediaContent(mediaType: $0, node: body, schema: body["schema"])
                },
                isRequired: body["required"]?.bool == true)
        }
        let fields: [Node] = parameters.filter { $0["in"]?.string == "formData" }
        guard !fields.isEmpty else { return nil }
        let schema: Node = try Self.formSchema(of: fields, at: operation.location)
        var types: [MediaType] = (consumed ?? []).filter { $0.format == .form || $0.format == .multipart }
        if types.isEmpty { types = [MediaType("application/x-www-form-urlencoded"), MediaType("multipart/form-data")] }
        return BodyDeclaration(
            node: operation.node,
            contents: types.map { MediaContent(mediaType: $0, node: operation.node, schema: schema) },
            isRequired: fields.contains { $0["required"]?.bool == true })
    }

    func swaggerMediaTypes(_ keyword: String, of operation: APIOperation) -> [MediaType]? {
        guard let list = operation.node[keyword] ?? root[keyword] else { return nil }
        let types: [MediaType] = (list.kind == .array ? list.items : [list]).compactMap(\.string).map(MediaType.init)
        return types.isEmpty ? nil : types
    }

    /// An object whose properties are the parameters themselves: each reads as a schema, `required: true` included.
    private static func formSchema(of fields: [Node], at location: Location) throws(Finding) -> Node {
        let builder = DocumentBuilder(source: location.source ?? Source(path: location.path, text: ""))
        try builder.begin(.object, at: location.offset)
        for word in ["type", "object", "properties"] { builder.string(word, at: location.offset) }
        try builder.begin(.object, at: location.offset)
        for field in fields {
            builder.string(field["name"]?.scalarText ?? "", at: location.offset)
            try builder.copy(field)
        }
        return builder.finish().root
    }
}

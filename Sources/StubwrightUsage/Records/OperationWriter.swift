import StubwrightContract
import StubwrightDocument
import StubwrightSchema

extension UsageRecord {
    /// The whole operation with all that it refers to, so that the folder needs no contract beside it.
    package init(describing operation: APIOperation, in contract: Contract) throws(Finding) {
        let content: Result<JSON, Finding> = DeepStack.run {
            Result { () throws(Finding) -> JSON in try OperationWriter(operation, in: contract).json() }
        }
        self.init(.operation, of: operation, in: contract, content: try content.get())
    }
}

/// Writes one operation as OpenAPI 3.1 or 3.2 has it, without prose and examples.
private struct OperationWriter {
    private static let layoutFields: [String] = [
        "style", "explode", "allowReserved", "allowEmptyValue", "x-multi-segment", "x-ms-skip-url-encoding",
    ]

    private let operation: APIOperation
    private let contract: Contract
    private let schemas: SchemaWriter

    init(_ operation: APIOperation, in contract: Contract) {
        self.operation = operation
        self.contract = contract
        schemas = SchemaWriter(contract)
    }

    private var isSwagger: Bool { contract.version == .swagger2 }

    func json() throws(Finding) -> JSON {
        var own: JSON = copy(["operationId", "deprecated"], of: operation.node)
        own["servers"] = (operation.node["servers"] ?? operation.pathItem["servers"]).map { JSON($0) }
        own["security"] = Security(contract).requirements(of: operation).map { JSON($0) }
        var parameters: [JSON] = []
        for parameter in try contract.parameters(of: operation).compactMap({ Parameter($0, in: contract) }) {
            let head: JSON = ["name": .string(parameter.name), "in": .string(parameter.place.rawValue)]
            let value: JSON = try json(ofParameter: parameter.node, isNamed: parameter.place == .query)
            parameters.append(.object(head.members + value.members))
        }
        own["parameters"] = .array(parameters)
        if let body = try contract.requestBody(of: operation) {
            own["requestBody"] = ["required": .boolean(body.isRequired), "content": try json(of: body.contents)]
        }
        var responses: JSON = [:]
        for response in try contract.responses(of: operation) {
            let body: BodyDeclaration = try contract.body(of: response, in: operation)
            var json: JSON = ["description": "As the contract has it."]
            json["headers"] = try headers(of: body.node)
            json["content"] = body.contents.isEmpty ? nil : try self.json(of: body.contents)
            responses[response.key.text] = json
        }
        own["responses"] = responses
        var json: JSON = ["openapi": contract.version == .openAPI32 ? "3.2.0" : "3.1.0"]
        json["servers"] = servers
        json["operation"] = own
        json["schemas"] = schemas.components()
        json["securitySchemes"] = try securitySchemes()
        if let defect = schemas.defect { throw defect }
        return json
    }

    private func copy(_ names: [String], of node: Node) -> JSON {
        .object(names.compactMap { name in node[name].map { JSON.Member(name, JSON($0)) } })
    }

    private var servers: JSON? {
        guard isSwagger else { return contract.root["servers"].map { JSON($0) } }
        guard contract.root["host"] ?? contract.root["basePath"] != nil else { return nil }
        let url: String = Router(contract).baseURLs.first ?? ""
        return [["url": .string(url.isEmpty ? "/" : url)]]
    }

    /// A parameter without its name and place, or a header.
    private func json(ofParameter node: Node, isNamed: Bool) throws(Finding) -> JSON {
        var json: JSON = copy(["required"] + Self.layoutFields, of: node)
        if isSwagger, isNamed, node["type"]?.string == "array" {
            json = .object(json.members + style(of: node).members)
        }
        let contents: [MediaContent] = try contract.contents(of: node)
        json["content"] = contents.isEmpty ? nil : try self.json(of: contents)
        if contents.isEmpty {
            json["schema"] = (node["schema"] ?? (isSwagger ? node : nil)).map(schemas.json(at:)) ?? [:]
        }
        return json
    }

    /// What stands for Swagger 2.0's `collectionFormat` in a query or a form.
    private func style(of node: Node) -> JSON {
        let format: String = node["collectionFormat"]?.string ?? ""
        let style: String = ["ssv": "spaceDelimited", "pipes": "pipeDelimited"][format] ?? "form"
        return ["style": .string(style), "explode": .boolean(format == "multi")]
    }

    private func headers(of owner: Node) throws(Finding) -> JSON? {
        guard let written = owner["headers"] else { return nil }
        var headers: JSON = [:]
        for member in try contract.resolve(written).members {
            headers[member.name] = try json(ofParameter: try contract.resolve(member.value), isNamed: false)
        }
        return headers
    }

    private func json(of contents: [MediaContent]) throws(Finding) -> JSON {
        var all: JSON = [:]
        for content in contents {
            var json: JSON = [:]
            json["schema"] = content.schema.map(schemas.json(at:))
            json["itemSchema"] = content.itemSchema.map(schemas.json(at:))
            var encoding: JSON = [:]
            for member in content.node["encoding"]?.members ?? [] {
                var entry: JSON = copy(["contentType"] + Self.layoutFields, of: member.value)
                entry["headers"] = try headers(of: member.value)
                encoding[member.name] = entry
            }
            for field in isSwagger && content.node == operation.node ? content.schema?["properties"]?.members ?? [] : []
            where field.value["type"]?.string == "array" {
                encoding[field.name] = style(of: field.value)
            }
            json["encoding"] = encoding == [:] ? nil : encoding
            all[content.mediaType.text] = json
        }
        return all
    }

    private func securitySchemes() throws(Finding) -> JSON {
        var all: JSON = [:]
        for member in contract.securitySchemeDeclarations {
            let node: Node = try contract.resolve(member.value)
            var scheme: JSON = copy(["type", "name", "in", "scheme", "openIdConnectUrl"], of: node)
            if scheme["type"] == "basic" { scheme = ["type": "http", "scheme": "basic"] }
            // Generated stubs do not carry the flows.
            if scheme["type"] == "oauth2" { scheme["flows"] = [:] }
            all[member.name] = scheme
        }
        return all
    }
}

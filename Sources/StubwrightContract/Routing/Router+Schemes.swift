import StubwrightDocument
import StubwrightHTTP

extension Contract {
    /// The entries of `securitySchemes`, or of Swagger 2.0's `securityDefinitions`, not yet followed.
    package var securitySchemeDeclarations: [Node.Member] { Security.declarations(in: registry, version: version) }
}

extension Router {
    /// The security schemes whose credentials a request shows.
    package func schemes(carriedBy request: HTTPRequest) -> [String] {
        let text = MessageText(request)
        let url = URLParts(request.url)
        return securitySchemeNames.filter { name in
            let demand: JSON = ["security": [.object([JSON.Member(name, [])])]]
            guard security.schemes[name] != .unseen, let node = try? demand.document().root else { return false }
            let operation = APIOperation(method: request.method, path: "", operationID: nil, node: node, pathItem: node)
            return security.findings(for: operation, request: text, url: url).isEmpty
        }
    }
}

import StubwrightDocument
import StubwrightHTTP

extension Contract {
    /// The entries of `securitySchemes`, or of Swagger 2.0's `securityDefinitions`, not yet followed.
    package var securitySchemeDeclarations: [Node.Member] {
        Security.declarations(in: registry, version: version)?.members ?? []
    }
}

extension Router {
    /// The security schemes whose credentials a request shows.
    package func schemes(carriedBy request: HTTPRequest) -> [String] {
        let text = MessageText(request)
        let url = URLParts(request.url)
        return securitySchemeNames.filter { name in
            security.schemes[name].map { $0 != .unseen && Security.carries($0, text, url) } ?? false
        }
    }
}

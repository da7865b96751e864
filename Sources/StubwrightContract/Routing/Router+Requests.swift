import StubwrightDocument
import StubwrightHTTP

/// The reverse of routing: the request that calls an operation.
extension Router {
    /// The operation's parameters, other than its body.
    package func parameters(of operation: APIOperation) throws(Finding) -> [Parameter] {
        try contract.parameters(of: operation).compactMap { Parameter($0, in: contract) }
    }

    /// Where the operation is served: this router's base URL, else its first server with variables at their defaults.
    /// Relative, or empty, where the contract names no host.
    package func baseURL(of operation: APIOperation) -> String {
        let own: [Server] = Self.servers(from: Self.serverList(of: operation, in: contract), in: contract)
        let url: String = (baseURL.map { Server($0) } ?? own[0]).url
        return url.utf8.starts(with: "//".utf8) ? "https:" + url : url
    }

    /// A request without a body, from values by parameter name. Only a path variable must have a value: whether the
    /// request is complete is for `check` to say.
    package func request(for operation: APIOperation, values: [String: JSON]) throws(Finding) -> HTTPRequest {
        let parameters: [Parameter] = try parameters(of: operation)
        let template = PathTemplate(operation.path)
        func texts(in places: Parameter.Place...) -> [(name: String, text: String)] {
            parameters.filter { places.contains($0.place) }.compactMap { parameter in
                values[parameter.name].map { (parameter.name, parameter.text(of: $0)) }
            }
        }
        let path: String = try Template(template.path.percentEncoded(keeping: "/{}%:@!$&'()*+,;=")).filled {
            escapedName throws(Finding) in
            let name: String = escapedName.percentDecoded
            let declared: Parameter? = parameters.first { $0.place == .path && $0.name == name }
            let parameter: Parameter = declared ?? Parameter(name, .path, operation.node, in: contract)
            guard let text = values[name].map(parameter.text), !text.isEmpty else {
                throw Finding(
                    .missingParameter, "\(operation.title) needs a value for \(parameter.title)",
                    at: parameter.node.location)
            }
            // Clients resolve these two away, which would call another path.
            return text == "." || text == ".." ? text.map { _ in "%2E" }.joined() : text
        }
        let given: [(name: String, text: String)] = texts(in: .query, .querystring)
        let demanded: [String] = template.demands.filter { demand in !given.contains { $0.name == demand.name } }
            .map { $0.name.percentEncoded() + ($0.value.map { "=" + $0.percentEncoded() } ?? "") }
        let query: String = (demanded + given.map(\.text)).filter { !$0.isEmpty }.joined(separator: "&")
        var headers: [HTTPHeaders.Field] = texts(in: .header).map { HTTPHeaders.Field($0.name, $0.text) }
        let cookies: String = texts(in: .cookie).map(\.text).joined(separator: "; ")
        if !cookies.isEmpty { headers.append(HTTPHeaders.Field("Cookie", cookies)) }
        if let broken = headers.first(where: { $0.value.utf8.contains { $0 < 0x20 && $0 != "\t" } }) {
            throw Finding(
                .invalidParameter, "the header \(broken.name.quoted) cannot hold a line break or a control character",
                at: operation.location)
        }
        return HTTPRequest(
            method: operation.method,
            url: baseURL(of: operation) + path + (query.isEmpty ? "" : "?" + query), headers: HTTPHeaders(headers))
    }
}

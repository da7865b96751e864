import StubwrightDocument
import StubwrightHTTP

/// The reverse of routing: the request that calls an operation.
extension Router {
    private static let pathCharacters: String = ":@!$&'()*+,;="

    /// The operation's parameters, other than its body.
    package func parameters(of operation: APIOperation) throws(Finding) -> [Parameter] {
        try contract.memos.parameters.value(for: operation.place) {
            Result { () throws(Finding) -> [Parameter] in
                try contract.parameters(of: operation).compactMap { Parameter($0, in: contract) }
            }
        }.get()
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
        let template = PathTemplate(of: operation, in: contract)
        func texts(in places: Parameter.Place...) -> [(name: String, text: String)] {
            parameters.filter { places.contains($0.place) }.compactMap { parameter in
                values[parameter.name].map { (parameter.name, parameter.text(of: $0)) }
            }
        }
        var path = ""
        for segment in template.segments {
            var text: String = "/" + segment.literals[0].percentEncoded(keeping: Self.pathCharacters)
            for (variable, literal) in zip(segment.variables, segment.literals.dropFirst()) {
                let parameter: Parameter =
                    parameters.first { $0.place == .path && template.variable(forParameter: $0.name) == variable }
                    ?? Parameter(variable.name, .path, operation.node, in: contract)
                let value: String = (values[parameter.name] ?? values[variable.name]).map(parameter.text) ?? ""
                guard !value.isEmpty || segment.reach.lowerBound == 0 else {
                    throw Finding(
                        .missingParameter, "\(operation.title) needs a value for \(parameter.title)",
                        at: parameter.node.location
                    ).with(subject: "path \(parameter.name)")
                }
                let spans: Bool = segment.reach.upperBound > 1 && variable.values != .segment
                // Clients resolve `.` and `..` away, which would call another path.
                text += (spans ? value.replacing(each: "%2F", with: "/") : value).split(atEach: "/")
                    .map { $0 == "." || $0 == ".." ? $0.map { _ in "%2E" }.joined() : $0 }.joined(separator: "/")
                text += literal.percentEncoded(keeping: Self.pathCharacters)
            }
            if text != "/" || segment.variables.isEmpty { path += text }
        }
        if path.isEmpty { path = "/" }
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

import StubwrightDocument
import StubwrightHTTP

/// Putting credentials into a request, where the contract's security schemes want them.
extension Router {
    package var securitySchemeNames: [String] { security.schemes.keys.filter { !$0.hasPrefix("#") }.sorted() }

    /// Each set of schemes that would satisfy the operation.
    package func securityRequirements(of operation: APIOperation) -> [[String]] {
        security.requirements(of: operation)?.items.map { $0.members.map(\.name) } ?? []
    }

    /// Whether a request would meet the operation's `security`, had it the headers that its recorder may have dropped.
    func mayHaveBeenAuthorized(_ request: MessageText, url: URLParts, for operation: APIOperation) -> Bool {
        guard request.recording.droppedHeaders != .none else { return false }
        return securityRequirements(of: operation).contains { schemes in
            var restored = HTTPRequest(method: operation.method, url: "")
            for scheme in schemes { authorize(&restored, scheme: scheme, secret: Placeholder.word) }
            restored.headers.fields =
                request.headers.map { HTTPHeaders.Field($0.name, $0.value.text) }
                + restored.headers.fields.filter { request.recording.mayHaveDropped(header: $0.name) }
            return security.findings(for: operation, request: MessageText(restored), url: url).isEmpty
        }
    }

    /// For the Basic scheme, `secret` is `user:password`.
    package func authorize(_ request: inout HTTPRequest, scheme: String, secret: String) {
        func set(_ name: String, _ value: String) { request.headers.merge([name: value]) }
        switch security.schemes[scheme] {
        case .key(let name, .header): set(name, secret)
        case .key(let name, .cookie):
            set("Cookie", (request.headers["Cookie"].map { $0 + "; " } ?? "") + "\(name)=\(secret)")
        case .key(let name, _):
            request.url +=
                "\(request.url.contains(substring: "?") ? "&" : "?")\(name.percentEncoded())=\(secret.percentEncoded())"
        case .authorization("Basic") where secret.contains(substring: ":"):
            set("Authorization", "Basic " + BinaryEncoding.base64.encode(Array(secret.utf8)))
        case .authorization(let word): set("Authorization", secret.hasPrefix(word + " ") ? secret : "\(word) \(secret)")
        case .accessToken: set("Authorization", secret.hasPrefix("Bearer ") ? secret : "Bearer " + secret)
        case .unseen, nil: break
        }
    }
}

import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// The contract's security schemes: which credentials a request must carry, and so which of its values are secret.
package struct Security: Sendable {
    package enum Credential: Hashable, Sendable {
        case key(name: String, place: Parameter.Place)
        /// The `Authorization` header, with a scheme such as `Basic`.
        case authorization(scheme: String)
        /// OAuth 2 and OpenID Connect.
        case accessToken
        /// A client certificate, or a kind unknown here: nothing in the message shows it.
        case unseen
    }

    private let root: Node
    package let schemes: [String: Credential]
    private let credentials: Set<Credential>
    /// Knows the names under which API keys travel.
    let policy: SecretPolicy

    package init(_ contract: Contract) { self = contract.memos.security.cached { Security(reading: contract) } }

    private init(reading contract: Contract) {
        var schemes: [String: Credential] = [:]
        for member in contract.securitySchemeDeclarations {
            guard let scheme = try? contract.resolve(member.value) else { continue }
            schemes[member.name] = Self.credential(of: scheme)
            schemes["#" + member.value.pointer] = schemes[member.name]
        }
        root = contract.root
        self.schemes = schemes
        credentials = Set(schemes.values)
        policy = SecretPolicy(
            credentialNames: credentials.compactMap { if case .key(let name, _) = $0 { name } else { nil } })
    }

    /// The object that has the schemes by their names.
    static func declarations(in registry: Registry, version: Contract.Version?) -> Node? {
        let components: Node? = registry.root["components"].flatMap { try? registry.resolve($0) }
        let written: Node? =
            version == .swagger2 ? registry.root["securityDefinitions"] : components?["securitySchemes"]
        return written.flatMap { try? registry.resolve($0) }.flatMap { $0.kind == .object ? $0 : nil }
    }

    private static func credential(of scheme: Node) -> Credential? {
        switch scheme["type"]?.string?.lowercased() {
        case "apikey":
            guard let name = scheme["name"]?.string else { return nil }
            return scheme["in"]?.string.flatMap(Parameter.Place.init).map { .key(name: name, place: $0) }
        case "basic": return .authorization(scheme: "Basic")
        case "http":
            return scheme["scheme"]?.string.map { .authorization(scheme: $0.prefix(1).uppercased() + $0.dropFirst()) }
        case "oauth2", "openidconnect": return .accessToken
        case "mutualtls": return .unseen
        default: return nil
        }
    }

    /// Whether a scheme carries its credential in a query under this name.
    func declares(inQuery name: String) -> Bool {
        credentials.contains(.key(name: name, place: .query))
            || (name == "access_token" && credentials.contains(.accessToken))
    }

    /// The operation's own `security`, or else the contract's.
    package func requirements(of operation: APIOperation) -> Node? { operation.node["security"] ?? root["security"] }

    /// A request must meet one of the operation's requirements, and to meet one it must have all that it names.
    func findings(for operation: APIOperation, request: MessageText, url: URLParts) -> [Finding] {
        guard let list = requirements(of: operation), list.count > 0 else { return [] }
        var wanted: [String] = []
        var unknown: [Node] = []
        for requirement in list.items {
            let lacking: [Credential] = requirement.members.compactMap { schemes[$0.name] }
                .filter { !Self.carries($0, request, url) }
            let undefined: [Node] = requirement.members.filter { schemes[$0.name] == nil }.map(\.key)
            if lacking.isEmpty, undefined.isEmpty { return [] }
            if lacking.isEmpty { unknown += undefined }
            wanted.append(lacking.map(Self.description).listed("and"))
        }
        if let name = unknown.first {
            let message = "credentials were not checked: \(name.brief) is not a usable security scheme"
            return [Finding(.brokenContractPart, message, at: name.location)]
        }
        let needs: String = wanted.uniqued.joined(separator: ", or ")
        return [
            Finding(
                .missingCredentials, "the request has no credentials: it needs \(needs)",
                at: request.subject.location,
                notes: [Note("\(operation.title) requires them here", at: list.keyLocation)]
            ).with(subject: needs)
        ]
    }

    static func carries(_ credential: Credential, _ request: MessageText, _ url: URLParts) -> Bool {
        let authorization: (before: SourceSlice, after: SourceSlice?)? = request.header("authorization")?.split(
            atFirst: " ")
        let used: String? = authorization?.after == nil ? nil : authorization?.before.text.lowercased()
        switch credential {
        case .key(let name, .header): return request.header(name.lowercased())?.isEmpty == false
        case .key(let name, .cookie): return request.cookies.contains { $0.name == name && !$0.value.isEmpty }
        case .key(let name, _): return url.query.contains { $0.name == name && !$0.value.isEmpty }
        case .authorization(let scheme): return used == scheme.lowercased()
        case .accessToken:
            // The token's type is the server's choice: `Bearer` mostly, but `DPoP` and `token` exist.
            return used != nil && used != "basic" || carries(.key(name: "access_token", place: .query), request, url)
        case .unseen: return true
        }
    }

    package static func description(of credential: Credential) -> String {
        switch credential {
        case .key(let name, .query): "the query parameter \(name.quoted)"
        case .key(let name, let place): "the \(place.rawValue) \(name.quoted)"
        case .authorization(let scheme): "an Authorization header of the \(scheme.printable) scheme"
        case .accessToken: "an Authorization header of the Bearer scheme"
        case .unseen: "a client certificate"
        }
    }
}

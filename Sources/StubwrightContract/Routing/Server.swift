import StubwrightDocument
import StubwrightHTTP

/// One base URL under which operations are served. A variable with an `enum` has been replaced by one of its values;
/// any other still stands in the templates, and matches any text.
struct Server: Hashable, Sendable {
    /// Nil where the contract does not say.
    let scheme: String?
    /// Nil for a relative URL, which is served wherever the contract itself is.
    let authority: Template?
    let base: [Template]
    /// Whether a variable stands for the whole base URL, so that any segments may come before `base`.
    let hasOpenBase: Bool
    /// With each variable at its default, and no final slash.
    let url: String

    /// Beyond this many combinations, further variables match any text.
    private static let mostCombinations: Int = 1024

    init(_ text: String, defaults: [String: String] = [:]) {
        var text: String = text.trimmed.split(atFirst: "#").before.split(atFirst: "?").before
        while text.utf8.last == UInt8(ascii: "/") { text.unicodeScalars.removeLast() }
        text = Template(text).filled { "{\($0.name)}" }
        url = Template(text).filled { defaults[$0.name] ?? "{\($0.name)}" }
        let parts: URLParts = Self.parts(of: text, filled: url)
        scheme = parts.scheme
        authority = parts.authority.map { Template($0) }
        let segments: [String] = parts.segments.map(\.text).filter { !["", ".", ".."].contains($0) }
        base = Template.segments(of: segments.joined(separator: "/"))
        // Postman's `{{baseUrl}}`, which its converters leave undefined, and before which some put a scheme.
        let host = Template(URLParts(url).authority ?? url.split(atFirst: "/").before)
        let name: String = host.literals == ["", ""] ? host.variables[0].name.lowercased() : ""
        hasOpenBase =
            ["url", "uri", "base", "endpoint"].contains(where: name.contains(substring:))
            || (!name.isEmpty && text.hasPrefix("{") && !["host", "domain"].contains(where: name.contains(substring:)))
    }

    /// For a URL from a contract or the configuration, which findings and generated code repeat.
    init(declared text: String, defaults: [String: String] = [:]) {
        self.init(SecretPolicy.withoutSecrets(server: text), defaults: defaults)
    }

    /// The same base path, on any host and over any scheme.
    init(pathOf other: Server) {
        scheme = nil
        authority = nil
        base = other.base
        hasOpenBase = other.hasOpenBase
        url = other.base.map { "/" + $0.text }.joined()
    }

    /// Takes a server's URL apart as its author meant it, where by the letter it would have no host.
    private static func parts(of text: String, filled: String) -> URLParts {
        let parts = URLParts(text)
        guard parts.host == nil else { return parts }
        let (first, rest): (String, String?) = text.split(atFirst: "/")
        // The scheme is a variable, as in `{scheme}://api.shop.example`.
        if first.hasSuffix(":"), let rest, rest.hasPrefix("/") { return URLParts("/" + rest) }
        // `api.shop.example/v1` is a relative path, but is always meant as a host. So is a variable with no value.
        let start: String = filled.split(atFirst: "/").before
        let isHost: Bool =
            start == "localhost" || (start.first != "." && start.utf8.contains { $0.isAny(of: ".:{") })
        return isHost ? URLParts("//" + text) : parts
    }

    /// The servers that a `servers` list describes, defaults first.
    static func all(in list: Node) -> [Server] {
        list.items.flatMap { server -> [Server] in
            guard let url = server["url"]?.string else { return [] }
            var texts: [String] = [url]
            var defaults: [String: String] = [:]
            for variable in server["variables"]?.members ?? [] {
                let usual: String? = variable.value["default"]?.scalarText
                let others: [String] = variable.value["enum"]?.items.compactMap(\.scalarText) ?? []
                var values: [String] = (usual.map { [$0] } ?? []) + others.filter { $0 != usual }
                defaults[variable.name] =
                    SecretPolicy().isSecret(name: variable.name, value: values.first ?? "") ? nil : values.first
                // A default that is empty or spans segments gives the URL its structure, so it has to stay.
                let isOpen: Bool = others.isEmpty && values.allSatisfy { !$0.isEmpty && !$0.contains(substring: "/") }
                if isOpen || texts.count * values.count > mostCombinations { values = ["{\(variable.name)}"] }
                texts = texts.flatMap { text in
                    values.map { value in Template(text).filled { $0.name == variable.name ? value : "{\($0.name)}" } }
                }
            }
            return texts.map { Server(declared: $0, defaults: defaults) }
        }
    }

    /// The servers that Swagger 2.0 describes with `host`, `basePath` and `schemes`.
    static func all(inSwagger root: Node, schemes: Node?) -> [Server] {
        let base: String = "/" + (root["basePath"]?.string ?? "").drop { $0 == "/" }
        guard let host = root["host"]?.string, !host.isEmpty else { return [Server(base)] }
        if host.contains(substring: "://") { return [Server(declared: host + base)] }
        let names: [String] = (schemes ?? root["schemes"])?.items.compactMap(\.string) ?? []
        let prefixes: [String] = names.isEmpty ? [""] : names.sorted(by: >).map { $0 + ":" }
        return prefixes.map { Server(declared: "\($0)//\(host)\(base)") }
    }

    /// Whether the contract says anything about the host. If not, a URL on any host may be meant.
    var namesHost: Bool { authority?.literals.contains { $0.utf8.contains(where: \.isASCIIAlphanumeric) } == true }

    func hosts(_ url: URLParts) -> Bool {
        guard let authority, let host = url.host else { return true }
        if let port = url.port { return authority.matches("\(host):\(port)") }
        return authority.matches(host) || authority.matches("\(host):\(URLParts.defaultPort(of: url.scheme) ?? "443")")
    }

    /// A client may use TLS where the contract does not ask for it, but not the reverse.
    func allows(scheme used: String?) -> Bool {
        URLParts.defaultPort(of: scheme) != "443" || URLParts.defaultPort(of: used) != "80"
    }

    /// Whether a path starts with plain text. One that does not would match after any base path at all.
    func marksEnd(ofOpenBaseBefore path: PathTemplate) -> Bool {
        (base.first ?? path.segments.first)?.variables.isEmpty ?? false
    }

    /// The segments after the base path, if they start with it.
    func remainder(of segments: [String]) -> [String]? {
        guard segments.count >= base.count, zip(base, segments).allSatisfy({ $0.matches($1) }) else { return nil }
        let rest: [String] = Array(segments.dropFirst(base.count))
        return rest == [""] ? [] : rest
    }
}

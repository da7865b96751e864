import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Translates between the targets of requests to a loopback server and the URLs that they stand for, so that stubs,
/// checks and the record see what the app would have sent to the real API.
struct URLMap: Sendable {
    private struct Base: Equatable {
        let origin: String
        /// Without a final slash.
        let path: String

        /// `url` is a base URL as a router gives it. It may lack a scheme or a host, and have variables with no value.
        init(_ url: String) {
            let pieces: [String] = url.split(atEach: "{")
            var text: String =
                pieces[0] + pieces.dropFirst().map { "1" + ($0.split(atFirst: "}").after ?? "") }.joined()
            let start: String = url.split(atFirst: "/").before
            if text.contains(substring: "://") {
                text = (start.lowercased() == "http:" ? "http:" : "https:") + (text.split(atFirst: ":").after ?? "")
            } else if text.hasPrefix("//") {
                text = "https:" + text
            } else if start == "localhost" || (start.first != "." && start.utf8.contains { $0.isAny(of: ".:{") }) {
                text = "https://" + text
            }
            let parts = URLParts(text)
            origin = parts.origin ?? "http://localhost"
            path = parts.segments.map(\.text).filter { !["", ".", ".."].contains($0) }
                .map { "/" + $0.escapedForURL }.joined()
        }
    }

    /// Starts the target of a redirect to another host, as in `/.stubwright/https/cdn.example/a.png`.
    private static let elsewhere: String = "/.stubwright"

    private let router: Router
    /// The one that most operations have comes first.
    private let bases: [Base]
    /// The path of the base URL that clients are given.
    let basePath: String

    /// `baseURL` lends its path to the server, in place of the router's.
    init(_ router: Router, baseURL: String?) {
        self.router = router
        let operations: [APIOperation] = router.contract.operations
        let usual: APIOperation? =
            operations.first { $0.node["servers"] == nil && $0.pathItem["servers"] == nil } ?? operations.first
        let first = Base(usual.map(router.baseURL(of:)) ?? "")
        bases = [first] + router.baseURLs.map(Base.init).filter { $0 != first }
        basePath = (baseURL.map(Base.init) ?? first).path
    }

    /// An operation that has a server of its own is found under the usual base path, and under that server's.
    func url(for target: String, method: String) -> String {
        if let rest = target.path(below: Self.elsewhere),
            case (let scheme, let tail?) = String(rest.dropFirst()).split(atFirst: "/"),
            scheme == "http" || scheme == "https"
        {
            return "\(scheme)://\(tail)"
        }
        func isRouted(_ rest: String, under base: Base) -> Bool {
            if case .found = router.route(method: method, url: base.origin + base.path + rest) { true } else { false }
        }
        let rest: String? = target.path(below: basePath)
        if let rest, let base = bases.first(where: { bases.count == 1 || isRouted(rest, under: $0) }) {
            return base.origin + base.path + rest
        }
        for base in bases.dropFirst() {
            guard let own = target.path(below: base.path), isRouted(own, under: base), !isRouted(own, under: bases[0])
            else { continue }
            return base.origin + target
        }
        return bases[0].origin + (rest.map { bases[0].path + $0 } ?? target)
    }

    /// The target that leads to a URL. Nil for one outside the API, unless it `mustStay` on the server.
    func target(for url: URLParts, mustStay: Bool) -> String? {
        guard let origin = url.origin, let scheme = url.scheme, let authority = url.authority else { return nil }
        let fragment: String = url.rawFragment.map { "#" + $0.text } ?? ""
        for base in bases where base.origin == origin {
            if let rest = url.target.path(below: base.path) { return basePath + rest + fragment }
        }
        return mustStay ? "\(Self.elsewhere)/\(scheme)/\(authority)\(url.target)\(fragment)" : nil
    }
}

extension String {
    /// What follows a base path in this path and query, if it starts with that.
    fileprivate func path(below base: String) -> String? {
        guard utf8.starts(with: base.utf8) else { return nil }
        let rest = String(decoding: utf8.dropFirst(base.utf8.count), as: UTF8.self)
        return rest.utf8.first?.isAny(of: "/?") ?? true ? rest : nil
    }

    /// With escapes for what every version of `URL` may not take as it is, such as `[`, `|` and a stray `%`.
    var escapedForURL: String {
        let pieces: [String] = split(atEach: "%").map { $0.percentEncoded(keeping: "!$&'()*+,;=:@/?") }
        return pieces.dropFirst().reduce(into: pieces[0]) { text, piece in
            text += (piece.utf8.prefix(2).compactMap(\.hexadecimalValue).count == 2 ? "%" : "%25") + piece
        }
    }
}

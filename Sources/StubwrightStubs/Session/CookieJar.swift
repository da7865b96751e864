import Foundation
import StubwrightDocument
import StubwrightHTTP

/// Sends and stores a session's cookies as Apple's session does. That happens below any `URLProtocol`, so a stubbed
/// request would otherwise have none.
struct CookieJar {
    private let configuration: URLSessionConfiguration?

    init(of session: URLSession?) { configuration = session?.configuration }

    /// A `Cookie` header that the app has set takes the place of all stored cookies.
    func addingCookies(to request: URLRequest) -> URLRequest {
        guard request.httpShouldHandleCookies, configuration?.httpShouldSetCookies == true, let url = request.url,
            request.value(forHTTPHeaderField: "Cookie") == nil
        else { return request }
        // Linux's store looks only at the host, and keeps no order.
        let cookies: [HTTPCookie] = (configuration?.httpCookieStorage?.cookies(for: url) ?? [])
            .filter { $0.goes(to: url) }.sorted { ($1.path.utf8.count, $0.name) < ($0.path.utf8.count, $1.name) }
        guard !cookies.isEmpty else { return request }
        var request: URLRequest = request
        request.setValue(HTTPCookie.requestHeaderFields(with: cookies)["Cookie"], forHTTPHeaderField: "Cookie")
        return request
    }

    /// Stores the cookies that a response sets, and gives the way to put back what was there before.
    func store(from response: HTTPURLResponse, to request: URLRequest) -> (@Sendable () -> Void)? {
        guard request.httpShouldHandleCookies, configuration?.httpCookieAcceptPolicy != .never,
            let store = configuration?.httpCookieStorage, let url = response.url,
            let field = response.value(forHTTPHeaderField: "Set-Cookie")
        else { return nil }
        let cookies: [HTTPCookie] = HTTPCookie.cookies(
            withResponseHeaderFields: ["Set-Cookie": spelledOut(field, from: url)], for: url)
        let replaced: [HTTPCookie] = (store.cookies ?? []).filter { old in
            cookies.contains { ($0.name, $0.domain, $0.path) == (old.name, old.domain, old.path) }
        }
        store.setCookies(cookies, for: url, mainDocumentURL: request.mainDocumentURL)
        return { [change = Unshared((store: store, added: cookies, replaced: replaced))] in
            for cookie in change.value.added { change.value.store.deleteCookie(cookie) }
            for cookie in change.value.replaced { change.value.store.setCookie(cookie) }
        }
    }

    /// Linux's parser gives a cookie with no `Path` the whole host, and heeds `Max-Age` only in a cookie of version 1.
    private func spelledOut(_ field: String, from url: URL) -> String {
        #if canImport(ObjectiveC)
            return field
        #else
            let segments: [String] = URLParts(url.absoluteString).path.split(atEach: "/").dropLast()
            return SetCookieField(field).cookies.map { parts in
                let hasAge: Bool = parts.dropFirst().contains { SetCookieField.name(ofAttribute: $0) == "max-age" }
                // Of two attributes with one name, the last counts.
                let implied: [String] = ["Path=" + segments.joined(separator: "/")] + (hasAge ? ["Version=1"] : [])
                return (parts.prefix(1) + implied + parts.dropFirst()).joined(separator: ";")
            }.joined(separator: ", ")
        #endif
    }
}

extension HTTPCookie {
    /// By RFC 6265, section 5.4, for a URL on the cookie's host.
    fileprivate func goes(to url: URL) -> Bool {
        let isUnderPath: Bool = (url.path + "/").hasPrefix(path.hasSuffix("/") ? path : path + "/")
        let isFresh: Bool = expiresDate.map { $0.timeIntervalSinceNow > 0 } ?? true
        return isUnderPath && isFresh && (!isSecure || url.scheme?.lowercased() == "https")
    }
}

import Foundation

// A redirect is followed out of the session's sight. Telling the session of one is fatal on Linux, and on Apple
// platforms it races with the response that must follow in case the delegate declines.

extension URLRequest {
    /// Apple's session follows this many.
    static let mostRedirects: Int = 20

    /// The request that Apple's session sends next, or nil if the response is no redirect.
    func redirected(by response: HTTPURLResponse) -> URLRequest? {
        let status: Int = response.statusCode
        guard [301, 302, 303, 307, 308].contains(status),
            let location = response.value(forHTTPHeaderField: "Location"),
            let target = URL(string: location, relativeTo: url)?.absoluteURL
        else { return nil }
        var next: URLRequest = self
        next.url = target
        // Even on the same host.
        next.setValue(nil, forHTTPHeaderField: "Authorization")
        if target.host != url?.host { next.setValue(nil, forHTTPHeaderField: "Cookie") }
        if (status == 303 && httpMethod != "HEAD") || (status < 303 && httpMethod == "POST") {
            next.httpMethod = "GET"
            next.httpBody = nil
            for name in ["Content-Type", "Content-Length"] { next.setValue(nil, forHTTPHeaderField: name) }
        }
        return next
    }
}

// Stands in for OHHTTPStubs 9, which is Objective-C and cannot be built on Linux. It has the signatures that generated
// code calls, and the habits of the library's source and of Apple's session below it:
//
// - The latest stub wins. Its condition runs more than once for a request, and all closures run on the session's thread.
// - A request without a stub goes on to the next protocol, and so to the network.
// - A status waits for the request time, and its body for the response time. An error waits for the response time alone.
// - `Content-Length`, `Location` and `Set-Cookie` are known by that spelling alone, and a body is sent whatever the
//   method and status. A redirect's target is taken as it is written. Cookies go to the shared store.
// - A request arrives without its cookies, and with its body as a stream. The library has a copy of that body.
import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

public protocol HTTPStubsDescriptor: AnyObject {}

public final class HTTPStubsResponse {
    let result: Result<(data: Data, status: Int, headers: [String: String]), any Error>
    private var requestTime: TimeInterval = 0
    private var responseTime: TimeInterval = 0

    /// How long the client hears nothing, and how long the body then takes.
    var timing: (silence: TimeInterval, body: TimeInterval) {
        if case .success = result { (requestTime, responseTime) } else { (responseTime, 0) }
    }

    public init(data: Data, statusCode: Int32, headers: [AnyHashable: Any]?) {
        let fields = headers as? [String: String] ?? [:]
        let length = ["Content-Length": String(data.count)]
        result = .success((data, Int(statusCode), fields.merging(length) { given, _ in given }))
    }

    public init(error: any Error) { result = .failure(error) }

    public func requestTime(_ requestTime: TimeInterval, responseTime: TimeInterval) -> Self {
        (self.requestTime, self.responseTime) = (requestTime, responseTime)
        return self
    }
}

public final class HTTPStubs {
    fileprivate final class Entry: HTTPStubsDescriptor {
        let test: (URLRequest) -> Bool
        let respond: (URLRequest) -> HTTPStubsResponse

        init(test: @escaping (URLRequest) -> Bool, respond: @escaping (URLRequest) -> HTTPStubsResponse) {
            (self.test, self.respond) = (test, respond)
        }
    }

    private static let lock = NSLock()
    nonisolated(unsafe) private static var entries: [Entry] = []

    public static func stubRequests(
        passingTest test: @escaping (URLRequest) -> Bool,
        withStubResponse respond: @escaping (URLRequest) -> HTTPStubsResponse
    ) -> any HTTPStubsDescriptor {
        let entry = Entry(test: test, respond: respond)
        lock.withLock { entries.append(entry) }
        return entry
    }

    public static func removeStub(_ descriptor: any HTTPStubsDescriptor) -> Bool {
        lock.withLock {
            let wasThere = entries.contains { $0 === descriptor }
            entries.removeAll { $0 === descriptor }
            return wasThere
        }
    }

    public static func removeAllStubs() { lock.withLock { entries = [] } }

    /// Not in the library, which hooks into every session. This one's requests never leave the process.
    public static func standInSession() -> URLSession {
        let configuration = URLSessionConfiguration.ephemeral
        configuration.httpCookieStorage = nil
        configuration.protocolClasses = [StandInProtocol.self, NoNetwork.self] + (configuration.protocolClasses ?? [])
        return URLSession(configuration: configuration)
    }

    fileprivate static func entry(for request: URLRequest) -> Entry? {
        lock.withLock { entries.last { $0.test(request) } }
    }

    static func response(to request: URLRequest) -> HTTPStubsResponse? { entry(for: request)?.respond(request) }
}

extension URLRequest {
    /// The request as Apple's session hands it to the library.
    var asProtocolsSeeIt: URLRequest {
        guard let httpBody else { return self }
        var copy = self
        // The library keeps it in a protocol property, which Linux drops.
        copy.setValue(httpBody.base64EncodedString(), forHTTPHeaderField: "Stand-In-Body")
        copy.httpBodyStream = InputStream(data: httpBody)
        return copy
    }
}

/// Where a request that would reach the network fails, with `cannotFindHost`.
private class NoNetwork: URLProtocol {
    override class func canInit(with request: URLRequest) -> Bool { !["file", "data"].contains(request.url?.scheme) }
    override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }
    override func startLoading() { client?.urlProtocol(self, didFailWithError: URLError(.cannotFindHost)) }
    override func stopLoading() {}
}

private final class StandInProtocol: NoNetwork {
    override class func canInit(with request: URLRequest) -> Bool {
        HTTPStubs.entry(for: request.asProtocolsSeeIt) != nil
    }

    override func startLoading() {
        do {
            try load(request.asProtocolsSeeIt)
        } catch {
            client?.urlProtocol(self, didFailWithError: error)
        }
    }

    /// Follows redirects itself, since Linux's session cannot take one from a protocol.
    private func load(_ request: URLRequest) throws {
        guard let url = request.url, let stub = HTTPStubs.response(to: request) else { throw URLError(.cannotFindHost) }
        Thread.sleep(forTimeInterval: max(0, min(stub.timing.silence, request.timeoutInterval)))
        guard stub.timing.silence < request.timeoutInterval else { throw URLError(.timedOut) }
        let (data, status, headers) = try stub.result.get()
        if request.httpShouldHandleCookies, let field = headers["Set-Cookie"] {
            HTTPCookie.cookies(withResponseHeaderFields: ["Set-Cookie": field], for: url)
                .forEach(HTTPCookieStorage.shared.setCookie)
        }
        if (301..<400).contains(status), let target = headers["Location"].flatMap(URL.init(string:)) {
            var next = [301, 302, 307, 308].contains(status) ? request : URLRequest(url: target)
            next.url = target
            next.setValue(nil, forHTTPHeaderField: "Authorization")
            return try load(next)
        }
        guard let head = HTTPURLResponse(url: url, statusCode: status, httpVersion: "HTTP/1.1", headerFields: headers)
        else { throw URLError(.badURL) }
        client?.urlProtocol(self, didReceive: head, cacheStoragePolicy: .notAllowed)
        Thread.sleep(forTimeInterval: max(0, stub.timing.body))
        client?.urlProtocol(self, didLoad: data)
        client?.urlProtocolDidFinishLoading(self)
    }
}

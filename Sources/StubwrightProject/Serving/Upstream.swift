import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// The real API behind `serve --proxy`. No request can choose another host.
struct Upstream: Sendable {
    /// These describe one connection, and go no further. So do the headers that `Connection` names.
    private static let hopByHop: Set<String> = [
        "connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te", "trailer",
        "transfer-encoding", "upgrade",
    ]

    /// Empty, or with a first slash and no last one.
    let basePath: String
    private let curl: Curl

    var origin: String { curl.origin }

    init(_ url: String) throws(Finding) {
        let origin: String = try Curl.origin(ofBase: url.trimmed, option: "--proxy", credentialsFrom: "the client")
        curl = Curl(origin: origin, seconds: 60, megabytes: 64, withheld: [], addsNoHeaders: true)
        basePath = URLParts(url).segments.filter { !$0.isEmpty }.map { "/" + $0.text }.joined()
    }

    /// The answer with its headers as they came, and its body decompressed. A base path of the upstream's own takes the
    /// place of the one that the request has; `route` says how long that is.
    func send(_ original: HTTPRequest, route: Route?, watcher: @escaping Curl.Watcher) throws(Curl.Failure)
        -> HTTPResponse
    {
        let url = URLParts(original.url)
        var path: String = url.path
        if !basePath.isEmpty, route != nil || !(path + "/").hasPrefix(basePath + "/") {
            path = basePath + path.split(atEach: "/").dropFirst(1 + (route?.baseLength ?? 0)).map { "/" + $0 }.joined()
        }
        var request: HTTPRequest = original
        request.url = origin + path + (url.rawQuery.map { "?" + $0.text } ?? "")
        // curl asks for the encodings that it can undo, which it cannot do for a part of a body.
        request.headers = Self.passing(
            original.headers, without: ["host", "content-length", "expect", "accept-encoding"])
        if request.headers["Range"] != nil { request.headers.merge(["Accept-Encoding": "identity"]) }
        return try curl.run(request, watcher: watcher)
    }

    /// An answer of `send`, as its client gets it.
    static func relayed(_ original: HTTPResponse) -> HTTPResponse {
        var response: HTTPResponse = original
        let wasEncoded: Bool = original.headers["Content-Encoding"] != nil
        response.headers = passing(original.headers, without: wasEncoded ? ["content-encoding", "content-length"] : [])
        return response
    }

    private static func passing(_ headers: HTTPHeaders, without others: [String]) -> HTTPHeaders {
        let named: [String] = headers.fields.filter { $0.isNamed("Connection") }
            .flatMap { $0.value.lowercased().split(atEach: ",") }.map(\.trimmed)
        let dropped: Set<String> = hopByHop.union(named + others)
        return HTTPHeaders(headers.fields.filter { !dropped.contains($0.name.lowercased()) })
    }
}

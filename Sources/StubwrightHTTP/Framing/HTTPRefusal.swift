import StubwrightDocument

/// Why a server does not take what a client sent for a request.
package struct HTTPRefusal: Error, Equatable, Sendable {
    package let status: Int
    /// It quotes nothing of the request but its host, since no policy has looked for secrets there.
    package let reason: String

    package init(_ reason: String, status: Int = 400) {
        self.status = status
        self.reason = reason
    }

    package static let unfinished: HTTPRefusal = HTTPRefusal("the client began a request and did not finish it")
    static let notHTTP: HTTPRefusal = HTTPRefusal("this is not an HTTP/1.1 request")
    static let tls: HTTPRefusal = HTTPRefusal("the client speaks TLS, and the server plain HTTP; use http://")
    static let badHeader: HTTPRefusal = HTTPRefusal("a header line is not a name, a colon and a value")
    static let badChunk: HTTPRefusal = HTTPRefusal("the chunks of the body are not framed as HTTP frames them")
    static let largeHead: HTTPRefusal = HTTPRefusal("the request's head is larger than 64 KB", status: 431)
    static let largeBody: HTTPRefusal = HTTPRefusal("the request's body is larger than 64 MB", status: 413)

    package var response: HTTPResponse { HTTPResponse(problem: status, detail: reason) }
}

package enum HTTPBody: Hashable, Sendable {
    case absent
    case present([UInt8])
    /// There may have been a body, but whoever recorded the message did not keep it. It is unchecked, never missing.
    case notCaptured
    /// A multipart body as browsers record it: an empty file in it, or a part with U+FFFD, stands for content that was not kept.
    case withoutFiles([UInt8])

    /// HTTP makes no difference between an empty body and none.
    package init(_ bytes: some Sequence<UInt8>) {
        let copy: [UInt8] = Array(bytes)
        self = copy.isEmpty ? .absent : .present(copy)
    }

    package init(text: String) { self.init(text.utf8) }

    package var bytes: [UInt8]? {
        switch self {
        case .present(let bytes), .withoutFiles(let bytes): bytes
        case .absent, .notCaptured: nil
        }
    }
}

package struct HTTPRequest: Hashable, Sendable {
    package var method: String
    /// As it was sent, with its percent-escapes.
    package var url: String
    package var headers: HTTPHeaders
    package var body: HTTPBody

    /// The path and the query of `url`.
    package var target: String { URLParts(url).target }

    package init(method: String, url: String, headers: HTTPHeaders = [:], body: HTTPBody = .absent) {
        self.method = method
        self.url = url
        self.headers = headers
        self.body = body
    }

    /// Whether a browser sent this by itself, to ask if the real request may follow.
    package var isPreflight: Bool {
        method.uppercased() == "OPTIONS" && headers["Access-Control-Request-Method"] != nil
    }
}

package struct HTTPResponse: Equatable, Sendable {
    package var status: Int
    package var headers: HTTPHeaders
    package var body: HTTPBody

    package init(status: Int, headers: HTTPHeaders = [:], body: HTTPBody = .absent) {
        self.status = status
        self.headers = headers
        self.body = body
    }
}

/// A request, and its response if one came.
package struct Exchange: Equatable, Sendable {
    package var request: HTTPRequest
    package var response: HTTPResponse?

    package init(request: HTTPRequest, response: HTTPResponse? = nil) {
        self.request = request
        self.response = response
    }
}

import StubwrightHTTP

/// What a request gets: a status with headers and a body, or a failure of the transport.
package struct CannedResponse: Sendable {
    package enum Outcome: Hashable, Sendable {
        case status(Int)
        /// No response at all. The code is that of the client's error, in `NSURLErrorDomain`.
        case transportFailure(code: Int)
    }

    /// A piece of the body, and the seconds to wait before it.
    package struct Chunk: Sendable {
        package var delay: Double
        package var bytes: [UInt8]

        package init(_ bytes: [UInt8], after delay: Double = 0) {
            self.delay = delay
            self.bytes = bytes
        }
    }

    /// Where the body came from.
    package enum Origin: Equatable, Sendable {
        case fixture(path: String)
        /// One of the contract's examples.
        case example
        /// A sample of the contract's schema.
        case sample
        /// A declared response that has no body.
        case noBody
        /// Generated code, which carries one of the above without saying which.
        case generatedCode
        /// A test made or changed it. This is the only origin that has not been checked against the contract.
        case test
    }

    package let outcome: Outcome
    /// The body's type, which is the `Content-Type` unless `givenHeaders` has one.
    package var mediaType: String?
    /// The headers from the configuration, the contract or a test.
    package var givenHeaders: HTTPHeaders
    /// The seconds before the head is sent, or the transport fails.
    package var delay: Double = 0
    package var body: [UInt8]
    /// Applied only at delivery, so that it outlasts a change to the body or its type.
    package var delivery: Delivery = Delivery()
    package var origin: Origin
    /// Whether the response is meant to break the contract.
    package var isBrokenOnPurpose: Bool = false

    package init(
        _ outcome: Outcome, mediaType: String? = nil, headers: HTTPHeaders = [:], body: [UInt8] = [], origin: Origin
    ) {
        self.outcome = outcome
        self.mediaType = mediaType
        givenHeaders = headers
        self.body = body
        self.origin = origin
    }

    /// Nil for a failure of the transport.
    package var status: Int? {
        if case .status(let status) = outcome { status } else { nil }
    }

    /// Every header, in order of name.
    package var headers: HTTPHeaders {
        var headers = HTTPHeaders(mediaType.map { [HTTPHeaders.Field("Content-Type", $0)] } ?? [])
        headers.merge(givenHeaders)
        headers.fields.sort { $0.name < $1.name }
        return headers
    }

    /// The response as it was written. Nil for a failure of the transport.
    package var message: HTTPResponse? {
        status.map { HTTPResponse(status: $0, headers: headers, body: HTTPBody(body)) }
    }

    /// The response as a client gets it: with a `Content-Length` unless it is a stream, and for HEAD without the body.
    package func message(answering method: String) -> HTTPResponse? {
        guard var message else { return nil }
        if let bytes = message.body.bytes, message.headers["Content-Length"] == nil, !message.isStream {
            message.headers.fields.append(HTTPHeaders.Field("Content-Length", String(bytes.count)))
        }
        if method == "HEAD" { message.body = .absent }
        return message
    }
}

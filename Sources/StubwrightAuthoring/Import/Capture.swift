import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// The answered calls of some HAR files.
package struct Capture: Sendable {
    package struct Call: Sendable {
        package let request: HTTPRequest
        package let response: HTTPResponse
        package let url: URLParts
        /// Its place in its file. Nil for a call that no file holds.
        let number: Int?
        package let location: Location

        /// Nil for one that got no answer of its own, or was a browser's or a proxy's business. The method is in upper case.
        package init?(_ request: HTTPRequest, _ response: HTTPResponse?, number: Int? = nil, at location: Location) {
            url = URLParts(request.url)
            guard let response, (200..<600).contains(response.status), response.status != 304, url.origin != nil,
                !request.isPreflight, request.method != "CONNECT"
            else { return nil }
            self.request = request
            self.response = response
            self.number = number
            self.location = location
        }

        /// Nil for a body that is absent or was not captured.
        func body(_ part: BodyPart) -> Body? {
            guard let bytes = (part == .request ? request.body : response.body).bytes else { return nil }
            let source = Source(path: location.path, bytes: bytes)
            let isJSON: Bool = mediaType(part) == nil && (try? Body(source: source).json()) != nil
            var body = Body(
                source: source, mediaType: mediaType(part) ?? (isJSON ? .json : MediaType("application/octet-stream")))
            if case .withoutFiles = part == .request ? request.body : response.body { body.lacksFiles = true }
            return body
        }

        func mediaType(_ part: BodyPart) -> MediaType? {
            (part == .request ? request.headers : response.headers)["Content-Type"].map(MediaType.init)
                .flatMap { $0.subtype.isEmpty || $0.isWildcard ? nil : $0 }
        }

        var part: BodyPart { .response(.exact(response.status)) }

        /// Whether JSON went either way, or events, which mostly hold it.
        package var carriesJSON: Bool {
            [.request, part].contains { part in
                guard ![.json, .eventStream].contains(mediaType(part)?.format) else { return true }
                let kind: Kind? = body(part).flatMap { try? $0.json() }.map { document in
                    withExtendedLifetime(document) { document.root.kind }
                }
                return kind == .object || kind == .array
            }
        }

        /// A page, a script, a picture or a font that a browser loaded.
        package var isAsset: Bool {
            guard request.method == "GET", let type = mediaType(part), !carriesJSON else { return false }
            return ["image", "font", "video", "audio"].contains(type.type)
                || ["html", "css", "javascript", "font", "wasm"].contains(where: type.subtype.contains(substring:))
        }

        package func finding(_ rule: Rule, _ message: String) -> Finding {
            Finding(
                rule, number.map { "entry \($0): \(message)" } ?? message, at: location, severity: .warning,
                cause: message
            )
            .withoutExcerpt
        }
    }

    package private(set) var calls: [Call] = []
    /// How many entries got no answer, or were a browser's or a proxy's own business.
    package private(set) var passedOver: Int = 0
    package private(set) var findings: [Finding] = []
    /// Knows the secrets of every entry, and so finds them wherever another repeats them.
    package var policy: SecretPolicy = SecretPolicy()

    package init() {}

    package mutating func add(_ source: Source) throws(Finding) {
        let file = try HARFile(source)
        findings += file.faults
        let reader: SecretPolicy = policy
        policy.learn(from: file.entries.map { reader.evidence(of: $0.exchange) } + [reader.evidence(ofListsIn: file)])
        for entry in file.entries {
            var request: HTTPRequest = entry.exchange.request
            request.method = request.method.uppercased()
            var response: HTTPResponse? = entry.exchangeAsReceived.response
            // Tools say that they did not keep a body even where there was none to keep.
            let status: Int = response?.status ?? 0
            if response?.body == .notCaptured,
                HTTPResponse.hasNoBody(status: status, method: request.method) || (300..<400).contains(status)
            {
                response?.body = .absent
            }
            if let call = Call(request, response, number: entry.number, at: entry.node.location) {
                calls.append(call)
            } else {
                passedOver += 1
            }
        }
    }
}

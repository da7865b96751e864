import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// The answered calls of some HAR files.
package struct Capture: Sendable {
    package struct Call: Sendable {
        package let request: HTTPRequest
        package let response: HTTPResponse
        package let url: URLParts
        let number: Int
        package let location: Location

        /// Nil for a body that is absent or was not captured.
        func body(_ part: BodyPart) -> Body? {
            guard let bytes = (part == .request ? request.body : response.body).bytes else { return nil }
            let source = Source(path: location.path, bytes: bytes)
            let isJSON: Bool = mediaType(part) == nil && (try? Document.parse(json: source)) != nil
            return Body(
                source: source, mediaType: mediaType(part) ?? (isJSON ? .json : MediaType("application/octet-stream")))
        }

        func mediaType(_ part: BodyPart) -> MediaType? {
            (part == .request ? request.headers : response.headers)["Content-Type"].map(MediaType.init)
                .flatMap { $0.subtype.isEmpty || $0.isWildcard ? nil : $0 }
        }

        var part: BodyPart { .response(.exact(response.status)) }

        /// Whether JSON went either way.
        package var carriesJSON: Bool {
            [.request, part].contains { part in
                guard mediaType(part)?.isJSON != true else { return true }
                return body(part).flatMap { try? Document.parse(json: $0.source) }?.root.cursor.isContainer == true
            }
        }

        /// A page, a script, a picture or a font that a browser loaded.
        package var isAsset: Bool {
            guard request.method == "GET", let type = mediaType(part), !carriesJSON else { return false }
            return ["image", "font", "video", "audio"].contains(type.type)
                || ["html", "css", "javascript", "font", "wasm"].contains(where: type.subtype.contains(substring:))
        }

        package func finding(_ rule: Rule, _ message: String) -> Finding {
            Finding(rule, "entry \(number): \(message)", at: location, severity: .warning, cause: message)
        }
    }

    package private(set) var calls: [Call] = []
    /// How many entries got no answer, or were a browser's or a proxy's own business.
    package private(set) var passedOver: Int = 0
    package private(set) var findings: [Finding] = []
    private var credentials: Set<String> = []

    package init() {}

    /// Knows the tokens and cookies that the capture's headers hold, and so finds them in its bodies too.
    package var redactor: Redactor { Redactor(credentials: Array(credentials)) }

    /// - Parameter credentialNames: the names of the contracts' own API keys, in lower case.
    package mutating func add(_ source: Source, credentialNames: Set<String> = []) throws(Finding) {
        let file = try HARFile(source)
        file.document.source.hideAll()
        findings += file.faults
        for found in Secret.all(in: file.document, credentialNames: credentialNames) {
            let text = String(decoding: found.node.cursor.text[found.secret.range], as: UTF8.self)
            // A cookie may as well hold a time zone or a user's number, which bodies are right to repeat.
            let isPlain: Bool = text.count < 16 && (Int(text) != nil || !text.utf8.contains(where: \.isASCIIDigit))
            if !isPlain || !found.secret.kind.contains(substring: "cookie") { credentials.insert(text) }
        }
        for entry in file.entries {
            var request: HTTPRequest = entry.exchange.request
            request.method = request.method.uppercased()
            let url = URLParts(request.url)
            var response: HTTPResponse? = entry.exchange.response
            // Browsers record the cached body with a 304, and that body is what the client got.
            if response?.status == 304, response?.body.bytes != nil { response?.status = 200 }
            // Tools say that they did not keep a body even where there was none to keep.
            let status: Int = response?.status ?? 0
            if response?.body == .notCaptured, request.method == "HEAD" || status == 204 || (300..<400).contains(status)
            {
                response?.body = .absent
            }
            guard let response, (200..<600).contains(response.status), response.status != 304, url.origin != nil,
                !request.isPreflight, request.method != "CONNECT"
            else {
                passedOver += 1
                continue
            }
            calls.append(
                Call(
                    request: request, response: response, url: url, number: entry.number, location: entry.node.location)
            )
        }
    }
}

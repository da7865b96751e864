import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A request that the app sent, with its body read, whether that came as data, a stream or a file.
public struct RecordedRequest: Sendable, CustomStringConvertible, CustomReflectable {
    /// The request, with the session's extra headers and with the body in `httpBody`.
    public let urlRequest: URLRequest
    /// The request as it is checked and matched.
    let message: HTTPRequest
    /// As the contract types them. Empty for a request outside any contract.
    var parameters: [DecodedParameter] = []
    /// As in "GET /users/{id}".
    var operationTitle: String?
    /// The request's secrets, as its contract tells them.
    var evidence: Evidence?

    init(_ request: URLRequest, body: Data?) {
        urlRequest = request.holding(body)
        message = HTTPRequest(
            method: (request.httpMethod ?? "GET").uppercased(),
            url: Self.url(of: request).absoluteString.split(atFirst: "#").before,
            headers: HTTPHeaders(request.allHTTPHeaderFields ?? [:]), body: body.map { HTTPBody($0) } ?? .notCaptured)
    }

    /// For a request that came over a connection. It is checked as it is, whatever Foundation makes of it.
    init(_ message: HTTPRequest) {
        self.message = message
        let url = URLParts(message.url)
        var request = URLRequest(
            url: URL(string: (url.origin ?? "") + url.target.escapedForURL) ?? URL(fileURLWithPath: "/"))
        request.httpMethod = message.method
        request.httpBody = message.body.bytes.map { Data($0) }
        for field in message.headers.fields { request.addValue(field.value, forHTTPHeaderField: field.name) }
        urlRequest = request
    }

    /// The URL as it was sent. For a request to `Stubs.serve(_:)`, the URL at the API that it stands for.
    public var url: URL { Self.url(of: urlRequest) }
    /// In upper case.
    public var method: String { message.method }
    /// Empty if there was none.
    public var body: Data { urlRequest.httpBody ?? Data() }
    /// The body as UTF-8 text.
    public var bodyText: String { String(decoding: body, as: UTF8.self) }

    /// The body, for comparing whatever its key order and spacing: `request.json == #"{"id": 7}"#`. Nil unless it is JSON.
    public var json: JSONBody? {
        var json = JSONBody(body)
        json.evidence = evidence
        return json.root == nil ? nil : json
    }

    /// A header's value, whatever the letter case of its name.
    public func header(_ name: String) -> String? { urlRequest.value(forHTTPHeaderField: name) }

    /// A path, query, header or cookie parameter, with its escapes undone. An array or an object comes as JSON.
    public func parameter(_ name: String) -> String? {
        guard let value = declared(name) else {
            return URLParts(url.absoluteString).queryItems.first { $0.name == name }?.value ?? header(name)
                ?? MessageText(message).cookies.first { $0.name == name }?.value.decodedText(.percent)
        }
        return value.scalarText ?? value.json()
    }

    /// The method and where it went, with nothing that may be secret.
    public var description: String {
        if let operationTitle { return operationTitle }
        let parts = URLParts(url.absoluteString)
        return
            "\(method.printable) \(parts.scheme ?? "")://\((parts.authority ?? "").printable)\(policy.shownPath(of: parts))"
    }

    /// Empty, so that a failed expectation does not print the request's credentials.
    public var customMirror: Mirror { Mirror(self, children: []) }

    var isBodyCaptured: Bool { message.body != .notCaptured }

    /// Each name that `parameter(_:)` has a value for.
    var parameterNames: [String] {
        parameters.map(\.name) + (URLParts(message.url).query + MessageText(message).cookies).map(\.name)
            + message.headers.fields.map(\.name)
    }

    /// The URL as it was sent, without what `policy` or any of `evidence` takes for a secret.
    func maskedURL(by policy: SecretPolicy, evidence: [Evidence]) -> String {
        let text = MessageText(message)
        let searches: [Evidence] = evidence + [policy.evidence(of: Exchange(request: message))]
        let secrets = OffsetSet(
            searches.flatMap(\.parts).filter { $0.source.path == text.head.path }.flatMap(\.ranges))
        let url: SourceSlice = text.subject
        let inside = OffsetSet(
            secrets.ranges(overlapping: url.range).map { $0.clamped(to: url.range).shifted(by: -url.offset) })
        return String(decoding: inside.replacing(in: url.bytes, with: Placeholder.mask), as: UTF8.self).printable
    }

    private static func url(of request: URLRequest) -> URL { request.url ?? URL(fileURLWithPath: "/") }

    private var policy: SecretPolicy {
        var policy = SecretPolicy()
        policy.learn(from: evidence ?? policy.evidence(of: Exchange(request: message)))
        return policy
    }

    private func declared(_ name: String) -> Node? {
        parameters.first { $0.name == name || ($0.place == .header && $0.name.lowercased() == name.lowercased()) }?
            .value
    }

    /// Nil if the parameter has this value. `42` and `"42"` are one value in a URL, so either spelling matches.
    func mismatch(ofParameter name: String, with wanted: Node) -> String? {
        guard let text = parameter(name) else { return "the request has no parameter \(name.quoted)" }
        let sent: Node? = declared(name)
        if text == wanted.scalarText || sent.map({ Self.isSame($0, wanted) }) == true { return nil }
        guard let sent, sent.scalarText != nil, wanted.scalarText != nil, !isSecret(sent),
            !policy.isSecret(name: name, value: text)
        else {
            return "the request has another value for \(name.quoted)"
        }
        return "it wants \(name.quoted) to be \(wanted.brief), not \(sent.brief)"
    }

    private func isSecret(_ value: Node) -> Bool {
        let place: Location = value.location
        return evidence?.parts.contains {
            $0.source === place.source && $0.holders.contains { $0.contains(place.offset) }
        } ?? true
    }

    private static func isSame(_ sent: Node, _ wanted: Node) -> Bool {
        if sent.isSameValue(as: wanted) { return true }
        guard sent.kind == .array else { return sent.scalarText != nil && sent.scalarText == wanted.scalarText }
        let items: [Node] = wanted.kind == .array ? wanted.items : [wanted]
        return sent.count == items.count && zip(sent.items, items).allSatisfy(isSame)
    }
}

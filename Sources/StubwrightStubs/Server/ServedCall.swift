import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// A request to a scope's server, and how its answer must change for a client to see what a stubbed session would.
struct ServedCall: Sendable {
    /// These are about the connection, and would mislead a host that the request is passed through to. No
    /// others are dropped, since a contract may declare them or a secret be in them.
    private static let connectionHeaders: Set<String> = [
        "host", "connection", "keep-alive", "transfer-encoding", "expect",
    ]
    /// Longer than `URLSession` waits by default.
    private static let silence: TimeInterval = 75

    /// With the URL that it stands for.
    let request: RecordedRequest
    private let sentURL: URLParts
    private let map: URLMap
    private let hasBegun: Locked<Bool> = Locked(false)

    init(_ sent: HTTPRequest, map: URLMap) {
        self.map = map
        sentURL = URLParts(sent.url)
        var message: HTTPRequest = sent
        message.method = sent.method.uppercased()
        message.url = map.url(for: sentURL.target, method: sent.method)
        message.headers.fields.removeAll { Self.connectionHeaders.contains($0.name.lowercased()) }
        request = RecordedRequest(message)
    }

    func deliver(_ parts: [ResponsePart], by reply: HTTPReply) {
        for part in parts {
            switch part {
            case .whole(let data, let head): reply.send(adapted(head, body: HTTPBody(data)))
            case .head(let head): hasBegun.withLock { $0 = reply.begin(adapted(head, body: .absent)) }
            case .chunk(let chunk): reply.send([chunk])
            case .end: reply.end()
            case .failure where hasBegun.withLock({ $0 }): reply.cut()
            case .failure(let error):
                if let reason = error.refusal {
                    reply.send(HTTPRefusal(reason, status: 501).response)
                } else {
                    reply.drop(after: error.code == .timedOut ? Self.silence : 0)
                }
            }
        }
    }

    private func adapted(_ head: HTTPURLResponse, body: HTTPBody) -> HTTPResponse {
        var headers = HTTPHeaders(head.allHeaderFields as? [String: String] ?? [:])
        headers.fields = headers.fields.flatMap { adapted($0, status: head.statusCode) }
        // The app's cache would hide its later requests from the stubs.
        if headers["Cache-Control"] == nil { headers.merge(["Cache-Control": "no-store"]) }
        return HTTPResponse(status: head.statusCode, headers: headers, body: body)
    }

    private func adapted(_ field: HTTPHeaders.Field, status: Int) -> [HTTPHeaders.Field] {
        var field: HTTPHeaders.Field = field
        switch field.name.lowercased() {
        // A stub's body is what the app gets, after any decoding.
        case "content-encoding": return []
        case "location": field.value = local(field.value, mustStay: (300..<400).contains(status))
        case "link":
            let links: [String] = field.value.split(atEach: "<")
            field.value = links.dropFirst().reduce(into: links[0]) { text, link in
                let (url, rest): (String, String?) = link.split(atFirst: ">")
                text += "<" + (rest.map { local(url, mustStay: false) + ">" + $0 } ?? url)
            }
        case "set-cookie":
            // A client keeps no cookie that is for another domain, and sends no secure one over plain HTTP.
            return SetCookieField(field.value).cookies.map { parts in
                let kept: [String] = parts.dropFirst().filter {
                    !["domain", "secure"].contains(SetCookieField.name(ofAttribute: $0))
                }
                return HTTPHeaders.Field(field.name, (parts.prefix(1) + kept).joined(separator: ";"))
            }
        default: break
        }
        return [field]
    }

    /// A reference in the response, changed where it would otherwise lead away from the server.
    private func local(_ text: String, mustStay: Bool) -> String {
        let reference = URLParts(text)
        let (asWritten, meant): (URLParts, URLParts) = (
            sentURL.resolving(reference), URLParts(request.message.url).resolving(reference)
        )
        if asWritten.origin == sentURL.origin,
            reference.host != nil || map.url(for: asWritten.target, method: "GET") == meant.address
        {
            return text
        }
        guard let origin = sentURL.origin, let target = map.target(for: meant, mustStay: mustStay) else { return text }
        return origin + target
    }
}

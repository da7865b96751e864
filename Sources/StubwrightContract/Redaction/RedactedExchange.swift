import StubwrightDocument
import StubwrightHTTP

/// An exchange with no secret in it, which is the only kind that can be written to a HAR file.
package struct RedactedExchange: Sendable {
    package private(set) var exchange: Exchange

    /// A body that cannot be cleared is left out, as one that was not captured.
    /// - Parameter checker: that of the contract which serves the request, if there is one.
    package init(_ original: Exchange, by redactor: Redactor, checker: ExchangeChecker?) {
        let read = ReadExchange(original, checker: checker)
        let policy: SecretPolicy = redactor.policy.knowing(read.parts(by: redactor.policy).flatMap(\.values))
        exchange = original
        let request: Parts = Self.parts(
            of: read.request, original.request.headers, original.request.body, by: Redactor(policy))
        exchange.request = HTTPRequest(
            method: original.request.method, url: request.subject, headers: request.headers, body: request.body)
        guard let message = read.response, let response = original.response else { return }
        let answer: Parts = Self.parts(of: message, response.headers, response.body, by: Redactor(policy))
        exchange.response = HTTPResponse(status: response.status, headers: answer.headers, body: answer.body)
    }

    private typealias Parts = (subject: String, headers: HTTPHeaders, body: HTTPBody)

    private static func parts(
        of message: ReadExchange.Message, _ headers: HTTPHeaders, _ body: HTTPBody, by redactor: Redactor
    ) -> Parts {
        let head: (subject: String, values: [String]) = message.redactedHead(by: redactor.policy)
        var parts: Parts = (head.subject, headers, body)
        for (index, value) in head.values.enumerated() { parts.headers.fields[index].value = value }
        guard let content = message.text.content else { return parts }
        guard let outcome = try? redactor.redacted(content, against: message.contract) else {
            parts.body = .notCaptured
            return parts
        }
        guard outcome.replacements > 0 else { return parts }
        parts.body = content.lacksFiles ? .withoutFiles(outcome.bytes) : HTTPBody(outcome.bytes)
        // The old length would tell the secret's, and make the body look cut short.
        for index in parts.headers.fields.indices where message.text.headers[index].name == "content-length" {
            parts.headers.fields[index].value = String(outcome.bytes.count)
        }
        return parts
    }
}

extension ReadExchange.Message {
    /// The URL or the status, and the value of each header, with a placeholder for each secret.
    func redactedHead(by policy: SecretPolicy) -> (subject: String, values: [String]) {
        let secrets = OffsetSet(headSecrets(by: policy).redactable.map(\.range))
        func redacted(_ slice: SourceSlice) -> String {
            let inside = OffsetSet(
                secrets.ranges(overlapping: slice.range).map { $0.clamped(to: slice.range).shifted(by: -slice.offset) })
            return String(decoding: inside.replacing(in: slice.bytes, with: Placeholder.word), as: UTF8.self)
        }
        return (redacted(text.subject), text.headers.map { redacted($0.value) })
    }
}

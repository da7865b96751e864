import StubwrightDocument
import StubwrightHTTP

/// Writes exchanges as HAR 1.2, which `check` and other tools read. It takes only those that have been redacted.
package struct HARWriter: Sendable {
    private var entries: [JSON] = []

    package init() {}

    /// `started` is in ISO 8601. The default keeps a file the same from run to run.
    package mutating func add(
        _ redacted: RedactedExchange, started: String = "1970-01-01T00:00:00.000Z", comment: String? = nil
    ) {
        let exchange: Exchange = redacted.exchange
        var entry: JSON = [
            "startedDateTime": .string(started), "time": 0, "request": json(of: exchange.request),
            "response": json(of: exchange.response ?? HTTPResponse(status: 0)), "cache": [:],
            "timings": ["send": 0, "wait": 0, "receive": 0],
        ]
        entry["comment"] = comment.map(JSON.string)
        entries.append(entry)
    }

    /// The whole file.
    package var text: String {
        let creator: JSON = ["name": "Stubwright", "version": .string(toolVersion)]
        let file: JSON = ["log": ["version": "1.2", "creator": creator, "entries": .array(entries)]]
        return file.text(indent: 2) + "\n"
    }

    private func json(of request: HTTPRequest) -> JSON {
        let url: String = request.url
        var json: JSON = [
            "method": .string(request.method), "url": .string(url), "httpVersion": "HTTP/1.1", "cookies": [],
            "headers": self.json(of: request.headers),
            "queryString": .array(URLParts(url).queryItems.map { ["name": .string($0), "value": .string($1)] }),
            "headersSize": -1, "bodySize": Self.size(of: request.body),
        ]
        if request.body != .absent {
            json["postData"] = Self.content(of: request.body, headers: request.headers, encodingKey: "_encoding")
        }
        return json
    }

    private func json(of response: HTTPResponse) -> JSON {
        var content: JSON = Self.content(of: response.body, headers: response.headers, encodingKey: "encoding")
        content["size"] = Self.size(of: response.body)
        return [
            "status": JSON(response.status), "statusText": "", "httpVersion": "HTTP/1.1", "cookies": [],
            "headers": json(of: response.headers), "content": content, "redirectURL": "", "headersSize": -1,
            "bodySize": Self.size(of: response.body),
        ]
    }

    private static func size(of body: HTTPBody) -> JSON { body == .notCaptured ? -1 : JSON(body.bytes?.count ?? 0) }

    /// HAR has no `encoding` for a request's body, and wants a field of one's own to start with an underscore.
    private static func content(of body: HTTPBody, headers: HTTPHeaders, encodingKey: String) -> JSON {
        var content: JSON = ["mimeType": .string(headers["Content-Type"] ?? "")]
        guard body != .notCaptured else {
            content["comment"] = "The body was not captured, or could not be rid of its secrets."
            return content
        }
        let bytes: [UInt8] = body.bytes ?? []
        let isText: Bool = bytes.isUTF8
        content["text"] = .string(isText ? String(decoding: bytes, as: UTF8.self) : BinaryEncoding.base64.encode(bytes))
        content[encodingKey] = isText ? nil : "base64"
        return content
    }

    private func json(of headers: HTTPHeaders) -> JSON {
        .array(headers.fields.map { ["name": .string($0.name), "value": .string($0.value)] })
    }

}

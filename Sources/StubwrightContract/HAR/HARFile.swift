import StubwrightDocument
import StubwrightHTTP

/// An HTTP Archive, as Proxyman, Charles and browsers export it.
package struct HARFile: Sendable {
    package let document: Document
    package private(set) var entries: [HAREntry] = []
    /// One for each entry that could not be read. Such an entry never hides the rest.
    package private(set) var faults: [Finding] = []

    package init(_ source: Source) throws(Finding) {
        do {
            document = try Document.parse(json: try source.decoded())
        } catch {
            // Without the structure, nothing tells a credential from the text around it.
            throw error.withoutExcerpt
        }
        guard let list = document.root["log"]?["entries"], list.kind == .array else {

            throw Finding(.unreadable, "this is not a HAR file: it has no \"log\" with \"entries\"", at: document.root)
                .withoutExcerpt
        }
        let exporter = HARExporter(log: document.root["log"])
        let isSanitized: Bool = exporter.hasSanitized(list.items)
        for (index, node) in list.items.enumerated() {
            do {
                entries.append(try HAREntry(node, number: index + 1, exporter: exporter, isSanitized: isSanitized))
            } catch {
                faults.append(error.withoutExcerpt)
            }
        }
    }
}

/// One exchange of a HAR file, and where in the file each part of it is written.
package struct HAREntry: Sendable {
    /// Counted from 1.
    package let number: Int
    package let node: Node
    /// Has no response where the request failed or was cancelled.
    package let exchange: Exchange
    let request: HARMessage
    let response: HARMessage?

    init(_ node: Node, number: Int, exporter: HARExporter, isSanitized: Bool) throws(Finding) {
        func member(_ name: String, of parent: Node, _ kind: Kind) throws(Finding) -> Node {
            if let value = parent[name], value.kind == kind { return value }
            throw Finding(
                .unreadable, "entry \(number) cannot be read: \"\(name)\" must be \(kind.noun)",
                at: parent[name] ?? parent)
        }
        self.number = number
        self.node = node
        let sent: Node = try member("request", of: node, .object)
        let method: Node = try member("method", of: sent, .string)
        let url: Node = try member("url", of: sent, .string)
        var request = try HARMessage(request: sent, url: url, entry: number, exporter: exporter)
        let isLocal: Bool = exporter.isAnsweredLocally(node)
        let dropped: Recording.DroppedHeaders = isLocal ? .any : isSanitized ? .credentials : .none
        var exchange = Exchange(
            request: HTTPRequest(
                method: method.cursor.text.string, url: Self.completed(url.cursor.text.string, from: sent),
                headers: request.headers, body: request.body))
        var response: HARMessage?
        if let received = node["response"], received.count > 0, received["status"]?.kind != .null {
            let status: Node = try member("status", of: received, received["status"]?.string == nil ? .number : .string)
            guard let code = status.int ?? status.string.flatMap({ Int($0) }) else {
                throw Finding(.unreadable, "entry \(number) cannot be read: its status is no integer", at: status)
            }
            if code > 0 {
                var message = try HARMessage(
                    response: received, status: status, entry: number, exporter: exporter, isLocal: isLocal)
                // The headers of a 304 need not repeat those that came with the cached body.
                message.recording.droppedHeaders = code == 304 && message.checkableBody.bytes != nil ? .any : dropped
                exchange.response = HTTPResponse(status: code, headers: message.headers, body: message.body)
                response = message
            }
        }
        request.recording.droppedHeaders =
            exporter.hasProvisionalHeaders(sent, isAnswered: response != nil) ? .any : dropped
        self.request = request
        self.response = response
        self.exchange = exchange
    }

    /// The exchange as the client saw it.
    package var exchangeAsReceived: Exchange { exchange.withCachedAnswer }

    /// The same, with what is left of a body that was recorded as lossy text.
    var checkableExchange: Exchange {
        var checkable: Exchange = exchange
        checkable.request.body = request.checkableBody
        checkable.response?.body = response?.checkableBody ?? .absent
        return checkable.withCachedAnswer
    }

    /// Whether the request asks to leave HTTP, as a WebSocket's does, and got no ordinary success in return.
    var isHandshake: Bool {
        let status: Int = exchange.response?.status ?? 0
        let opensSocket: Bool =
            exchange.request.headers["Upgrade"]?.trimmed.lowercased() == "websocket" && !(200..<300).contains(status)
        return status == 101 || opensSocket || ["ws", "wss"].contains(URLParts(exchange.request.url).scheme)
    }

    /// Whether Chromium redirected the request by itself, as it does from HTTP to HTTPS.
    var isInternalRedirect: Bool {
        exchange.response?.status == 307 && exchange.response?.headers["Non-Authoritative-Reason"] != nil
    }

    /// Some tools leave the query out of the URL, and give it only as a list.
    private static func completed(_ url: String, from request: Node) -> String {
        let items: [String] = HARMessage.pairs(in: request["queryString"]).map {
            "\($0.name.percentEncoded())=\($0.text.percentEncoded())"
        }
        return items.isEmpty || url.contains(substring: "?") || url.contains(substring: "#")
            ? url : url + "?" + items.joined(separator: "&")
    }
}

extension Exchange {
    /// Browsers record the cached body with a 304. That body is what the client got, as a 200.
    fileprivate var withCachedAnswer: Exchange {
        var received: Exchange = self
        if response?.status == 304, response?.body.bytes != nil { received.response?.status = 200 }
        return received
    }
}

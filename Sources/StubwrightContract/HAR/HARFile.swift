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
        for (index, node) in list.items.enumerated() {
            do {
                entries.append(try HAREntry(node, number: index + 1))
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

    init(_ node: Node, number: Int) throws(Finding) {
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
        request = try HARMessage(request: sent, url: url, entry: number)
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
                let message = try HARMessage(response: received, status: status, entry: number)
                exchange.response = HTTPResponse(status: code, headers: message.headers, body: message.body)
                response = message
            }
        }
        self.response = response
        self.exchange = exchange
    }

    /// Browsers record the cached body with a 304, and that body is what the client got.
    var isCached: Bool { exchange.response?.status == 304 && exchange.response?.body.bytes != nil }

    /// The exchange as the client saw it, with a cached answer as a 200.
    package var exchangeAsReceived: Exchange {
        var received: Exchange = exchange
        if isCached { received.response?.status = 200 }
        return received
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

import StubwrightDocument
import StubwrightHTTP

/// The headers and body of an entry's request or response, with the values of the file that they came from.
struct HARMessage: Sendable {
    typealias Item = (name: String, text: String, node: Node)

    /// The URL or the status.
    let subject: Node
    private(set) var headers: HTTPHeaders = [:]
    /// One for each of `headers`.
    private(set) var headerNodes: [Node] = []
    private(set) var body: HTTPBody = .absent
    /// The values that the body was made from, each with the offset at which it starts in the body.
    private(set) var bodyNodes: [(offset: Int, node: Node)] = []

    /// Firefox keeps this much of a body, and drops the rest without a word.
    private static let truncationSize: Int = 1 << 20

    init(request: Node, url: Node, entry: Int) throws(Finding) {
        subject = url
        let content: Node? = request["postData"]
        readHeaders(of: request, content: content)
        if headers["Cookie"] == nil {
            for cookie in Self.pairs(in: request["cookies"]) {
                add("Cookie", "\(cookie.name)=\(cookie.text)", from: cookie.node)
            }
        }
        if let content, try readText(of: content, entry: entry) {
            // Chrome keeps a multipart body's text, but not the files in it.
            if multipartType != nil, let bytes = body.bytes, statedLength != bytes.count {
                body = .withoutFiles(bytes)
            }
            return
        }
        let fields: [Node] = content?["params"]?.items ?? []
        let size: Int = request["bodySize"]?.int ?? -1
        if !fields.isEmpty {
            rebuildForm(from: fields)
        } else if size > 0 || (statedLength ?? 0) > 0 || headers["Transfer-Encoding"] != nil {
            body = .notCaptured
        } else if size < 0, statedLength == nil, content?["text"]?.string == nil,
            content != nil || headers["Content-Type"] != nil
        {
            body = .notCaptured
        }
    }

    init(response: Node, status: Node, entry: Int) throws(Finding) {
        subject = status
        let content: Node? = response["content"]
        readHeaders(of: response, content: content)
        if let content, try readText(of: content, entry: entry) { return }
        let size: Int = content?["size"]?.int ?? -1
        let isSaidEmpty: Bool = content?["text"]?.string != nil || (size == 0 && response["bodySize"]?.int == 0)
        let isEmpty: Bool = size <= 0 && (statedLength.map { $0 == 0 } ?? isSaidEmpty)
        body = isEmpty ? .absent : .notCaptured
    }

    /// The items of a list of names and values, such as `headers`. Each one's node is its value, where it has one.
    static func pairs(in list: Node?) -> [Item] {
        (list?.items ?? []).compactMap { item in
            item["name"]?.scalarText.map { ($0, item["value"]?.scalarText ?? "", item["value"] ?? item) }
        }
    }

    private var statedLength: Int? { headers["Content-Length"].flatMap { Int($0.trimmed) } }

    private var multipartType: MediaType? {
        headers["Content-Type"].map(MediaType.init).flatMap { $0.format == .multipart ? $0 : nil }
    }

    private mutating func add(_ name: String, _ value: String, from node: Node) {
        headers.fields.append(HTTPHeaders.Field(name, value))
        headerNodes.append(node)
    }

    /// Leaves out HTTP/2's pseudo-headers, such as `:path`, which only repeat the request line.
    private mutating func readHeaders(of message: Node, content: Node?) {
        for header in Self.pairs(in: message["headers"]) where header.name.utf8.first != UInt8(ascii: ":") {
            add(header.name, header.text, from: header.node)
        }
        if headers["Content-Type"] == nil, let node = content?["mimeType"], let type = node.string,
            type.contains(substring: "/")
        {
            add("Content-Type", type, from: node)
        }
    }

    /// False if there is no text.
    private mutating func readText(of content: Node, entry: Int) throws(Finding) -> Bool {
        guard let text = content["text"], text.kind != .null else { return false }
        guard text.kind == .string else {
            throw Finding(.unreadable, "entry \(entry) cannot be read: \"text\" must be a string", at: text)
        }
        var bytes: [UInt8] = Array(text.cursor.text)
        if bytes.isEmpty { return false }
        if let encoding = (content["encoding"] ?? content["_encoding"])?.string,
            encoding.lowercased() == "base64"
        {
            guard let decoded = BinaryEncoding.base64.decode(bytes.filter { !$0.isJSONSpace }) else {
                throw Finding(
                    .unreadable, "entry \(entry) cannot be read: its body is not the base64 it claims", at: text)
            }
            bytes = decoded
        }
        let isCut: Bool = bytes.count >= Self.truncationSize && (content["size"]?.int ?? 0) > bytes.count
        body = isCut || isStillCompressed(bytes) ? .notCaptured : HTTPBody(bytes)
        bodyNodes = [(0, text)]
        return true
    }

    /// Most tools undo a `Content-Encoding` and keep its header, so only the signature of gzip or zlib tells.
    private func isStillCompressed(_ bytes: [UInt8]) -> Bool {
        guard let coding = headers["Content-Encoding"] else { return false }
        if bytes.starts(with: [0x1F, 0x8B]) { return true }
        let levels: [UInt8] = [0x01, 0x5E, 0x9C, 0xDA]
        return coding.lowercased().contains(substring: "deflate") && levels.contains { bytes.starts(with: [0x78, $0]) }
    }

    /// Writes the body that a list of `params` stands for.
    private mutating func rebuildForm(from fields: [Node]) {
        let boundary: String? = multipartType.map { $0.parameters["boundary"] ?? "stubwright-part" }
        var bytes: [UInt8] = []
        for field in fields {
            let name: String = field["name"]?.scalarText ?? ""
            var value: String = field["value"]?.scalarText ?? ""
            if field["fileName"] != nil, value == "(binary)" { value = "" }
            bodyNodes.append((bytes.count, field["value"] ?? field))
            guard let boundary else {
                bytes += "\(bytes.isEmpty ? "" : "&")\(name.percentEncoded())=\(value.percentEncoded())".utf8
                continue
            }
            var head = "Content-Disposition: form-data; name=\(JSON.string(name).text())"
            if let file = field["fileName"]?.string { head += "; filename=\(JSON.string(file).text())" }
            if let type = field["contentType"]?.string { head += "\r\nContent-Type: \(type.printable)" }
            bytes += "--\(boundary)\r\n\(head)\r\n\r\n\(value)\r\n".utf8
        }
        if let boundary { bytes += "--\(boundary)--\r\n".utf8 }
        body = boundary == nil ? HTTPBody(bytes) : .withoutFiles(bytes)
    }
}

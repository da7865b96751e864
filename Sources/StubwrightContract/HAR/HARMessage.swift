import StubwrightDocument
import StubwrightHTTP

/// The headers and body of an entry's request or response, with the values of the file that they came from.
struct HARMessage: Sendable {
    typealias Item = (name: String, text: String, node: Node)

    private static let madeUpBoundary: String = "stubwright-part"

    /// The URL or the status.
    let subject: Node
    private(set) var headers: HTTPHeaders = [:]
    /// One for each of `headers`.
    private(set) var headerNodes: [Node] = []
    private(set) var body: HTTPBody = .absent
    /// The values that the body was made from, each with the offset at which it starts in the body.
    private(set) var bodyNodes: [(offset: Int, node: Node)] = []
    var recording: Recording = Recording()
    /// The text of a body that the exporter damaged. It is nothing to save, and `body` does not have it.
    private(set) var remains: [UInt8]?

    init(request: Node, url: Node, entry: Int, exporter: HARExporter) throws(Finding) {
        subject = url
        let content: Node? = request["postData"]
        readHeaders(of: request, content: content)
        if headers["Cookie"] == nil {
            for cookie in Self.pairs(in: request["cookies"]) {
                add("Cookie", "\(cookie.name)=\(cookie.text)", from: cookie.node)
            }
        }
        let size: Int = request["bodySize"]?.int ?? -1
        if let content, try readText(of: content, size: size, entry: entry, exporter: exporter) {
            // Chrome keeps a multipart body's text, but not the files in it.
            if multipartType != nil, let bytes = body.bytes, statedLength != bytes.count {
                body = .withoutFiles(bytes)
            }
            return
        }
        let fields: [Node] = content?["params"]?.items ?? []
        if !fields.isEmpty {
            rebuildForm(from: fields)
        } else if size > 0 || (statedLength ?? 0) > 0 || headers["Transfer-Encoding"] != nil
            || Self.isKeptElsewhere(content)
        {
            body = .notCaptured
        } else if size < 0, statedLength == nil, content?["text"]?.string == nil,
            content != nil || headers["Content-Type"] != nil
        {
            body = .notCaptured
        }
    }

    /// The body of a response that `isLocal` did not travel, so its sizes of zero do not say that it was empty.
    init(response: Node, status: Node, entry: Int, exporter: HARExporter, isLocal: Bool) throws(Finding) {
        subject = status
        let content: Node? = response["content"]
        readHeaders(of: response, content: content)
        let size: Int = content?["size"]?.int ?? -1
        if let content, try readText(of: content, size: size, entry: entry, exporter: exporter) { return }
        // mitmproxy writes empty text for a body that it streamed.
        let travelled: Bool = headers["Transfer-Encoding"] != nil || response["bodySize"]?.int ?? 0 > 0
        let isSaidEmpty: Bool =
            !isLocal && !travelled && !Self.isKeptElsewhere(content)
            && (content?["text"]?.string != nil || (size == 0 && response["bodySize"]?.int == 0))
        let isEmpty: Bool = size <= 0 && (statedLength.map { $0 == 0 } ?? isSaidEmpty)
        body = isEmpty ? .absent : .notCaptured
    }

    /// The items of a list of names and values, such as `headers`. Each one's node is its value, where it has one.
    static func pairs(in list: Node?) -> [Item] {
        (list?.items ?? []).compactMap { item in
            item["name"]?.scalarText.map { ($0, item["value"]?.scalarText ?? "", item["value"] ?? item) }
        }
    }

    static func isBase64(_ content: Node) -> Bool {
        (content["encoding"] ?? content["_encoding"])?.string?.lowercased() == "base64"
    }

    /// Playwright can save a body as a file beside the archive.
    private static func isKeptElsewhere(_ content: Node?) -> Bool { content?["_file"] ?? content?["_sha1"] != nil }

    private var statedLength: Int? { headers["Content-Length"].flatMap { Int($0.trimmed) } }

    var mediaType: MediaType? { headers["Content-Type"].flatMap { $0.trimmed.isEmpty ? nil : MediaType($0) } }

    private var multipartType: MediaType? { mediaType.flatMap { $0.format == .multipart ? $0 : nil } }

    /// The body as far as it can be checked. Lossy text still has its structure.
    var checkableBody: HTTPBody { recording.isLossy ? remains.map { HTTPBody($0) } ?? body : body }

    /// Makes the `Content-Type` true of the body as it is held here.
    private mutating func setTypeParameter(_ name: String, to value: String) {
        guard let type = mediaType,
            let index = headers.fields.firstIndex(where: { $0.isNamed("content-type") })
        else { return }
        let parameters: [String: String] = type.parameters.merging([name: value]) { $1 }
        headers.fields[index].value = type.essence + parameters.sorted { $0 < $1 }.map { "; \($0)=\"\($1)\"" }.joined()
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
            // Many tools give a `mimeType` without its parameters.
            if let type = multipartType, type.boundary == nil {
                let text = SourceSlice(Source(path: "", text: content?["text"]?.string ?? ""))
                setTypeParameter("boundary", to: MultipartPart.firstBoundary(in: text) ?? Self.madeUpBoundary)
            }
        }
    }

    /// False if there is no text.
    private mutating func readText(of content: Node, size: Int, entry: Int, exporter: HARExporter) throws(Finding)
        -> Bool
    {
        guard let text = content["text"], text.kind != .null else { return false }
        guard text.kind == .string else {
            throw Finding(.unreadable, "entry \(entry) cannot be read: \"text\" must be a string", at: text)
        }
        if text.cursor.text.isEmpty { return false }
        let context = HARText.Context(
            exporter: exporter, mediaType: mediaType,
            coding: headers["Content-Encoding"].flatMap {
                ["", "identity"].contains($0.trimmed.lowercased()) ? nil : $0
            },
            statedLength: statedLength, recordedSize: size)
        guard let recorded = HARText(text.cursor.text, isBase64: Self.isBase64(content), context: context) else {
            throw Finding(.unreadable, "entry \(entry) cannot be read: its body is not the base64 it claims", at: text)
        }
        bodyNodes = [(0, text)]
        recording.bodyFate = recorded.loss
        let isLossy: Bool = recording.bodyFate == nil && recorded.isLossy
        if isLossy, multipartType != nil {
            body = .withoutFiles(recorded.bytes)
        } else if isLossy || recording.bodyFate != nil {
            recording.isLossy = isLossy
            remains = recorded.bytes
            body = .notCaptured
        } else {
            body = HTTPBody(recorded.bytes)
        }
        // Decoding leaves a form's escapes in the old charset.
        if recorded.isDecoded, mediaType?.format != .form { relabelAsUTF8(recorded.bytes) }
        return true
    }

    private mutating func relabelAsUTF8(_ bytes: [UInt8]) {
        guard mediaType?.foreignCharset != nil, !bytes.contains(0),
            Body(bytes: bytes, mediaType: mediaType).unreadableCharset != nil
        else { return }
        setTypeParameter("charset", to: "utf-8")
    }

    /// Writes the body that a list of `params` stands for.
    private mutating func rebuildForm(from fields: [Node]) {
        let boundary: String? = multipartType.map { $0.boundary ?? Self.madeUpBoundary }
        // API clients export a request as it was set up, and add the boundary only when they send it.
        if let boundary, multipartType?.boundary == nil { setTypeParameter("boundary", to: boundary) }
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
        relabelAsUTF8(bytes)
    }
}

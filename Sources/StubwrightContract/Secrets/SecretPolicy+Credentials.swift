import StubwrightDocument
import StubwrightHTTP

/// The secrets that are `certain`, and so worth an alarm: a fixture may fairly hold a made-up password, but not a token
/// that works.
extension SecretPolicy {
    /// The well-known tokens and the private keys in text of any format, in order.
    package func credentials(in text: UnsafeBytes) -> [Secret] {
        TokenShape.secrets(in: text).filter { $0.certainty == .certain }
    }

    /// The text with an `X` for each character that makes a credential work. All else stays, the length too, so a body
    /// still fits its schema and an app can still read the claims of a JSON Web Token.
    package func defusing(_ text: [UInt8]) -> [UInt8] {
        var cores: [Range<Int>] = text.withUnsafeBufferPointer { bytes in
            credentials(in: bytes).map { TokenShape.core(of: bytes[$0.hidden]) }
        }
        if text.firstOffset(of: Array("\"kty\"".utf8)) != nil,
            let document = try? Document.parse(json: Source(path: "", bytes: text))
        {
            cores += credentials(in: document).filter { $0.secret.kind == Self.keyPart }.map(\.node.written.content)
        }
        return Self.crossingOut(cores, in: text)
    }

    /// The same for the text of a `HeaderFile`.
    package func defusing(headerFile text: Source) -> [UInt8] {
        let cores: [Range<Int>] = credentials(inHeaderFile: text).map { secret in
            // In a cookie too, a JSON Web Token keeps its claims.
            let isShaped: Bool = credentials(in: UnsafeBytes(rebasing: text.bytes[secret.hidden])).contains {
                $0.hidden.count == secret.hidden.count
            }
            return isShaped ? TokenShape.core(of: text.bytes[secret.hidden]) : secret.range
        }
        return Self.crossingOut(cores, in: Array(text.bytes))
    }

    private static func crossingOut(_ ranges: [Range<Int>], in text: [UInt8]) -> [UInt8] {
        var defused: [UInt8] = text
        // A link with `%XX` in it would be no URL.
        for index in ranges.joined()
        where (text[index].isASCIIAlphanumeric || text[index] == "%") && text[index - 1] != "\\" {
            defused[index] = UInt8(ascii: "X")
        }
        return defused
    }

    /// The credentials in the text of a `HeaderFile`, by the rules for a HAR file's headers, in order. Every line counts,
    /// also in the head of a redirect and in a file that is broken.
    package func credentials(inHeaderFile text: Source) -> [Secret] {
        let search: SecretSearch = search()
        let placed: [Secret] = SourceSlice(text).split(atEach: ["\n", "\r"]).flatMap { line -> [Secret] in
            guard case (let lead, let value?) = line.split(atFirst: ":") else { return [] }
            // `curl -v` starts a line with "<".
            return search.credentials(inHeader: lead.trimmed.text.split(atEach: " ").last ?? "", value.trimmed)
        }
        let taken = OffsetSet(placed.map(\.range))
        return (placed + credentials(in: text.bytes).filter { !taken.overlaps($0.range) }).sorted {
            $0.range.lowerBound < $1.range.lowerBound
        }
    }

    private static let keyPart: String = "part of a private key"

    /// The credentials in a document, where a JSON Web Key counts too. In a HAR file, so do credential headers, cookies and
    /// query parameters, and tokens in base64 bodies. Each range counts the bytes of its node's text.
    package func credentials(in document: Document) -> [(node: Node, secret: Secret)] {
        let search: SecretSearch = search()
        let messages: [Node] = (document.root["log"]?["entries"]?.items ?? []).flatMap {
            [$0["request"], $0["response"]]
        }.compactMap { $0 }
        var found: [(node: Node, secret: Secret)] = messages.flatMap { credentials(inCaptured: $0, search) }
        let placed: [Int: OffsetSet] = Dictionary(grouping: found, by: \.node.index).mapValues {
            OffsetSet($0.map(\.secret.range))
        }
        var cursor: Cursor = document.root.cursor
        for index in 0..<document.size {
            defer { cursor = cursor.successor }
            guard cursor.kind == .string else { continue }
            for secret in credentials(in: cursor.text) where placed[index]?.overlaps(secret.range) != true {
                found.append((document.node(cursor), secret))
            }
            guard cursor.text.equals("kty"), document.node(cursor).isKey else { continue }
            for part in document.node(cursor).parent?.members ?? []
            where TokenShape.isKeyPart(part.key.cursor.text, holding: part.value.cursor.text) {
                found += Self.credentials(in: part.value) { SecretSearch.credential($0, Self.keyPart) }
            }
        }
        return found.sorted {
            ($0.node.index, $0.secret.range.lowerBound) < ($1.node.index, $1.secret.range.lowerBound)
        }
    }

    private func credentials(inCaptured message: Node, _ search: SecretSearch) -> [(node: Node, secret: Secret)] {
        var found: [(node: Node, secret: Secret)] = []
        for (name, _, node) in HARMessage.pairs(in: message["headers"]) where node.kind == .string {
            found += Self.credentials(in: node) { search.credentials(inHeader: name, $0) }
        }
        for (name, _, node) in HARMessage.pairs(in: message["cookies"]) {
            found += Self.credentials(in: node) { search.credentials(inCookie: name, $0) }
        }
        for (name, _, node) in HARMessage.pairs(in: message["queryString"]) {
            found += Self.credentials(in: node) { search.credentials(inQueryField: name, $0) }
        }
        for case let node? in [message["url"], message["redirectURL"]] where node.kind == .string {
            found += Self.credentials(in: node, by: search.credentials(inLink:))
        }
        if let content = message["content"] ?? message["postData"], let text = content["text"],
            HARMessage.isBase64(content),
            let body = BinaryEncoding.base64.decode(text.cursor.text),
            let first = body.withUnsafeBufferPointer({ credentials(in: $0) }).first
        {
            found += Self.credentials(in: text) { SecretSearch.credential($0, "\(first.kind) in base64") }
        }
        return found
    }

    private static func credentials(in node: Node, by find: (SourceSlice) -> [Secret]) -> [(node: Node, secret: Secret)]
    {
        find(SourceSlice(Source(path: "", bytes: node.cursor.text))).map { (node, $0) }
    }
}

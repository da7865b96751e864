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
        var defused: [UInt8] = text
        for index in cores.joined() where text[index].isASCIIAlphanumeric && text[index - 1] != "\\" {
            defused[index] = UInt8(ascii: "X")
        }
        return defused
    }

    private static let keyPart: String = "part of a private key"

    /// The credentials in a document, where a JSON Web Key counts too. In a HAR file, so do credential headers, cookies and
    /// query parameters, and tokens in base64 bodies. Each range counts the bytes of its node's text.
    package func credentials(in document: Document) -> [(node: Node, secret: Secret)] {
        var search: SecretSearch = search()
        let messages: [Node] = (document.root["log"]?["entries"]?.items ?? []).flatMap {
            [$0["request"], $0["response"]]
        }.compactMap { $0 }
        var found: [(node: Node, secret: Secret)] = messages.flatMap { credentials(inCaptured: $0, &search) }
        let placed: [Int: [(node: Node, secret: Secret)]] = Dictionary(grouping: found, by: \.node.index)
        var cursor: Cursor = document.root.cursor
        for index in 0..<document.size {
            defer { cursor = cursor.successor }
            guard cursor.kind == .string else { continue }
            for secret in credentials(in: cursor.text)
            where !placed[index, default: []].contains(where: { $0.secret.range.overlaps(secret.range) }) {
                found.append((document.node(cursor), secret))
            }
            guard cursor.text.equals("kty"), document.node(cursor).isKey else { continue }
            for part in document.node(cursor).parent?.members ?? []
            where TokenShape.isKeyPart(part.key.cursor.text, holding: part.value.cursor.text) {
                found += Self.credential(part.value.cursor.text.indices, in: part.value, Self.keyPart)
            }
        }
        return found.sorted {
            ($0.node.index, $0.secret.range.lowerBound) < ($1.node.index, $1.secret.range.lowerBound)
        }
    }

    private func credentials(inCaptured message: Node, _ search: inout SecretSearch) -> [(node: Node, secret: Secret)] {
        var found: [(node: Node, secret: Secret)] = []
        /// A short value under a plain name, as in `theme=dark`, is a preference.
        func addCookie(_ name: String, _ range: Range<Int>, in node: Node) {
            if search.isCredential(cookie: name) || range.count >= 8 {
                found += Self.credential(range, in: node, "a cookie")
            }
        }
        func addField(_ name: String, _ value: Slice<UnsafeBytes>, in node: Node, _ kind: String) {
            let naming: Naming = search.naming(of: name, isInQuery: true)
            guard naming.suspicion == .always, naming.hides(UnsafeBytes(rebasing: value)) else { return }
            found += Self.credential(
                value.dropFirst(AuthorizationScheme.length(atStartOf: value)).indices, in: node, kind)
        }
        var links: [Node] = [message["url"], message["redirectURL"]].compactMap { $0 }
        for (name, text, node) in HARMessage.pairs(in: message["headers"]) where node.kind == .string {
            let value = SourceSlice(Source(path: "", text: text))
            if let cookies = SecretSearch.cookies(in: NamedSlice(name: name.lowercased(), key: value, value: value)) {
                for cookie in cookies { addCookie(cookie.name, cookie.value.range, in: node) }
            } else if [":path", "location", "referer"].contains(name.lowercased()) {
                links.append(node)
            } else {
                addField(name, node.cursor.text[...], in: node, "a credential header")
            }
        }
        for (name, _, node) in HARMessage.pairs(in: message["cookies"]) {
            addCookie(name, node.cursor.text.indices, in: node)
        }
        for (name, _, node) in HARMessage.pairs(in: message["queryString"]) {
            addField(name, node.cursor.text[...], in: node, "a credential in a query")
        }
        for node in links where node.kind == .string {
            let url = URLParts(SourceSlice(Source(path: "", bytes: node.cursor.text)))
            if let password = url.userInformation?.split(atFirst: ":").after {
                found += Self.credential(password.range, in: node, "a password in a URL")
            }
            for field in url.queryAndFragment {
                addField(field.name, node.cursor.text[field.value.range], in: node, "a credential in a query")
            }
        }
        if let content = message["content"] ?? message["postData"], let text = content["text"],
            (content["encoding"] ?? content["_encoding"])?.string?.lowercased() == "base64",
            let body = BinaryEncoding.base64.decode(text.cursor.text),
            let first = body.withUnsafeBufferPointer({ credentials(in: $0) }).first
        {
            found += Self.credential(text.cursor.text.indices, in: text, "\(first.kind) in base64")
        }
        return found
    }

    /// Empty where the value says that it is made up.
    private static func credential(_ range: Range<Int>, in node: Node, _ kind: String) -> [(node: Node, secret: Secret)]
    {
        var secret = Secret(range, in: node.cursor.text, .certain)
        secret.kind = kind
        return Placeholder.isClaimed(by: secret.value) ? [] : [(node, secret)]
    }
}

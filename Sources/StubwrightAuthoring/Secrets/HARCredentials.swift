import StubwrightDocument
import StubwrightHTTP

/// Finds the credentials that a capture holds by their place, whatever their shape.
struct HARCredentials {
    /// In lower case.
    let names: Set<String>
    /// Tells a value in a URL or a query that only stands for a credential.
    var isStandIn: (Slice<UnsafeBytes>) -> Bool = { Secret.isPlaceholder($0) }

    private static let schemes: Set<String> = ["basic", "bearer", "token", "digest", "oauth", "apikey", "negotiate"]
    /// A `pageToken` opens nothing, and `Access-Control-Allow-Credentials` is a flag.
    private static let harmless: [String] = ["page", "next", "cursor", "continuation", "sync", "access-control-"]

    func all(in document: Document) -> [DocumentSecret] {
        (document.root["log"]?["entries"]?.items ?? []).flatMap { entry in
            [entry["request"], entry["response"]].compactMap { $0 }.flatMap(secrets)
        }
    }

    private func secrets(inMessage message: Node) -> [DocumentSecret] {
        var found: [DocumentSecret] = []
        for (name, value) in pairs(in: message["headers"]) {
            found += secrets(inHeader: name, value.cursor.text).map { DocumentSecret(value, $0) }
        }
        for (name, value) in pairs(in: message["cookies"]) where isCredential(cookie: name, value.cursor.text[...]) {
            found.append(DocumentSecret(value, wholly: "a cookie"))
        }
        for (name, value) in pairs(in: message["queryString"])
        where isCredential(name) && !Secret.isPlaceholder(value.cursor.text) {
            found.append(DocumentSecret(value, wholly: "a credential in a query"))
        }
        for url in [message["url"], message["redirectURL"]].compactMap({ $0 }) {
            found += secrets(inURL: url.cursor.text).map { DocumentSecret(url, $0) }
        }
        if let content = message["content"] ?? message["postData"], let text = content["text"],
            (content["encoding"] ?? content["_encoding"])?.string?.lowercased() == "base64",
            let body = BinaryEncoding.base64.decode(text.cursor.text),
            let first = body.withUnsafeBufferPointer(Secret.all(inText:)).first
        {
            found.append(DocumentSecret(text, wholly: "\(first.kind) in base64"))
        }
        return found
    }

    private func pairs(in list: Node?) -> [(name: String, value: Node)] {
        (list?.items ?? []).compactMap { item in
            guard let name = item["name"]?.string, let value = item["value"] else { return nil }
            return (name.lowercased(), value)
        }
    }

    private func secrets(inHeader name: String, _ value: UnsafeBytes) -> [Secret] {
        switch name {
        case "cookie": return cookies(value.split { $0 == ";" })
        // Safari and Charles put several in one header, a line each. What follows a semicolon is attributes.
        case "set-cookie": return cookies(value.split { $0 == "\n" }.map { $0.prefix { $0 != ";" } })
        case ":path", "location", "referer": return secrets(inURL: value)
        default:
            guard isCredential(name) else { return [] }
            let first: Slice<UnsafeBytes> = value.prefix { $0 != " " }
            let hasScheme: Bool = Self.schemes.contains(String(decoding: first, as: UTF8.self).lowercased())
            let rest: Slice<UnsafeBytes> = value[(hasScheme ? first.endIndex : 0)...].drop { $0 == " " }
            return Secret.isPlaceholder(rest) ? [] : [Secret(kind: "a credential header", range: rest.indices)]
        }
    }

    private func cookies(_ fields: [Slice<UnsafeBytes>]) -> [Secret] {
        fields.map(split).filter { isCredential(cookie: $0.name, $0.value) }.map {
            Secret(kind: "a cookie", range: $0.value.indices)
        }
    }

    func secrets(inURL url: UnsafeBytes) -> [Secret] {
        let address: Slice<UnsafeBytes> = url.prefix { $0 != "?" && $0 != "#" }
        var found: [Secret] = []
        let pieces: [Slice<UnsafeBytes>] = address.split(maxSplits: 3, omittingEmptySubsequences: false) { $0 == "/" }
        if pieces.count > 2, pieces[1].isEmpty, let end = pieces[2].lastIndex(where: { $0 == "@" }),
            let colon = pieces[2][..<end].firstIndex(where: { $0 == ":" }),
            !isStandIn(url[colon + 1..<end])
        {
            found.append(Secret(kind: "a password in a URL", range: colon + 1..<end))
        }
        return found + secrets(inQuery: url[address.endIndex...])
    }

    func secrets(inQuery query: Slice<UnsafeBytes>) -> [Secret] {
        query.split(whereSeparator: "?#&".utf8.contains).map(split)
            .filter { isCredential($0.name) && !isStandIn($0.value) }
            .map { Secret(kind: "a credential in a query", range: $0.value.indices) }
    }

    private func split(_ field: Slice<UnsafeBytes>) -> (name: String, value: Slice<UnsafeBytes>) {
        let name: Slice<UnsafeBytes> = field.prefix { $0 != "=" }
        return (
            String(decoding: name, as: UTF8.self).trimmed.percentDecoded.lowercased(),
            field[name.endIndex...].dropFirst()
        )
    }

    func isCredential(_ name: String) -> Bool {
        if names.contains(name) { return true }
        return name.withUTF8Bytes(Secrecy.isSecretName) && !Self.harmless.contains(where: name.contains(substring:))
    }

    /// A short value under a plain name, as in `theme=dark`, is a preference.
    private func isCredential(cookie name: String, _ value: Slice<UnsafeBytes>) -> Bool {
        let isNamedSo: Bool = isCredential(name) || ["sess", "sid", "auth"].contains(where: name.contains(substring:))
        return (isNamedSo || value.count >= 8) && !Secret.isPlaceholder(value)
    }
}

import StubwrightDocument

/// A URL taken apart as RFC 3986 does it. Any text has parts: what is not absolute is a path.
package struct URLParts: Sendable {
    /// In lower case.
    package private(set) var scheme: String?
    /// In lower case, without a final dot. Nil for a relative URL.
    package private(set) var host: String?
    /// Nil where the URL states none, or states its scheme's default.
    package private(set) var port: String?
    package private(set) var userInformation: SourceSlice?
    package let rawPath: SourceSlice
    package let rawQuery: SourceSlice?
    package let rawFragment: SourceSlice?

    package init(_ text: String) { self.init(SourceSlice(Source(path: "URL", text: text))) }

    package init(_ text: SourceSlice) {
        let (located, fragment): (SourceSlice, SourceSlice?) = text.trimmed.split(atFirst: "#")
        var (rest, query): (SourceSlice, SourceSlice?) = located.split(atFirst: "?")
        let (name, tail): (SourceSlice, SourceSlice?) = rest.split(atFirst: ":")
        if let tail, name.first?.isASCIILetter == true,
            name.bytes.allSatisfy({ $0.isASCIIAlphanumeric || $0 == "+" || $0 == "-" || $0 == "." })
        {
            scheme = name.text.lowercased()
            rest = tail
        }
        if rest.first == UInt8(ascii: "/"), rest.dropping(1).first == UInt8(ascii: "/") {
            var authority: SourceSlice = rest.dropping(2).split(atFirst: "/").before
            rest = rest.dropping(2 + authority.range.count)
            if let sign = authority.bytes.lastIndex(of: UInt8(ascii: "@")) {
                userInformation = authority.part(0..<sign)
                authority = authority.dropping(sign + 1)
            }
            var name: [UInt8] = authority.bytes.map(\.lowercasedASCII)
            if let colon = name.lastIndex(of: UInt8(ascii: ":")), name.last != UInt8(ascii: "]") {
                let digits: String = authority.dropping(colon + 1).text
                port = digits.isEmpty || digits == Self.defaultPort(of: scheme) ? nil : digits
                name.removeSubrange(colon...)
            }
            if name.last == UInt8(ascii: ".") { name.removeLast() }
            host = String(decoding: name, as: UTF8.self)
        }
        rawPath = rest
        rawQuery = query
        rawFragment = fragment
    }

    /// With its percent-escapes, and `/` where the URL has none.
    package var path: String { rawPath.isEmpty ? "/" : rawPath.text }

    /// The host, and the port unless it is the default.
    package var authority: String? { host.map { host in port.map { "\(host):\($0)" } ?? host } }

    /// Names and values with their escapes undone, in order.
    package var queryItems: [(name: String, value: String)] { query.map { ($0.name, $0.value.decodedText(.form)) } }

    package var query: [NamedSlice] { rawQuery.map(NamedSlice.form) ?? [] }

    /// What stands between the slashes. The root has none, and a final slash makes an empty one.
    package var segments: [SourceSlice] {
        let inner: SourceSlice = rawPath.first == UInt8(ascii: "/") ? rawPath.dropping(1) : rawPath
        return inner.isEmpty ? [] : inner.split(atEach: ["/"])
    }

    /// Whether this is a kind of URL that an API can have, unlike a browser's `data:` and `blob:`.
    package var isWeb: Bool { scheme == nil || (host != nil && Self.defaultPort(of: scheme) != nil) }

    package static func defaultPort(of scheme: String?) -> String? {
        switch scheme {
        case "http", "ws": "80"
        case "https", "wss": "443"
        default: nil
        }
    }
}

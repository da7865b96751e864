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
    package private(set) var rawPath: SourceSlice
    package private(set) var rawQuery: SourceSlice?
    package private(set) var rawFragment: SourceSlice?
    private var rawAuthority: SourceSlice?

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
        var authority: SourceSlice?
        if rest.first == UInt8(ascii: "/"), rest.dropping(1).first == UInt8(ascii: "/") {
            let text: SourceSlice = rest.dropping(2).split(atFirst: "/").before
            rest = rest.dropping(2 + text.range.count)
            authority = text
        }
        rawPath = rest
        rawQuery = query
        rawFragment = fragment
        if let authority { setAuthority(authority) }
    }

    /// The URL of a file, whose path may be relative. No character of it starts a query or a fragment.
    package init(filePath: String) {
        rawPath = Self.withoutDots(filePath.split(atEach: "%").joined(separator: "%25"))
    }

    /// Call this once the scheme is known, since that decides which port is the default.
    private mutating func setAuthority(_ text: SourceSlice) {
        rawAuthority = text
        var rest: SourceSlice = text
        if let sign = text.bytes.lastIndex(of: UInt8(ascii: "@")) {
            userInformation = text.part(0..<sign)
            rest = text.dropping(sign + 1)
        }
        var name: [UInt8] = rest.bytes.map(\.lowercasedASCII)
        if let colon = name.lastIndex(of: UInt8(ascii: ":")), name.last != UInt8(ascii: "]") {
            let digits: String = rest.dropping(colon + 1).text
            port = digits.isEmpty || digits == Self.defaultPort(of: scheme) ? nil : digits
            name.removeSubrange(colon...)
        }
        if name.last == UInt8(ascii: ".") { name.removeLast() }
        host = String(decoding: name, as: UTF8.self)
    }

    /// The URL without its fragment. All but the scheme is spelled as it was written.
    package var address: String {
        var text: String = scheme.map { $0 + ":" } ?? ""
        if let rawAuthority { text += "//" + rawAuthority.text }
        text += rawPath.text
        if let rawQuery { text += "?" + rawQuery.text }
        return text
    }

    /// The file that this names. Nil for anything that would have to be fetched.
    package var filePath: String? {
        (scheme ?? "file") == "file" && (rawAuthority?.isEmpty ?? true) ? rawPath.text.percentDecoded : nil
    }

    /// With its percent-escapes, and `/` where the URL has none.
    package var path: String { rawPath.isEmpty ? "/" : rawPath.text }

    /// The host, and the port unless it is the default.
    package var authority: String? { host.map { host in port.map { "\(host):\($0)" } ?? host } }

    /// The path and the query, as a request's first line has them.
    package var target: String { path + (rawQuery.map { "?" + $0.text } ?? "") }

    /// The scheme, host and port. Nil unless the URL is absolute, and is HTTP or HTTPS.
    package var origin: String? {
        guard let scheme, scheme == "http" || scheme == "https", host != "", let authority else { return nil }
        return "\(scheme)://\(authority)"
    }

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

/// Resolving references, by section 5.2 of RFC 3986.
extension URLParts {
    /// Where `reference` leads from this URL.
    package func resolving(_ reference: URLParts) -> URLParts {
        var target: URLParts = reference
        var path: String = reference.rawPath.text
        if reference.scheme == nil {
            target.scheme = scheme
            if let authority = reference.rawAuthority ?? rawAuthority { target.setAuthority(authority) }
            if reference.rawAuthority == nil, path.isEmpty {
                path = rawPath.text
                target.rawQuery = reference.rawQuery ?? rawQuery
            } else if reference.rawAuthority == nil, reference.rawPath.first != UInt8(ascii: "/") {
                path = folder + path
            }
        }
        target.rawPath = Self.withoutDots(path)
        return target
    }

    /// The path up to and including its last slash.
    private var folder: String {
        guard let slash = rawPath.bytes.lastIndex(of: UInt8(ascii: "/")) else { return rawAuthority == nil ? "" : "/" }
        return rawPath.part(0..<slash + 1).text
    }

    /// A path with its `.` and `..` applied. A relative one keeps the `..` that lead out of the working directory.
    private static func withoutDots(_ path: String) -> SourceSlice {
        let segments: [String] = path.split(atEach: "/")
        var kept: [String] = []
        for segment in segments where segment != "." {
            if segment != ".." || kept.isEmpty || kept.last == ".." {
                kept.append(segment)
            } else if kept != [""] {
                kept.removeLast()
            }
        }
        if segments.last == "." || segments.last == ".." { kept.append("") }
        return SourceSlice(Source(path: "URL", text: kept.joined(separator: "/")))
    }
}

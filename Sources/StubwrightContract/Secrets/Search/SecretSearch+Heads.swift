import StubwrightDocument
import StubwrightHTTP

/// Searching URLs, headers and the fields of forms. What is found is placed in the source of the slices.
extension SecretSearch {
    /// `path` is the template that the URL fits or comes nearest to, whose variables name its segments.
    mutating func secrets(in url: URLParts, path: [Template]) -> [Secret] {
        let text: UnsafeBytes = url.rawPath.source.bytes
        var values: [NamedValue] = []
        if let (user, password) = url.userInformation?.split(atFirst: ":") {
            values.append(
                NamedValue(range: user.range, naming: Naming(password?.isEmpty ?? true ? .always : .ifRandom)))
            values +=
                password.map { [NamedValue(range: $0.range, naming: .password)] } ?? []
        }
        let segments: [SourceSlice] = url.segments
        for variable in path.stretches(of: segments).flatMap({ $0.template.values(in: $0.text) }) {
            let named = NamedValue(range: variable.value.range, naming: naming(of: variable.name, isInQuery: true))
            if !named.naming.isPlain { values.append(named) }
        }
        for (index, segment) in segments.enumerated() {
            let followsName: Bool = index > 0 && names[text[segments[index - 1].range]].suspicion == .always
            values.append(NamedValue(range: segment.range, naming: Naming(followsName ? .ifRandom : .none)))
        }
        var found: [Secret] = []
        for var value in values {
            value.escaping = .percent
            found += secrets(in: value, of: text)
        }
        // A token or a known value may have slashes in it.
        found += unescaping(url.rawPath.range, of: text, .verbatim) { $0.secrets(inText: $1) }
        // A webhook is known by its host and its path together.
        let path: Range<Int> = url.rawPath.range
        if url.host != nil, let slash = text[..<path.lowerBound].lastIndex(of: UInt8(ascii: "/")) {
            found += unescaping(slash + 1..<path.upperBound, of: text, .verbatim) { $0.secrets(inText: $1) }
                .filter { $0.hidden.lowerBound < path.lowerBound && $0.hidden.upperBound > path.lowerBound + 1 }
        }
        return found + secrets(inFields: url.queryAndFragment, under: Naming(), isInQuery: true)
    }

    /// The fields of a query or a form. A field with no `=` is a value, and so may a name be.
    mutating func secrets(inFields fields: [NamedSlice], under parent: Naming, isInQuery: Bool) -> [Secret] {
        var found: [Secret] = []
        var pairs = FieldPairs(names: names)
        for field in fields {
            let text: UnsafeBytes = field.key.source.bytes
            let naming: Naming = pairs.naming(
                of: field.name, holding: field.value, .form, under: parent, isInQuery: isInQuery)
            found += secrets(in: NamedValue(range: field.value.range, naming: naming, escaping: .form), of: text)
            let usual: KnownSecrets.Reach = reach
            if !field.value.isEmpty { reach = .nowhere }
            let bare = Naming(field.value.isEmpty ? .ifToken : .none)
            found += secrets(in: NamedValue(range: field.key.range, naming: bare, escaping: .form), of: text)
            reach = usual
            // A `+` that was sent unescaped is still part of a token.
            if field.value.bytes.contains(UInt8(ascii: "+")) {
                let usual: Scope = scope
                scope = .repeats
                found += secrets(in: NamedValue(range: field.value.range, naming: naming, escaping: .percent), of: text)
                scope = usual
            }
        }
        return found
    }

    mutating func secrets(inHeaders headers: [NamedSlice]) -> [Secret] {
        headers.flatMap { header -> [Secret] in
            let value: SourceSlice = header.value.trimmed
            guard let cookies = Self.cookies(in: header) else {
                let named = NamedValue(range: value.range, naming: naming(of: header.name, isInQuery: true))
                return secrets(in: named, of: value.source.bytes)
            }
            return cookies.flatMap { secrets(inCookie: $0) }
        }
    }

    /// Nil for a header that holds no cookies.
    static func cookies(in header: NamedSlice) -> [NamedSlice]? {
        guard header.name == "set-cookie" else {
            return header.name == "cookie" ? NamedSlice.cookies(header.value) : nil
        }
        return SetCookieField(header.value).pairs
    }

    /// Every cookie is hidden. But one may as well hold a time zone or a user's number, which bodies are right to repeat.
    private mutating func secrets(inCookie cookie: NamedSlice) -> [Secret] {
        var value: SourceSlice = cookie.value.isEmpty && cookie.key.range.count >= 16 ? cookie.key : cookie.value
        if value.range.count > 2, value.first == UInt8(ascii: "\"") { value = value.part(1..<value.range.count - 1) }
        var naming = Naming()
        naming.isMarked = true
        let signsIn: Bool = isCredential(cookie: cookie.name)
        return secrets(in: NamedValue(range: value.range, naming: naming), of: value.source.bytes).map {
            var secret: Secret = $0
            let isNumberOfSession: Bool = signsIn && secret.value.allSatisfy(\.isASCIIDigit)
            let spreads: Bool = isNumberOfSession || secret.value.withUnsafeBufferPointer(Naming().spreads)
            if !spreads || secret.value.count < (signsIn ? 6 : 8) { secret.spreading = [] }
            return secret
        }
    }

    /// Whether a cookie's name says that it signs its holder in.
    func isCredential(cookie name: String) -> Bool {
        [.ifRandom, .always].contains(naming(of: name, isInQuery: true).suspicion)
            || Words.split(name).contains {
                $0.contains(substring: "sess") || $0.hasSuffix("sid") || $0.hasPrefix("auth") && $0 != "author"
            }
    }

    func naming(of name: String, isInQuery: Bool) -> Naming {
        name.withUTF8Bytes { names.naming(ofPath: $0[...], isInQuery: isInQuery) }
    }
}

extension URLParts {
    /// OAuth hands a token back in the fragment, in the form of a query.
    var queryAndFragment: [NamedSlice] { query + (rawFragment.map(NamedSlice.form) ?? []) }
}

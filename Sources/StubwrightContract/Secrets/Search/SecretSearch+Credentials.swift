import StubwrightDocument
import StubwrightHTTP

/// The credentials that their place in a message's head gives away, whatever their shape. Each is `certain`, and is placed
/// in the source of the slice.
extension SecretSearch {
    func credentials(inHeader name: String, _ value: SourceSlice) -> [Secret] {
        if let cookies = Self.cookies(in: NamedSlice(name: name.lowercased(), key: value, value: value)) {
            return cookies.flatMap { credentials(inCookie: $0.name, $0.value) }
        }
        guard ![":path", "location", "referer"].contains(name.lowercased()) else { return credentials(inLink: value) }
        let whole: [Secret] = credentials(inField: name, value, "a credential header")
        guard whole.isEmpty else { return whole }
        // `Link` and `Refresh` hold links among other words, and so do headers that an API makes up.
        return value.split(atEach: [" ", "<", ">", "\"", "\n"]).flatMap { credentials(inLink: $0) }
    }

    /// A short value under a plain name, as in `theme=dark`, is a preference.
    func credentials(inCookie name: String, _ value: SourceSlice) -> [Secret] {
        isCredential(cookie: name) || value.range.count >= 8 ? Self.credential(value, "a cookie") : []
    }

    func credentials(inLink link: SourceSlice) -> [Secret] {
        let url = URLParts(link)
        let password: SourceSlice? = url.userInformation?.split(atFirst: ":").after
        return (password.map { Self.credential($0, "a password in a URL") } ?? [])
            + url.queryAndFragment.flatMap { credentials(inQueryField: $0.name, $0.value) }
    }

    func credentials(inQueryField name: String, _ value: SourceSlice) -> [Secret] {
        credentials(inField: name, value, "a credential in a query")
    }

    private func credentials(inField name: String, _ value: SourceSlice, _ kind: String) -> [Secret] {
        let naming: Naming = naming(of: name, isInQuery: true)
        let text: Slice<UnsafeBytes> = value.source.bytes[value.range]
        guard naming.suspicion == .always, naming.hides(UnsafeBytes(rebasing: text)) else { return [] }
        return Self.credential(value.dropping(AuthorizationScheme.length(atStartOf: text)), kind)
    }

    /// Empty where the value says that it is made up.
    static func credential(_ value: SourceSlice, _ kind: String) -> [Secret] {
        var secret = Secret(value.range, in: value.source.bytes, .certain)
        secret.kind = kind
        return Placeholder.isClaimed(by: secret.value) ? [] : [secret]
    }
}

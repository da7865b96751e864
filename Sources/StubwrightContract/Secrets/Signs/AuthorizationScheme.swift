import StubwrightDocument

/// The word before the credential in an `Authorization` header, which is no secret and tells a checker the scheme.
enum AuthorizationScheme {
    private static let words: [String] = [
        "basic ", "bearer ", "token ", "digest ", "oauth ", "apikey ", "negotiate ", "dpop ",
    ]

    /// With the space after it. Zero where there is none.
    static func length(atStartOf text: Slice<UnsafeBytes>) -> Int {
        words.first { text.lazy.map(\.lowercasedASCII).starts(with: $0.utf8) }?.utf8.count ?? 0
    }
}

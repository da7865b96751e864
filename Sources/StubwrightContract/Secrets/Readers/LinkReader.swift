import StubwrightDocument
import StubwrightHTTP

/// Finds the parts of links, before their queries, that may be secret.
enum LinkReader {
    /// The password of `scheme://user:password@host`, and a token in a path such as `/reset-password/Zq8f…`.
    static func values(in text: UnsafeBytes, names: NameTable) -> [NamedValue] {
        var found: [NamedValue] =
            text.first == UInt8(ascii: "/") ? values(inPath: link(at: 0, in: text), names: names) : []
        var index = 0
        while let colon = text.firstOffset(of: UInt8(ascii: ":"), in: index..<text.count) {
            index = colon + 1
            guard text[colon...].starts(with: "://".utf8) else { continue }
            let link: Slice<UnsafeBytes> = link(at: colon + 3, in: text)
            found += login(in: link) + values(inPath: link.drop { $0 != "/" }, names: names)
        }
        return found + driverLogins(in: text)
    }

    /// Go's `user:password@tcp(host)` and Oracle's `thin:user/password@host`, which have no `://`.
    private static func driverLogins(in text: UnsafeBytes) -> [NamedValue] {
        var found: [NamedValue] = []
        var index = 0
        while let sign = text.firstOffset(of: UInt8(ascii: "@"), in: index..<text.count) {
            let before: Slice<UnsafeBytes> = text[index..<sign]
            let word: Slice<UnsafeBytes> = text[
                (before.lastIndex { $0.isJSONSpace || $0.isAny(of: "\"'=") }.map { $0 + 1 } ?? index)..<sign]
            index = sign + 1
            if text[index...].starts(with: "tcp(".utf8) {
                found += values(inLogin: word)
            } else if word.starts(with: "jdbc:oracle:".utf8) {
                found += values(inLogin: word, separator: "/").suffix(1)
            }
        }
        return found
    }

    /// Up to white space, a quote or the next link.
    private static func link(at start: Int, in text: UnsafeBytes) -> Slice<UnsafeBytes> {
        let end: Int? = (start..<text.count).first {
            text[$0].isJSONSpace || text[$0].isAny(of: "\"<>") || text[$0...].starts(with: "://".utf8)
        }
        return text[start..<(end ?? text.count)]
    }

    /// The offset of the `@` after a user and password, in a link without its scheme.
    static func endOfLogin(in link: Slice<UnsafeBytes>) -> Int? {
        let authority: Slice<UnsafeBytes> = link.prefix { !$0.isAny(of: "/?#") }
        // People leave `/`, `?` and `#` unescaped in a password. What follows the colon is then no port.
        let port: Slice<UnsafeBytes> = authority.drop { $0 != ":" }.dropFirst()
        let isCut: Bool =
            link.first != UInt8(ascii: "[") && port.first != UInt8(ascii: "{") && !port.allSatisfy(\.isASCIIDigit)
        return authority.lastIndex { $0 == "@" } ?? (isCut ? link.firstIndex { $0 == "@" } : nil)
    }

    private static func login(in link: Slice<UnsafeBytes>) -> [NamedValue] {
        endOfLogin(in: link).map { values(inLogin: link[..<$0]) } ?? []
    }

    /// The two halves of `user:password`. Some services take a token as the user.
    static func values(inLogin login: Slice<UnsafeBytes>, separator: Unicode.Scalar = ":") -> [NamedValue] {
        let user: Slice<UnsafeBytes> = login.prefix { $0 != separator }
        return [
            NamedValue(range: user.indices, naming: Naming(.ifRandom), escaping: .percent),
            NamedValue(
                range: login[user.endIndex...].dropFirst().indices, naming: .password,
                escaping: .percent),
        ]
    }

    private static func values(inPath link: Slice<UnsafeBytes>, names: NameTable) -> [NamedValue] {
        let segments: [Slice<UnsafeBytes>] = link.prefix { !$0.isAny(of: "?#;'),") }.split { $0 == "/" }
        return zip(segments, segments.dropFirst()).filter { $1.count >= 16 && names[$0].suspicion == .always }.map {
            NamedValue(range: $1.indices, naming: Naming(.ifRandom), escaping: .percent)
        }
    }
}

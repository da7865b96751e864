import StubwrightDocument

/// A kind of credential that its own text gives away. Whatever has such a shape is masked in reports, though `lint`
/// asks for more before it raises an alarm.
package struct TokenShape: Sendable {
    package struct Match {
        package let shape: TokenShape
        package let range: Range<Int>
        /// The part after the prefix.
        package let tail: Range<Int>
    }

    /// What a real one looks like after its prefix.
    package enum Form: Sendable {
        /// Random letters and digits, perhaps with punctuation.
        case random
        /// Exactly this many capitals and digits.
        case capitals(Int)
        /// Three parts with dots between them.
        case webToken
        /// The rest of a PEM block.
        case privateKey
    }

    /// With an article, as in "a GitHub token".
    package let name: String
    package let form: Form
    /// How many token characters must follow the prefix.
    package let tail: Int
    let prefixes: [[UInt8]]
    /// The punctuation that it may have, beside `_` and `-`.
    let signs: String

    init(_ name: String, _ prefixes: [String], tail: Int, signs: String = "", form: Form = .random) {
        self.signs = signs
        self.name = name
        self.prefixes = prefixes.map { Array($0.utf8) }
        self.tail = tail
        self.form = form
    }

    static let all: [TokenShape] = [
        TokenShape("an AWS access key", ["AKIA", "ASIA"], tail: 16, form: .capitals(16)),
        TokenShape("a GitHub token", ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], tail: 30),
        TokenShape("a GitLab token", ["glpat-", "gldt-", "glrt-"], tail: 20, signs: "."),
        TokenShape("a Stripe secret key", ["sk_live_", "rk_live_", "sk_test_", "rk_test_"], tail: 16),
        TokenShape("a Stripe secret key", ["whsec_"], tail: 16, signs: "+/="),
        TokenShape("a Slack token", ["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xapp-"], tail: 16),
        TokenShape("a Slack webhook", ["hooks.slack.com/services/"], tail: 30, signs: "/"),
        TokenShape("a Discord webhook", ["discord.com/api/webhooks/"], tail: 40, signs: "/"),
        TokenShape("a Telegram bot token", ["api.telegram.org/bot"], tail: 30, signs: ":"),
        TokenShape("a Google API key", ["AIza"], tail: 35),
        TokenShape("a Google OAuth credential", ["ya29.", "GOCSPX-"], tail: 24, signs: "."),
        TokenShape("a SendGrid key", ["SG."], tail: 60, signs: "."),
        TokenShape("an npm token", ["npm_"], tail: 36),
        TokenShape("a Shopify token", ["shpat_", "shpss_", "shpca_", "shppa_"], tail: 32),
        TokenShape("a Square token", ["sq0atp-", "sq0csp-"], tail: 22),
        TokenShape("a secret API key", ["sk-"], tail: 40),
        TokenShape("a JSON Web Token", ["eyJ"], tail: 40, signs: ".=", form: .webToken),
        TokenShape("a bearer token", ["Bearer ", "bearer "], tail: 16, signs: ".+/=~|"),
        TokenShape("a private key", ["-----BEGIN "], tail: 0, form: .privateKey),
    ]

    /// For each first byte, a bit for the low six bits of each second byte: most words are dismissed by one look-up.
    private static let openings: [UInt64] = all.flatMap(\.prefixes).reduce(into: Array(repeating: 0, count: 256)) {
        $0[Int($1[0])] |= 1 << UInt64($1[1] & 63)
    }

    /// The credentials in `text`, in order.
    package static func matches(in text: UnsafeBytes) -> [Match] {
        guard text.count >= 20 else { return [] }
        let openings: [UInt64] = openings
        var found: [Match] = []
        var index = 0
        while index + 1 < text.count {
            if openings[Int(text[index])] >> UInt64(text[index + 1] & 63) & 1 == 1, startsWord(at: index, in: text),
                let match = match(at: index, in: text)
            {
                found.append(match)
                index = match.range.upperBound
            } else {
                index += 1
            }
        }
        return found
    }

    /// An escape such as `\n` or `%20` ends the word before it.
    private static func startsWord(at index: Int, in text: UnsafeBytes) -> Bool {
        index == 0 || !text[index - 1].isASCIIAlphanumeric || text[index] == "-"
            || (index >= 2 && text[index - 2] == "\\") || (index >= 3 && text[index - 3] == "%")
    }

    /// For each first byte, the shapes that have a prefix with it.
    private static let byInitial: [[TokenShape]] = all.reduce(into: Array(repeating: [], count: 256)) { table, shape in
        for initial in shape.prefixes.map({ $0[0] }).uniqued { table[Int(initial)].append(shape) }
    }

    private static func match(at start: Int, in text: UnsafeBytes) -> Match? {
        for shape in byInitial[Int(text[start])] {
            for prefix in shape.prefixes where text[start...].starts(with: prefix) {
                let tail: Int = start + prefix.count
                let end: Int? =
                    if case .privateKey = shape.form { endOfKey(from: tail, in: text) } else {
                        shape.endOfToken(from: tail, in: text)
                    }
                if let end, end - tail >= shape.tail {
                    return Match(shape: shape, range: start..<end, tail: tail..<end)
                }
            }
        }
        return nil
    }

    /// A full stop after a token ends the sentence.
    private func endOfToken(from start: Int, in text: UnsafeBytes) -> Int {
        var end: Int = text[start...].prefix {
            $0.isASCIIAlphanumeric || $0 == "_" || $0 == "-" || signs.utf8.contains($0)
        }.endIndex
        while end > start, text[end - 1] == "." { end -= 1 }
        return end
    }

    /// Nil for a block of another kind, such as a certificate. A block with no last line runs to the end of its string.
    private static func endOfKey(from start: Int, in text: UnsafeBytes) -> Int? {
        let label: Slice<UnsafeBytes> = text[start...].prefix(40).prefix { $0.isASCIIAlphanumeric || $0 == " " }
        guard Array(label).firstOffset(of: Array("PRIVATE KEY".utf8)) != nil else { return nil }
        var end: Int = start + label.count
        while end < text.count, text[end] != "\"" {
            if text[end] == "-", text[end...].starts(with: "-----END ".utf8) {
                return min(text.count, end + "-----END ".utf8.count + label.count + "-----".utf8.count)
            }
            end += 1
        }
        return end
    }
}

extension TokenShape {
    /// What has a token's shape, in order. It is `certain` where it looks real too.
    static func secrets(in text: UnsafeBytes) -> [Secret] {
        matches(in: text).flatMap { match -> [Secret] in
            let secret: Secret = secret(match, in: text)
            guard secret.certainty != .certain else { return [secret] }
            // What only looked like a token may run on into a real one. One more look bounds the work.
            let tail = UnsafeBytes(rebasing: text[match.tail])
            return [secret] + matches(in: tail).map { Self.secret($0, in: tail) }.shifted(by: match.tail.lowerBound)
        }
    }

    /// The part of a token that opens something: of a JSON Web Token the signature, and of a key what its armour holds.
    static func core(of token: Slice<UnsafeBytes>) -> Range<Int> {
        let text = UnsafeBytes(rebasing: token)
        guard let match = matches(in: text).first else { return token.indices }
        var core: Range<Int> = match.tail
        switch match.shape.form {
        case .random, .capitals:
            let isBearerOfWebToken: Bool = text[core.lowerBound - 1] == " " && text[core].starts(with: "eyJ".utf8)
            if isBearerOfWebToken { core = Self.core(of: text[core]) }
        case .webToken: core = (text.lastIndex { $0 == "." } ?? core.lowerBound)..<core.upperBound
        case .privateKey:
            let start: Int = text[core].prefix { $0 != "-" }.endIndex
            core = start..<(Array(text).firstOffset(of: Array("-----END ".utf8), from: start) ?? core.upperBound)
        }
        return core.shifted(by: token.startIndex)
    }

    private static func secret(_ match: Match, in text: UnsafeBytes) -> Secret {
        let isReal: Bool = match.shape.isConvincing(UnsafeBytes(rebasing: text[match.tail]))
        let isScheme: Bool = text[match.tail.lowerBound - 1] == " " && text[match.range.lowerBound] != "-"
        var secret = Secret(
            isScheme ? match.tail : match.range, in: text, isReal ? .certain : .possible, spreads: isReal)
        secret.hidden = match.range
        secret.kind = match.shape.name
        return secret
    }

    private func isConvincing(_ tail: UnsafeBytes) -> Bool {
        let longestWord: Int = tail.split { !$0.isASCIIAlphanumeric }.map(\.count).max() ?? 0
        switch form {
        case .random:
            // Prose and slugs are short words in lower case.
            let isProse: Bool = longestWord < 16 && !tail.contains { $0.isASCIIDigit || $0 != $0.lowercasedASCII }
            return !isProse && !Placeholder.isClaimed(by: tail)
        case .capitals(let count):
            let word: Slice<UnsafeBytes> = tail.prefix(while: \.isASCIIAlphanumeric)
            return word.count == count && !Placeholder.isClaimed(by: word)
                && word.allSatisfy { $0.isASCIIDigit || $0 != $0.lowercasedASCII }
        case .webToken:
            // One part is only JSON in base64, and five are a JWE, which is encrypted. An unsigned one opens nothing.
            let parts: [Slice<UnsafeBytes>] = tail.split { $0 == "." }
            return parts.count == 3 && parts[1].starts(with: "ey".utf8) && !Placeholder.isClaimed(by: parts[2])
        case .privateKey:
            return longestWord >= 16
        }
    }

    /// Whether a member of a JSON Web Key is one that RFC 7518 calls private. Such short names have many uses, so the
    /// value must look the part too.
    static func isKeyPart(_ name: UnsafeBytes, holding value: UnsafeBytes) -> Bool {
        name.count <= 2 && value.count >= 20 && ["d", "p", "q", "dp", "dq", "qi", "k"].contains(name.string)
            && value.allSatisfy { $0.isASCIIAlphanumeric || $0.isAny(of: "_-=") }
    }
}

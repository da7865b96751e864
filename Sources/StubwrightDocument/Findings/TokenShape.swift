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

    init(_ name: String, _ prefixes: [String], tail: Int, form: Form = .random) {
        self.name = name
        self.prefixes = prefixes.map { Array($0.utf8) }
        self.tail = tail
        self.form = form
    }

    static let all: [TokenShape] = [
        TokenShape("an AWS access key", ["AKIA", "ASIA"], tail: 16, form: .capitals(16)),
        TokenShape("a GitHub token", ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], tail: 30),
        TokenShape("a GitLab token", ["glpat-", "gldt-", "glrt-"], tail: 20),
        TokenShape("a Stripe secret key", ["sk_live_", "rk_live_", "sk_test_", "rk_test_", "whsec_"], tail: 16),
        TokenShape("a Slack token", ["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xapp-"], tail: 16),
        TokenShape("a Slack webhook", ["hooks.slack.com/services/"], tail: 30),
        TokenShape("a Google API key", ["AIza"], tail: 35),
        TokenShape("a Google OAuth credential", ["ya29.", "GOCSPX-"], tail: 24),
        TokenShape("a SendGrid key", ["SG."], tail: 60),
        TokenShape("an npm token", ["npm_"], tail: 36),
        TokenShape("a Shopify token", ["shpat_", "shpss_", "shpca_", "shppa_"], tail: 32),
        TokenShape("a Square token", ["sq0atp-", "sq0csp-"], tail: 22),
        TokenShape("a secret API key", ["sk-"], tail: 40),
        TokenShape("a JSON Web Token", ["eyJ"], tail: 40, form: .webToken),
        TokenShape("a bearer token", ["Bearer ", "bearer "], tail: 16),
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

    private static func match(at start: Int, in text: UnsafeBytes) -> Match? {
        for shape in all {
            for prefix in shape.prefixes where text[start...].starts(with: prefix) {
                let tail: Int = start + prefix.count
                let end: Int? =
                    if case .privateKey = shape.form { endOfKey(from: tail, in: text) } else {
                        endOfToken(from: tail, in: text)
                    }
                if let end, end - tail >= shape.tail {
                    return Match(shape: shape, range: start..<end, tail: tail..<end)
                }
            }
        }
        return nil
    }

    /// Some servers write `/` as `\/`.
    private static func endOfToken(from start: Int, in text: UnsafeBytes) -> Int {
        var end: Int = start
        while end < text.count,
            text[end].isASCIIAlphanumeric || "_-.+/=~".utf8.contains(text[end]) || text[end...].starts(with: "\\/".utf8)
        {
            end += 1
        }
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

extension String {
    /// With `***` in place of whatever has the shape of a credential.
    package var maskingTokens: String {
        let matches: [TokenShape.Match] = withUTF8Bytes(TokenShape.matches)
        guard !matches.isEmpty else { return self }
        var bytes: [UInt8] = Array(utf8)
        for match in matches.reversed() { bytes.replaceSubrange(match.range, with: "***".utf8) }
        return String(decoding: bytes, as: UTF8.self)
    }
}

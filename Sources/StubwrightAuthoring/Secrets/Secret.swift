import StubwrightDocument
import StubwrightHTTP

/// A credential in some text. It holds the place, and never the credential.
package struct Secret: Equatable, Sendable {
    /// With an article, as in "a GitHub token".
    package let kind: String
    /// The bytes that redaction must replace.
    package let range: Range<Int>

    /// The well-known tokens and the private keys in text of any format, in order.
    package static func all(inText text: UnsafeBytes) -> [Secret] {
        TokenShape.matches(in: text).flatMap { match -> [Secret] in
            let tail = UnsafeBytes(rebasing: text[match.tail])
            guard isConvincing(tail, as: match.shape) else {
                // What only looked like a token may run on into a real one. One more look bounds the work.
                return TokenShape.matches(in: tail).filter {
                    isConvincing(UnsafeBytes(rebasing: tail[$0.tail]), as: $0.shape)
                }.map { Secret(kind: $0.shape.name, range: $0.range).moved(by: match.tail.lowerBound) }
            }
            let isScheme: Bool = text[match.tail.lowerBound - 1] == " " && text[match.range.lowerBound] != "-"
            return [Secret(kind: match.shape.name, range: isScheme ? match.tail : match.range)]
        }
    }

    /// Whether a value only stands for a credential, as `REDACTED`, `<token>`, `{{key}}`, `$TOKEN` and `xxxx` do.
    package static func isPlaceholder(_ value: some Collection<UInt8>) -> Bool {
        let wording = Wording(value)
        let text: String.UTF8View = wording.text.utf8
        guard let first = text.first, let last = text.last else { return true }
        if (first == "<" && last == ">") || (last == "}" && ["{{", "${"].contains { text.starts(with: $0.utf8) }) {
            return true
        }
        if first == "$", text.dropFirst().allSatisfy({ $0 == "_" || (0x41...0x5A).contains($0) }) { return true }
        return wording.words.contains { markers.contains(Array($0)) } || wording.isMask
    }

    /// Whether a value is already blotted out. In live traffic only this will do: a real password may hold any word.
    static func isMask(_ value: some Collection<UInt8>) -> Bool { Wording(value).isMask }

    /// A value decoded and trimmed, with its words in lower case.
    private struct Wording {
        let text: String
        let words: [ArraySlice<UInt8>]

        init(_ value: some Collection<UInt8>) {
            text = String(decoding: value, as: UTF8.self).percentDecoded.trimmed
            words = text.utf8.map(\.lowercasedASCII).split { !$0.isASCIIAlphanumeric }
        }

        var isMask: Bool {
            let (stem, ordinal): (String, String?) = text.split(atFirst: "-")
            if stem == Redactor.placeholder, ordinal?.utf8.allSatisfy(\.isASCIIDigit) != false { return true }
            guard words.joined().allSatisfy({ $0 == "x" || $0 == "0" }) else { return false }
            // A mask repeats a few signs. A password may be in any script, or be all punctuation.
            let signs: Set<Character> = Set(text)
            return !signs.contains { !$0.isASCII && ($0.isLetter || $0.isNumber) }
                && (!words.isEmpty || signs.count < 4)
        }
    }

    private static let markers: Set<[UInt8]> = Set(
        ["redacted", "placeholder", "dummy", "fake", "changeme", "removed", "filtered", "scrubbed", "masked"].map {
            Array($0.utf8)
        })

    func moved(by offset: Int) -> Secret {
        Secret(kind: kind, range: range.lowerBound + offset..<range.upperBound + offset)
    }

    private static func isConvincing(_ tail: UnsafeBytes, as shape: TokenShape) -> Bool {
        let longestWord: Int = tail.split { !$0.isASCIIAlphanumeric }.map(\.count).max() ?? 0
        switch shape.form {
        case .random:
            // Prose and slugs are short words in lower case.
            let isProse: Bool = longestWord < 16 && !tail.contains { $0.isASCIIDigit || $0 != $0.lowercasedASCII }
            return !isProse && !isPlaceholder(tail)
        case .capitals(let count):
            let word: Slice<UnsafeBytes> = tail.prefix(while: \.isASCIIAlphanumeric)
            return word.count == count && !isPlaceholder(word)
                && word.allSatisfy { $0.isASCIIDigit || $0 != $0.lowercasedASCII }
        case .webToken:
            // One part is only JSON in base64, and five are a JWE, which is encrypted. An unsigned one opens nothing.
            let parts: [Slice<UnsafeBytes>] = tail.split { $0 == "." }
            return parts.count == 3 && parts[1].starts(with: "ey".utf8) && !isPlaceholder(parts[2])
        case .privateKey:
            return longestWord >= 16
        }
    }
}

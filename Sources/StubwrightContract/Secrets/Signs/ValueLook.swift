import StubwrightDocument
import StubwrightSchema

/// Tells text that people write from text that a program made up.
package enum ValueLook {
    /// Whether the text has a UUID's form, or has a stretch that is long and random enough to be a credential.
    package static func isRandom(_ text: UnsafeBytes) -> Bool {
        guard text.count >= 16 else { return false }
        if Format.uuid.accepts(text) || (!text.contains(0x20) && turns(in: text[...]) * 3 >= text.count) { return true }
        return text.split { !$0.isASCIIAlphanumeric }.contains { word in
            word.count >= 16 && turns(in: word) * (word.contains(where: \.isASCIIDigit) ? 5 : 4) >= word.count
                && word.filter { !$0.isASCIIDigit }.count > 1
        }
    }

    /// Whether all of the text is one random token, as opposed to a sentence, a link or a file's name.
    static func isToken(_ text: UnsafeBytes) -> Bool {
        let isFileName: Bool = text.suffix(5).contains { $0 == "." }
        return !isFileName && text.allSatisfy { $0.isASCIIAlphanumeric || $0.isAny(of: "_-+/=.~%|") }
            && isRandom(text)
    }

    /// Whether the text is words, a number, a date, an address or a link. `Bearer` and `is too short` are; `hunter2` is not.
    package static func isWording(_ text: UnsafeBytes) -> Bool {
        if isFlagOrMeasure(text) || Format.date.accepts(text) || Format.email.accepts(text) { return true }
        if ["https://", "http://", "/", "#/"].contains(where: { text.starts(with: $0.utf8) }) {
            return !isRandom(text) && !text.split { !$0.isASCIIAlphanumeric }.contains { turns(in: $0) >= 3 }
        }
        return text.split(whereSeparator: \.isJSONSpace).allSatisfy { word in
            let hasLetter: Bool = word.contains { $0.isASCIILetter || $0 >= 0x80 }
            guard hasLetter else { return word.count <= 15 && !word.contains(where: isPasswordSign) }
            return (word.count <= 128 || word.contains { $0 >= 0x80 }) && !word.contains(where: \.isASCIIDigit)
                && !word.dropLast().contains(where: isPasswordSign)
                && turns(in: word) * 4 <= max(word.count, 8)
                && word.split { !$0.isASCIILetter }.allSatisfy { $0.count <= 24 }
        }
    }

    /// Whether the text is a boolean, a fraction or a moment, none of which opens anything.
    static func isFlagOrMeasure(_ text: UnsafeBytes) -> Bool {
        guard text.count <= 40 else { return false }
        if text.equals("true") || text.equals("false") || text.equals("null") { return true }
        let isFraction: Bool =
            text.allSatisfy { $0.isASCIIDigit || $0.isAny(of: ".-+eE") } && Double(text.string) != nil
            && text.dropFirst().contains { $0 == "." || $0 == "-" }
        return isFraction || Format.dateTime.accepts(text)
    }

    /// Whether the text says what is wrong with a value, as `is too short` and `expired` do.
    static func isComplaint(_ text: UnsafeBytes) -> Bool {
        text.count <= 400 && isWording(text) && Words.split(text.string).contains(where: complaints.contains)
    }

    /// Whether the text is one word that only says what is wrong.
    static func isVerdict(_ text: UnsafeBytes) -> Bool {
        ["required", "invalid", "missing", "expired", "incorrect"].contains(text.string.lowercased())
    }

    private static let complaints: Set<String> = [
        "must", "too", "required", "invalid", "cannot", "not", "should", "does", "doesn", "least", "wrong",
        "incorrect", "expired", "missing", "blank", "empty", "taken", "needs", "revoked", "malformed", "mismatch",
    ]

    private static func isPasswordSign(_ byte: UInt8) -> Bool { byte.isAny(of: "!@#$%^&*+=~|") }

    /// How often a digit meets a letter, or a capital follows a small letter.
    private static func turns(in word: Slice<UnsafeBytes>) -> Int {
        zip(word, word.dropFirst()).reduce(0) { count, pair in
            let (first, second) = pair
            guard first.isASCIIAlphanumeric, second.isASCIIAlphanumeric else { return count }
            let rises: Bool = first == first.lowercasedASCII && second != second.lowercasedASCII
            return rises || first.isASCIIDigit != second.isASCIIDigit ? count + 1 : count
        }
    }
}

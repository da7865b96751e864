import StubwrightDocument
import StubwrightHTTP

/// Text that stands where a secret would.
package enum Placeholder {
    /// What redaction writes.
    package static let word: String = "REDACTED"
    /// What a report shows.
    package static let mask: String = "***"

    /// Whether a value can be nothing else: `REDACTED`, `[FILTERED]`, `<token>`, `{{key}}`, `$TOKEN`, `***` or `xxxx`.
    /// Redaction leaves only these, since a real password may hold any word.
    static func isOne(_ value: some Collection<UInt8>) -> Bool {
        let text: String = String(decoding: value, as: UTF8.self).percentDecoded.trimmed
        let words: [String] = Words.split(text)
        // A status may be "removed".
        let isBlot: Bool =
            words.count == 1 && blots.contains(words[0]) && (text.lowercased() != words[0] || words[0] == "redacted")
        if isBlot || isNumbered(text) { return true }
        let frames: [(open: String, close: String)] = [("<", ">"), ("{{", "}}"), ("${", "}")]
        for (open, close) in frames where text.hasPrefix(open) && text.hasSuffix(close) {
            let name: Substring = text.dropFirst(open.count).dropLast(close.count)
            if name.count > 2, name.utf8.allSatisfy({ $0.isASCIILetter || $0.isAny(of: "_-. ") }) { return true }
        }
        if text.hasPrefix("$"), text.utf8.dropFirst().allSatisfy({ $0 == "_" || (0x41...0x5A).contains($0) }) {
            return true
        }
        // A mask has the punctuation of what it covers, as in `xxxx-xxxx`.
        let isMask: Bool = text.allSatisfy { "xX0*•●·…#?-_.=:/@ ".contains($0) }
        return isMask && (!words.isEmpty || Set(text).count < 3)
    }

    /// Whether a value says that it is made up, as `fake-key-1` does. That is enough for `lint` to let it pass.
    static func isClaimed(by value: some Collection<UInt8>) -> Bool {
        let text: String = String(decoding: value, as: UTF8.self).percentDecoded.trimmed
        let words: [String] = text.lowercased().utf8.split { !$0.isASCIIAlphanumeric }.compactMap { String($0) }
        return isOne(value) || words.contains { blots.contains($0) || ["dummy", "fake", "changeme"].contains($0) }
            || (text.hasPrefix("<") && text.hasSuffix(">")) || (text.hasPrefix("{{") && text.hasSuffix("}"))
    }

    private static let blots: Set<String> = ["redacted", "placeholder", "removed", "filtered", "scrubbed", "masked"]

    private static func isNumbered(_ text: String) -> Bool {
        let (stem, ordinal) = text.split(atFirst: "-")
        return stem == word && ordinal.flatMap { UInt32($0) } != nil
    }
}

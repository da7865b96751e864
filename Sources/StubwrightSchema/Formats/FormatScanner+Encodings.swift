import StubwrightDocument

/// Bytes written as text.
extension FormatScanner {
    private static let base64Digits: ASCIISet = ASCIISet.digits.adding(BinaryEncoding.base64.alphabet)

    /// Reads a UUID. Any version and variant passes, as the text form of RFC 9562 allows.
    mutating func uuidFault() -> FormatFault? {
        for group in 0..<5 {
            let digits: Int = skip(.hexDigits)
            if digits == 32, text.count == 32 { return .because("it has no hyphens") }
            guard isAtEnd || sees("-") else {
                return ASCIISet.letters.contains(text[position])
                    ? .because("it has a letter that is not hexadecimal") : leftover
            }
            guard digits == (group == 0 ? 8 : group == 4 ? 12 : 4), group == 4 || take("-") else {
                return .because("its groups must have 8, 4, 4, 4 and 12 digits")
            }
        }
        return leftover
    }

    /// Reads base64. Padding is required, as RFC 4648 says and as `JSONDecoder` needs to read `Data`.
    mutating func base64Fault() -> FormatFault? {
        let digits: Int = skip(Self.base64Digits)
        if sees("-") || sees("_") { return .because("it has '-' or '_', which belong to base64url") }
        while take("=") {}
        guard isAtEnd else { return position > digits ? .because("it has more after the '=' padding") : leftover }
        guard digits % 4 != 1 else { return .because("it has a character too many or too few") }
        guard position - digits != (4 - digits % 4) % 4 else { return nil }
        return .because(position == digits ? "it lacks its '=' padding" : "it has the wrong amount of '=' padding")
    }
}

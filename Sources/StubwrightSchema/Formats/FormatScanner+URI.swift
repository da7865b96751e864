/// URIs and relative references, by the grammar of RFC 3986.
extension FormatScanner {
    private static let schemeBytes: ASCIISet = ASCIISet.alphanumerics.adding("+-.")
    private static let hostBytes: ASCIISet = ASCIISet.alphanumerics.adding("-._~!$&'()*+,;=")
    private static let userBytes: ASCIISet = hostBytes.adding(":")
    private static let firstSegmentBytes: ASCIISet = hostBytes.adding("@")
    /// A path ends at its first `?`, and a query may hold more, so one set reads both.
    private static let pathAndQueryBytes: ASCIISet = hostBytes.adding(":@/?")

    mutating func uriFault(needsScheme: Bool) -> FormatFault? {
        if !(skip(Self.schemeBytes) > 0 && ASCIISet.letters.contains(text[0]) && take(":")) {
            position = 0
            skipEncoded(Self.firstSegmentBytes)
            if sees(":") { return .because("what stands before its first ':' is not a scheme") }
            if needsScheme { return .because("it has no scheme, such as https:") }
            position = 0
        }
        if take(word: "//"), let fault = authorityFault() { return fault }
        skipEncoded(Self.pathAndQueryBytes)
        if take("#") { skipEncoded(Self.pathAndQueryBytes) }
        return unencodedLeftover
    }

    private var unencodedLeftover: FormatFault? {
        isAtEnd ? nil : sees("%") ? .because("a '%' lacks its two hexadecimal digits") : .unencoded(text[position])
    }

    private mutating func authorityFault() -> FormatFault? {
        let start: Int = position
        skipEncoded(Self.userBytes)
        if !take("@") { position = start }
        if take("[") {
            guard let end = text[position...].firstIndex(of: 0x5D) else { return .because("its '[' is never closed") }
            var address: FormatScanner = part(position..<end)
            guard address.isAddressLiteral() else { return .because("the host in brackets is not an IPv6 address") }
            position = end + 1
        } else {
            skipEncoded(Self.hostBytes)
        }
        let hasPort: Bool = take(":")
        if hasPort { _ = skip(.digits) }
        if isAtEnd || sees("/") || sees("?") || sees("#") { return nil }
        return hasPort ? .because("the port is not a number") : sees("%") ? unencodedLeftover : leftover
    }

    private mutating func isAddressLiteral() -> Bool {
        guard take(word: "v") else { return ipv6Fault() == nil }
        return skip(.hexDigits) > 0 && take(".") && skip(Self.userBytes) > 0 && isAtEnd
    }

    private mutating func skipEncoded(_ members: ASCIISet) {
        _ = skip(members)
        while sees("%"), position + 2 < text.count, ASCIISet.hexDigits.contains(text[position + 1]),
            ASCIISet.hexDigits.contains(text[position + 2])
        {
            position += 3
            _ = skip(members)
        }
    }
}

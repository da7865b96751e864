/// IP addresses, host names and mailboxes.
extension FormatScanner {
    private static let labelBytes: ASCIISet = ASCIISet.alphanumerics.adding("-")
    private static let atomBytes: ASCIISet = ASCIISet.alphanumerics.adding("!#$%&'*+-/=?^_`{|}~")

    /// Reads an IPv4 address. A leading zero is refused because some readers take it for octal.
    mutating func ipv4Fault() -> FormatFault? {
        let shape: FormatFault = .because("it must be four numbers joined by dots")
        for index in 0..<4 {
            guard index == 0 || take(".") else { return shape }
            let start: Int = position
            let digits: Int = skip(.digits)
            guard digits > 0 else { return shape }
            position = start
            guard digits == 1 || !sees("0") else { return .because("a number has a leading zero") }
            guard digits <= 3, let value = number(digits: digits), value <= 255 else {
                return .because("a number is over 255")
            }
        }
        return sees(".") ? shape : leftover
    }

    mutating func ipv6Fault() -> FormatFault? {
        var groups = 0
        var hasGap: Bool = take(word: "::")
        while !isAtEnd {
            let start: Int = position
            let digits: Int = skip(.hexDigits)
            if sees(".") {
                guard start > 0 else { return .because("it has dots in place of colons") }
                position = start
                if let fault = ipv4Fault() { return fault }
                groups += 2
                break
            }
            guard digits > 0 else { return leftover }
            guard digits <= 4 else { return .because("a group has more than four digits") }
            groups += 1
            if take(word: "::") {
                guard !hasGap else { return .because("it has '::' twice") }
                hasGap = true
            } else if !isAtEnd {
                guard take(":") else { return leftover }
                guard !isAtEnd else { return .because("it ends with a single colon") }
            }
        }
        if groups > (hasGap ? 7 : 8) { return .because("it has too many groups") }
        return hasGap || groups == 8 ? nil : .because("it has fewer than eight groups and no '::'")
    }

    /// Reads a host name by RFC 1123, with the rules of IDNA for labels that claim to be encoded.
    mutating func hostnameFault() -> FormatFault? {
        guard text.count - position <= 253 else { return .because("the host name is longer than 253 characters") }
        repeat {
            let start: Int = position
            let length: Int = skip(Self.labelBytes)
            guard isAtEnd || sees(".") else { return leftover }
            guard length > 0 else { return .because("the host name has a dot at an end, or two in a row") }
            guard length <= 63 else { return .because("a part of the host name is longer than 63 characters") }
            guard text[start] != 0x2D, text[position - 1] != 0x2D else {
                return .because("a part of the host name starts or ends with a hyphen")
            }
            var label: FormatScanner = part(start..<position)
            if label.take(word: "xn--"), InternationalLabel(punycode: label.text[4...])?.isValid != true {
                return .because("a part that starts with 'xn--' encodes no valid name")
            }
        } while take(".")
        return nil
    }

    /// A mailbox of RFC 5321: no display name, no comment, and only ASCII.
    mutating func emailFault() -> FormatFault? {
        guard text.contains(0x40) else { return .because("it has no '@'") }
        if let fault = take("\"") ? quotedNameFault() : dottedNameFault() { return fault }
        guard take("@") else { return leftover ?? .because("it has no '@' outside its quotes") }
        guard !isAtEnd else { return .because("it has nothing after the '@'") }
        guard take("[") else { return hostnameFault() }
        guard text.last == 0x5D else { return .because("its '[' is never closed") }
        var address: FormatScanner = part(position..<text.count - 1)
        return address.take(word: "ipv6:") ? address.ipv6Fault() : address.ipv4Fault()
    }

    private mutating func dottedNameFault() -> FormatFault? {
        guard !sees("@") else { return .because("it has nothing before the '@'") }
        repeat {
            guard skip(Self.atomBytes) > 0 else {
                return sees(".") || sees("@") ? .because("the name has a dot at an end, or two in a row") : leftover
            }
        } while take(".")
        return nil
    }

    private mutating func quotedNameFault() -> FormatFault? {
        while !take("\"") {
            _ = take("\\")
            guard !isAtEnd else { return .because("its quote is never closed") }
            guard (0x20...0x7E).contains(text[position]) else { return leftover }
            position += 1
        }
        return nil
    }
}

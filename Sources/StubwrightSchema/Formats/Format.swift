/// The string formats that are asserted. Raw values are the names that the `format` keyword uses.
package enum Format: String, CaseIterable, Sendable {
    case dateTime = "date-time"
    case date, time, duration, uuid, email, hostname, uri
    case uriReference = "uri-reference"
    case ipv4, ipv6, byte

    /// Whether a text is in this format. It allocates nothing, except to decode an `xn--` label of a host name.
    package func accepts(_ text: UnsafeBufferPointer<UInt8>) -> Bool { fault(in: text) == nil }

    /// Whether a text that is not in this format by the letter is what publishers of APIs mean by it: a relative link
    /// for a `uri`, and for a `duration` all that ISO 8601 has.
    func acceptsInContract(_ text: UnsafeBufferPointer<UInt8>) -> Bool {
        var scanner = FormatScanner(text)
        switch self {
        case .uri: return !text.isEmpty && Format.uriReference.accepts(text)
        case .duration: return scanner.isoDurationFault() == nil
        default: return false
        }
    }

    /// The cause of a failure as a clause, or nil if the text is valid.
    package func hint(for text: UnsafeBufferPointer<UInt8>) -> String? {
        guard let fault = fault(in: text) else { return nil }
        guard let first = text.first, let last = text.last else { return "it is empty" }
        if first <= 0x20 { return "it starts with \(FormatFault.name(of: first))" }
        if last <= 0x20 { return "it ends with \(FormatFault.name(of: last))" }
        return fault.words
    }

    /// Hosts and addresses come from the ranges that are reserved for documentation.
    package var example: String {
        switch self {
        case .dateTime: "2025-01-15T09:30:00Z"
        case .date: "2025-01-15"
        case .time: "09:30:00Z"
        case .duration: "PT1H30M"
        case .uuid: "3f2b8c1e-7a4d-4e69-9b05-d1c6a8e2f470"
        case .email: "user@mail.example"
        case .hostname: "api.shop.example"
        case .uri: "https://shop.example/items/1"
        case .uriReference: "/items/1"
        case .ipv4: "192.0.2.1"
        case .ipv6: "2001:db8::1"
        case .byte: "ZXhhbXBsZQ=="
        }
    }

    /// Why a text is not in this format. One reading serves the verdict and the hint, so the two cannot disagree.
    private func fault(in text: UnsafeBufferPointer<UInt8>) -> FormatFault? {
        var scanner = FormatScanner(text)
        switch self {
        case .dateTime: return scanner.dateTimeFault()
        case .date: return scanner.dateFault() ?? (scanner.isAtEnd ? nil : .because("it has more after the date"))
        case .time: return scanner.timeFault()
        case .duration:
            var lenient: FormatScanner = scanner
            // What ISO 8601 refuses too comes first, since in a contract nothing else is a fault.
            return lenient.isoDurationFault() ?? scanner.durationFault()
        case .uuid: return scanner.uuidFault()
        case .email: return scanner.emailFault()
        case .hostname: return scanner.hostnameFault()
        case .uri: return scanner.uriFault(needsScheme: true)
        case .uriReference: return scanner.uriFault(needsScheme: false)
        case .ipv4: return scanner.ipv4Fault()
        case .ipv6: return scanner.ipv6Fault()
        case .byte: return scanner.base64Fault()
        }
    }
}

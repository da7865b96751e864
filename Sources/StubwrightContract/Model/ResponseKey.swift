import StubwrightDocument

package enum ResponseKey: Hashable, Sendable {
    /// "404"
    case exact(Int)
    /// "4XX"
    case family(hundreds: Int)
    /// "default"
    case fallback

    package init?(_ text: String) {
        let bytes: [UInt8] = text.utf8.map(\.lowercasedASCII)
        if bytes.elementsEqual("default".utf8) {
            self = .fallback
        } else if bytes.count != 3 || !(0x31...0x39).contains(bytes[0]) {
            return nil
        } else if bytes[1] == "x", bytes[2] == "x" {
            self = .family(hundreds: Int(bytes[0] - 0x30))
        } else {
            guard let status = Int(text) else { return nil }
            self = .exact(status)
        }
    }

    package var text: String {
        switch self {
        case .exact(let status): String(status)
        case .family(let hundreds): "\(hundreds)XX"
        case .fallback: "default"
        }
    }

    /// A status that this key covers. Nil for `default`, where that depends on the other keys.
    package var status: Int? {
        switch self {
        case .exact(let status): status
        case .family(let hundreds): hundreds * 100
        case .fallback: nil
        }
    }

    package var isFailure: Bool { (400..<600).contains(status ?? 0) }

    /// This key and those that cover it, narrowest first: OpenAPI lets `404` override `4XX` wherever each is listed.
    package var candidates: [ResponseKey] {
        [self] + (status.map { [.family(hundreds: $0 / 100)] } ?? []) + [.fallback]
    }
}

/// Which of an operation's bodies is meant.
package enum BodyPart: Hashable, Sendable {
    case request
    case response(ResponseKey)

    /// What the names of its fixtures start with.
    package var fileStem: String { if case .response(let key) = self { key.text } else { "request" } }
}

import StubwrightDocument

/// Why a string cannot be what its declaration says.
package struct ShapeFault: Error, Equatable, Sendable {
    package let rule: Rule
    /// Follows the value's name. It gives no length, since the value may be a secret left in clear.
    package let predicate: String

    static func malformed(_ predicate: String) -> ShapeFault { ShapeFault(rule: .notEncrypted, predicate: predicate) }

    static func onlyEncoded(_ cause: String) -> ShapeFault {
        ShapeFault(rule: .onlyEncoded, predicate: "is only encoded, not encrypted: \(cause)")
    }
}

/// The sizes, in bytes, that the layouts are made of.
package enum CipherLayout {
    package static let nonce: Int = 12
    package static let tag: Int = 16
    package static let block: Int = 16
    package static let moduli: [Int] = [128, 256, 384, 512]
}

extension EncryptedDeclaration {
    /// Everything that can be checked without a key.
    package func ciphertext(from text: String) throws(ShapeFault) -> Ciphertext {
        let characters: [UInt8] = Array(text.utf8)
        guard !characters.isEmpty else { throw .malformed("is empty, so it is not encrypted") }
        switch algorithm {
        case .opaque: return Ciphertext(text: text, bytes: characters, token: nil)
        case .jwe: return Ciphertext(text: text, bytes: characters, token: try CompactJWE(characters))
        default: break
        }
        guard let bytes = encoding.decode(characters), !characters.contains(UInt8(ascii: " ")) else {
            throw otherEncoding(of: characters) ?? lostPluses(in: characters)
                ?? .malformed("is not encrypted: it is not \(encoding.rawValue)")
        }
        // Too few bytes pass for text by chance. They fail either way, so only the wording is at stake.
        let lengthFault: String? = lengthFault(bytes.count)
        if lengthFault == nil || bytes.count >= 4, ReadableText.isFound(in: bytes) { throw readable(bytes) }
        if encoding != .hex, ReadableText.isHex(characters), let fault = otherEncoding(of: characters) {
            throw fault
        }
        if let lengthFault { throw .malformed(lengthFault) }
        if encoding != .hex, ReadableText.isPassphrase(characters) {
            throw .malformed("is not encrypted: it reads as plain text, not as \(encoding.rawValue) of random bytes")
        }
        if characters.contains(where: \.isJSONSpace) {
            throw .malformed("has line breaks or tabs, which strict \(encoding.rawValue) decoders refuse")
        }
        if encoding == .base64, characters.count % 4 != 0 {
            throw .malformed("lacks the = padding of base64; if that is meant, the encoding is base64url")
        }
        return Ciphertext(text: text, bytes: bytes, token: nil)
    }

    private func lengthFault(_ count: Int) -> String? {
        let name: String = algorithm.rawValue
        switch algorithm {
        case .aesGCM, .chaCha20Poly1305:
            if count >= CipherLayout.nonce + CipherLayout.tag { return nil }
            return "is not encrypted: it is too short to hold the 12-byte nonce and 16-byte tag of \(name)"
        case .aesCBC:
            if count >= 2 * CipherLayout.block, count % CipherLayout.block == 0 { return nil }
            return "is not encrypted with \(name): it is not a 16-byte IV followed by whole 16-byte blocks"
        case .rsaOAEPSHA256, .rsaOAEPSHA1, .rsaPKCS1:
            if CipherLayout.moduli.contains(count) { return nil }
            return "is not encrypted with \(name): it is not one block of 128, 256, 384 or 512 bytes"
        case .jwe, .opaque: return nil
        }
    }

    /// Tells text that was encoded, once or more, from ciphertext that was encoded once too often.
    private func readable(_ bytes: [UInt8]) -> ShapeFault {
        for inner in [BinaryEncoding.hex, .base64, .base64url] where !bytes.contains(UInt8(ascii: " ")) {
            guard let decoded = inner.decode(bytes), decoded.count >= 4 else { continue }
            let layers = "\(encoding.rawValue) of \(inner.rawValue)"
            if ReadableText.isFound(in: decoded) { return .onlyEncoded("it is \(layers) of readable text") }
            guard lengthFault(decoded.count) == nil, !ReadableText.isPassphrase(bytes) else { break }
            return ShapeFault(rule: .onlyEncoded, predicate: "is encoded twice, or not encrypted: it is \(layers)")
        }
        return .onlyEncoded("it is \(encoding.rawValue) of readable text")
    }

    /// A form or a query turns each `+` that was not escaped into a space. Prose has far more of them.
    private func lostPluses(in characters: [UInt8]) -> ShapeFault? {
        let spaces: Int = characters.filter { $0 == " " }.count
        guard encoding == .base64, spaces > 0, spaces * 12 < characters.count else { return nil }
        let repaired: [UInt8] = characters.map { $0 == " " ? UInt8(ascii: "+") : $0 }
        guard (try? ciphertext(from: String(decoding: repaired, as: UTF8.self))) != nil else { return nil }
        return .malformed("has a space where base64 has +; in a form or a query, write + as %2B")
    }

    private func otherEncoding(of characters: [UInt8]) -> ShapeFault? {
        guard !characters.contains(UInt8(ascii: " ")) else { return nil }
        for other in [BinaryEncoding.hex, .base64, .base64url] where other != encoding {
            guard let bytes = other.decode(characters), bytes.count >= 4 else { continue }
            if ReadableText.isFound(in: bytes) { return .onlyEncoded("it is \(other.rawValue) of readable text") }
            guard lengthFault(characters.count * 3 / 4) == nil || lengthFault(bytes.count) == nil,
                other == .hex || !ReadableText.isPassphrase(characters)
            else { return nil }
            return .malformed("is written in \(other.rawValue), not \(encoding.rawValue)")
        }
        return nil
    }
}

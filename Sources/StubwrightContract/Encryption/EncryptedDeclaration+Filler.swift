import StubwrightDocument

extension EncryptedDeclaration {
    /// Random bytes in the declared shape, for a sample where there is no key. No key decrypts them.
    /// `plaintextSize` sets the length, where the algorithm lets it vary.
    package func filler(plaintextSize: Int = 16, using generator: inout some RandomNumberGenerator) -> String {
        while true {
            let text: String = randomText(holding: max(0, plaintextSize), using: &generator)
            if (try? ciphertext(from: text)) != nil { return text }
        }
    }

    private func randomText(holding size: Int, using generator: inout some RandomNumberGenerator) -> String {
        switch algorithm {
        case .aesGCM, .chaCha20Poly1305, .opaque:
            return encoding.encode(generator.bytes(CipherLayout.nonce + size + CipherLayout.tag))
        case .aesCBC: return encoding.encode(generator.bytes((size / CipherLayout.block + 2) * CipherLayout.block))
        case .rsaOAEPSHA256, .rsaOAEPSHA1, .rsaPKCS1: return encoding.encode(generator.bytes(256))
        case .jwe:
            var token = CompactJWE(.direct, .gcm256)
            token.vector = generator.bytes(CipherLayout.nonce)
            token.content = generator.bytes(size)
            token.tag = generator.bytes(CipherLayout.tag)
            return token.text
        }
    }
}

extension RandomNumberGenerator {
    package mutating func bytes(_ count: Int) -> [UInt8] {
        (0..<count).map { _ in UInt8(truncatingIfNeeded: next() >> 32) }
    }
}

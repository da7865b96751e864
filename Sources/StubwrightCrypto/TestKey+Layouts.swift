import StubwrightContract
import StubwrightDocument

/// The algorithms whose value is one run of bytes.
extension TestKey {
    private enum Scheme {
        case symmetric(SymmetricCipher)
        case rsa(RSAKey, RSAKey.Padding)
    }

    func open(_ bytes: [UInt8], _ algorithm: EncryptedDeclaration.Algorithm) throws(CipherFailure) -> [UInt8] {
        switch try scheme(for: algorithm) {
        case .rsa(let key, let padding): return try key.open(bytes, padding)
        case .symmetric(let cipher):
            let mode: SymmetricCipher.Mode = cipher.mode
            let output: SymmetricCipher.Output? = cipher.open(
                Array(bytes.dropFirst(mode.vectorSize).dropLast(mode.tagSize)),
                vector: Array(bytes.prefix(mode.vectorSize)), tag: Array(bytes.suffix(mode.tagSize)))
            guard let output else { throw refusal }
            if output.isSound { return output.bytes }
            throw mode == .cbc ? .wrongKey : .diagnosing(unauthenticated: output.bytes)
        }
    }

    func seal(
        _ plaintext: [UInt8], _ algorithm: EncryptedDeclaration.Algorithm,
        using generator: inout some RandomNumberGenerator
    ) throws(CipherFailure) -> [UInt8] {
        switch try scheme(for: algorithm) {
        case .rsa(let key, let padding):
            if let block = key.encrypt(plaintext, padding: padding) { return block }
            throw .rejected(reason: "is too long for one block of \(algorithm.rawValue) with the key \(name.quoted)")
        case .symmetric(let cipher):
            let vector: [UInt8] = generator.bytes(cipher.mode.vectorSize)
            guard let output = cipher.seal(plaintext, vector: vector) else { throw refusal }
            return vector + output.bytes + output.tag
        }
    }

    var refusal: CipherFailure { .unusableKey(finding("cannot be used: OpenSSL refuses to run the cipher")) }

    /// Nil for a symmetric key.
    func usableRSA() throws(CipherFailure) -> RSAKey? {
        let key: RSAKey?
        do { key = try rsa() } catch { throw .unusableKey(error) }
        guard let size = key?.size, !CipherLayout.moduli.contains(size) else { return key }
        throw .unusableKey(finding("has \(size * 8) bits; an RSA key must have 1024, 2048, 3072 or 4096"))
    }

    private func scheme(for algorithm: EncryptedDeclaration.Algorithm) throws(CipherFailure) -> Scheme {
        switch algorithm {
        case .aesGCM: try symmetric(.gcm, for: algorithm.rawValue)
        case .chaCha20Poly1305: try symmetric(.chaCha20Poly1305, for: algorithm.rawValue)
        case .aesCBC: try symmetric(.cbc, for: algorithm.rawValue)
        case .rsaOAEPSHA256: try asymmetric(.oaepSHA256, for: algorithm.rawValue)
        case .rsaOAEPSHA1: try asymmetric(.oaepSHA1, for: algorithm.rawValue)
        case .rsaPKCS1: try asymmetric(.pkcs1, for: algorithm.rawValue)
        case .jwe, .opaque: throw .unavailable(reason: "\(algorithm.rawValue) is not one run of bytes")
        }
    }

    private func symmetric(_ mode: SymmetricCipher.Mode, for algorithm: String) throws(CipherFailure) -> Scheme {
        let need = "\(algorithm) needs a symmetric key of \(mode.keySizes.map(String.init).listed("or")) bytes"
        guard case .symmetric(let key) = material else { throw .unusableKey(finding("is an RSA key, but \(need)")) }
        guard mode.keySizes.contains(key.count) else {
            throw .unusableKey(finding("has \(key.count) bytes, but \(need)"))
        }
        return .symmetric(SymmetricCipher(mode: mode, key: key))
    }

    private func asymmetric(_ padding: RSAKey.Padding, for algorithm: String) throws(CipherFailure) -> Scheme {
        if let key = try usableRSA() { return .rsa(key, padding) }
        throw .unusableKey(finding("is a symmetric key, but \(algorithm) needs a private RSA key in PEM"))
    }
}

extension RSAKey {
    func open(_ block: [UInt8], _ padding: Padding) throws(CipherFailure) -> [UInt8] {
        guard block.count == size else {
            throw .rejected(reason: "was encrypted for a \(block.count * 8)-bit key, not this \(size * 8)-bit one")
        }
        guard let plaintext = decrypt(block, padding: padding) else { throw .wrongKey }
        return plaintext
    }
}

extension CipherFailure {
    /// A tag fails alike for a wrong key and for an altered value, but only the right key turns the content into
    /// text. This picks the wording of an error and never a verdict, and a few bytes are too few to go by.
    static func diagnosing(unauthenticated bytes: [UInt8]) -> CipherFailure {
        if bytes.count < 6 { return .rejected(reason: "fails authentication: the key is wrong, or it was altered") }
        let isMostlyASCII: Bool = bytes.count >= 24 && bytes.filter { $0 >= 0x80 }.count * 8 < bytes.count
        return isMostlyASCII || ReadableText.isPrintableUTF8(bytes) ? .altered : .wrongKey
    }
}

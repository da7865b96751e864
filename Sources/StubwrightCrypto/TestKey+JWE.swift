import StubwrightContract
import StubwrightDocument

/// JSON Web Encryption, with the algorithms of RFC 7518 put together from OpenSSL's parts.
extension TestKey {
    func open(_ token: CompactJWE) throws(CipherFailure) -> [UInt8] {
        let key: [UInt8] = try contentKey(of: token)
        let isGCM: Bool = token.encryption.isGCM
        let output: SymmetricCipher.Output? = token.cipher(key).open(
            token.content, vector: token.vector, tag: isGCM ? token.tag : [], associated: isGCM ? token.header : [])
        guard let output else { throw refusal }
        guard output.isSound, isGCM || token.authenticationCode(key) == token.tag else {
            // A content key that came out of RSA has proved the private key right.
            throw token.management == .direct ? .diagnosing(unauthenticated: output.bytes) : .altered
        }
        if token.isCompressed { throw .unavailable(reason: "the JWE is authentic, but its content is compressed") }
        return output.bytes
    }

    /// With an RSA key, RSA-OAEP-256 and A256GCM. With a symmetric one, `dir` and the first cipher of its size.
    func token(
        holding plaintext: [UInt8], using generator: inout some RandomNumberGenerator
    ) throws(CipherFailure) -> CompactJWE {
        var token = CompactJWE(.rsaOAEP256, .gcm256)
        let key: [UInt8]
        if case .symmetric(let secret) = material {
            key = secret
            token = CompactJWE(.direct, .allCases.first { $0.keySize == secret.count } ?? .gcm256)
        } else {
            key = generator.bytes(token.encryption.keySize)
            token.encryptedKey = try seal(key, .rsaOAEPSHA256, using: &generator)
        }
        let isGCM: Bool = token.encryption.isGCM
        token.vector = generator.bytes(token.encryption.vectorSize)
        let output: SymmetricCipher.Output? = token.cipher(key).seal(
            plaintext, vector: token.vector, associated: isGCM ? token.header : [])
        guard let output else { throw refusal }
        token.content = output.bytes
        guard let tag = isGCM ? output.tag : token.authenticationCode(key) else { throw refusal }
        token.tag = tag
        return token
    }

    /// Either kind of key suits `jwe`, so a token that asks for the other kind is the one at fault.
    private func contentKey(of token: CompactJWE) throws(CipherFailure) -> [UInt8] {
        let key: [UInt8]
        switch (material, token.management) {
        case (.symmetric(let secret), .direct): key = secret
        case (.rsa, .rsaOAEP): key = try open(token.encryptedKey, .rsaOAEPSHA1)
        case (.rsa, .rsaOAEP256): key = try open(token.encryptedKey, .rsaOAEPSHA256)
        case (.rsa, .direct): throw .rejected(reason: "is a JWE for a symmetric key, but \(name.quoted) is an RSA key")
        case (.symmetric, _): throw .rejected(reason: "is a JWE for an RSA key, but \(name.quoted) is a symmetric key")
        }
        guard key.count == token.encryption.keySize else {
            let need = "\(token.encryption.rawValue), which needs a key of \(token.encryption.keySize) bytes"
            throw .rejected(reason: "is a JWE with \(need), not \(key.count)")
        }
        return key
    }
}

extension CompactJWE {
    fileprivate func cipher(_ key: [UInt8]) -> SymmetricCipher {
        encryption.isGCM
            ? SymmetricCipher(mode: .gcm, key: key) : SymmetricCipher(mode: .cbc, key: key.suffix(key.count / 2))
    }

    /// The tag of AES-CBC-HMAC: half of an HMAC over the header, IV, content and the header's length in bits.
    fileprivate func authenticationCode(_ key: [UInt8]) -> [UInt8]? {
        let length: [UInt8] = withUnsafeBytes(of: UInt64(header.count * 8).bigEndian) { Array($0) }
        let message: [UInt8] = [header, vector, content, length].flatMap { $0 }
        return LibCrypto.hmac(bits: key.count * 8, key: Array(key.prefix(key.count / 2)), message: message)
            .map { Array($0.prefix(encryption.tagSize)) }
    }
}

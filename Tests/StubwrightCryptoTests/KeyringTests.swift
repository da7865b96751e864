import StubwrightContract
import StubwrightCrypto
import StubwrightDocument
import Testing

private func pem(_ label: String, _ body: String) -> String {
    "-----BEGIN \(label)-----\n\(body)\n-----END \(label)-----\n"
}

private let rsaPEM = pem("PRIVATE KEY", Vectors.rsaKey)
private let rsaDER = BinaryEncoding.base64.decode(Vectors.rsaKey.utf8) ?? []
private let plaintext = Array(Vectors.plaintext.utf8)

private func keyText(_ size: Int, from first: UInt8 = 0) -> String {
    size == 0 ? rsaPEM : BinaryEncoding.hex.encode(first..<first + UInt8(size))
}

private func keyring(_ text: String) throws -> Keyring {
    Keyring([try TestKey(name: "test", text: text, origin: "test.key", at: nil)])
}

private func declaration(_ algorithm: String, key: String = "test") throws -> EncryptedDeclaration {
    try EncryptedDeclaration(Document.parse(json: #"{"algorithm": "\#(algorithm)", "key": "\#(key)"}"#).root)
}

private func decrypt(_ text: String, _ algorithm: String, key: String) throws -> [UInt8] {
    let declared = try declaration(algorithm)
    return try keyring(key).decrypt(declared.ciphertext(from: text), as: declared)
}

private func vector(_ algorithm: String, _ keySize: Int) throws -> String {
    try #require(Vectors.all.first { $0.algorithm == algorithm && $0.keySize == keySize }).text
}

/// The value with one bit changed in its last byte.
private func altered(_ text: String, _ algorithm: String) throws -> String {
    let value = try declaration(algorithm).ciphertext(from: text)
    var bytes = value.token?.tag ?? value.bytes
    bytes[bytes.count - 1] ^= 1
    var token = value.token
    token?.tag = bytes
    return token?.text ?? BinaryEncoding.base64.encode(bytes)
}

@Test(arguments: Vectors.all)
func decryptsWhatOtherLibrariesEncrypt(algorithm: String, keySize: Int, text: String) throws {
    #expect(try decrypt(text, algorithm, key: keyText(keySize)) == plaintext)
}

@Test(arguments: Vectors.all)
func decryptsWhatItEncrypts(algorithm: String, keySize: Int, text _: String) throws {
    var generator = SystemRandomNumberGenerator()
    for count in [0, 1, 16, 150] {
        let bytes = Array(repeating: UInt8(ascii: "a"), count: count)
        let text = try keyring(keyText(keySize)).encrypt(bytes, as: declaration(algorithm), using: &generator)
        #expect(try decrypt(text, algorithm, key: keyText(keySize)) == bytes)
    }
}

/// With `rsa-pkcs1`, this fails on OpenSSL 3.2 and later unless implicit rejection is off.
@Test(arguments: Vectors.all)
func anAlteredValueIsRefused(algorithm: String, keySize: Int, text: String) throws {
    let hasTag = ["aes-gcm", "chacha20-poly1305", "jwe"].contains(algorithm)
    #expect(throws: hasTag ? CipherFailure.altered : .wrongKey) {
        try decrypt(altered(text, algorithm), algorithm, key: keyText(keySize))
    }
}

private let aWrongKeyIsToldFromAnAlteredValueCases = Vectors.all.filter { $0.keySize > 0 }

@Test(arguments: aWrongKeyIsToldFromAnAlteredValueCases)
func aWrongKeyIsToldFromAnAlteredValue(algorithm: String, keySize: Int, text: String) {
    #expect(throws: CipherFailure.wrongKey) { try decrypt(text, algorithm, key: keyText(keySize, from: 1)) }
}

@Test(arguments: [
    ("chacha20-poly1305", "aes-gcm", 32), ("rsa-oaep-sha1", "rsa-oaep-sha256", 0), ("rsa-pkcs1", "rsa-oaep-sha1", 0),
])
func anotherAlgorithmIsNamed(used: String, declared: String, keySize: Int) {
    #expect(throws: CipherFailure.rejected(reason: "is encrypted with \(used), not \(declared)")) {
        try decrypt(vector(used, keySize), declared, key: keyText(keySize))
    }
}

@Test(arguments: [
    (32, 0, "is a JWE for a symmetric key, but \"test\" is an RSA key"),
    (0, 32, "is a JWE for an RSA key, but \"test\" is a symmetric key"),
    (32, 16, "is a JWE with A256GCM, which needs a key of 32 bytes, not 16"),
])
func aJWEForAnotherKindOfKeyIsAtFault(madeWith: Int, keySize: Int, reason: String) {
    #expect(throws: CipherFailure.rejected(reason: reason)) {
        try decrypt(vector("jwe", madeWith), "jwe", key: keyText(keySize))
    }
}

@Test func aCompressedJWEIsAuthenticatedButNotRead() {
    #expect(throws: CipherFailure.unavailable(reason: "the JWE is authentic, but its content is compressed")) {
        try decrypt(Vectors.compressed, "jwe", key: keyText(32))
    }
}

@Test func rsaTakesOnlyOneBlock() {
    var generator = SystemRandomNumberGenerator()
    #expect(throws: CipherFailure.rejected(reason: "is too long for one block of rsa-pkcs1 with the key \"test\"")) {
        try keyring(rsaPEM).encrypt(generator.bytes(246), as: declaration("rsa-pkcs1"), using: &generator)
    }
    #expect(throws: CipherFailure.rejected(reason: "was encrypted for a 1024-bit key, not this 2048-bit one")) {
        try decrypt(BinaryEncoding.base64.encode(generator.bytes(128)), "rsa-pkcs1", key: rsaPEM)
    }
}

private let spellings: [(String, Int, String)] = [
    ("aes-gcm", 32, "# A test key.\r\n" + BinaryEncoding.base64.encode(0..<32) + "\r\n"),
    ("aes-gcm", 16, BinaryEncoding.base64url.encode(0..<16)),
    ("aes-gcm", 24, keyText(24).uppercased() + "\n"),
    ("rsa-pkcs1", 0, pem("RSA PRIVATE KEY", BinaryEncoding.base64.encode(rsaDER.dropFirst(26)))),
    ("rsa-pkcs1", 0, "Bag Attributes\n" + pem("CERTIFICATE", "AAAA") + rsaPEM),
]

@Test(arguments: spellings)
func keysMayBeWrittenInSeveralWays(algorithm: String, keySize: Int, key: String) throws {
    #expect(try decrypt(vector(algorithm, keySize), algorithm, key: key) == plaintext)
}

private let malformed: [(String, String)] = [
    ("# nothing\n", "is empty"),
    ("hunter2!", "is not hex, base64 or a private key"),
    (keyText(20), "has 20 bytes"),
    (pem("PUBLIC KEY", "AAAA"), "is a public key"),
    (pem("ENCRYPTED PRIVATE KEY", "AAAA"), "passphrase"),
    (pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\nAAAA"), "passphrase"),
    (pem("PRIVATE KEY", Vectors.ellipticKey), "is not an RSA key"),
    (pem("OPENSSH PRIVATE KEY", "AAAA"), "is not an RSA key"),
    (pem("PRIVATE KEY", String(Vectors.rsaKey.prefix(800))), "is damaged"),
    (String(rsaPEM.prefix(800)), "is damaged"),
]

@Test(arguments: malformed)
func aMalformedKeyIsNamed(text: String, expected: String) throws {
    #expect {
        try keyring(text)
    } throws: { error in
        let finding = try #require(error as? Finding)
        #expect(finding.isFatal)
        return finding.message.hasPrefix("the key \"test\" (test.key) ")
            && finding.message.contains(substring: expected)
    }
}

private let unusable: [(String, Int, String, String)] = [
    ("aes-gcm", 32, rsaPEM, "is an RSA key, but aes-gcm needs a symmetric key of 16, 24 or 32 bytes"),
    ("chacha20-poly1305", 32, keyText(16), "has 16 bytes, but chacha20-poly1305 needs a symmetric key of 32 bytes"),
    ("rsa-pkcs1", 0, keyText(32), "is a symmetric key, but rsa-pkcs1 needs a private RSA key"),
    (
        "rsa-pkcs1", 0,
        pem("PRIVATE KEY", BinaryEncoding.base64.encode(rsaDER.prefix(26) + rsaDER.dropFirst(26).map { _ in 1 })),
        "is damaged"
    ),
]

@Test(arguments: unusable)
func aKeyOfTheWrongKindIsNotTheValuesFault(algorithm: String, madeWith: Int, key: String, expected: String) throws {
    #expect {
        try decrypt(vector(algorithm, madeWith), algorithm, key: key)
    } throws: { error in
        guard case .unusableKey(let finding)? = error as? CipherFailure else { return false }
        return finding.isFatal && finding.message.contains(substring: expected)
    }
}

@Test(arguments: [
    ("tset", "`keys` in stubwright.yaml has no \"tset\", though it has \"test\""), ("ci", "KEY is not set"),
])
func aKeyThatIsNotAtHandSaysWhy(name: String, reason: String) throws {
    var keys = try keyring(keyText(32))
    keys.addAbsent("ci", reason: "KEY is not set")
    let declared = try declaration("aes-gcm", key: name)
    #expect(throws: CipherFailure.unavailable(reason: reason)) {
        try keys.decrypt(declared.ciphertext(from: vector("aes-gcm", 32)), as: declared)
    }
}

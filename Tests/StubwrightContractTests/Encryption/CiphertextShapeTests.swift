import StubwrightContract
import StubwrightDocument
import Testing

/// Random-looking bytes that are the same in every run.
struct RepeatableBytes: RandomNumberGenerator {
    var counter: UInt64 = 0

    mutating func next() -> UInt64 {
        counter += 1
        return mixHash(mixHash(1, counter), 2)
    }
}

private func noise(_ count: Int) -> [UInt8] {
    var generator = RepeatableBytes()
    return generator.bytes(count)
}

private func declaration(_ algorithm: String, _ encoding: String = "base64") throws -> EncryptedDeclaration {
    try EncryptedDeclaration(
        JSON.object([.init("algorithm", "\(algorithm)"), .init("encoding", "\(encoding)")]).document().root)
}

private func fault(_ text: String, _ declaration: EncryptedDeclaration) -> ShapeFault? {
    do { _ = try declaration.ciphertext(from: text) } catch { return error }
    return nil
}

private func base64(_ bytes: some Collection<UInt8>) -> String { BinaryEncoding.base64.encode(bytes) }
private func hex(_ bytes: some Collection<UInt8>) -> String { BinaryEncoding.hex.encode(bytes) }
private func utf16(_ text: String) -> [UInt8] { text.utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] } }

private func token(_ header: String, key: Int = 0, vector: Int = 12, content: [UInt8] = noise(9), tag: Int = 16)
    -> String
{
    [Array(header.utf8), noise(key), noise(vector), content, noise(tag)]
        .map { BinaryEncoding.base64url.encode($0) }.joined(separator: ".")
}

private let phrase = "correct horse battery staple, and more"
private let direct = #"{"alg":"dir","enc":"A256GCM"}"#

@Test(arguments: [
    ("aes-gcm", [28, 29, 1000], [1, 12, 27]), ("chacha20-poly1305", [28, 41], [27]),
    ("aes-cbc", [32, 48], [16, 31, 33, 40]), ("rsa-oaep-sha256", [128, 256, 384, 512], [127, 255, 257, 640]),
    ("rsa-oaep-sha1", [256], [64]), ("rsa-pkcs1", [256], [272]),
])
func eachAlgorithmHasItsLengths(algorithm: String, legal: [Int], illegal: [Int]) throws {
    for encoding in BinaryEncoding.allCases {
        let declared = try declaration(algorithm, encoding.rawValue)
        for count in legal {
            #expect(try declared.ciphertext(from: encoding.encode(noise(count))).bytes == noise(count))
        }
        for count in illegal { #expect(fault(encoding.encode(noise(count)), declared)?.rule == .notEncrypted) }
    }
}

private let encodedTexts: [[UInt8]] = [
    Array(phrase.utf8), Array("abcd1234".utf8), Array("пароль-пароль-пароль".utf8), Array("密码是很长的一句话🔑🔑".utf8),
    Array("{\n\t\"password\": \"abcd1234\"\r\n}\n".utf8), utf16(phrase), utf16("\u{FEFF}парольпарольпароль"),
    utf16("密码是很长的一句话pass-1234"), utf16(phrase).reversed(), utf16(phrase).flatMap { [$0, 0] },
    Array(base64(phrase.utf8).utf8), Array(hex(phrase.utf8).utf8), noise(12) + Array(phrase.utf8) + noise(16),
    Array("abcd1234".utf8) + Array(repeating: 0, count: 24),
    Array("twenty letters, then".utf8) + Array(repeating: 12, count: 12),
]

@Test(arguments: encodedTexts, BinaryEncoding.allCases)
func encodedTextIsNotCiphertext(bytes: [UInt8], encoding: BinaryEncoding) throws {
    for algorithm in ["aes-gcm", "aes-cbc", "rsa-pkcs1"] {
        #expect(fault(encoding.encode(bytes), try declaration(algorithm, encoding.rawValue))?.rule == .onlyEncoded)
    }
}

private let mistakes: [(String, String, String)] = [
    ("base64", "", "is empty"),
    ("base64", "abcd1234", "too short"),
    ("base64", "p@ssw0rd!", "it is not base64"),
    ("base64", "a long pass phrase with Spaces between all of its words", "it is not base64"),
    ("base64", "correcthorsebatterystaplecorrecthorse123more", "reads as plain text"),
    ("base64url", "correct-horse-battery-staple-and-others", "reads as plain text"),
    ("base64", hex(phrase.utf8), "hex of readable text"),
    ("base64", base64(base64(phrase.utf8).utf8), "base64 of base64 of readable text"),
    ("base64", base64(base64(noise(40)).utf8), "encoded twice"),
    ("base64", hex(noise(40)), "written in hex, not base64"),
    ("base64", BinaryEncoding.base64url.encode(noise(300)), "written in base64url, not base64"),
    ("base64url", base64(noise(300)), "written in base64, not base64url"),
    ("hex", base64(noise(40)), "written in base64, not hex"),
    ("hex", base64(phrase.utf8), "base64 of readable text"),
    ("base64", base64(noise(48)) + "\r\n" + base64(noise(9)), "line breaks"),
    ("base64", "Ab d" + base64(noise(40)), "write + as %2B"),
    ("base64", String(base64(noise(40)).dropLast(2)), "lacks the = padding"),
]

@Test(arguments: mistakes)
func eachMistakeHasItsOwnWords(encoding: String, text: String, expected: String) throws {
    let predicate = try #require(fault(text, try declaration("aes-gcm", encoding))).predicate
    #expect(predicate.contains(substring: expected), "\(predicate)")
}

private let tokens: [(String, String?)] = [
    (token(direct), nil),
    (token(direct, content: []), nil),
    (
        token(
            #"{"alg":"RSA-OAEP","enc":"A256CBC-HS512","kid":"1"}"#, key: 256, vector: 16, content: noise(16), tag: 32),
        nil
    ),
    ("abcd1234", "five parts"),
    (token(direct) + ".", "five parts"),
    (base64(phrase.utf8), "base64 of readable text"),
    ("eyJhbGciOiJub25lIn0.e30.", "signed token"),
    (token(direct) + "==", "without padding"),
    (token("[]"), "not a JSON header"),
    (token(#"{"alg":"none","enc":"A256GCM"}"#), "\"alg\" is not dir"),
    (token(#"{"alg":"dir"}"#), "\"enc\" is not A128GCM"),
    (token(direct, key: 256), "second part must be empty"),
    (token(#"{"alg":"RSA-OAEP-256","enc":"A128GCM"}"#), "one RSA block"),
    (token(direct, vector: 16), "IV of 12 bytes"),
    (token(direct, tag: 0), "tag of 16 bytes"),
    (token(#"{"alg":"dir","enc":"A128CBC-HS256"}"#, vector: 16), "whole 16-byte blocks"),
    (token(direct, content: Array(phrase.utf8)), "content of the JWE is readable"),
]

@Test(arguments: tokens)
func aJWEHasFiveSoundParts(text: String, expected: String?) throws {
    let predicate = fault(text, try declaration("jwe"))?.predicate
    #expect(
        expected.map { predicate?.contains(substring: $0) == true } ?? (predicate == nil), "\(predicate ?? "passes")")
}

@Test func anOpaqueValueNeedOnlyBeThere() throws {
    #expect(fault(base64(phrase.utf8), try declaration("opaque")) == nil)
    #expect(fault("", try declaration("opaque"))?.rule == .notEncrypted)
}

@Test(arguments: EncryptedDeclaration.Algorithm.allCases, BinaryEncoding.allCases)
func fillerHasTheShapeAndRepeats(algorithm: EncryptedDeclaration.Algorithm, encoding: BinaryEncoding) throws {
    let declared = try declaration(algorithm.rawValue, encoding.rawValue)
    var (first, second) = (RepeatableBytes(), RepeatableBytes())
    for size in [0, 1, 16, 100] {
        let text = declared.filler(plaintextSize: size, using: &first)
        #expect(fault(text, declared) == nil)
        #expect(text == declared.filler(plaintextSize: size, using: &second))
    }
}

@Test(arguments: [
    (#"true"#, 1, "must be an object"),
    (#"{"key": "k"}"#, 1, "needs an algorithm"),
    (#"{"algorithm": "aes-gmc"}"#, 15, #"did you mean "aes-gcm"?"#),
    (#"{"algorithm": "rot13"}"#, 15, "use aes-gcm, chacha20-poly1305"),
    (#"{"algorithm": "jwe", "encoding": "base46"}"#, 34, #"did you mean "base64"?"#),
    (#"{"algorithm": "jwe", "plainText": {}}"#, 22, #"did you mean "plaintext"?"#),
    (#"{"algorithm": "jwe", "algorithm": "opaque"}"#, 22, "twice"),
    (#"{"algorithm": "jwe", "key": {"file": "k"}}"#, 29, "must be a name"),
    (#"{"algorithm": "jwe", "plaintext": "string"}"#, 35, "must be a schema"),
])
func aDeclarationThatIsNotUnderstoodIsRefused(text: String, column: Int, expected: String) throws {
    let node = try Document.parse(json: text).root
    #expect {
        try EncryptedDeclaration(node)
    } throws: { error in
        let finding = try #require(error as? Finding)
        #expect(finding.rule == .invalidSchema)
        #expect(finding.location?.position.column == column)
        return finding.message.contains(substring: expected)
    }
}

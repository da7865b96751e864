import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema
import Testing

/// Gives one answer to every value, as a user's own closure might.
private struct FixedCipher: Cipher {
    let answer: Result<[UInt8], CipherFailure>

    func decrypt(_ value: Ciphertext, as declaration: EncryptedDeclaration) throws(CipherFailure) -> [UInt8] {
        try answer.get()
    }

    func encrypt(
        _ plaintext: [UInt8], as declaration: EncryptedDeclaration, using generator: inout some RandomNumberGenerator
    ) -> String { declaration.filler(using: &generator) }
}

private let sealedBytes: [UInt8] = {
    var generator = RepeatableBytes()
    return generator.bytes(40) + [0x0A]
}()
private let sealed = BinaryEncoding.base64.encode(sealedBytes)

private func check(
    _ body: [UInt8], _ schema: String, type: String = "application/json", part: BodyPart = .request,
    answer: Result<[UInt8], CipherFailure>? = nil
) throws -> [Finding] {
    let contract = try Contract(
        yaml: """
            openapi: 3.0.3
            paths:
              /a:
                post:
                  requestBody: &body {content: {"\(type)": {schema: \(schema)}}}
                  responses: {200: *body}
            components:
              schemas:
                Text: {type: string}
                MaybeText: {type: string, nullable: true}
                Loose: {required: [user]}
                Account:
                  type: object
                  required: [user]
                  properties:
                    user: {type: string, maxLength: 3}
                    tags: {type: array, maxItems: 2, items: {enum: [a, b]}}
                    flags: {additionalProperties: {type: boolean}}
                    address: {additionalProperties: false, properties: {city: {}}}
            """)
    let judge = answer.map { EncryptedValueJudge(cipher: FixedCipher(answer: $0)) }
    return ContractChecker(contract: contract, options: ValidationOptions(encryption: judge)).findings(
        for: Body(source: Source(path: "body", bytes: body), mediaType: MediaType(type)), as: part,
        of: contract.operations[0])
}

private func checkField(_ answer: Result<[UInt8], CipherFailure>, plaintext: String = "{}") throws -> [Finding] {
    try check(
        Array(#"{"code": "\#(sealed)"}"#.utf8),
        "{properties: {code: {x-encrypted: {algorithm: aes-gcm, key: k, plaintext: \(plaintext)}}}}", answer: answer)
}

private let account = "{$ref: '#/components/schemas/Account'}"
private let plaintexts: [(String, String, String?)] = [
    ("{type: string, minLength: 8}", "12345678", nil),
    ("{type: string, minLength: 8}", #"{"a": 1}"#, nil),
    ("{$ref: '#/components/schemas/Text'}", "[]", nil),
    ("{type: integer, minimum: 1000}", "4821", nil),
    (account, #"{"user": "ann"}"#, nil),
    ("{type: string, minLength: 8}", "zzz", "# must have at least 8 characters"),
    ("{minLength: 8}", "[1]", "# must have at least 8 characters"),
    ("{type: string, pattern: '^[0-9]+$'}", "zzz", "# must match the pattern ^[0-9]+$"),
    ("{type: string, format: date}", "2024-13-45", "# must be a valid date"),
    ("{type: integer, maximum: 99}", "4821", "# must be at most 99"),
    ("{minLength: 8, x-message: Too short.}", "zzz", "# breaks a rule: Too short."),
    (account, "{}", #"# has no "user""#),
    (account, #"{"user": "zzzzz"}"#, "/user in # must have at most 3 characters"),
    (account, #"{"user": "a", "tags": ["a", "a", "a"]}"#, "/tags in # must have at most 2 items"),
    (account, #"{"user": "a", "tags": ["a", "zzz"]}"#, "/tags/* in # must be one of the values that are listed"),
    (account, #"{"user": "a", "flags": {"z must z": 7}}"#, "/flags/* in # must be a boolean"),
    (account, #"{"user": "a", "address": {"zzz": 7}}"#, "/address in # has a key that is not allowed"),
    (account, #"{"user": "a", "zzz": 1, "zzz": 2}"#, "# has the same key twice"),
    (account, "[7]", "# must be an object"),
    (account, "user=zzz", #""code" decrypts, but not to the JSON that its schema describes"#),
    ("{$ref: '#/components/schemas/Loose'}", "{}", #"# has no "user""#),
    ("{$ref: '#/components/schemas/Loose'}", "zzz", #""code" decrypts, but not to the JSON that its schema describes"#),
]

@Test(arguments: plaintexts)
func plaintextFindingsAreWordedFromTheContract(schema: String, text: String, expected: String?) throws {
    let findings = try checkField(.success(Array(text.utf8)), plaintext: schema)
    let message = expected?.split(atEach: "#").joined(separator: #"the plaintext of "code""#)
    #expect(findings.map(\.message) == (message.map { [$0] } ?? []))
    for finding in findings {
        #expect(finding.rule == .plaintext && finding.pointer == "/code")
        #expect(finding.shown.excerpt?.text == #"{"code": ***}"#)
        #expect(finding.notes.map(\.location?.path) == ["api.yaml"])
    }
}

private let answers: [(Result<[UInt8], CipherFailure>, Rule, Severity, String)] = [
    (.success([0xC3, 0x28]), .plaintext, .error, "not to UTF-8"),
    (.failure(.wrongKey), .decryptionFailed, .error, "it is for another key"),
    (.failure(.altered), .decryptionFailed, .error, "authentication tag is wrong"),
    (.failure(.unavailable(reason: "KEY is not set")), .notDecrypted, .warning, "shape only: KEY is not set"),
    (.failure(.unusableKey(Finding(.invalidKey, "too short", at: nil))), .invalidKey, .error, "too short"),
]

@Test(arguments: answers)
func eachAnswerOfACipherHasItsFinding(
    answer: Result<[UInt8], CipherFailure>, rule: Rule, severity: Severity, expected: String
) throws {
    let findings = try checkField(answer)
    #expect(findings.map(\.rule) == [rule] && findings.map(\.severity) == [severity])
    #expect(findings.first?.message.contains(substring: expected) == true)
}

@Test(arguments: [
    ("{algorithm: aes-gmc}", Rule.invalidSchema),
    ("{algorithm: aes-gcm, plaintext: {$ref: '#/nowhere'}}", .unresolvedReference),
])
func aFaultyDeclarationIsNeverAPass(declaration: String, rule: Rule) throws {
    let schema = "{anyOf: [{x-encrypted: \(declaration)}, {type: string}]}"
    #expect(try check(Array("\"\(sealed)\"".utf8), schema, answer: .success([0x61])).map(\.rule) == [rule])
}

private let bodies: [(String, [UInt8], Rule?)] = [
    ("application/json", Array("\"\(sealed)\"\n".utf8), nil),
    ("application/json", Array(sealed.utf8), nil),
    ("text/plain", Array("\u{FEFF}\(sealed)\r\n".utf8), nil),
    ("application/octet-stream", sealedBytes, nil),
    ("application/octet-stream", [0xFF, 0xFE] + sealedBytes, nil),
    ("application/octet-stream", Array(sealed.utf8), nil),
    ("application/x-www-form-urlencoded", Array(sealed.utf8), nil),
    ("application/json", Array(#"{"user": "ann"}"#.utf8), .notEncrypted),
    ("application/json", Array("\"\(sealed)".utf8), .syntax),
    ("application/json", [], .notEncrypted),
    ("text/plain", Array(BinaryEncoding.base64.encode(#"{"user": "ann"}"#.utf8).utf8), .onlyEncoded),
    ("application/octet-stream", Array(#"{"user": "ann", "password": "correct horse"}"#.utf8), .notEncrypted),
    ("application/octet-stream", Array(sealedBytes.prefix(27)), .notEncrypted),
]

@Test(arguments: bodies, [BodyPart.request, .response(.exact(200))])
func aWholeBodyMayBeEncrypted(row: (type: String, body: [UInt8], rule: Rule?), part: BodyPart) throws {
    let schema = "{type: string, format: binary, x-encrypted: {algorithm: aes-gcm, key: k, plaintext: \(account)}}"
    let findings = try check(row.body, schema, type: row.type, part: part)
    #expect(findings.map(\.rule) == (row.rule.map { [$0] } ?? []))
    #expect(findings.compactMap { $0.shown.excerpt }.isEmpty)
    let decrypted = try check(row.body, schema, type: row.type, part: part, answer: .success(Array("{}".utf8)))
    #expect(decrypted.map(\.rule) == [row.rule ?? .plaintext])
}

private func multipart(_ content: [UInt8]) -> [UInt8] {
    Array("--b\r\nContent-Disposition: form-data; name=\"code\"; filename=\"a\"\r\n\r\n".utf8) + content
        + Array("\r\n--b--\r\n".utf8)
}

private let forms: [(String, [UInt8], Rule)] = [
    ("application/x-www-form-urlencoded", Array("code=\(sealed.percentEncoded())".utf8), .plaintext),
    ("application/x-www-form-urlencoded", Array("code=abcd1234".utf8), .notEncrypted),
    ("multipart/form-data; boundary=b", multipart(sealedBytes), .plaintext),
    ("multipart/form-data; boundary=b", multipart(Array(sealed.utf8)), .plaintext),
    ("multipart/form-data; boundary=b", multipart(Array("abcd1234".utf8)), .notEncrypted),
]

/// A sound value gets as far as its plaintext, which is too short.
@Test(arguments: forms)
func aFieldOfAFormMayBeEncrypted(type: String, body: [UInt8], rule: Rule) throws {
    let schema = "{properties: {code: {type: string, x-encrypted: {algorithm: aes-gcm, plaintext: {minLength: 8}}}}}"
    let findings = try check(body, schema, type: type, answer: .success([0x61]))
    #expect(findings.map(\.rule) == [rule])
    #expect(findings.first?.shown.excerpt?.text.contains(substring: "abcd") != true)
}

private let gcm = "x-encrypted: {algorithm: aes-gcm}"
private let slips: [(String, String, [Rule])] = [
    ("{x-encrpyted: {algorithm: aes-gcm}}", #""abcd1234""#, [.invalidSchema]),
    ("{encrypted: {algorithm: aes-gcm}}", #""abcd1234""#, [.invalidSchema]),
    ("{x-encryption: {algorithm: AES256}}", #""abcd1234""#, []),
    ("{x-encrypted: null, algorithm: aes-gcm}", #""abcd1234""#, [.invalidSchema]),
    ("{type: string}, \(gcm)", #""abcd1234""#, [.invalidContract]),
    ("{type: object, \(gcm)}", "{}", [.invalidSchema]),
    ("{\(gcm)}", "null", [.notEncrypted]),
    ("{type: string, nullable: true, \(gcm)}", "null", []),
    ("{$ref: '#/components/schemas/MaybeText', \(gcm)}", "null", []),
    ("{$ref: '#/components/schemas/Text', \(gcm)}", "null", [.type]),
]

@Test(arguments: slips)
func theExtensionIsNeverDroppedSilently(schema: String, body: String, expected: [Rule]) throws {
    #expect(try check(Array(body.utf8), schema).map(\.rule) == expected)
}

@Test func aPlaintextPastALimitIsNoVerdict() throws {
    let deep = Array(repeating: UInt8(ascii: "["), count: 600) + Array(repeating: UInt8(ascii: "]"), count: 600)
    #expect(try checkField(.success(deep), plaintext: "{type: array}").map(\.rule) == [.limit])
}

import StubwrightDocument

/// A JSON Web Encryption in its compact form (RFC 7516): five base64url parts with dots between them.
package struct CompactJWE: Sendable {
    /// The header's `alg`: how the recipient comes by the content key.
    package enum KeyManagement: String, CaseIterable, Sendable {
        case direct = "dir"
        case rsaOAEP = "RSA-OAEP"
        case rsaOAEP256 = "RSA-OAEP-256"
    }

    /// The header's `enc`.
    package enum ContentEncryption: String, CaseIterable, Sendable {
        case gcm128 = "A128GCM"
        case gcm192 = "A192GCM"
        case gcm256 = "A256GCM"
        case cbc128 = "A128CBC-HS256"
        case cbc192 = "A192CBC-HS384"
        case cbc256 = "A256CBC-HS512"

        package var isGCM: Bool { self == .gcm128 || self == .gcm192 || self == .gcm256 }
        package var vectorSize: Int { isGCM ? CipherLayout.nonce : CipherLayout.block }
        package var tagSize: Int { isGCM ? CipherLayout.tag : keySize / 2 }

        /// With CBC, a key for the HMAC followed by one for AES.
        package var keySize: Int {
            switch self {
            case .gcm128: 16
            case .gcm192: 24
            case .gcm256, .cbc128: 32
            case .cbc192: 48
            case .cbc256: 64
            }
        }
    }

    package let management: KeyManagement
    package let encryption: ContentEncryption
    package let isCompressed: Bool
    /// Still encoded, which is the form that the tag covers.
    package let header: [UInt8]
    package var encryptedKey: [UInt8] = []
    package var vector: [UInt8] = []
    package var content: [UInt8] = []
    package var tag: [UInt8] = []

    /// A header, with the other parts left to fill in.
    package init(_ management: KeyManagement, _ encryption: ContentEncryption) {
        let fields: JSON = ["alg": .string(management.rawValue), "enc": .string(encryption.rawValue)]
        self.management = management
        self.encryption = encryption
        isCompressed = false
        header = Array(BinaryEncoding.base64url.encode(fields.text().utf8).utf8)
    }

    init(_ characters: [UInt8]) throws(ShapeFault) {
        let pieces: [ArraySlice<UInt8>] = characters.split(maxSplits: 5, omittingEmptySubsequences: false) { $0 == "." }
        let parts: [[UInt8]] = pieces.compactMap { BinaryEncoding.base64url.decode($0) }
        let fields: Node? = parts.first.flatMap { try? Document.parse(json: Source(path: "", bytes: $0)).root }
        guard pieces.count == 5 else { throw Self.fault(of: characters, isSigned: pieces.count == 3, fields) }
        guard parts.count == 5, !characters.contains(where: { $0 == "=" || $0.isJSONSpace }) else {
            throw .malformed("is not a JWE: its parts must be base64url without padding")
        }
        guard let fields, fields.kind == .object, !fields.cursor.hasDuplicateKeys else {
            throw .malformed("is not a JWE: its first part is not a JSON header")
        }
        management = try Self.choice("alg", in: fields)
        encryption = try Self.choice("enc", in: fields)
        isCompressed = fields["zip"] != nil
        header = Array(pieces[0])
        encryptedKey = parts[1]
        vector = parts[2]
        content = parts[3]
        tag = parts[4]
        if content.count >= ReadableText.shortestJudged, ReadableText.isFound(in: content) {
            throw .onlyEncoded("the content of the JWE is readable text")
        }
        if let sizeFault { throw .malformed("is not a sound JWE: \(sizeFault)") }
    }

    package var text: String {
        let rest: [String] = [encryptedKey, vector, content, tag].map { BinaryEncoding.base64url.encode($0) }
        return ([String(decoding: header, as: UTF8.self)] + rest).joined(separator: ".")
    }

    private var sizeFault: String? {
        let name: String = encryption.rawValue
        if management == .direct, !encryptedKey.isEmpty { return "with dir, its second part must be empty" }
        if management != .direct, !CipherLayout.moduli.contains(encryptedKey.count) {
            return "its encrypted key is not one RSA block of 128, 256, 384 or 512 bytes"
        }
        if vector.count != encryption.vectorSize { return "\(name) needs an IV of \(encryption.vectorSize) bytes" }
        if tag.count != encryption.tagSize { return "\(name) needs a tag of \(encryption.tagSize) bytes" }
        let isInBlocks: Bool = !content.isEmpty && content.count % CipherLayout.block == 0
        return encryption.isGCM || isInBlocks ? nil : "\(name) needs whole 16-byte blocks of content"
    }

    private static func fault(of characters: [UInt8], isSigned: Bool, _ fields: Node?) -> ShapeFault {
        if isSigned, fields?["alg"] != nil { return .onlyEncoded("it is a signed token (JWS), which anyone can read") }
        for encoding in BinaryEncoding.allCases {
            guard let bytes = encoding.decode(characters), bytes.count >= 4 else { continue }
            if ReadableText.isFound(in: bytes) { return .onlyEncoded("it is \(encoding.rawValue) of readable text") }
        }
        return .malformed("is not encrypted as a JWE, which has five parts with dots between them")
    }

    private static func choice<Choice: CaseIterable & RawRepresentable<String>>(
        _ field: String, in header: Node
    ) throws(ShapeFault) -> Choice {
        if let choice = header[field]?.string.flatMap(Choice.init(rawValue:)) { return choice }
        throw .malformed("is a JWE whose \"\(field)\" is not \(Choice.allCases.map(\.rawValue).listed("or"))")
    }
}

import StubwrightDocument

/// What `x-encrypted` says about a value.
package struct EncryptedDeclaration: Sendable {
    package enum Algorithm: String, CaseIterable, Sendable {
        case aesGCM = "aes-gcm"
        case chaCha20Poly1305 = "chacha20-poly1305"
        case aesCBC = "aes-cbc"
        case rsaOAEPSHA256 = "rsa-oaep-sha256"
        case rsaOAEPSHA1 = "rsa-oaep-sha1"
        case rsaPKCS1 = "rsa-pkcs1"
        case jwe
        case opaque
    }

    package let algorithm: Algorithm
    /// Of no effect on `jwe` and `opaque`, which are text already.
    package let encoding: BinaryEncoding
    /// A name under `keys` in the configuration.
    package let keyName: String?
    /// The schema of the decrypted value.
    package let plaintext: Node?
    package let node: Node

    package static let keyword: String = "x-encrypted"
    private static let fields: [String] = ["algorithm", "encoding", "key", "plaintext"]

    /// Refuses whatever it does not understand, since a field that was passed over would be a check that never runs.
    package init(_ node: Node) throws(Finding) {
        do {
            self = try Self(reading: node)
        } catch {
            throw node.declaresEncryption ? error.aboutEncryption : error
        }
    }

    private init(reading node: Node) throws(Finding) {
        guard node.kind == .object else {
            throw Finding(
                .invalidSchema, "x-encrypted must be an object, such as {algorithm: aes-gcm}", at: node.keyLocation)
        }
        for member in node.members {
            guard Self.fields.contains(member.name) else {
                throw Self.unknown("field", member.name, at: member.key.location, among: Self.fields)
            }
            guard node[member.name] == member.value else {
                throw Finding(.invalidSchema, "x-encrypted has \(member.name.quoted) twice", at: member.key.location)
            }
        }
        guard let algorithm: Algorithm = try Self.choice("algorithm", in: node) else {
            let names: String = Algorithm.allCases.map(\.rawValue).listed("or")
            throw Finding(.invalidSchema, "x-encrypted needs an algorithm: \(names)", at: node.keyLocation)
        }
        if let type = node.parent?["type"], type.kind == .string, !["string", "file"].contains(type.string) {
            throw Finding(
                .invalidSchema, "an encrypted value is a string; describe what is inside under \"plaintext\"",
                at: type.location)
        }
        self.node = node
        self.algorithm = algorithm
        encoding = try Self.choice("encoding", in: node) ?? .base64
        keyName = node["key"]?.scalarText
        plaintext = node["plaintext"]
        if let key = node["key"], keyName?.isEmpty != false {
            throw Finding(.invalidSchema, "the key of x-encrypted must be a name under `keys`", at: key.location)
        }
        if let plaintext, plaintext.kind != .object, plaintext.kind != .boolean {
            throw Finding(
                .invalidSchema, "the plaintext of x-encrypted must be a schema, such as {type: string}",
                at: plaintext.location)
        }
    }

    /// The contract's side of a finding about an encrypted value.
    var note: Note {
        let spelling: String = algorithm == .jwe || algorithm == .opaque ? "" : " in \(encoding.rawValue)"
        return Note("the contract asks for \(algorithm.rawValue)\(spelling) here", at: node.keyLocation)
    }

    private static func choice<Choice: CaseIterable & RawRepresentable<String>>(
        _ field: String, in node: Node
    ) throws(Finding) -> Choice? {
        guard let value = node[field] else { return nil }
        let name: String = value.scalarText ?? value.json()
        if let choice = Choice(rawValue: name) { return choice }
        throw unknown(field, name, at: value.location, among: Choice.allCases.map(\.rawValue))
    }

    private static func unknown(_ kind: String, _ name: String, at location: Location, among: [String]) -> Finding {
        let hint: String =
            Spelling.suggestion(for: name, among: among).map { "did you mean \($0.quoted)?" }
            ?? "use \(among.listed("or"))"
        return Finding(.invalidSchema, "x-encrypted has no \(kind) \(name.quoted); \(hint)", at: location)
    }
}

extension Node {
    /// For an object that holds a schema but is none, where the extension would check nothing.
    func refuseStrayEncryption() throws(Finding) {
        guard let stray = self[EncryptedDeclaration.keyword] else { return }
        let finding = Finding(
            .invalidContract, "x-encrypted has no effect here; move it into the schema", at: stray.keyLocation)
        throw stray.declaresEncryption ? finding.aboutEncryption : finding
    }

    /// For the value of an `x-encrypted`. A bare flag may be another publisher's extension of the same name.
    var declaresEncryption: Bool { kind != .boolean }
}

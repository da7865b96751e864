import StubwrightDocument
import StubwrightSchema

/// Checks the values that `x-encrypted` marks: always their shape, and with a cipher their plaintext too.
package struct EncryptedValueJudge: EncryptionJudge {
    private let cipher: (any Cipher)?

    /// Without a cipher nobody expects decryption, so there is no warning that it was left out.
    package init(cipher: (any Cipher)? = nil) {
        self.cipher = cipher
    }

    package func plaintextSchema(of declaration: Node) throws(Finding) -> Node? {
        try EncryptedDeclaration(declaration).plaintext
    }

    package func findings(
        for value: Node, declaration node: Node, validatePlaintext: (_ value: Node, _ schema: Node) -> [Finding]
    ) -> [Finding] {
        let site: EncryptedSite
        do { site = EncryptedSite(value: value, declaration: try EncryptedDeclaration(node)) } catch { return [error] }
        let declaration: EncryptedDeclaration = site.declaration
        guard let text = value.string else { return [site.notAString] }
        let ciphertext: Ciphertext
        do { ciphertext = try declaration.ciphertext(from: text) } catch {
            return [site.finding(error.rule, error.predicate)]
        }
        guard let cipher else { return [] }
        let bytes: [UInt8]
        do { bytes = try cipher.decrypt(ciphertext, as: declaration) } catch { return site.findings(for: error) }
        guard bytes.isUTF8 else { return [site.notText] }
        guard let schema = declaration.plaintext else { return [] }
        return Plaintext(bytes, schema: schema, site: site).findings(validatePlaintext)
    }
}

/// An encrypted value with its declaration: the two places that every finding about it points to.
struct EncryptedSite {
    let value: Node
    let declaration: EncryptedDeclaration

    var subject: String {
        if let key = value.key { return key.brief }
        guard let index = value.itemIndex else { return "the value" }
        return "item \(index)" + (value.parent?.key.map { " of \($0.brief)" } ?? "")
    }

    func finding(_ rule: Rule, _ predicate: String) -> Finding {
        var finding = Finding(rule, "\(subject) \(predicate)", at: value, notes: [declaration.note])
        finding.cause = "\(declaration.node.pointer) \(predicate)"
        return finding
    }

    func findings(for failure: CipherFailure) -> [Finding] {
        switch failure {
        case .unavailable(let reason):
            guard declaration.keyName != nil || declaration.plaintext != nil else { return [] }
            return [finding(.notDecrypted, "was checked for its shape only: \(reason)")]
        case .unusableKey(let finding): return [finding.noting(declaration.note)]
        case .rejected(let reason): return [finding(.decryptionFailed, reason)]
        case .wrongKey:
            return [finding(.decryptionFailed, "does not decrypt with \(key): it is for another key, or damaged")]
        case .altered:
            let cause = "it was altered, or sealed with additional data"
            return [finding(.decryptionFailed, "fits \(key), but its authentication tag is wrong: \(cause)")]
        }
    }

    var notAString: Finding {
        finding(.notEncrypted, "is not encrypted: it is \(value.kind.noun), and ciphertext is a string")
    }

    /// CBC and PKCS #1 have only their padding to go by, which a wrong key gets right now and then.
    var notText: Finding {
        declaration.algorithm == .aesCBC || declaration.algorithm == .rsaPKCS1
            ? finding(.decryptionFailed, "does not decrypt to UTF-8 text with \(key): is it for another key?")
            : finding(.plaintext, "decrypts, but not to UTF-8 text")
    }

    private var key: String { declaration.keyName.map { "the key \($0.quoted)" } ?? "the key" }
}

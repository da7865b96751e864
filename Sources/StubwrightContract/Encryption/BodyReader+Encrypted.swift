import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Bodies that are encrypted whole.
extension BodyReader {
    /// Nil unless `x-encrypted` stands on the root schema.
    func encryptedBodyFindings() throws(Finding) -> [Finding]? {
        guard let schema = content.schema,
            let declaration = try validator.schema(at: schema).conjuncts.encryptedDeclaration()
        else { return nil }
        // If the app forgot to encrypt, every part of the body is a secret, its keys too.
        body.source.hideAll()
        if let text = mediaType.type == "text" || mediaType.isJSON
            ? nil : declaration.text(ofRaw: body.source.bytes)
        {
            let builder = DocumentBuilder(source: body.source)
            builder.string(text, at: 0)
            return validate(builder.finish())
        }
        let source: Source = try body.source.decoded()
        let first: UInt8? = source.bytes.first { !$0.isJSONSpace }
        let isJSON: Bool = first.map("\"{[".utf8.contains) == true || source.text.trimmed == "null"
        guard mediaType.isJSON, isJSON else { return validate(textDocument(of: source)) }
        let document = try Document.parse(json: source)
        guard document.root.cursor.isContainer else { return validate(document) }
        return [EncryptedSite(value: document.root, declaration: declaration).notAString]
    }
}

extension [Schema] {
    func encryptedDeclaration() throws(Finding) -> EncryptedDeclaration? {
        let node: Node? = lazy.compactMap { $0.keywords.encryption.map($0.node.document.node) }.first
        guard let node else { return nil }
        return try EncryptedDeclaration(node)
    }
}

extension EncryptedDeclaration {
    /// Raw ciphertext in the declared encoding, which is how a schema sees it. Nil for bytes that are text already.
    func text(ofRaw bytes: some Collection<UInt8>) -> String? {
        algorithm == .jwe || ReadableText.isUTF8(bytes) ? nil : encoding.encode(bytes)
    }
}

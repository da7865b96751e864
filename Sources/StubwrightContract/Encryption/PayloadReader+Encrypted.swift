import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Bodies that are encrypted whole.
extension PayloadReader {
    /// False unless `x-encrypted` stands on the root schema.
    func readEncrypted(_ payload: inout Payload) throws(Finding) -> Bool {
        guard let schema = content.schema,
            let declaration = try validator.schema(at: schema).conjuncts.encryptedDeclaration()
        else { return false }
        let isJSON: Bool = payload.format == .json
        if mediaType.type != "text", !isJSON, let text = declaration.text(ofRaw: payload.source.bytes) {
            let builder = DocumentBuilder(source: payload.source)
            builder.string(text, at: 0)
            payload.document = builder.finish()
            return true
        }
        // Ciphertext that is written as text is text, whatever type it travels under.
        let source: Source = payload.format.isText ? payload.source : try payload.source.decoded()
        let first: UInt8? = source.bytes.first { !$0.isJSONSpace }
        guard isJSON, first.map("\"{[".utf8.contains) ?? false || source.text.trimmed == "null" else {
            readAsString(source, into: &payload)
            return true
        }
        let document = try Document.parse(json: source)
        guard !document.root.cursor.isContainer else {
            throw EncryptedSite(value: document.root, declaration: declaration).notAString
        }
        payload.document = document
        return true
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
        algorithm == .jwe || ReadableText.isPrintableUTF8(bytes) ? nil : encoding.encode(bytes)
    }
}

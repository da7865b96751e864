import StubwrightDocument

/// A credential in a key or a value of a document.
package struct DocumentSecret: Sendable {
    package let node: Node
    /// Its range counts bytes of the node's text, with escapes undone.
    package let secret: Secret

    init(_ node: Node, _ secret: Secret) {
        self.node = node
        self.secret = secret
    }

    init(_ node: Node, wholly kind: String) {
        self.init(node, Secret(kind: kind, range: 0..<node.cursor.text.count))
    }
}

extension Secret {
    /// The tokens and private keys in a document, in order. In a HAR file, also the values of credential headers,
    /// cookies and query parameters, and tokens in base64 bodies. Each node that is found is hidden from excerpts.
    /// - Parameter credentialNames: further names of credentials, such as a contract's API key header, in lower case.
    package static func all(in document: Document, credentialNames: Set<String> = []) -> [DocumentSecret] {
        var found: [DocumentSecret] = HARCredentials(names: credentialNames).all(in: document)
        let known: [Int: [DocumentSecret]] = Dictionary(grouping: found, by: \.node.index)
        var cursor: Cursor = document.root.cursor
        for index in 0..<document.size {
            if cursor.kind == .string {
                for secret in all(inText: cursor.text)
                where known[index]?.contains(where: { $0.secret.range.overlaps(secret.range) }) != true {
                    found.append(DocumentSecret(document.node(cursor), secret))
                }
                if cursor.text.elementsEqual("kty".utf8) { found += privatePart(ofWebKey: document.node(cursor)) }
            }
            cursor = cursor.successor
        }
        for item in found { item.node.hide() }
        return found.sorted {
            ($0.node.index, $0.secret.range.lowerBound) < ($1.node.index, $1.secret.range.lowerBound)
        }
    }

    private static func privatePart(ofWebKey type: Node) -> [DocumentSecret] {
        guard type.isKey, let key = type.parent else { return [] }
        return key.members.filter { Secrecy.isKeyPart($0.key.cursor.text[...], holding: $0.value.cursor.text[...]) }
            .map(\.value).filter { !isPlaceholder($0.cursor.text) }
            .map { DocumentSecret($0, wholly: "part of a private key") }
    }
}

import StubwrightDocument

extension KeywordReader {
    /// Throws for a key that is nearly `x-encrypted`. Other unknown keywords are at most a warning, but this one would
    /// let a password through in clear.
    func refuseMisspelledEncryption(_ key: Cursor) throws(Finding) {
        guard key.successor.kind == .object, node.document.node(key.successor)["algorithm"] != nil else { return }
        let name: String = key.text.string
        let meant: String = Keyword.xEncrypted.rawValue
        guard Spelling.distance(name, meant, limit: 2) != nil else { return }
        throw Finding(
            .invalidSchema, "\(name.quoted) would have no effect; did you mean \(meant.quoted)?",
            at: node.document.node(key).location
        ).aboutEncryption
    }

    /// Throws for an `x-encrypted` among properties. A slip of indentation makes the extension a property, and leaves
    /// the value in clear.
    func refuseEncryption(among properties: Node) throws(Finding) {
        guard let stray = properties[Keyword.xEncrypted.rawValue], stray["algorithm"]?.kind == .string else {
            return
        }
        throw Finding(
            .invalidSchema, "x-encrypted stands among the properties; move it into the schema of the encrypted one",
            at: stray.keyLocation
        ).aboutEncryption
    }
}

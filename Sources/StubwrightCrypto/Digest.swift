import StubwrightDocument

/// A one-way stand-in for a text that must be recognised again, but not saved.
package enum Digest {
    /// HMAC-SHA-256 in hexadecimal. `purpose` is its key, so that no table of known hashes applies.
    /// Nil if the library cannot be started.
    package static func of(_ text: String, purpose: String) -> String? {
        LibCrypto.hmac(bits: 256, key: Array(purpose.utf8), message: Array(text.utf8)).map {
            BinaryEncoding.hex.encode($0)
        }
    }
}

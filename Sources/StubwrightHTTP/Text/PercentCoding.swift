import StubwrightDocument

extension String {
    /// Percent-escapes undone. A `%` that starts no escape stays as it is.
    package var percentDecoded: String {
        utf8.contains(UInt8(ascii: "%")) ? String(decoding: Array(utf8).percentDecoded, as: UTF8.self) : self
    }

    /// With everything escaped but RFC 3986's unreserved characters and those in `kept`.
    package func percentEncoded(keeping kept: String = "") -> String {
        var encoded: [UInt8] = []
        for byte in utf8 {
            if byte.isASCIIAlphanumeric || "-._~".utf8.contains(byte) || kept.utf8.contains(byte) {
                encoded.append(byte)
            } else {
                encoded.append(UInt8(ascii: "%"))
                encoded += String(0x100 + Int(byte), radix: 16, uppercase: true).utf8.dropFirst()
            }
        }
        return String(decoding: encoded, as: UTF8.self)
    }

}

extension Array where Element == UInt8 {
    package var percentDecoded: [UInt8] { withUnsafeBufferPointer { UnescapedText($0, .percent).bytes } }
}

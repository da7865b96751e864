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

    package var isSecretName: Bool { withUTF8Bytes(Secrecy.isSecretName) }
}

extension Array where Element == UInt8 {
    package var percentDecoded: [UInt8] {
        var decoded: [UInt8] = []
        var index = 0
        while index < count {
            if self[index] == "%", index + 2 < count, let high = self[index + 1].hexadecimalValue,
                let low = self[index + 2].hexadecimalValue
            {
                decoded.append(high << 4 | low)
                index += 3
            } else {
                decoded.append(self[index])
                index += 1
            }
        }
        return decoded
    }
}

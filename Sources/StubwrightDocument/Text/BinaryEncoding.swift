/// Bytes spelled as text, by RFC 4648.
package enum BinaryEncoding: String, CaseIterable, Sendable {
    case base64, base64url, hex

    /// Nil unless the text is in this encoding. Files wrap long lines, so white space is passed over, and padding may
    /// be left out; padding that is there must be right.
    package func decode(_ text: some Collection<UInt8>) -> [UInt8]? {
        var bytes: [UInt8] = []
        bytes.reserveCapacity(text.count * bitsPerDigit / 8)
        let width: Int = bitsPerDigit
        var pending = 0
        var bits = 0
        var padding = 0
        // An array, since a loop over any collection is not compiled for its type.
        for character in Array(text) {
            if let digit = value(of: character), padding == 0 {
                pending = (pending << width | Int(digit)) & 0xFFFF
                bits += width
                if bits >= 8 {
                    bits -= 8
                    bytes.append(UInt8(truncatingIfNeeded: pending >> bits))
                }
            } else if character == "=", self != .hex {
                padding += 1
            } else if !character.isJSONSpace {
                return nil
            }
        }
        // Each `=` stands for two bits that the last digit has to spare.
        return bits < width && (padding == 0 || padding == bits / 2) ? bytes : nil
    }

    /// In the usual form: base64 with padding, base64url without, and hex in lower case.
    package func encode(_ bytes: some Collection<UInt8>) -> String {
        let digits: [UInt8] = Array(alphabet.utf8)
        let width: Int = bitsPerDigit
        var text: [UInt8] = []
        text.reserveCapacity(bytes.count * 8 / width + 3)
        var pending = 0
        var bits = 0
        for byte in Array(bytes) {
            pending = (pending << 8 | Int(byte)) & 0xFFFF
            bits += 8
            while bits >= width {
                bits -= width
                text.append(digits[(pending >> bits) & (digits.count - 1)])
            }
        }
        if bits > 0 { text.append(digits[(pending << (width - bits)) & (digits.count - 1)]) }
        if self == .base64 { text += repeatElement(UInt8(ascii: "="), count: (4 - text.count % 4) % 4) }
        return String(decoding: text, as: UTF8.self)
    }

    /// Nil for a character that is no digit of this encoding, such as padding.
    package func value(of character: UInt8) -> UInt8? {
        if self == .hex { return character.hexadecimalValue }
        switch character {
        case 0x41...0x5A: return character - 0x41
        case 0x61...0x7A: return character - 0x61 + 26
        case 0x30...0x39: return character - 0x30 + 52
        case "+": return self == .base64 ? 62 : nil
        case "/": return self == .base64 ? 63 : nil
        case "-": return self == .base64url ? 62 : nil
        case "_": return self == .base64url ? 63 : nil
        default: return nil
        }
    }

    private var bitsPerDigit: Int { self == .hex ? 4 : 6 }

    /// The digits, in order of their values.
    package var alphabet: String {
        if self == .hex { return "0123456789abcdef" }
        let shared = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
        return shared + (self == .base64 ? "+/" : "-_")
    }
}

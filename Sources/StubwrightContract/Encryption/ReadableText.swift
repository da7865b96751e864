import StubwrightDocument

/// Tells text from ciphertext, which looks like random bytes.
///
/// All of these tests together misjudge fewer than one random value in two billion, at every length from
/// `shortestJudged` up. Loosening any of them spends that margin: the tests of this module add up the chances.
package enum ReadableText {
    /// A nonce and a tag around nothing, which is the shortest value that any algorithm yields.
    package static let shortestJudged: Int = CipherLayout.nonce + CipherLayout.tag

    package static func isFound(in bytes: [UInt8]) -> Bool {
        isPrintableUTF8(bytes) || isPaddedUTF8(bytes) || hasLongRun(bytes) || isUTF16(bytes, bigEndian: false)
            || isUTF16(bytes, bigEndian: true)
    }

    /// Not a control character, or one that text has: a tab or a line break.
    package static func isPrintable(_ scalar: UInt32) -> Bool {
        scalar >= 0xA0 || (0x20..<0x7F).contains(scalar) || scalar == 0x09 || scalar == 0x0A || scalar == 0x0D
    }

    package static func isPrintableUTF8(_ bytes: some Collection<UInt8>) -> Bool {
        var isAllPrintable = !bytes.isEmpty
        let isBroken: Bool = transcode(bytes.makeIterator(), from: UTF8.self, to: UTF32.self, stoppingOnError: true) {
            isAllPrintable = isAllPrintable && isPrintable($0)
        }
        return isAllPrintable && !isBroken
    }

    /// How many printable ASCII bytes in a row give text away, such as text between a real nonce and a made-up tag.
    /// It grows with the value, since a longer one has more places for a run to start by chance.
    package static func tellingRun(among count: Int) -> Int { 25 + Int.bitWidth - count.leadingZeroBitCount }

    /// Whether base64 digits are all hex digits too.
    package static func isHex(_ characters: [UInt8]) -> Bool { characters.allSatisfy { $0.hexadecimalValue != nil } }

    /// Whether base64 digits are more likely a long password that happens to use only those characters.
    /// A short value may lack capitals by chance, so it must lack numerals as well.
    package static func isPassphrase(_ characters: [UInt8]) -> Bool {
        !characters.contains { $0 != $0.lowercasedASCII || $0 == "=" || $0.isASCIIDigit && characters.count < 44 }
    }

    /// Text filled up to a block, with zeros or by PKCS #7.
    private static func isPaddedUTF8(_ bytes: [UInt8]) -> Bool {
        guard let last = bytes.last, Int(last) <= CipherLayout.block else { return false }
        let repeats: Int = bytes.reversed().prefix { $0 == last }.count
        return repeats >= Int(last) && isPrintableUTF8(bytes.dropLast(last == 0 ? repeats : Int(last)))
    }

    private static func hasLongRun(_ bytes: [UInt8]) -> Bool {
        let telling: Int = tellingRun(among: bytes.count)
        var run = 0
        for byte in bytes {
            run = byte < 0x80 && isPrintable(UInt32(byte)) ? run + 1 : 0
            if run == telling { return true }
        }
        return false
    }

    /// Nearly any bytes are valid UTF-16, so this asks for more: alphabets below U+2000 alone, or a third in ASCII.
    /// The second also finds UTF-32.
    private static func isUTF16(_ bytes: [UInt8], bigEndian: Bool) -> Bool {
        guard bytes.count % 2 == 0, !bytes.isEmpty else { return false }
        var ascii = 0
        var isAlphabetic = true
        for index in stride(from: 0, to: bytes.count, by: 2) {
            let unit: UInt32 =
                UInt32(bytes[bigEndian ? index : index + 1]) << 8 | UInt32(bytes[bigEndian ? index + 1 : index])
            if unit < 0x80, isPrintable(unit) { ascii += 1 }
            isAlphabetic = isAlphabetic && (unit < 0x2000 && isPrintable(unit) || unit == 0xFEFF)
        }
        return isAlphabetic && bytes.count >= 12 || ascii * 3 >= bytes.count / 2
    }
}

/// A set of ASCII bytes, as 128 bits, so that a test needs no memory.
struct ASCIISet {
    static let digits: ASCIISet = ASCIISet(low: 0x03FF_0000_0000_0000, high: 0)
    static let letters: ASCIISet = ASCIISet(low: 0, high: 0x07FF_FFFE_07FF_FFFE)
    static let hexDigits: ASCIISet = digits.adding("abcdefABCDEF")
    static let alphanumerics: ASCIISet = ASCIISet(low: digits.low, high: letters.high)

    private var low: UInt64
    private var high: UInt64

    func adding(_ members: String) -> ASCIISet {
        var result: ASCIISet = self
        for byte in members.utf8 {
            if byte < 64 { result.low |= 1 << UInt64(byte) } else { result.high |= 1 << UInt64(byte - 64) }
        }
        return result
    }

    @inline(__always)
    func contains(_ byte: UInt8) -> Bool { byte < 128 && (byte < 64 ? low : high) &>> UInt64(byte) & 1 == 1 }
}

/// A set of ASCII bytes, as 128 bits, so that a test needs no memory.
struct FormatBytes {
    static let digits: FormatBytes = FormatBytes(low: 0x03FF_0000_0000_0000, high: 0)
    static let letters: FormatBytes = FormatBytes(low: 0, high: 0x07FF_FFFE_07FF_FFFE)
    static let hexDigits: FormatBytes = digits.adding("abcdefABCDEF")
    static let alphanumerics: FormatBytes = FormatBytes(low: digits.low, high: letters.high)

    private var low: UInt64
    private var high: UInt64

    func adding(_ members: String) -> FormatBytes {
        var result: FormatBytes = self
        for byte in members.utf8 {
            if byte < 64 { result.low |= 1 << UInt64(byte) } else { result.high |= 1 << UInt64(byte - 64) }
        }
        return result
    }

    @inline(__always)
    func contains(_ byte: UInt8) -> Bool { byte < 128 && (byte < 64 ? low : high) &>> UInt64(byte) & 1 == 1 }
}

/// A cursor over the bytes of one value. Each format's grammar is an extension that reads on from `position`.
struct FormatScanner {
    let text: UnsafeBufferPointer<UInt8>
    var position: Int = 0

    init(_ text: UnsafeBufferPointer<UInt8>) { self.text = text }

    var isAtEnd: Bool { position == text.count }

    /// The fault of a text that should have ended here.
    var leftover: FormatFault? { isAtEnd ? nil : .stray(text[position]) }

    func part(_ range: Range<Int>) -> FormatScanner { FormatScanner(UnsafeBufferPointer(rebasing: text[range])) }

    @inline(__always)
    func sees(_ character: Unicode.Scalar) -> Bool { !isAtEnd && UInt32(text[position]) == character.value }

    @inline(__always)
    mutating func take(_ character: Unicode.Scalar) -> Bool {
        guard sees(character) else { return false }
        position += 1
        return true
    }

    /// Reads nothing unless all of `word`, which is in lower case, is there in either case.
    mutating func take(word: StaticString) -> Bool {
        let count: Int = word.utf8CodeUnitCount
        guard position + count <= text.count else { return false }
        for offset in 0..<count {
            let byte: UInt8 = text[position + offset]
            guard (FormatBytes.letters.contains(byte) ? byte | 0x20 : byte) == word.utf8Start[offset] else {
                return false
            }
        }
        position += count
        return true
    }

    /// Returns how many bytes it passed.
    @inline(__always)
    mutating func skip(_ members: FormatBytes) -> Int {
        let start: Int = position
        while position < text.count, members.contains(text[position]) { position &+= 1 }
        return position - start
    }

    /// Reads a number of exactly that many digits.
    @inline(__always)
    mutating func number(digits: Int) -> Int? {
        guard position + digits <= text.count else { return nil }
        var value = 0
        for offset in 0..<digits {
            let digit: UInt8 = text[position &+ offset] &- 0x30
            guard digit < 10 else { return nil }
            value = value &* 10 &+ Int(digit)
        }
        position += digits
        return value
    }
}

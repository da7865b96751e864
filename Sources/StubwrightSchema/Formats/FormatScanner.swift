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

    /// Reads `word`, which is given in lower case, if all of it is there in either case.
    mutating func take(word: StaticString) -> Bool {
        let count: Int = word.utf8CodeUnitCount
        guard position + count <= text.count else { return false }
        for offset in 0..<count {
            let byte: UInt8 = text[position + offset]
            guard (ASCIISet.letters.contains(byte) ? byte | 0x20 : byte) == word.utf8Start[offset] else {
                return false
            }
        }
        position += count
        return true
    }

    /// Passes over bytes while they are `members`, and returns how many.
    @inline(__always)
    mutating func skip(_ members: ASCIISet) -> Int {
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

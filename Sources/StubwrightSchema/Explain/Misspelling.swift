import StubwrightDocument

/// Tells whether a key is a declared one, misspelled.
/// Stricter than a suggestion after an error, because here the likeness alone raises the alarm.
enum Misspelling {
    static func isLikely(_ written: UnsafeBytes, for declared: UnsafeBytes) -> Bool {
        guard abs(written.count - declared.count) <= 6, written.count < 128 else { return false }
        // Two edits leave at most four letters that only one of the names has: a quick way to rule most pairs out.
        guard (letters(in: written) ^ letters(in: declared)).nonzeroBitCount <= 4 else { return false }
        let first: [UInt8] = Spelling.fold(written.string)
        let second: [UInt8] = Spelling.fold(declared.string)
        if first == second { return true }
        // `address1` and `address2` are two things.
        guard first.filter(\.isASCIIDigit) == second.filter(\.isASCIIDigit) else { return false }
        let length: Int = min(first.count, second.count)
        guard length >= 4, Spelling.distance(first, second, limit: mostEdits(forLength: length)) != nil else {
            return false
        }
        // So are `name` and `game`, or `minPrice` and `maxPrice`; swapped or dropped letters are a slip.
        return first.count != second.count || first.sorted() == second.sorted()
            || (length >= 6 && zip(first, second).filter { $0 != $1 }.count == 1)
    }

    static func mostEdits(forLength length: Int) -> Int { length >= 12 ? 2 : 1 }

    private static func letters(in name: UnsafeBytes) -> UInt32 {
        name.reduce(0) { $1.isASCIILetter ? $0 | 1 << UInt32($1 & 0x1F) : $0 }
    }
}

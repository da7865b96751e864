/// Some operations, by their numbers in a `ChangeLog`. It is a sparse set of bits, so one operation takes one word, and
/// the changes that thousands of them reach share one copy.
struct OperationSet: Hashable {
    private var words: [Int: UInt64] = [:]

    init() {}

    init(_ number: Int) { words[number / 64] = 1 << UInt64(number % 64) }

    /// In rising order.
    var numbers: [Int] {
        words.sorted { $0.key < $1.key }.flatMap { index, bits in
            (0..<64).filter { bits >> UInt64($0) & 1 == 1 }.map { index * 64 + $0 }
        }
    }

    /// Nil unless there is exactly one.
    var only: Int? {
        guard words.count == 1, let (index, bits) = words.first, bits.nonzeroBitCount == 1 else { return nil }
        return index * 64 + bits.trailingZeroBitCount
    }

    mutating func formUnion(_ other: OperationSet) {
        guard words != other.words else { return }
        var smaller: [Int: UInt64] = other.words
        if smaller.count > words.count { swap(&smaller, &words) }
        for (index, bits) in smaller where bits & ~words[index, default: 0] != 0 { words[index, default: 0] |= bits }
    }
}

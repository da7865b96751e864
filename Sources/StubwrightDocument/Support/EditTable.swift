/// The edit distances between the prefixes of one word and those of a name. The name comes a letter at a time, so names
/// with the same start share the rows for it. Insertions, deletions, substitutions and swaps of neighbours each count once.
struct EditTable {
    private let word: [UInt8]
    /// A row of `word.count + 1` cells for each prefix of the name, the empty one first.
    private var cells: [Int]

    init(word: [UInt8]) {
        self.word = word
        cells = Array(0...word.count)
    }

    /// The distance between the whole word and the first `length` letters of the name.
    func distance(atLength length: Int) -> Int { cells[length * (word.count + 1) + word.count] }

    /// Works out the row for the first `length` letters of `name`, given those for fewer. Returns the least distance
    /// that a name with this start can have.
    mutating func fillRow(_ length: Int, of name: [UInt8]) -> Int {
        let width: Int = word.count + 1
        let row: Int = length * width
        if cells.count < row + width { cells += repeatElement(0, count: width) }
        let letter: UInt8 = name[length - 1]
        cells[row] = length
        var least: Int = length
        for column in 1..<width {
            let here: Int = row + column
            let substitution: Int = cells[here - width - 1] + (letter == word[column - 1] ? 0 : 1)
            var cost: Int = min(cells[here - width] + 1, cells[here - 1] + 1, substitution)
            if length > 1, column > 1, letter == word[column - 2], name[length - 2] == word[column - 1] {
                cost = min(cost, cells[here - 2 * width - 2] + 1)
            }
            cells[here] = cost
            least = min(least, cost)
        }
        return least
    }
}

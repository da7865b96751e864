/// The edit distances between the prefixes of one word and those of a name. The name comes a letter at a time, so names
/// with the same start share the rows for it. Insertions, deletions, substitutions and swaps of neighbours each count once.
struct EditTable {
    private let word: [UInt8]
    /// A row of `word.count + 1` cells for each prefix of the name, the empty one first.
    private var cells: [Int]
    /// For each row, the name's last letter and the least of the cells.
    private var rows: [(letter: UInt8, least: Int)] = [(0, 0)]

    init(word: [UInt8]) {
        self.word = word
        cells = Array(0...word.count)
    }

    /// The distance between the whole word and the first `length` letters of the name.
    func distance(atLength length: Int) -> Int { cells[length * (word.count + 1) + word.count] }

    /// Makes `letter` the last of the name's first `length`, given the rows for fewer. False if no name with that start
    /// is within `limit` edits of the word.
    mutating func extend(to length: Int, by letter: UInt8, within limit: Int) -> Bool {
        // With no edit to spare, only a letter that the word has nearby can go on.
        guard rows[length - 1].least < limit || has(letter, within: limit, of: length - 1) else { return false }
        let width: Int = word.count + 1
        let row: Int = length * width
        if rows.count == length {
            rows.append((0, 0))
            cells += repeatElement(0, count: width)
        }
        cells[row] = length
        var least: Int = length
        for column in 1..<width {
            let here: Int = row + column
            let substitution: Int = cells[here - width - 1] + (letter == word[column - 1] ? 0 : 1)
            var cost: Int = min(cells[here - width] + 1, cells[here - 1] + 1, substitution)
            if length > 1, column > 1, letter == word[column - 2], rows[length - 1].letter == word[column - 1] {
                cost = min(cost, cells[here - 2 * width - 2] + 1)
            }
            cells[here] = cost
            least = min(least, cost)
        }
        rows[length] = (letter, least)
        return least <= limit
    }

    private func has(_ letter: UInt8, within reach: Int, of place: Int) -> Bool {
        var index: Int = max(0, place - reach)
        while index < min(word.count, place + reach + 1) {
            if word[index] == letter { return true }
            index += 1
        }
        return false
    }
}

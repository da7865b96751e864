/// Names, prepared for many searches by likeness. They are sorted, so a search passes over all that share a hopeless start.
/// Letter case and separators do not count, and of equally close names the one that was given first wins.
package struct Speller: Sendable {
    private struct Name {
        let folded: [UInt8]
        let position: Int
    }

    private let names: [String]
    private let sorted: [Name]

    package init(_ candidates: some Sequence<String>) {
        names = Array(candidates)
        sorted = names.enumerated().map { Name(folded: Spelling.fold($1), position: $0) }
            .sorted { $0.folded.lexicographicallyPrecedes($1.folded) }
    }

    /// The name that `word` most likely misspells, if any is close enough to suggest.
    package func suggestion(for word: String) -> String? {
        let folded: [UInt8] = Spelling.fold(word)
        // One letter is a single edit from every other.
        return closest(to: folded, limits: Array(0...min(3, (folded.count + 1) / 3)))
    }

    /// The closest name, however far it is.
    package func nearest(to word: String) -> String? {
        closest(to: Spelling.fold(word), limits: [0, 1, 2, Spelling.longestCompared])
    }

    /// The positions of the names that are at most `limit` edits from `word`, in the order given.
    package func positions(within limit: Int, of word: String) -> [Int] {
        var found: [Int] = []
        search(for: Spelling.fold(word), within: limit) { position, _ in
            found.append(position)
            return limit
        }
        return found.sorted()
    }

    /// A small limit rules most names out by their first letters, so the small ones are tried first.
    private func closest(to word: [UInt8], limits: [Int]) -> String? {
        var best: (edits: Int, position: Int)?
        for limit in limits where best == nil {
            search(for: word, within: limit) { position, edits in
                if best.map({ (edits, position) < $0 }) ?? true { best = (edits, position) }
                return edits
            }
        }
        return best.map { names[$0.position] }
    }

    /// `found` gets each name within the limit, and returns the limit for the rest of the search.
    private func search(for word: [UInt8], within firstLimit: Int, found: (_ position: Int, _ edits: Int) -> Int) {
        var table = EditTable(word: word)
        var limit: Int = firstLimit
        // The letters that the table has rows for.
        var filled: ArraySlice<UInt8> = []
        var index = 0
        while index < sorted.count {
            let name: [UInt8] = sorted[index].folded
            var length = 0
            while length < min(filled.count, name.count), filled[length] == name[length] { length += 1 }
            var isHopeless = false
            while length < name.count, !isHopeless {
                length += 1
                isHopeless = table.fillRow(length, of: name) > limit
            }
            filled = name[..<length]
            if !isHopeless, table.distance(atLength: length) <= limit {
                limit = found(sorted[index].position, table.distance(atLength: length))
            }
            index += 1
            if isHopeless, index < sorted.count, sorted[index].folded.starts(with: filled) {
                index = sorted[index...].partitionPoint { !$0.folded.starts(with: filled) }
            }
        }
    }
}

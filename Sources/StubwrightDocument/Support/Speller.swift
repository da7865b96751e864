/// Names, prepared for many searches by likeness. They form a trie, so a search passes over all that share a hopeless start.
/// Letter case and separators do not count, and of equally close names the one that was given first wins.
package struct Speller: Sendable {
    /// A start that some names share. Those that continue it follow it in `prefixes`.
    private struct Prefix {
        let lastLetter: UInt8
        let length: Int
        /// The first prefix that does not continue this one.
        var end: Int = 0
        /// The names that are this very prefix, in `sorted`.
        var names: Range<Int> = 0..<0
    }

    private let names: [String]
    /// The positions of the names, by their folded spelling.
    private let sorted: [Int]
    private var prefixes: [Prefix] = [Prefix(lastLetter: 0, length: 0)]

    package init(_ candidates: some Sequence<String>) {
        names = Array(candidates)
        let folded: [[UInt8]] = names.map(Spelling.fold)
        sorted = folded.indices.sorted { folded[$0].lexicographicallyPrecedes(folded[$1]) }
        // The prefixes of the latest name, by length.
        var path: [Int] = [0]
        for (rank, position) in sorted.enumerated() {
            let name: [UInt8] = folded[position]
            var shared = 0
            while shared < min(name.count, path.count - 1), prefixes[path[shared + 1]].lastLetter == name[shared] {
                shared += 1
            }
            while path.count > shared + 1 { prefixes[path.removeLast()].end = prefixes.count }
            for letter in name[shared...] {
                path.append(prefixes.count)
                prefixes.append(Prefix(lastLetter: letter, length: path.count - 1))
            }
            let own: Range<Int> = prefixes[path[name.count]].names
            prefixes[path[name.count]].names = (own.isEmpty ? rank : own.lowerBound)..<rank + 1
        }
        for index in path { prefixes[index].end = prefixes.count }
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
        var index = 0
        while index < prefixes.count {
            let prefix: Prefix = prefixes[index]
            guard index == 0 || table.extend(to: prefix.length, by: prefix.lastLetter, within: limit) else {
                index = prefix.end
                continue
            }
            let edits: Int = table.distance(atLength: prefix.length)
            for rank in prefix.names where edits <= limit { limit = found(sorted[rank], edits) }
            index += 1
        }
    }
}

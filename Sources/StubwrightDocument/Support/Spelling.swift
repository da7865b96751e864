/// Finds what a mistyped name was meant to be.
package enum Spelling {
    /// The candidate that `word` most likely misspells, if any is close enough to suggest.
    package static func suggestion(for word: String, among candidates: some Sequence<String>) -> String? {
        let folded: [UInt8] = fold(word)
        // One letter is a single edit from every other.
        return closest(to: folded, among: candidates, within: min(3, (folded.count + 1) / 3))
    }

    /// The closest candidate, however far it is.
    package static func nearest(to word: String, among candidates: some Sequence<String>) -> String? {
        closest(to: fold(word), among: candidates, within: longestCompared)
    }

    /// The one candidate that `word` can only be a slip for. The shorter a name, the less it may differ, since
    /// "note" is no slip for "not", nor "cost" for "const".
    package static func meaning(of word: String, among candidates: [String]) -> String? {
        let folded: [UInt8] = fold(word)
        let near: [(name: String, edits: Int)] = candidates.compactMap { candidate in
            let meant: [UInt8] = fold(candidate)
            // "inclusive" is two edits from "exclusive".
            let limit: Int = meant.count >= 10 && folded.first == meant.first ? 2 : 1
            guard let edits = distance(folded, meant, limit: limit) else { return nil }
            let isPlural: Bool = folded == meant + "s".utf8 || meant == folded + "s".utf8
            let isPlain: Bool =
                edits == 0 || meant.count >= 6 || (meant.count >= 3 && folded.sorted() == meant.sorted())
            return isPlain || (isPlural && meant.count >= 4) ? (candidate, edits) : nil
        }
        let least: Int? = near.map(\.edits).min()
        let best: Set<String> = Set(near.filter { $0.edits == least }.map(\.name))
        return best.count == 1 ? best.first : nil
    }

    /// The number of edits between two names, ignoring case and separators, or nil if it is more than `limit`.
    package static func distance(_ first: String, _ second: String, limit: Int) -> Int? {
        distance(fold(first), fold(second), limit: limit)
    }

    /// Lower case without separators, so that `user_id`, `user-id` and `userID` are one name.
    package static func fold(_ word: String) -> [UInt8] {
        word.utf8.prefix(longestCompared).filter { $0 != "_" && $0 != "-" && $0 != " " }.map(\.lowercasedASCII)
    }

    private static let longestCompared: Int = 256

    private static func closest(to word: [UInt8], among candidates: some Sequence<String>, within: Int) -> String? {
        var best: String?
        var limit: Int = within
        for candidate in candidates {
            guard let edits = distance(word, fold(candidate), limit: limit) else { continue }
            best = candidate
            limit = edits - 1
            if limit < 0 { break }
        }
        return best
    }

    /// Insertions, deletions, substitutions and swaps of neighbours each count as one edit.
    package static func distance(_ first: [UInt8], _ second: [UInt8], limit: Int) -> Int? {
        guard abs(first.count - second.count) <= limit else { return nil }
        guard !first.isEmpty, !second.isEmpty else { return max(first.count, second.count) }
        var twoAbove: [Int] = Array(0...second.count)
        var above: [Int] = twoAbove
        var row: [Int] = twoAbove
        for i in 1...first.count {
            row[0] = i
            var least: Int = i
            for j in 1...second.count {
                var cost: Int = min(
                    above[j] + 1, row[j - 1] + 1, above[j - 1] + (first[i - 1] == second[j - 1] ? 0 : 1))
                if i > 1, j > 1, first[i - 1] == second[j - 2], first[i - 2] == second[j - 1] {
                    cost = min(cost, twoAbove[j - 2] + 1)
                }
                row[j] = cost
                least = min(least, cost)
            }
            if least > limit { return nil }
            swap(&twoAbove, &above)
            swap(&above, &row)
        }
        return above[second.count] <= limit ? above[second.count] : nil
    }
}

/// Finds what a mistyped name was meant to be.
package enum Spelling {
    /// For one word. A `Speller` serves many.
    package static func suggestion(for word: String, among candidates: some Sequence<String>) -> String? {
        Speller(candidates).suggestion(for: word)
    }

    /// The closest candidate, however far it is.
    package static func nearest(to word: String, among candidates: some Sequence<String>) -> String? {
        Speller(candidates).nearest(to: word)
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

    static let longestCompared: Int = 256

    /// For names that are folded already.
    package static func distance(_ first: [UInt8], _ second: [UInt8], limit: Int) -> Int? {
        guard abs(first.count - second.count) <= limit else { return nil }
        var table = EditTable(word: first)
        guard second.indices.allSatisfy({ table.extend(to: $0 + 1, by: second[$0], within: limit) }) else { return nil }
        let edits: Int = table.distance(atLength: second.count)
        return edits <= limit ? edits : nil
    }
}

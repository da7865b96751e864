import StubwrightDocument

/// Compares a file's name with the names that a contract gives a body. A word counts for more the fewer bodies have it.
struct NameMatcher {
    /// Words that any file or schema may have. What they say about the part is read by `FileHints`.
    private static let filler: Set<String> = [
        "a", "an", "the", "by", "for", "of", "s", "to", "in", "and", "api", "v", "json", "object", "response",
        "request",
        "mock", "stub", "fixture", "sample", "example", "test", "dto", "model", "body", "ok", "success", "with", "on",
        "from", "your", "all",
    ]

    /// The contract's words as it writes them.
    private let vocabulary: Set<String>
    private var weights: [String: Double] = [:]

    /// Each element holds all the words of one operation.
    init(operations: [Set<String>]) {
        vocabulary = Set(operations.joined())
        var uses: [String: Int] = [:]
        for word in operations.map({ Set($0.map(stem)) }).joined() { uses[word, default: 0] += 1 }
        weights = uses.mapValues { 1 / (1 + Double($0) * 4 / Double(operations.count)) }
    }

    static func words(in name: String) -> [String] {
        Words.split(name).map(Words.singular).filter { !filler.contains($0) && Int($0) == nil }
    }

    /// The words of a file's name that the contract uses too, with `audiofeatures` taken apart and `coin-list` joined.
    func knownWords(in name: String) -> Set<String> {
        let written: [String] = Self.words(in: name)
        let joined: [String] = zip(written, written.dropFirst()).map { stem(of: $0 + $1) }
        return Set(written.flatMap(parts) + joined.filter { weights[$0] != nil })
    }

    /// The words of a file's name that are in `known` neither whole nor in part.
    func words(in name: String, beyond known: Set<String>) -> [String] {
        let written: [String] = Self.words(in: name)
        let joined: [String] = zip(written, written.dropFirst()).flatMap { known.contains($0 + $1) ? [$0, $1] : [] }
        return written.filter { !joined.contains($0) && known.isDisjoint(with: [$0] + parts(of: $0)) }
    }

    /// `trash` for `trashed`, `share` for `sharing` and `tag` for `tagged`, if the contract has the shorter word.
    func stem(of word: String) -> String {
        guard let ending = ["ed", "ing"].first(where: word.hasSuffix), word.count >= ending.count + 3 else {
            return word
        }
        let rest = String(word.dropLast(ending.count))
        let undoubled: [String] = rest.last == rest.dropLast().last ? [String(rest.dropLast())] : []
        return ([rest + "e", rest] + undoubled).first(where: vocabulary.contains) ?? word
    }

    private func parts(of word: String) -> [String] {
        guard weights[stem(of: word)] == nil else { return [stem(of: word)] }
        for length in stride(from: min(word.count - 3, 24), through: 3, by: -1) {
            let head: String = Words.singular(String(word.prefix(length)))
            let tail = String(word.dropFirst(length))
            if weights[head] != nil { return [head] + parts(of: tail) }
        }
        return (3..<max(3, word.count - 3)).lazy.map { String(word.dropFirst($0)) }.first { weights[$0] != nil }.map {
            [$0]
        } ?? []
    }

    /// From 0 to 1: how much of one of `names` the file's name says, and how much of the file's name they all explain.
    func likeness(of file: Set<String>, to names: [Set<String>]) -> Double {
        guard !file.isEmpty else { return 0 }
        let said: [Double] = names.filter { !$0.isEmpty }.map { share(of: file, in: $0) }
        let explained: Double = share(of: Set(names.joined()), in: file)
        return 0.3 * (said.max() ?? 0) + 0.3 * said.reduce(0, +) / Double(max(1, said.count)) + 0.4 * explained
    }

    /// The highest `likeness` to names that have no other of the file's words than these, which make up at most `said` of one.
    func mostLikeness(of file: Set<String>, sharing words: Set<String>, said: Double) -> Double {
        file.isEmpty ? 0 : 0.6 * min(1, said) + 0.4 * share(of: words, in: file)
    }

    /// How much of a name, which must not be empty, some words make up.
    func share(of words: Set<String>, in name: Set<String>) -> Double {
        func total(_ words: Set<String>) -> Double { words.sorted().reduce(0) { $0 + (weights[$1] ?? 0) } }
        return total(name.intersection(words)) / total(name)
    }
}

import StubwrightDocument

/// Words as material for the names of what is inferred.
extension Words {
    /// Whether it is a word of a path's prefix, such as `/api/v2` or `/2010-04-01`.
    static func isPlumbing(_ word: String) -> Bool {
        ["api", "rest", "v"].contains(word) || (word.count <= 4 && Int(word) != nil)
    }

    /// `line_items` gives `LineItems`, or `LineItem`. Only ASCII is kept, as a component's name requires.
    static func typeName(_ name: String, singular isSingular: Bool = false) -> String {
        var words: [String] = split(name)
        if isSingular, let last = words.popLast() { words.append(singular(last)) }
        return words.map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined()
    }
}

import StubwrightDocument
import StubwrightHTTP

/// One secret in some text. Its ranges count the bytes of that text as it is written.
package struct Secret: Sendable {
    package enum Certainty: Comparable, Sendable {
        /// Hidden in reports, and otherwise left alone: ciphertext, a placeholder, or what only resembles a token.
        case possible
        /// Also redacted in whatever is saved.
        case likely
        /// Also reported by `lint`.
        case certain
    }

    /// What redaction replaces: the value and nothing else.
    package var range: Range<Int>
    /// What an excerpt hides, which takes in quotes and a word such as `Bearer`.
    var hidden: Range<Int>
    /// The field or string that has the secret in it, which no message quotes.
    var holder: Range<Int>
    package var certainty: Certainty
    /// With an article, as in "a GitHub token".
    package var kind: String = "a secret"
    /// With its escapes undone.
    var value: [UInt8]
    /// What is then secret wherever else it stands. Empty for a value that other data may fairly share.
    var spreading: [[UInt8]] = []
    /// How a stand-in must be escaped, innermost first.
    var escapings: [Escaping] = []
    var isNumber: Bool = false
    /// Whether the contract marks it as secret.
    var isMarked: Bool = false
    /// The schemas that a stand-in should satisfy.
    var schemas: [Node] = []

    init(_ range: Range<Int>, in text: UnsafeBytes, _ certainty: Certainty, spreads: Bool = false) {
        self.range = range
        hidden = range
        holder = range
        self.certainty = certainty
        value = Array(text[range])
        if spreads { spreading = [value] }
    }

    /// The same secret in a text around this one.
    func moved(_ move: (Range<Int>) -> Range<Int>) -> Secret {
        var moved = self
        moved.range = move(range)
        moved.hidden = move(hidden)
        moved.holder = move(holder)
        return moved
    }
}

extension [Secret] {
    func shifted(by distance: Int) -> [Secret] { map { $0.moved { $0.shifted(by: distance) } } }

    /// Those that redaction replaces, in order, with any that overlap made one.
    var redactable: [Secret] {
        let ordered: [Secret] = filter { $0.certainty >= .likely }.sorted {
            ($0.range.lowerBound, $1.range.count, $1.schemas.count)
                < ($1.range.lowerBound, $0.range.count, $0.schemas.count)
        }
        var merged: [Secret] = []
        for secret in ordered {
            if let last = merged.last?.range, last.overlaps(secret.range) {
                merged[merged.count - 1].range = last.lowerBound..<Swift.max(last.upperBound, secret.range.upperBound)
            } else {
                merged.append(secret)
            }
        }
        return merged
    }
}

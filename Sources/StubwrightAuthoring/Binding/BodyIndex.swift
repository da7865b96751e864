import StubwrightDocument
import StubwrightSchema

/// Finds the bodies that a file's words and keys speak for, so that it need not be rated against every one. A body is
/// given by its position.
struct BodyIndex {
    /// The bodies of one kind, objects or lists, by the keys that they declare for the object or for an item.
    private struct Keys {
        var holders: [[UInt8]: [Int]] = [:]
        /// Maps, and objects with patterns for keys, which any key may fit.
        var open: [Int] = []

        mutating func add(_ outline: SchemaOutline, of body: Int) {
            guard outline.types.contains(.object) else { return }
            if outline.declaredKeys.isEmpty
                || outline.schemas.contains(where: { !$0.keywords.patternProperties.isEmpty })
            {
                return open.append(body)
            }
            for schema in outline.schemas {
                for property in schema.keywords.properties {
                    let key: [UInt8] = Array(property.name.text)
                    if holders[key]?.last != body { holders[key, default: []].append(body) }
                }
            }
        }
    }

    /// Some bodies to rate, and the most that a body can reach which no earlier round has had.
    struct Round {
        let bodies: [Int]
        let mostShare: Double
        let mostLikeness: Double
    }

    private enum Clue {
        case word(String)
        /// Of the file's object, or of the item at this place in its list.
        case key(subject: Int, weight: Double)
    }

    private let matcher: NameMatcher
    private var words: [String: [Int]] = [:]
    /// The most of any body's name that each word makes up.
    private var wordShares: [String: Double] = [:]
    private var objects: Keys = Keys()
    private var lists: Keys = Keys()

    init(_ bodies: [KnownBody], matcher: NameMatcher) {
        self.matcher = matcher
        for (position, body) in bodies.enumerated() {
            for word in Set(body.names.joined()) { words[word, default: []].append(position) }
            for name in body.names {
                for word in name { wordShares[word] = max(wordShares[word] ?? 0, matcher.share(of: [word], in: name)) }
            }
            for outline in body.forms.map(\.outline) {
                objects.add(outline, of: position)
                guard outline.types.contains(.array) else { continue }
                for index in 0..<BodyFit.mostItems { lists.add(outline.item(at: index), of: position) }
            }
        }
    }

    func bodies(named word: String) -> [Int] { words[word] ?? [] }

    /// The bodies that any key may fit, and then those with each word and key of the file, the rarest first. A body that
    /// comes up only in a late round lacks all the clues before, and so can reach less.
    /// - Parameter readings: the sets of words that the file may go by.
    func rounds(for value: Node, readings: Set<Set<String>>) -> [Round] {
        let keys: Keys = value.kind == .array ? lists : objects
        let subjects: [Cursor] =
            value.kind == .array ? Array(value.cursor.items.prefix(BodyFit.mostItems)) : [value.cursor]
        var wordsLeft: Set<String> = Set(readings.joined())
        var clues: [(clue: Clue, bodies: [Int])] = wordsLeft.sorted().map { (.word($0), bodies(named: $0)) }
        var declared: [Double] = subjects.map { _ in 0 }
        var stray: [Double] = declared
        for (subject, object) in subjects.enumerated() {
            for key in object.keys.prefix(BodyFit.mostKeys) {
                let weight: Double = BodyFit.mostWeight(ofKeyTo: key.successor)
                declared[subject] += weight
                clues.append((.key(subject: subject, weight: weight), keys.holders[Array(key.text)] ?? []))
            }
        }
        func likenessLeft() -> Double {
            let said: Double = wordsLeft.reduce(0) { $0 + (wordShares[$1] ?? 0) }
            return readings.map { matcher.mostLikeness(of: $0, sharing: wordsLeft, said: said) }.max() ?? 0
        }
        var likeness: Double = likenessLeft()
        var rounds: [Round] = [Round(bodies: keys.open, mostShare: 1, mostLikeness: 1)]
        for (clue, bodies) in clues.sorted(by: { $0.bodies.count < $1.bodies.count }) {
            let share: Double = zip(declared, stray).map { $0 / max(1, $0 + $1) }.max() ?? 0
            // A little more, against rounding.
            rounds.append(Round(bodies: bodies, mostShare: share + 0.001, mostLikeness: likeness + 0.001))
            switch clue {
            case .word(let word):
                wordsLeft.remove(word)
                likeness = likenessLeft()
            case .key(let subject, let weight):
                declared[subject] -= weight
                stray[subject] += 1
            }
        }
        return rounds
    }
}

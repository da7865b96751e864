/// Whether any text of some length matches some patterns and fails another. It is settled by walking their automata in
/// step, with one character standing for all that the patterns cannot tell from it.
package struct PatternQuestion {
    package enum Answer: Equatable, Sendable {
        /// One of the shortest.
        case text(String)
        case noText
        /// A pattern has a lookaround, a backreference or a Unicode property, or the walk is too long.
        case unknown
    }

    private struct Place: Hashable {
        var rows: [Int32]
        /// How many characters are read, counted no further than the least length.
        var count: Int
    }

    private static let mostMoves: Int = 400_000
    /// Tried first, so that a text is readable where it can be.
    private static let plainCharacters: String = "aA1-_ !"

    private let matched: [Pattern]
    private let failed: Pattern?
    private let length: CountRange

    package init(matching matched: [Pattern], failing failed: Pattern? = nil, least: Int, most: Int) {
        self.matched = matched
        self.failed = failed
        length = CountRange(least: least, most: most)
    }

    package var answer: Answer {
        guard length.least <= length.most else { return .noText }
        let patterns: [Pattern] = matched + [failed].compactMap { $0 }
        let programs: [PatternProgram] = patterns.compactMap {
            try? PatternProgram(compiling: PatternParser.parse($0.source))
        }
        guard programs.count == patterns.count, programs.allSatisfy(\.isRegular) else { return .unknown }
        let sets: [PatternSet] = programs.flatMap(\.sets)
        let answer: Answer = walk(programs.map(PatternAutomaton.init), over: Self.alphabet(for: sets))
        let isExhaustive: Bool = sets.allSatisfy { set in
            set.properties.isEmpty && (!set.ignoresCase || set.ranges.allSatisfy { $0.upperBound < 0x80 })
        }
        return answer == .noText && !isExhaustive ? .unknown : answer
    }

    private func walk(_ start: [PatternAutomaton], over alphabet: [Unicode.Scalar]) -> Answer {
        var automata: [PatternAutomaton] = start
        func move(from place: Place, reading scalar: UInt32?) -> [Int32] {
            automata.indices.map { automata[$0].move(from: place.rows[$0], reading: scalar) }
        }
        func isHopeless(_ rows: [Int32]) -> Bool {
            rows.prefix(matched.count).contains(PatternAutomaton.failed)
                || rows.dropFirst(matched.count).contains(PatternAutomaton.matched)
        }
        var queue: [(place: Place, count: Int, origin: Int, last: Unicode.Scalar)] = [
            (Place(rows: automata.map { _ in 0 }, count: 0), 0, 0, " ")
        ]
        var seen: Set<Place> = [queue[0].place]
        var next = 0
        while next < queue.count {
            defer { next += 1 }
            guard next * alphabet.count < Self.mostMoves else { return .unknown }
            let (place, count): (Place, Int) = (queue[next].place, queue[next].count)
            if count >= length.least, !isHopeless(move(from: place, reading: nil)) {
                let trail: [Int] = Array(sequence(first: next) { queue[$0].origin }.prefix(count))
                return .text(String(String.UnicodeScalarView(trail.reversed().map { queue[$0].last })))
            }
            for scalar in alphabet where count < length.most {
                let following = Place(
                    rows: move(from: place, reading: scalar.value), count: min(count + 1, length.least))
                if !isHopeless(following.rows), seen.insert(following).inserted {
                    queue.append((following, count + 1, next, scalar))
                }
            }
        }
        return .noText
    }

    /// One character of each kind that the sets and anchors tell apart.
    private static func alphabet(for sets: [PatternSet]) -> [Unicode.Scalar] {
        let ranges: PatternSet.Ranges = sets.flatMap(\.ranges) + PatternSet.word + PatternSet.lineBreaks
        var edges: [UInt32] = ranges.flatMap { [$0.lowerBound, $0.upperBound + 1] } + [0xE000]
        // Beyond ASCII, only the long s and the kelvin sign are cases of its letters.
        edges += [0x17F, 0x212A, 0x10FFFF]
        let candidates: [UInt32] =
            plainCharacters.unicodeScalars.map(\.value) + Array(0x21..<0x7F) + edges.sorted() + [0]
        var kinds: Set<[Bool]> = []
        return candidates.compactMap(Unicode.Scalar.init).filter { scalar in
            let neighbor = PatternNeighbor(scalar.value)
            return kinds.insert(sets.map { $0.contains(scalar.value) } + [neighbor == .word, neighbor == .lineBreak])
                .inserted
        }
    }
}

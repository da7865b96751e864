/// Finds readable characters that belong to several sets at once.
struct PatternCharacterFinder {
    private typealias Choices = (plain: [Unicode.Scalar], all: [Unicode.Scalar])

    private static let printable: [Unicode.Scalar] = (0x20...0x7E as ClosedRange<UInt8>).map { Unicode.Scalar($0) }

    private let sets: [PatternSet]
    private var known: [[Int]: Choices] = [:]
    private var unusual: [Int: [Unicode.Scalar]] = [:]

    init(sets: [PatternSet]) { self.sets = sets }

    /// The characters that are in all of these sets. With `plainOnly`, punctuation is offered only where no letter or
    /// digit would do.
    mutating func choices(in indices: [Int], plainOnly: Bool) -> [Unicode.Scalar] {
        let choices: Choices = known[indices] ?? find(in: indices)
        return plainOnly ? choices.plain : choices.all
    }

    private mutating func find(in indices: [Int]) -> Choices {
        let required: [PatternSet] = indices.map { sets[$0] }
        let fits: (Unicode.Scalar) -> Bool = { scalar in required.allSatisfy { $0.contains(scalar.value) } }
        var all: [Unicode.Scalar] = Self.printable.filter(fits)
        for index in indices where all.isEmpty { all = unusualMembers(of: index).filter(fits) }
        let lowercase: [Unicode.Scalar] = all.filter { ("a"..."z").contains($0) }
        let digits: [Unicode.Scalar] = all.filter { ("0"..."9").contains($0) }
        let uppercase: [Unicode.Scalar] = all.filter { ("A"..."Z").contains($0) }
        let alphanumerics: [Unicode.Scalar] = digits + (lowercase.isEmpty ? uppercase : lowercase)
        let visible: [Unicode.Scalar] = all.filter { $0 != " " }
        let plain: [Unicode.Scalar] =
            lowercase.count == 26 ? lowercase : [alphanumerics, visible].first { !$0.isEmpty } ?? all
        known[indices] = (plain, all)
        return (plain, all)
    }

    /// A few members beyond printable ASCII: the first visible ones if there are any, or else the first of any sort.
    private mutating func unusualMembers(of index: Int) -> [Unicode.Scalar] {
        if let found = unusual[index] { return found }
        let set: PatternSet = sets[index]
        let isListed: Bool = !set.isNegated && set.properties.isEmpty
        var visible: [Unicode.Scalar] = []
        var invisible: [Unicode.Scalar] = []
        for value in (isListed ? set.ranges : [0...0x1FFFF]).joined() where set.contains(value) {
            guard let scalar = Unicode.Scalar(value), !(" "..."~").contains(scalar) else { continue }
            if scalar.properties.isGraphemeBase { visible.append(scalar) } else { invisible.append(scalar) }
            if visible.count == 16 || invisible.count == 256 { break }
        }
        unusual[index] = visible.isEmpty ? invisible : visible
        return visible.isEmpty ? invisible : visible
    }
}

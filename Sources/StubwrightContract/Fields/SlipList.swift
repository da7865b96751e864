import StubwrightDocument

/// The slips of a contract, sorted into habits, and indexed by the objects that they bear on.
struct SlipList: Sendable {
    /// Past this many of one cause, a contract has a habit, and one finding tells of it.
    private static let mostAlike: Int = 3

    /// Those of one cause stand together, each in the order of the files.
    private var slips: [Slip] = []
    /// For each slip, the positions of all that have its cause.
    private var alike: [Range<Int>] = []
    /// The positions of the slips that a verdict on each object rests on.
    private var bearing: [Location: [Int]] = [:]

    init(_ noted: [Slip]) {
        guard !noted.isEmpty else { return }
        // An alias or an overlay can put what is written once in many places.
        var seen: Set<Location> = []
        let distinct: [Slip] = noted.filter { seen.insert($0.location).inserted }
            .sorted { ($0.location.path, $0.location.offset) < ($1.location.path, $1.location.offset) }
        var habits: [String: [Slip]] = Dictionary(grouping: distinct, by: \.cause)
        for first in distinct {
            guard let habit = habits.removeValue(forKey: first.cause) else { continue }
            alike += repeatElement(slips.count..<slips.count + habit.count, count: habit.count)
            slips += habit
        }
        let positions: [Location: Int] = Dictionary(uniqueKeysWithValues: zip(slips.map(\.location), slips.indices))
        for slip in noted where slip.bearsOnVerdicts {
            guard let position = positions[slip.location] else { continue }
            for owner in slip.owners { bearing[owner, default: []].append(position) }
        }
    }

    var bearsOnVerdicts: Bool { !bearing.isEmpty }

    /// Where all the slips are, those of a habit too.
    var locations: Set<Location?> { Set(slips.map(\.location)) }

    /// A warning for each slip, or for each habit.
    var findings: [Finding] { findings(at: Array(slips.indices)[...]) }

    /// Warnings for the slips that verdicts on the objects in these places rest on.
    func findings(bearingOn objects: Set<Location>) -> [Finding] {
        findings(at: Set(objects.flatMap { bearing[$0] ?? [] }).sorted()[...])
    }

    /// A habit's finding is the same whichever of its places is picked, so that a baseline knows it in every run.
    private func findings(at positions: ArraySlice<Int>) -> [Finding] {
        var findings: [Finding] = []
        var rest: ArraySlice<Int> = positions
        while let habit = rest.first.map({ alike[$0] }) {
            let wanted: ArraySlice<Int> = rest.prefix { habit.contains($0) }
            rest = rest.dropFirst(wanted.count)
            guard habit.count > Self.mostAlike else {
                findings += wanted.map { slips[$0].finding }
                continue
            }
            let others: [Location] = wanted.filter { $0 != habit.lowerBound }.prefix(Self.mostAlike).map {
                slips[$0].location
            }
            findings.append(slips[habit.lowerBound].finding(asHabitOf: habit.count, alsoAt: others))
        }
        return findings
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Findings that a text report shows together: one fault, and its repeats.
struct FindingBlock {
    /// Past this many causes of one kind in one file, the kind is all that a reader needs.
    private static let mostCausesOfAKind: Int = 50

    /// Never empty. The keys that one object lacks are one of these.
    let occurrences: [Finding]
    /// How many findings they stand for.
    let weight: Int

    var first: Finding { occurrences[0] }

    /// - Parameter mostKeys: how many of an object's missing keys are named.
    static func all(of masked: [Finding], mostKeys: Int) -> [FindingBlock] {
        var joined: [Finding] = []
        var weights: [String?: Int] = [:]
        var rest: ArraySlice<Finding> = masked[...]
        while let next = rest.first {
            let neighbours: ArraySlice<Finding> = rest.prefix { $0.location == next.location }
            rest = rest.dropFirst(neighbours.count)
            guard neighbours.count > 1 else {
                joined.append(next)
                continue
            }
            for set in setsOfMissingKeys(among: neighbours) {
                joined.append(set.count == 1 ? set[0] : MissingKeyWording.joining(set, most: mostKeys))
                if set.count > 1 { weights[joined[joined.count - 1].cause] = set.count }
            }
        }
        return joined.groupedByCause(mostCausesOfAKind: mostCausesOfAKind).map { group in
            FindingBlock(
                occurrences: group, weight: group.reduce(0) { $0 + weights[$1.cause, default: 1] * (1 + $1.repeats) })
        }
    }

    /// Findings of one place, with those for the keys of one object together, and each other one alone.
    private static func setsOfMissingKeys(among findings: ArraySlice<Finding>) -> [[Finding]] {
        var sets: [[Finding]] = []
        var positions: [[String?]: Int] = [:]
        var lead: String?
        for finding in findings {
            lead = MissingKeyWording.lead(of: finding, likely: lead)
            let object: [String?]? = lead.map { [$0, finding.pointer, finding.severity.rawValue] }
            if let position = object.flatMap({ positions[$0] }) {
                sets[position].append(finding)
            } else {
                if let object { positions[object] = sets.count }
                sets.append([finding])
            }
        }
        return sets
    }
}

extension [FindingBlock] {
    /// What stopped a check, then errors, then warnings, with those about a contract's own slips last.
    var gravestFirst: [FindingBlock] { (0...3).flatMap { rank in filter { $0.rank == rank } } }

    /// The positions of the `count` that most need to be seen, in order. Among equally grave ones, the first of each
    /// rule goes before the second of any, so that a hundred missing keys cannot hide one secret.
    func foremost(_ count: Int) -> [Int] {
        var seen: [Rule: Int] = [:]
        let turns: [Int] = map { block in
            seen[block.first.rule, default: 0] += 1
            return Swift.min(seen[block.first.rule, default: 0], 2)
        }
        return indices.sorted { (self[$0].rank, turns[$0], $0) < (self[$1].rank, turns[$1], $1) }.prefix(count).sorted()
    }
}

extension FindingBlock {
    fileprivate var rank: Int {
        guard first.severity != .error else { return first.isFatal ? 0 : 1 }
        return [.invalidExample, .brokenContractPart, .ignoredKeyword].contains(first.rule) ? 3 : 2
    }
}

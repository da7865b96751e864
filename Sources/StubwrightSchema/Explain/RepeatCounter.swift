import StubwrightDocument

/// Counts the repeats of each fault in one payload, for a report that shows the first few and a number.
///
/// Two places repeat each other if their matters have the same `Trait`s, and so would give findings of the same rules and
/// causes. The first few places are put into words. The last of those stands for the later ones, and is held back until
/// their number is known. So nothing may drop a finding by its place once a counter has been used.
package final class RepeatCounter {
    /// A report shows up to four of a group, and points at the next.
    private static let mostWorded: Int = 5
    /// Each unexpected key is a cause of its own. Past this many, a report has long put them into one group.
    private static let mostKeysToldApart: Int = 1000

    /// What decides a finding's rule and cause.
    private enum Trait: Hashable {
        /// The place in a contract that a kind of matter points at.
        case stated(Rule?, by: Cursor, detail: Cursor? = nil)
        /// A rule that no schema states.
        case general(Rule)
        /// Tells apart the faults that one schema can give under one rule.
        case variant(Bool)
        /// An unexpected key, by its place in `keys`.
        case key(Int?)
        /// A finding from inside a string, which has its words already.
        case found(Rule, Severity, cause: String)
    }

    private struct Tally {
        var places: Int = 0
        var held: [Finding] = []
    }

    private var positions: [[Trait]: Int] = [:]
    private var tallies: [Tally] = []
    private var keys: [[UInt8]: Int] = [:]

    package init() {}

    /// The findings that were held back, each with the number of its `repeats`.
    package var heldFindings: [Finding] {
        tallies.flatMap { tally in
            tally.held.map { original in
                var finding: Finding = original
                finding.repeats = tally.places - Self.mostWorded
                return finding
            }
        }
    }

    /// The finding for the next place in source order that breaks a rule which no schema states, unless it is counted
    /// or held back. `key` is given where each key is a cause of its own.
    package func findings(under rule: Rule, key: Cursor? = nil, _ words: () -> Finding) -> [Finding] {
        findings(with: [.general(rule), key.map(trait(ofKey:)) ?? .key(nil)]) { [words()] }
    }

    /// The findings for the matters at one place, unless they are counted or held back.
    func findings(for matters: ArraySlice<Matter>, _ words: () -> [Finding]) -> [Finding] {
        var traits: [Trait] = []
        return matters.allSatisfy { add($0, to: &traits) } ? findings(with: traits, words) : words()
    }

    private func findings(with traits: [Trait], _ words: () -> [Finding]) -> [Finding] {
        let position: Int = positions[traits] ?? tallies.count
        if position == tallies.count {
            positions[traits] = position
            tallies.append(Tally())
        }
        tallies[position].places += 1
        if tallies[position].places == Self.mostWorded { tallies[position].held = words() }
        return tallies[position].places < Self.mostWorded ? words() : []
    }

    /// False for a matter that repeats no other.
    private func add(_ matter: Matter, to traits: inout [Trait]) -> Bool {
        switch matter {
        case .fault(let fault, _): return add(fault, to: &traits)
        case .worded(let faults, let schema):
            traits.append(.stated(nil, by: schema.source))
            return add(faults[0], to: &traits)
        case .remark(let remark):
            let rule: Rule
            switch remark.kind {
            case .nested(let findings): return add(findings, to: &traits)
            case .wrongDirection, .describesObject: rule = .readOnly
            case .relativeURI: rule = .relativeURI
            case .overlap: rule = .overlappingBranches
            case .subtype, .mismatch: rule = .discriminatorMismatch
            }
            traits.append(.stated(rule, by: remark.schema.source))
        case .misspelled(_, _, let meant): traits.append(.stated(.misspelledProperty, by: meant.cursor))
        case .undeclared(let key, _, let declarer):
            traits += [.stated(.undeclaredProperty, by: declarer.source), trait(ofKey: key)]
        }
        return true
    }

    private func add(_ fault: Fault, to traits: inout [Trait]) -> Bool {
        var detail: Cursor?
        switch fault.kind {
        case .nested(let findings): return add(findings, to: &traits)
        case .missing(_, let place), .missingDependent(let place, _): detail = place
        case .extraProperty(let key): traits.append(trait(ofKey: key))
        case .contains, .severalBranches: traits.append(.variant(fault.isTooFew))
        default: break
        }
        traits.append(.stated(fault.rule, by: fault.schema.source, detail: detail))
        return true
    }

    private func add(_ findings: [Finding], to traits: inout [Trait]) -> Bool {
        for finding in findings {
            guard let cause = finding.cause else { return false }
            traits.append(.found(finding.rule, finding.severity, cause: cause))
        }
        return true
    }

    private func trait(ofKey key: Cursor) -> Trait {
        let name: [UInt8] = Array(key.text)
        if keys.count < Self.mostKeysToldApart, keys[name] == nil { keys[name] = keys.count }
        return .key(keys[name])
    }
}

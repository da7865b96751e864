import StubwrightDocument
import StubwrightSchema

/// Finds why a model refuses a payload, by changing the payload until it no longer does.
///
/// A decoder stops at its first error. Repairing that one brings the next into view, so one payload can give up all its
/// causes. An error that says where it arose narrows the search; one that does not is handled by trial alone.
final class PayloadRepairer {
    /// The most payloads tried for one rejection, and the most rejections repaired in one payload.
    private static let mostTrials: Int = 3000
    private static let mostRounds: Int = 500

    struct Fix {
        let edit: PayloadEdit
        /// The model's own words.
        let rejection: Rejection
    }

    struct Outcome {
        var payload: SolvedValue
        var fixes: [Fix] = []
        /// Nil if the payload now decodes.
        var rejection: Rejection?
    }

    let solver: Solver
    let decode: (SolvedValue) -> Rejection?
    /// Values that the model has accepted, by schema.
    var accepted: [[Schema]: SolvedValue] = [:]

    init(solver: Solver, decode: @escaping (SolvedValue) -> Rejection?) {
        self.solver = solver
        self.decode = decode
    }

    /// Edits a payload until it decodes or no edit helps. `known` are the edits that earlier payloads needed. They
    /// apply to what is put in, too.
    func repair(_ payload: SolvedValue, rejection first: Rejection, known: [PayloadEdit]) -> Outcome {
        var outcome = Outcome(payload: payload, rejection: first)
        var doubtful: [Int] = []
        var seen: Set<Rejection> = [first]
        for _ in 0..<Self.mostRounds {
            guard let rejection = outcome.rejection,
                let (edits, isProven) = step(outcome.payload, rejection, known, seen)
            else { break }
            if !isProven { doubtful += outcome.fixes.count..<outcome.fixes.count + edits.count }
            outcome.fixes += edits.map { Fix(edit: $0, rejection: rejection) }
            outcome.payload = outcome.payload.applying(edits + known)
            outcome.rejection = decode(outcome.payload)
            if let next = outcome.rejection { seen.insert(next) }
        }
        // A change of error may have been a new fault, so such an edit counts only if the end result needs it.
        for index in doubtful.reversed() {
            var others: [Fix] = outcome.fixes
            others.remove(at: index)
            let without: SolvedValue = others.reduce(payload) { $0.applying([$1.edit] + known) }
            if decode(without) == outcome.rejection {
                outcome.fixes = others
                outcome.payload = without
            }
        }
        return outcome
    }

    private func step(_ payload: SolvedValue, _ rejection: Rejection, _ known: [PayloadEdit], _ seen: Set<Rejection>)
        -> ([PayloadEdit], isProven: Bool)?
    {
        let result: ([PayloadEdit]) -> Rejection? = { [decode] in decode(payload.applying($0 + known)) }
        var trials = 0
        var fallback: [PayloadEdit]?
        for stage in stages(for: rejection, in: PayloadSite(value: payload)) {
            // Only the solver needs a deep stack. The model runs on the test's own thread.
            for edits in DeepStack.run(stage.trials) where !edits.isEmpty && trials < Self.mostTrials {
                trials += 1
                let next: Rejection? = result(edits)
                guard next.map(seen.contains) != true else { continue }
                if next.map({ stage.isAtRejection && Self.hasMovedOn(from: rejection, to: $0, by: edits) }) ?? true {
                    return (Self.fewest(of: edits) { result($0) == next }, true)
                }
                if fallback == nil, stage.staysInContract, !rejection.isLocated {
                    fallback = Self.fewest(of: edits) { result($0) == next }
                }
            }
            // A model whose errors differ by cause is repaired one cause at a time, with no need for bolder trials.
            if let fallback { return (fallback, false) }
        }
        return nil
    }

    /// Whether the edits got past the old error. A model reads in a fixed order, so an error somewhere else means that
    /// they did.
    private static func hasMovedOn(from old: Rejection, to new: Rejection, by edits: [PayloadEdit]) -> Bool {
        guard old.isLocated, new.place != old.place, !edits.contains(where: { $0.place == new.place }) else {
            return false
        }
        let editsInside: Bool = edits.contains { $0.place.count > old.place.count }
        return !editsInside || !new.place.starts(with: old.place)
    }

    /// As few of the edits as suffice. It drops halves, then quarters and so on, while the rest still does the job.
    private static func fewest(of edits: [PayloadEdit], suffice: ([PayloadEdit]) -> Bool) -> [PayloadEdit] {
        var kept: [PayloadEdit] = edits
        var size: Int = kept.count
        while size > 1 {
            size = (size + 1) / 2
            var start = 0
            while start < kept.count {
                let rest: [PayloadEdit] = Array(kept[..<start] + kept[min(start + size, kept.count)...])
                if !rest.isEmpty, suffice(rest) { kept = rest } else { start += size }
            }
        }
        return kept
    }
}

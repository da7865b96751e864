/// Why a pattern cannot be used. The reason is a clause, to follow a colon in a finding.
package struct PatternError: Error {
    package let reason: String
}

/// The outcome of a search. Running out of steps is an answer of its own, so that no caller can mistake it for a pass
/// or a failure.
package enum PatternVerdict { case match, noMatch, outOfSteps }

/// An ECMA-262 regular expression with Unicode semantics, as the `pattern` keyword needs.
///
/// An instance caches what it learns, so only one thread may use it at a time.
package final class Pattern {
    /// Searches get this many steps, and `stepsPerByte` more for each byte so that long honest text is never refused.
    static let baseSteps: Int = 20_000_000
    static let stepsPerByte: Int = 32

    package let source: String
    private let prefersAutomaton: Bool
    private let isRegular: Bool
    // Checked access would cost as much as a short match, and a search never calls out to other code.
    @exclusivity(unchecked) private var automaton: PatternAutomaton
    @exclusivity(unchecked) private var backtracker: PatternBacktracker

    package init(_ source: String) throws(PatternError) {
        let program = try PatternProgram(compiling: PatternParser.parse(source))
        self.source = source
        isRegular = program.isRegular
        prefersAutomaton = program.isRegular && !program.hasLongRun
        automaton = PatternAutomaton(program)
        backtracker = PatternBacktracker(program)
    }

    /// Looks for a match anywhere in `text`. A byte that is not UTF-8 counts as U+FFFD.
    package func search(_ text: UnsafeBufferPointer<UInt8>) -> PatternVerdict {
        search(text, steps: Self.baseSteps + Self.stepsPerByte * text.count)
    }

    /// As `search`, but a hard match also draws on `allowance`, so that thousands of them cannot add up to a hang.
    func search(_ text: UnsafeBufferPointer<UInt8>, allowance: inout Int) -> PatternVerdict {
        let most: Int = Self.baseSteps + Self.stepsPerByte * text.count
        var steps: Int = 10_000 + Self.stepsPerByte * text.count
        var verdict: PatternVerdict = search(text, steps: steps)
        while verdict == .outOfSteps, steps < most, allowance > 0 {
            steps = steps < most / 4 ? steps * 4 : most
            allowance -= steps
            verdict = search(text, steps: steps)
        }
        return verdict
    }

    /// Tries the engine that is usually quickest for this pattern, then one that is immune to the first one's trap.
    func search(_ text: UnsafeBufferPointer<UInt8>, steps: Int) -> PatternVerdict {
        let first: PatternVerdict =
            prefersAutomaton
            ? automaton.search(text, steps: steps)
            : backtracker.search(text, steps: min(steps, 1000 + 16 * text.count), remembering: false)
        guard first == .outOfSteps else { return first }
        if isRegular && !prefersAutomaton {
            let second: PatternVerdict = automaton.search(text, steps: steps)
            guard second == .outOfSteps else { return second }
        }
        return backtracker.search(text, steps: steps, remembering: true)
    }
}

/// A bound on a solver's work. It counts steps and not time, so that every machine gives the same samples.
///
/// Searches share one reserve, and each adds a little to it. So a few may be long, the total grows no faster than their
/// number, and hopeless ones cannot starve the easy ones after them.
struct Effort {
    /// What each kind of work is worth in steps, which take under ten nanoseconds.
    enum Cost {
        static let choice: Int = 400
        static let part: Int = 60
        static let value: Int = 10
        static let byte: Int = 2
        /// One of the validator's own steps.
        static let evaluation: Int = 2
    }

    /// The ways to search, in the order in which they are tried. Each leaves some of the reserve for the later ones.
    enum Pass {
        case inWrittenOrder, strict, lenient
    }

    /// What a search is for. Without the smallest payload there is no sample at all, so that may take the most.
    enum Aim {
        case smallest, fuller, variation
    }

    private static let fullReserve: Int = 240_000_000
    private static let income: Int = 40_000

    /// What the search in hand may still take. Negative once it has run out.
    private(set) var stepsLeft: Int = 0
    private(set) var isRunning: Bool = false
    private var reserve: Int = Effort.fullReserve
    private var granted: Int = 0
    /// The most that a whole payload has taken, which is about what a variation of it needs.
    private var payloadCost: Int = 0

    /// Whether the search in hand has run out of steps.
    var isSpent: Bool { isRunning && stepsLeft < 0 }

    mutating func begin(_ pass: Pass, for aim: Aim) {
        let most: Int =
            switch (pass, aim) {
            case (.inWrittenOrder, _), (_, .fuller): 20_000_000 + 4 * payloadCost
            case (_, .smallest): Self.fullReserve
            case (_, .variation): (pass == .strict ? 1_000_000 : 4_000_000) + 4 * payloadCost
            }
        let kept: Int = pass == .inWrittenOrder ? Self.fullReserve / 2 : pass == .strict ? Self.fullReserve / 4 : 0
        granted = min(most, max(0, reserve - kept) + Self.income)
        stepsLeft = granted
        isRunning = true
    }

    mutating func end(foundPayload: Bool) {
        let taken: Int = granted - max(0, stepsLeft)
        reserve += Self.income - taken
        if foundPayload { payloadCost = max(payloadCost, taken) }
        isRunning = false
    }

    /// Returns whether the work may be done.
    @discardableResult
    mutating func charge(_ steps: Int) -> Bool {
        if isRunning { stepsLeft -= steps }
        return !isSpent
    }
}

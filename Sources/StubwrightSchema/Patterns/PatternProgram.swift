/// The instructions that both engines run. Control falls through to the next one unless a case says otherwise.
enum PatternInstruction {
    /// Reads a counted run of one set. A lone character is a run of one, and `.{1,65535}` is still one instruction.
    case run(PatternRun)
    /// Goes both ways, `first` by preference. Only a fork outside every lookaround is `isOuter`.
    case fork(first: Int32, second: Int32, isOuter: Bool)
    case jump(Int32)
    case anchor(PatternAnchor)
    /// Notes the position in a register. Group `n` has registers `2n` and `2n + 1`.
    case mark(register: Int32)
    /// Fails a round of a repetition that read nothing since its `mark`.
    case requireProgress(register: Int32)
    case clear(registers: Range<Int32>)
    case lookStart(PatternLookaround, register: Int32, after: Int32)
    case lookEnd(PatternLookaround, register: Int32)
    case backreference(group: Int32, ignoresCase: Bool, backward: Bool)
    case accept
}

struct PatternRun {
    let set: Int32
    let least: Int32
    let most: Int32
    let isGreedy: Bool
    let backward: Bool
    let isOuter: Bool
}

struct PatternProgram {
    /// Repeated groups are written out, so this bounds the time and memory that `((a|b){999}){999}` can ask for.
    static let sizeLimit: Int = 1_000_000

    private(set) var instructions: [PatternInstruction] = []
    private(set) var registerCount: Int
    /// Whether a finite automaton can run it: it has no lookaround and no backreference.
    private(set) var isRegular: Bool
    /// A long run takes an automaton one state for each count, where a backtracker only counts.
    private(set) var hasLongRun: Bool = false
    private(set) var looksAtNeighbors: Bool = false
    let sets: [PatternSet]
    let isAnchored: Bool
    /// Groups are recorded only when something reads them.
    let capturesGroups: Bool
    private let groups: [String: [Int]]
    private var nodesWritten: Int = 0

    private struct Place {
        var backward: Bool = false
        var isOuter: Bool = true
    }

    init(compiling syntax: PatternSyntax) throws(PatternError) {
        sets = syntax.sets
        groups = syntax.groups
        isAnchored = syntax.root.isAnchored
        capturesGroups = syntax.hasBackreference
        isRegular = !syntax.hasBackreference
        registerCount = syntax.hasBackreference ? 2 * syntax.groupCount : 0
        try write(syntax.root, Place())
        instructions.append(.accept)
    }

    private var end: Int32 { Int32(instructions.count) }

    private mutating func write(_ node: PatternNode, _ place: Place) throws(PatternError) {
        nodesWritten += 1
        guard max(nodesWritten, instructions.count) <= Self.sizeLimit else {
            throw PatternError(reason: "its repeated groups come to more than \(Self.sizeLimit) instructions")
        }
        switch node {
        case .character(let set): writeRun(of: set, PatternRepeat(least: 1, most: 1), place)
        case .sequence(let nodes): for part in place.backward ? nodes.reversed() : nodes { try write(part, place) }
        case .choice(let branches): try writeChoice(branches, place)
        case .capture(let group, let body): try writeCapture(group, body, place)
        case .repetition(let rule, let body): try writeRepetition(rule, body, place)
        case .look(let kind, let behind, let body):
            try writeLook(kind, body, backward: kind == .atomic ? place.backward : behind)
        case .anchor(let anchor):
            if anchor != .textStart && anchor != .textEnd { looksAtNeighbors = true }
            instructions.append(.anchor(anchor))
        case .backreference(let name, let ignoresCase):
            for group in groups[name] ?? [] {
                instructions.append(
                    .backreference(group: Int32(group), ignoresCase: ignoresCase, backward: place.backward))
            }
        }
    }

    private mutating func writeRun(of set: Int, _ rule: PatternRepeat, _ place: Place) {
        if (rule.most == PatternRepeat.unbounded ? rule.least : rule.most) > 256 { hasLongRun = true }
        let run = PatternRun(
            set: Int32(set), least: Int32(rule.least), most: Int32(rule.most), isGreedy: rule.isGreedy,
            backward: place.backward, isOuter: place.isOuter)
        instructions.append(.run(run))
    }

    private mutating func writeChoice(_ branches: [PatternNode], _ place: Place) throws(PatternError) {
        var exits: [Int] = []
        for branch in branches.dropLast() {
            let fork: Int = reserve()
            try write(branch, place)
            exits.append(reserve())
            instructions[fork] = .fork(first: Int32(fork + 1), second: end, isOuter: place.isOuter)
        }
        try write(branches[branches.count - 1], place)
        for exit in exits { instructions[exit] = .jump(end) }
    }

    private mutating func writeCapture(_ group: Int, _ body: PatternNode, _ place: Place) throws(PatternError) {
        let opening = Int32(2 * group + (place.backward ? 1 : 0))
        if capturesGroups { instructions.append(.mark(register: opening)) }
        try write(body, place)
        if capturesGroups { instructions.append(.mark(register: opening ^ 1)) }
    }

    private mutating func writeLook(_ kind: PatternLookaround, _ body: PatternNode, backward: Bool) throws(PatternError)
    {
        isRegular = false
        let register: Int32 = newRegister()
        let start: Int = reserve()
        try write(body, Place(backward: backward, isOuter: false))
        instructions.append(.lookEnd(kind, register: register))
        instructions[start] = .lookStart(kind, register: register, after: end)
    }

    private mutating func writeRepetition(_ rule: PatternRepeat, _ body: PatternNode, _ place: Place)
        throws(PatternError)
    {
        if let set = loneSet(in: body) { return writeRun(of: set, rule, place) }
        for _ in 0..<rule.least { try writeRound(rule, body, place) }
        let loops: Bool = rule.most == PatternRepeat.unbounded
        let register: Int32 = newRegister()
        var forks: [Int] = []
        for _ in 0..<(loops ? 1 : rule.most - rule.least) {
            forks.append(reserve())
            instructions.append(.mark(register: register))
            try writeRound(rule, body, place)
            instructions.append(.requireProgress(register: register))
        }
        if loops { instructions.append(.jump(Int32(forks[0]))) }
        for fork in forks {
            let round = Int32(fork + 1)
            instructions[fork] = .fork(
                first: rule.isGreedy ? round : end, second: rule.isGreedy ? end : round, isOuter: place.isOuter)
        }
    }

    private mutating func writeRound(_ rule: PatternRepeat, _ body: PatternNode, _ place: Place) throws(PatternError) {
        if capturesGroups && !rule.groups.isEmpty {
            instructions.append(
                .clear(registers: Int32(2 * rule.groups.lowerBound)..<Int32(2 * rule.groups.upperBound)))
        }
        try write(body, place)
    }

    private func loneSet(in node: PatternNode) -> Int? {
        switch node {
        case .character(let set): set
        case .capture(_, let body) where !capturesGroups: loneSet(in: body)
        default: nil
        }
    }

    /// Holds the place of an instruction whose target is not known yet.
    private mutating func reserve() -> Int {
        instructions.append(.accept)
        return instructions.count - 1
    }

    private mutating func newRegister() -> Int32 {
        registerCount += 1
        return Int32(registerCount - 1)
    }
}

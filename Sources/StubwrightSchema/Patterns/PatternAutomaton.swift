/// A deterministic automaton that is built only as far as the texts it sees need.
///
/// `table` has a row for each state and a column for each kind of character, where two characters are of one kind if
/// the pattern cannot tell them apart. A cell holds the offset of the next row, a verdict, or `unknown`:
///
///     column:   0 (always unknown)   1 (end of text)   2 (first kind seen)   3 …
///
/// Bytes not seen before, and all those beyond ASCII, map to column 0, so the inner loop has one test for them all.
struct PatternAutomaton {
    private static let unknown: Int32 = -1
    static let matched: Int32 = -2
    static let failed: Int32 = -3
    private static let endColumn: Int = 1
    /// The states are dropped and built afresh when they hold this many bytes.
    private static let memoryLimit: Int = 4 << 20

    /// An instruction in the upper half, and how much of its run has been read in the lower, so that sorting groups them.
    private typealias Thread = UInt64

    private struct State: Hashable {
        var threads: [Thread]
        var before: PatternNeighbor
    }

    private struct Kind: Hashable {
        var isInSet: [Bool]
        var neighbor: PatternNeighbor
    }

    private let program: PatternProgram
    private var table: [Int32] = []
    private var rowWidth: Int = 8
    private var byteColumns: [Int32] = []
    /// The columns of recent code points beyond ASCII, each in the slot of its low bits.
    private var wideColumns: [(scalar: UInt32, column: Int32)] = []
    private var kinds: [Kind] = []
    private var columns: [Kind: Int32] = [:]
    private var states: [State] = []
    private var rows: [State: Int32] = [:]
    private var memoryUsed: Int = 0
    private var lastVisits: [Int] = []
    private var visit: Int = 0
    private var pending: [Thread] = []
    private var stepsLeft: Int = 0

    init(_ program: PatternProgram) { self.program = program }

    /// Looks for a match. Only building costs steps: following cells that are already filled is linear anyway.
    @inline(__always)
    mutating func search(_ text: UnsafeBufferPointer<UInt8>, steps: Int) -> PatternVerdict {
        if table.isEmpty { prepare() }
        stepsLeft = steps
        var row = 0
        var position = 0
        while true {
            var cell: Int32 = follow(text, &position, &row)
            if cell == Self.unknown { cell = advanceSlowly(text, &position, from: row) }
            if cell < 0 { return cell == Self.matched ? .match : .noMatch }
            guard stepsLeft > 0 else { return .outOfSteps }
            row = Int(cell)
        }
    }

    /// One move from a row or a verdict, starting at row 0, for walking several automata in step. Nil is the end of the
    /// text. Rows must keep their numbers, so an automaton that is used this way serves no search.
    mutating func move(from row: Int32, reading scalar: UInt32?) -> Int32 {
        guard row >= 0 else { return row }
        if table.isEmpty { prepare() }
        let kind: Kind? = scalar.map { Int(column(of: $0)) }.map { kinds[$0 - 2] }
        return successor(of: states[Int(row) / rowWidth], reading: kind)
    }

    /// Moves on until a cell holds no row, and returns that cell.
    @inline(__always)
    private func follow(_ text: UnsafeBufferPointer<UInt8>, _ position: inout Int, _ row: inout Int) -> Int32 {
        table.withUnsafeBufferPointer { table in
            byteColumns.withUnsafeBufferPointer { columns in
                while position < text.count {
                    let cell: Int32 = table[row &+ Int(columns[Int(text[position])])]
                    if cell < 0 { return cell }
                    row = Int(cell)
                    position &+= 1
                }
                return table[row &+ Self.endColumn]
            }
        }
    }

    @inline(never)
    private mutating func prepare() {
        byteColumns = Array(repeating: 0, count: 256)
        lastVisits = Array(repeating: 0, count: program.instructions.count)
        dropStates()
    }

    @inline(never)
    private mutating func advanceSlowly(_ text: UnsafeBufferPointer<UInt8>, _ position: inout Int, from start: Int)
        -> Int32
    {
        var column: Int = Self.endColumn
        if position < text.count {
            let decoded: PatternText.Decoded = PatternText.scalar(at: position, in: text)
            position += decoded.width
            column = Int(self.column(of: decoded.scalar))
        }
        if column < rowWidth, table[start + column] != Self.unknown { return table[start + column] }
        let state: State = states[start / rowWidth]
        var row: Int = start
        if column >= rowWidth || memoryUsed > Self.memoryLimit {
            while column >= rowWidth { rowWidth *= 2 }
            dropStates()
            row = Int(self.row(of: state))
        }
        let cell: Int32 = successor(of: state, reading: column == Self.endColumn ? nil : kinds[column - 2])
        table[row + column] = cell
        return cell
    }

    // MARK: Columns and rows

    private mutating func column(of scalar: UInt32) -> Int32 {
        if scalar < 0x80 {
            if byteColumns[Int(scalar)] == 0 { byteColumns[Int(scalar)] = classify(scalar) }
            return byteColumns[Int(scalar)]
        }
        if wideColumns.isEmpty { wideColumns = Array(repeating: (0, 0), count: 4096) }
        let slot = Int(scalar % 4096)
        if wideColumns[slot].scalar != scalar { wideColumns[slot] = (scalar, classify(scalar)) }
        return wideColumns[slot].column
    }

    private mutating func classify(_ scalar: UInt32) -> Int32 {
        let kind = Kind(
            isInSet: program.sets.map { $0.contains(scalar) },
            neighbor: program.looksAtNeighbors ? PatternNeighbor(scalar) : .other)
        stepsLeft -= program.sets.reduce(0) { $0 + $1.cost }
        if let known = columns[kind] { return known }
        kinds.append(kind)
        columns[kind] = Int32(kinds.count + 1)
        return Int32(kinds.count + 1)
    }

    private mutating func dropStates() {
        table.removeAll(keepingCapacity: true)
        states.removeAll(keepingCapacity: true)
        rows.removeAll(keepingCapacity: true)
        memoryUsed = 0
        _ = row(of: State(threads: [0], before: .edge))
    }

    private mutating func row(of state: State) -> Int32 {
        if let known = rows[state] { return known }
        let row = Int32(table.count)
        rows[state] = row
        states.append(state)
        table.append(contentsOf: repeatElement(Self.unknown, count: rowWidth))
        memoryUsed += 96 + 4 * rowWidth + 8 * state.threads.count
        stepsLeft -= 16 + rowWidth / 16
        return row
    }

    // MARK: Transitions

    /// Follows every thread to the runs that it can reach, and keeps those that take the character. Nil is the end.
    private mutating func successor(of state: State, reading kind: Kind?) -> Int32 {
        var survivors: [Thread] = program.isAnchored ? [] : [0]
        survivors.reserveCapacity(state.threads.count + 2)
        visit += 1
        pending.removeAll(keepingCapacity: true)
        pending.append(contentsOf: state.threads.reversed())
        while let thread = pending.popLast() {
            stepsLeft -= 1
            let index = Int(thread >> 32)
            let count = Int32(truncatingIfNeeded: thread)
            let following: Thread = Thread(index + 1) << 32
            if count == 0 {
                guard lastVisits[index] != visit else { continue }
                lastVisits[index] = visit
            }
            switch program.instructions[index] {
            case .accept: return Self.matched
            case .run(let run):
                if count >= run.least { pending.append(following) }
                guard count < run.most, kind?.isInSet[Int(run.set)] == true else { continue }
                let hasStoppedCounting: Bool = run.most == .max && count >= run.least
                survivors.append(hasStoppedCounting ? thread : count + 1 == run.most ? following : thread + 1)
            case .fork(let first, let second, _):
                pending.append(Thread(second) << 32)
                pending.append(Thread(first) << 32)
            case .jump(let target): pending.append(Thread(target) << 32)
            case .anchor(let anchor):
                if anchor.holds(between: state.before, and: kind?.neighbor ?? .edge) { pending.append(following) }
            case .mark, .requireProgress, .clear: pending.append(following)
            case .lookStart, .lookEnd, .backreference: preconditionFailure("only a regular program has an automaton")
            }
        }
        guard let kind, !survivors.isEmpty else { return Self.failed }
        prune(&survivors)
        return row(of: State(threads: survivors, before: kind.neighbor))
    }

    /// Sorts, and drops each thread that another in its run outdoes, which keeps `.{1,65535}$` to a few states.
    /// Of two that have read enough, the one that has read less can go wherever the other can.
    private func prune(_ threads: inout [Thread]) {
        threads.sort()
        var kept = 1
        for index in 1..<threads.count {
            let previous: Thread = threads[kept - 1]
            if threads[index] == previous { continue }
            if threads[index] >> 32 == previous >> 32, case .run(let run) = program.instructions[Int(previous >> 32)],
                Int32(truncatingIfNeeded: previous) >= run.least
            {
                continue
            }
            threads[kept] = threads[index]
            kept += 1
        }
        threads.removeLast(threads.count - kept)
    }
}

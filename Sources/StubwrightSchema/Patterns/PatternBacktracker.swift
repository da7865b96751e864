/// Runs any program in the order that ECMA-262 lays down. Its choices wait on the heap, so it never recurses.
struct PatternBacktracker {
    private static let frameLimit: Int = 3_000_000
    private static let memoryBitLimit: Int = 1 << 27

    /// Something to undo, or to try instead, when the path in hand fails.
    private struct Frame {
        enum Action { case resume, restore, shortenRun, lengthenRun, fail }

        var action: Action
        /// The instruction to go back to, or the register to restore.
        var index: Int32
        var position: Int
        /// Where a greedy run is at its shortest, or how many more characters a lazy one may take.
        var limit: Int = 0
    }

    private let program: PatternProgram
    /// 128 cells for each set, filled as characters come: 0 is not yet known, 1 is out and 2 is in.
    private var asciiMembers: [UInt8] = []
    private var registers: [Int] = []
    private var frames: [Frame] = []
    /// A bit for each pair of instruction and position that has been tried. Empty when not remembering.
    private var tried: [UInt64] = []
    private var text: UnsafeBufferPointer<UInt8> = UnsafeBufferPointer(start: nil, count: 0)
    private var index: Int = 0
    private var position: Int = 0
    private var stepsLeft: Int = 0

    init(_ program: PatternProgram) { self.program = program }

    /// Looks for a match. With `remembering`, no choice is tried twice at one position, which takes the exponent out of
    /// `(?!-)(a+)+$`. That costs an allocation, and is not possible where a backreference makes the way there matter.
    mutating func search(_ text: UnsafeBufferPointer<UInt8>, steps: Int, remembering: Bool) -> PatternVerdict {
        if registers.isEmpty {
            registers = Array(repeating: -1, count: program.registerCount + 1)
            asciiMembers = Array(repeating: 0, count: 128 * program.sets.count)
        }
        let bits: Int = program.instructions.count * (text.count + 1)
        if remembering, !program.capturesGroups, bits <= Self.memoryBitLimit {
            tried = Array(repeating: 0, count: bits / 64 + 1)
        }
        self.text = text
        stepsLeft = steps
        var start = 0
        var verdict: PatternVerdict = match(from: start)
        while verdict == .noMatch, !program.isAnchored, start < text.count {
            start += PatternText.scalar(at: start, in: text).width
            verdict = match(from: start)
        }
        unwind(to: 0)
        if frames.capacity > 4096 { frames = [] }
        if remembering { tried = [] }
        return verdict
    }

    private mutating func match(from start: Int) -> PatternVerdict {
        index = 0
        position = start
        while stepsLeft > 0, frames.count < Self.frameLimit {
            stepsLeft -= 1
            let instruction: PatternInstruction = program.instructions[index]
            if case .accept = instruction { return .match }
            if !perform(instruction), !backtrack() { return .noMatch }
        }
        return .outOfSteps
    }

    /// Runs one instruction. False if the path in hand fails here.
    @inline(__always)
    private mutating func perform(_ instruction: PatternInstruction) -> Bool {
        let here = Int32(truncatingIfNeeded: index)
        index += 1
        switch instruction {
        case .run(let run): return (!run.isOuter || isFirstTry(of: here)) && read(run, at: here)
        case .fork(let first, let second, let isOuter):
            guard !isOuter || isFirstTry(of: here) else { return false }
            frames.append(Frame(action: .resume, index: second, position: position))
            index = Int(first)
        case .jump(let target): index = Int(target)
        case .anchor(let anchor): return anchor.holds(between: neighbor(backward: true), and: neighbor(backward: false))
        case .mark(let register): set(register, to: position)
        case .requireProgress(let register): return registers[Int(register)] != position
        case .clear(let cleared):
            stepsLeft -= cleared.count
            for register in cleared { set(register, to: -1) }
        case .lookStart(let kind, let register, let after):
            registers[Int(register)] = frames.count
            frames.append(Frame(action: kind == .negative ? .resume : .fail, index: after, position: position))
        case .lookEnd(let kind, let register): return finishLook(kind, startedAt: registers[Int(register)])
        case .backreference(let group, let ignoresCase, let backward):
            return reread(Int(group), ignoringCase: ignoresCase, backward: backward)
        case .accept: break
        }
        return true
    }

    /// Takes up the latest choice that is left. False if there is none.
    private mutating func backtrack() -> Bool {
        while var frame = frames.popLast() {
            index = Int(frame.index)
            position = frame.position
            switch frame.action {
            case .resume: return true
            case .fail: continue
            case .restore: registers[index] = frame.position
            case .shortenRun, .lengthenRun:
                guard case .run(let run) = program.instructions[index] else { continue }
                if frame.action == .shortenRun {
                    position += PatternText.step(from: position, backward: !run.backward, in: text)?.width ?? 0
                } else {
                    guard readOne(of: run) else { continue }
                    frame.limit -= 1
                }
                frame.position = position
                if frame.limit != (frame.action == .shortenRun ? position : 0) { frames.append(frame) }
                index += 1
                return true
            }
        }
        return false
    }

    // MARK: Reading

    @inline(__always)
    private mutating func read(_ run: PatternRun, at here: Int32) -> Bool {
        for _ in 0..<run.least where !readOne(of: run) { return false }
        var spare = Int(run.most - run.least)
        guard spare > 0 else { return true }
        guard run.isGreedy else {
            frames.append(Frame(action: .lengthenRun, index: here, position: position, limit: spare))
            return true
        }
        let shortest: Int = position
        while spare > 0, readOne(of: run) { spare -= 1 }
        if position != shortest {
            frames.append(Frame(action: .shortenRun, index: here, position: position, limit: shortest))
        }
        return true
    }

    @inline(__always)
    private mutating func readOne(of run: PatternRun) -> Bool {
        stepsLeft &-= 1
        guard let next = PatternText.step(from: position, backward: run.backward, in: text) else { return false }
        let known: UInt8 = next.scalar < 0x80 ? asciiMembers[Int(run.set) &* 128 &+ Int(next.scalar)] : 0
        guard known == 2 || known == 0 && lookUp(next.scalar, inSet: Int(run.set)) else { return false }
        position &+= next.width
        return true
    }

    @inline(never)
    private mutating func lookUp(_ scalar: UInt32, inSet set: Int) -> Bool {
        let isMember: Bool = program.sets[set].contains(scalar)
        if scalar < 0x80 {
            asciiMembers[set * 128 + Int(scalar)] = isMember ? 2 : 1
        } else {
            stepsLeft -= program.sets[set].cost
        }
        return isMember
    }

    /// Matches a backreference. A group that has not matched is empty, as ECMA-262 has it.
    private mutating func reread(_ group: Int, ignoringCase: Bool, backward: Bool) -> Bool {
        let start: Int = registers[2 * group]
        let end: Int = registers[2 * group + 1]
        guard start >= 0, end >= 0 else { return true }
        var cursor: Int = backward ? end : start
        while backward ? cursor > start : cursor < end {
            stepsLeft -= 1
            guard let wanted = PatternText.step(from: cursor, backward: backward, in: text),
                let found = PatternText.step(from: position, backward: backward, in: text)
            else { return false }
            if wanted.scalar != found.scalar {
                guard ignoringCase else { return false }
                stepsLeft -= 40
                guard PatternText.caseVariants(of: found.scalar).contains(wanted.scalar) else { return false }
            }
            cursor += wanted.width
            position += found.width
        }
        return true
    }

    private func neighbor(backward: Bool) -> PatternNeighbor {
        PatternText.step(from: position, backward: backward, in: text).map { PatternNeighbor($0.scalar) } ?? .edge
    }

    // MARK: Bookkeeping

    @inline(__always)
    private mutating func isFirstTry(of instruction: Int32) -> Bool {
        guard !tried.isEmpty else { return true }
        let bit: Int = Int(instruction) * (text.count + 1) + position
        let mask: UInt64 = 1 << UInt64(bit % 64)
        defer { tried[bit / 64] |= mask }
        return tried[bit / 64] & mask == 0
    }

    private mutating func set(_ register: Int32, to value: Int) {
        frames.append(Frame(action: .restore, index: register, position: registers[Int(register)]))
        registers[Int(register)] = value
    }

    /// Ends a lookaround whose body has matched, so its choices go. Its groups stay, with the frames that can undo
    /// them.
    private mutating func finishLook(_ kind: PatternLookaround, startedAt base: Int) -> Bool {
        stepsLeft -= frames.count - base
        guard kind != .negative else {
            unwind(to: base)
            return false
        }
        if kind == .positive { position = frames[base].position }
        var kept: Int = base
        for slot in base..<frames.count where frames[slot].action == .restore {
            frames[kept] = frames[slot]
            kept += 1
        }
        while frames.count > kept { frames.removeLast() }
        return true
    }

    private mutating func unwind(to count: Int) {
        while frames.count > count {
            let frame: Frame = frames.removeLast()
            if frame.action == .restore { registers[Int(frame.index)] = frame.position }
        }
    }
}

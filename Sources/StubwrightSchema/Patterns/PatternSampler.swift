import StubwrightDocument

/// Proposes strings that are likely to match, the most readable first. The caller checks them.
///
/// A walk over the pattern notes which sets each position must be in, and only then are characters chosen. So a
/// lookahead and the text that it looks at both have their say. Negative lookarounds and anchors are left to retries.
struct PatternSampler {
    private static let attemptLimit: Int = 400
    /// What a plain run of up to twelve characters is cut from.
    private static let plainRuns: [[Unicode.Scalar]] = ["exampletexts", "ABCDEFGHIJKL", "123456789012"].map {
        Array($0.unicodeScalars)
    }

    private struct Slot {
        var sets: [Int] = []
        /// The earlier position that a backreference makes this one repeat.
        var original: Int? = nil
    }

    private let root: MeasuredPattern
    private let groups: [String: [Int]]
    private let shortest: Int
    private let longest: Int
    private let style: PatternStyle
    private var characterFinder: PatternCharacterFinder
    private var generator: SeededGenerator
    private var attempt: Int = 0
    private var stepsLeft: Int = 2 * MeasuredPattern.lengthLimit
    private var slots: [Slot] = []
    private var cursor: Int = 0
    private var captures: [Int: Range<Int>] = [:]
    private var isLooking: Bool = false

    init(_ syntax: PatternSyntax, length: ClosedRange<Int>, style: PatternStyle, seed: UInt64) {
        root = MeasuredPattern(syntax.root)
        groups = syntax.groups
        shortest = max(length.lowerBound, 0)
        longest = min(length.upperBound, MeasuredPattern.lengthLimit - 1)
        characterFinder = PatternCharacterFinder(sets: syntax.sets)
        self.style = style
        generator = SeededGenerator(state: seed)
    }

    mutating func nextCandidate() -> String? {
        while attempt < Self.attemptLimit, stepsLeft > 0, max(shortest, root.least) <= longest {
            defer { attempt += 1 }
            slots = []
            cursor = 0
            captures = [:]
            write(root, endingFrom: attempt % 8 == 7 ? 0 : shortest, to: longest)
            if let text = spelled() { return text }
        }
        return nil
    }

    // MARK: Laying out positions

    /// Tries to leave the cursor between `earliest` and `latest`, and comes as near as it can.
    private mutating func write(_ measured: MeasuredPattern, endingFrom earliest: Int, to latest: Int) {
        stepsLeft -= 1
        guard stepsLeft > 0 else { return }
        // What a lookahead has laid out should be covered too, or a closing `$` would cut it off.
        let earliest: Int = min(isLooking ? earliest : max(earliest, slots.count), latest)
        switch measured.node {
        case .character(let set): slots[claimSlot()].sets.append(set)
        case .sequence: writeSequence(measured, endingFrom: earliest, to: latest)
        case .choice:
            let short: [MeasuredPattern] = measured.parts.filter { cursor + $0.least <= latest }
            let fitting: [MeasuredPattern] = short.filter { cursor + $0.most >= earliest }
            let branches: [MeasuredPattern] = !fitting.isEmpty ? fitting : !short.isEmpty ? short : measured.parts
            stepsLeft -= measured.parts.count / 8
            write(branches[isPlainAttempt ? 0 : random(below: branches.count)], endingFrom: earliest, to: latest)
        case .capture(let group, _):
            let start: Int = cursor
            write(measured.parts[0], endingFrom: earliest, to: latest)
            captures[group] = start..<cursor
        case .repetition(let rule, _): writeRounds(of: measured.parts[0], rule, endingFrom: earliest, to: latest)
        case .look(.atomic, _, _): write(measured.parts[0], endingFrom: earliest, to: latest)
        case .look(.positive, let behind, _): writeLook(measured.parts[0], behind: behind)
        case .backreference(let name, _): writeCopy(ofGroup: name)
        case .anchor(.textEnd) where !isLooking: slots.removeLast(max(slots.count - cursor, 0))
        case .anchor, .look(.negative, _, _): break
        }
    }

    private mutating func writeSequence(_ measured: MeasuredPattern, endingFrom earliest: Int, to latest: Int) {
        var restLeast: Int = measured.parts.reduce(0) { $0 + $1.least }
        var restMost: Int = measured.parts.reduce(0) { $0 + $1.most }
        for part in measured.parts {
            restLeast -= part.least
            restMost -= part.most
            write(part, endingFrom: earliest - restMost, to: latest - restLeast)
        }
    }

    private mutating func writeRounds(
        of body: MeasuredPattern, _ rule: PatternRepeat, endingFrom earliest: Int, to latest: Int
    ) {
        let fitting: Int = body.least == 0 ? rule.most : (latest - cursor) / body.least
        let needed: Int = body.most == 0 ? 0 : (earliest - cursor + body.most - 1) / body.most
        let most: Int = max(min(rule.most, fitting), rule.least)
        // Later attempts go shorter and longer, to reach awkward lengths.
        let pleasant: ClosedRange<Int>? = attempt < 4 ? pleasantRounds(of: body, rule) : nil
        let least: Int = min(max(rule.least, needed, isLooking ? 0 : pleasant?.lowerBound ?? 0), most)
        let spread: Int = pleasant?.count ?? 2 + random(below: 3 + attempt / 8)
        let count: Int = least + random(below: min(most - least + 1, spread))
        for rest in (0..<count).reversed() {
            guard stepsLeft > 0 else { return }
            write(body, endingFrom: earliest - rest * body.most, to: latest - rest * body.least)
        }
    }

    private var isPlainAttempt: Bool { style == .plain && attempt == 0 }

    /// Words of a few letters read best, and numbers of a few digits.
    private mutating func pleasantRounds(of body: MeasuredPattern, _ rule: PatternRepeat) -> ClosedRange<Int> {
        guard style != .varied, case .character(let set) = body.node else {
            return style == .plain ? 0...0 : body.most == 1 ? 4...8 : 1...2
        }
        let choices: [Unicode.Scalar] = characterFinder.choices(in: [set], plainOnly: true)
        let isWord: Bool = choices.count > 1 && choices.contains(where: \.properties.isAlphabetic)
        guard style == .plain else { return isWord ? 4...8 : choices.count < 10 ? 1...1 : 2...3 }
        if isWord, rule.most > 1 { return choices.contains("e") ? 7...7 : 3...3 }
        return choices.count >= 10 && rule.most > 1 ? 2...2 : 0...0
    }

    private mutating func writeLook(_ body: MeasuredPattern, behind: Bool) {
        let wasLooking: Bool = isLooking
        let resumption: Int = behind ? max(cursor, body.least) : cursor
        isLooking = true
        if behind { cursor = resumption - body.least }
        write(body, endingFrom: 0, to: behind ? resumption : longest)
        isLooking = wasLooking
        cursor = resumption
    }

    private mutating func writeCopy(ofGroup name: String) {
        for original in groups[name]?.lazy.compactMap({ [captures] in captures[$0] }).first ?? 0..<0 {
            stepsLeft -= 1
            let slot: Int = claimSlot()
            if original < slot { slots[slot].original = original }
        }
    }

    private mutating func claimSlot() -> Int {
        while slots.count <= cursor { slots.append(Slot()) }
        cursor += 1
        return cursor - 1
    }

    // MARK: Choosing characters

    /// Pads a match that is too short at one end, which an unanchored pattern allows and `\b` may need.
    private mutating func spelled() -> String? {
        guard stepsLeft > 0 else { return nil }
        stepsLeft -= max(shortest, slots.count) / 2
        guard slots.count <= longest else { return nil }
        let extra: Int = attempt >= 16 && slots.count < longest ? random(below: 2) : 0
        let padding: [Slot] = Array(repeating: Slot(), count: max(shortest - slots.count, extra))
        let offset: Int = attempt % 2 == 0 ? 0 : padding.count
        let isPlain: Bool = attempt < 8 || random(below: 2) == 0
        var scalars: [Unicode.Scalar] = []
        let line: [Slot] = offset == 0 ? slots + padding : padding + slots
        var run: Range<Int> = 0..<0
        for (index, slot) in line.enumerated() {
            if index == run.upperBound {
                run = index..<(line[index...].firstIndex { $0.sets != slot.sets } ?? line.count)
            }
            if let original = slot.original {
                scalars.append(scalars[offset + original])
                continue
            }
            let choices: [Unicode.Scalar] = characterFinder.choices(in: slot.sets, plainOnly: isPlain)
            guard !choices.isEmpty else { return nil }
            // Hexadecimal digits look real only at random.
            let inOrder: Unicode.Scalar? =
                isPlainAttempt && run.count <= 12 && choices.count != 16
                ? Self.plainRuns.first { $0.allSatisfy(choices.contains) }?[index - run.lowerBound] : nil
            scalars.append(inOrder ?? choices[random(below: choices.count)])
        }
        return String(String.UnicodeScalarView(scalars))
    }

    /// The standard library does not promise to keep its way of drawing from a range.
    private mutating func random(below limit: Int) -> Int { Int(generator.next() % UInt64(limit)) }
}

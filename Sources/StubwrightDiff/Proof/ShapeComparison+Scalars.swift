import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

extension ShapeComparison {
    mutating func compareStrings() {
        let patterns: [Pattern] = sent.parts.compactMap(\.keywords.compiledPattern)
        let formats: [Format] = sent.parts.compactMap { part in
            part.keywords.format ?? (part.node["contentEncoding"]?.string == "base64" ? .byte : nil)
        }
        var length: CountRange = sent.parts.range(\.length)
        for format in formats {
            length.least = max(length.least, format.length.lowerBound)
            length.most = min(length.most, format.length.upperBound)
        }
        compare(length, \.length, named: "Length", counting: "character") { least, most in
            let answer: PatternQuestion.Answer =
                patterns.isEmpty ? .unknown : PatternQuestion(matching: patterns, least: least, most: most).answer
            guard answer != .noText else { return nil }
            let count: Int = min(least, Self.largestWitness)
            var generator = SeededGenerator(state: 0)
            let padded: [String] = (formats.map(\.example) + [""]).flatMap { text in
                let padding = String(repeating: "a", count: max(0, count - text.count))
                return [
                    text + padding, text + padding + String(repeating: "a", count: 3 - (count + 3) % 4),
                    "a:" + padding.dropFirst(2),
                ]
            }
            let texts: [String] =
                padded + patterns.compactMap { $0.sample(length: count...max(count, most), using: &generator) }
            return Self.probes(answer, texts.filter { (least...max(least, most)).contains($0.unicodeScalars.count) })
        }
        for part in received.parts {
            let keywords: Keywords = part.keywords
            if let format = keywords.format, !formats.contains(where: format.includes) {
                add(
                    "be something other than \(format.rawValue.quoted) in format", at: Place(part, "format"),
                    from: ownPlace("format"), probes: [search(failing: part)])
            }
            guard let pattern = keywords.compiledPattern, !patterns.contains(where: { $0.source == pattern.source })
            else { continue }
            let known: [Pattern] = patterns + formats.compactMap { $0.pattern.flatMap { try? Pattern($0) } }
            let answer: PatternQuestion.Answer =
                PatternQuestion(matching: known, failing: pattern, least: length.least, most: length.most).answer
            guard answer != .noText else { continue }
            add(
                "be a string that does not match \(pattern.source.quoted)", at: Place(part, "pattern"),
                from: ownPlace("pattern"),
                probes: Self.probes(answer, []) + [search(failing: part)], kind: answer == .unknown ? .unproved : .plain
            )
        }
    }

    private static func probes(_ answer: PatternQuestion.Answer, _ texts: [String]) -> [Gap.Probe] {
        let found: [String] = if case .text(let text) = answer { [text] } else { [] }
        return (found + texts).uniqued.map { Gap.Probe(aim: .goal(.value(.string($0)))) }
    }

    mutating func compareNumbers() {
        let own = NumberLimits(sent)
        let other = NumberLimits(received)
        if let few = own.fewValues,
            few.allSatisfy({ sender.refuses($0, sent.parts) || receiver.accepts($0, received.parts) })
        {
            return
        }
        if other.isWhole, !own.isWhole {
            let part: Schema? = received.parts.last { !$0.keywords.types.contains(.number) }
            let near: [Double] = [1, 0] + [own.lower, own.upper].compactMap { $0.flatMap { Double($0.text) } }
            let fractions: [Double] = near.flatMap { [$0 + 0.5, $0 - 0.5] }.filter { $0 != $0.rounded() }
            add(
                "have a fraction", at: part.map { Place($0, "type") } ?? whole.received, from: ownPlace("type"),
                probes: probes(fractions.map { String($0) }) + received.parts.map(search))
        }
        for (bound, limit, side) in [(own.lower, other.lower, 1), (own.upper, other.upper, -1)] {
            guard let limit, bound?.implies(limit, side: side) != true else { continue }
            let width: String? = limit.source?.key?.string == "format" ? limit.source?.string : nil
            // Both ends of a width are one change.
            if width != nil, side > 0,
                other.upper.map({ $0.source == limit.source && own.upper?.implies($0, side: -1) != true }) == true
            {
                continue
            }
            let word: String = side > 0 ? "less" : "more"
            let beyond: [String] = (limit.isExclusive ? [limit.text] : []) + Self.numbers(past: limit.text, side: side)
            add(
                width.map { "be out of the range of \($0)" }
                    ?? (limit.isExclusive ? "be \(limit.text) or \(word)" : "be \(word) than \(limit.text)"),
                at: Place(limit.part.node, limit.source), from: bound.map { Place($0.part.node, $0.source) },
                probes: probes(beyond + [bound?.text].compactMap { $0 }) + [search(failing: limit.part)])
        }
        for divisor in other.divisors where !own.areAllMultiples(of: divisor.text) {
            add(
                "be a number that is no multiple of \(divisor.text)", at: Place(divisor.part.node, divisor.source),
                from: ownPlace("multipleOf"),
                probes: [search(failing: divisor.part)] + probes(own.divisors.map(\.text) + ["1", "0.001"]))
        }
    }

    private func probes(_ numbers: [String]) -> [Gap.Probe] {
        numbers.map(JSON.number).filter { sender.accepts($0, sent.parts) }.prefix(2).map {
            Gap.Probe(aim: .goal(.value($0)))
        }
    }

    private static func numbers(past limit: String, side: Int) -> [String] {
        if let whole = Int64(limit) {
            let next: (partialValue: Int64, overflow: Bool) = whole.subtractingReportingOverflow(Int64(side))
            return [
                next.overflow
                    ? (side > 0 ? "-" : "") + "1" + String(repeating: "0", count: 19) : String(next.partialValue)
            ]
        }
        let value: Double = Double(limit) ?? 0
        return [value - Double(side), value - Double(side) * abs(value) / 2].filter(\.isFinite).map { String($0) }
    }
}

/// What a format says about a text's length and characters.
extension Format {
    fileprivate var length: ClosedRange<Int> {
        switch self {
        case .date: 10...10
        case .uuid: 36...36
        case .ipv4: 7...15
        case .ipv6: 2...45
        case .dateTime: 20...64
        case .time: 9...53
        case .hostname: 1...253
        case .email: 3...320
        case .duration, .uri: 1...Int.max
        case .uriReference, .byte: 0...Int.max
        }
    }

    fileprivate var pattern: String? {
        switch self {
        case .date: #"^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$"#
        case .uuid: "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"
        default: nil
        }
    }

    fileprivate func includes(_ other: Format) -> Bool { self == other || (self == .uriReference && other == .uri) }
}

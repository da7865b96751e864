import StubwrightDocument
import StubwrightSchema

/// One thing that the contract allows at one place, and that a client could have overlooked.
struct Variation {
    let goal: ValueGoal
    /// What follows "may", as in "be null".
    let claim: String
    let source: Node
}

/// The variations of one value. Each is a proposal, which the solver may find that other constraints rule out.
extension Solver {
    /// An array is not made longer than this to reach its `maxItems`.
    static let longestArray: Int = 1000

    /// The variations that `parts` speak of. The rest of `merged` narrows them.
    func variations(of parts: [Schema], in merged: MergedSchema, _ requirements: Requirements) -> [Variation] {
        let own: MergedSchema = merged.with { $0.parts = parts }
        var found: [Variation] =
            nullability(of: parts).map { [Variation(goal: .value(.null), claim: "be null", source: $0)] } ?? []
        guard requirements.tag == nil, !merged.isEncrypted else { return found }
        if merged.listedCount != nil {
            guard own.listedCount != nil, let listed = merged.listedValues else { return found }
            return found
                + listed.filter { $0.kind != .null }.map {
                    Variation(
                        goal: .value(JSON($0)), claim: "be \($0.cursor.isContainer ? $0.json() : $0.brief)", source: $0)
                }
        }
        let types: TypeSet = merged.types == .any ? merged.impliedTypes : merged.types
        guard let place = own.node("type") ?? parts.first?.node else { return found }
        let kinds: [TypeSet] = [.object, .array, .string, .number, .boolean].map(types.intersection).filter {
            !$0.isEmpty
        }
        if kinds.count > 1, own.node("type") != nil {
            found += kinds.map { Variation(goal: .type($0), claim: "be \($0.phrase)", source: place) }
        }
        if types.contains(.array) { found += lengths(merged, at: place) }
        // What a type allows is tried in each branch, where the branch's own limits are known.
        guard merged.unions.isEmpty else { return found }
        if types.contains(.boolean) {
            found += [true, false].map { Variation(goal: .value(.boolean($0)), claim: "be \($0)", source: place) }
        }
        if types.contains(.integer) { found += numbers(merged, isInteger: !types.contains(.number), at: place) }
        if types.contains(.string), let format = merged.node("format") { found += times(in: format) }
        return found
    }

    /// Where null is allowed in so many words. A schema that says nothing of types is not taken to promise null.
    func nullability(of parts: [Schema]) -> Node? {
        for part in parts {
            let keywords: Keywords = part.keywords
            if keywords.isNullable { return part.node["nullable"] ?? part.node["x-nullable"] }
            if keywords.types != .any, keywords.types.contains(.null) { return part.node["type"] }
            if let listed = tables.listing(of: part)?.nulls.first { return listed }
        }
        return nil
    }

    private func lengths(_ merged: MergedSchema, at place: Node) -> [Variation] {
        let (least, most): (Int, Int) = merged.range(\.itemCount)
        let shortest = Variation(
            goal: .count(least), claim: least == 0 ? "be empty" : "have only \(least.counted("item"))",
            source: merged.node("minItems") ?? place)
        let count: Int = most == .max ? max(least &+ 1, 3) : min(most, Self.longestArray)
        guard count > least, merged.describesItems else { return [shortest] }
        let source: Node = merged.node("maxItems") ?? place
        return [shortest, Variation(goal: .count(count), claim: "have \(count.counted("item"))", source: source)]
    }

    /// The lowest and the highest number, and one with a fraction. An integer with no bounds goes to 2^53 - 1, which
    /// `Int` and `Double` both hold, and to -1.
    private func numbers(_ merged: MergedSchema, isInteger: Bool, at place: Node) -> [Variation] {
        let range = NumberRange(merged.parts, isInteger: isInteger)
        let bits: Int? = range.width?.bits
        let top: [String] = bits.map { [$0 == 32 ? String(Int32.max) : String(Int64.max)] } ?? []
        let large: [String] = top + range.near(bits == 32 ? Double(Int32.max) : 0x1p53 - 1, towards: -1)
        let widest: Node = range.width?.source ?? place
        let groups: [(texts: [String], words: String, source: Node)] = [
            range.lower.map { (range.lowest, "be as low as", $0.source) }
                ?? (range.near(-1, towards: -1), "be negative, such as", place),
            range.upper.map { (range.highest + top, "be as high as", $0.source) }
                ?? (isInteger ? large : [], "be as high as", widest),
            (isInteger ? [] : range.fractions, "have a fraction, such as", place),
        ]
        return groups.compactMap { texts, words, source in
            texts.first { accepts(.number($0), merged.roots) }.map {
                Variation(goal: .value(.number($0)), claim: "\(words) \($0)", source: source)
            }
        }
    }

    /// For each format, a value with and without a fraction, and with and without an offset.
    static let times: [String: [String]] = ["date-time": "2025-01-15T09:30:00", "time": "09:30:00"].mapValues { stem in
        ["Z", ".123Z", "+02:00", ".123456-07:00"].map { stem + $0 }
    }

    private func times(in format: Node) -> [Variation] {
        (Self.times[format.string ?? ""] ?? []).map {
            Variation(goal: .value(.string($0)), claim: Self.claim(ofTime: $0), source: format)
        }
    }

    /// What follows "may".
    static func claim(ofTime text: String) -> String {
        let time: Timestamp? = Timestamp(text)
        let features: [String] = [
            time?.fraction.isEmpty == false ? "a fraction of a second" : nil,
            time?.hasOffset == true ? "an offset from UTC" : nil,
        ].compactMap { $0 }
        return "have \(features.isEmpty ? "whole seconds" : features.listed("and")), as in \(text.quoted)"
    }
}

/// Escapes and character classes.
extension PatternParser {
    /// A character, or a set of them. Only a single character can be the end of a range, so the two are kept apart.
    private enum Item {
        case single(UInt32)
        case many(PatternSet)
    }

    /// Each `\p{Script=…}` adds up to 200 ranges, so without a bound a pattern could ask for 100 times its size.
    private static let rangeLimit: Int = 200_000

    /// Reads what follows a backslash outside a class.
    mutating func escapedAtom() throws(PatternError) -> PatternNode {
        let start: Int = position - 1
        if take("b") { return .anchor(.wordBoundary) }
        if take("B") { return .anchor(.notWordBoundary) }
        if take("A") { return .anchor(.textStart) }
        if take("z") || take("Z") { return .anchor(.textEnd) }
        if let name = take("k<") ? try groupName() : next == "0" ? nil : number().map({ String($0) }) {
            references.append((name, start))
            return .backreference(name: name, ignoresCase: flags.ignoresCase)
        }
        switch try escape() {
        case .single(let scalar): return node(scalar)
        case .many(let set): return node(set)
        }
    }

    /// Reads what follows `[`.
    mutating func characterClass() throws(PatternError) -> PatternSet {
        let start: Int = position - 1
        var set = PatternSet(isNegated: take("^"))
        while !take("]") {
            let itemStart: Int = position
            guard !take("&&[^") else { throw error("'&&' between classes is not supported", at: itemStart) }
            var items: [Item] = [try classItem(opened: start)]
            if position + 1 < source.count, source[position + 1] != "]", take("-") {
                items += [.single(0x2D), try classItem(opened: start)]
                if case .single(let low) = items[0], case .single(let high) = items[2] {
                    guard low <= high else { throw error("a range in a class is out of order", at: itemStart) }
                    items = [.many(PatternSet(ranges: [low...high]))]
                }
            }
            for item in items {
                switch item {
                case .single(let scalar): set.ranges.append(scalar...scalar)
                case .many(let members):
                    set.ranges += members.ranges
                    set.properties += members.properties
                }
            }
            guard set.ranges.count <= Self.rangeLimit else { throw error("a class is too large", at: start) }
        }
        return set
    }

    private mutating func classItem(opened start: Int) throws(PatternError) -> Item {
        guard let scalar = next else { throw error("'[' is never closed", at: start) }
        if take("\\b") { return .single(0x08) }
        if take("\\") { return try escape() }
        let itemStart: Int = position
        if take("[:") {
            let isNegated: Bool = take("^")
            let name: String = take { ("a"..."z").contains($0) }
            if take(":]"), let set = PatternProperty.set(ofPOSIXClass: name) {
                return .many(isNegated ? set.complement() : set)
            }
        }
        position = itemStart + 1
        return .single(scalar.value)
    }

    /// Reads an escape. An unknown letter is refused, because `\h` or `\R` means something in another dialect and is no
    /// plain letter.
    private mutating func escape() throws(PatternError) -> Item {
        let start: Int = position - 1
        guard let letter = next else { throw error("'\\' has nothing to escape", at: start) }
        position += 1
        switch letter {
        case "d": return .many(PatternSet(ranges: PatternSet.digits))
        case "D": return .many(PatternSet(ranges: PatternSet.digits).complement())
        case "w": return .many(PatternSet(ranges: PatternSet.word))
        case "W": return .many(PatternSet(ranges: PatternSet.word).complement())
        case "s": return .many(PatternSet(ranges: PatternSet.spaces))
        case "S": return .many(PatternSet(ranges: PatternSet.spaces).complement())
        case "p": return .many(try property(at: start))
        case "P": return .many(try property(at: start).complement())
        case "t": return .single(0x09)
        case "n": return .single(0x0A)
        case "v": return .single(0x0B)
        case "f": return .single(0x0C)
        case "r": return .single(0x0D)
        case "0": return .single(UInt32(take(upTo: 2) { ("0"..."7").contains($0) }, radix: 8) ?? 0)
        case "x": return .single(try hexadecimal(digits: 2, at: start))
        case "u": return .single(try unicodeEscape(at: start))
        case "c":
            guard let control = take(upTo: 1, while: { $0.isASCII && $0.properties.isAlphabetic }).utf8.first else {
                throw error("'\\c' needs a letter", at: start)
            }
            return .single(UInt32(control % 32))
        case "1"..."9", "A"..."Z", "a"..."z": throw error("'\\\(letter)' is not a supported escape", at: start)
        default: return .single(letter.value)
        }
    }

    private mutating func unicodeEscape(at start: Int) throws(PatternError) -> UInt32 {
        let isBraced: Bool = next == "{"
        let high: UInt32 = try hexadecimal(digits: 4, at: start)
        let afterHigh: Int = position
        if !isBraced, (0xD800...0xDBFF).contains(high), take("\\u"), next != "{" {
            let low: UInt32 = try hexadecimal(digits: 4, at: afterHigh)
            if (0xDC00...0xDFFF).contains(low) { return 0x10000 + (high - 0xD800) << 10 + (low - 0xDC00) }
        }
        position = afterHigh
        return high
    }

    private mutating func hexadecimal(digits count: Int, at start: Int) throws(PatternError) -> UInt32 {
        let isBraced: Bool = take("{")
        let digits: String = take(upTo: isBraced ? .max : count) { $0.properties.isASCIIHexDigit }
        guard isBraced ? take("}") : digits.utf8.count == count, let value = UInt32(digits, radix: 16),
            value <= 0x10FFFF
        else {
            throw error(
                "'\\\(source[start + 1])' needs \(count) hexadecimal digits, or a code point in braces", at: start)
        }
        return value
    }

    private mutating func property(at start: Int) throws(PatternError) -> PatternSet {
        let isBraced: Bool = take("{")
        let name: String = take(upTo: isBraced ? 64 : 1) { $0 != "}" && (" "..."~").contains($0) }
        guard !name.isEmpty, !isBraced || take("}") else {
            throw error("'\\\(source[start + 1])' needs a property name in braces", at: start)
        }
        guard let set = PatternProperty.set(named: name) else {
            throw error("the Unicode property '\(name)' is not supported", at: start)
        }
        return set
    }
}

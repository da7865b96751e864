/// The name inside an `xn--` label, judged by RFC 5891 and RFC 5892.
///
/// The standard library knows no bidirectional classes or joining types, so the rule on mixed directions is not
/// applied, and any two Arabic letters count as joining.
struct InternationalLabel {
    private static let greek: PatternSet = script("Greek")
    private static let hebrew: PatternSet = script("Hebrew")
    private static let arabic: PatternSet = script("Arabic")
    private static let japanese: [PatternSet] = ["Hiragana", "Katakana", "Han"].map(script)

    private static func script(_ name: String) -> PatternSet {
        PatternScript.set(named: name, extended: false) ?? PatternSet()
    }

    private var scalars: [Unicode.Scalar] = []

    /// Decodes letters, digits and hyphens by RFC 3492.
    init?(punycode: some Collection<UInt8>) {
        let bytes: [UInt8] = punycode.map { $0 | 0x20 }
        var digits: ArraySlice<UInt8> = bytes[...]
        if let hyphen = bytes.lastIndex(of: 0x2D), hyphen > 0 {
            scalars = bytes[..<hyphen].map { Unicode.Scalar($0) }
            digits = bytes[(hyphen + 1)...]
        }
        var value = 0x80
        var slot = 0
        var bias = 72
        var damping = 700
        while !digits.isEmpty {
            guard let delta = Self.number(from: &digits, bias: bias) else { return nil }
            let slots: Int = scalars.count + 1
            bias = Self.bias(after: delta / damping, slots: slots)
            damping = 2
            value += (slot + delta) / slots
            slot = (slot + delta) % slots
            guard value <= 0x10FFFF, let scalar = Unicode.Scalar(value) else { return nil }
            scalars.insert(scalar, at: slot)
            slot += 1
        }
    }

    private static func number(from digits: inout ArraySlice<UInt8>, bias: Int) -> Int? {
        var total = 0
        var weight = 1
        var level = 36
        while let byte = digits.popFirst(), byte != 0x2D, weight < 1 << 32 {
            let digit: Int = byte >= 0x61 ? Int(byte) - 0x61 : Int(byte) - 0x30 + 26
            let threshold: Int = min(max(level - bias, 1), 26)
            total += digit * weight
            if digit < threshold { return total }
            weight *= 36 - threshold
            level += 36
        }
        return nil
    }

    private static func bias(after delta: Int, slots: Int) -> Int {
        var rest: Int = delta + delta / slots
        var level = 0
        while rest > 455 {
            rest /= 35
            level += 36
        }
        return level + 36 * rest / (rest + 38)
    }

    var isValid: Bool {
        guard let first = scalars.first, first != "-", scalars.last != "-",
            !scalars.dropFirst(2).starts(with: ["-", "-"]),
            ![.nonspacingMark, .spacingMark].contains(first.properties.generalCategory)
        else { return false }
        return scalars.indices.allSatisfy(isAllowed)
    }

    private func isAllowed(at index: Int) -> Bool {
        let before: Unicode.Scalar = index > 0 ? scalars[index - 1] : " "
        let after: Unicode.Scalar = index + 1 < scalars.count ? scalars[index + 1] : " "
        let followsVirama: Bool = before.properties.canonicalCombiningClass == .virama
        switch scalars[index].value {
        case 0x2D, 0xDF, 0x3C2, 0x6FD, 0x6FE, 0xF0B, 0x3007: return true
        case 0x640, 0x7FA, 0x302E, 0x302F, 0x3031...0x3035, 0x303B: return false
        case 0xB7: return before == "l" && after == "l"
        case 0x375: return Self.greek.contains(after.value)
        case 0x5F3, 0x5F4: return Self.hebrew.contains(before.value)
        case 0x660...0x669: return !scalars.contains { (0x6F0...0x6F9).contains($0.value) }
        case 0x200C: return followsVirama || Self.arabic.contains(before.value) && Self.arabic.contains(after.value)
        case 0x200D: return followsVirama
        case 0x30FB: return scalars.contains { scalar in Self.japanese.contains { $0.contains(scalar.value) } }
        default: break
        }
        let properties: Unicode.Scalar.Properties = scalars[index].properties
        switch properties.generalCategory {
        case .lowercaseLetter, .uppercaseLetter, .otherLetter, .modifierLetter, .decimalNumber, .nonspacingMark,
            .spacingMark:
            return !properties.changesWhenNFKCCaseFolded
        default: return false
        }
    }
}

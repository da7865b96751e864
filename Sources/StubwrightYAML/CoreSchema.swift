import StubwrightDocument

/// The tags that say something about JSON's kinds.
enum YAMLTag: String {
    case str, null, bool, int, float, seq, map, merge
    /// Any other tag, which leaves a scalar a string and a container what it is.
    case other = ""

    init(uri: String) {
        let prefix: String.UTF8View = "tag:yaml.org,2002:".utf8
        let name = String(decoding: uri.utf8.dropFirst(prefix.count), as: UTF8.self)
        self = uri.utf8.starts(with: prefix) ? YAMLTag(rawValue: name) ?? .other : .other
    }
}

/// What a plain scalar means in YAML 1.2's core schema. `.inf` and `.nan` are strings, as JSON has no such numbers.
enum CoreScalar: Equatable {
    case null, string
    case boolean(Bool)
    case decimal(isInteger: Bool)
    /// After `0o` or `0x`.
    case integer(radix: UInt8)

    init(_ text: UnsafeBytes) {
        func isOne(of first: StaticString, _ second: StaticString, _ third: StaticString) -> Bool {
            text.equals(first) || text.equals(second) || text.equals(third)
        }
        guard let first = text.first else {
            self = .null
            return
        }
        switch first {
        case "~": self = text.count == 1 ? .null : .string
        case "n", "N": self = isOne(of: "null", "Null", "NULL") ? .null : .string
        case "t", "T": self = isOne(of: "true", "True", "TRUE") ? .boolean(true) : .string
        case "f", "F": self = isOne(of: "false", "False", "FALSE") ? .boolean(false) : .string
        case "+", "-", ".": self = Self.number(text)
        default: self = first.isASCIIDigit ? Self.number(text) : .string
        }
    }

    private static func number(_ text: UnsafeBytes) -> CoreScalar {
        if text.count > 2, text[0] == "0", text[1] == "x" || text[1] == "o" {
            let radix: UInt8 = text[1] == "x" ? 16 : 8
            return text[2...].allSatisfy { $0.hexadecimalValue ?? radix < radix } ? .integer(radix: radix) : .string
        }
        var index = 0
        func skip(_ one: Unicode.Scalar, _ other: Unicode.Scalar) -> Bool {
            guard index < text.count, text[index] == one || text[index] == other else { return false }
            index += 1
            return true
        }
        func skipDigits() -> Int {
            let start: Int = index
            while index < text.count, text[index].isASCIIDigit { index += 1 }
            return index - start
        }
        _ = skip("+", "-")
        var digits: Int = skipDigits()
        let integerEnd: Int = index
        if skip(".", ".") { digits += skipDigits() }
        if skip("e", "E") {
            _ = skip("+", "-")
            if skipDigits() == 0 { return .string }
        }
        return digits > 0 && index == text.count ? .decimal(isInteger: index == integerEnd) : .string
    }

    /// Whether a scalar that reads like this may carry the tag.
    func fits(_ tag: YAMLTag) -> Bool {
        switch self {
        case .null: tag == .null
        case .boolean: tag == .bool
        case .decimal(let isInteger): tag == .float || (tag == .int && isInteger)
        case .integer: tag == .int
        case .string: false
        }
    }

    static func isNonFinite(_ text: UnsafeBytes) -> Bool {
        [".inf", "+.inf", "-.inf", ".nan"].contains(text.string.lowercased())
    }

    /// A decimal in JSON's grammar: no plus sign, no leading zero, and a digit on each side of the point.
    static func respelled(decimal text: UnsafeBytes) -> [UInt8] {
        let zero = UInt8(ascii: "0")
        let rest: Slice<UnsafeBytes> = text.drop { $0 == "+" || $0 == "-" }.drop { $0 == zero }
        var json: [UInt8] = text[0] == "-" ? [text[0]] : []
        if rest.first?.isASCIIDigit != true { json.append(zero) }
        for index in rest.startIndex..<rest.endIndex {
            json.append(text[index])
            if text[index] == ".", index + 1 == text.count || !text[index + 1].isASCIIDigit { json.append(zero) }
        }
        return json
    }

    /// The digits after `0x` or `0o`, in decimal. Stops once they are past the limit, which the caller then reports.
    static func respelled(integer text: UnsafeBytes, radix: UInt8) -> [UInt8] {
        var digits: [UInt8] = [0]
        for byte in text[2...] where digits.count <= Limits.numberDigits {
            var carry: UInt8 = byte.hexadecimalValue ?? 0
            for index in digits.indices {
                (carry, digits[index]) = (digits[index] * radix + carry).quotientAndRemainder(dividingBy: 10)
            }
            while carry > 0 {
                digits.append(carry % 10)
                carry /= 10
            }
        }
        return digits.reversed().map { $0 + UInt8(ascii: "0") }
    }
}

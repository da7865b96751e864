/// An exact decimal number: a view of its significant digits, so that nothing is rounded and nothing allocated.
/// It borrows the text that it was made from.
package struct Number: Comparable {
    /// -1, 0 or 1.
    package let sign: Int
    /// From the first digit that is not zero to the last. May hold a decimal point.
    private let digits: UnsafeBytes
    /// The value is 0.`digits` times ten to this power.
    private let magnitude: Int
    private let digitCount: Int

    /// `text` is a number in JSON's grammar.
    package init(_ text: UnsafeBytes) {
        var first: Int = -1
        var last: Int = -1
        var point: Int = -1
        var index = 0
        while index < text.count, text[index] | 0x20 != 0x65 {
            if text[index] &- 0x31 < 9 {
                if first < 0 { first = index }
                last = index
            } else if text[index] == 0x2E {
                point = index
            }
            index &+= 1
        }
        guard first >= 0 else {
            sign = 0
            digits = UnsafeBytes(start: nil, count: 0)
            magnitude = 0
            digitCount = 0
            return
        }
        if point < 0 { point = index }
        sign = text[0] == 0x2D ? -1 : 1
        digits = UnsafeBytes(start: text.baseAddress.map { $0 + first }, count: last &- first &+ 1)
        digitCount = digits.count &- (first < point && point < last ? 1 : 0)
        let exponent: Int = index < text.count ? Self.exponent(in: text, after: index) : 0
        magnitude = (first < point ? point &- first : point &- first &+ 1) &+ exponent
    }

    /// Saturates far beyond the limit on exponents.
    private static func exponent(in text: UnsafeBytes, after marker: Int) -> Int {
        var value = 0
        for byte in text[marker...] where byte.isASCIIDigit { value = min(value * 10 + Int(byte - 0x30), 99_999_999) }
        return marker + 1 < text.count && text[marker + 1] == "-" ? -value : value
    }

    /// Why a number in JSON's grammar is past the limits, if it is.
    package static func limitExceeded(by text: UnsafeBytes) -> String? {
        let marker: Int = text.firstIndex { $0 | 0x20 == 0x65 } ?? text.count
        if text[..<marker].lazy.filter(\.isASCIIDigit).count > Limits.numberDigits {
            return "this number has more than \(Limits.numberDigits) digits, which is more than can be checked"
        }
        if abs(exponent(in: text, after: marker)) > Limits.numberExponent {
            return "this number's exponent is beyond ±\(Limits.numberExponent), which is more than can be checked"
        }
        return nil
    }

    package var isInteger: Bool { digitCount <= magnitude }

    /// The value, if it is an integer that fits.
    package var int64: Int64? {
        guard isInteger, magnitude <= 19 else { return nil }
        var value: UInt64 = 0
        for byte in digits where byte != 0x2E { value = value * 10 + UInt64(byte - 0x30) }
        for _ in digitCount..<magnitude { value *= 10 }
        if sign >= 0 { return Int64(exactly: value) }
        return value <= 1 << 63 ? Int64(truncatingIfNeeded: 0 &- value) : nil
    }

    var fingerprint: UInt64 {
        var hash: UInt64 = UInt64(truncatingIfNeeded: magnitude &* 3 &+ sign) &* 0x2545_F491_4F6C_DD1D
        for byte in digits where byte != 0x2E { hash = mixHash(hash, UInt64(byte)) }
        return hash
    }

    /// Negative, zero or positive as this number is below, equal to or above the other.
    package func compare(to other: Number) -> Int {
        guard sign == other.sign else { return sign &- other.sign }
        guard magnitude == other.magnitude else { return (magnitude &- other.magnitude) &* sign }
        var left = 0
        var right = 0
        while left < digits.count, right < other.digits.count {
            if digits[left] == 0x2E { left &+= 1 }
            if other.digits[right] == 0x2E { right &+= 1 }
            if digits[left] != other.digits[right] { return digits[left] < other.digits[right] ? -sign : sign }
            left &+= 1
            right &+= 1
        }
        return (digitCount &- other.digitCount) &* sign
    }

    package static func == (left: Number, right: Number) -> Bool { left.compare(to: right) == 0 }
    package static func < (left: Number, right: Number) -> Bool { left.compare(to: right) < 0 }

    /// With this number as A·10^p and the divisor as B·10^q, B must divide A·10^(p-q). B has fewer than four factors
    /// of two or five for each of its digits, so more zeros than that change nothing.
    package func isMultiple(of divisor: Number) -> Bool {
        guard sign != 0 else { return true }
        let shift: Int = (magnitude - digitCount) - (divisor.magnitude - divisor.digitCount)
        guard shift >= 0, divisor.sign != 0 else { return false }
        let zeros: Int = min(shift, divisor.digitCount * 4)
        guard divisor.digitCount > 18 else {
            let modulus: UInt64 = divisor.digits.reduce(0) { $1 == 0x2E ? $0 : $0 * 10 + UInt64($1 - 0x30) }
            var remainder: UInt64 = digits.reduce(0) { $1 == 0x2E ? $0 : ($0 * 10 + UInt64($1 - 0x30)) % modulus }
            for _ in 0..<zeros { remainder = remainder * 10 % modulus }
            return remainder == 0
        }
        return Self.divides([0] + divisor.digitValues, digitValues + repeatElement(0, count: zeros))
    }

    private var digitValues: [Int8] { digits.filter(\.isASCIIDigit).map { Int8($0 - 0x30) } }

    /// Long division, digit by digit. `modulus` has a leading zero, which makes it as long as any remainder.
    private static func divides(_ modulus: [Int8], _ dividend: [Int8]) -> Bool {
        var remainder: [Int8] = Array(repeating: 0, count: modulus.count)
        for digit in dividend {
            remainder.removeFirst()
            remainder.append(digit)
            while !remainder.lexicographicallyPrecedes(modulus) {
                var borrow: Int8 = 0
                for index in remainder.indices.reversed() {
                    let difference: Int8 = remainder[index] - modulus[index] - borrow
                    borrow = difference < 0 ? 1 : 0
                    remainder[index] = difference + borrow * 10
                }
            }
        }
        return remainder.allSatisfy { $0 == 0 }
    }
}

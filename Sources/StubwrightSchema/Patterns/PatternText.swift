/// Reads code points from bytes that may be anything. Surrogates are let through, as JSON can spell them alone.
enum PatternText {
    typealias Decoded = (scalar: UInt32, width: Int)

    @inline(__always)
    static func scalar(at position: Int, in text: UnsafeBufferPointer<UInt8>) -> Decoded {
        text[position] < 0x80 ? (UInt32(text[position]), 1) : wideScalar(at: position, in: text)
    }

    /// The code point that ends at `position`. It splits the text at the same places as reading forward does, malformed
    /// bytes included.
    static func scalar(before position: Int, in text: UnsafeBufferPointer<UInt8>) -> Decoded {
        var start: Int = position - 1
        while start > 0, position - start < 4, text[start] & 0xC0 == 0x80 { start -= 1 }
        let decoded: Decoded = scalar(at: start, in: text)
        return start + decoded.width == position ? decoded : (0xFFFD, 1)
    }

    /// The next code point in the direction of reading, with a width that is negative backward.
    @inline(__always)
    static func step(from position: Int, backward: Bool, in text: UnsafeBufferPointer<UInt8>) -> Decoded? {
        guard backward else { return position < text.count ? scalar(at: position, in: text) : nil }
        guard position > 0 else { return nil }
        let decoded: Decoded = scalar(before: position, in: text)
        return (decoded.scalar, -decoded.width)
    }

    private static func wideScalar(at position: Int, in text: UnsafeBufferPointer<UInt8>) -> Decoded {
        let width: Int = (~text[position]).leadingZeroBitCount
        guard width >= 2, width <= 4, position + width <= text.count else { return (0xFFFD, 1) }
        var value = UInt32(text[position] & (0x7F >> UInt8(width)))
        for index in position + 1..<position + width {
            guard text[index] & 0xC0 == 0x80 else { return (0xFFFD, 1) }
            value = value << 6 | UInt32(text[index] & 0x3F)
        }
        let smallest: UInt32 = width == 2 ? 0x80 : width == 3 ? 0x800 : 0x10000
        return value >= smallest && value <= 0x10FFFF ? (value, width) : (0xFFFD, 1)
    }

    /// The code points that differ from `scalar` at most in case.
    ///
    /// ASCII pairs only with ASCII, so that the Kelvin sign cannot pass for a letter of `(?i)[a-z]`.
    static func caseVariants(of scalar: UInt32) -> [UInt32] {
        guard scalar >= 0x80 else { return (0x61...0x7A).contains(scalar | 0x20) ? [scalar, scalar ^ 0x20] : [scalar] }
        let upper: UInt32 = mapped(scalar, by: \.uppercaseMapping)
        let lower: UInt32 = mapped(upper, by: \.lowercaseMapping)
        return [scalar, upper, lower, mapped(lower, by: \.uppercaseMapping), thirdForms[lower] ?? scalar]
    }

    /// Letters such as the final sigma, to which no case mapping leads.
    private static let thirdForms: [UInt32: UInt32] = [
        0xDF: 0x1E9E, 0xE5: 0x212B, 0x3BC: 0xB5, 0x3C3: 0x3C2, 0x3C9: 0x2126,
    ]

    private static func mapped(_ scalar: UInt32, by mapping: (Unicode.Scalar.Properties) -> String) -> UInt32 {
        guard let result = Unicode.Scalar(scalar).map({ mapping($0.properties).unicodeScalars }),
            result.count == 1, let only = result.first, !only.isASCII
        else { return scalar }
        return only.value
    }
}

import StubwrightDocument
import Testing

private func withNumbers<T>(_ left: String, _ right: String, _ body: (Number, Number) -> T) -> T {
    left.withUTF8Bytes { first in right.withUTF8Bytes { body(Number(first), Number($0)) } }
}

@Test(arguments: [
    ("1", "1.0", 0), ("100", "1e2", 0), ("0.05", "5E-2", 0), ("-0", "0.0e9", 0), ("10.5", "105e-1", 0),
    ("9007199254740993", "9007199254740992", 1), ("-2", "-10", 1), ("0.1", "0.10000000000000000001", -1),
    ("-1", "0", -1), ("1e400", "9e399", 1), ("-1.25", "-1.2", -1),
])
func numbersCompareExactly(left: String, right: String, order: Int) {
    #expect(withNumbers(left, right) { $0.compare(to: $1).signum() } == order)
}

@Test(arguments: [
    ("19.99", "0.01", true), ("0.075", "0.01", false), ("1e308", "0.123456789", false), ("1e308", "0.5", true),
    ("0", "7", true), ("-21", "7", true), ("100", "8", false), ("1000", "8", true), ("5", "10", false),
    ("370370367037037036703", "123456789012345678901", true), ("370370367037037036704", "123456789012345678901", false),
])
func multiplesAreDecimal(value: String, divisor: String, expected: Bool) {
    #expect(withNumbers(value, divisor) { $0.isMultiple(of: $1) } == expected)
}

@Test(
    arguments: [
        ("9223372036854775807", .max), ("-9223372036854775808", .min), ("9223372036854775808", nil),
        ("1.20e2", 120), ("1.5", nil), ("0.0", 0), ("1e30", nil),
    ] as [(String, Int64?)])
func integersAreKnownByValue(text: String, expected: Int64?) {
    #expect(text.withUTF8Bytes { Number($0).int64 } == expected)
}

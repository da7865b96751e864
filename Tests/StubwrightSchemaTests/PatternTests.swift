import Foundation
import Testing

@testable import StubwrightSchema

extension StubwrightSchema.Pattern {
    func verdict(_ text: String) -> PatternVerdict { Array(text.utf8).withUnsafeBufferPointer { search($0) } }
}

@Suite struct PatternTests {
    private typealias Pattern = StubwrightSchema.Pattern
    typealias Row = (source: String, matching: [String], others: [String])

    static let standard: [Row] = [
        ("", ["", "a"], []),
        ("b+", ["abbc"], ["", "ac"]),
        ("^[A-Z]{3}-[0-9]{4,6}$", ["ABC-1234", "ABC-123456"], ["ABC-123", "ABC-1234567", "ABC-1234\n", "\nABC-1234"]),
        ("^a|b$", ["ax", "xb"], ["xa", "bx"]),
        ("(^a)*b", ["xb"], ["a"]),
        ("^(ab){2,3}$", ["abab", "ababab"], ["ab", "abababab"]),
        ("a{2,3}b", ["aaaaab"], ["abab"]),
        ("^(a*)*$", ["", "aa"], ["ab"]),
        (#"^\d\w$"#, ["1_"], ["٣a", "1é"]),
        (#"^\s+$"#, [" \t\u{B}\u{A0}\u{FEFF}\u{2029}\u{3000}"], ["\u{85}", "\u{200B}"]),
        ("^.$", ["🐲", "\u{85}"], ["\n", "\r", "\u{2028}", "e\u{301}"]),
        ("^[^]$", ["\n"], [""]),
        ("[]", [], ["", "a"]),
        (#"\bcat\b"#, ["a cat.", "écaté"], ["cats", "_cat"]),
        (#"\Bcat"#, ["scat"], ["cat"]),
        (#"^\cC\cj\0\x41\u0042[\b]$"#, ["\u{3}\n\0AB\u{8}"], ["cC"]),
        (#"^\u{1F432}\uD83D\uDC32{2}$"#, ["🐲🐲🐲"], ["🐲🐲"]),
        (#"^[\uD83D\uDC00-\uD83D\uDC3F]$"#, ["🐲"], ["😀"]),
        (#"\uD83D"#, [], ["🐲"]),
        (#"^\p{Lu}\p{Lowercase_Letter}+\P{L}$"#, ["Émile!"], ["émile!", "Émile"]),
        (#"^[^\P{Nd}0]$"#, ["1", "٣"], ["0", "a"]),
        (#"^\p{Script=Greek}\p{sc=Hani}\p{gc=Sc}$"#, ["λ中€"], ["l中€"]),
        (#"^\p{scx=Katakana}\P{sc=Katakana}$"#, ["ーー"], ["ーカ"]),
        (#"^\p{Alpha}\p{Emoji_Presentation}$"#, ["é🐲"], ["1🐲", "é1"]),
        (#"^(?=.*\d)(?!.*  ).{4,}$"#, ["ab 1"], ["abcd", "a  1", "a1"]),
        (#"(?<=\$\d*)5(?<!15)"#, ["$5", "$25"], ["25", "$15"]),
        (#"^(?<quote>['"]).*?\k<quote>$"#, ["'a'"], ["'a\""]),
        (#"^(?:(a)|b)+\1$"#, ["aa", "ab"], ["aba"]),
        (#"^\1(a\1)$"#, ["a"], ["aa"]),
        (#"(?<=^\1(é.))x"#, ["ébébx"], ["éaébx"]),
        (#"^(?=(a+?))\1b"#, ["ab"], ["aab"]),
        (#"^(?:(?<x>a)|(?<x>b))\k<x>$"#, ["aa", "bb"], ["ab", "b"]),
    ]

    static let slips: [Row] = [
        (#"^\_\-\:\ \é$"#, ["_-: é"], ["_"]),
        ("^{id}]$", ["{id}]"], ["id"]),
        ("^a{,2}b{1, 2}$", ["b", "aabb"], ["aaab"]),
        (#"^[\w-.]+$"#, ["a-b.c"], ["a,b"]),
        (#"^[+-\d]$"#, ["+", "-", "1"], [","]),
        ("(?i)^[a-c]é[^x]$", ["BÉy"], ["béX"]),
        (#"(?i)^(σ)\1k$"#, ["ςΣK"], ["σσ\u{212A}"]),
        ("^(?i:a)b(?i)c(?-i:d)$", ["AbCd"], ["ABCd", "AbCD"]),
        ("(?s)^a.b$", ["a\nb"], ["ab"]),
        ("(?m)^b$", ["a\nb\nc"], ["ab\nc"]),
        (#"\A(?P<n>a)\z"#, ["a"], ["a\n", "ba"]),
        (#"a\Z"#, ["ba"], ["a\n"]),
        ("^[[:alpha:]][[:^digit:]]$", ["a-"], ["a1", "é-"]),
        (#"^\p{Alnum}\p{XDigit}\p{Punct}\p{IsLatin}\pL$"#, ["1f$é中"], ["éf$é中", "1g$é中"]),
        (#"^\x{e9}\011$"#, ["é\t"], ["é"]),
        ("^a++[ab]$", ["aab"], ["aa"]),
        ("^(?>a|ab)c$", ["ac"], ["abc"]),
    ]

    /// The second pass reads what the first has cached, and the lookahead sends the pattern to the other engine.
    @Test(arguments: standard + slips)
    func verdicts(source: String, matching: [String], others: [String]) throws {
        for pattern in [try Pattern(source), try Pattern("(?=)(?:\(source))")] {
            for _ in 0..<2 {
                #expect(matching.filter { pattern.verdict($0) != .match } == [])
                #expect(others.filter { pattern.verdict($0) != .noMatch } == [])
            }
        }
    }

    @Test(arguments: [
        ("a(b", "'(' is never closed (character 2)"),
        ("a)", "')' closes no group (character 2)"),
        ("[a-", "'[' is never closed (character 1)"),
        ("*.json", "'*' has nothing to repeat (character 1)"),
        ("^*", "'*' has nothing to repeat (character 2)"),
        ("a{3,2}", "the counts in '{…}' are out of order (character 2)"),
        ("[z-a]", "a range in a class is out of order (character 2)"),
        ("[a-z&&[^b]]", "'&&' between classes is not supported (character 5)"),
        (#"a\"#, #"'\' has nothing to escape (character 2)"#),
        (#"\h"#, #"'\h' is not a supported escape (character 1)"#),
        (#"\c1"#, #"'\c' needs a letter (character 1)"#),
        (#"\u{110000}"#, #"'\u' needs 4 hexadecimal digits, or a code point in braces (character 1)"#),
        (#"\p{Klingon}"#, "the Unicode property 'Klingon' is not supported (character 1)"),
        (#"\p{L"#, #"'\p' needs a property name in braces (character 1)"#),
        (#"(a)\2"#, "a backreference names a group that does not exist (character 4)"),
        ("(?<1>a)", "a group name must be an identifier that ends with '>' (character 4)"),
        ("(?x)a b", "'(?' starts a kind of group or a flag that is not supported (character 1)"),
        ("(?:){2000000000}", "its repeated groups come to more than 1000000 instructions"),
    ])
    func faultsAreNamed(source: String, reason: String) {
        #expect {
            try Pattern(source)
        } throws: { error in
            (error as? PatternError)?.reason == reason
        }
    }

    @Test(
        arguments: [
            (#"^\uD83D$"#, [0xED, 0xA0, 0xBD]),
            (#"^\p{Cs}(?<=^.)$"#, [0xED, 0xB0, 0x80]),
            (#"^\uFFFD{2}$"#, [0xC0, 0xAF]),
            (#"^a\uFFFD{3}$"#, [0x61, 0xF0, 0x9F, 0x90]),
            (#"(?<=^é\uFFFD{2})$"#, [0xC3, 0xA9, 0x80, 0xFF]),
        ] as [(String, [UInt8])])
    func malformedTextIsReadByteByByte(source: String, bytes: [UInt8]) throws {
        let pattern = try Pattern(source)
        #expect(bytes.withUnsafeBufferPointer { pattern.search($0) } == .match)
    }

    /// The allowance is linear in the text, so an engine that went quadratic would run out.
    @Test(
        arguments: [
            ("^(a+)+$", 400_000, .noMatch),
            ("a+b", 400_000, .noMatch),
            ("^[a-z]*!$", 400_000, .match),
            ("^.{1,65535}$", 65534, .match),
            ("^.{1,65535}$", 65535, .noMatch),
            (#"^[\s\S]{0,100000}$"#, 99999, .match),
            ("^.{0,99999999999999999999}$", 1000, .match),
            (".{1,65535}b", 5000, .noMatch),
            ("^(?!-)(a+)+$", 100, .noMatch),
            (#"^(a+)+\1$"#, 100, .outOfSteps),
        ] as [(String, Int, PatternVerdict)])
    func longRunsOfOneLetter(source: String, count: Int, expected: PatternVerdict) throws {
        let pattern = try Pattern(source)
        let text = Array(repeating: UInt8(ascii: "a"), count: count) + [UInt8(ascii: "!")]
        #expect(text.withUnsafeBufferPointer { pattern.search($0, steps: 100_000 + 4 * count) } == expected)
    }

    @Test func aSearchThatRanOutLeavesNothingBehind() throws {
        let pattern = try Pattern(#"^(?:(a+)+|b)\1$"#)
        let text = Array((String(repeating: "a", count: 50) + "!").utf8)
        #expect(text.withUnsafeBufferPointer { pattern.search($0, steps: 1000) } == .outOfSteps)
        #expect(pattern.verdict("b") == .match)
    }

    @Test func verdictsSurviveAFullCache() throws {
        let pattern = try Pattern("a[ab]{16}c")
        let noise = (0..<4000).map { String($0 * 40503 % 65536, radix: 2) }.joined().map { $0 == "0" ? "a" : "b" }
        let tail = String(repeating: "b", count: 16) + "c"
        #expect(pattern.verdict(noise.joined() + "a" + tail) == .match)
        #expect(pattern.verdict("b" + tail) == .noMatch)
    }

    @Test func theDeepestPatternFitsASmallStack() async {
        let nested: @Sendable (Int) -> String = {
            String(repeating: "(x|y", count: $0) + String(repeating: ")*", count: $0)
        }
        let outcomes: [Bool] = await withCheckedContinuation { continuation in
            let thread = Thread {
                var generator = SystemRandomNumberGenerator()
                let deepest = try? Pattern("^" + nested(PatternParser.nestingLimit) + "$")
                continuation.resume(returning: [
                    deepest?.verdict("yyyx") == .match,
                    deepest?.sample(length: 200...300, using: &generator) != nil,
                    (try? Pattern(nested(PatternParser.nestingLimit + 1))) == nil,
                ])
            }
            thread.stackSize = 512 * 1024
            thread.start()
        }
        #expect(outcomes == [true, true, true])
    }
}

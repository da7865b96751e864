import StubwrightDocument
import StubwrightSchema

/// The numbers that some schemas allow. Arithmetic here is approximate, and only proposes: bounds keep their exact
/// spelling, and every proposal is validated.
struct NumberRange {
    /// `digits` times ten to the power of minus `scale`.
    private struct Decimal {
        var digits: Int64
        var scale: Int

        init(_ digits: Int64, scale: Int = 0) {
            self.digits = digits
            self.scale = scale
        }

        init?(_ text: String) {
            let (mantissa, exponent): (String, String?) = text.lowercased().split(atFirst: "e")
            let (whole, fraction): (String, String?) = mantissa.split(atFirst: ".")
            guard let digits = Int64(whole + (fraction ?? "")), let power = Int(exponent ?? "0"),
                abs(power) < 400
            else { return nil }
            self.init(digits, scale: (fraction ?? "").count - power)
        }

        var value: Double { Double("\(digits)e\(-scale)") ?? 0 }

        func times(_ factor: Int64) -> Decimal? {
            let product: (partialValue: Int64, overflow: Bool) = digits.multipliedReportingOverflow(by: factor)
            return product.overflow ? nil : Decimal(product.partialValue, scale: scale)
        }

        var text: String {
            guard digits != 0 else { return "0" }
            guard scale > 0 else { return String(digits) + String(repeating: "0", count: -scale) }
            guard digits % 10 != 0 else { return Decimal(digits / 10, scale: scale - 1).text }
            let padded: String = String(repeating: "0", count: scale) + String(digits.magnitude)
            let whole: Substring = padded.dropLast(scale).drop { $0 == "0" }
            return (digits < 0 ? "-" : "") + (whole.isEmpty ? "0" : whole) + "." + padded.suffix(scale)
        }
    }

    struct Bound {
        let text: String
        let value: Double
        let isExclusive: Bool
        let source: Node
    }

    let isInteger: Bool
    private(set) var lower: Bound?
    private(set) var upper: Bound?
    /// From `format`, with the place that says so.
    private(set) var width: (bits: Int, source: Node)?
    private var divisors: [Decimal] = []

    init(_ parts: [Schema], isInteger: Bool) {
        self.isInteger = isInteger
        for part in parts {
            let keywords: Keywords = part.keywords
            if let bound = keywords.minimum.map({ Self.bound($0, in: part) }),
                lower.map({ bound.value > $0.value || (bound.value == $0.value && bound.isExclusive) }) ?? true
            {
                lower = bound
            }
            if let bound = keywords.maximum.map({ Self.bound($0, in: part) }),
                upper.map({ bound.value < $0.value || (bound.value == $0.value && bound.isExclusive) }) ?? true
            {
                upper = bound
            }
            if let divisor = keywords.multipleOf.flatMap({ Decimal($0.text.string) }) {
                divisors.append(divisor)
            }
            if let bits = keywords.integerBits, bits < width?.bits ?? .max {
                width = (bits, part.node["format"] ?? part.node)
            }
        }
    }

    private static func bound(_ bound: Keywords.Bound, in part: Schema) -> Bound {
        let text: String = bound.number.int64.map { String($0) } ?? bound.text.string
        return Bound(
            text: text, value: Double(text) ?? 0, isExclusive: bound.isExclusive,
            source: part.node.document.node(bound.source))
    }

    /// Numbers that are likely to be allowed. A small round one comes first, which has a fraction where one is allowed.
    func candidates(offset: Int, around avoided: NumberRange?) -> [String] {
        let usual: Double = Double(1 + offset) + (isInteger || !divisors.isEmpty ? 0 : 0.5)
        let low: Double = lower?.value ?? min(usual, (upper?.value ?? .infinity) - 1000)
        let high: Double = upper?.value ?? .infinity
        let step: Double = divisors.first?.value ?? 1
        let choices: Double = max(1, ((high - low) / step).rounded(.down) + 1)
        let turned: Double = low + Double(offset).truncatingRemainder(dividingBy: choices) * step
        let isUsual: Bool = (lower?.value ?? 1) <= 1 && usual <= high && divisors.isEmpty
        let edges: [Double] = [avoided?.lower, avoided?.upper].compactMap { $0?.value }.flatMap {
            [$0 - 1, $0 + 1, $0]
        }
        let start: Double = lower == nil && upper != nil ? min(usual * step, high - Double(offset) * step) : turned
        return ([isUsual ? usual : start, (low + high) / 2] + edges + [0, -1]).flatMap { near($0, towards: 1) }
            + [lower, upper].compactMap { $0?.text } + highest
    }

    /// Small numbers, for a range whose lower end would look odd.
    var modest: [String] {
        guard let lower, lower.value <= 0 else { return [] }
        return [1.5, 0.5, (upper?.value ?? 0) - 1].compactMap { near($0, towards: -1).first }
    }

    /// Candidates for the least allowed number, the least first.
    var lowest: [String] { lower.map { edge($0, towards: 1) } ?? [] }
    var highest: [String] { upper.map { edge($0, towards: -1) } ?? [] }

    /// Candidates for an allowed number that is not whole.
    var fractions: [String] {
        let centre: Double = lower?.value ?? min(1, (upper?.value ?? 2) - 1)
        let all: [String] = [centre + 0.5, (centre + (upper?.value ?? centre)) / 2, centre + 0.25, centre]
            .flatMap { near($0, towards: 1) }
        return all.filter { JSON.number($0).type == .number }
    }

    private func edge(_ bound: Bound, towards sign: Int64) -> [String] {
        // JavaScript rounds the ends of a 64-bit integer to just past them, and contracts copy that.
        if isInteger, abs(bound.value) == 0x1p63, Int64(bound.text) == nil {
            return [String(bound.value > 0 ? Int64.max : Int64.min)]
        }
        var found: [String] = [bound.text]
        if let exact = Int64(bound.text), isInteger { found.append(String(exact &+ sign)) }
        return found + near(bound.value + (isInteger || !divisors.isEmpty ? 0 : 0.001 * Double(sign)), towards: sign)
    }

    /// The first few numbers on the schema's grid, from `target` on.
    func near(_ target: Double, towards sign: Int64) -> [String] {
        guard target.isFinite else { return [] }
        let units: [Decimal] = divisors.isEmpty ? (isInteger ? [Decimal(1)] : []) : grids
        guard !units.isEmpty else {
            let rounded: Int64? = Int64(exactly: (target * 1e6).rounded())
            return [rounded.map { Decimal($0, scale: 6).text }, String(target)].compactMap { $0 }
        }
        return units.flatMap { unit -> [String] in
            let quotient: Double = target / unit.value
            guard let first = Int64(exactly: (quotient - 1e-9 * Double(sign)).rounded(sign > 0 ? .up : .down))
            else { return [] }
            return (0..<(divisors.isEmpty ? 3 : 12)).compactMap { unit.times(first &+ $0 * sign)?.text }
        }
    }

    /// The first divisor, then a step that all of them divide, and that is whole if it must be.
    private var grids: [Decimal] {
        var common: Decimal? = Decimal(1)
        for divisor in divisors {
            common = common?.times(divisor.digits).map { Decimal($0.digits, scale: $0.scale + min(0, divisor.scale)) }
        }
        return [divisors.first, common].compactMap { $0 }
    }
}

import StubwrightDocument
import StubwrightSchema

/// The numbers of a shape, exactly.
struct NumberLimits {
    struct Bound {
        var text: String
        var isExclusive: Bool = false
        let part: Schema
        let source: Node?

        /// Whether every number on the right side of this is on the right side of `other`. `side` is 1 for lower bounds.
        func implies(_ other: Bound, side: Int) -> Bool {
            let order: Int = NumberLimits.compare(text, other.text) * side
            return order > 0 || (order == 0 && (isExclusive || !other.isExclusive))
        }
    }

    private(set) var lower: Bound?
    private(set) var upper: Bound?
    private(set) var divisors: [Bound] = []
    let isWhole: Bool

    init(_ shape: Shape) {
        isWhole =
            shape.type == .integer
            || shape.parts.contains {
                $0.keywords.integerBits != nil || $0.keywords.multipleOf?.number.isInteger == true
            }
        for part in shape.parts {
            let keywords: Keywords = part.keywords
            func bound(_ own: Keywords.Bound) -> Bound {
                Bound(
                    text: own.text.string, isExclusive: own.isExclusive, part: part,
                    source: part.node.document.node(own.source))
            }
            if let minimum = keywords.minimum { narrow(to: bound(minimum), side: 1) }
            if let maximum = keywords.maximum { narrow(to: bound(maximum), side: -1) }
            if let divisor = keywords.multipleOf { divisors.append(bound(divisor)) }
            guard let bits = keywords.integerBits else { continue }
            let most: Int64 = bits == 32 ? Int64(Int32.max) : .max
            narrow(to: Bound(text: String(-most - 1), part: part, source: part.node["format"]), side: 1)
            narrow(to: Bound(text: String(most), part: part, source: part.node["format"]), side: -1)
        }
    }

    /// Among whole numbers, `exclusiveMinimum: 0` is `minimum: 1`.
    private mutating func narrow(to given: Bound, side: Int) {
        var bound: Bound = given
        if isWhole, let value = Double(bound.text), abs(value) < 0x1p52 {
            let inner: Int64 = Int64(value.rounded(side > 0 ? .down : .up))
            let isAllowed: Bool = Bound(text: String(inner), part: bound.part, source: nil).implies(bound, side: side)
            bound.text = String(isAllowed ? inner : inner + Int64(side))
            bound.isExclusive = false
        }
        if side > 0, lower?.implies(bound, side: 1) != true { lower = bound }
        if side < 0, upper?.implies(bound, side: -1) != true { upper = bound }
    }

    func areAllMultiples(of divisor: String) -> Bool {
        (divisors.map(\.text) + (isWhole ? ["1"] : [])).contains { own in
            own.withUTF8Bytes { own in divisor.withUTF8Bytes { Number(own).isMultiple(of: Number($0)) } }
        }
    }

    func isApart(from other: NumberLimits) -> Bool {
        [(upper, other.lower), (other.upper, lower)].contains { upper, lower in
            guard let upper, let lower else { return false }
            let order: Int = Self.compare(upper.text, lower.text)
            return order < 0 || (order == 0 && (upper.isExclusive || lower.isExclusive))
        }
    }

    /// All that may be allowed, if they are few.
    var fewValues: [JSON]? {
        guard let low = lower?.text, let high = upper?.text else { return nil }
        guard Self.compare(low, high) < 0 else { return [.number(low)] }
        guard isWhole, let first = Int32(low), let last = Int32(high), Int(last) - Int(first) < 256 else { return nil }
        return (first...last).map { JSON(Int($0)) }
    }

    private static func compare(_ left: String, _ right: String) -> Int {
        left.withUTF8Bytes { left in right.withUTF8Bytes { Number(left).compare(to: Number($0)) } }.signum()
    }
}

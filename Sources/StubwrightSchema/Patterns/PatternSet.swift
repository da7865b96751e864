import StubwrightDocument

/// The code points that one position of a pattern accepts.
///
/// Unicode properties stay as questions to ask of each code point: listing their members would take milliseconds.
struct PatternSet: Hashable, Sendable {
    typealias Ranges = [ClosedRange<UInt32>]

    static let digits: Ranges = [0x30...0x39]
    static let word: Ranges = [0x30...0x39, 0x41...0x5A, 0x5F...0x5F, 0x61...0x7A]
    static let lineBreaks: Ranges = [0x0A...0x0A, 0x0D...0x0D, 0x2028...0x2029]
    static let spaces: Ranges = [
        0x09...0x0D, 0x20...0x20, 0xA0...0xA0, 0x1680...0x1680, 0x2000...0x200A, 0x2028...0x2029, 0x202F...0x202F,
        0x205F...0x205F, 0x3000...0x3000, 0xFEFF...0xFEFF,
    ]

    /// Sorted and disjoint once `normalize` has run.
    var ranges: Ranges = []
    var properties: [PatternProperty] = []
    var isNegated: Bool = false
    var ignoresCase: Bool = false

    /// The members of `\D` or `\P{…}`. Unlike `isNegated`, this form can be merged into a class.
    func complement() -> PatternSet {
        if var property = properties.first {
            property.isNegated.toggle()
            return PatternSet(properties: [property])
        }
        var gaps: Ranges = []
        var next: UInt32 = 0
        for range in ranges {
            if range.lowerBound > next { gaps.append(next...range.lowerBound - 1) }
            next = range.upperBound + 1
        }
        return PatternSet(ranges: next <= 0x10FFFF ? gaps + [next...0x10FFFF] : gaps)
    }

    mutating func normalize() {
        if properties.count > 1 { properties = Array(Set(properties)) }
        guard ranges.count > 1 else { return }
        var merged: Ranges = []
        for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) {
            if let last = merged.last, range.lowerBound <= last.upperBound + 1 {
                merged[merged.count - 1] = last.lowerBound...max(last.upperBound, range.upperBound)
            } else {
                merged.append(range)
            }
        }
        ranges = merged
    }

    func contains(_ scalar: UInt32) -> Bool {
        (lists(scalar) || ignoresCase && PatternText.caseVariants(of: scalar).contains(where: lists)) != isNegated
    }

    /// Roughly what `contains` costs, in steps, so that a budget bounds time whatever the set holds.
    var cost: Int { (1 + 4 * properties.count) * (ignoresCase ? 40 : 1) }

    private func lists(_ scalar: UInt32) -> Bool {
        let next: Int = ranges.partitionPoint { $0.upperBound >= scalar }
        return next < ranges.count && ranges[next].lowerBound <= scalar || properties.contains { $0.holds(for: scalar) }
    }
}

/// What all the matches of a pattern have in common, as far as a router needs to know.
package struct PatternExtent: Sendable {
    /// Stands for any greater number too.
    package static let unbounded: Int = 1 << 15

    /// How many slashes a match has.
    package let slashes: ClosedRange<Int>
    /// How many of a match's characters the pattern spells out, at least.
    package let fixedCharacters: Int

    /// Nil for a pattern that cannot be read.
    package init?(_ source: String) {
        guard let syntax = try? PatternParser.parse(source) else { return nil }
        self.init(syntax.root, syntax.sets)
    }

    private init(_ node: PatternNode, _ sets: [PatternSet]) {
        var least = 0
        var most = 0
        var fixed = 0
        switch node {
        case .character(let index):
            let set: PatternSet = sets[index]
            let isFixed: Bool = !set.isNegated && set.properties.isEmpty && set.ranges.map(\.count) == [1]
            fixed = isFixed ? 1 : 0
            most = set.contains(0x2F) ? 1 : 0
            least = fixed * most
        case .sequence(let nodes):
            for part in nodes.map({ PatternExtent($0, sets) }) {
                least += part.slashes.lowerBound
                most += part.slashes.upperBound
                fixed += part.fixedCharacters
            }
        case .choice(let nodes):
            let branches: [PatternExtent] = nodes.map { PatternExtent($0, sets) }
            least = branches.map(\.slashes.lowerBound).min() ?? 0
            most = branches.map(\.slashes.upperBound).max() ?? 0
            fixed = branches.map(\.fixedCharacters).min() ?? 0
        case .repetition(let rule, let body):
            let round = PatternExtent(body, sets)
            least = round.slashes.lowerBound * min(rule.least, Self.unbounded)
            most = round.slashes.upperBound * min(rule.most, Self.unbounded)
            fixed = round.fixedCharacters * min(rule.least, Self.unbounded)
        case .capture(_, let body), .look(.atomic, _, let body):
            let inner = PatternExtent(body, sets)
            least = inner.slashes.lowerBound
            most = inner.slashes.upperBound
            fixed = inner.fixedCharacters
        case .anchor, .look, .backreference: break
        }
        slashes = min(least, most, Self.unbounded)...min(most, Self.unbounded)
        fixedCharacters = min(fixed, Self.unbounded)
    }
}

/// A node with the lengths that it can match, worked out once so that a sampler can aim at a length.
struct MeasuredPattern {
    /// Lengths stop here, which keeps their sums and products from overflowing.
    static let lengthLimit: Int = 1 << 20

    let node: PatternNode
    let parts: [MeasuredPattern]
    let least: Int
    let most: Int

    init(_ node: PatternNode) {
        self.node = node
        switch node {
        case .sequence(let nodes), .choice(let nodes): parts = nodes.map(MeasuredPattern.init)
        case .capture(_, let body), .repetition(_, let body), .look(_, _, let body): parts = [MeasuredPattern(body)]
        case .character, .anchor, .backreference: parts = []
        }
        let lengths: (least: Int, most: Int) = Self.lengths(of: node, parts: parts)
        least = min(lengths.least, Self.lengthLimit)
        most = min(lengths.most, Self.lengthLimit)
    }

    private static func lengths(of node: PatternNode, parts: [MeasuredPattern]) -> (least: Int, most: Int) {
        switch node {
        case .character: (1, 1)
        case .sequence, .capture, .look(.atomic, _, _):
            (parts.reduce(0) { $0 + $1.least }, parts.reduce(0) { $0 + $1.most })
        case .choice: (parts.map(\.least).min() ?? 0, parts.map(\.most).max() ?? 0)
        case .repetition(let rule, _): (rule.least * parts[0].least, rule.most * parts[0].most)
        case .backreference: (0, lengthLimit)
        case .anchor, .look: (0, 0)
        }
    }
}

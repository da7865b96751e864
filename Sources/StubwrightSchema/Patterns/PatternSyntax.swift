/// A parsed pattern. Flags are already folded into the sets and anchors, so later stages know nothing of them.
struct PatternSyntax {
    var root: PatternNode = .sequence([])
    var sets: [PatternSet] = []
    var groupCount: Int = 0
    /// The groups that each name or number stands for. Alternatives may give two groups one name.
    var groups: [String: [Int]] = [:]
    var hasBackreference: Bool = false
}

indirect enum PatternNode {
    case character(set: Int)
    case sequence([PatternNode])
    case choice([PatternNode])
    case capture(group: Int, PatternNode)
    case repetition(PatternRepeat, PatternNode)
    case anchor(PatternAnchor)
    case look(PatternLookaround, behind: Bool, PatternNode)
    case backreference(name: String, ignoresCase: Bool)

    /// Whether every match begins at the start of the text, so that no later start needs a try.
    var isAnchored: Bool {
        switch self {
        case .anchor(let anchor): anchor == .textStart
        case .sequence(let nodes): nodes.contains { $0.isAnchored }
        case .choice(let nodes): nodes.allSatisfy { $0.isAnchored }
        case .capture(_, let body): body.isAnchored
        case .repetition(let rule, let body): rule.least > 0 && body.isAnchored
        case .character, .look, .backreference: false
        }
    }
}

struct PatternRepeat {
    /// No text is this long, so larger counts mean the same.
    static let unbounded: Int = Int(Int32.max)

    var least: Int
    var most: Int
    var isGreedy: Bool = true
    /// The groups inside, which ECMA-262 empties at the start of each round.
    var groups: Range<Int> = 0..<0
}

/// A part that is matched once and never backtracked into. An atomic group differs only in keeping what it read.
enum PatternLookaround { case positive, negative, atomic }

enum PatternAnchor {
    case textStart, textEnd, lineStart, lineEnd, wordBoundary, notWordBoundary

    func holds(between before: PatternNeighbor, and after: PatternNeighbor) -> Bool {
        switch self {
        case .textStart: before == .edge
        case .textEnd: after == .edge
        case .lineStart: before == .edge || before == .lineBreak
        case .lineEnd: after == .edge || after == .lineBreak
        case .wordBoundary: (before == .word) != (after == .word)
        case .notWordBoundary: (before == .word) == (after == .word)
        }
    }
}

/// All that an anchor needs to know about the character on one side of it.
enum PatternNeighbor: UInt8 {
    case edge, word, lineBreak, other

    init(_ scalar: UInt32) {
        switch scalar {
        case 0x30...0x39, 0x41...0x5A, 0x5F, 0x61...0x7A: self = .word
        case 0x0A, 0x0D, 0x2028, 0x2029: self = .lineBreak
        default: self = .other
        }
    }
}

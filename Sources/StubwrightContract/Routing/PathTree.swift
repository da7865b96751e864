import StubwrightDocument

/// Operations, sorted by the segments of their paths, so that a search passes over most of them. Each search returns a few
/// more than it was asked for, in the contract's order, and leaves the exact test to its caller.
///
/// A tree sorts its operations when a search first reaches it. Safe to share between threads.
final class PathTree: Sendable {
    /// The operations of a tree, by their next segment.
    private final class Branches: Sendable {
        /// Those that have no next segment.
        let ended: [Router.Target]
        /// The first of those for each method.
        let firstEnded: [Router.Target]
        let literal: [String: PathTree]
        /// The keys of `literal`, in the contract's order.
        let names: [String]
        /// All of `literal` as one tree.
        let anyLiteral: PathTree?
        /// One for each template that takes one segment, and one for each that may take more or none.
        let variable: [PathTree]
        let spanning: [PathTree]
        /// All of `spanning`, which only their ends can tell apart. Nil where those have been read already.
        let spanningFromEnd: PathTree?
        private let speller: Locked<Speller?> = Locked(nil)

        init(of tree: PathTree) {
            func subtree(_ targets: [Router.Target]) -> PathTree {
                PathTree(targets, isFromEnd: tree.isFromEnd, depth: tree.depth + 1)
            }
            func subtrees(_ steps: [Step]) -> [PathTree] {
                // A variable that stands alone takes the same segments whatever its name.
                Dictionary(grouping: steps) { $0.segment.literals == ["", ""] ? "{}" : $0.segment.text }
                    .values.map { subtree($0.map(\.target)) }
            }
            let steps: [Step] = tree.targets.compactMap(tree.nextStep)
            let plain: [Step] = steps.filter { $0.segment.variables.isEmpty }
            ended = tree.targets.filter { $0.template.segments.count == tree.depth }
            firstEnded = Dictionary(grouping: ended, by: \.operation.method).values.compactMap { alike in
                alike.min { $0.operation.node.index < $1.operation.node.index }
            }
            literal = Dictionary(grouping: plain) { $0.segment.literals[0] }.mapValues { subtree($0.map(\.target)) }
            names = plain.map { $0.segment.literals[0] }.uniqued
            anyLiteral = literal.count > 1 ? subtree(plain.map(\.target)) : literal.values.first
            variable = subtrees(steps.filter { !$0.segment.variables.isEmpty && $0.segment.isOneSegment })
            let wide: [Step] = steps.filter { !$0.segment.isOneSegment }
            spanning = subtrees(wide)
            spanningFromEnd = tree.isFromEnd || wide.isEmpty ? nil : PathTree(wide.map(\.target), isFromEnd: true)
        }

        /// The trees of the literals that one of the segments spells or misspells.
        func literals(near segments: [String]) -> [PathTree] {
            guard literal.count > 1 else { return [] }
            let speller: Speller = speller.cached { Speller(names) }
            let near: [String] = segments.flatMap { segment -> [String] in
                guard names.count <= PathTree.mostSpelled else {
                    return [segment, speller.suggestion(for: segment) ?? segment]
                }
                let limit: Int = min(3, (Spelling.fold(segment).count + 1) / 3)
                return [segment] + speller.positions(within: limit, of: segment).map { names[$0] }
            }
            return near.uniqued.compactMap { literal[$0] }
        }
    }

    private typealias Step = (target: Router.Target, segment: Template)

    /// So few operations are quicker tested than sorted.
    private static let mostUnsorted: Int = 8
    /// Trees are released by recursion.
    private static let deepest: Int = 32
    /// Among more literals than this, a segment misspells only the closest. Numbered names are all near each other.
    private static let mostSpelled: Int = 128

    let targets: [Router.Target]
    private let isFromEnd: Bool
    private let depth: Int
    private let sorted: Locked<Branches?>?

    /// A tree that `isFromEnd` reads each path backwards.
    convenience init(_ targets: [Router.Target], isFromEnd: Bool = false) {
        self.init(targets, isFromEnd: isFromEnd, depth: 0)
    }

    private init(_ targets: [Router.Target], isFromEnd: Bool, depth: Int) {
        self.targets = targets
        self.isFromEnd = isFromEnd
        self.depth = depth
        sorted = targets.count > Self.mostUnsorted && depth < Self.deepest ? Locked(nil) : nil
    }

    private var branches: Branches? { sorted?.cached { Branches(of: self) } }

    private func nextStep(of target: Router.Target) -> Step? {
        let segments: [Template] = target.template.segments
        guard depth < segments.count else { return nil }
        return (target, segments[isFromEnd ? segments.count - 1 - depth : depth])
    }

    /// Every operation that takes these segments, where nil stands for any text. With `orMore`, others may follow them.
    func targets(taking segments: [String?], orMore: Bool = false) -> [Router.Target] {
        guard sorted != nil else { return targets }
        var found: [Router.Target] = []
        var pending: [PathTree] = [self]
        while let tree = pending.popLast() {
            guard tree.depth < segments.count || !orMore, let branches = tree.branches else {
                found += tree.targets
                continue
            }
            if !orMore, let endings = branches.spanningFromEnd {
                found += endings.targets(taking: segments.reversed())
            } else {
                for subtree in branches.spanning { found += subtree.targets }
            }
            guard tree.depth < segments.count else {
                found += branches.ended
                continue
            }
            pending += branches.variable
            let next: PathTree? =
                if let text = segments[tree.depth] { branches.literal[text] } else { branches.anyLiteral }
            if let next { pending.append(next) }
        }
        return found.sorted { $0.number < $1.number }
    }

    /// Operations among which is the nearest to these segments, as `RouteMiss` measures it. To that measure, all literals
    /// that resemble none of the segments are alike, so the first path of each such shape stands for the rest.
    func targets(near segments: [String]) -> [Router.Target] {
        var found: [Router.Target] = []
        var pending: [PathTree] = [self]
        while let tree = pending.popLast() {
            guard let branches = tree.branches else {
                found += tree.targets
                continue
            }
            found += branches.firstEnded
            pending += branches.literals(near: segments) + branches.variable + branches.spanning
            if let rest = branches.anyLiteral { pending.append(rest) }
        }
        var seen: Set<Int> = []
        return found.filter { seen.insert($0.number).inserted }.sorted { $0.number < $1.number }
    }
}

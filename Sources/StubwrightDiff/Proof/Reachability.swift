/// Which roots lead to each goal of a graph, found for all goals in one pass from the roots.
struct Reachability {
    typealias Arrow = (parent: Int, link: Link)

    /// A shortest way from a root.
    private struct Approach {
        let root: Int
        /// Its last arrow, and its position among the approaches to that arrow's parent. Nil at the root.
        var last: (arrow: Int, approach: Int)?
    }

    /// How many bodies, and how many other parts, are kept for a witness. One may have a part that no value satisfies.
    static let mostRoots: Int = 3

    /// Those that lead to each goal.
    private let arrows: [[Arrow]]
    private var approaches: [[Approach]]
    /// Those of all the roots that lead to each goal.
    private(set) var operations: [OperationSet]

    /// - Parameter starts: the goal of each root.
    init(from roots: [ProofGraph.Root], at starts: [Int], by arrows: [[Arrow]]) {
        self.arrows = arrows
        approaches = Array(repeating: [], count: arrows.count)
        operations = Array(repeating: OperationSet(), count: arrows.count)
        var onward: [[(child: Int, arrow: Int)]] = Array(repeating: [], count: arrows.count)
        for child in arrows.indices {
            for (position, arrow) in arrows[child].enumerated() { onward[arrow.parent].append((child, position)) }
        }
        findApproaches(from: roots, at: starts, by: onward)
        for (root, start) in zip(roots, starts) { operations[start].formUnion(root.operations) }
        spreadOperations(in: Self.finishingOrder(of: onward, from: starts).reversed())
    }

    /// The positions of the nearest roots, nearest first.
    func roots(of goal: Int) -> [Int] { approaches[goal].map(\.root) }

    /// The links to a goal from one of its nearest roots.
    func route(to end: Int, from root: Int) -> [Link] {
        var links: [Link] = []
        var goal: Int = end
        var approach: Approach? = approaches[end].first { $0.root == root }
        while let last = approach?.last {
            let arrow: Arrow = arrows[goal][last.arrow]
            links.append(arrow.link)
            goal = arrow.parent
            approach = approaches[goal][last.approach]
        }
        return links.reversed()
    }

    private mutating func findApproaches(
        from roots: [ProofGraph.Root], at starts: [Int], by onward: [[(child: Int, arrow: Int)]]
    ) {
        var arrivals: [(goal: Int, approach: Approach)] = starts.enumerated().map { ($1, Approach(root: $0)) }
        while !arrivals.isEmpty {
            var next: [(arrow: Int, approach: Int, goal: Int, root: Int)] = []
            for (goal, approach) in arrivals {
                let alike: [Int] = self.roots(of: goal).filter { roots[$0].isBody == roots[approach.root].isBody }
                guard alike.count < Self.mostRoots, !alike.contains(approach.root) else { continue }
                for (child, arrow) in onward[goal] {
                    next.append((arrow, approaches[goal].count, child, approach.root))
                }
                approaches[goal].append(approach)
            }
            arrivals = next.sorted(by: <).map { ($0.goal, Approach(root: $0.root, last: ($0.arrow, $0.approach))) }
        }
    }

    /// The goals that can be reached, each after all those that a depth-first search came to from it.
    private static func finishingOrder(of onward: [[(child: Int, arrow: Int)]], from starts: [Int]) -> [Int] {
        var finished: [Int] = []
        var isSeen: [Bool] = Array(repeating: false, count: onward.count)
        var pending: [(goal: Int, isLeaving: Bool)] = starts.map { ($0, false) }
        while let (goal, isLeaving) = pending.popLast() {
            if isLeaving { finished.append(goal) }
            guard !isSeen[goal] else { continue }
            isSeen[goal] = true
            pending += [(goal, true)] + onward[goal].map { ($0.child, false) }
        }
        return finished
    }

    /// Goals in a circle have the same operations. Kosaraju's algorithm gives each circle after all that lead to it.
    private mutating func spreadOperations(in order: [Int]) {
        var unplaced: Set<Int> = Set(order)
        for first in order where unplaced.remove(first) != nil {
            var circle: [Int] = []
            var pending: [Int] = [first]
            var shared = OperationSet()
            while let goal = pending.popLast() {
                circle.append(goal)
                shared.formUnion(operations[goal])
                for (parent, _) in arrows[goal] {
                    if unplaced.remove(parent) != nil {
                        pending.append(parent)
                    } else {
                        shared.formUnion(operations[parent])
                    }
                }
            }
            for goal in circle { operations[goal] = shared }
        }
    }
}

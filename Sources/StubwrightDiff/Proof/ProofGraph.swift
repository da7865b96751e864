/// Settles goals that rest on each other, in circles too: a goal holds until something that it needs fails. Each is
/// argued once, so recursive schemas end, and the cost follows the number of goals.
final class ProofGraph {
    /// The goal of one part of a message.
    struct Root {
        let link: Link
        let operations: OperationSet
        /// Whether it is a body of JSON, which makes the best witness.
        let isBody: Bool
    }

    /// The gaps of one goal, and the roots that they spoil.
    struct Reach {
        let gaps: [Gap]
        /// The nearest few, nearest first.
        let roots: [Int]
        /// Those of all the roots.
        let operations: OperationSet
        /// Whether the gaps spoil no root, because another branch on the way accepts what their own does not.
        var isCovered: Bool = false
        /// The links from a root to the goal with the gaps.
        let route: (_ root: Int) -> [Link]
    }

    private struct Support {
        let premise: Premise
        /// The goal of the premise's own link.
        var first: Int?
        var fallbacks: AnyIterator<Link>?
        var hasFailed: Bool = false
    }

    private struct Vertex {
        let link: Link
        var gaps: [Gap] = []
        var supports: [Support] = []
        var hasFailed: Bool = false
        var dependents: [(vertex: Int, support: Int)] = []
    }

    private let prover: Prover
    private var vertices: [Vertex] = []
    private var numbers: [Goal: Int] = [:]
    private var argued: Int = 0
    private var shaken: [(vertex: Int, support: Int)] = []

    init(_ prover: Prover) { self.prover = prover }

    func holds(_ link: Link) -> Bool {
        let vertex: Int = number(of: link)
        settle()
        return !vertices[vertex].hasFailed
    }

    /// What keeps each of `roots` from holding. `Reach.roots` are positions in `roots`.
    func gaps(from roots: [Root]) -> [Reach] {
        let starts: [Int] = roots.map { number(of: $0.link) }
        settle()
        let failures = Reachability(from: roots, at: starts, by: arrows { $0.hasFailed })
        let counterparts = Reachability(from: roots, at: starts, by: arrows { $0.premise.isCounterpart })
        return vertices.indices.flatMap { index -> [Reach] in
            let gaps: [Gap] =
                vertices[index].gaps + vertices[index].supports.filter(\.hasFailed).flatMap(gaps)
            func reach(of gaps: [Gap], by ways: Reachability) -> Reach? {
                guard !gaps.isEmpty, case let roots = ways.roots(of: index), !roots.isEmpty else { return nil }
                return Reach(gaps: gaps, roots: roots, operations: ways.operations[index]) {
                    ways.route(to: index, from: $0)
                }
            }
            let breaks: Reach? = reach(of: gaps.filter { $0.kind != .dropped }, by: failures)
            var covered: Reach? = breaks == nil ? reach(of: gaps.filter { $0.kind == .plain }, by: counterparts) : nil
            covered?.isCovered = true
            return [breaks, covered, reach(of: gaps.filter { $0.kind == .dropped }, by: counterparts)].compactMap { $0 }
        }
    }

    private func gaps(of support: Support) -> [Gap] {
        support.premise.gaps.map { gap in
            var gap: Gap = gap
            gap.isIncidental = gap.kind == .unproved && support.first.map { vertices[$0].hasFailed } == true
            return gap
        }
    }

    private func number(of link: Link) -> Int {
        if let known = numbers[link.goal] { return known }
        numbers[link.goal] = vertices.count
        vertices.append(Vertex(link: link))
        return vertices.count - 1
    }

    private func settle() {
        while argued < vertices.count || !shaken.isEmpty {
            if let (vertex, support) = shaken.popLast() {
                fallBack(vertex, support)
            } else {
                argued += 1
                argue(argued - 1)
            }
        }
    }

    private func argue(_ vertex: Int) {
        let argument: Argument = prover.argument(for: vertices[vertex].link)
        vertices[vertex].gaps = argument.gaps
        for (position, premise) in argument.premises.enumerated() {
            let first: Int? = premise.link.map(number)
            vertices[vertex].supports.append(Support(premise: premise, first: first))
            if let first, premise.gaps.isEmpty {
                lean(vertex, position, on: first)
            } else {
                shaken.append((vertex, position))
            }
        }
        if argument.hasBreaks { fail(vertex) }
    }

    private func lean(_ vertex: Int, _ support: Int, on other: Int) {
        guard !vertices[other].hasFailed else { return shaken.append((vertex, support)) }
        vertices[other].dependents.append((vertex, support))
    }

    private func fallBack(_ vertex: Int, _ support: Int) {
        let known: Support = vertices[vertex].supports[support]
        let rest: AnyIterator<Link> = known.fallbacks ?? known.premise.fallbacks()
        vertices[vertex].supports[support].fallbacks = rest
        if let next = rest.next() { return lean(vertex, support, on: number(of: next)) }
        vertices[vertex].supports[support].hasFailed = true
        fail(vertex)
    }

    private func fail(_ vertex: Int) {
        vertices[vertex].hasFailed = true
        shaken += vertices[vertex].dependents
        vertices[vertex].dependents = []
    }

    /// For each goal, those that lead to it by a premise of the given kind.
    private func arrows(_ isFollowed: (Support) -> Bool) -> [[Reachability.Arrow]] {
        var arrows: [[Reachability.Arrow]] = Array(repeating: [], count: vertices.count)
        for (index, vertex) in vertices.enumerated() {
            for support in vertex.supports where isFollowed(support) {
                if let first = support.first, let link = support.premise.link { arrows[first].append((index, link)) }
            }
        }
        return arrows
    }
}

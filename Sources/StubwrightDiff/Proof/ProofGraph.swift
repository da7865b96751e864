/// Settles goals that rest on each other, in circles too: a goal holds until something that it needs fails. Each is
/// argued once, so recursive schemas end, and the cost follows the number of goals.
final class ProofGraph {
    /// A gap, and the shortest way to it from each root that it spoils, nearest first.
    struct Reach {
        let gaps: [Gap]
        let roots: [Int]
        /// The links from a root to the goal with the gaps.
        let route: (_ root: Int) -> [Link]
    }

    private struct Support {
        let premise: Premise
        /// The goal of the premise's own link.
        var first: Int?
        var fallbacks: ArraySlice<Link>?
        var hasFailed: Bool = false
    }

    private struct Vertex {
        let link: Link
        var gaps: [Gap] = []
        var supports: [Support] = []
        var hasFailed: Bool = false
        var dependents: [(vertex: Int, support: Int)] = []
    }

    private typealias Arrow = (parent: Int, link: Link)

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
    func gaps(from roots: [Link]) -> [Reach] {
        let starts: [Int] = roots.map(number)
        settle()
        let rootsByVertex: [Int: [Int]] = Dictionary(grouping: starts.indices) { starts[$0] }
        let failures: [[Arrow]] = arrows { $0.hasFailed }
        let counterparts: [[Arrow]] = arrows { $0.premise.isCounterpart }
        return vertices.indices.flatMap { index -> [Reach] in
            let gaps: [Gap] =
                vertices[index].gaps + vertices[index].supports.filter(\.hasFailed).flatMap(gaps)
            return [
                (gaps.filter { $0.kind != .dropped }, failures), (gaps.filter { $0.kind == .dropped }, counterparts),
            ]
            .compactMap { gaps, arrows in
                gaps.isEmpty ? nil : reach(of: gaps, at: index, by: arrows, rootsByVertex, starts)
            }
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
        var rest: ArraySlice<Link> = known.fallbacks ?? known.premise.fallbacks()[...]
        let next: Link? = rest.popFirst()
        vertices[vertex].supports[support].fallbacks = rest
        if let next { return lean(vertex, support, on: number(of: next)) }
        vertices[vertex].supports[support].hasFailed = true
        fail(vertex)
    }

    private func fail(_ vertex: Int) {
        vertices[vertex].hasFailed = true
        shaken += vertices[vertex].dependents
        vertices[vertex].dependents = []
    }

    /// For each goal, those that lead to it by a premise of the given kind.
    private func arrows(_ isFollowed: (Support) -> Bool) -> [[Arrow]] {
        var arrows: [[Arrow]] = Array(repeating: [], count: vertices.count)
        for (index, vertex) in vertices.enumerated() {
            for support in vertex.supports where isFollowed(support) {
                if let first = support.first, let link = support.premise.link { arrows[first].append((index, link)) }
            }
        }
        return arrows
    }

    private func reach(
        of gaps: [Gap], at end: Int, by arrows: [[Arrow]], _ rootsByVertex: [Int: [Int]], _ starts: [Int]
    )
        -> Reach?
    {
        var onward: [Int: (child: Int, arrow: Int)] = [:]
        var queue: [Int] = [end]
        var next = 0
        while next < queue.count {
            let child: Int = queue[next]
            next += 1
            for arrow in arrows[child].indices {
                let parent: Int = arrows[child][arrow].parent
                guard parent != end, onward[parent] == nil else { continue }
                onward[parent] = (child, arrow)
                queue.append(parent)
            }
        }
        let roots: [Int] = queue.flatMap { rootsByVertex[$0] ?? [] }
        guard !roots.isEmpty else { return nil }
        return Reach(gaps: gaps, roots: roots) { [onward] root in
            sequence(first: starts[root]) { onward[$0]?.child }.compactMap { onward[$0] }
                .map { arrows[$0.child][$0.arrow].link }
        }
    }
}

import StubwrightDocument

/// A value in a payload, and the way to it.
struct PayloadSite {
    /// The members and items that lead to the value, without branches.
    var steps: [Step] = []
    /// The same steps, with the branch taken at each value on the way, this one's excepted.
    var route: [Step] = []
    let value: SolvedValue

    var branches: [Step] { value.merged.chosen.map { .branch($0.branch) } }

    var children: [PayloadSite] {
        value.children.map {
            PayloadSite(steps: steps + [$0.step], route: route + branches + [$0.step], value: $0.value)
        }
    }

    /// This site and all those inside it. Each container comes after its parts. Of equal items, only the first is
    /// listed.
    var subtree: [PayloadSite] {
        var seen: Set<JSON> = []
        return children.filter { value.isObject || seen.insert($0.value.json).inserted }.flatMap(\.subtree) + [self]
    }

    /// The site that some steps lead to, whichever branches were taken.
    func site(at steps: [Step]) -> PayloadSite? {
        steps.filter { !$0.isBranch }.reduce(Optional(self)) { site, step in
            site?.children.first { $0.steps.last?.word == step.word }
        }
    }

    /// This site and those that a model's path leads through, as far as it can be followed.
    func trail(along path: [String]) -> [PayloadSite] {
        var trail: [PayloadSite] = [self]
        for word in path {
            let children: [PayloadSite] = trail[trail.count - 1].children
            guard
                let next = children.first(where: { $0.steps.last?.word == word })
                    ?? children.first(where: { Spelling.fold($0.steps.last?.word ?? "") == Spelling.fold(word) })
            else { break }
            trail.append(next)
        }
        return trail
    }
}

extension Step {
    var word: String { if case .item(let index) = self { String(index) } else { key ?? "" } }
}

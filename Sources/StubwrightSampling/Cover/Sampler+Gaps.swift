import StubwrightDocument
import StubwrightSchema

/// An optional part that the contract allows and that no sample can show, so that nothing is ever tried on it.
struct CoverageGap {
    let path: ValuePath
    let message: String
    let location: Location
}

extension Sampler {
    /// The outermost gaps, each once. This changes what the solver has kept, so call it after the samples are made.
    func gaps(in list: VariationList) -> [CoverageGap] {
        var gaps: [CoverageGap] = []
        var blocked: Set<ArraySlice<Step>> = []
        var places: Set<Location> = []
        for (steps, requirements) in list.parts where !steps.indices.contains(where: { blocked.contains(steps[...$0]) })
        {
            guard let obstacle = obstacle(to: requirements), !obstacle.isProhibition, !isShown(steps) else {
                continue
            }
            blocked.insert(steps[...])
            let (words, place): (String, Location?) = obstacle.explanation(solver)
            let path = ValuePath(steps)
            let origin = ValuePath(steps + obstacle.steps)
            let part: String = steps.last?.isBranch == true ? "a branch of \(path.subject)" : path.subject
            let gap = CoverageGap(
                path: path, message: "no sample shows \(part): \(origin == path ? "it" : origin.text) \(words)",
                location: place ?? requirements.schemas.last?.node.keyLocation ?? location)
            if places.insert(gap.location).inserted { gaps.append(gap) }
        }
        return gaps
    }

    /// What keeps a part from having a value, if anything does. Null does not count as one, since it shows nothing of
    /// the type beside it.
    private func obstacle(to requirements: Requirements) -> Obstacle? {
        if let kept = solver.solve(requirements, target: nil), kept.json != .null { return nil }
        solver.obstacle = nil
        let found: SolvedValue? = solver.find(requirements, target: VariationTarget(steps: [], goal: .present))
        return found == nil || found?.json == .null ? solver.obstacle : nil
    }

    /// Whether some payload has a value at these steps. An example further out may hold one that the part's own schema
    /// gives no way to.
    private func isShown(_ steps: [Step]) -> Bool {
        let body: SolvedValue? = solver.find(root, target: VariationTarget(steps: steps[...], goal: .present))
        let value: SolvedValue? = steps.filter { !$0.isBranch }.reduce(body) { parent, step in
            parent?.children.first { $0.step == step }?.value
        }
        return value != nil && value?.json != .null
    }
}

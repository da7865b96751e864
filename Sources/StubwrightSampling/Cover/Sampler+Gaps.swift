import StubwrightDocument
import StubwrightSchema

/// An optional part that the contract allows and that no sample can show, so that nothing is ever tried on it.
struct Gap {
    let path: ValuePath
    let message: String
    let location: Location
}

extension Sampler {
    /// The outermost ones, each once. It changes what the solver has kept, so call it after the samples are made.
    func gaps(in survey: Survey) -> [Gap] {
        var gaps: [Gap] = []
        var blocked: [[Step]] = []
        var places: Set<Location> = []
        for (steps, order) in survey.parts where !blocked.contains(where: { steps.starts(with: $0) }) {
            guard let obstacle = obstacle(to: order), !obstacle.isProhibition, !isShown(steps) else {
                continue
            }
            blocked.append(steps)
            let (words, place): (String, Location?) = obstacle.explanation(solver)
            let path = ValuePath(steps)
            let origin = ValuePath(steps + obstacle.steps)
            let part: String = steps.last?.isBranch == true ? "a branch of \(path.subject)" : path.subject
            let gap = Gap(
                path: path, message: "no sample shows \(part): \(origin == path ? "it" : origin.text) \(words)",
                location: place ?? order.schemas.last?.node.keyLocation ?? location)
            if places.insert(gap.location).inserted { gaps.append(gap) }
        }
        return gaps
    }

    /// Null does not count as a value, since it shows nothing of the type beside it.
    private func obstacle(to order: Order) -> Obstacle? {
        if let kept = solver.solve(order, aim: nil), kept.json != .null { return nil }
        solver.obstacle = nil
        let found: Specimen? = solver.find(order, aim: Aim(steps: [], wish: .present))
        return found == nil || found?.json == .null ? solver.obstacle : nil
    }

    /// An example further out may hold a value that the part's own schema gives no way to.
    private func isShown(_ steps: [Step]) -> Bool {
        let body: Specimen? = solver.find(root, aim: Aim(steps: steps[...], wish: .present))
        let value: Specimen? = steps.filter { !$0.isBranch }.reduce(body) { parent, step in
            parent?.children.first { $0.step == step }?.value
        }
        return value != nil && value?.json != .null
    }
}

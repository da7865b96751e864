import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Turns a gap into a value that the validator confirms: the sender's version accepts it, and the receiver's refuses it.
struct WitnessSearch {
    struct Witness {
        let value: JSON
        /// False for a value from behind a hidden link, on which the verdict on a whole message does not depend.
        let isWhole: Bool
    }

    let sender: Side
    let receiver: Side

    /// - Parameter route: from the whole message to the goal that has the gap.
    func witness(of gap: Gap, along route: [Link]) -> Witness? {
        for start in [0] + route.indices.filter({ route[$0].isHidden }) {
            if let value = value(of: gap, along: route[start...]) { return Witness(value: value, isWhole: start == 0) }
        }
        return nil
    }

    private func value(of gap: Gap, along route: ArraySlice<Link>) -> JSON? {
        guard let goal = route.first?.goal else { return nil }
        let (sent, received, wire): ([Schema], [Schema], Wire) =
            switch goal {
            case .schemas(let sent, let received, let wire): (sent, received, wire)
            case .shapes(let sent, let received, let wire): (sent.parts, received.parts, wire)
            }
        let keyLink: Int? = route.dropFirst().firstIndex(where: \.isKey)
        var probes: [Gap.Probe] = gap.probes
        if let keyLink {
            guard case .string(let key)? = value(of: gap, along: route[keyLink...]) else { return nil }
            probes = [Gap.Probe(steps: [.entry(key)], aim: .goal(.type(.any)))]
        }
        let steps: [Step] = route[..<(keyLink ?? route.endIndex)].dropFirst().flatMap(\.steps)
        for probe in probes {
            guard let goal = self.goal(of: probe.aim),
                let value = sender.explorer.value(of: sent, at: steps + probe.steps, goal)
            else { continue }
            if sender.verdict(on: value, sent) == true, receiver.refuses(value, received, over: wire) { return value }
        }
        return nil
    }

    private func goal(of aim: Gap.Aim) -> ValueGoal? {
        switch aim {
        case .goal(let goal): goal
        case .search(let schemas, let steps, let negatives):
            sender.explorer.value(of: schemas, at: steps, .type(.any), failing: negatives).map(ValueGoal.value)
        }
    }
}

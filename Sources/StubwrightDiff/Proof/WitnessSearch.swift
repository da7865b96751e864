import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Turns a gap into a value that the validator confirms: the sender's version accepts it, and the receiver's refuses it.
final class WitnessSearch {
    struct Witness {
        let value: JSON
        /// False for a value from behind a hidden link, on which the verdict on a whole message does not depend.
        let isWhole: Bool
        let secrets: [String]
    }

    /// The most large witnesses for one message. Each of a wide object's keys may have changed, and each witness has them all.
    static let mostLarge: Int = 100
    /// A large witness has more members than this, or is one of more branches.
    private static let largeSize: Int = 100

    private let sender: Side
    private let receiver: Side
    private var largeCounts: [Goal: Int] = [:]

    init(sender: Side, receiver: Side) {
        self.sender = sender
        self.receiver = receiver
    }

    func isSpent(on message: Link) -> Bool { largeCounts[message.goal, default: 0] >= Self.mostLarge }

    /// - Parameter route: from the whole message to the goal that has the gap.
    func witness(of gap: Gap, along route: [Link]) -> Witness? {
        for start in [0] + route.indices.filter({ route[$0].isHidden }) {
            guard let value = value(of: gap, along: route[start...]) else { continue }
            if isLarge(value, along: route) { largeCounts[route[0].goal, default: 0] += 1 }
            let outline: SchemaOutline = sender.validator.outline(of: route[start].goal.sides.sent)
            return Witness(value: value, isWhole: start == 0, secrets: WrittenSecrets.listed(in: value, by: outline))
        }
        return nil
    }

    private func isLarge(_ value: JSON, along route: [Link]) -> Bool {
        let branches: [Int] = route.map { link in
            guard case .schemas(let sent, _, _) = link.goal else { return 0 }
            return sender.alternatives(of: sent)?.count ?? 0
        }
        return max((sender.node(of: value)?.cursor.span ?? 0) / 2, branches.max() ?? 0) > Self.largeSize
    }

    private func value(of gap: Gap, along route: ArraySlice<Link>) -> JSON? {
        guard let (sent, received, wire) = route.first?.goal.sides else { return nil }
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

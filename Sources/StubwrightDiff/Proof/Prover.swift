import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Argues that a receiver accepts all that a sender may send, one level of a value at a time.
///
/// It errs one way only. What it cannot prove is a gap, and a gap counts as a break once a witness is found for it.
/// Values that can be listed, such as null and those of an `enum`, need no reasoning: the validator is asked about each.
final class Prover {
    let sender: Side
    let receiver: Side
    let likeness: Likeness
    /// Why some changed schemas could not be compared.
    private(set) var defects: [Finding] = []
    /// Whether a union was so large that some of its branches were not tried for a proof.
    var hasSkippedPairs: Bool = false
    private var arguments: [Goal: Argument] = [:]
    private var twins: [[Schema]: Twins] = [:]
    /// For side questions, which have a graph of their own and may ask none in turn.
    private let asides: ProofGraph?

    init(sender: Side, receiver: Side, likeness: Likeness, answersAsides: Bool = true) {
        asides =
            answersAsides
            ? ProofGraph(Prover(sender: sender, receiver: receiver, likeness: likeness, answersAsides: false)) : nil
        self.sender = sender
        self.receiver = receiver
        self.likeness = likeness
    }

    func argument(for link: Link) -> Argument {
        switch link.goal {
        case .schemas(let sent, let received, let wire): return argument(sent, received, wire, at: link.places)
        case .shapes(let sent, let received, let wire):
            if let known = arguments[link.goal] { return known }
            let argument: Argument = ShapeComparison(
                prover: self, sent: sent, received: received, wire: wire, around: link.places
            ).argument
            arguments[link.goal] = argument
            return argument
        }
    }

    /// For two schemas that each have a `oneOf`.
    func twins(sent: Schema, received: Schema) -> Twins {
        twins.cached([sent, received]) {
            Twins(sent: sent.keywords.oneOf ?? .empty, received: received.keywords.oneOf ?? .empty, likeness: likeness)
        }
    }

    /// False means only that there is no proof.
    func proves(_ sent: [Schema], within received: [Schema]) -> Bool {
        guard let anchor = received.first.map({ Place($0) }),
            let link = link(sent, received, .json, around: Places(sent: anchor, received: anchor))
        else { return true }
        return asides?.holds(link) ?? false
    }

    /// Nil where there is nothing to prove. References to one component are followed, so that it is compared once.
    func link(_ sent: [Schema], _ received: [Schema], _ wire: Wire, by steps: [Step] = [], around: Places) -> Link? {
        guard !received.isEmpty, !likeness.areSame(sent, received) else { return nil }
        let isShared: Bool = sent.map(\.target.componentName) == received.map(\.target.componentName)
        let (sent, received): ([Schema], [Schema]) =
            isShared ? (sent.map(\.target), received.map(\.target)) : (sent, received)
        return Link(
            steps: steps, goal: .schemas(sent: sent, received: received, wire),
            places: Places(
                sent: sent.last.map { Place($0) } ?? around.sent,
                received: received.last.map { Place($0) } ?? around.received))
    }

    private func argument(_ sent: [Schema], _ received: [Schema], _ wire: Wire, at places: Places) -> Argument {
        guard !received.isEmpty else { return Argument() }
        let search = Gap.Probe(aim: .search(of: sent, failing: received))
        guard let offer = sender.offer(of: sent, over: wire), let alternatives = receiver.alternatives(of: received)
        else {
            let claim: Claim = "be something else, among more combinations of branches than can be compared"
            return Argument(gaps: [Gap(claim: claim, places: places, probes: [search], kind: .unproved)])
        }
        let broken: [Finding] = ((sender.alternatives(of: sent) ?? []) + alternatives).flatMap(\.parts).compactMap(
            \.defect)
        guard broken.isEmpty else {
            defects += broken
            return Argument()
        }
        let union = UnionComparison(
            prover: self, sent: sent, received: received, alternatives: alternatives, wire: wire, places: places)
        return union.argument(for: offer)
    }
}

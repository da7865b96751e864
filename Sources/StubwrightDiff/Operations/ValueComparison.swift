import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Compares the schemas of all message parts together, so that a component that many of them share is compared once.
final class ValueComparison {
    enum Version: Hashable { case old, new }

    private struct Root {
        let part: MessagePart
        let old: (schemas: [Schema], holder: Node)
        let new: (schemas: [Schema], holder: Node)
        let wire: Wire
    }

    /// The messages that are judged alike: they travel one way, and the same party sends them.
    private struct Traffic: Hashable {
        let direction: Direction
        let isSentByClient: Bool
    }

    /// How many operations are tried for a witness. One may have a part that no value satisfies.
    private static let mostWitnessTries: Int = 3

    private let validators: [Version: Validator]
    private let likeness: Likeness
    private var roots: [Root] = []

    init(old: Contract, new: Contract, assertsFormats: Bool) {
        let options = ValidationOptions(assertsFormats: assertsFormats, encryption: EncryptedValueJudge())
        let (before, after): (Validator, Validator) = (
            Validator(registry: old.registry, options: options), Validator(registry: new.registry, options: options)
        )
        validators = [.old: before, .new: after]
        likeness = Likeness(before, after)
    }

    /// - Parameters:
    ///   - old: the schema, if the part has one, and the object that would hold it.
    func add(_ part: MessagePart, old: (schema: Node?, holder: Node), new: (schema: Node?, holder: Node), wire: Wire) {
        let root = Root(
            part: part, old: (schemas(at: old.schema, in: .old), old.holder),
            new: (schemas(at: new.schema, in: .new), new.holder), wire: wire)
        if !likeness.areSame(root.old.schemas, root.new.schemas) { roots.append(root) }
    }

    /// The types that a schema admits, or that one of its properties does. Nil if it has no such property.
    func types(at node: Node?, in version: Version, key: String? = nil) -> TypeSet? {
        guard let outline = validators[version]?.outline(at: node) else { return nil }
        guard let key else { return outline.types }
        return key.withUTF8Bytes(outline.declares) ? outline.property(key).types : nil
    }

    private func schemas(at node: Node?, in version: Version) -> [Schema] {
        node.flatMap { validators[version]?.schema(at: $0) }.map { [$0] } ?? []
    }

    func finish(into log: ChangeLog) {
        let traffic: (Root) -> Traffic = {
            Traffic(direction: $0.part.direction, isSentByClient: $0.part.isSentByClient)
        }
        for kind in roots.map(traffic).uniqued {
            let own: [Root] = roots.filter { traffic($0) == kind }
            let sender: Version = kind.isSentByClient ? .old : .new
            var broken: Set<[Node]> = []
            compare(own, sentBy: sender, into: log) { gap, reach, search in
                let report = GapReport(gap: gap, isSentByOld: sender == .old, parts: reach.roots.map { own[$0].part })
                guard gap.kind != .dropped else {
                    return sender == .new
                        ? log.add(report.change(.removedProperty), cause: report.cause)
                        : log.add(report.change(nil), cause: report.harmlessCause)
                }
                broken.insert([gap.places.sent.schema, gap.places.received.schema])
                let isProved: Bool = log[report.cause].map { $0.rule != .undecidedChange } ?? false
                let found: (MessagePart, WitnessSearch.Witness)? = isProved ? nil : search(gap, reach)
                if found != nil || !gap.isIncidental { log.add(report.breaking(witness: found), cause: report.cause) }
            }
            // What the receiver's version allows and the sender's does not is a change too, and a harmless one.
            compare(own, sentBy: sender == .old ? .new : .old, into: log) { gap, reach, _ in
                guard gap.kind == .plain || gap.kind == .dropped,
                    gap.key != nil || !broken.contains([gap.places.received.schema, gap.places.sent.schema])
                else { return }
                let report = GapReport(gap: gap, isSentByOld: sender == .new, parts: reach.roots.map { own[$0].part })
                log.add(report.change(nil), cause: report.harmlessCause)
            }
        }
        log.problems += likeness.unreadable
    }

    private typealias Search = (Gap, ProofGraph.Reach) -> (MessagePart, WitnessSearch.Witness)?

    private func compare(
        _ roots: [Root], sentBy version: Version, into log: ChangeLog, _ found: (Gap, ProofGraph.Reach, Search) -> Void
    ) {
        guard let direction = roots.first?.part.direction, let own = validators[version],
            let other = validators[version == .old ? .new : .old]
        else { return }
        let prover = Prover(
            sender: Side(own, direction: direction), receiver: Side(other, direction: direction), likeness: likeness)
        let links: [Link] = roots.map { root in
            let (sent, received) = version == .old ? (root.old, root.new) : (root.new, root.old)
            let places = Places(sent: Place(sent.holder), received: Place(received.holder))
            return prover.link(sent.schemas, received.schemas, root.wire, around: places)
                ?? Link(goal: .schemas(sent: [], received: [], root.wire), places: places)
        }
        let witnesses = WitnessSearch(sender: prover.sender, receiver: prover.receiver)
        let search: Search = { gap, reach in
            let isBody: (Int) -> Bool = { roots[$0].part.body != nil && roots[$0].wire == .json }
            let nearest: [Int] = reach.roots.filter(isBody) + reach.roots.filter { !isBody($0) }
            return nearest.prefix(Self.mostWitnessTries).lazy.compactMap { root in
                witnesses.witness(of: gap, along: [links[root]] + reach.route(root)).map { (roots[root].part, $0) }
            }.first { _ in true }
        }
        for reach in ProofGraph(prover).gaps(from: links) {
            for gap in reach.gaps { found(gap, reach, search) }
        }
        log.problems += prover.defects
    }
}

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

        var traffic: Traffic { Traffic(direction: part.direction, isSentByClient: part.isSentByClient) }
    }

    /// The messages that are judged alike: they travel one way, and the same party sends them.
    private struct Traffic: Hashable {
        let direction: Direction
        let isSentByClient: Bool
    }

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

    /// What a schema may admit, or one of its properties. Nil if it has no such property.
    func outline(at node: Node?, in version: Version, key: String? = nil) -> SchemaOutline? {
        guard let outline = validators[version]?.outline(at: node) else { return nil }
        guard let key else { return outline }
        return key.withUTF8Bytes(outline.declares) ? outline.property(key) : nil
    }

    private func schemas(at node: Node?, in version: Version) -> [Schema] {
        node.flatMap { validators[version]?.schema(at: $0) }.map { [$0] } ?? []
    }

    func finish(into log: ChangeLog) {
        guard let before = validators[.old], let after = validators[.new] else { return }
        for kind in roots.map(\.traffic).uniqued {
            let own: [Root] = roots.filter { $0.traffic == kind }
            let sender = Side(kind.isSentByClient ? before : after, direction: kind.direction)
            let receiver = Side(kind.isSentByClient ? after : before, direction: kind.direction)
            let forward: Proof = prove(own, from: sender, to: receiver, isSentByOld: kind.isSentByClient, log: log)
            let broken: Set<[Node]> = record(forward, WitnessSearch(sender: sender, receiver: receiver), in: log)
            // What the receiver's version allows and the sender's does not is a change too, and a harmless one.
            let backward: Proof = prove(own, from: receiver, to: sender, isSentByOld: !kind.isSentByClient, log: log)
            for (report, reach) in backward.reports where !reach.isCovered {
                let gap: Gap = report.gap
                guard gap.kind == .plain || gap.kind == .dropped,
                    gap.key != nil || !broken.contains([gap.places.received.schema, gap.places.sent.schema])
                else { continue }
                log.add(report.change(nil), cause: report.harmlessCause)
            }
        }
        log.problems += likeness.unreadable
    }

    private struct Proof {
        let roots: [(part: MessagePart, start: ProofGraph.Root)]
        let reports: [(report: GapReport, reach: ProofGraph.Reach)]
        let hasSkippedPairs: Bool

        /// The roots to try for a witness, bodies first.
        func roots(toShow reach: ProofGraph.Reach) -> [Int] {
            let isBody: (Int) -> Bool = { roots[$0].start.isBody }
            return Array(
                (reach.roots.filter(isBody) + reach.roots.filter { !isBody($0) }).prefix(Reachability.mostRoots))
        }
    }

    private func prove(_ roots: [Root], from sender: Side, to receiver: Side, isSentByOld: Bool, log: ChangeLog)
        -> Proof
    {
        let prover = Prover(sender: sender, receiver: receiver, likeness: likeness)
        let starts: [ProofGraph.Root] = roots.map { root in
            let (sent, received) = isSentByOld ? (root.old, root.new) : (root.new, root.old)
            let places = Places(sent: Place(sent.holder), received: Place(received.holder))
            let link: Link =
                prover.link(sent.schemas, received.schemas, root.wire, around: places)
                ?? Link(goal: .schemas(sent: [], received: [], root.wire), places: places)
            return ProofGraph.Root(
                link: link, operations: log.set(of: root.part.pair.new),
                isBody: root.part.body != nil && root.wire == .json)
        }
        var reports: [(report: GapReport, reach: ProofGraph.Reach)] = []
        for reach in ProofGraph(prover).gaps(from: starts) {
            let nearest: MessagePart = roots[reach.roots[0]].part
            for gap in reach.gaps {
                reports.append(
                    (
                        GapReport(gap: gap, isSentByOld: isSentByOld, nearest: nearest, operations: reach.operations),
                        reach
                    ))
            }
        }
        log.problems += prover.defects
        return Proof(
            roots: zip(roots, starts).map { ($0.part, $1) }, reports: reports, hasSkippedPairs: prover.hasSkippedPairs)
    }

    /// Records what a sender may do to a receiver. Returns the pairs of schemas between which something may break.
    private func record(_ proof: Proof, _ witnesses: WitnessSearch, in log: ChangeLog) -> Set<[Node]> {
        var broken: Set<[Node]> = []
        for (report, reach) in proof.reports {
            let gap: Gap = report.gap
            if reach.isCovered {
                log.add(report.covered, cause: report.coveredCause)
            } else if gap.kind == .dropped {
                log.add(
                    report.change(report.isSentByOld ? nil : .removedProperty),
                    cause: report.isSentByOld ? report.harmlessCause : report.cause)
            } else {
                broken.insert([gap.places.sent.schema, gap.places.received.schema])
                let isProved: Bool = log[report.cause].map { $0.rule != .undecidedChange } ?? false
                let tried: [Int] = isProved ? [] : proof.roots(toShow: reach)
                if gap.kind != .unproved, let first = tried.first, witnesses.isSpent(on: proof.roots[first].start.link)
                {
                    log.add(report.unshown, cause: report.cause)
                    continue
                }
                let found: (MessagePart, WitnessSearch.Witness)? = tried.lazy.compactMap { root in
                    let (part, start) = proof.roots[root]
                    return witnesses.witness(of: gap, along: [start.link] + reach.route(root)).map { (part, $0) }
                }.first { _ in true }
                if found != nil || !gap.isIncidental {
                    log.add(
                        report.breaking(witness: found, hasSkippedPairs: proof.hasSkippedPairs), cause: report.cause)
                }
            }
        }
        return broken
    }
}

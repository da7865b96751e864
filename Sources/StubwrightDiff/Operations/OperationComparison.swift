import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Compares all of one operation that is not a schema, and hands the schemas on.
struct OperationComparison {
    let old: Contract
    let new: Contract
    let pair: OperationPair
    let log: ChangeLog
    let values: ValueComparison
    let security: (old: Security, new: Security)

    func run() {
        if pair.new.node["deprecated"]?.bool == true, pair.old.node["deprecated"]?.bool != true {
            add(.deprecatedOperation, "", "is now deprecated", old: pair.old.node, new: pair.new.node["deprecated"])
        }
        if let (before, after) = pair.endpoints, let lost = before.base(lostIn: after) {
            let offered: String = after.bases.map(\.shownPath).uniqued.listed("or")
            add(
                .breakingRequest, "the base path", "is now \(offered), not \(lost.shownPath)", old: before.servers,
                new: after.servers)
        }
        // A broken part of either version stops only its own comparison.
        do { try compareRequestBodies() } catch { log.problems.append(error) }
        guard pair.endpoints != nil else { return }
        do { try compareParameters() } catch { log.problems.append(error) }
        do { try compareResponses() } catch { log.problems.append(error) }
    }

    /// With no node for a version, the change is located at its operation.
    func add(_ rule: Rule?, _ subject: String, _ predicate: String, old: Node?, new: Node?, shared: [Node?]? = nil) {
        log.add(
            rule, subject, predicate, in: pair.new, old: old ?? pair.old.node, new: new ?? pair.new.node, shared: shared
        )
    }
}

/// A body, a parameter or a header of one operation.
struct MessagePart {
    let pair: OperationPair
    /// As in "the 200 response".
    let title: String
    let direction: Direction
    let isSentByClient: Bool
    /// Nil for a parameter or a header.
    var body: BodyPart?
    var mediaType: MediaType?

    var rule: Rule { isSentByClient ? .breakingRequest : .breakingResponse }
}

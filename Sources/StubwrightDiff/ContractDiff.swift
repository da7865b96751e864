import StubwrightContract
import StubwrightDocument

/// Whether a client that is right under one version of a contract would be wrong under another.
package struct ContractDiff: Sendable {
    /// A change that breaks no client.
    package struct HarmlessChange: Sendable {
        package let message: String
        package var location: Location
        package let operations: [String]
    }

    /// One for each cause.
    package private(set) var findings: [Finding] = []
    package private(set) var harmless: [HarmlessChange] = []
    /// How many of the old version's operations were compared.
    package private(set) var operations: Int = 0

    /// - Parameter called: the operations that matter, of either version. By default all, and the webhooks.
    package init(old: Contract, new: Contract, called: Set<APIOperation>? = nil, assertsFormats: Bool = true) {
        let log = ChangeLog(
            titles: (new.operations + old.operations + new.webhooks + old.webhooks).map(\.title).uniqued)
        let match = OperationMatch(called, of: old, in: new)
        DeepStack.run {
            let values = ValueComparison(old: old, new: new, assertsFormats: assertsFormats)
            let security: (old: Security, new: Security) = (Security(old), Security(new))
            for pair in match.pairs {
                OperationComparison(old: old, new: new, pair: pair, log: log, values: values, security: security).run()
            }
            values.finish(into: log)
        }
        let paths: Node = new.root["paths"] ?? new.root
        // An operation under a path that cannot be read is not known to be gone.
        for operation in match.removed where new.unreadablePaths.isEmpty {
            log.add(
                .removedOperation, "", "is gone", in: operation, old: operation.node,
                new: paths[operation.path] ?? paths)
        }
        for operation in match.added {
            log.add(nil, "", "is new", in: operation, old: old.root, new: operation.node)
        }
        operations = match.pairs.count + match.removed.count
        findings = (old.unreadablePaths + new.unreadablePaths + log.problems).uniqued
        var secrets = WrittenSecrets(policy: SecretPolicy(old, new))
        for change in log.changes { secrets.learn(from: change) }
        for change in log.distinctChanges { record(change, of: log, secrets) }
        // What is harmless in a request may break a response that shares the component.
        let reported: Set<Note> = Set(findings.map { Note($0.message, at: $0.location) })
        harmless.removeAll { reported.contains(Note($0.message, at: $0.location)) }
        harmless.sort { ($0.location.path, $0.location.offset) < ($1.location.path, $1.location.offset) }
    }

    private mutating func record(_ change: Change, of log: ChangeLog, _ secrets: WrittenSecrets) {
        let message: String = secrets.policy.masking(log.message(of: change))
        let operations: [String] = log.operations(of: change)
        guard let rule = change.rule else {
            return harmless.append(
                HarmlessChange(message: message, location: change.new.keyLocation, operations: operations))
        }
        let isNamed: Bool = operations.count == 1 && message.contains(substring: operations[0])
        let reach: [Note] = isNamed ? [] : [Note("it reaches \(operations.listed("and", most: 4))")]
        var finding = Finding(
            rule, message, at: change.new.keyLocation, pointer: change.new.pointer,
            notes: [Note("the old version is here", at: change.old.keyLocation)] + reach
                + change.notes.map { Note(secrets.policy.masking($0.message)) })
        if secrets.concernsSecret(change.new) { finding.disclosure.evidence = [.withheld] }
        finding.impact = Impact(operations: operations, witness: change.witness.map(secrets.masking))
        findings.append(finding)
    }
}

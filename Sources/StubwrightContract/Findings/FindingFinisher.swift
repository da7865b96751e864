import StubwrightDocument

/// The last stage of every finding, in the tool and in tests: it gives each its severity, and takes its secrets out.
package struct FindingFinisher {
    package var policy: SecretPolicy
    /// What else the run has read. A finding may repeat a secret of a message that had no fault itself.
    package var context: [Evidence]

    package init(policy: SecretPolicy = SecretPolicy(), context: [Evidence] = []) {
        self.policy = policy
        self.context = context
    }

    /// Without the findings that are off.
    package func finish(_ findings: [Finding], rules: RuleSettings) -> [Finding] {
        masked(Self.graded(findings) { _ in rules })
    }

    /// The first half of `finish`, for severities that depend on the file.
    package static func graded(_ findings: [Finding], rules: (_ path: String?) -> RuleSettings) -> [Finding] {
        var last: (path: String?, rules: RuleSettings) = (nil, rules(nil))
        return findings.compactMap { finding in
            if finding.location?.path != last.path { last = (finding.location?.path, rules(finding.location?.path)) }
            let severity: Severity = last.rules.severity(of: finding)
            return severity == .off ? nil : finding.with(severity: severity)
        }
    }

    /// The second half of `finish`. A finding that has been through it is left as it is.
    package func masked(_ findings: [Finding]) -> [Finding] {
        guard findings.contains(where: { !$0.disclosure.isMasked }) else { return findings }
        var seen: Set<ObjectIdentifier> = []
        let own: [Evidence] = findings.flatMap(\.disclosure.evidence).filter {
            seen.insert(ObjectIdentifier($0)).inserted
        }
        let quotesData: Bool = findings.contains { !$0.disclosure.evidence.isEmpty }
        var informed: SecretPolicy = policy
        informed.learn(from: own + (quotesData ? context.filter { seen.insert(ObjectIdentifier($0)).inserted } : []))
        var masker = Masker(informed, evidence: own)
        return findings.map { $0.disclosure.isMasked ? $0 : masker.masked($0) }
    }
}

extension [Finding] {
    /// The findings that repeat one fault, together, in the order of their first.
    /// - Parameter mostCausesOfAKind: past this many in one file under one rule, the rest make one group.
    package func groupedByCause(mostCausesOfAKind: Int = .max) -> [[Finding]] {
        var groups: [[Finding]] = []
        var positions: [String: Int] = [:]
        var groupsByKind: [String: Int] = [:]
        for finding in self {
            let rule = "\(finding.rule.rawValue) \(finding.severity.rawValue)"
            var key: String? = finding.cause.map { "\(rule) \($0)" }
            if key.flatMap({ positions[$0] }) == nil {
                let kind = "\(finding.location?.path ?? "")\0\(rule)"
                groupsByKind[kind, default: 0] += 1
                if groupsByKind[kind, default: 0] > mostCausesOfAKind { key = kind }
            }
            if let position = key.flatMap({ positions[$0] }) {
                groups[position].append(finding)
            } else {
                if let key { positions[key] = groups.count }
                groups.append([finding])
            }
        }
        return groups
    }
}

import StubwrightContract
import StubwrightDocument

/// What a command found.
package struct Report: Sendable {
    package var findings: [Finding] = []
    /// The payloads that were checked.
    package var files: Int = 0
    /// What the summary calls one of them.
    package var noun: String = "file"
    /// The contracts that were looked over in full.
    package var contracts: Int = 0
    /// The entries of HAR files that were checked, and those that were not for the contract.
    package var entries: Int = 0
    package var skippedEntries: Int = 0
    /// The findings that were left out because the baseline accepts them.
    package var accepted: Int = 0
    /// The parts of a contract that whole exchanges, as of HAR files, were held to.
    var exchanges: Set<CheckedPart> = []

    /// What the command knows to be secret, and what else it has read. Asked only if there are findings to print.
    package var policy: SecretPolicy = SecretPolicy()
    package var context: [Evidence] = []

    package init(findings: [Finding] = [], files: Int = 0) {
        self.findings = findings
        self.files = files
    }

    package var errors: Int { findings.lazy.filter { $0.severity == .error }.total }
    package var warnings: Int { findings.total - errors }

    package mutating func merge(_ other: Report) {
        findings += other.findings
        files += other.files
        contracts += other.contracts
        entries += other.entries
        skippedEntries += other.skippedEntries
        accepted += other.accepted
        exchanges.formUnion(other.exchanges)
        context += other.context
    }

    /// With the secrets taken out of each finding, and then tidied. Nothing else may be printed.
    package func masked() -> Report {
        guard findings.contains(where: { !$0.disclosure.isMasked }) else { return self }
        var report: Report = self
        report.findings = FindingFinisher(policy: policy, context: context).masked(findings)
        return report.tidied()
    }

    /// Puts the findings in a stable order, each once. A part of a contract that stopped a check needs no warning too.
    /// - Parameter bySubject: keeps findings that read alike but are different faults, as a baseline must count them.
    package func tidied(bySubject: Bool = false) -> Report {
        let stoppers: Set<Location?> = Set(findings.lazy.filter(\.isFatal).map(\.location))
        // A finding is large, so only these keys are moved about.
        let keys: [SortKey] = findings.enumerated().compactMap { position, finding in
            finding.rule == .brokenContractPart && stoppers.contains(finding.location)
                ? nil : SortKey(finding, at: position)
        }
        var report: Report = self
        report.findings = []
        for key in keys.sorted(by: SortKey.precedes) {
            let finding: Finding = findings[key.position]
            let last: Finding? = report.findings.last
            let isRepeat: Bool = last?.readsLike(finding) == true && (!bySubject || last?.subject == finding.subject)
            if !isRepeat || (finding.severity == .error && last?.severity != .error) { report.findings.append(finding) }
        }
        return report
    }
}

private struct SortKey {
    let position: Int
    private let path: String
    private let offset: Int
    private let message: String
    private let subject: String

    init(_ finding: Finding, at position: Int) {
        self.position = position
        path = finding.location?.path ?? ""
        offset = finding.location?.offset ?? 0
        message = finding.message
        subject = finding.subject ?? ""
    }

    static func precedes(_ left: SortKey, _ right: SortKey) -> Bool {
        (left.path, left.offset, left.message, left.subject) < (right.path, right.offset, right.message, right.subject)
    }
}

extension Finding {
    func readsLike(_ other: Finding) -> Bool {
        location == other.location && message == other.message && pointer == other.pointer
    }
}

import StubwrightContract
import StubwrightDocument

extension Project {
    package var baselinePath: String { configuration.baseline ?? path(Baseline.fileName) }

    /// The severities for findings in this file.
    package func rules(at path: String?) -> RuleSettings {
        guard let path, !configuration.overrides.isEmpty else { return configuration.rules }
        var settings: RuleSettings = configuration.rules
        for position in overridePatterns.set.positions(matching: system.absolute(path)) {
            settings.severities.merge(overridePatterns.rules[position].severities) { $1 }
        }
        return settings
    }

    /// Gives findings their configured severities and their order, drops those that the baseline accepts, and masks the
    /// rest. A faulty key is reported, used or not. With the selection that was checked, so are stale baseline entries.
    package func finish(_ report: Report, of selection: Selection? = nil) -> Report {
        var finished: Report = report
        finished.findings = graded(report.findings) + keyring.faults
        guard !baseline.counts.isEmpty else { return finished.masked() }
        finished = finished.tidied(bySubject: true)
        let match: BaselineMatch = match(finished.findings, with: baseline)
        let stale: [Baseline.Key] = selection.map { staleEntries(of: baseline, match, in: report, of: $0) } ?? []
        let kept: [Finding] = finished.findings.enumerated().filter { !match.isAccepted(at: $0.offset) }.map {
            _, finding in
            let isRefused: Bool = key(for: finding).map { match.refused.contains($0.group) } ?? false
            return isRefused ? explainingRefusal(of: finding) : finding
        }
        finished.accepted += finished.findings.count - kept.count
        finished.findings =
            kept
            + graded(
                stale.map { key in
                    Finding(
                        .staleBaseline, "\(key.file) no longer has this \(key.rule.rawValue) finding",
                        at: baseline.locations[key],
                        notes: [Note("`stubwright baseline --prune` removes such entries")],
                        cause: "")
                })
        return finished.masked()
    }

    /// The findings with the severities of their files, without those that are off.
    func graded(_ findings: [Finding]) -> [Finding] { FindingFinisher.graded(findings, rules: rules(at:)) }
}

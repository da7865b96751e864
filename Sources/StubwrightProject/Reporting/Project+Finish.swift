import StubwrightContract
import StubwrightDocument

extension Project {
    package var baselinePath: String { configuration.baseline ?? path(Baseline.fileName) }

    /// The severities for findings in this file.
    package func rules(at path: String?) -> RuleSettings {
        guard let path, !configuration.overrides.isEmpty else { return configuration.rules }
        var settings: RuleSettings = configuration.rules
        for (globs, rules) in configuration.overrides
        where globs.contains(where: { $0.matches(Path.join(system.workingDirectory, path)) }) {
            settings.severities.merge(rules.severities) { $1 }
        }
        return settings
    }

    /// Gives findings their configured severities and their order, drops those that the baseline accepts, and masks the
    /// rest. A faulty key is reported, used or not. With the selection that was checked, so are stale baseline entries.
    package func finish(_ report: Report, of selection: Selection? = nil) -> Report {
        var finished: Report = report
        finished.findings = graded(report.findings) + keyring.faults
        guard !baseline.counts.isEmpty else { return finished.masked() }
        finished = finished.tidied()
        let keys: [Baseline.Key?] = finished.findings.map { baselineKey(for: $0).map(baseline.entry(for:)) }
        let counts: [Baseline.Key: Int] = Dictionary(keys.compactMap { $0.map { ($0, 1) } }, uniquingKeysWith: +)
        let stale: [Baseline.Key] = selection.map { staleEntries(counts, in: report, of: $0) } ?? []
        // Where there are more than were accepted, nothing tells which are new.
        let kept: [Finding] = zip(finished.findings, keys).filter { _, key in
            key.map { counts[$0, default: 0] > baseline.counts[$0, default: 0] } ?? true
        }.map(\.0)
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

    /// Nil for a finding that no baseline accepts.
    func baselineKey(for finding: Finding) -> Baseline.Key? {
        guard finding.rule.canBeAccepted, let path = finding.location?.path else { return nil }
        let file: String = Path.relative(
            Path.join(system.workingDirectory, path), to: Path.join(system.workingDirectory, configuration.root))
        return Baseline.Key(file: file, rule: finding.rule, pointer: finding.pointer)
    }

    /// The entries whose finding this run would have made, if it were still there.
    func staleEntries(_ found: [Baseline.Key: Int], in report: Report, of selection: Selection) -> [Baseline.Key] {
        guard selection.extent != .part, !report.findings.contains(where: \.isFatal), keyring.faults.isEmpty else {
            return []
        }
        let obstacles: [Rule] = [.syntax, .comment, .trailingComma, .notDecrypted]
        let obscured: Set<String> = Set(
            report.findings.filter { obstacles.contains($0.rule) }.compactMap(\.location).map {
                system.canonical($0.path)
            })
        let checked: Set<String> = Set(
            selection.extent == .files ? selection.fixtures.map { system.canonical($0.path) } : [])
        return baseline.counts.keys.filter { key in
            guard found[key] == nil, key.rule != .format || validation.assertsFormats else { return false }
            let file: String = path(key.file)
            guard !obscured.contains(file) else { return false }
            guard key.rule.isOnlyLinted else { return selection.extent == .project || checked.contains(file) }
            return selection.lintedPaths.contains(file)
                || (selection.extent == .project && (system.kind(of: file) == nil || isIgnored(file)))
        }
    }
}

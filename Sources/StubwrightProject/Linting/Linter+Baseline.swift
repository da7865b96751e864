import StubwrightDocument

extension Linter {
    package struct Recording: Sendable {
        package let path: String
        /// Nil if nothing was written, because something could not be checked.
        package let baseline: Baseline?
        /// The findings that the baseline does not accept.
        package let rest: Report

        package var secrets: Int { baseline?.counts.filter { $0.key.rule == .secret }.values.reduce(0, +) ?? 0 }
    }

    /// Saves the project's findings as its baseline. Pruning only takes entries out, and so accepts nothing new.
    package func recordBaseline(pruning: Bool) throws(Finding) -> Recording {
        let (selection, files): (Selection, [LintedFile]) = plan()
        let raw: Report = findings(for: selection, files)
        var rest: Report = raw
        rest.findings = project.graded(raw.findings) + project.keyring.faults
        // Pruning writes no new pointer, and has to match the old ones as a check does.
        rest = pruning ? rest.tidied() : rest.masked()
        guard !rest.findings.contains(where: \.isFatal) else {
            rest.findings.removeAll { !$0.isFatal }
            return Recording(path: project.baselinePath, baseline: nil, rest: rest)
        }
        var baseline = Baseline()
        for case let key? in rest.findings.map(project.baselineKey) {
            baseline.counts[pruning ? project.baseline.entry(for: key) : key, default: 0] += 1
        }
        rest.findings.removeAll { project.baselineKey(for: $0) != nil }
        if pruning {
            let found: [Baseline.Key: Int] = baseline.counts
            baseline.counts = project.baseline.counts
            for (key, count) in baseline.counts { baseline.counts[key] = min(count, found[key] ?? count) }
            for key in project.staleEntries(found, in: raw, of: selection) { baseline.counts[key] = nil }
        }
        try Disk().save(Array(baseline.text.utf8), to: project.baselinePath)
        return Recording(path: project.baselinePath, baseline: baseline, rest: rest)
    }
}

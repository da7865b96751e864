import StubwrightContract
import StubwrightDocument

extension Linter {
    /// What `baseline` would write.
    package struct Recording: Sendable {
        package let path: String
        /// Nil if there is nothing to write, because something could not be checked.
        package let result: (baseline: Baseline, file: NewFile)?
        /// The findings that no baseline accepts.
        package let rest: Report
    }

    /// The project's findings as its baseline. Pruning keeps only what the present one accepts, and so nothing new.
    package func planBaseline(pruning: Bool) throws(Finding) -> Recording {
        let path: String = project.baselinePath
        let old: Source? = project.system.existingFile(at: path)
        if let reason = old.flatMap(Baseline.reason(toKeep:)) { throw .unwritable(path, reason) }
        var previous = Baseline()
        if pruning, let old { previous = try Baseline(old) }

        let (selection, files): (Selection, [LintedFile]) = plan()
        let raw: Report = findings(for: selection, files)
        var rest: Report = raw
        rest.findings = project.graded(raw.findings) + project.keyring.faults
        let found: [Finding] = rest.tidied(bySubject: true).findings
        let shown: [Finding] = FindingFinisher(policy: raw.policy, context: raw.context).masked(found)
        guard !shown.contains(where: \.isFatal) else {
            rest.findings = shown.filter(\.isFatal)
            return Recording(path: path, result: nil, rest: rest.tidied())
        }

        let match: BaselineMatch = project.match(found, with: previous)
        var baseline = Baseline()
        rest.findings = []
        for (index, finding) in found.enumerated() {
            guard let entry = project.baselineKey(for: finding)?.entry(for: finding, shownAs: shown[index]) else {
                rest.findings.append(project.explainingRefusal(of: shown[index]))
                continue
            }
            if !pruning || match.isAccepted(at: index) { baseline.add(entry) }
        }
        let stale: Set<Baseline.Key> = Set(project.staleEntries(of: previous, match, in: raw, of: selection))
        for (entry, count) in previous.counts where !stale.contains(entry) && !match.refused.contains(entry.group) {
            // An entry stays if this run could not see its fault, or saw it too often. One of version 1 then cannot say
            // which fault it meant, and never can through a mask.
            let isUnseen: Bool = match.found[entry] == nil
            let stays: Bool =
                previous.version > 1 ? isUnseen || match.found[entry, default: 0] > count : isUnseen && !entry.hasMask
            if stays { baseline.add(entry, count: count) }
        }
        return Recording(
            path: path, result: (baseline, NewFile(path, baseline.bytes(replacing: old), replacing: old)),
            rest: rest.tidied())
    }
}

import StubwrightDocument

/// Which entry of a baseline each finding of a run falls under.
struct BaselineMatch {
    fileprivate let baseline: Baseline
    fileprivate var entries: [Baseline.Key?] = []
    /// How many findings fall under each entry.
    fileprivate(set) var found: [Baseline.Key: Int] = [:]
    /// The groups whose entries count for nothing, since they would accept a file that was not checked.
    fileprivate(set) var refused: Set<Baseline.Key> = []

    /// Where an entry has more findings than it accepts, nothing tells which are new.
    func isAccepted(at index: Int) -> Bool {
        entries[index].map { found[$0, default: 0] <= baseline.counts[$0, default: 0] } ?? false
    }
}

extension Project {
    /// The findings must be tidied by subject, and not masked.
    func match(_ findings: [Finding], with baseline: Baseline) -> BaselineMatch {
        var match = BaselineMatch(baseline: baseline)
        for (index, finding) in findings.enumerated() {
            let entry: Baseline.Key? = baselineKey(for: finding).flatMap(baseline.entry(for:))
            // Version 1 counted the findings as a report lists them.
            let isCounted: Bool =
                baseline.version == 1 && index > 0 && match.entries[index - 1] == entry
                && finding.readsLike(findings[index - 1])
            match.entries.append(entry)
            if let entry, !isCounted { match.found[entry, default: 0] += 1 }
            if leavesFileUnchecked(finding), let group = key(for: finding)?.group, baseline.groups.contains(group) {
                match.refused.insert(group)
            }
        }
        return match
    }

    /// Whether repeated findings in a file may be only counted: neither the report nor the baseline needs each of them.
    func mayCountRepeats(in path: String) -> Bool {
        countsRepeats && (baseline.files.isEmpty || !baseline.files.contains(baselineName(of: path)))
    }

    /// Nil for a finding that no baseline accepts.
    func baselineKey(for finding: Finding) -> Baseline.Key? {
        canAccept(finding) ? key(for: finding) : nil
    }

    func canAccept(_ finding: Finding) -> Bool {
        finding.location != nil && finding.rule.canBeAccepted && !leavesFileUnchecked(finding)
    }

    func key(for finding: Finding) -> Baseline.Key? {
        guard let path = finding.location?.path else { return nil }
        return Baseline.Key(
            file: baselineName(of: path), rule: finding.rule, pointer: finding.pointer, subject: finding.subject)
    }

    private func baselineName(of path: String) -> String {
        Path.relative(system.absolute(path), to: system.absolute(configuration.root))
    }

    /// Whether the finding kept a file from being held to a schema, so that accepting it would pass any content.
    private func leavesFileUnchecked(_ finding: Finding) -> Bool {
        switch finding.rule {
        case .syntax, .comment, .trailingComma, .unboundFixture: true
        // One call of a capture, or one part of a body, has a place in its file, and the rest of that file is checked.
        case .unknownOperation, .undeclaredStatus, .undeclaredMediaType, .unexpectedBody:
            finding.location?.source == nil || finding.location?.path == configuration.path
        default: false
        }
    }

    /// With the way out, if the finding is one that a user may have expected a baseline to accept.
    func explainingRefusal(of finding: Finding) -> Finding {
        guard leavesFileUnchecked(finding) else { return finding }
        let way: String =
            switch finding.rule {
            case _
            where finding.location?.source != nil && Path.fileExtension(of: finding.location?.path ?? "") == "har":
                "mend or remove that entry, or list the file under `ignore`"
            case .comment, .trailingComma: "run `stubwright lint --fix`, or mark it as invalid"
            case .syntax: "mend it, mark it as invalid, or list it under `ignore`"
            case .unboundFixture, .unknownOperation: "bind it to an operation, or list it under `ignore`"
            default: "declare its body in the contract or an overlay, or list it under `ignore`"
            }
        return finding.noting(Note("a baseline cannot accept a file that was not held to a schema; \(way)"))
    }

    /// The entries whose finding this run would have made, if it were still there.
    func staleEntries(of baseline: Baseline, _ match: BaselineMatch, in report: Report, of selection: Selection)
        -> [Baseline.Key]
    {
        guard selection.extent != .part, !report.findings.contains(where: \.isFatal), keyring.faults.isEmpty else {
            return []
        }
        let obscured: Set<String> = Set(
            report.findings.filter { $0.rule == .notDecrypted || leavesFileUnchecked($0) }.compactMap(\.location).map {
                system.canonical($0.path)
            })
        let checked: Set<String> = Set(
            selection.extent == .files ? selection.fixtures.map { system.canonical($0.path) } : [])
        return baseline.counts.keys.filter { key in
            guard match.found[key] == nil, key.rule != .format || validation.assertsFormats else { return false }
            let file: String = path(key.file)
            guard !obscured.contains(file) else { return false }
            guard key.rule.isOnlyLinted else { return selection.extent == .project || checked.contains(file) }
            return selection.lintedPaths.contains(file)
                || (selection.extent == .project && (system.kind(of: file) == nil || isIgnored(file)))
        }
    }
}

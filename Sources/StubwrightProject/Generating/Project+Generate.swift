import StubwrightCodegen
import StubwrightContract
import StubwrightDocument

/// What one output should hold.
package struct Generation: Sendable {
    /// Nil where a finding is an error.
    package let text: String?
    package let report: Report
    /// Whether fixtures failed in a way that a baseline can accept.
    package var needsBaseline: Bool = false
    /// The operations whose fixtures got no stub, since the contract's `operations` lacks them.
    package var leftOut: [APIOperation] = []
}

extension Project {
    /// Checks the fixtures that would become stubs, and makes the text only if they pass. Writes nothing.
    /// `fixtures` are by contract, and `faults` are what kept other files from being bound.
    func generate(_ output: StubOutput, from fixtures: [String: [Fixture]], faults: [Finding]) -> Generation {
        var report = Report()
        do {
            let job = try StubJob(output, in: self, fixtures: fixtures)
            let previous: GeneratedFile? = try generatedFile(at: output.path)
            let folder: String = system.absolute(path("fixtures/\(job.entry.name)"))
            // A file that is bound to nothing, or a pattern that matches none, may be a stub that has gone missing.
            let losses: [Finding] = faults.filter { finding in
                let place: String = system.absolute(finding.location?.path ?? "")
                guard finding.rule != .nothingChecked else { return finding.isFatal }
                return finding.rule == .configuration || Path.isInside(place, folder)
            }
            // The verdicts of tests will rest on these, and a test is no place to hear of them.
            report = check(Selection(fixtures: job.fixtures, findings: losses + (try job.slips())))
            report.contracts = 1
            guard !report.findings.hasErrors else { return refusal(for: report) }
            let (text, findings): (String?, [Finding]) = job.render(replacing: previous)
            // What keeps a file from being made is an error, whatever the configured severities.
            report.findings += text == nil ? findings : graded(findings)
            return Generation(
                text: report.findings.hasErrors ? nil : text, report: report.masked(), leftOut: job.leftOut)
        } catch {
            report.findings.append(error)
            return Generation(text: nil, report: report)
        }
    }

    /// With the way out of each error: the baseline, or for one that no baseline accepts, a note of its own.
    private func refusal(for report: Report) -> Generation {
        var explained: Report = report
        explained.findings = report.findings.map { finding in
            let noted: Finding = explainingRefusal(of: finding)
            return finding.severity == .error && noted.notes.last != finding.notes.last ? noted : finding
        }
        let isAcceptable: Bool = report.findings.contains { $0.severity == .error && baselineKey(for: $0) != nil }
        return Generation(
            text: nil, report: explained, needsBaseline: isAcceptable && !report.findings.contains(where: \.isFatal))
    }

    /// Nil if the file has this text.
    package func staleness(of output: StubOutput, expecting text: String) -> Finding? {
        let advice = "; run `stubwright generate`"
        guard let file = try? system.read(output.path) else {
            return Finding(
                .staleStubs, "\(output.path) has not been generated\(advice)",
                at: output.location ?? Location(path: output.path))
        }
        guard let offset = GeneratedFile.firstDifference(of: file, from: text) else { return nil }
        // The line may show a fixture's secret, which only that fixture's schema could tell.
        return Finding(
            .staleStubs, "these stubs no longer match the contract and its fixtures\(advice)",
            at: file.location(at: offset)
        ).withoutExcerpt
    }

    /// Adds what is wrong with generated files to a finished report. They are not part of what a baseline can excuse.
    func comparing(_ outputs: [StubOutput], after report: Report) -> Report {
        guard !outputs.isEmpty else { return report }
        let fixtures: [String: [Fixture]] = findFixtures().byContract
        let failing: Set<String?> = Set(report.findings.filter { $0.severity == .error }.map(\.location?.path))
        let found: [[Finding]] = outputs.parallelMap { output in
            do throws(Finding) {
                let job = try StubJob(output, in: self, fixtures: fixtures)
                guard !output.isOptional || system.kind(of: output.path) != nil else { return [] }
                // A failing fixture is the cause, and `generate` would refuse it.
                guard output.isCommitted, !job.fixtures.contains(where: { failing.contains($0.path) }) else {
                    return []
                }
                let (text, findings): (String?, [Finding]) = job.render(replacing: try generatedFile(at: output.path))
                guard let text else { return findings.filter { $0.severity == .error } }
                return graded(staleness(of: output, expecting: text).map { [$0] } ?? [])
            } catch {
                return [error]
            }
        }
        var extended: Report = report
        extended.findings += found.joined()
        // A fault in the contract's `operations` has been found by its audit too.
        extended = extended.tidied()
        return extended.masked()
    }

    /// Nil if nothing is there yet.
    private func generatedFile(at path: String) throws(Finding) -> GeneratedFile? {
        guard let kind = system.kind(of: path) else { return nil }
        guard kind == .file, let file = GeneratedFile(try system.read(path)) else {
            throw Finding(
                .configuration, "stubwright did not write this, so it will not replace it; choose another output",
                at: Location(path: path))
        }
        return file
    }
}

import StubwrightContract
import StubwrightDocument

/// The part of a project that a command is about.
package struct Selection: Sendable {
    /// How much a run can say about baseline entries that it finds nothing for.
    enum Extent {
        /// A file may have been checked against only some of its bindings.
        case part
        case files
        case project
    }

    /// Looked over in full, with their examples.
    package var contracts: [ContractEntry] = []
    package var fixtures: [Fixture] = []
    /// Known before anything is read, such as a file that is bound to nothing.
    package var findings: [Finding] = []
    /// Generated files, which are compared with what they should hold.
    package var outputs: [StubOutput] = []
    var extent: Extent = .part
    /// The files that are held to the rules of hygiene too.
    var lintedPaths: Set<String> = []

    /// Each binding once, and for each fixture the position of its own among them.
    fileprivate var distinctBindings: (bindings: [Fixture.Binding], positions: [Int]) {
        var known: [Fixture.Binding: Int] = [:]
        var bindings: [Fixture.Binding] = []
        var positions: [Int] = []
        for fixture in fixtures {
            // Neighbours mostly have the same one, and comparing is quicker than hashing.
            if fixture.binding == bindings.last {
                positions.append(bindings.count - 1)
            } else if let position = known[fixture.binding] {
                positions.append(position)
            } else {
                known[fixture.binding] = bindings.count
                positions.append(bindings.count)
                bindings.append(fixture.binding)
            }
        }
        return (bindings, positions)
    }
}

extension Project {
    package func check(_ selection: Selection) -> Report {
        comparing(selection.outputs, after: finish(examine(selection), of: selection))
    }

    /// Checks contracts and fixtures on every core. One bad file never hides the rest. Severities are the defaults.
    func examine(_ selection: Selection) -> Report {
        let (bindings, positions): ([Fixture.Binding], [Int]) = selection.distinctBindings
        _ = contracts.filter { entry in bindings.contains { $0.contract == entry.name } }
            .parallelMap(as: "reading contracts") { (try? checker(for: $0)) != nil }
        let checks: [Result<PayloadCheck, Finding>] = bindings.map { binding in
            Result { () throws(Finding) -> PayloadCheck in try check(for: binding) }
        }
        // Contracts come first, since each takes longest.
        let audits: Int = selection.contracts.count
        let parts: [Report] = Array(0..<audits + positions.count).parallelMap(as: "checking files") { job in
            job < audits
                ? audit(selection.contracts[job])
                : check(selection.fixtures[job - audits], by: checks[positions[job - audits]])
        }
        var report = Report(findings: selection.findings)
        for part in parts { report.merge(part) }
        // A file with several bindings is still one file.
        var checked: Set<String> = []
        for (fixture, part) in zip(selection.fixtures, parts.dropFirst(audits))
        where fixture.binding.location != nil && !checked.insert(fixture.path).inserted {
            report.files -= part.files
        }
        report.findings.removeAll { isAboutFragment($0) }
        // The audit of a contract has all of its slips.
        for entry in contracts where !selection.contracts.contains(where: { $0.name == entry.name }) {
            let own: Set<Int> = Set(bindings.indices.filter { bindings[$0].contract == entry.name })
            guard !own.isEmpty, let contract = try? checker(for: entry).contract else { continue }
            let exchanges: [CheckedPart] = zip(positions, parts.dropFirst(audits)).filter { own.contains($0.0) }
                .flatMap(\.1.exchanges)
            report.findings += contract.slips(bearingOn: own.compactMap { try? checks[$0].get().part } + exchanges)
        }
        guard !report.findings.isEmpty else { return report }
        for (index, fixture) in selection.fixtures.enumerated() {
            if let own = parts[audits + index].findings.first?.disclosure.evidence, !own.isEmpty {
                report.context += own
            } else if case .success(let check) = checks[positions[index]] {
                // A fixture with no fault has not been kept, and is read again.
                report.context.append(
                    .values { [system] in (try? system.read(fixture.path)).map(check.evidence) ?? .withheld })
            }
        }
        return report
    }

    private func audit(_ entry: ContractEntry) -> Report {
        do {
            let checker: ContractChecker = try checker(for: entry)
            var report = Report()
            var listed: Set<APIOperation>?
            do throws(Finding) {
                listed = try listedOperations(of: entry, in: checker.contract)
            } catch {
                report.findings.append(error)
                listed = []
            }
            report.findings += checker.audit(examplesOf: listed)
            report.contracts = 1
            return report
        } catch {
            return Report(findings: [error])
        }
    }

    private func check(_ fixture: Fixture, by check: Result<PayloadCheck, Finding>) -> Report {
        do {
            let check: PayloadCheck = try check.get()
            let source: Source = try system.read(fixture.path)
            let report: Report = sparing(check, at: fixture.path).run(on: source)
            return fixture.isInvalid ? expectFailure(report, of: fixture, source) : report
        } catch {
            var finding: Finding = error
            if finding.location == nil {
                finding.location = Location(path: fixture.path)
                finding.cause = finding.message
            }
            return Report(findings: [finding])
        }
    }

    /// A file in `contracts` that is no description is in order if another contract refers to it.
    package func isAboutFragment(_ finding: Finding) -> Bool {
        guard finding.rule == .invalidContract, finding.pointer == "", let path = finding.location?.path,
            contracts.contains(where: { $0.path == path && $0.location == nil })
        else { return false }
        return contracts.contains { $0.path != path && files(of: $0).contains(path) }
    }

    /// Every file that a contract is made of, spelled as `canonical` does.
    package func files(of entry: ContractEntry) -> [String] {
        let overlays: [String] = entry.overlays.map(\.path)
        guard let contract = try? checker(for: entry).contract else { return [entry.path] + overlays }
        return contract.allDocuments().map { system.canonical($0.source.path) } + overlays
    }
}

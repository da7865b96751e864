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
        for index in fixtures.indices {
            // Neighbours mostly have the same one, and comparing is quicker than hashing.
            if index > 0, fixtures[index].binding == fixtures[index - 1].binding {
                positions.append(positions[index - 1])
            } else if let position = known[fixtures[index].binding] {
                positions.append(position)
            } else {
                known[fixtures[index].binding] = bindings.count
                positions.append(bindings.count)
                bindings.append(fixtures[index].binding)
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
        let used: [ContractEntry] = Set(bindings.map(\.contract)).sorted().compactMap(entry(named:))
        _ = used.parallelMap(as: "reading contracts") { (try? checker(for: $0)) != nil }
        let checks: [Result<PayloadCheck, Finding>] = bindings.map { binding in
            Result { () throws(Finding) -> PayloadCheck in try check(for: binding) }
        }
        // A file with several bindings is still one file.
        var checked: Set<String> = []
        let laterBindings: [Int] = positions.indices.filter {
            bindings[positions[$0]].location != nil && !checked.insert(selection.fixtures[$0].path).inserted
        }
        // Only whole findings show which faults those bindings have in common.
        let sharedPaths: Set<String> = Set(laterBindings.map { selection.fixtures[$0].path })
        let countingChecks: [Result<PayloadCheck, Finding>] = checks.map { $0.map(\.countingRepeats) }
        // Contracts come first, since each takes longest.
        let audits: Int = selection.contracts.count
        let parts: [Report] = Array(0..<audits + positions.count).parallelMap(as: "checking files") { job in
            guard job >= audits else { return audit(selection.contracts[job]) }
            let (path, position): (String, Int) = (selection.fixtures[job - audits].path, positions[job - audits])
            let counts: Bool = mayCountRepeats(in: path) && !sharedPaths.contains(path)
            return check(selection.fixtures[job - audits], by: counts ? countingChecks[position] : checks[position])
        }
        var report = Report(findings: selection.findings)
        for part in parts { report.merge(part) }
        for index in laterBindings { report.files -= parts[audits + index].files }
        report.findings.removeAll { isAboutFragment($0) }
        // The audit of a contract has all of its slips.
        let audited: Set<String> = Set(selection.contracts.map(\.name))
        let unaudited: [ContractEntry] = used.filter { !audited.contains($0.name) }
        if !unaudited.isEmpty {
            var reached: [String: [CheckedPart]] = [:]
            for (binding, check) in zip(bindings, checks) {
                if let part = try? check.get().part { reached[binding.contract, default: []].append(part) }
            }
            for (position, part) in zip(positions, parts.dropFirst(audits)) where !part.exchanges.isEmpty {
                reached[bindings[position].contract, default: []] += part.exchanges
            }
            for entry in unaudited {
                report.findings +=
                    (try? checker(for: entry))?.contract.slips(bearingOn: reached[entry.name] ?? []) ?? []
            }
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
            let report: Report = check.run(on: source)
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
            let entry = entry(at: path), entry.location == nil
        else { return false }
        return referredFiles.cached { Set(contracts.flatMap { own in files(of: own).filter { $0 != own.path } }) }
            .contains(path)
    }

    /// Every file that a contract is made of, spelled as `canonical` does.
    package func files(of entry: ContractEntry) -> [String] {
        let overlays: [String] = entry.overlays.map(\.path)
        guard let contract = try? checker(for: entry).contract else { return [entry.path] + overlays }
        return contract.allDocuments().map { system.canonical($0.source.path) } + overlays
    }
}

import StubwrightContract
import StubwrightDiff
import StubwrightDocument

/// What `diff` found.
package struct Comparison: Sendable {
    package var report: Report = Report()
    package var harmless: [ContractDiff.HarmlessChange] = []
    /// How many operations were compared.
    package var operations: Int = 0
}

extension Project {
    /// Each of the two is a contract's name, a path, or `REVISION:` and either.
    package func diff(old: String, new: String, options: ProjectOptions) throws(Finding) -> Comparison {
        let versions: [ContractVersion] = try [old, new].parallelMap(fromCount: 2) { name in
            Result { () throws(Finding) -> ContractVersion in
                try ContractVersion(named: name, in: self, options: options)
            }
        }.map { result throws(Finding) in try result.get() }
        var comparison = Comparison()
        compare(versions[0], versions[1], called: nil, into: &comparison)
        if comparison.operations == 0, comparison.report.findings.isEmpty {
            let location: Location = versions[0].labeller(versions[0].contract.root.location)
            comparison.report.findings = [
                Finding(.nothingChecked, "the old version has no operation to compare", at: location)
            ]
        }
        return finished(comparison)
    }

    /// Each of the project's contracts, against what it was at a revision.
    package func diff(base revision: String, options: ProjectOptions) throws(Finding) -> Comparison {
        let files = try GitFiles(revision: revision)
        let past: Project = try ContractVersion.project(in: files, revision: revision, options: options)
        var comparison = Comparison()
        comparison.report.findings =
            problems.filter(\.isFatal) + past.problems.filter(\.isFatal).map { $0.moving { $0.at(revision) } }
        if past.contracts.isEmpty {
            let message = "there is no contract to compare: the project has none at \(revision.printable)"
            comparison.report.findings.append(
                Finding(
                    .nothingChecked, message, at: nil,
                    notes: [Note("if it has moved, name both versions: stubwright diff REVISION:OLD_PATH NEW_PATH")]))
        }
        let unmatched: [ContractEntry] = contracts.filter {
            past.entry(named: $0.name) == nil && past.entry(at: $0.path) == nil
        }
        for former in past.contracts {
            let namesake: ContractEntry? =
                self.entry(named: former.name) ?? self.entry(at: former.path)
            // The one contract that is new stands for the one that is gone.
            let isRenamed: Bool = unmatched.count == 1 && contracts.count == past.contracts.count
            guard let entry = namesake ?? (isRenamed ? unmatched.first : nil) else {
                let message = "the contract \(former.name.quoted) is gone, with all its operations"
                comparison.report.findings.append(
                    Finding(.removedOperation, message, at: Location(path: former.path).at(revision)))
                continue
            }
            do throws(Finding) {
                guard Path.isInside(system.absolute(former.path), files.top) else {
                    throw Finding(
                        .unreadable, "it lies outside the repository, so git has no earlier version of it",
                        at: Location(path: former.path))
                }
                let old = try ContractVersion(former, of: past, revision: revision)
                let new = try ContractVersion(entry, of: self)
                compare(old, new, called: try called(by: entry, old.contract, new.contract), into: &comparison)
            } catch {
                comparison.report.findings.append(error)
            }
        }
        return finished(comparison)
    }

    /// The operations that the entry lists, in whichever version has them. Nil where it has no list.
    private func called(by entry: ContractEntry, _ old: Contract, _ new: Contract) throws(Finding) -> Set<APIOperation>?
    {
        guard !entry.operations.isEmpty else { return nil }
        let known: [APIOperation] = entry.operations.flatMap { mention in
            [old, new].compactMap { $0.operation(ifNamed: mention.name) }
        }
        let others: [StubOutput.Mention] = entry.operations.filter { old.operation(ifNamed: $0.name) == nil }
        return Set(known + (try new.operations(named: others)))
    }

    private func compare(
        _ old: ContractVersion, _ new: ContractVersion, called: Set<APIOperation>?, into comparison: inout Comparison
    ) {
        let diff = ContractDiff(
            old: old.contract, new: new.contract, called: called, assertsFormats: validation.assertsFormats)
        comparison.operations += diff.operations
        guard !diff.findings.isEmpty || !diff.harmless.isEmpty else { return }
        let labellers: [(Location) -> Location] = [old.labeller, new.labeller]
        let label: (Location) -> Location = { location in
            labellers.map { $0(location) }.first { $0.path != location.path } ?? location
        }
        comparison.report.findings += diff.findings.map { $0.moving(label) }
        comparison.harmless += diff.harmless.map { change in
            var labelled: ContractDiff.HarmlessChange = change
            labelled.location = label(change.location)
            return labelled
        }
    }

    private func finished(_ comparison: Comparison) -> Comparison {
        var finished: Comparison = comparison
        finished.report.findings = graded(comparison.report.findings)
        finished.report = finished.report.masked()

        return finished
    }
}

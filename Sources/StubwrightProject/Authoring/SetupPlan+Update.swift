import StubwrightContract
import StubwrightDocument

extension SetupPlan {
    /// For `init --update`: the configuration with entries for the files that it does not account for, and with their
    /// operations in its lists. Where there is no configuration yet, this is plain `init`.
    /// `given` are the only contracts to bind to, and `folders` the only places to look in.
    package static func updating(in system: any FileSystem, contracts given: [String], folders: [String])
        throws(Finding) -> SetupPlan
    {
        var options = ProjectOptions()
        options.usesBaseline = false
        let project = try Project(system: system, options: options)
        guard let path = project.configuration.path else {
            return try SetupPlan(in: system, contracts: given, folders: folders, isForced: false)
        }
        guard project.configuration.root == "." else {
            throw Finding(.usage, "run this in the folder of \(path), where the project's paths start", at: nil)
        }
        let old: Source = try system.read(path)
        guard !old.isBlank, !holdsOnlyAdvice(old.text) else {
            return try SetupPlan(in: system, contracts: given, folders: folders, isForced: true)
        }
        let catalog: FixtureCatalog = project.findFixtures()
        let contracts: [(entry: ContractEntry, checker: ContractChecker)] = try project.contractsToUpdate(given)
        var listed: Set<APIOperation> = []
        for (entry, checker) in contracts {
            listed.formUnion(try project.listedOperations(of: entry, in: checker.contract) ?? [])
        }
        let scope = try SearchScope(folders, in: system)
        let survey = ProjectSurvey(system)
        let new: [String] = project.unaccounted(among: survey.payloads.filter(scope.includes), catalog: catalog)
        let plan = BindingPlan(
            new,
            captures: project.unaccounted(among: survey.captures.filter(scope.includes), catalog: catalog),
            checkers: contracts.map(\.checker), existing: catalog.fixtures, called: listed, in: system,
            isFixtureLike: scope.isFixtureLike)

        var edit = try ConfigurationEdit(old)
        try edit.append(
            plan.bound.flatMap(ConfigurationText.entries),
            comments: Array(ConfigurationText.comments(on: plan).joined()),
            to: ["fixtures"])
        for (entry, _) in contracts where !entry.operations.isEmpty {
            let missing: [APIOperation] = plan.newOperations(of: entry.name).filter { !listed.contains($0) }
            try edit.append(
                missing.map { ConfigurationText.scalar($0.title) }, to: ["contracts", entry.name, "operations"])
        }
        let outputs: [String] =
            plan.bound.isEmpty ? [] : project.configuration.outputs.filter(\.isCommitted).map(\.path)
        var lines: [String] =
            plan.total == 0
            ? ["There is no new file."] : plan.summary(of: plan.total.counted("new file"), outputs: outputs)
        // Named by their text, since the edit moves their lines.
        let dead: [Finding] = catalog.findings.filter { $0.rule == .configuration && $0.severity == .error }
        if !dead.isEmpty {
            if plan.total > 0 { lines.removeLast() }
            lines += dead.map { "In \(path), \($0.message).".printable }
            lines.append(
                "Next, remove or correct \(dead.count == 1 ? "that entry" : "those entries"), and run `stubwright check`."
            )
        }
        return SetupPlan(
            files: [NewFile(path, edit.savedBytes, replacing: old)], findings: survey.findings,
            summary: lines.joined(separator: "\n"))
    }
}

extension Project {
    fileprivate func contractsToUpdate(_ names: [String]) throws(Finding) -> [(
        entry: ContractEntry, checker: ContractChecker
    )] {
        var chosen: [(entry: ContractEntry, checker: ContractChecker)] = []
        let advice = "under `contracts` in \(configuration.path ?? Configuration.fileName)"
        for entry in names.isEmpty ? contracts : try names.map(contract(named:)) {
            guard owns(entry) else { throw Finding(.usage, "list \(entry.path) \(advice) first", at: nil) }
            do {
                chosen.append((entry, try checker(for: entry)))
            } catch {
                guard isAboutFragment(error) else { throw error }
            }
        }
        guard !chosen.isEmpty else {
            throw Finding(.usage, "there is no contract to bind files to; list one \(advice)", at: nil)
        }
        return chosen
    }
}

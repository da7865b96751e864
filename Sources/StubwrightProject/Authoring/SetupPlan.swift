import StubwrightContract
import StubwrightDocument
import StubwrightSchema
import StubwrightYAML

/// What `init` would write in the working directory, and what it has to say about it.
package struct SetupPlan {
    package let files: [NewFile]
    package let findings: [Finding]
    package let summary: String

    fileprivate static let advice: String =
        "There is no contract here yet. Make one, and then run `stubwright init` again:"

    /// Whether a configuration holds nothing but the advice to make a contract.
    static func holdsOnlyAdvice(_ text: String) -> Bool {
        text.hasPrefix(ConfigurationText.heading + "# \(advice)\n")
            && text.split(atEach: "\n").dropFirst(2).allSatisfy {
                ["", "#", "# Found:"].contains($0) || $0.hasPrefix("#   ")
            }
    }
}

extension SetupPlan {
    /// With `given` contracts, no other is looked for. With `folders`, fixtures are looked for only there.
    /// `isForced` lets it replace a configuration, and nothing else.
    package init(in system: any FileSystem, contracts given: [String], folders: [String], isForced: Bool)
        throws(Finding)
    {
        let setup = try FirstSetup(
            in: system, contracts: given, scope: SearchScope(folders, in: system), isForced: isForced)
        self.init(files: setup.files, findings: setup.findings, summary: setup.summary)
    }
}

/// Writes a configuration from nothing.
private struct FirstSetup {
    private(set) var files: [NewFile] = []
    private(set) var findings: [Finding] = []
    private(set) var summary: String = ""

    private let system: any FileSystem
    private let isForced: Bool
    /// The configuration's name, and what it holds at the start.
    private let path: String
    private let old: Source?
    private var entries: [ContractEntry] = []
    private var names: Set<String> = []
    private var contracts: [Contract] = []
    /// Every file that a contract is made of.
    private var parts: Set<String> = []

    init(in system: any FileSystem, contracts given: [String], scope: SearchScope, isForced: Bool) throws(Finding) {
        self.system = system
        self.isForced = isForced
        path = ProjectFolder(".", in: system).configurationPaths.first ?? Configuration.fileName
        old = system.existingFile(at: path)
        let survey = ProjectSurvey(system)
        findings = survey.findings
        for path in given.isEmpty ? survey.contracts : given.map({ system.canonical($0) }) {
            do {
                try add(contractAt: path)
            } catch {
                guard given.isEmpty else { throw error }
                findings.append(
                    error.with(severity: .warning).noting(Note("this contract is left out of the configuration")))
            }
        }
        let payloads: [String] = survey.payloads.filter { !parts.contains($0) && $0 != Baseline.fileName }
        let samples: [String] = payloads.filter {
            scope.includes($0) && (scope.isFixtureLike($0) || Path.folder(of: $0) == ".")
        }
        if !entries.isEmpty {
            bind(payloads, survey: survey, scope: scope)
        } else if let broken = survey.contracts.first {
            let cause: Finding =
                findings.first { $0.location?.path == broken }
                ?? Finding(.invalidContract, "it cannot be read", at: Location(path: broken))
            throw Finding(.invalidContract, cause.message, at: cause.location)
        } else if !samples.isEmpty || !survey.captures.isEmpty {
            advise(samples, captures: survey.captures)
        } else {
            files = [configuration(Starter.configuration)] + Starter.files
            summary = "There was no contract here, so this is a starter to edit. `stubwright check` checks it."
        }
    }

    private mutating func add(contractAt path: String) throws(Finding) {
        let stem: String = Path.stem(of: path)
        let document: Document = try system.document(at: path)
        // In `contracts`, a file has its name already. Elsewhere, `openapi.yaml` says less than its title.
        var name: String = stem
        if path.hasPrefix("contracts/"), Path.folder(of: path) != "contracts",
            ["openapi", "swagger"].contains(stem.lowercased())
        {
            name = Path.name(of: Path.folder(of: path))
        } else if Path.folder(of: path) != "contracts",
            ["openapi", "swagger", "spec", "api"].contains(stem.lowercased())
        {
            let title: String = document.root["info"]?["title"]?.string?.lowercased().split(atEach: " ")[0] ?? ""
            if NewFile.isPlainName(title) { name = title }
        }
        let free: String =
            (1...).lazy.map { $0 == 1 ? name : "\(name)\($0)" }.first { [names] in !names.contains($0) }
            ?? name
        let contract = try Contract(name: free, document: document, loader: ReferenceLoader(system))
        entries.append(ContractEntry(name: free, path: path))
        names.insert(free)
        contracts.append(contract)
        parts.formUnion(contract.allDocuments().map { system.canonical($0.source.path) })
    }

    private mutating func bind(_ payloads: [String], survey: ProjectSurvey, scope: SearchScope) {
        let inPlace: [Fixture] = payloads.compactMap(conventionalFixture)
        let placed: Set<String> = Set(inPlace.map(\.path))
        let plan = BindingPlan(
            payloads.filter { scope.includes($0) && !placed.contains($0) },
            captures: survey.captures.filter { scope.includes($0) && !$0.hasPrefix("fixtures/") },
            checkers: contracts.map { ContractChecker(contract: $0) }, existing: inPlace, in: system,
            isFixtureLike: scope.isFixtureLike)
        // A description that no fixture speaks for may be somebody else's.
        let used: [Contract] = contracts.filter { !plan.operations(of: $0.name).isEmpty }
        var placement = StubPlacement(swiftFiles: survey.swiftFiles, in: system)
        var paths: [String: [String]] = [:]
        for file in plan.bound {
            for name in Set(file.bindings.map(\.contract)) { paths[name, default: []].append(file.path) }
        }
        let outputs: [StubPlacement.Output] = (used.isEmpty ? contracts : used).map {
            placement.output(for: $0, fixtures: paths[$0.name] ?? [])
        }
        files = [
            configuration(
                ConfigurationText.whole(contracts: entries, overlays: survey.overlays, plan: plan, outputs: outputs))
        ]
        summary = plan.summary(
            of: "\(entries.count.counted("contract")) and \((plan.total + inPlace.count).counted("fixture"))",
            inPlace: inPlace.count, outputs: outputs.map(\.path)
        ).joined(separator: "\n")
    }

    /// Nil unless the file's place binds it.
    private func conventionalFixture(at path: String) -> Fixture? {
        let steps: [String] = path.split(atEach: "/")
        guard steps.count == 4, steps[0] == "fixtures", let name = FixtureName(steps[3]),
            names.contains(steps[1])
        else { return nil }
        let binding = Fixture.Binding(contract: steps[1], subject: .body(operation: steps[2], name.part))
        return Fixture(path: path, binding: binding, name: name.name, isInvalid: name.isInvalid)
    }

    private mutating func advise(_ payloads: [String], captures: [String]) {
        var lines: [String] = [SetupPlan.advice]
        if let first = payloads.first {
            lines.append("  stubwright infer \(first.shellWord) --operation \"GET /path\" --output contracts/api.yaml")
        }
        if let first = captures.first { lines.append("  stubwright import \(first.shellWord)") }
        summary = lines.map(\.printable).joined(separator: "\n")
        let listing: [String] = ["", "Found:"] + (payloads + captures).map { "  " + $0 }
        let comments: String = (lines + listing).map { "# \($0.printable)".trimmed + "\n" }.joined()
        files = [configuration(ConfigurationText.heading + comments)]
    }

    private func configuration(_ text: String) -> NewFile {
        var file = NewFile(path, Array(text.utf8))
        guard let old else { return file }
        // A damaged configuration is still one. What a link leads to may be any file, and so has to read as one.
        let isLink: Bool = Disk.realPath(path).map { system.canonical($0) } != path
        if DescriptionKind(of: old) != nil || (isLink && (try? Configuration.load(path: path, in: system)) == nil) {
            file.refusal = "this file is not a configuration, so not even --force replaces it"
        } else if isForced || SetupPlan.holdsOnlyAdvice(old.text) {
            file.replaced = old
        } else {
            file.refusal =
                "this file exists, so nothing was written; --update adds new files to it, and --force replaces it"
        }
        return file
    }
}

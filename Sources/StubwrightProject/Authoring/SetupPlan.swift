import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightSchema
import StubwrightYAML

/// What `init` would write in the working directory, and what it has to say about it.
package struct SetupPlan {
    package private(set) var files: [NewFile] = []
    package private(set) var findings: [Finding] = []
    package private(set) var summary: String = ""

    private static let advice: String = "There is no contract here yet. Make one, and then run `stubwright init` again:"

    private let system: any FileSystem
    private let isForced: Bool
    /// The configuration's name, and what it holds at the start.
    private let path: String
    private let old: Source?
    private var entries: [ContractEntry] = []
    private var contracts: [Contract] = []
    /// Every file that a contract is made of.
    private var parts: Set<String> = []

    /// With `given` contracts, no other is looked for. With `folders`, fixtures are looked for only there.
    /// `isForced` lets it replace a configuration, and nothing else.
    package init(in system: any FileSystem, contracts given: [String], folders: [String], isForced: Bool)
        throws(Finding)
    {
        self.system = system
        self.isForced = isForced
        path = ProjectFolder(".", in: system).configurationPaths.first ?? Configuration.fileName
        old = system.existingFile(at: path)
        let survey = ProjectSurvey(system)
        findings = survey.findings
        let scopes: [String] = folders.map { Path.join(system.workingDirectory, $0) }
        for (folder, scope) in zip(folders, scopes)
        where system.kind(of: scope) == nil || !Path.isInside(scope, system.workingDirectory) {
            throw Finding(.usage, "\(folder) is not a folder or file under the working directory", at: nil)
        }
        for path in given.isEmpty ? survey.contracts : given.map({ system.canonical($0) }) {
            do {
                try add(contractAt: path)
            } catch {
                guard given.isEmpty else { throw error }
                findings.append(
                    error.with(severity: .warning).noting(Note("this contract is left out of the configuration")))
            }
        }
        let payloads: [String] = survey.payloads.filter { path in
            !parts.contains(path) && !path.hasPrefix("contracts/")
                && (scopes.isEmpty || scopes.contains { Path.isInside(Path.join(system.workingDirectory, path), $0) })
        }
        let isFixtureLike: (String) -> Bool = { !scopes.isEmpty || ProjectSurvey.liesAmongFixtures($0) }
        if !entries.isEmpty {
            bind(payloads, survey: survey, isFixtureLike: isFixtureLike)
        } else if let broken = survey.contracts.first {
            let cause: Finding =
                findings.first { $0.location?.path == broken }
                ?? Finding(.invalidContract, "it cannot be read", at: Location(path: broken))
            throw Finding(.invalidContract, cause.message, at: cause.location)
        } else if payloads.contains(where: { isFixtureLike($0) || Path.folder(of: $0) == "." })
            || !survey.captures.isEmpty
        {
            advise(payloads.filter { isFixtureLike($0) || Path.folder(of: $0) == "." }, captures: survey.captures)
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
            (1...).lazy.map { $0 == 1 ? name : "\(name)\($0)" }.first { name in !entries.contains { $0.name == name } }
            ?? name
        let contract = try Contract(name: free, document: document, loader: ReferenceLoader(system))
        entries.append(ContractEntry(name: free, path: path))
        contracts.append(contract)
        parts.formUnion(contract.allDocuments().map { system.canonical($0.source.path) })
    }

    private mutating func bind(_ payloads: [String], survey: ProjectSurvey, isFixtureLike: (String) -> Bool) {
        let binder = Binder(contracts: contracts)
        var text = ConfigurationText(contracts: entries, overlays: survey.overlays)
        var conventional = 0
        for path in payloads {
            let steps: [String] = path.split(atEach: "/")
            if steps.count == 4, steps[0] == "fixtures", FixtureName(steps[3]) != nil,
                entries.contains(where: { $0.name == steps[1] })
            {
                conventional += 1
                continue
            }
            // A file with comments still has keys to go by, and `check` will say what is wrong with it.
            let root: Node? = try? Document.parse(commentedJSON: try system.text(at: path)).root
            let proposal: Binder.Proposal? = root.flatMap {
                binder.proposal(for: $0, name: Path.stem(of: path), folder: steps.dropLast().last ?? "")
            }
            if let proposal {
                text.add(path, proposal)
            } else if isFixtureLike(path) {
                text.add(unmatched: path, reason: root == nil ? "it is not JSON" : "no body in the contract is like it")
            }
        }
        for path in survey.captures where !path.hasPrefix("fixtures/") && isFixtureLike(path) {
            text.add(unmatched: path, reason: "it is a capture, which `stubwright import` turns into fixtures")
        }
        files = [configuration(text.text)]
        let counts: [(count: Int, what: String)] = [
            (text.bound.count, "bound"), (conventional, "already in place"), (text.doubtful.count, "doubtful"),
            (text.unmatched.count, "not matched"),
        ].filter { $0.0 > 0 }
        summary =
            "Found \(entries.count.counted("contract")) and \(counts.map(\.count).reduce(0, +).counted("fixture"))"
        summary += counts.isEmpty ? "." : ": \(counts.map { "\($0.count) \($0.what)" }.listed("and"))."
        if text.doubtful.count + text.unmatched.count > 0 {
            summary += "\nFiles that are not bound are listed in comments, and are not checked until you bind them."
        }
        summary += "\nNext, run `stubwright check`."
    }

    private mutating func advise(_ payloads: [String], captures: [String]) {
        var lines: [String] = [Self.advice]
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
        } else if isForced || Self.holdsOnlyAdvice(old.text) {
            file.replaced = old
        } else {
            file.refusal =
                "this file exists, so nothing was written; --dry-run shows what would replace it, and --force replaces it"
        }
        return file
    }

    /// Whether a configuration holds nothing but what `advise` wrote.
    private static func holdsOnlyAdvice(_ text: String) -> Bool {
        text.hasPrefix(ConfigurationText.heading + "# \(advice)\n")
            && text.split(atEach: "\n").dropFirst(2).allSatisfy {
                ["", "#", "# Found:"].contains($0) || $0.hasPrefix("#   ")
            }
    }
}

extension String {
    /// As one word of a shell command.
    fileprivate var shellWord: String {
        let isPlain: Bool = !hasPrefix("-") && utf8.allSatisfy { $0.isASCIIAlphanumeric || "/._-".utf8.contains($0) }
        return isPlain ? self : ("./" + self).shellQuoted
    }
}

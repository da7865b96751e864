import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

struct LintedFile: Sendable {
    let path: String
    var hygiene: Hygiene
}

/// Working out what the changed files affect.
extension Linter {
    /// An app's own code and resources. A `$ref` may lead to a file with any other extension.
    private static let appExtensions: Set<String> = [
        "swift", "h", "m", "mm", "c", "cpp", "md", "plist", "pbxproj", "xcconfig", "xcscheme", "resolved", "storyboard",
        "xib", "strings", "xcstrings", "png", "jpg", "pdf", "svg",
    ]

    private var system: any FileSystem { project.system }
    private var configuration: Configuration { project.configuration }

    func plan() -> (selection: Selection, files: [LintedFile]) {
        guard var changes else {
            let whole: Selection = project.select()
            return completing(whole, linting: whole.fixtures, in: system)
        }
        // With no project, a folder called `fixtures` is somebody else's, unless its contract has just been deleted.
        guard configuration.path != nil || !project.contracts.isEmpty || changes.contains(where: isContractByName)
        else { return (Selection(), []) }
        // Git's index lists the links to a changed file among its changes.
        if watched.isOnDisk, changes.contains(where: mayBeLinkedTo) { changes += project.aliases(of: changes) }
        let (present, deleted): ([String], [String]) = changes.reduce(into: ([], [])) { lists, path in
            if system.kind(of: path) == nil { lists.1.append(path) } else { lists.0.append(path) }
        }
        let view = NarrowedFileSystem(system, to: present)
        // A file of headers is bound through its body.
        let near: FixtureCatalog = project.findFixtures(
            in: NarrowedFileSystem(system, to: present + system.bodies(ofHeadersAmong: present)))
        let changed: [Fixture] = near.fixtures.filter { view.isChosen($0.path) }
        let gone: Set<String> = Set(deleted)
        func isTouched(_ path: String) -> Bool { view.isChosen(path) || gone.contains(system.canonical(path)) }

        var selection = Selection(fixtures: changed, extent: .files)
        selection.findings = (project.problems + near.findings).filter {
            $0.location.map { isTouched($0.path) } ?? true
        }
        // A faulty entry binds nothing, so the files that it matches would pass unseen.
        let faults: [Finding] = near.findings.filter { $0.rule == .configuration }
        if !faults.isEmpty, isInAnyEntry(present) { selection.findings += faults }
        let others: Set<String> = Set(changes).subtracting(changed.map(\.path))
        guard let contracts = affectedContracts(by: others, deleted: deleted, isTouched: isTouched)
        else {
            selection = project.select()
            selection.findings.removeAll { $0.rule == .nothingChecked && $0.location == nil }
            return completing(selection, linting: changed, in: view)
        }
        if !contracts.isEmpty || isInAnyEntry(deleted) {
            let whole: FixtureCatalog = project.findFixtures()
            let names: Set<String> = Set(contracts.map(\.name))
            let affected: Set<String> = Set(whole.fixtures.filter { names.contains($0.binding.contract) }.map(\.path))
            selection.contracts = contracts
            selection.fixtures = whole.fixtures.filter { affected.contains($0.path) || view.isChosen($0.path) }
            selection.findings += whole.findings.filter {
                $0.rule == .configuration || ($0.rule == .nothingChecked && $0.isFatal)
            }
        }
        return completing(selection, linting: changed, in: view)
    }

    /// Hygiene, and so mending, is only for the files that changed.
    private func completing(_ selection: Selection, linting fixtures: [Fixture], in view: any FileSystem) -> (
        Selection, [LintedFile]
    ) {
        let files: [LintedFile] = lintedFiles(fixtures, in: view)
        var completed: Selection = selection
        completed.lintedPaths = Set(files.map(\.path))
        return (completed, files)
    }

    /// Nil if the whole project is affected.
    private func affectedContracts(by others: Set<String>, deleted: [String], isTouched: (String) -> Bool)
        -> [ContractEntry]?
    {
        guard !others.isEmpty else { return [] }
        let settings: [String] =
            [configuration.path].compactMap { $0 } + configuration.keyFiles + [project.baselinePath]
        guard !settings.contains(where: isTouched), !deleted.contains(where: isContractByName),
            !deleted.contains(where: isConfigurationByName)
        else { return nil }
        // Learning a contract's parts means reading it, which a commit of source code alone should not wait for.
        let mayBePart: Bool = others.contains { path in
            !Self.appExtensions.contains(Path.fileExtension(of: path)) || system.kind(of: path) == .folder
        }
        let parts: [[String]] =
            mayBePart
            ? project.contracts.parallelMap { [project] in [$0.path] + project.files(of: $0) }
            : project.contracts.map { [$0.path] }
        guard !Set(watched.pathsRead).subtracting(parts.joined()).intersection(others).contains(where: isTouched)
        else { return nil }
        return zip(project.contracts, parts).filter { $1.contains(where: isTouched) }.map(\.0)
    }

    /// Finding the links to a file means listing every fixture, which a change to source code should not wait for.
    private func mayBeLinkedTo(_ path: String) -> Bool {
        let fileExtension: String = Path.fileExtension(of: path)
        return !Self.appExtensions.contains(fileExtension) || MediaType(fileExtension: fileExtension) != nil
    }

    private func isConfigurationByName(_ path: String) -> Bool {
        ProjectFolder.resemblesConfiguration(Path.name(of: path))
            && system.absolute(Path.folder(of: path)) == system.absolute(configuration.root)
    }

    private func isContractByName(_ path: String) -> Bool {
        Path.isYAMLOrJSON(path)
            && Path.isInside(system.absolute(path), system.absolute(project.path("contracts")))
    }

    private func isInAnyEntry(_ paths: [String]) -> Bool {
        guard !paths.isEmpty else { return false }
        let globs = GlobSet(configuration.fixtureGlobs)
        return paths.contains { globs.matches($0, in: system) }
    }

    /// The fixtures, each once, and whatever else lies in `fixtures`, where a stray private key is most at home.
    private func lintedFiles(_ fixtures: [Fixture], in view: any FileSystem) -> [LintedFile] {
        var files: [String: Hygiene] = [:]
        var policies: [String: SecretPolicy] = [:]
        for fixture in fixtures where files[fixture.path]?.content != .verbatim {
            var hygiene = Hygiene(fixture.content, layout: configuration.layout)
            if fixture.binding.subject == .exchanges || fixture.isHeaderFile {
                hygiene.policy = policies[fixture.binding.contract] ?? policy(of: fixture.binding.contract)
                policies[fixture.binding.contract] = hygiene.policy
            }
            files[fixture.path] = hygiene
        }
        let folders: [String] = project.fixtureFolders.flatMap { folder in
            project.name(ofFolder: folder) == "fixtures"
                ? [folder] : project.contracts.map { Path.join(folder, $0.name) }
        }
        for folder in folders where view.kind(of: folder) == .folder {
            let contents = FolderContents(of: folder, in: view)
            // An editor's backup holds the secrets that the fixture held.
            for found in contents.files.filter({ $0.kind == .file }).map(\.path) + contents.litter
            where files[found] == nil && !project.isIgnored(found) {
                let path: String = system.canonical(found)
                let holdsHeaders: Bool =
                    Path.name(of: path).lowercased().contains(substring: "." + HeaderFile.fileExtension)
                    && MediaType(fileExtension: Path.fileExtension(of: path)) == nil
                files[path] = files[path] ?? Hygiene(holdsHeaders ? .headers : .verbatim)
            }
        }
        for path in configuration.keyFiles + project.contracts.map(\.path) { files[path] = nil }
        return files.map { LintedFile(path: $0.key, hygiene: $0.value) }.sorted { $0.path < $1.path }
    }

    /// The policy that knows the names of a contract's API keys.
    private func policy(of name: String) -> SecretPolicy {
        SecretPolicy(contracts: [try? project.checker(for: project.contract(named: name)).contract].compactMap { $0 })
    }
}

extension Fixture {
    fileprivate var content: Hygiene.Content {
        guard !isHeaderFile else { return .headers }
        guard !isInvalid else { return .verbatim }
        guard let type = binding.mediaType else { return binding.subject == .exchanges ? .json : .verbatim }
        guard type.parameters["charset"]?.lowercased() ?? "utf-8" == "utf-8" else { return .verbatim }
        return type.isJSON
            ? .json : [.yaml, .jsonSequence, .eventStream].contains(type.format) ? .structuredText : .verbatim
    }
}

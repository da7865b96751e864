import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A project's fixtures, and what kept other files from being bound.
package struct FixtureCatalog: Sendable {
    package var fixtures: [Fixture] = []
    package var findings: [Finding] = []

    /// By the names of their contracts.
    package var byContract: [String: [Fixture]] { Dictionary(grouping: fixtures, by: \.binding.contract) }
}

extension Project {
    /// Lists folders, but reads no body and no contract. `view` may list less than the project has.
    package func findFixtures(in view: (any FileSystem)? = nil) -> FixtureCatalog {
        var finder = FixtureFinder(project: self, view: view)
        for entry in configuration.fixtures { finder.bind(entry) }
        let headerFiles: Set<String> = finder.catalog.bindHeaderFiles(in: self)
        finder.configured.formUnion(headerFiles)
        finder.configured.formUnion(contracts.map(\.path))
        finder.configured.formUnion(configuration.keyFiles)
        for folder in fixtureFolders { finder.bind(folder: folder) }
        finder.catalog.attachHeaders(in: system)
        if view == nil, finder.catalog.fixtures.isEmpty { finder.explainAbsence() }
        return finder.catalog
    }

    /// Only those that the configuration's entries bind.
    func configuredFixtures(in view: any FileSystem) -> [Fixture] {
        var finder = FixtureFinder(project: self, view: view)
        for entry in configuration.fixtures { finder.bind(entry) }
        return finder.catalog.fixtures
    }
}

private struct FixtureFinder {
    let project: Project
    let view: (any FileSystem)?
    var catalog: FixtureCatalog = FixtureCatalog()
    /// Files that the configuration accounts for.
    var configured: Set<String> = []
    /// A file that would be a fixture but for `ignore`.
    private var firstIgnored: String?
    /// The folder `fixtures`, if it has nothing but READMEs.
    private var idleFolder: String?
    private let contractNames: Locked<Speller?> = Locked(nil)
    private var indexes: [String: FolderIndex] = [:]

    init(project: Project, view: (any FileSystem)?) {
        self.project = project
        self.view = view
    }

    private var system: any FileSystem { view ?? project.system }
    private var speller: Speller { contractNames.cached { Speller(project.contracts.map(\.name)) } }

    /// The files that an entry's patterns match, and that are not ignored.
    private mutating func paths(of entry: Configuration.FixtureEntry) -> [String] {
        var paths: [String] = []
        for (pattern, glob) in entry.files {
            let matches: Glob.Matches = glob.search(system, indexes: &indexes)
            catalog.findings += matches.failures
            if view == nil { catalog.findings += losses(of: pattern, glob, matches) }
            for file in matches.files {
                guard !project.isIgnored(file.path) else {
                    firstIgnored = firstIgnored ?? file.path
                    continue
                }
                configured.insert(file.path)
                if file.kind == .file { paths.append(file.path) } else { catalog.findings.append(.notAFile(file.path)) }
            }
        }
        return paths
    }

    /// What a pattern was meant to match, and does not.
    private func losses(of pattern: Node, _ glob: Glob, _ matches: Glob.Matches) -> [Finding] {
        // A pattern that searches the whole project comes across the submodules of other people's code too.
        let root: String = system.absolute(project.configuration.root)
        let submodules: [Finding] = matches.emptyFolders.filter {
            !glob.folders.contains(root) && !project.isIgnored($0)
        }
        .compactMap(system.missingSubmodule)
        guard !matches.files.isEmpty else {
            return submodules + [pattern.configurationError("\(pattern.brief) matches no file")]
        }
        guard matches.files.contains(where: { !project.isIgnored($0.path) }) else {
            let message = "`ignore` takes every file that \(pattern.brief) matches"
            return submodules + [pattern.configurationError(message).with(severity: .warning)]
        }
        return submodules
            + matches.deadChoices.map {
                pattern.configurationError("the choice \($0.quoted) in \(pattern.brief) matches no file")
            }
    }

    mutating func bind(_ entry: Configuration.FixtureEntry) {
        let paths: [String] = paths(of: entry)
        do {
            let contract: String = try contractName(for: entry)
            var seen: Set<String> = []
            for path in paths where seen.insert(path).inserted {
                for (subject, node) in try subjects(of: entry, for: path) {
                    let mediaType: MediaType? =
                        entry.mediaType ?? MediaType(fileExtension: Path.fileExtension(of: path))
                    catalog.fixtures.append(
                        Fixture(
                            path: path,
                            binding: Fixture.Binding(
                                contract: contract, subject: subject, mediaType: mediaType, location: node.location),
                            name: entry.name,
                            isInvalid: entry.isInvalid
                                || (entry.node["invalid"] == nil && FixtureName.marksInvalid(path)),
                            headers: entry.headers, statesMediaType: entry.mediaType != nil))
                }
            }
        } catch {
            catalog.findings.append(error)
        }
    }

    private func subjects(of entry: Configuration.FixtureEntry, for path: String) throws(Finding) -> [(
        Fixture.Subject, Node
    )] {
        switch entry.subject {
        case .bodies(let operations, let part):
            return operations.map { (.body(operation: $0.scalarText ?? "", part), $0) }
        case .schema(let reference): return [(.schema(reference: reference.scalarText ?? ""), reference)]
        case .exchanges:
            guard Path.fileExtension(of: path) == "har" else {
                throw entry.node.configurationError(
                    "\(path) is not a HAR file, so its entry needs \"operation\" or \"schema\"")
            }
            return [(.exchanges, entry.node)]
        }
    }

    private func contractName(for entry: Configuration.FixtureEntry) throws(Finding) -> String {
        var names: [String] { project.contracts.map(\.name) }
        guard let node = entry.contract else {
            guard project.contracts.count == 1 else {
                let known: String = names.isEmpty ? "none" : names.listed("and")
                throw entry.node.configurationError("this entry needs \"contract\"; the project has \(known)")
            }
            return project.contracts[0].name
        }
        let written: String = try node.text()
        guard let contract = project.entry(named: written) ?? project.entry(at: project.path(written))
        else { throw node.unknown("contract", among: names) }
        return contract.name
    }

    /// `folder` is `fixtures`, or has a name like it. An app may keep anything in one of those, so there only the files
    /// count that are plainly laid out by the convention.
    mutating func bind(folder: String) {
        let name: String = project.name(ofFolder: folder)
        guard system.kind(of: folder) == .folder else {
            guard !project.isIgnored(folder), !configured.contains(folder) else { return }
            let reason = "it is a file where a folder is expected, as a link is that git checked out as text"
            return catalog.findings.append(
                system.kind(of: folder) == .file ? .unbound(folder, reason) : .notAFile(folder))
        }
        let isOwn: Bool = name == "fixtures"
        let hasContract: Bool =
            !isOwn && project.contracts.contains { system.kind(of: Path.join(folder, $0.name)) == .folder }
        let depth: Int = folder == "." ? 0 : folder.split(atEach: "/").count
        // From inside the folder, a path that goes up and comes down again has a shorter spelling.
        let needsRespelling: Bool = Path.name(of: folder) == ".."
        let contents = FolderContents(of: folder, in: system)
        // In a contract's folder that has one fixture by the convention, every JSON file is meant as one.
        let laidOut: Set<String> = Set(
            (isOwn ? [] : contents.files).map { Array($0.path.split(atEach: "/").dropFirst(depth)) }
                .filter { steps in
                    steps.count == 3 && project.entry(named: steps[0]) != nil
                        && FixtureName(steps[2]) != nil
                }
                .map { $0[0] })
        let isNamedSo: Bool = name.lowercased() == "fixtures"
        let claims: [Claim] = contents.files.parallelMap(fromCount: 1000) { [self] found, kind in
            let path: String = needsRespelling ? system.canonical(found) : found
            guard !configured.contains(path) else { return .elsewhere }
            let steps: [String] = Array(found.split(atEach: "/").dropFirst(depth))
            let isStray: Bool = !isOwn && laidOut.contains(steps[0]) && Path.fileExtension(of: path) == "json"
            guard isOwn || isStray || followsConvention(steps, besideContract: hasContract) else {
                return .elsewhere
            }
            guard !project.isIgnored(path) else { return .ignored(path, steps) }
            do throws(Finding) {
                guard let fixture = try fixture(at: path, steps) else { return Self.isKey(path) ? .elsewhere : .readMe }
                guard isNamedSo else {
                    throw Finding.unbound(path, "its folder is named \(name.quoted), and not \"fixtures\"")
                }
                return kind == .file ? .fixture(fixture) : .fault(.notAFile(path))
            } catch {
                // `init` has said that it could not bind this one, and the first check is not to fail for that.
                return .fault(
                    project.configuration.filesInComments.contains(path) ? error.with(severity: .warning) : error)
            }
        }
        catalog.fixtures.reserveCapacity(catalog.fixtures.count + claims.count)
        var readMes = 0
        for claim in claims {
            switch claim {
            case .fixture(let fixture): catalog.fixtures.append(fixture)
            case .fault(let finding): catalog.findings.append(finding)
            case .ignored(let path, let steps):
                if firstIgnored == nil, (try? fixture(at: path, steps)) != nil { firstIgnored = path }
            case .readMe: readMes += 1
            case .elsewhere: break
            }
        }
        if isOwn, readMes > 0, readMes == claims.count { idleFolder = folder }
        guard isNamedSo else { return }
        if isOwn || hasContract { catalog.findings += contents.failures }
        for empty in contents.emptyFolders where !project.isIgnored(empty) {
            let isMeant: Bool =
                isOwn || empty.split(atEach: "/").dropFirst(depth).first.flatMap(project.entry(named:)) != nil
            if let submodule = system.missingSubmodule(at: empty) {
                catalog.findings.append(isMeant ? submodule : submodule.with(severity: .warning))
            } else if isMeant {
                catalog.findings.append(.noFixture(in: system.canonical(empty)))
            }
        }
    }

    /// What a file in a folder of fixtures comes to.
    private enum Claim: Sendable {
        case fixture(Fixture)
        case fault(Finding)
        case ignored(String, [String])
        case readMe
        /// A key, the configuration's, or the app's own.
        case elsewhere
    }

    private func followsConvention(_ steps: [String], besideContract: Bool) -> Bool {
        guard steps.count > 1, let file = steps.last else { return false }
        let isNamedSo: Bool = FixtureName(file) != nil
        let fileExtension: String = Path.fileExtension(of: file)
        guard speller.suggestion(for: steps[0]) != nil else {
            return besideContract && steps.count == 3 && isNamedSo && fileExtension == "json"
        }
        return fileExtension == "har" || (steps.count == 3 && (isNamedSo || fileExtension == "json"))
    }

    /// Says why a project has no fixture, where it seems meant to have some.
    mutating func explainAbsence() {
        if let firstIgnored {
            let absolute: String = system.absolute(firstIgnored)
            catalog.findings.append(
                Finding(
                    .configuration, "`ignore` takes every fixture, such as \(firstIgnored), so none is checked",
                    at: project.configuration.ignored.last(matching: absolute)?.location))
        } else if let idleFolder, catalog.findings.isEmpty {
            catalog.findings.append(.noFixture(in: idleFolder))
        }
    }

    private static func isKey(_ path: String) -> Bool { ["key", "pem"].contains(Path.fileExtension(of: path)) }

    /// Nil for a README or a key.
    private func fixture(at path: String, _ steps: [String]) throws(Finding) -> Fixture? {
        let fileName: String = steps[steps.count - 1]
        let isKnownContract: Bool = steps.count > 1 && project.entry(named: steps[0]) != nil
        let name: FixtureName? = steps.count == 3 ? FixtureName(fileName) : nil
        let fileExtension: String = name?.fileExtension ?? Path.fileExtension(of: fileName)
        if isKnownContract, fileExtension == "har" {
            return Fixture(
                path: path, binding: Fixture.Binding(contract: steps[0], subject: .exchanges),
                isInvalid: FixtureName.marksInvalid(path))
        }
        if isKnownContract, fileExtension == HeaderFile.fileExtension, case .response(let key)? = name?.part {
            let subject: Fixture.Subject = .headers(operation: steps[1], key, isOfInvalid: name?.isInvalid == true)
            return Fixture(path: path, binding: Fixture.Binding(contract: steps[0], subject: subject))
        }
        if isKnownContract, let name, let mediaType = MediaType(fileExtension: fileExtension) {
            let binding = Fixture.Binding(
                contract: steps[0], subject: .body(operation: steps[1], name.part), mediaType: mediaType)
            return Fixture(path: path, binding: binding, name: name.name, isInvalid: name.isInvalid)
        }
        guard fileName.split(atFirst: ".").before.uppercased() != "README", !Self.isKey(fileName)
        else {
            return nil
        }
        let reason: String
        if steps.count > 1, !isKnownContract {
            let near: String? = speller.nearest(to: steps[0])
            reason = "there is no contract \(steps[0].quoted)\(near.map { "; the nearest is \($0.quoted)" } ?? "")"
        } else if steps.count != 3 {
            reason = "it is not in a folder fixtures/<contract>/<operation>"
        } else if name == nil {
            reason = "its name is neither <status>[.<name>].<ext> nor request[.<name>].<ext>"
        } else {
            reason = "its extension \(fileExtension.quoted) stands for no media type"
        }
        throw .unbound(path, reason)
    }
}

extension Finding {
    fileprivate static func noFixture(in folder: String) -> Finding {
        Finding(
            .nothingChecked, "this folder holds no fixture", at: Location(path: folder), severity: .warning,
            notes: [Note("if it is a submodule, check it out; else fill it, remove it, or list it under `ignore`")],
            cause: "empty")
    }

    static func unbound(_ path: String, _ reason: String) -> Finding {
        Finding(
            .unboundFixture, "this file is not checked: \(reason)", at: Location(path: path),
            notes: [Note("move it, or list it under `fixtures` or `ignore` in stubwright.yaml")], cause: reason)
    }
}

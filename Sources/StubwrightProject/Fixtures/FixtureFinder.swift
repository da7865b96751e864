import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A project's fixtures, and what kept other files from being bound.
package struct FixtureCatalog: Sendable {
    package var fixtures: [Fixture] = []
    package var findings: [Finding] = []
}

extension Project {
    /// Lists folders, but reads no fixture and no contract. `view` may list less than the project has.
    package func findFixtures(in view: (any FileSystem)? = nil) -> FixtureCatalog {
        var finder = FixtureFinder(project: self, view: view)
        for entry in configuration.fixtures { finder.bind(entry) }
        finder.bindByFolder()
        return finder.catalog
    }
}

private struct FixtureFinder {
    let project: Project
    let view: (any FileSystem)?
    var catalog: FixtureCatalog = FixtureCatalog()
    /// Files that the configuration accounts for.
    var configured: Set<String> = []

    private var system: any FileSystem { view ?? project.system }

    mutating func bind(_ entry: Configuration.FixtureEntry) {
        var paths: [String] = []
        for (pattern, glob) in entry.files {
            let files: [(path: String, kind: FileKind)] = glob.files(in: system, failures: &catalog.findings)
            if files.isEmpty, view == nil {
                catalog.findings.append(pattern.configurationError("\(pattern.brief) matches no file"))
            }
            for file in files where !project.isIgnored(file.path) {
                configured.insert(file.path)
                if file.kind == .file { paths.append(file.path) } else { catalog.findings.append(.notAFile(file.path)) }
            }
        }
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
                            headers: entry.headers))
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
        let names: [String] = project.contracts.map(\.name)
        guard let node = entry.contract else {
            guard names.count == 1 else {
                let known: String = names.isEmpty ? "none" : names.listed("and")
                throw entry.node.configurationError("this entry needs \"contract\"; the project has \(known)")
            }
            return names[0]
        }
        let written: String = try node.text()
        guard
            let contract = project.contracts.first(where: { $0.name == written })
                ?? project.contracts.first(where: { $0.path == project.path(written) })
        else { throw node.unknown("contract", among: names) }
        return contract.name
    }

    mutating func bindByFolder() {
        let folder: String = project.path("fixtures")
        guard let kind = system.kind(of: folder), kind != .file else { return }
        configured.formUnion(project.contracts.map(\.path))
        for case .file(let path) in project.configuration.keys.values.map(\.origin) { configured.insert(path) }
        let depth: Int = folder == "." ? 0 : folder.split(atEach: "/").count
        // From inside the folder, a path that goes up and comes down again has a shorter spelling.
        let needsRespelling: Bool = Path.name(of: folder) == ".."
        let files: [(path: String, kind: FileKind)] = system.files(under: folder, failures: &catalog.findings)
        let bound: [Result<Fixture?, Finding>] = files.parallelMap(fromCount: 1000) { [self] found, kind in
            Result { () throws(Finding) -> Fixture? in
                let path: String = needsRespelling ? system.canonical(found) : found
                guard !configured.contains(path), !project.isIgnored(path),
                    let fixture = try fixture(at: path, Array(found.split(atEach: "/").dropFirst(depth)))
                else { return nil }
                guard kind == .file else { throw Finding.notAFile(path) }
                return fixture
            }
        }
        catalog.fixtures.reserveCapacity(catalog.fixtures.count + bound.count)
        for result in bound {
            switch result {
            case .success(let fixture): if let fixture { catalog.fixtures.append(fixture) }
            case .failure(let finding): catalog.findings.append(finding)
            }
        }
    }

    /// Nil for a README or a key.
    private func fixture(at path: String, _ steps: [String]) throws(Finding) -> Fixture? {
        let fileName: String = steps[steps.count - 1]
        let isKnownContract: Bool = steps.count > 1 && project.contracts.contains { $0.name == steps[0] }
        let name: FixtureName? = steps.count == 3 ? FixtureName(fileName) : nil
        let fileExtension: String = name?.fileExtension ?? Path.fileExtension(of: fileName)
        if isKnownContract, fileExtension == "har" {
            return Fixture(
                path: path, binding: Fixture.Binding(contract: steps[0], subject: .exchanges),
                isInvalid: FixtureName.marksInvalid(path))
        }
        if isKnownContract, let name, let mediaType = MediaType(fileExtension: fileExtension) {
            let binding = Fixture.Binding(
                contract: steps[0], subject: .body(operation: steps[1], name.part), mediaType: mediaType)
            return Fixture(path: path, binding: binding, name: name.name, isInvalid: name.isInvalid)
        }
        guard fileName.split(atFirst: ".").before.uppercased() != "README", !["key", "pem"].contains(fileExtension)
        else {
            return nil
        }
        let reason: String
        if steps.count > 1, !isKnownContract {
            let near: String? = Spelling.nearest(to: steps[0], among: project.contracts.map(\.name))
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
    static func unbound(_ path: String, _ reason: String) -> Finding {
        Finding(
            .unboundFixture, "this file is not checked: \(reason)", at: Location(path: path),
            notes: [Note("move it, or list it under `fixtures` or `ignore` in stubwright.yaml")], cause: reason)
    }
}

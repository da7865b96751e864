import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Pairing files of headers with their fixtures: `book.headers` with `book.json`.
extension FixtureCatalog {
    /// Binds the file of headers beside each fixture so far, all of which are the configuration's, as that one is bound.
    /// Returns the paths of those files.
    mutating func bindHeaderFiles(in project: Project) -> Set<String> {
        var bound: [Fixture] = []
        var unused: Set<String> = []
        for fixture in fixtures where !Path.isOfHeaders(fixture.path) {
            let path: String = fixture.pathWithoutExtension + "." + HeaderFile.fileExtension
            guard let kind = project.system.kind(of: path), kind != .folder, !project.isIgnored(path) else { continue }
            guard kind == .file, case .body(let operation, .response(let key)) = fixture.binding.subject else {
                if kind == .file { unused.insert(path) } else { findings.append(.notAFile(path)) }
                continue
            }
            let subject: Fixture.Subject = .headers(
                operation: operation, key, given: Set(fixture.headers.fields.map { $0.name.lowercased() }),
                isOfInvalid: fixture.isInvalid)
            let binding = Fixture.Binding(
                contract: fixture.binding.contract, subject: subject, location: fixture.binding.location)
            bound.append(Fixture(path: path, binding: binding))
        }
        unused.subtract(bound.map(\.path))
        findings += unused.sorted().map {
            Finding.unbound($0, "it holds headers, and the fixture beside it is not bound as a response")
                .with(severity: .warning)
        }
        let paths: Set<String> = unused.union(bound.map(\.path))
        // A pattern such as `Stubs/*` has taken them for bodies.
        if !paths.isEmpty { fixtures = fixtures.filter { !paths.contains($0.path) } + bound }
        return paths
    }

    /// Tells each response where its headers are. A file of headers that has no fixture becomes a finding.
    mutating func attachHeaders(in system: any FileSystem) {
        guard fixtures.contains(where: \.isHeaderFile) else { return }
        var paths: [String: String] = [:]
        var bodies: [String: Set<String>] = [:]
        for file in fixtures where file.isHeaderFile {
            if file.binding.location == nil {
                // The catalogue may hold only the files that have changed, so the folder is asked.
                let folder: String = Path.folder(of: file.path)
                let stems: Set<String> = bodies[folder] ?? Set(system.bodies(in: folder).map(Path.stem(of:)))
                bodies[folder] = stems
                guard stems.contains(Path.stem(of: file.path)) else {
                    findings.append(.unbound(file.path, "it holds headers, and no fixture beside it has its name"))
                    continue
                }
            }
            paths[file.pathWithoutExtension] = file.path
        }
        fixtures.removeAll { $0.isHeaderFile && paths[$0.pathWithoutExtension] == nil }
        for index in fixtures.indices {
            guard case .body(_, .response) = fixtures[index].binding.subject else { continue }
            fixtures[index].headerPath = paths[fixtures[index].pathWithoutExtension]
        }
    }
}

extension FileSystem {
    /// The files that those among `paths` which hold headers belong to.
    func bodies(ofHeadersAmong paths: [String]) -> [String] {
        Dictionary(grouping: paths.filter(Path.isOfHeaders), by: Path.folder(of:)).flatMap { folder, files in
            let stems: Set<String> = Set(files.map(Path.stem(of:)))
            return bodies(in: folder).filter { stems.contains(Path.stem(of: $0)) }.map { Path.join(folder, $0) }
        }
    }

    /// The names in a folder that may be those of bodies.
    fileprivate func bodies(in folder: String) -> [String] {
        ((try? entries(in: folder)) ?? []).filter { $0.kind != .folder }.map(\.name).filter {
            !Path.isOfHeaders($0) && !Litter.includes($0)
        }
    }
}

extension Path {
    static func isOfHeaders(_ path: String) -> Bool { fileExtension(of: path) == HeaderFile.fileExtension }
}

extension Fixture {
    var isHeaderFile: Bool { if case .headers = binding.subject { true } else { false } }

    fileprivate var pathWithoutExtension: String { Path.join(Path.folder(of: path), Path.stem(of: path)) }
}

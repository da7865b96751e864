import StubwrightDocument
import StubwrightHTTP

extension FixtureCatalog {
    /// Gives each fixture the headers of the file beside it: `200.headers` for `200.json`. Those of its entry in the
    /// configuration win. A file that cannot be read, or that has no fixture, becomes a finding.
    mutating func attachHeaders(in system: any FileSystem) {
        guard fixtures.contains(where: \.isHeaderFile) else { return }
        var headers: [String: HTTPHeaders] = [:]
        var bodies: [String: Set<String>] = [:]
        var checked: Set<String> = []
        for file in fixtures where file.isHeaderFile {
            // The catalogue may hold only the files that have changed, so the folder is asked.
            let folder: String = Path.folder(of: file.path)
            let stems: Set<String> = bodies[folder] ?? Self.stemsOfBodies(in: folder, system)
            bodies[folder] = stems
            do throws(Finding) {
                guard stems.contains(Path.stem(of: file.path)) else {
                    throw .unbound(file.path, "it holds headers, and no fixture beside it has its name")
                }
                headers[file.pathWithoutExtension] = try HeaderFile(try system.read(file.path)).joined
                if !FixtureName.marksInvalid(file.path) { checked.insert(file.path) }
            } catch {
                findings.append(error)
            }
        }
        fixtures.removeAll { $0.isHeaderFile && !checked.contains($0.path) }
        for index in fixtures.indices {
            guard var own = headers[fixtures[index].pathWithoutExtension] else { continue }
            own.merge(fixtures[index].headers)
            fixtures[index].headers = own
        }
    }

    private static func stemsOfBodies(in folder: String, _ system: any FileSystem) -> Set<String> {
        let names: [String] = ((try? system.entries(in: folder)) ?? []).map(\.name)
        return Set(
            names.filter { Path.fileExtension(of: $0) != HeaderFile.fileExtension && !Litter.includes($0) }
                .map(Path.stem(of:)))
    }
}

extension Fixture {
    fileprivate var isHeaderFile: Bool { if case .headers = binding.subject { true } else { false } }

    fileprivate var pathWithoutExtension: String { Path.join(Path.folder(of: path), Path.stem(of: path)) }
}

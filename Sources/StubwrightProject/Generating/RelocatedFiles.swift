import StubwrightDocument

/// The same files as seen from another working directory. Generated code holds paths, so a contract is read from a
/// folder that is the same for everyone, wherever the tool is run.
struct RelocatedFiles: FileSystem {
    let system: any FileSystem
    let workingDirectory: String

    init(of system: any FileSystem, from folder: String) {
        self.system = system
        workingDirectory = system.absolute(folder)
    }

    var isMoved: Bool { workingDirectory != system.workingDirectory }

    /// A path of the real working directory, as it is spelled from here.
    func inward(_ path: String) -> String { canonical(path, in: system.workingDirectory) }

    private func outward(_ path: String) -> String { system.canonical(path, in: workingDirectory) }

    /// With its places spelled from the real working directory.
    func outward(_ finding: Finding) -> Finding {
        finding.moving { Location(path: outward($0.path), source: $0.source, offset: $0.offset) }
    }

    func read(_ path: String) throws(Finding) -> Source {
        do {
            return try system.read(outward(path)).named(path)
        } catch {
            var finding: Finding = error
            finding.location = Location(path: path)
            throw finding
        }
    }

    func entries(in folder: String) throws(Finding) -> [FolderEntry] { try system.entries(in: outward(folder)) }

    func kind(of path: String) -> FileKind? { system.kind(of: outward(path)) }
}

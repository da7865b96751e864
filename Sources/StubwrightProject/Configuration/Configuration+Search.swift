import StubwrightDocument

/// Finding the project that a folder belongs to.
extension Configuration {
    /// The file given, or else the nearest one at or above `start`. Without any, the project is the nearest folder that
    /// has `contracts`.
    /// - Parameter start: absolute; by default the working directory.
    package static func load(path given: String?, in system: any FileSystem, from start: String? = nil) throws(Finding)
        -> Configuration
    {
        if let given { return try Configuration(reading: given, in: system) }
        var passed: [(path: String, folder: ProjectFolder)] = []
        var hasPassedProject = false
        for path in Path.ancestry(of: start ?? system.workingDirectory).map({ system.canonical($0) }) {
            // Above a project, listing each folder up to the root would take longer than a small check.
            guard !hasPassedProject || usualNames.contains(where: { system.kind(of: Path.join(path, $0)) != nil })
            else { continue }
            let folder = ProjectFolder(path, in: system)
            guard !holdsWorkflows(path, system), let file = try folder.configurationFile() else {
                passed.append((path, folder))
                hasPassedProject = hasPassedProject || folder.followsConvention
                continue
            }
            let found = try Configuration(reading: file, in: system)
            // Otherwise `check` would pass on the strength of another project's files.
            let own: String? = passed.first { $0.folder.followsConvention && !found.reaches(into: $0.path, system) }?
                .path
            return own.map { Configuration(root: $0) } ?? found
        }
        return Configuration(root: passed.first { !$0.folder.contractFolders.isEmpty }?.path ?? ".")
    }

    private static let usualNames: [String] = fileNames + ["Stubwright.yaml", "Stubwright.yml"]

    /// Whether a project may start at this folder. `load` has the last word.
    static func mayStart(at path: String, _ system: any FileSystem) -> Bool {
        guard system.kind(of: path) == .folder, !holdsWorkflows(path, system) else { return false }
        let folder = ProjectFolder(path, in: system)
        // Smart contracts and their fixtures have folders of the same names.
        return folder.hasConfiguration || (folder.followsConvention && folder.hasDescription)
    }

    /// A `stubwright.yml` there is the job that runs the tool.
    private static func holdsWorkflows(_ folder: String, _ system: any FileSystem) -> Bool {
        system.absolute(folder).hasSuffix("/.github/workflows")
    }

    /// Whether this names a contract or fixtures in the folder, which makes the folder a part of this project.
    private func reaches(into folder: String, _ system: any FileSystem) -> Bool {
        let named: [String] = contracts.map(\.path) + fixtureGlobs.flatMap(\.folders)
        let outer: String = system.absolute(folder)
        return named.contains { Path.isInside(system.absolute($0), outer) }
    }
}

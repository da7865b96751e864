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
        let folders: [String] = Path.ancestry(of: start ?? system.workingDirectory).map { system.canonical($0) }
        for (depth, folder) in folders.enumerated() {
            guard let path = file(in: folder, system) else { continue }
            let found = try Configuration(reading: path, in: system)
            // Otherwise `check` would pass on the strength of another project's files.
            let own: String? = folders.prefix(depth).first {
                followsConvention($0, system) && !found.reaches(into: $0, system)
            }
            return own.map { Configuration(root: $0) } ?? found
        }
        return Configuration(root: folders.first { system.kind(of: Path.join($0, "contracts")) == .folder } ?? ".")
    }

    /// Whether a project may start at this folder. `load` has the last word.
    static func mayStart(at folder: String, _ system: any FileSystem) -> Bool {
        file(in: folder, system) != nil || followsConvention(folder, system)
    }

    private static func file(in folder: String, _ system: any FileSystem) -> String? {
        fileNames.map { Path.join(folder, $0) }.first { system.kind(of: $0) != nil }
    }

    private static func followsConvention(_ folder: String, _ system: any FileSystem) -> Bool {
        ["contracts", "fixtures"].allSatisfy { system.kind(of: Path.join(folder, $0)) == .folder }
    }

    /// Whether this names a contract or fixtures in the folder, which makes the folder a part of this project.
    private func reaches(into folder: String, _ system: any FileSystem) -> Bool {
        let named: [String] = contracts.map(\.path) + fixtures.flatMap(\.files).flatMap(\.glob.folders)
        let outer: String = Path.join(system.workingDirectory, folder)
        return named.contains { Path.isInside(Path.join(system.workingDirectory, $0), outer) }
    }
}

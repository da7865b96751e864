import StubwrightDocument

/// Where `init` looks for fixtures: in the folders given, or else everywhere.
struct SearchScope {
    private let workingDirectory: String
    /// Absolute.
    private let folders: [String]

    init(_ given: [String], in system: any FileSystem) throws(Finding) {
        workingDirectory = system.workingDirectory
        folders = given.map { Path.join(system.workingDirectory, $0) }
        for (name, folder) in zip(given, folders)
        where system.kind(of: folder) == nil || !Path.isInside(folder, workingDirectory) {
            throw Finding(.usage, "\(name) is not a folder or file under the working directory", at: nil)
        }
    }

    func includes(_ path: String) -> Bool {
        !path.hasPrefix("contracts/")
            && (folders.isEmpty || folders.contains { Path.isInside(Path.join(workingDirectory, path), $0) })
    }

    /// Whether a file is worth a mention even if no body is like it.
    func isFixtureLike(_ path: String) -> Bool { !folders.isEmpty || ProjectSurvey.liesAmongFixtures(path) }
}

import StubwrightDocument

/// Where `init` looks for fixtures: in the folders given, or else everywhere.
struct SearchScope {
    private let system: any FileSystem
    /// Absolute.
    private let folders: Set<String>

    init(_ given: [String], in system: any FileSystem) throws(Finding) {
        self.system = system
        folders = Set(given.map(system.absolute))
        for name in given
        where system.kind(of: system.absolute(name)) == nil
            || !Path.isInside(system.absolute(name), system.workingDirectory)
        {
            throw Finding(.usage, "\(name) is not a folder or file under the working directory", at: nil)
        }
    }

    func includes(_ path: String) -> Bool {
        !path.hasPrefix("contracts/")
            && (folders.isEmpty || Path.ancestry(of: system.absolute(path)).contains(where: folders.contains))
    }

    /// Whether a file is worth a mention even if no body is like it.
    func isFixtureLike(_ path: String) -> Bool { !folders.isEmpty || ProjectSurvey.liesAmongFixtures(path) }
}

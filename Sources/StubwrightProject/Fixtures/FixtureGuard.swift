import StubwrightDocument

/// What a command must know before it rewrites a fixture: whether the configuration can be trusted to say which files are
/// fixtures, and whether a fixture's path leads to a file that is also something else.
struct FixtureGuard {
    /// While there is any, a file that is broken on purpose may pass for an ordinary fixture.
    let faults: [Finding]

    private let project: Project
    private let fixtures: [FileIdentity?: [Fixture]]
    private var roles: [FileIdentity: String] = [:]

    init(_ project: Project, catalog: FixtureCatalog) {
        self.project = project
        fixtures = Dictionary(grouping: catalog.fixtures) { FileIdentity(at: $0.path) }
        let configuration: Configuration = project.configuration
        var faults: [Finding] = (project.problems + catalog.findings).filter { $0.rule == .configuration }
        var seen: Set<Fixture.Binding> = []
        for binding in catalog.fixtures.map(\.binding) where binding.location != nil && seen.insert(binding).inserted {
            do throws(Finding) {
                _ = try project.check(for: binding)
            } catch {
                if error.location == binding.location { faults.append(error) }
            }
        }
        self.faults = faults + project.keyring.faults

        // A contract may take an example from a fixture, which stays a fixture.
        let paths: Set<String> = Set(catalog.fixtures.map(\.path))
        reserve(project.contracts.flatMap(project.files(of:)).filter { !paths.contains($0) }, "part of a contract")
        reserve(project.contracts.map(\.path), "a contract")
        reserve([configuration.path].compactMap { $0 }, "the configuration")
        reserve([project.baselinePath], "the baseline")
        reserve(configuration.keyFiles, "a key")
        reserve(catalog.fixtures.filter(\.isInvalid).map(\.path), "marked as invalid")
    }

    mutating func reserve(_ paths: [String], _ role: String) {
        for path in paths {
            if let identity = FileIdentity(at: path) { roles[identity] = "\(path) is \(role)" }
        }
    }

    /// Every fixture that is the file at this path, by any name.
    func fixtures(at path: String) -> [Fixture] { FileIdentity(at: path).flatMap { fixtures[$0] } ?? [] }

    /// Why the file at this path must stay as it is. Nil for one that is only a fixture.
    func reason(toKeep path: String) -> String? {
        if let role = FileIdentity(at: path).flatMap({ roles[$0] }) { return role }
        guard let real = Disk.realPath(path).map({ project.system.canonical($0) }) else { return nil }
        if project.isIgnored(real) { return "\(real) is ignored" }
        return FixtureName.marksInvalid(real) && !FixtureName.marksInvalid(path) ? "\(real) is marked as invalid" : nil
    }
}

import StubwrightDocument

/// The commit hook's job: `check` for what some files affect, and hygiene for those that are fixtures.
package struct Linter: Sendable {
    package let project: Project
    let options: ProjectOptions
    let watched: WatchedFileSystem
    /// Spelled as `canonical` does. Nil for the whole project.
    let changes: [String]?
    /// The folders on the command line that lie in no project nearer than this one.
    private(set) var folders: [String] = []

    /// For the whole project.
    package init(options: ProjectOptions) throws(Finding) {
        try self.init(system: Disk(), options: options, changes: nil)
    }

    private init(system: any FileSystem, options: ProjectOptions, changes: [String]?) throws(Finding) {
        watched = WatchedFileSystem(system)
        project = try Project(system: watched, options: options)
        self.options = options
        self.changes = changes
    }

    /// One for the project at the working directory and, since hooks run at the top of a repository, one for each other
    /// project that holds a changed file. One of those that cannot be read goes to `failures`.
    package static func all(
        for paths: [String], in system: any FileSystem, options: ProjectOptions, failures: inout [Finding]
    ) throws(Finding) -> [Linter] {
        guard !paths.isEmpty else { return [] }
        var linters: [Linter] = try projects(for: paths, in: system, options: options, failures: &failures)
        for path in paths where system is Disk && system.kind(of: path) == .folder {
            let owner: Int? = linters.lastIndex { linter in
                Path.isInside(
                    system.absolute(path),
                    system.absolute(linter.project.configuration.root))
            }
            linters[owner ?? 0].folders.append(path)
        }
        return linters
    }

    private static func projects(
        for paths: [String], in system: any FileSystem, options: ProjectOptions, failures: inout [Finding]
    ) throws(Finding) -> [Linter] {
        let nearest = try Linter(system: system, options: options, changes: paths)
        guard options.configurationPath == nil else { return [nearest] }
        var folders: Set<String> = Set(Path.ancestry(of: system.workingDirectory))
        var linters: [Linter] = [nearest]
        for path in paths {
            // From the top down, so that a project's `ignore` covers the projects within it.
            let unseen: [String] = Path.ancestry(of: system.absolute(path)).prefix {
                folders.insert($0).inserted
            }
            for folder in unseen.reversed() where Configuration.mayStart(at: folder, system) {
                guard !linters.contains(where: { $0.project.isIgnored(folder) }) else { continue }
                var inner: ProjectOptions = options
                inner.startFolder = folder
                do throws(Finding) {
                    let linter = try Linter(system: system, options: inner, changes: paths)
                    let isOwn: Bool = linter.project.configuration.root == system.canonical(folder)
                    if isOwn, !linter.project.contracts.isEmpty { linters.append(linter) }
                } catch {
                    failures.append(error)
                }
            }
        }
        return linters
    }

    /// Spells paths from the command line as `canonical` does. A path may reach the project through a link, as `/tmp`
    /// does on macOS.
    package static func paths(given paths: [String], on disk: Disk) -> (found: [String], missing: [Finding]) {
        var found: [String] = []
        var missing: [Finding] = []
        for path in paths {
            guard disk.kind(of: path) != nil else {
                missing.append(.noSuchPath(path))
                continue
            }
            found.append(disk.canonical(withoutLinks(above: path, on: disk)))
            let real: String? = Disk.realPath(path).map { disk.canonical($0) }
            if let real, real != found.last { found.append(real) }
        }
        return (found, missing)
    }

    /// Resolves the links on the way to the working directory, and leaves those in the project as they are written.
    private static func withoutLinks(above path: String, on disk: Disk) -> String {
        let whole: String = disk.absolute(path)
        for folder in Path.ancestry(of: whole) where folder != "/" {
            guard let real = Disk.realPath(folder), Path.isInside(disk.workingDirectory, real) else { continue }
            return Path.join(real, Path.relative(whole, to: folder))
        }
        return path
    }

    package func run() -> Report {
        let (selection, bound): (Selection, [LintedFile]) = plan()
        let loose: [LintedFile] = looseFiles(besides: bound)
        let files: [LintedFile] = bound + loose
        // A key that is missing on this machine must not block a commit that needs none.
        guard
            !(selection.contracts.isEmpty && selection.fixtures.isEmpty && selection.findings.isEmpty && files.isEmpty)
        else { return Report() }
        var report: Report = findings(for: selection, files)
        report.findings += loose.parallelMap { syntaxFindings(of: $0) }.joined()
        report.files += loose.count
        return project.finish(report, of: selection)
    }

    /// Before severities and the baseline are applied.
    func findings(for selection: Selection, _ files: [LintedFile]) -> Report {
        var report: Report = project.examine(selection)
        let hygiene: [Finding] = Array(
            files.parallelMap(as: "linting files") { [project] file in
                do throws(Finding) {
                    return file.hygiene.findings(
                        in: try project.system.read(file.path), countsRepeats: project.mayCountRepeats(in: file.path))
                } catch {
                    return [error]
                }
            }.joined())
        // The check read its own copy of each file, and stopped at the first comment or comma that hygiene lists.
        let listed: Set<Location?> = Set(hygiene.lazy.filter(\.rule.isMendable).map(\.location))
        report.findings.removeAll { $0.rule.isMendable && listed.contains($0.location) }
        report.findings += hygiene
        return report
    }
}

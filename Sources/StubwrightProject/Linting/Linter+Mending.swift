import StubwrightDocument

extension Linter {
    /// What `lint --fix` would write.
    package struct Mending: Sendable {
        package var files: [NewFile] = []
        /// The files that could be mended but must not be, each with the reason.
        package var kept: [(path: String, reason: String)] = []
        /// The faults of the configuration. With any, there are no files.
        package var faults: [Finding] = []
    }

    /// Mends working copies, even where the index is what is linted: only the user can say what is to be committed.
    package func planMending() -> Mending {
        let disk = Disk()
        let bound: [LintedFile] = plan().files
        let mended: [NewFile] = (bound + looseFiles(besides: bound)).parallelMap {
            [project] (file: LintedFile) -> NewFile? in
            // What cannot be read is reported by the check that follows.
            guard let source = disk.existingFile(at: file.path),
                let bytes = file.hygiene.mended(source, rules: project.rules(at: file.path))
            else { return nil }
            return NewFile(file.path, bytes, replacing: source)
        }.compactMap { $0 }
        guard !mended.isEmpty else { return Mending() }
        let working: Project
        do throws(Finding) {
            // The working copy's configuration speaks for its files, whatever the index has.
            working = try Project(system: disk, options: options)
        } catch {
            return Mending(faults: [error])
        }
        let fixtures = FixtureGuard(working, catalog: working.findFixtures())
        var mending = Mending(faults: fixtures.faults)
        for file in mended where fixtures.faults.isEmpty {
            if let reason = fixtures.reason(toKeep: file.path) {
                mending.kept.append((file.path, reason))
            } else {
                mending.files.append(file)
            }
        }
        return mending
    }
}

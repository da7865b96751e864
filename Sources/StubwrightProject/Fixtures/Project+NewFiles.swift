import StubwrightDocument

extension Project {
    /// The files that nothing accounts for, in the folder of a fixture that the configuration binds and with its
    /// extension. Someone has most likely added a fixture, and takes it for checked.
    func newFiles(beside catalog: FixtureCatalog) -> [String] {
        var extensions: [String: Set<String>] = [:]
        for fixture in catalog.fixtures where fixture.binding.location != nil {
            extensions[Path.folder(of: fixture.path), default: []].insert(Path.fileExtension(of: fixture.path))
        }
        let neighbours: [String] = extensions.flatMap { folder, wanted in
            FolderContents(of: folder, depth: 1, in: system).files.map { system.canonical($0.path) }.filter {
                wanted.contains(Path.fileExtension(of: $0)) && !ProjectSurvey.foreignFiles.contains(Path.name(of: $0))
            }
        }
        let reported: Set<String> = Set(catalog.findings.compactMap(\.location?.path))
        return unaccounted(among: neighbours.filter { !reported.contains($0) }.sorted(), catalog: catalog).filter {
            system.existingFile(at: $0).flatMap(DescriptionKind.init(of:)) == nil
        }
    }

    /// Those of `paths` that the project neither uses nor has set aside.
    func unaccounted(among paths: [String], catalog: FixtureCatalog) -> [String] {
        guard !paths.isEmpty else { return [] }
        let mended: Set<String> = configuration.unparsedFiles.intersection(paths).filter {
            system.existingFile(at: $0).flatMap(BindingPlan.value(of:)) != nil
        }
        var known: Set<String> = configuration.filesInComments.subtracting(mended).union(catalog.fixtures.map(\.path))
        known.formUnion([configuration.path.map { system.canonical($0) }, baselinePath].compactMap { $0 })
        known.formUnion(configuration.keyFiles)
        let exclusions = GlobSet(configuration.fixtures.flatMap(\.exclusions))
        let rest: [String] = paths.filter {
            !known.contains($0) && !isIgnored($0) && !exclusions.matches($0, in: system)
        }
        // Learning a contract's parts means reading it.
        guard !rest.isEmpty else { return [] }
        let parts: Set<String> = Set(contracts.flatMap(files(of:)))
        return rest.filter { !parts.contains($0) }
    }
}

extension Finding {
    var isAboutNewFile: Bool { rule == .unboundFixture && cause == "new" }

    static func newFile(_ path: String) -> Finding {
        Finding(
            .unboundFixture, "this file is not checked, though others in its folder are", at: Location(path: path),
            severity: .warning,
            notes: [Note("run `stubwright init --update`, or list it under `fixtures` or `ignore` in stubwright.yaml")],
            cause: "new")
    }
}

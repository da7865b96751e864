import StubwrightDocument

extension Project {
    /// The whole project, or what lies at these paths. Naming a contract, or a part of one, brings its fixtures too.
    package func select(paths: [String] = []) -> Selection {
        let catalog: FixtureCatalog = findFixtures()
        var selection = Selection(
            contracts: contracts, fixtures: catalog.fixtures, findings: problems + catalog.findings,
            outputs: configuration.outputs, extent: .project)
        if !paths.isEmpty { selection = narrow(selection, to: paths) }
        if selection.contracts.isEmpty, selection.fixtures.isEmpty, !selection.findings.contains(where: \.isFatal),
            selection.outputs.isEmpty,
            paths.isEmpty || !selection.findings.contains(where: { $0.rule != .configuration })
        {
            let hint: String =
                paths.isEmpty
                ? "there is no contract in \(path("contracts"))/, and no \(Configuration.fileName) that names one"
                : "no contract or fixture lies there, or all are ignored"
            selection.findings.append(Finding(.nothingChecked, "nothing was checked: \(hint)", at: nil))
        }
        // A file that is named itself has been reported as no fixture.
        let folders: Set<String> = Set(paths.filter { system.kind(of: $0) == .folder }.map(absolute(resolvingFolders:)))
        selection.findings += newFiles(beside: catalog).filter { path in
            paths.isEmpty || Path.ancestry(of: system.absolute(path)).contains(where: folders.contains)
        }.map(Finding.newFile)
        return selection
    }

    private func narrow(_ whole: Selection, to paths: [String]) -> Selection {
        // Each path as the user wrote it, by its absolute spelling.
        let given: [String: String] = Dictionary(paths.map { (absolute(resolvingFolders: $0), $0) }) { first, _ in first
        }
        var used: Set<String> = []
        func selects(_ path: String) -> Bool {
            let ancestry = Path.ancestry(of: system.absolute(path))
            let matches: [String] = ancestry.filter { given[$0] != nil }
            used.formUnion(matches)
            return !matches.isEmpty
        }
        if let file = configuration.path, given[system.absolute(file)] != nil {
            var all: Selection = whole
            all.findings += paths.filter { system.kind(of: $0) == nil }.map(Finding.noSuchPath)
            return all
        }

        var selection = Selection(extent: .files)
        let chosen: [Bool] = whole.fixtures.map { selects($0.path) }
        // A path that leads to nothing but an empty folder has still checked nothing.
        let (gaps, faults): ([Finding], [Finding]) = (
            whole.findings.filter { $0.rule == .nothingChecked }, whole.findings.filter { $0.rule != .nothingChecked }
        )
        selection.findings = faults.filter { $0.rule == .configuration || selects($0.location?.path ?? "") }
        selection.outputs = whole.outputs.filter { selects($0.path) }
        let mayNameParts: Bool = given.keys.contains { !used.contains($0) }
        selection.contracts = whole.contracts.filter { entry in
            (mayNameParts ? files(of: entry) : [entry.path]).filter(selects).count > 0
        }
        let names: Set<String> = Set(selection.contracts.map(\.name))
        for (var fixture, isChosen) in zip(whole.fixtures, chosen)
        where isChosen || names.contains(fixture.binding.contract) {
            fixture.path = given[system.absolute(fixture.path)] ?? fixture.path
            selection.fixtures.append(fixture)
        }
        for (key, path) in given.sorted(by: { $0.key < $1.key }) where !used.contains(key) && !isIgnored(key) {
            addStray(path, to: &selection)
        }
        let bringsFixtures: Bool = selection.contracts.contains { entry(at: $0.path) != nil }
        selection.findings += gaps.filter { selects($0.location?.path ?? "") || ($0.isFatal && bringsFixtures) }
        return selection
    }

    /// A path outside the project may still be a description, which is then looked over on its own.
    private func addStray(_ path: String, to selection: inout Selection) {
        switch system.kind(of: path) {
        case nil: selection.findings.append(.noSuchPath(path))
        case .other: selection.findings.append(.notAFile(path))
        case .folder:
            selection.findings.append(
                Finding(.nothingChecked, "no contract or fixture lies here", at: Location(path: path)))
        case .file:
            let root: Node? = try? system.document(at: path).root
            if root?["openapi"] != nil || root?["swagger"] != nil
                || (root == nil && Path.fileExtension(of: path).hasPrefix("y"))
            {
                selection.contracts.append(ContractEntry(name: Path.stem(of: path), path: path))
            } else {
                var finding: Finding = .unbound(path, "it is neither a contract nor one of the project's fixtures")
                finding.rule = .nothingChecked
                selection.findings.append(finding)
            }
        }
    }

    /// An absolute path may reach the project through a link, as `/tmp` does on macOS.
    private func absolute(resolvingFolders path: String) -> String {
        let plain: String = system.absolute(path)
        guard Path.isAbsolute(path), !Path.isInside(plain, system.absolute(configuration.root))
        else { return plain }
        if system.kind(of: plain) == .folder { return Disk.realPath(plain) ?? plain }
        return Disk.realPath(Path.folder(of: plain)).map { Path.join($0, Path.name(of: plain)) } ?? plain
    }
}

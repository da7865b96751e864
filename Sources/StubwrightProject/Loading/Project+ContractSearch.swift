import StubwrightDocument

extension Project {
    /// The configured ones, `contracts/NAME.yaml` and `contracts/NAME/openapi.yaml`, in order of name.
    static func findContracts(
        _ configuration: Configuration, in folders: [String], _ system: any FileSystem, problems: inout [Finding]
    ) throws(Finding) -> [ContractEntry] {
        var entries: [ContractEntry] = configuration.contracts
        for folder in folders {
            addContracts(in: folder, to: &entries, configuration, system, problems: &problems)
        }
        let positions: [String?: Int] =
            configuration.contractSettings.isEmpty
            ? [:] : Dictionary(zip(entries.map(\.name), 0...), uniquingKeysWith: min)
        for (name, settings) in configuration.contractSettings {
            guard let index = positions[name.scalarText] else {
                throw name.unknown("contract", among: entries.map(\.name)).noting(
                    Note("a contract that is not in contracts/ needs \"file\""))
            }
            entries[index].servers = settings.servers
            entries[index].overlays = settings.overlays
            entries[index].operations = settings.operations
            entries[index].dates = settings.dates
        }
        if !folders.isEmpty { removeOverlays(from: &entries, in: system, problems: &problems) }
        return entries.sorted { $0.name < $1.name }
    }

    private static func addContracts(
        in folder: String, to entries: inout [ContractEntry], _ configuration: Configuration,
        _ system: any FileSystem, problems: inout [Finding]
    ) {
        guard !configuration.ignores(folder, in: system) || system.kind(of: folder) == .folder else { return }
        let contents = FolderContents(of: folder, depth: 2, in: system)
        let isOwn: Bool = Path.name(of: system.absolute(folder)) == "contracts"
        problems += contents.failures
        problems += contents.emptyFolders.filter { isOwn && !configuration.ignores($0, in: system) }
            .compactMap(system.missingSubmodule)
        let configuredPaths: Set<String> = Set(configuration.contracts.map(\.path))
        let configuredNames: Set<String> = Set(configuration.contracts.map(\.name))
        var paths: [String: String] = Dictionary(entries.map { ($0.name, $0.path) }) { first, _ in first }
        for (found, kind) in contents.files {
            let path: String = system.canonical(found)
            let isNested: Bool = Path.folder(of: found) != folder
            let name: String = isNested ? Path.name(of: Path.folder(of: found)) : Path.stem(of: path)
            // A broken link with no extension may have led to a contract's folder.
            guard Path.isYAMLOrJSON(path) || (kind == .other && Path.fileExtension(of: path).isEmpty),
                !configuration.ignores(path, in: system),
                !isNested || ["openapi", "swagger"].contains(Path.stem(of: path).lowercased()),
                !configuredPaths.contains(path), !configuredNames.contains(name),
                isOwn || system.mayHoldDescription(path)
            else { continue }
            if kind != .file {
                problems.append(.notAFile(path))
            } else if let twin = paths[name] {
                let message = "this and \(twin) would both be the contract \(name.quoted); rename or ignore one"
                problems.append(Finding(.configuration, message, at: Location(path: path)))
            } else {
                paths[name] = path
                entries.append(ContractEntry(name: name, path: path))
            }
        }
    }
}

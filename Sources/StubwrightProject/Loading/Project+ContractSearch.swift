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
        for (name, settings) in configuration.contractSettings {
            guard let index = entries.firstIndex(where: { $0.name == name.scalarText }) else {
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
        let isOwn: Bool = Path.name(of: Path.join(system.workingDirectory, folder)) == "contracts"
        problems += contents.failures
        problems += contents.emptyFolders.filter { isOwn && !configuration.ignores($0, in: system) }
            .compactMap(system.missingSubmodule)
        for (found, kind) in contents.files {
            let path: String = system.canonical(found)
            let isNested: Bool = Path.folder(of: found) != folder
            let name: String = isNested ? Path.name(of: Path.folder(of: found)) : Path.stem(of: path)
            // A broken link with no extension may have led to a contract's folder.
            guard ["yaml", "yml", "json", kind == .other ? "" : nil].contains(Path.fileExtension(of: path)),
                !configuration.ignores(path, in: system),
                !isNested || ["openapi", "swagger"].contains(Path.stem(of: path).lowercased()),
                !configuration.contracts.contains(where: { $0.path == path || $0.name == name }),
                isOwn || system.mayHoldDescription(path)
            else { continue }
            if kind != .file {
                problems.append(.notAFile(path))
            } else if let twin = entries.first(where: { $0.name == name }) {
                let message = "this and \(twin.path) would both be the contract \(name.quoted); rename or ignore one"
                problems.append(Finding(.configuration, message, at: Location(path: path)))
            } else {
                entries.append(ContractEntry(name: name, path: path))
            }
        }
    }
}

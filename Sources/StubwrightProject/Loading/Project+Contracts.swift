import StubwrightContract
import StubwrightDocument
import StubwrightOverlays
import StubwrightSchema

extension Project {
    /// The contract, with its overlays applied in order. An overlay applies to the entry file, unless it `extends`
    /// another file that is there, which must then be a part of the contract.
    func overlaidContract(_ entry: ContractEntry) throws(Finding) -> Contract {
        var documents: [String: Document] = [entry.path: try description(at: entry.path, namedAt: entry.location)]
        var parts: [(path: String, extends: Node)] = []
        for (path, location) in entry.overlays {
            let overlay = try Overlay(try description(at: path, namedAt: location))
            var target: String = entry.path
            if let extends = overlay.extends {
                let named: String = system.canonical(extends.scalarText ?? "", in: Path.folder(of: path))
                if named != entry.path, system.kind(of: named) == .file {
                    target = named
                    parts.append((named, extends))
                }
            }
            let original: Document =
                if let known = documents[target] { known } else { try description(at: target) }
            documents[target] = try overlay.applied(to: original)
        }
        var loader: ReferenceLoader = loader
        loader.read = { [documents, system, read = loader.read] path in
            documents[system.canonical(path)].map(Result.success) ?? read(path)
        }
        let contract = try Contract(
            name: entry.name, document: documents[entry.path]!, loader: loader, extraServers: entry.servers)
        let used: [Document] = parts.isEmpty ? [] : contract.allDocuments()
        for (path, extends) in parts where !used.contains(where: { $0.source === documents[path]?.source }) {
            throw Finding(
                .invalidOverlay,
                "\(path) is not a part of the contract \(entry.name.quoted), so this would change nothing",
                at: extends, notes: [Note("without \"extends\", an overlay applies to \(entry.path)")])
        }
        return contract
    }

    /// Takes the overlays out of what was found in `contracts`. One that no contract lists gets a warning.
    static func removeOverlays(
        from entries: inout [ContractEntry], in system: any FileSystem, problems: inout [Finding]
    ) {
        guard entries.count > 1 else { return }
        let listed: Set<String> = Set(entries.flatMap(\.overlays).map(\.path))
        entries.removeAll { entry in
            guard entry.location == nil else { return false }
            guard !listed.contains(entry.path) else { return true }
            // Only a file that has the word near its start is worth parsing for this.
            guard let source = try? system.text(at: entry.path),
                Array(source.bytes.prefix(4096)).firstOffset(of: Array("overlay".utf8)) != nil,
                let root = try? Document.parse(jsonOrYAML: source).root, let version = root["overlay"],
                root["openapi"] == nil, root["swagger"] == nil
            else { return false }
            problems.append(
                Finding(
                    .configuration,
                    "this overlay is not applied; list it under its contract's \"overlays\" in stubwright.yaml",
                    at: version.keyLocation, severity: .warning))
            return true
        }
    }
}

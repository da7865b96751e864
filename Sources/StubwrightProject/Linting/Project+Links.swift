import StubwrightDocument

extension Project {
    /// The other paths by which the project reaches these files or folders, through symbolic links on disk.
    func aliases(of paths: [String]) -> [String] {
        let folders: Set<String> = Set(
            contractFolders + fixtureFolders
                + configuration.fixtureGlobs.flatMap(\.folders).map { system.canonical($0) })
        let named: [String] =
            contracts.flatMap { [$0.path] + $0.overlays.map(\.path) } + [configuration.path].compactMap { $0 }
        let links: [(path: String, target: String)] =
            (named + folders.sorted()).compactMap { path in Disk.realPath(path).map { (path, $0) } }
            .filter { system.absolute($0.path) != $0.target }
            + folders.sorted().flatMap { FolderContents(of: $0, in: system).links }
        guard !links.isEmpty else { return [] }
        let real: Set<String> = Set(paths.compactMap(Disk.realPath))
        let byTarget: [String: [(path: String, target: String)]] = Dictionary(grouping: links, by: \.target)
        let below: [String] = real.sorted().flatMap { path in
            Path.ancestry(of: path).flatMap { byTarget[$0] ?? [] }.map {
                Path.join($0.path, Path.relative(path, to: $0.target))
            }
        }
        let above: [String] = links.filter { Path.ancestry(of: $0.target).contains(where: real.contains) }.map(\.path)
        return (below + above).map { system.canonical($0) }
    }
}

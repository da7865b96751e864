import StubwrightDocument

/// All that lies under a folder, in order, without dotfiles.
struct FolderContents {
    private(set) var files: [(path: String, kind: FileKind)] = []
    /// The files that `Litter` includes.
    private(set) var litter: [String] = []
    /// Those with nothing in them but dotfiles and litter, the folder itself among them.
    private(set) var emptyFolders: [String] = []
    private(set) var links: [(path: String, target: String)] = []
    /// The folders that could not be listed.
    private(set) var failures: [Finding] = []

    init(of folder: String, depth: Int = .max, in system: any FileSystem) {
        collect(folder, depth: depth, followed: [], in: system)
    }

    /// A link that leads back to a folder on the way here is passed over: its files are found by their own path.
    private mutating func collect(_ folder: String, depth: Int, followed: [String], in system: any FileSystem) {
        let listing: [FolderEntry]
        do {
            listing = try system.entries(in: folder)
        } catch {
            return failures.append(error)
        }
        let prefix: String = folder == "." ? "" : folder == "/" ? folder : folder + "/"
        var isEmpty = true
        for entry in listing.sorted(by: { $0.name < $1.name }) where entry.name.utf8.first != UInt8(ascii: ".") {
            let path: String = prefix + entry.name
            guard !Litter.includes(entry.name) else {
                if entry.kind == .file { litter.append(path) }
                continue
            }
            isEmpty = false
            if let target = entry.linkTarget { links.append((path, target)) }
            guard entry.kind == .folder else {
                files.append((path, entry.kind))
                continue
            }
            let loops: Bool =
                entry.linkTarget.map { target in
                    (followed + [system.absolute(folder)]).contains { Path.isInside($0, target) }
                } ?? false
            guard depth > 1, !loops else { continue }
            collect(path, depth: depth - 1, followed: followed + [entry.linkTarget].compactMap { $0 }, in: system)
        }
        if isEmpty { emptyFolders.append(folder) }
    }
}

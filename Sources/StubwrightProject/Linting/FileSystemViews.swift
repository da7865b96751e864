import StubwrightDocument

/// Lists only what leads to the chosen paths or lies under them, so that finding a few fixtures takes a few steps.
struct NarrowedFileSystem: FileSystem {
    private let base: any FileSystem
    /// Absolute.
    private let chosen: Set<String>
    /// For each folder above a chosen path, the names in it that lead to one.
    private var routes: [String: Set<String>] = [:]

    /// The paths must exist.
    init(_ base: any FileSystem, to paths: [String]) {
        self.base = base
        chosen = Set(paths.map { base.absolute($0) })
        for path in chosen {
            for step in Path.ancestry(of: path) where step != "/" {
                guard routes[Path.folder(of: step), default: []].insert(Path.name(of: step)).inserted else { break }
            }
        }
    }

    var workingDirectory: String { base.workingDirectory }
    func read(_ path: String) throws(Finding) -> Source { try base.read(path) }
    func kind(of path: String) -> FileKind? { base.kind(of: path) }

    func isChosen(_ path: String) -> Bool {
        Path.ancestry(of: absolute(path)).contains(where: chosen.contains)
    }

    func entries(in folder: String) throws(Finding) -> [FolderEntry] {
        guard !isChosen(folder) else { return try base.entries(in: folder) }
        return (routes[absolute(folder)] ?? []).map {
            FolderEntry(name: $0, kind: base.kind(of: Path.join(folder, $0)) ?? .other)
        }
    }
}

/// Remembers which files were asked for. That is the one sure way to learn that a project depends on a file that is
/// missing or cannot be parsed.
final class WatchedFileSystem: FileSystem {
    private let base: any FileSystem
    private let requested: Locked<[String]> = Locked([])

    init(_ base: any FileSystem) { self.base = base }

    var workingDirectory: String { base.workingDirectory }
    var isOnDisk: Bool { base is Disk }
    var pathsRead: [String] { requested.withLock { $0 }.map { canonical($0) } }

    func kind(of path: String) -> FileKind? { base.kind(of: path) }
    func entries(in folder: String) throws(Finding) -> [FolderEntry] { try base.entries(in: folder) }

    func read(_ path: String) throws(Finding) -> Source {
        requested.withLock { $0.append(path) }
        return try base.read(path)
    }
}

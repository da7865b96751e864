import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// The disk as one load of a project saw it. Each file is read once, and all that was looked at can be asked again.
///
/// It polls, since that is the same on every system and sees through links, renames and network mounts.
final class WatchedFiles: FileSystem {
    /// What changes whenever a file or a folder's list does. Nothing for a pipe, or where there is nothing.
    struct Stamp: Equatable {
        private var identity: FileIdentity?
        private var size: off_t = 0
        private var seconds: Int = 0
        private var nanoseconds: Int = 0

        init(of path: String) {
            var status = stat()
            guard stat(path, &status) == 0, [S_IFREG, S_IFDIR].contains(status.st_mode & S_IFMT) else { return }
            // Unlike the time of modification, this one cannot be set back.
            #if canImport(Darwin)
                let changed: timespec = status.st_ctimespec
            #else
                let changed: timespec = status.st_ctim
            #endif
            identity = FileIdentity(status)
            size = status.st_size
            seconds = changed.tv_sec
            nanoseconds = changed.tv_nsec
        }
    }

    private struct Seen {
        var sources: [String: Source] = [:]
        var files: [String: Stamp] = [:]
        var kinds: [String: FileKind?] = [:]
        var folders: [String: (stamp: Stamp, names: Set<String>)] = [:]
    }

    private let disk: Disk = Disk()
    private let seen: Locked<Seen> = Locked(Seen())

    var workingDirectory: String { disk.workingDirectory }

    /// The files that were read, or that could not be, each as it was just before.
    var stamps: [String: Stamp] { seen.withLock { $0.files } }

    func read(_ path: String) throws(Finding) -> Source {
        if let source = seen.withLock({ $0.sources[path] }) { return source }
        watch([path: Stamp(of: path)])
        let source: Source = try disk.read(path)
        seen.withLock { $0.sources[path] = source }
        return source
    }

    func entries(in folder: String) throws(Finding) -> [FolderEntry] {
        let stamp = Stamp(of: folder)
        var entries: [FolderEntry] = []
        defer { seen.withLock { $0.folders[folder] = $0.folders[folder] ?? (stamp, Self.names(of: entries)) } }
        entries = try disk.entries(in: folder)
        return entries
    }

    func kind(of path: String) -> FileKind? {
        let kind: FileKind? = disk.kind(of: path)
        seen.withLock { if $0.kinds.index(forKey: path) == nil { $0.kinds.updateValue(kind, forKey: path) } }
        return kind
    }

    func watch(_ stamps: [String: Stamp]) { seen.withLock { $0.files.merge(stamps) { first, _ in first } } }

    /// The search for a project lists the folders above it, where files come and go that are none of its business.
    func ignoreFolders(above root: String) {
        let inner: String = absolute(root)
        seen.withLock { seen in
            seen.folders = seen.folders.filter {
                let folder: String = absolute($0.key)
                return folder == inner || !Path.isInside(inner, folder)
            }
        }
    }

    static func differ(_ stamps: [String: Stamp]) -> Bool { stamps.contains { Stamp(of: $0.key) != $0.value } }

    var hasChanged: Bool {
        seen.withLock { seen in
            for (folder, before) in seen.folders {
                let stamp = Stamp(of: folder)
                guard stamp != before.stamp else { continue }
                guard Self.names(of: (try? disk.entries(in: folder)) ?? []) == before.names else { return true }
                seen.folders[folder]?.stamp = stamp
            }
            return Self.differ(seen.files)
                || seen.kinds.contains { seen.files[$0.key] == nil && disk.kind(of: $0.key) != $0.value }
        }
    }

    /// Without dotfiles, which editors make and remove as they work.
    private static func names(of entries: [FolderEntry]) -> Set<String> {
        Set(entries.lazy.filter { !$0.name.hasPrefix(".") }.map { "\($0.name)/\($0.linkTarget ?? "")" })
    }
}

import StubwrightDocument

/// The files as the next commit will have them, or as a revision has them. What lies outside the repository is read from
/// disk, and so is a submodule in the index.
package final class GitFiles: FileSystem {
    package let workingDirectory: String
    private let disk: Disk
    private let repository: Repository
    private let listing: IndexListing
    private let blobs: BlobReader
    /// From the top of the repository.
    private let staged: [String]
    /// Nil for the index.
    private let revision: String?
    private let submodules: Locked<[String: Result<GitFiles, Finding>]> = Locked([:])
    private let announced: Locked<Set<String>?> = Locked(nil)

    private static let differences: [String] = [
        "diff", "--cached", "--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none",
    ]
    /// The start of the empty blob's name, under SHA-1 and SHA-256.
    private static let emptyBlobs: [String] = ["e69de29bb2d1d6434b8b29ae", "473a0f4c3be8a93681a267e3"]

    /// Starts three git processes, side by side.
    package init() throws(Finding) {
        disk = Disk()
        workingDirectory = disk.workingDirectory
        revision = nil
        repository = try Repository(around: disk)
        let difference: RunningProcess = try repository.start(Self.differences)
        let files: RunningProcess = try repository.start(
            ["ls-files", "--stage", "-z", "--full-name"] + repository.everything)
        blobs = try BlobReader(repository)
        // In this order, the long listing gathers in its pipe, and does not wake this process for each page.
        staged = try Self.paths(from: difference)
        listing = IndexListing(try Repository.output(of: files))
    }

    /// - Parameter revision: anything that git takes for one, such as `main`, `v1.2` or `HEAD~3`.
    package convenience init(revision: String) throws(Finding) {
        try self.init(revision, of: try Repository(around: Disk()))
    }

    private init(_ revision: String, of repository: Repository) throws(Finding) {
        disk = Disk()
        workingDirectory = disk.workingDirectory
        self.revision = revision
        self.repository = repository
        staged = []
        let lookup: RunningProcess = try repository.start([
            "rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{tree}",
        ])
        guard let tree = try? Repository.output(of: lookup) else {
            let hint = Note("a shallow clone, which CI makes by default, lacks other branches: fetch it first")
            throw Finding(
                .unreadable, "git has no revision \(revision.quoted) in \(Path.name(of: repository.top).printable)",
                at: nil, notes: [hint])
        }
        let name = String(decoding: tree.dropLast(), as: UTF8.self)
        listing = IndexListing(
            try Repository.output(of: try repository.start(["ls-tree", "-r", "-z", "--full-tree", name])))
        blobs = try BlobReader(repository)
    }

    /// Absolute.
    var top: String { repository.top }

    private static func paths(from process: RunningProcess) throws(Finding) -> [String] {
        try Repository.output(of: process).split(separator: 0).map { String(decoding: $0, as: UTF8.self) }
    }

    /// What the commit adds, changes or deletes, and the links that lead there. A rename is a deletion and an addition.
    package var changes: [String] {
        let direct: [String] = staged.map { Path.join(repository.top, $0) }
        let links: [IndexListing.Entry] = direct.isEmpty ? [] : listing.links
        var under: [String: [String]] = [:]
        for path in links.isEmpty ? [] : direct {
            for above in Path.ancestry(of: path) { under[above, default: []].append(path) }
        }
        let linked: [String] = links.flatMap { link -> [String] in
            targets(of: link).flatMap { target in
                under[target, default: []].map {
                    Path.join(Path.join(repository.top, link.path), Path.relative($0, to: target))
                }
            }
        }
        return (direct + linked).map { canonical($0) }
    }

    package func kind(of path: String) -> FileKind? {
        switch place(of: path) {
        case .file: .file
        case .folder: .folder
        case .disk(let path): disk.kind(of: path)
        case .submodule(let inner, let path): (try? inner.get()).map { $0.kind(of: path) } ?? .file
        case .brokenLink: .other
        case .nowhere: nil
        }
    }

    package func read(_ path: String) throws(Finding) -> Source {
        let reason: String
        switch place(of: path) {
        case .file(let entry) where !entry.isConflicted: return try blobs.read(entry, as: path)
        case .disk(let real): return try disk.read(canonical(real)).named(path)
        case .submodule(let inner, let real): return try inner.get().read(real).named(path)
        case .brokenLink: throw .notAFile(path)
        case .file: reason = "it has an unresolved merge conflict"
        case .folder: reason = "it is a folder"
        case .nowhere:
            reason = absence + (revision != nil || disk.kind(of: path) == nil ? "" : "; stage it with git add")
        }
        throw Finding(.unreadable, "cannot read it: \(reason)", at: Location(path: path))
    }

    package func entries(in folder: String) throws(Finding) -> [FolderEntry] {
        let place: Place = place(of: folder)
        if case .disk(let path) = place { return try disk.entries(in: path) }
        if case .submodule(let inner, let path) = place { return try inner.get().entries(in: path) }
        guard case .folder(let inner) = place else {
            throw Finding(.unreadable, "cannot list it: \(absence)", at: Location(path: folder))
        }
        return listing.children(of: inner).compactMap { name, entry in
            guard let entry, entry.mode != .submodule else { return FolderEntry(name: name, kind: .folder) }
            guard entry.mode == .link else {
                return isOnlyAnnounced(entry) ? nil : FolderEntry(name: name, kind: .file)
            }
            let kind: FileKind = kind(of: Path.join(folder, name)) ?? .other
            return FolderEntry(name: name, kind: kind, linkTarget: kind == .folder ? target(of: entry) : nil)
        }
    }

    private var absence: String { "it is not in \(revision?.printable ?? "git's index")" }

    private enum Place {
        case file(IndexListing.Entry)
        /// From the top of the repository.
        case folder(String)
        case disk(String)
        /// At the commit that the revision has it at.
        case submodule(Result<GitFiles, Finding>, String)
        case brokenLink, nowhere
    }

    private func place(of path: String, linksFollowed: Int = 0) -> Place {
        let absolute: String = self.absolute(path)
        guard Path.isInside(absolute, repository.top) else { return .disk(absolute) }
        let steps: [String] = Array(Path.components(absolute).dropFirst(Path.components(repository.top).count))
        for count in (0...steps.count).reversed() {
            let inner: String = steps.prefix(count).joined(separator: "/")
            let isWhole: Bool = count == steps.count
            guard let entry = listing[inner] else {
                if listing.hasFolder(inner) { return isWhole ? .folder(inner) : .nowhere }
                continue
            }
            switch entry.mode {
            case .file: return isWhole ? .file(entry) : .nowhere
            case .submodule: return revision == nil ? .disk(absolute) : .submodule(submodule(entry), absolute)
            case .link:
                guard linksFollowed < 32, let target = target(of: entry) else { return .brokenLink }
                let rest: String = steps.dropFirst(count).joined(separator: "/")
                let end: Place = place(of: Path.join(target, rest), linksFollowed: linksFollowed + 1)
                if isWhole, case .nowhere = end { return .brokenLink }
                return end
            }
        }
        return .nowhere
    }

    private func submodule(_ entry: IndexListing.Entry) -> Result<GitFiles, Finding> {
        submodules.withLock { known in
            let inner = Repository(top: Path.join(repository.top, entry.path))
            let files: Result<GitFiles, Finding> =
                known[entry.path] ?? Result { () throws(Finding) -> GitFiles in try GitFiles(entry.object, of: inner) }
            known[entry.path] = files
            return files
        }
    }

    /// Absolute.
    private func target(of link: IndexListing.Entry) -> String? {
        (try? blobs.read(link, as: link.path)).map {
            Path.join(Path.folder(of: repository.top + "/" + link.path), $0.text)
        }
    }

    /// Where a link leads, and then the same by each further link on that path. Absolute.
    private func targets(of link: IndexListing.Entry) -> [String] {
        var found: [String] = [target(of: link)].compactMap { $0 }
        while let path = found.last, found.count < 32,
            let next = Path.ancestry(of: path).lazy.compactMap({
                self.listing[Path.relative($0, to: self.repository.top)]
            })
            .first(where: { $0.mode == .link }), let target = target(of: next)
        {
            found.append(Path.join(target, Path.relative(path, to: Path.join(repository.top, next.path))))
        }
        return found
    }

    /// `git add --intent-to-add` leaves an empty entry, which will not be committed.
    private func isOnlyAnnounced(_ entry: IndexListing.Entry) -> Bool {
        guard revision == nil, Self.emptyBlobs.contains(where: entry.object.hasPrefix) else { return false }
        return announced.cached {
            let all: [String]? = try? Self.paths(from: repository.start(Self.differences + ["--ita-visible-in-index"]))
            return Set(all ?? []).subtracting(staged)
        }.contains(entry.path)
    }
}

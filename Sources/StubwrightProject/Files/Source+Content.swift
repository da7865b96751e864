import StubwrightDocument

extension Source {
    /// How the files start that git's filters leave in the place of content, and what to say of each.
    private static let standIns: [(start: String, reason: String)] = [
        ("version https://git-lfs.github.com/spec/", "it is a Git LFS pointer, and not the file; run `git lfs pull`"),
        ("version https://hawser.github.com/spec/", "it is a Git LFS pointer, and not the file; run `git lfs pull`"),
        ("/annex/objects/", "it is a git-annex pointer, and not the file; run `git annex get`"),
        ("\0GITCRYPT\0", "it is encrypted by git-crypt; run `git-crypt unlock`"),
    ]

    /// The same bytes under another path.
    func named(_ path: String) -> Source {
        path == self.path ? self : withExtendedLifetime(self) { Source(path: path, bytes: bytes) }
    }

    /// Throws if this only stands in for a file. It would pass for any text or binary body, and for any invalid one.
    func requiringContent() throws(Finding) -> Source {
        guard let standIn = Self.standIns.first(where: { bytes.starts(with: $0.start.utf8) }) else { return self }
        throw Finding(.unreadable, "cannot read it: \(standIn.reason)", at: Location(path: path))
    }
}

import StubwrightDocument

/// Reads any number of objects through one `git cat-file --batch`.
final class BlobReader: Sendable {
    private let repository: Repository
    private let process: Locked<RunningProcess>

    /// How the stand-ins start that Git LFS, git-crypt and git-annex keep in the index.
    private static let filtered: [String] = ["version https://git-lfs", "\0GITCRYPT\0", "/annex/objects/"]

    init(_ repository: Repository) throws(Finding) {
        self.repository = repository
        process = Locked(try repository.start(["cat-file", "--batch"]))
    }

    /// `path` is what findings call the file.
    func read(_ entry: IndexListing.Entry, as path: String) throws(Finding) -> Source {
        let answer: [UInt8]? = process.withLock { process in
            process.exchange(Array("\(entry.object)\n".utf8)) { output in
                output.contains(0x0A) && output.count > Self.content(of: output)?.upperBound ?? 0
            }
        }
        guard let answer, let content = Self.content(of: answer) else {
            throw Finding(.unreadable, "cannot read it: git does not have its content", at: Location(path: path))
        }
        guard content.count < Limits.fileSize else { throw .tooLarge(path: path) }
        guard Self.filtered.contains(where: { answer[content].starts(with: $0.utf8) }) else {
            return try Source(path: path, bytes: answer[content]).requiringContent()
        }
        // A batch gives the size before filtering, so it cannot frame what a filter makes.
        let filter: RunningProcess = try repository.start([
            "cat-file", "--filters", "--path=\(entry.path)", entry.object,
        ])
        return try Source(path: path, bytes: try Repository.output(of: filter)).requiringContent()
    }

    /// An answer is `OBJECT blob SIZE`, the content and a line break, or else `OBJECT missing`.
    private static func content(of answer: [UInt8]) -> Range<Int>? {
        let header: ArraySlice<UInt8> = answer.prefix { $0 != 0x0A }
        let size: Int? = String(decoding: header, as: UTF8.self).split(atEach: " ").last.flatMap { Int($0) }
        return size.map { header.count + 1..<header.count + 1 + $0 }
    }
}

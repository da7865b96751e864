/// All that lies under a folder, listed once for every pattern that searches there.
struct FolderIndex {
    typealias File = (path: String, kind: FileKind)

    let contents: FolderContents
    /// Positions in `contents.files`, by the trigrams of their absolute paths.
    private var holders: [Trigram: [Int]] = [:]
    private var unfiled: [Int] = []

    init(of folder: String, in system: any FileSystem) {
        contents = FolderContents(of: folder, in: system)
        for (position, file) in contents.files.enumerated() {
            let path: String = system.absolute(file.path)
            guard path.isASCII else {
                unfiled.append(position)
                continue
            }
            for trigram in path.trigrams { holders[trigram, default: []].append(position) }
        }
    }

    /// In order, the files that the pattern may match, also with another extension.
    func candidates(for glob: Glob) -> [File] {
        var positions: Set<Int> = Set(unfiled)
        for trigrams in glob.trigrams {
            guard let rarest = trigrams.map({ holders[$0] ?? [] }).min(by: { $0.count < $1.count }) else {
                return contents.files
            }
            positions.formUnion(rarest)
        }
        return positions.sorted().map { contents.files[$0] }
    }
}

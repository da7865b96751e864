/// Patterns that many paths are tested against. A path meets only those whose rarest trigram it has.
struct GlobSet: Sendable {
    private let globs: [Glob]
    /// Positions in `globs`.
    private var byTrigram: [Trigram: [Int]] = [:]
    private var unfiled: [Int] = []

    init(_ globs: [Glob] = []) {
        self.globs = globs
        let needs: [[[Trigram]]] = globs.map(\.trigrams)
        var uses: [Trigram: Int] = [:]
        for trigram in needs.joined().joined() { uses[trigram, default: 0] += 1 }
        for (position, alternatives) in needs.enumerated() {
            for trigrams in alternatives {
                // Of equally rare ones the last, since every path starts with the project's folder.
                if let rarest = trigrams.reversed().min(by: { uses[$0, default: 0] < uses[$1, default: 0] }) {
                    byTrigram[rarest, default: []].append(position)
                } else {
                    unfiled.append(position)
                }
            }
        }
    }

    private var isEmpty: Bool { globs.isEmpty }

    /// The last pattern that matches an absolute path.
    func last(matching path: String) -> Glob? {
        candidates(for: path).last { globs[$0].matches(path) }.map { globs[$0] }
    }

    /// Where the patterns that match an absolute path stand among all, in order.
    func positions(matching path: String) -> [Int] { candidates(for: path).filter { globs[$0].matches(path) } }

    private func candidates(for path: String) -> [Int] {
        guard !isEmpty else { return [] }
        return path.isASCII
            ? Set(unfiled + path.trigrams.flatMap { byTrigram[$0] ?? [] }).sorted() : Array(globs.indices)
    }

    func matches(_ path: String, in system: any FileSystem) -> Bool {
        !isEmpty && last(matching: system.absolute(path)) != nil
    }
}

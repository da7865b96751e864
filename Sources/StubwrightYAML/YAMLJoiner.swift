import StubwrightDocument

/// Makes one document from the pieces of a file, each of which has been read on its own.
///
/// A cut is right if the piece before it is whole, so that no quoted text or bracket is left open, and ends inside
/// block mappings at the very columns that the next piece was led into.
struct YAMLJoiner {
    private let source: Source
    private let builder: DocumentBuilder

    /// Nil if a cut was wrong or the text is at fault. Reading the file whole then settles the matter.
    static func compose(_ source: Source, from pieces: [YAMLPiece]) -> Document? {
        let parts: [Document] = pieces.parallelMap(fromCount: 2) { YAMLComposer.compose($0, of: source) }
            .compactMap { $0 }
        guard parts.count == pieces.count, parts.allSatisfy({ $0.root.kind == .object }) else { return nil }
        // libyaml places the omitted value of a `? key` at whatever follows, which is in the next piece.
        for (part, next) in zip(parts, pieces.dropFirst())
        where part.node(at: part.size - 1).location.offset >= next.range.lowerBound {
            return nil
        }
        let joiner = YAMLJoiner(
            source: source, builder: DocumentBuilder(source: source, capacity: parts.reduce(0) { $0 + $1.size }))
        do {
            try joiner.builder.begin(like: parts[0].root)
            for (index, part) in parts.enumerated() {
                let next: [Int] = index + 1 < pieces.count ? pieces[index + 1].columns : []
                guard try joiner.add(part.root, continuing: pieces[index].columns[...], leavingOpen: next[...]) else {
                    return nil
                }
            }
        } catch {
            return nil
        }
        return joiner.builder.finish()
    }

    /// Adds the members of a mapping that is open in the builder. `earlier` has the columns of this mapping and of those
    /// under its first key, as far as an earlier piece began them; `later` likewise, under its last key, for the next.
    /// - Returns: false if a cut proves wrong.
    private func add(_ mapping: Node, continuing earlier: ArraySlice<Int>, leavingOpen later: ArraySlice<Int>)
        throws(Finding) -> Bool
    {
        guard mapping.kind == .object, later.isEmpty || later.first == (earlier.first ?? column(of: mapping)) else {
            return false
        }
        let members: [Node.Member] = mapping.members
        for (index, member) in members.enumerated() {
            let before: ArraySlice<Int> = index == 0 ? earlier.dropFirst() : []
            let after: ArraySlice<Int> = index == members.count - 1 ? later.dropFirst() : []
            if before.isEmpty {
                try builder.transplant(member.key)
                guard !after.isEmpty else {
                    try builder.transplant(member.value)
                    continue
                }
                guard member.value.kind == .object else { return false }
                try builder.begin(like: member.value)
            }
            guard try add(member.value, continuing: before, leavingOpen: after) else { return false }
        }
        if later.isEmpty { builder.end() }
        return true
    }

    /// Nil unless it is a block mapping whose first key starts a line.
    private func column(of mapping: Node) -> Int? {
        let bytes: UnsafeBytes = source.bytes
        let start: Int = mapping.location.offset
        let column: Int = bytes[..<start].reversed().prefix { $0 == " " }.count
        let startsLine: Bool = column == start || bytes[start - column - 1] == "\n"
        return startsLine && bytes[start] != "{" && bytes[start] != "!" ? column : nil
    }
}

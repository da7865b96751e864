/// A JSON or YAML file, read: immutable, flat over its bytes, and aware of where each value was written.
package final class Document: @unchecked Sendable {
    /// A source, and the position at which it starts. Positions run on through a document's sources in turn.
    struct Segment {
        let source: Source
        let start: Int
    }

    let tape: Tape
    let segments: [Segment]
    /// Owns the text that is not in a source as it stands: arenas, and documents that values were copied from.
    private let owners: [AnyObject]
    private let links: Locked<[Link]?> = Locked(nil)
    let childTables: Locked<[Cursor: ChildTable]> = Locked([:])

    init(tape: Tape, segments: [Segment], owners: [AnyObject]) {
        self.tape = tape
        self.segments = segments
        self.owners = owners
    }

    deinit { tape.deallocate() }

    package var root: Node { node(at: 0) }
    /// The text that the document was read from, as UTF-8.
    package var source: Source { segments[0].source }
    /// The deepest nesting of containers.
    package var depth: Int { tape.deepest }
    /// The number of keys and values.
    package var size: Int { tape.count }

    /// The key or value at this place in source order.
    package func node(at index: Int) -> Node { Node(document: self, cursor: Cursor(tape.entries + index)) }

    package func node(_ cursor: Cursor) -> Node { Node(document: self, cursor: cursor) }

    /// Each key that its object already had. The reader leaves the verdict on them to its caller.
    package var duplicateKeys: [(repeated: Node, first: Node)] {
        tape.duplicates.map { (node(at: $0.repeated), node(at: $0.first)) }
    }

    package var duplicateKeyFindings: [Finding] { duplicateKeys.map(Finding.duplicate) }

    func location(of position: Int) -> Location {
        let segment: Segment = segments[max(1, segments.partitionPoint { $0.start > position }) - 1]
        return segment.source.location(at: position - segment.start)
    }

    /// An entry's container, and its place among that container's entries (keys count too).
    struct Link {
        var parent: UInt32 = 0
        var ordinal: UInt32 = 0
    }

    /// Worked out for the whole document when first needed, which a valid payload never does.
    func link(of index: Int) -> Link {
        links.cached {
            var links: [Link] = Array(repeating: Link(), count: size)
            for parent in 0..<size {
                let end: Int = parent + Cursor(tape.entries + parent).span
                var child: Int = parent + 1
                var ordinal: UInt32 = 0
                while child < end {
                    links[child] = Link(parent: UInt32(parent), ordinal: ordinal)
                    child += Cursor(tape.entries + child).span
                    ordinal += 1
                }
            }
            return links
        }[index]
    }
}

extension Finding {
    package static func duplicate(key repeated: Node, of first: Node) -> Finding {
        Finding(
            .duplicateKey, "the key \(repeated.brief) appears twice in one object", at: repeated.location,
            pointer: repeated.parent?.pointer, notes: [Note("it first appears here", at: first.location)],
            cause: repeated.brief
        ).with(subject: repeated.cursor.text.string)
    }
}

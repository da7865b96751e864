/// Makes a document from anything but JSON text: YAML events, form fields, parts of other documents.
///
/// Add one root value. Inside an object, add a key with `string`, then its value. Offsets are bytes into the source
/// that the builder was made with.
package final class DocumentBuilder {
    // Checking access to these at run time would cost more than the rest of adding a value.
    @exclusivity(unchecked) var tape: Tape
    /// Whether the open object has a key that still lacks its value.
    @exclusivity(unchecked) package private(set) var awaitsValue: Bool = false

    private let sourceBytes: UnsafeBytes
    private var segments: [Document.Segment]
    private let arena: Arena = Arena()
    private var donors: [ObjectIdentifier: Document] = [:]

    package init(source: Source) {
        tape = Tape(capacity: min(source.bytes.count / 10, 1 << 20))
        sourceBytes = source.bytes
        segments = [Document.Segment(source: source, start: 0)]
    }

    /// For rearranging, with `keepEntry`, a document that has a single source.
    package convenience init(revising document: Document) {
        self.init(source: document.source)
        donors[ObjectIdentifier(document)] = document
    }

    deinit { tape.deallocate() }

    /// The number of entries so far, which is also the index that the next one gets.
    package var size: Int { tape.count }
    package var awaitsKey: Bool { tape.open >= 0 && tape.isInObject && !awaitsValue }

    /// Refuses where adding that many entries would exhaust memory and end the process.
    @inline(__always)
    package func makeRoom(for entries: Int) throws(Finding) {
        guard tape.makeRoom(for: entries) else { throw .outOfMemory(path: segments[0].source.path) }
    }

    package func null(at offset: Int) { add(Entry(.null, position: offset)) }

    package func boolean(_ value: Bool, at offset: Int) { add(Entry(.boolean, position: offset, flag: value)) }

    package func string(_ text: UnsafeBytes, at offset: Int) {
        add(Entry(.string, position: offset, text: keep(text), length: text.count))
    }

    package func string(_ text: String, at offset: Int) { text.withUTF8Bytes { string($0, at: offset) } }

    /// `text` must be in JSON's grammar.
    package func number(_ text: UnsafeBytes, at offset: Int) throws(Finding) {
        let isPlain: Bool = !text.contains { $0 == "." || $0 | 0x20 == 0x65 }
        if !isPlain || text.count > Limits.numberDigits, let reason = Number.limitExceeded(by: text) {
            throw Finding(.limit, reason, at: segments[0].source.location(at: offset))
        }
        add(Entry(.number, position: offset, text: keep(text), length: text.count, flag: isPlain))
    }

    package func number(_ text: String, at offset: Int) throws(Finding) {
        try number(text.withUTF8Bytes(arena.copy), at: offset)
    }

    /// Opens an array or an object.
    package func begin(_ kind: Kind, at offset: Int) throws(Finding) {
        try begin(kind, position: offset, location: segments[0].source.location(at: offset))
    }

    /// Opens a container of the same kind as `node`, located where it is.
    package func begin(like node: Node) throws(Finding) { try begin(node.kind, at: node.location) }

    package func begin(_ kind: Kind, at location: Location) throws(Finding) {
        try begin(kind, position: try position(of: location), location: location)
    }

    package func string(_ text: String, at location: Location) throws(Finding) {
        string(text, at: try position(of: location))
    }

    /// The offset to give a value that is said to be written at this place, in any source.
    package func position(of location: Location) throws(Finding) -> Int {
        try start(of: location.source) + location.offset
    }

    package func end() {
        tape.end()
        awaitsValue = false
    }

    /// Adds a key or value of another document, which keeps its own locations.
    package func copy(_ node: Node) throws(Finding) {
        donors[ObjectIdentifier(node.document)] = node.document
        var shifts: [(start: Int, shift: Int)] = []
        for segment in node.document.segments {
            shifts.append((segment.start, try start(of: segment.source) - segment.start))
        }
        try makeRoom(for: node.cursor.span)
        try replay(node.cursor, at: node.location) { position in
            position + (shifts.last { $0.start <= position }?.shift ?? 0)
        }
    }

    /// Adds a document that was read from a copy of this source's bytes from `offset` on, and keeps nothing of it alive.
    package func adopt(_ part: Document, at offset: Int) throws(Finding) {
        try makeRoom(for: part.size)
        defer { withExtendedLifetime(part) {} }
        try replay(part.root.cursor, at: segments[0].source.location(at: offset), copiesText: true) { $0 + offset }
    }

    /// Adds a scalar of the document under revision, or opens a container like one of its own.
    package func keepEntry(_ cursor: Cursor) throws(Finding) {
        try makeRoom(for: 1)
        guard cursor.isContainer else { return add(cursor.entry.pointee) }
        try begin(cursor.kind, at: cursor.entry.pointee.position)
    }

    /// Hands over what was added; a builder that was given nothing yields null.
    package func finish() -> Document {
        while tape.open >= 0 {
            if awaitsValue { null(at: 0) }
            end()
        }
        if tape.count == 0 { null(at: 0) }
        defer { tape = Tape(capacity: 0) }
        return Document(tape: tape, segments: segments, owners: [arena] + Array(donors.values))
    }

    private func begin(_ kind: Kind, position: Int, location: @autoclosure () -> Location) throws(Finding) {
        countChild()
        guard tape.begin(kind, position: position) else { throw .tooDeep(at: location()) }
        awaitsValue = false
    }

    /// Goes through the entries one by one, so that depth and repeated keys are accounted for as usual.
    private func replay(_ value: Cursor, at location: Location, copiesText: Bool = false, move: (Int) -> Int)
        throws(Finding)
    {
        var ends: [Cursor] = []
        var cursor: Cursor = value
        repeat {
            var entry: Entry = cursor.entry.pointee
            entry.position = move(entry.position)
            if cursor.isContainer {
                try begin(cursor.kind, position: entry.position, location: location)
                ends.append(cursor.end)
            } else {
                if copiesText, !cursor.text.isEmpty { entry.payload = UInt64(UInt(bitPattern: keep(cursor.text))) }
                add(entry)
            }
            cursor = cursor.successor
            while ends.last == cursor {
                ends.removeLast()
                end()
            }
        } while !ends.isEmpty
    }

    @inline(__always)
    private func add(_ entry: Entry) {
        countChild()
        tape.append(entry)
    }

    @inline(__always)
    private func countChild() {
        guard tape.open >= 0 else { return }
        if !awaitsValue { tape.countChild() }
        awaitsValue = tape.isInObject && !awaitsValue
    }

    /// Text that lies in the source needs no copy.
    @inline(__always)
    private func keep(_ text: UnsafeBytes) -> UnsafePointer<UInt8>? {
        if let start = text.baseAddress, let base = sourceBytes.baseAddress,
            start >= base, start + text.count <= base + sourceBytes.count
        {
            return start
        }
        return arena.copy(text).baseAddress
    }

    private func start(of source: Source?) throws(Finding) -> Int {
        guard let source, let last = segments.last else { return 0 }
        if let known = segments.first(where: { $0.source === source }) { return known.start }
        let start: Int = last.start + last.source.bytes.count + 1
        guard start + source.bytes.count < Limits.fileSize else { throw .tooLarge(path: source.path) }
        segments.append(Document.Segment(source: source, start: start))
        return start
    }
}

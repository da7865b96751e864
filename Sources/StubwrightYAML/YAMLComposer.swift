import StubwrightDocument

/// Builds a document from libyaml's events. An alias of a container is only weighed here and left as a placeholder,
/// so that a file that would expand beyond the limit is refused before it takes any memory.
struct YAMLComposer: ~Copyable {
    struct Fault: Error {
        let finding: Finding
        var maskingMayHelp: Bool = false
    }

    private struct Scalar {
        let text: UnsafeBytes
        let isPlain: Bool
        let tag: YAMLTag?
        let offset: Int
    }

    private enum Anchor {
        case scalar(text: [UInt8], isPlain: Bool, tag: YAMLTag?, offset: Int)
        case open(index: Int)
        case container(index: Int, weight: Int)
    }

    private let source: Source
    private let mask: YAMLMask?
    private let events: YAMLEvents
    private let builder: DocumentBuilder
    private var offsets: CharacterOffsets
    private var expansion: YAMLExpansion = YAMLExpansion()
    private var anchors: [String: Anchor] = [:]
    private var openAnchors: [(name: String, index: Int, depth: Int, weightBefore: Int)] = []
    private var depth: Int = 0
    /// The size so far with aliases expanded, in units of one value or 16 bytes of text.
    private var weight: Int = 0
    private var aliasWeight: Int = 0
    private var documentStart: Int?
    private let hasOddSpace: Bool
    /// Kept only where there is an odd space.
    private var latestKey: String = ""

    private init(_ source: Source, mask: YAMLMask?) {
        self.source = source
        self.mask = mask
        events = YAMLEvents(mask?.text ?? source)
        builder = DocumentBuilder(source: source)
        offsets = CharacterOffsets(source.bytes)
        hasOddSpace = PastedText.hasOddSpace(source.bytes)
    }

    static func compose(_ source: Source, masking scope: YAMLMask.Scope) throws(Fault) -> Document {
        var composer = YAMLComposer(source, mask: YAMLMask(source, scope: scope))
        let failure: YAMLEvents.Failure
        do {
            if let document = try composer.run() { return document }
            failure = composer.events.failure
        } catch {
            throw Fault(finding: error)
        }
        throw Fault(
            finding: YAMLFault(failure, in: source, parsed: composer.mask?.text ?? source).finding,
            maskingMayHelp: YAMLMask.mayHelp(with: failure))
    }

    /// Nil when libyaml stops.
    private mutating func run() throws(Finding) -> Document? {
        while let kind = events.advance() {
            switch kind {
            case .scalar: try readScalar()
            case .alias: try readAlias()
            case .arrayStart: try begin(.array)
            case .objectStart: try begin(.object)
            case .containerEnd: end()
            case .documentStart: documentStart = offsets.offset(of: events.mark)
            case .other: break
            case .streamEnd:
                guard documentStart != nil else { throw fault("there is no YAML here: the text is empty", at: 0) }
                return try expansion.applied(to: builder.finish())
            }
        }
        return nil
    }

    private func fault(_ message: String, at offset: Int) -> Finding {
        Finding(.syntax, message, at: source.location(at: offset))
    }

    /// Where the event's value starts.
    @inline(__always)
    private mutating func startValue() throws(Finding) -> Int {
        if depth == 0, builder.size > 0 {
            throw fault("a second YAML document starts here; a file may hold only one", at: documentStart ?? 0)
        }
        try builder.makeRoom(for: 1)
        return offsets.offset(of: events.mark)
    }

    private mutating func begin(_ kind: Kind) throws(Finding) {
        let offset: Int = try startValue()
        guard !builder.awaitsKey else { throw containerAsKey(at: offset) }
        if let tag = events.tag, tag != .other, tag != (kind == .array ? .seq : .map) {
            throw fault("the tag !!\(tag.rawValue) does not fit \(kind.noun)", at: offset)
        }
        if let name = events.anchor {
            anchors[name] = .open(index: builder.size)
            openAnchors.append((name, builder.size, depth, weight))
        }
        try builder.begin(kind, at: offset)
        depth += 1
        weight += 1
    }

    private func containerAsKey(at offset: Int) -> Finding {
        // A copy, because Debian's Swift 6.0.3 crashes on reading these bytes through a non-copyable `self`.
        let source: Source = self.source
        let isTemplate: Bool = offset > 0 && source.bytes[offset - 1] == "{" && source.bytes[offset] == "{"
        let advice: String = isTemplate ? "; put a {{placeholder}} in quotes" : ""
        return fault("a key must be text, not a list or a mapping\(advice)", at: offset)
    }

    private mutating func end() {
        builder.end()
        depth -= 1
        guard openAnchors.last?.depth == depth else { return }
        let (name, index, _, weightBefore): (String, Int, Int, Int) = openAnchors.removeLast()
        // An anchor of the same name inside the container came later, and so stays in force.
        if case .open(index)? = anchors[name] {
            anchors[name] = .container(index: index, weight: weight - weightBefore)
        }
    }

    private mutating func readScalar() throws(Finding) {
        // A stray `---` before or after the content is an empty document.
        if depth == 0, events.text.isEmpty, events.style == .plain, events.tag == nil { return }
        let offset: Int = try startValue()
        guard let mask, mask.occurs(in: events.text) else {
            // Most scalars stand in the source as they are, and the builder then needs no copy.
            let text: UnsafeBytes = events.text
            let start: Int = events.style == .plain ? offset : offset &+ 1
            let written = UnsafeBytes(start: source.bytes.baseAddress.map { $0 + start }, count: text.count)
            let isVerbatim: Bool = start &+ text.count <= source.bytes.count && written.equals(text)
            return try readScalar(isVerbatim ? written : text, at: offset)
        }
        let text: [UInt8]? =
            events.style == .folded
            ? mask.restore(folded: events.text, at: offset, in: source.bytes)
            : mask.restore(events.text, style: events.style)
        guard let text else {
            throw fault("a line here is indented with a tab; YAML allows only spaces", at: offset)
        }
        try text.withUTF8Bytes { (text: UnsafeBytes) throws(Finding) in try readScalar(text, at: offset) }
    }

    @inline(__always)
    private mutating func readScalar(_ text: UnsafeBytes, at offset: Int) throws(Finding) {
        let scalar = Scalar(text: text, isPlain: events.style == .plain, tag: events.tag, offset: offset)
        if hasOddSpace { try refuseOddSpace(in: scalar) }
        if let name = events.anchor {
            anchors[name] = .scalar(text: Array(text), isPlain: scalar.isPlain, tag: scalar.tag, offset: offset)
        }
        try add(scalar)
    }

    private mutating func refuseOddSpace(in scalar: Scalar) throws(Finding) {
        let key: String? = builder.awaitsKey ? nil : latestKey
        if key == nil { latestKey = scalar.text.string }
        guard scalar.isPlain,
            let fault = PastedText.fault(inScalar: scalar.text, at: scalar.offset, under: key, in: source)
        else { return }
        throw fault
    }

    private mutating func readAlias() throws(Finding) {
        let offset: Int = try startValue()
        let name: String = events.anchor ?? ""
        switch anchors[name] {
        case nil:
            throw fault(
                "this alias names no anchor above it; if it is text that starts with *, put it in quotes", at: offset)
        case .open:
            throw fault("the alias *\(name) stands inside its own anchor, so it has no end; use a $ref", at: offset)
        case .scalar(let text, let isPlain, let tag, let written):
            try charge(text.count / 16, at: offset)
            let place: Int = builder.awaitsKey ? offset : written
            try text.withUTF8Bytes { (text: UnsafeBytes) throws(Finding) in
                try add(Scalar(text: text, isPlain: isPlain, tag: tag, offset: place))
            }
        case .container(let index, let size):
            guard !builder.awaitsKey else { throw containerAsKey(at: offset) }
            try charge(size, at: offset)
            weight += size
            expansion.aliases[builder.size] = index
            builder.null(at: offset)
        }
    }

    private mutating func charge(_ size: Int, at offset: Int) throws(Finding) {
        aliasWeight += size
        guard aliasWeight > Limits.aliasExpansion else { return }
        throw Finding(
            .limit, "aliases expand to more than \(Limits.aliasExpansion) values, which is more than can be checked",
            at: source.location(at: offset))
    }

    @inline(__always)
    private mutating func add(_ scalar: Scalar) throws(Finding) {
        weight &+= 1 &+ scalar.text.count / 16
        if builder.awaitsKey {
            if scalar.text.equals("<<"), scalar.tag == .merge || (scalar.isPlain && scalar.tag == nil) {
                expansion.mergeKeys.insert(builder.size)
            }
            return builder.string(scalar.text, at: scalar.offset)
        }
        switch try meaning(of: scalar) {
        case .string: builder.string(scalar.text, at: scalar.offset)
        case .null: builder.null(at: scalar.offset)
        case .boolean(let value): builder.boolean(value, at: scalar.offset)
        case .decimal: try addNumber(CoreScalar.respelled(decimal: scalar.text), at: scalar.offset)
        case .integer(let radix):
            try addNumber(CoreScalar.respelled(integer: scalar.text, radix: radix), at: scalar.offset)
        }
    }

    private func addNumber(_ text: [UInt8], at offset: Int) throws(Finding) {
        do {
            try text.withUTF8Bytes { (text: UnsafeBytes) throws(Finding) in try builder.number(text, at: offset) }
        } catch {
            throw error.noting(Note("if it is meant as text, put it in quotes"))
        }
    }

    private func meaning(of scalar: Scalar) throws(Finding) -> CoreScalar {
        guard let tag = scalar.tag else { return scalar.isPlain ? CoreScalar(scalar.text) : .string }
        if tag == .str || tag == .other || (tag == .float && CoreScalar.isNonFinite(scalar.text)) { return .string }
        let meaning = CoreScalar(scalar.text)
        guard meaning.fits(tag) else {
            throw fault("the tag !!\(tag.rawValue) does not fit this value", at: scalar.offset)
        }
        return meaning
    }
}

extension Limits {
    /// The values that a file's aliases may add, with 16 bytes of text counted as one: about 64 MB.
    package static var aliasExpansion: Int { 4_000_000 }
}

extension Array where Element == UInt8 {
    /// `withUnsafeBufferPointer` with a typed error. In Swift 6.0 that only rethrows, so the error leaves it as a value.
    fileprivate func withUTF8Bytes(_ body: (UnsafeBytes) throws(Finding) -> Void) throws(Finding) {
        let failure: Finding? = withUnsafeBufferPointer { bytes in
            do throws(Finding) {
                try body(bytes)
                return nil
            } catch {
                return error
            }
        }
        if let failure { throw failure }
    }
}

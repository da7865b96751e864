import CStubwrightYAML
import StubwrightDocument

/// libyaml's parser and its current event. What it hands out is valid until the next call of `advance`.
struct YAMLEvents: ~Copyable {
    enum Kind {
        case scalar, alias, arrayStart, objectStart, containerEnd, documentStart, streamEnd, other
    }

    enum Style {
        case plain, singleQuoted, doubleQuoted, literal, folded
    }

    /// Why libyaml stopped, in its own words.
    struct Failure {
        let problem: String
        let context: String
        let mark: Int
        let contextMark: Int
        /// Set for a fault in the encoding, which has no mark.
        let byteOffset: Int?
    }

    private let parser: UnsafeMutablePointer<yaml_parser_t> = .allocate(capacity: 1)
    private let event: UnsafeMutablePointer<yaml_event_t> = .allocate(capacity: 1)
    /// The text, kept alive for libyaml, which points into it.
    private let source: Source

    init(_ source: Source) {
        self.source = source
        event.initialize(to: yaml_event_t())
        guard yaml_parser_initialize(parser) == 1 else { fatalError("out of memory") }
        yaml_parser_set_encoding(parser, YAML_UTF8_ENCODING)
        yaml_parser_set_input_string(parser, source.bytes.baseAddress, source.bytes.count)
    }

    deinit {
        yaml_event_delete(event)
        yaml_parser_delete(parser)
        event.deallocate()
        parser.deallocate()
    }

    /// Nil when the text is at fault: see `failure`.
    func advance() -> Kind? {
        yaml_event_delete(event)
        guard yaml_parser_parse(parser, event) == 1 else { return nil }
        switch event.pointee.type {
        case YAML_SCALAR_EVENT: return .scalar
        case YAML_MAPPING_START_EVENT: return .objectStart
        case YAML_MAPPING_END_EVENT, YAML_SEQUENCE_END_EVENT: return .containerEnd
        case YAML_SEQUENCE_START_EVENT: return .arrayStart
        case YAML_ALIAS_EVENT: return .alias
        case YAML_DOCUMENT_START_EVENT: return .documentStart
        case YAML_STREAM_END_EVENT, YAML_NO_EVENT: return .streamEnd
        default: return .other
        }
    }

    /// Where the event starts, in characters.
    var mark: Int { event.pointee.start_mark.index }

    /// Of a scalar. Read by length, since it may contain NUL.
    var text: UnsafeBytes {
        UnsafeBytes(start: event.pointee.data.scalar.value, count: event.pointee.data.scalar.length)
    }

    /// Of a scalar.
    var style: Style {
        switch event.pointee.data.scalar.style {
        case YAML_SINGLE_QUOTED_SCALAR_STYLE: .singleQuoted
        case YAML_DOUBLE_QUOTED_SCALAR_STYLE: .doubleQuoted
        case YAML_LITERAL_SCALAR_STYLE: .literal
        case YAML_FOLDED_SCALAR_STYLE: .folded
        default: .plain
        }
    }

    /// Of an alias, a scalar or a container's start, whose structures all begin with it.
    var anchor: String? { event.pointee.data.scalar.anchor.map { String(cString: $0) } }

    /// Of a scalar or a container's start, whose structures all have it second.
    var tag: YAMLTag? { event.pointee.data.scalar.tag.map { YAMLTag(uri: String(cString: $0)) } }

    var failure: Failure {
        Failure(
            problem: parser.pointee.problem.map { String(cString: $0) } ?? "out of memory",
            context: parser.pointee.context.map { String(cString: $0) } ?? "",
            mark: parser.pointee.problem_mark.index, contextMark: parser.pointee.context_mark.index,
            byteOffset: parser.pointee.error == YAML_READER_ERROR ? parser.pointee.problem_offset : nil)
    }
}

/// Turns libyaml's marks, which count characters, into byte offsets. Marks come nearly in order, so walking on from
/// the last one takes linear time in all.
struct CharacterOffsets {
    private let bytes: UnsafeBytes
    private var offset: Int = 0
    private var characters: Int = 0
    /// From `offset` up to here, each byte is a character.
    private var asciiEnd: Int = 0

    init(_ bytes: UnsafeBytes) { self.bytes = bytes }

    @inline(__always)
    mutating func offset(of mark: Int) -> Int {
        let ahead: Int = mark &- characters
        return ahead >= 0 && offset &+ ahead <= asciiEnd ? offset &+ ahead : walk(to: mark)
    }

    private mutating func walk(to mark: Int) -> Int {
        while characters > mark {
            offset -= 1
            if bytes[offset] & 0xC0 != 0x80 { characters -= 1 }
            if bytes[offset] >= 0x80 { asciiEnd = offset }
        }
        while true {
            asciiEnd = bytes.endOfPlainASCII(from: max(offset, asciiEnd))
            let step: Int = min(mark - characters, asciiEnd - offset)
            offset += step
            characters += step
            if characters == mark || offset == bytes.count { return offset }
            repeat { offset += 1 } while offset < bytes.count && bytes[offset] & 0xC0 == 0x80
            characters += 1
        }
    }
}

extension UnsafeBufferPointer where Element == UInt8 {
    /// The offset of the next byte that is 0x7F or above, else the end.
    func endOfPlainASCII(from start: Int) -> Int {
        guard let base = UnsafeRawPointer(baseAddress) else { return start }
        var offset: Int = start
        while offset &+ 8 <= count {
            // Adding one to each byte carries 0x7F into the high bit too.
            let word: UInt64 = base.word(at: offset)
            if (word | (word &+ 0x0101_0101_0101_0101)) & 0x8080_8080_8080_8080 != 0 { break }
            offset &+= 8
        }
        while offset < count, self[offset] < 0x7F { offset &+= 1 }
        return offset
    }
}

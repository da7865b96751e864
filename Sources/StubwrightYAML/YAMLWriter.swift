import CStubwrightYAML
import StubwrightDocument

extension JSON {
    /// In block style for a person to edit, ending in a line break. YAML 1.1 and 1.2 both read it as this value.
    package func yaml() -> String {
        DeepStack.run { YAMLWriter().text(of: self) }
    }
}

/// Owns libyaml's emitter, which quotes whatever YAML's syntax needs. Which words and numbers a reader would take
/// for something other than text is decided here.
private final class YAMLWriter {
    /// The longest list that goes on one line, in bytes.
    private static let flowWidth: Int = 72
    private static let reservedWords: Set<String> = [
        "y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "<<", "=", "",
    ]

    private let emitter: UnsafeMutablePointer<yaml_emitter_t> = .allocate(capacity: 1)
    private var output: [UInt8] = []

    init() {
        guard yaml_emitter_initialize(emitter) == 1 else { fatalError("out of memory") }
        yaml_emitter_set_unicode(emitter, 1)
        yaml_emitter_set_width(emitter, -1)
        yaml_emitter_set_output(
            emitter,
            { (writer: UnsafeMutableRawPointer?, bytes: UnsafeMutablePointer<UInt8>?, count: Int) in
                guard let writer else { return 0 }
                Unmanaged<YAMLWriter>.fromOpaque(writer).takeUnretainedValue().output +=
                    UnsafeBytes(start: bytes, count: count)
                return 1
            }, Unmanaged.passUnretained(self).toOpaque())
    }

    deinit {
        yaml_emitter_delete(emitter)
        emitter.deallocate()
    }

    func text(of value: JSON) -> String {
        emit { yaml_stream_start_event_initialize($0, YAML_UTF8_ENCODING) }
        emit { yaml_document_start_event_initialize($0, nil, nil, nil, 1) }
        write(value)
        emit { yaml_document_end_event_initialize($0, 1) }
        emit { yaml_stream_end_event_initialize($0) }
        return String(decoding: output, as: UTF8.self)
    }

    /// The events are in order and their text is valid UTF-8, so only a lack of memory can stop the emitter.
    private func emit(_ make: (UnsafeMutablePointer<yaml_event_t>) -> Int32) {
        var event = yaml_event_t()
        guard make(&event) == 1, yaml_emitter_emit(emitter, &event) == 1 else { fatalError("out of memory") }
    }

    private func write(_ value: JSON) {
        switch value {
        case .null: write("null", style: YAML_PLAIN_SCALAR_STYLE)
        case .boolean(let flag): write(flag ? "true" : "false", style: YAML_PLAIN_SCALAR_STYLE)
        case .number(let text): write(Self.portable(number: text), style: YAML_PLAIN_SCALAR_STYLE)
        case .string(let text): write(text, style: Self.style(for: text))
        case .array(let items):
            let style: yaml_sequence_style_t =
                Self.isShort(items) ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE
            emit { yaml_sequence_start_event_initialize($0, nil, nil, 1, style) }
            for item in items { write(item) }
            emit { yaml_sequence_end_event_initialize($0) }
        case .object(let members):
            emit { yaml_mapping_start_event_initialize($0, nil, nil, 1, YAML_BLOCK_MAPPING_STYLE) }
            for member in members {
                write(.string(member.key))
                write(member.value)
            }
            emit { yaml_mapping_end_event_initialize($0) }
        }
    }

    private func write(_ text: String, style: yaml_scalar_style_t) {
        emit { yaml_scalar_event_initialize($0, nil, nil, text, Int32(text.utf8.count), 1, 1, style) }
    }

    private static func isShort(_ items: [JSON]) -> Bool {
        var width = 0
        for item in items {
            switch item {
            case .array, .object: return false
            case .string(let text) where text.utf8.contains(0x0A): return false
            case .string(let text), .number(let text): width += text.utf8.count + 2
            case .null, .boolean: width += 6
            }
        }
        return width <= flowWidth
    }

    private static func style(for text: String) -> yaml_scalar_style_t {
        // The versions disagree on whether these break a line, so they are escaped.
        if text.unicodeScalars.contains(where: { $0 == "\u{85}" || $0 == "\u{2028}" || $0 == "\u{2029}" }) {
            return YAML_DOUBLE_QUOTED_SCALAR_STYLE
        }
        if text.utf8.contains(0x0A) { return YAML_LITERAL_SCALAR_STYLE }
        return couldBeMisread(text) ? YAML_SINGLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE
    }

    /// Errs towards quoting: YAML 1.1 also has `1_000`, `0b1`, `12:30` and dates.
    private static func couldBeMisread(_ text: String) -> Bool {
        let lowercased: String = text.lowercased()
        if reservedWords.contains(lowercased) { return true }
        return lowercased.withUTF8Bytes { (bytes: UnsafeBytes) in
            let rest = UnsafeBytes(rebasing: bytes.drop { $0 == "+" || $0 == "-" })
            guard let first = rest.first, first.isASCIIDigit || first == "." else { return false }
            if CoreScalar.isNonFinite(rest) { return true }
            let isRadix: Bool = rest.count > 2 && first == "0" && "xob".utf8.contains(rest[1])
            if isRadix { return rest[2...].allSatisfy { $0.hexadecimalValue != nil || $0 == "_" } }
            return rest.allSatisfy { $0.isASCIIDigit || "._,:e+-tz ".utf8.contains($0) }
        }
    }

    /// YAML 1.1 takes an exponent for one only after a decimal point, and only with a sign.
    private static func portable(number: String) -> String {
        let (digits, exponent): (String, String?) = number.lowercased().split(atFirst: "e")
        guard let exponent else { return number }
        return digits + (digits.contains(substring: ".") ? "e" : ".0e")
            + (exponent.utf8.first?.isASCIIDigit == true ? "+" : "")
            + exponent
    }
}

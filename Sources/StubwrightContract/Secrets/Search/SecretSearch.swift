import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// One search of a message for secrets. It looks through each layer of text inside text: JSON in a string, a link in
/// that JSON, base64 in that link.
struct SecretSearch {
    enum Scope {
        /// Data, where every sign counts.
        case data
        /// Text that has been searched as data, and is now searched for what was learned since.
        case repeats
        /// The tool's own words, which may quote a token, a known value or a link.
        case message
    }

    /// Text that is wrapped in more layers than this, or that takes more work than this many times its size, cannot be
    /// cleared, and is secret whole.
    private static let deepest: Int = 8
    private static let workFactor: Int = 64

    let known: KnownSecrets
    let names: NameTable
    let validator: Validator?
    var scope: Scope = .data
    var reach: KnownSecrets.Reach = .word
    /// The values that a form's or a YAML body's schema makes secret, to be found again in its text.
    var described: [[UInt8]: Secret] = [:]
    /// What each key of an object leads to, by the object's outline and the key's fingerprint.
    var members: [MemberKey: Member] = [:]
    private var depth: Int = 0
    private var work: Int = 0

    init(known: KnownSecrets, names: NameTable, validator: Validator?) {
        self.known = known
        self.names = names
        self.validator = validator
    }

    /// The secrets of one value: all of it if its names say so, and otherwise whatever its text holds.
    mutating func secrets(inValue text: UnsafeBytes, _ naming: Naming, outline: SchemaOutline? = nil) -> [Secret] {
        guard !text.isEmpty else { return [] }
        if !described.isEmpty, let secret = described[Array(text)] { return [secret.moved { _ in text.indices }] }
        let isNamed: Bool = naming.hides(text)
        guard isNamed || (reach != .nowhere && known.contains(whole: text)) else {
            return secrets(inText: text, outline: outline)
        }
        let value = UnsafeBytes(rebasing: text[AuthorizationScheme.length(atStartOf: text[...])...])
        let isStandIn: Bool = Placeholder.isOne(value)
        let spreads: Bool = !isStandIn && naming.spreads(value)
        var secret = Secret(
            text.count - value.count..<text.count, in: text, isStandIn ? .possible : .likely, spreads: spreads)
        secret.isMarked = naming.isMarked
        secret.hidden = text.indices
        secret.holder = text.indices
        if isNamed { secret.spreading += secrets(inText: text, outline: outline).flatMap(\.spreading) }
        return [secret]
    }

    mutating func secrets(inText text: UnsafeBytes, outline: SchemaOutline? = nil) -> [Secret] {
        let signs = Signs(in: text)
        guard text.count >= 4, text.count >= 16 || !known.isEmpty || signs.hasAny else { return [] }
        if depth == 0 { work = Self.workFactor * text.count + 4096 }
        work -= text.count
        guard depth < Self.deepest, work > 0 else { return [Secret(text.indices, in: text, .likely)] }
        depth += 1
        defer { depth -= 1 }
        guard scope == .data, signs.has("{") || signs.has("[") else { return secrets(inPlain: text, signs) }
        var found: [Secret] = []
        // What has been read as JSON is blanked, so that the looser readers do not take it for something else.
        var rest: [UInt8] = []
        let whole: Range<Int> = text.trimming(text.indices)
        for (range, document) in embeddedJSON(in: text) {
            found += secrets(inJSON: document.root, range == whole ? outline : nil).shifted(by: range.lowerBound)
            if rest.isEmpty { rest = Array(text) }
            if range == whole || !isAssigned(at: range.lowerBound, in: text) {
                rest.replaceSubrange(range, with: repeatElement(0x20, count: range.count))
            }
        }
        guard !rest.isEmpty else { return secrets(inPlain: text, signs) }
        return found + rest.withUnsafeBufferPointer { secrets(inPlain: $0, Signs(in: $0)) }
    }

    /// The secrets of a value that a reader found, placed in the text around it.
    mutating func secrets(in value: NamedValue, of text: UnsafeBytes) -> [Secret] {
        let whole: Range<Int> = value.range.lowerBound - value.quotes..<value.range.upperBound + value.quotes
        return unescaping(value.range, of: text, value.escaping) { $0.secrets(inValue: $1, value.naming) }.map {
            var secret: Secret = $0
            if secret.hidden == value.range { secret.hidden = whole }
            secret.holder = whole
            return secret
        }
    }

    private mutating func secrets(inPlain text: UnsafeBytes, _ signs: Signs) -> [Secret] {
        var found: [Secret] = TokenShape.secrets(in: text)
        found += known.ranges(in: text, reach: reach).map { Secret($0, in: text, .likely) }
        var values: [NamedValue] = []
        if scope != .repeats {
            if signs.has("/") || signs.has("@") { values += LinkReader.values(in: text, names: names) }
            if signs.has("=") || (scope == .data && (signs.has(":") || signs.mayMention)) {
                values += AssignmentReader.values(in: text, names: names, onlyQueries: scope == .message)
            }
        }
        if scope == .data {
            if signs.has("<") { values += MarkupReader.values(in: text, names: names) }
            if signs.has("(") { values += InsertReader.values(in: text, names: names) }
            if signs.has("\n") { values += TableReader.values(in: text, names: names, isKnown: false) }
        }
        for value in values where needsOwnSearch(value, in: text) { found += secrets(in: value, of: text) }
        return found + secrets(underEscapesOf: text, signs) + (scope == .message ? [] : secrets(inBase64Of: text))
    }

    /// Whether a value is secret whole, or has doubled quotes. Any other is searched with the text around it.
    private func needsOwnSearch(_ value: NamedValue, in text: UnsafeBytes) -> Bool {
        let plain = UnescapedText(UnsafeBytes(rebasing: text[value.range]), value.escaping)
        if case .doubledQuote = value.escaping, plain.hadEscapes { return true }
        return !plain.bytes.isEmpty && plain.bytes.withUnsafeBufferPointer(value.naming.hides)
    }

    private mutating func secrets(underEscapesOf text: UnsafeBytes, _ signs: Signs) -> [Secret] {
        var found: [Secret] = []
        // One kind is undone here, and the next by the search of the result.
        let kinds: [(sign: Unicode.Scalar, escaping: Escaping)] = [("\\", .json), ("&", .xml)]
        if let kind = kinds.first(where: { signs.has($0.sign) && UnescapedText(text, $0.escaping).hadEscapes }) {
            found = unescaping(text.indices, of: text, kind.escaping) { $0.secrets(inText: $1) }
        }
        guard signs.has("%") else { return found }
        for field in text.split(whereSeparator: { $0.isJSONSpace || $0.isAny(of: "&\"<>") })
        where UnescapedText(UnsafeBytes(rebasing: field), .percent).hadEscapes {
            // The name stays in front, since `user%5Bpassword%5D=x` is only then a secret's.
            found += unescaping(field.indices, of: text, .form) { $0.secrets(inText: $1) }
        }
        return found
    }

    /// A run of base64 that spells a secret, or that is a `Basic` credential, is secret whole.
    private mutating func secrets(inBase64Of text: UnsafeBytes) -> [Secret] {
        var found: [Secret] = []
        var start = 0
        while start < text.count {
            var end: Int = text[start...].prefix {
                $0.isASCIIAlphanumeric || $0 == "+" || $0 == "/" || $0 == "-" || $0 == "_"
            }.endIndex
            defer { start = end + 1 }
            let isBasic: Bool =
                start >= 6 && text[start - 1] == " " && text[start - 6..<start].elementsEqual("Basic ".utf8)
            guard end - start >= (isBasic ? 4 : 16), let plain = Self.decodedText(text[start..<end]) else { continue }
            end = text[end...].prefix(2).prefix { $0 == "=" }.endIndex
            let inner: [Secret] = plain.withUnsafeBufferPointer { secrets(inText: $0) }.filter {
                $0.certainty >= .likely
            }
            guard !inner.isEmpty || (isBasic && plain.contains(UInt8(ascii: ":"))) else { continue }
            var secret = Secret(start..<end, in: text, .likely, spreads: isBasic)
            secret.spreading += inner.flatMap(\.spreading)
            found.append(secret)
        }
        return found
    }

    /// Nil unless the digits spell text. The first few tell, which spares decoding an image.
    private static func decodedText(_ digits: Slice<UnsafeBytes>) -> [UInt8]? {
        let encoding: BinaryEncoding = digits.contains { $0 == "-" || $0 == "_" } ? .base64url : .base64
        let opening: Int = digits.prefix(4).reduce(0) { $0 << 6 | Int(encoding.value(of: $1) ?? 0) }
        guard (0..<3).allSatisfy({ (9..<0x7F).contains(opening >> (8 * $0) & 0xFF) }),
            let bytes = encoding.decode(digits), ReadableText.isPrintableUTF8(bytes)
        else { return nil }
        return bytes
    }

    /// Searches a part of the text with its escapes undone, and places what is found in the text as written.
    mutating func unescaping(
        _ range: Range<Int>, of text: UnsafeBytes, _ escaping: Escaping,
        search: (inout SecretSearch, UnsafeBytes) -> [Secret]
    ) -> [Secret] {
        let plain = UnescapedText(UnsafeBytes(rebasing: text[range]), escaping)
        return plain.bytes.withUnsafeBufferPointer { search(&self, $0) }.map {
            var secret: Secret = $0.moved { plain.writtenRange(of: $0).shifted(by: range.lowerBound) }
            secret.escapings.append(escaping)
            return secret
        }
    }

    /// The objects and lists in the text that are sound JSON.
    private func embeddedJSON(in text: UnsafeBytes) -> [(range: Range<Int>, document: Document)] {
        var found: [(range: Range<Int>, document: Document)] = []
        var start = 0
        // Text that opens many brackets and closes none is given up on, and left to the other readers.
        var patience: Int = 4 * text.count
        while start < text.count, patience > 0 {
            defer { start += 1 }
            guard text[start] == "{" || text[start] == "[",
                let next = text[(start + 1)...].prefix(256).first(where: { !$0.isJSONSpace }),
                next == "\"" || (text[start] == "[" && (next == "{" || next == "["))
            else { continue }
            let end: Int? = text.endOfBrackets(at: start, reach: text.count)
            guard let end, let document = try? Document.parse(json: Source(path: "", bytes: text[start..<end])) else {
                patience -= (end ?? text.count) - start
                continue
            }
            found.append((start..<end, document))
            start = end - 1
        }
        return found
    }

    /// Whether a name and `:` or `=` stand before this place, which may make all of it secret.
    private func isAssigned(at start: Int, in text: UnsafeBytes) -> Bool {
        text[..<start].suffix(8).last { !$0.isJSONSpace && $0 != "'" }.map(":=>".utf8.contains) ?? false
    }
}

/// Which ASCII characters a text has, so that most strings are dismissed in one pass.
private struct Signs {
    private var low: UInt64 = 0
    private var high: UInt64 = 0

    init(in text: UnsafeBytes) {
        // With no branch, since letters and spaces come in no order that a processor could predict.
        for byte in text {
            let bit: UInt64 = 1 &<< UInt64(byte & 63)
            low |= bit &* (byte >> 6 == 0 ? 1 : 0)
            high |= bit &* (byte >> 6 == 1 ? 1 : 0)
        }
    }

    /// Whether a value may follow its name after a mere space. Such a value has a digit or quotes, or follows an option.
    var mayMention: Bool {
        let digits: UInt64 = 0x3FF << UInt64(UInt8(ascii: "0"))
        return has(" ") && (low & digits != 0 || has("\"") || has("'") || has("-"))
    }

    /// Whether there is any sign that a reader looks for.
    var hasAny: Bool { has(" ") || has(":") || has("=") || has("<") || has("%") || has("&") || has("\n") || has("\\") }

    func has(_ sign: Unicode.Scalar) -> Bool { (sign.value < 64 ? low : high) >> UInt64(sign.value % 64) & 1 == 1 }
}

import StubwrightDocument

/// A stretch of a source. Taking a URL or a form apart in passages keeps each piece's place for findings.
struct Passage: Sendable {
    let source: Source
    let range: Range<Int>

    init(_ source: Source, _ range: Range<Int>? = nil) {
        self.source = source
        self.range = range ?? 0..<source.bytes.count
    }

    var bytes: [UInt8] { Array(Bytes(rebasing: source.bytes[range])) }
    var text: String { Bytes(rebasing: source.bytes[range]).string }
    var offset: Int { range.lowerBound }
    var location: Location { source.location(at: offset) }
    var isEmpty: Bool { range.isEmpty }
    var first: UInt8? { isEmpty ? nil : source.bytes[offset] }
    /// The empty passage at the end of this one.
    var end: Passage { dropping(range.count) }

    func hide() { if !isEmpty { source.hide(range) } }

    func dropping(_ count: Int) -> Passage { Passage(source, range.dropFirst(count)) }

    /// The part at these offsets from the start of this passage.
    func part(_ inner: Range<Int>) -> Passage { Passage(source, offset + inner.lowerBound..<offset + inner.upperBound) }

    var trimmed: Passage {
        var rest: Range<Int> = range
        while !rest.isEmpty, source.bytes[rest.lowerBound].isJSONSpace { rest = rest.dropFirst() }
        while !rest.isEmpty, source.bytes[rest.upperBound - 1].isJSONSpace { rest = rest.dropLast() }
        return Passage(source, rest)
    }

    /// What stands before and after the first `separator`.
    func cut(at separator: Unicode.Scalar) -> (before: Passage, after: Passage?) {
        guard let index = source.bytes.firstOffset(of: UInt8(ascii: separator), in: range) else {
            return (self, nil)
        }
        return (Passage(source, offset..<index), Passage(source, index + 1..<range.upperBound))
    }

    /// Every piece between two of the `separators`, empty ones too. Separators are in lower case and match either
    /// case, as the digits of a percent-escape must.
    func pieces(between separators: [String]) -> [Passage] {
        if separators.count == 1, separators[0].utf8.count == 1,
            let only = separators[0].unicodeScalars.first
        {
            var pieces: [Passage] = []
            var rest: Passage? = self
            while let (piece, next) = rest?.cut(at: only) {
                pieces.append(piece)
                rest = next
            }
            return pieces
        }
        let patterns: [[UInt8]] = separators.map { Array($0.utf8) }
        let bytes: Bytes = source.bytes
        var pieces: [Passage] = []
        var start: Int = offset
        var index: Int = offset
        while index < range.upperBound {
            let byte: UInt8 = bytes[index]
            let found: [UInt8]? = patterns.first {
                $0[0] == byte && bytes[index..<range.upperBound].lazy.map(\.lowercasedASCII).starts(with: $0)
            }
            if let found {
                pieces.append(Passage(source, start..<index))
                start = index + found.count
            }
            index += found?.count ?? 1
        }
        return pieces + [Passage(source, start..<range.upperBound)]
    }

    func decoded(_ escaping: Escaping) -> [UInt8] {
        guard escaping != .verbatim else { return bytes }
        let hasSpaces: Bool = escaping == .form && cut(at: "+").after != nil
        let spaced: [UInt8] = hasSpaces ? bytes.map { $0 == "+" ? UInt8(ascii: " ") : $0 } : bytes
        return cut(at: "%").after == nil ? spaced : spaced.percentDecoded
    }

    func decodedText(_ escaping: Escaping) -> String { String(decoding: decoded(escaping), as: UTF8.self) }
}

/// How text was made safe for the place where it stands.
enum Escaping: Sendable {
    case verbatim
    case percent
    /// Percent-escapes, and `+` for a space.
    case form
}

/// One `name=value` of a query, a form or a cookie header.
struct Pair: Sendable {
    /// With escapes undone.
    let name: String
    let key: Passage
    /// As written. Empty where there is no `=`.
    let value: Passage

    init(name: String, key: Passage, value: Passage) {
        self.name = name
        self.key = key
        self.value = value
    }

    init(_ text: Passage, escaping: Escaping) {
        let (key, value): (Passage, Passage?) = text.cut(at: "=")
        self.init(name: key.decodedText(escaping), key: key, value: value ?? key.end)
    }

    static func form(_ text: Passage) -> [Pair] {
        text.pieces(between: ["&"]).map { Pair($0, escaping: .form) }.filter { !$0.name.isEmpty || !$0.value.isEmpty }
    }

    static func cookies(_ text: Passage) -> [Pair] {
        text.pieces(between: [";"]).map(\.trimmed).filter { !$0.isEmpty }.map { Pair($0, escaping: .verbatim) }
    }
}

extension Array where Element == UInt8 {
    /// Decoding is quick for text but slow for each byte that it must repair, so a binary file is told by its start.
    package var isUTF8: Bool {
        let ends: [Int] = [indices.dropFirst(4096).first { self[$0] & 0xC0 != 0x80 }, count].compactMap { $0 }
        return ends.allSatisfy { end in
            self[..<end].withUnsafeBufferPointer { raw in raw.string.withBytes(raw.equals) }
        }
    }
}

extension String {
    /// With everything escaped but RFC 3986's unreserved characters and those in `kept`.
    package func percentEncoded(keeping kept: String = "") -> String {
        var encoded: [UInt8] = []
        for byte in utf8 {
            if byte.isASCIIAlphanumeric || "-._~".utf8.contains(byte) || kept.utf8.contains(byte) {
                encoded.append(byte)
            } else {
                encoded.append(UInt8(ascii: "%"))
                encoded += String(0x100 + Int(byte), radix: 16, uppercase: true).utf8.dropFirst()
            }
        }
        return String(decoding: encoded, as: UTF8.self)
    }

    var isSecretName: Bool { withBytes(Secrecy.isSecretName) }
}

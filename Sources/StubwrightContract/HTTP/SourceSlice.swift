import StubwrightDocument

/// A stretch of a source. Taking a URL or a form apart in slices keeps each piece's place for findings.
struct SourceSlice: Sendable {
    let source: Source
    let range: Range<Int>

    init(_ source: Source, _ range: Range<Int>? = nil) {
        self.source = source
        self.range = range ?? 0..<source.bytes.count
    }

    var bytes: [UInt8] { Array(UnsafeBytes(rebasing: source.bytes[range])) }
    var text: String { UnsafeBytes(rebasing: source.bytes[range]).string }
    var offset: Int { range.lowerBound }
    var location: Location { source.location(at: offset) }
    var isEmpty: Bool { range.isEmpty }
    var first: UInt8? { isEmpty ? nil : source.bytes[offset] }
    /// The empty slice at the end of this one.
    var end: SourceSlice { dropping(range.count) }

    func hide() { if !isEmpty { source.hide(range) } }

    func dropping(_ count: Int) -> SourceSlice { SourceSlice(source, range.dropFirst(count)) }

    /// The part at these offsets from the start of this slice.
    func part(_ inner: Range<Int>) -> SourceSlice {
        SourceSlice(source, offset + inner.lowerBound..<offset + inner.upperBound)
    }

    var trimmed: SourceSlice {
        var rest: Range<Int> = range
        while !rest.isEmpty, source.bytes[rest.lowerBound].isJSONSpace { rest = rest.dropFirst() }
        while !rest.isEmpty, source.bytes[rest.upperBound - 1].isJSONSpace { rest = rest.dropLast() }
        return SourceSlice(source, rest)
    }

    /// What stands before and after the first `separator`.
    func split(atFirst separator: Unicode.Scalar) -> (before: SourceSlice, after: SourceSlice?) {
        guard let index = source.bytes.firstOffset(of: UInt8(ascii: separator), in: range) else {
            return (self, nil)
        }
        return (SourceSlice(source, offset..<index), SourceSlice(source, index + 1..<range.upperBound))
    }

    /// Every piece between two of the `separators`, empty ones too. Separators are in lower case and match either
    /// case, as the digits of a percent-escape must.
    func split(atEach separators: [String]) -> [SourceSlice] {
        if separators.count == 1, separators[0].utf8.count == 1,
            let only = separators[0].unicodeScalars.first
        {
            var pieces: [SourceSlice] = []
            var rest: SourceSlice? = self
            while let (piece, next) = rest?.split(atFirst: only) {
                pieces.append(piece)
                rest = next
            }
            return pieces
        }
        let patterns: [[UInt8]] = separators.map { Array($0.utf8) }
        let bytes: UnsafeBytes = source.bytes
        var pieces: [SourceSlice] = []
        var start: Int = offset
        var index: Int = offset
        while index < range.upperBound {
            let byte: UInt8 = bytes[index]
            let found: [UInt8]? = patterns.first {
                $0[0] == byte && bytes[index..<range.upperBound].lazy.map(\.lowercasedASCII).starts(with: $0)
            }
            if let found {
                pieces.append(SourceSlice(source, start..<index))
                start = index + found.count
            }
            index += found?.count ?? 1
        }
        return pieces + [SourceSlice(source, start..<range.upperBound)]
    }

    func decoded(_ escaping: Escaping) -> [UInt8] {
        guard escaping != .verbatim else { return bytes }
        let hasSpaces: Bool = escaping == .form && split(atFirst: "+").after != nil
        let spaced: [UInt8] = hasSpaces ? bytes.map { $0 == "+" ? UInt8(ascii: " ") : $0 } : bytes
        return split(atFirst: "%").after == nil ? spaced : spaced.percentDecoded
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
struct NamedSlice: Sendable {
    /// With escapes undone.
    let name: String
    let key: SourceSlice
    /// As written. Empty where there is no `=`.
    let value: SourceSlice

    init(name: String, key: SourceSlice, value: SourceSlice) {
        self.name = name
        self.key = key
        self.value = value
    }

    init(_ text: SourceSlice, escaping: Escaping) {
        let (key, value): (SourceSlice, SourceSlice?) = text.split(atFirst: "=")
        self.init(name: key.decodedText(escaping), key: key, value: value ?? key.end)
    }

    static func form(_ text: SourceSlice) -> [NamedSlice] {
        text.split(atEach: ["&"]).map { NamedSlice($0, escaping: .form) }.filter {
            !$0.name.isEmpty || !$0.value.isEmpty
        }
    }

    static func cookies(_ text: SourceSlice) -> [NamedSlice] {
        text.split(atEach: [";"]).map(\.trimmed).filter { !$0.isEmpty }.map { NamedSlice($0, escaping: .verbatim) }
    }
}

extension Array where Element == UInt8 {
    /// Decoding is quick for text but slow for each byte that it must repair, so a binary file is told by its start.
    package var isUTF8: Bool {
        let ends: [Int] = [indices.dropFirst(4096).first { self[$0] & 0xC0 != 0x80 }, count].compactMap { $0 }
        return ends.allSatisfy { end in
            self[..<end].withUnsafeBufferPointer { raw in raw.string.withUTF8Bytes(raw.equals) }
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

    var isSecretName: Bool { withUTF8Bytes(Secrecy.isSecretName) }
}

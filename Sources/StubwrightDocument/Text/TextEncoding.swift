/// How a text file was saved.
package enum TextEncoding: Equatable, Sendable {
    case utf8
    case utf8WithMark
    case utf16(bigEndian: Bool, hasMark: Bool)
    case utf32(bigEndian: Bool, hasMark: Bool)

    /// Without a byte order mark, JSON and YAML give their encoding away by starting with an ASCII character.
    init(detecting bytes: UnsafeBytes) {
        let head: [Int] = (0..<4).map { $0 < bytes.count ? Int(bytes[$0]) : -1 }
        switch (head[0], head[1], head[2], head[3]) {
        case (0xEF, 0xBB, 0xBF, _): self = .utf8WithMark
        case (0xFF, 0xFE, 0, 0): self = .utf32(bigEndian: false, hasMark: true)
        case (0, 0, 0xFE, 0xFF): self = .utf32(bigEndian: true, hasMark: true)
        case (0xFF, 0xFE, _, _): self = .utf16(bigEndian: false, hasMark: true)
        case (0xFE, 0xFF, _, _): self = .utf16(bigEndian: true, hasMark: true)
        case (9..<0x7F, 0, 0, 0): self = .utf32(bigEndian: false, hasMark: false)
        case (0, 0, 0, 9..<0x7F): self = .utf32(bigEndian: true, hasMark: false)
        case (9..<0x7F, 0, _, _): self = .utf16(bigEndian: false, hasMark: false)
        case (0, 9..<0x7F, _, _): self = .utf16(bigEndian: true, hasMark: false)
        default: self = .utf8
        }
    }
}

extension Source {
    package var encoding: TextEncoding { TextEncoding(detecting: bytes) }

    /// The same text as UTF-8 with no byte order mark: this very source, unless it was saved otherwise.
    package func decoded() throws(Finding) -> Source {
        let text: Source
        switch encoding {
        case .utf8: text = self
        case .utf8WithMark: text = Source(path: path, bytes: bytes.dropFirst(3))
        case .utf16(let bigEndian, let hasMark): text = try transcoded(UTF16.self, bigEndian, hasMark)
        case .utf32(let bigEndian, let hasMark): text = try transcoded(UTF32.self, bigEndian, hasMark)
        }
        guard text.bytes.count < Limits.fileSize else { throw Finding.tooLarge(path: path) }
        if text !== self, isWhollyHidden { text.hideAll() }
        return text
    }

    private func transcoded<Encoding: Unicode.Encoding>(
        _ encoding: Encoding.Type, _ bigEndian: Bool, _ hasMark: Bool
    ) throws(Finding) -> Source {
        let width: Int = MemoryLayout<Encoding.CodeUnit>.size
        let raw = UnsafeRawBufferPointer(bytes)
        let units: some Sequence<Encoding.CodeUnit> = ((hasMark ? 1 : 0)..<bytes.count / width).lazy.map { index in
            let unit: Encoding.CodeUnit = raw.loadUnaligned(fromByteOffset: index * width, as: Encoding.CodeUnit.self)
            return bigEndian ? unit.bigEndian : unit.littleEndian
        }
        var utf8: [UInt8] = []
        let failed: Bool = transcode(units.makeIterator(), from: encoding, to: UTF8.self, stoppingOnError: true) {
            utf8.append($0)
        }
        let text = Source(path: path, bytes: utf8)
        guard !failed, bytes.count % width == 0 else {
            text.hideAll()
            throw Finding(
                .syntax, "the file starts like UTF-\(width * 8) text, but is damaged or binary from here on",
                at: text.location(at: utf8.count))
        }
        return text
    }
}

extension Finding {
    package static func tooLarge(path: String) -> Finding {
        Finding(.limit, "the file is 1 GiB or larger, which is more than can be checked", at: Location(path: path))
    }
}

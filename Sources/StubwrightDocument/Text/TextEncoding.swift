/// How a text file was saved, by its byte order mark. Text with no mark is UTF-8.
package enum TextEncoding: Equatable, Sendable {
    case utf8
    case utf8WithMark
    case utf16(bigEndian: Bool)
    case utf32(bigEndian: Bool)

    /// UTF-32's little-endian mark starts as UTF-16's does, so it comes first.
    fileprivate static let marks: [(bytes: [UInt8], encoding: TextEncoding)] = [
        ([0xEF, 0xBB, 0xBF], .utf8WithMark),
        ([0xFF, 0xFE, 0, 0], .utf32(bigEndian: false)), ([0, 0, 0xFE, 0xFF], .utf32(bigEndian: true)),
        ([0xFF, 0xFE], .utf16(bigEndian: false)), ([0xFE, 0xFF], .utf16(bigEndian: true)),
    ]
}

extension Source {
    package var encoding: TextEncoding { TextEncoding.marks.first { bytes.starts(with: $0.bytes) }?.encoding ?? .utf8 }

    /// The same text as UTF-8 with no byte order mark: this very source, unless it was saved otherwise.
    /// Whoever reads a file or a body as text calls this once, and every parser then takes UTF-8.
    package func decoded() throws(Finding) -> Source {
        let text: Source
        switch encoding {
        case .utf8: text = self
        case .utf8WithMark: text = Source(path: path, bytes: bytes.dropFirst(3))
        case .utf16(let bigEndian): text = try transcoded(UTF16.self, bigEndian: bigEndian)
        case .utf32(let bigEndian): text = try transcoded(UTF32.self, bigEndian: bigEndian)
        }
        guard text.bytes.count < Limits.fileSize else { throw Finding.tooLarge(path: path) }
        return text
    }

    private func transcoded<Encoding: Unicode.Encoding>(_ encoding: Encoding.Type, bigEndian: Bool) throws(Finding)
        -> Source
    {
        let width: Int = MemoryLayout<Encoding.CodeUnit>.size
        let raw = UnsafeRawBufferPointer(bytes)
        let units: LazyMapSequence<Range<Int>, Encoding.CodeUnit> = (1..<bytes.count / width).lazy.map { index in
            let unit: Encoding.CodeUnit = raw.loadUnaligned(fromByteOffset: index * width, as: Encoding.CodeUnit.self)
            return bigEndian ? unit.bigEndian : unit.littleEndian
        }
        var utf8: [UInt8] = []
        let failed: Bool = transcode(units.makeIterator(), from: encoding, to: UTF8.self, stoppingOnError: true) {
            utf8.append($0)
        }
        let text = Source(path: path, bytes: utf8)
        guard !failed, bytes.count % width == 0 else {
            throw Finding(
                .syntax, "the file starts like UTF-\(width * 8) text, but is damaged or binary from here on",
                at: text.location(at: utf8.count)
            ).withoutExcerpt
        }
        return text
    }
}

extension Finding {
    package static func tooLarge(path: String) -> Finding {
        Finding(.limit, "the file is 1 GiB or larger, which is more than can be checked", at: Location(path: path))
    }
}

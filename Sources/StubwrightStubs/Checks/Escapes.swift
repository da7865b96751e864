/// Undoes escapes wherever they stand, since JSON and XML also travel inside headers, form parts and streams of lines,
/// where no parser would accept the whole. Whatever is not an escape is kept.
enum Escapes {
    private static let jsonLetters: [UInt8: UInt8] = Dictionary(
        uniqueKeysWithValues: zip("\"\\/bfnrt".utf8, "\"\\/\u{8}\u{C}\n\r\t".utf8))
    private static let xmlNames: [String: UInt32] = ["lt": 0x3C, "gt": 0x3E, "quot": 0x22, "apos": 0x27, "amp": 0x26]

    static func undoingJSON(in bytes: [UInt8]) -> [UInt8] {
        undoing(in: bytes, after: UInt8(ascii: "\\")) { rest in
            if let plain = rest.first.flatMap({ jsonLetters[$0] }) { return (UInt32(plain), 1) }
            guard let unit = codeUnit(at: rest) else { return nil }
            guard UTF16.isLeadSurrogate(UInt16(unit)), rest.dropFirst(5).first == UInt8(ascii: "\\"),
                let low = codeUnit(at: rest.dropFirst(6)), UTF16.isTrailSurrogate(UInt16(low))
            else { return (unit, 5) }
            let offset: UInt32 = (unit - 0xD800) * 0x400 + (low - 0xDC00)
            return (0x10000 + offset, 11)
        }
    }

    static func undoingXML(in bytes: [UInt8]) -> [UInt8] {
        undoing(in: bytes, after: UInt8(ascii: "&")) { rest in
            guard let end = rest.prefix(12).firstIndex(of: UInt8(ascii: ";")) else { return nil }
            let name = String(decoding: rest[..<end], as: UTF8.self)
            let isHex: Bool = name.hasPrefix("#x")
            let point: UInt32? =
                name.hasPrefix("#") ? UInt32(name.dropFirst(isHex ? 2 : 1), radix: isHex ? 16 : 10) : xmlNames[name]
            return point.map { ($0, end - rest.startIndex + 1) }
        }
    }

    private static func codeUnit(at rest: ArraySlice<UInt8>) -> UInt32? {
        guard rest.first == UInt8(ascii: "u"), rest.count >= 5 else { return nil }
        return UInt32(String(decoding: rest.dropFirst().prefix(4), as: UTF8.self), radix: 16)
    }

    /// `read` gets what follows a `mark`, and gives the code point that it stands for and how many bytes spell it.
    private static func undoing(
        in bytes: [UInt8], after mark: UInt8, read: (ArraySlice<UInt8>) -> (point: UInt32, length: Int)?
    ) -> [UInt8] {
        var plain: [UInt8] = []
        var rest: ArraySlice<UInt8> = bytes[...]
        while let index = rest.firstIndex(of: mark) {
            plain += rest[..<index]
            rest = rest[(index + 1)...]
            if let (point, length) = read(rest), let scalar = Unicode.Scalar(point) {
                plain += String(scalar).utf8
                rest = rest.dropFirst(length)
            } else {
                plain.append(mark)
            }
        }
        return plain + rest
    }
}

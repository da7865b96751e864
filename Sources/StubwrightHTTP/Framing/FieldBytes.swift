import StubwrightDocument

extension UInt8 {
    /// Whether this may stand in a method or a header's name.
    var isInToken: Bool { isASCIIAlphanumeric || isAny(of: "-_!#$%&'*+.^`|~") }

    /// Whether this may not stand in a header's value.
    var isControl: Bool { (self < 0x20 && self != "\t") || self == 0x7F }

    var isBlank: Bool { self == " " || self == "\t" }
}

extension String {
    /// Whether this may be a method or a header's name.
    package var isHTTPToken: Bool { !isEmpty && utf8.allSatisfy(\.isInToken) }

    /// For a header's name. Unlike `lowercased`, it asks no table of Unicode's.
    var lowercasedASCII: String {
        withUTF8Bytes { bytes in
            String(unsafeUninitializedCapacity: bytes.count) { buffer in
                for index in bytes.indices { buffer[index] = bytes[index].lowercasedASCII }
                return bytes.count
            }
        }
    }

    /// Without regard to case. It allocates nothing.
    func isNamed(_ other: String) -> Bool {
        utf8.count == other.utf8.count && utf8.elementsEqual(other.utf8) { $0.lowercasedASCII == $1.lowercasedASCII }
    }
}

extension HTTPHeaders.Field {
    /// Reads a line that has no control character. A value that is no UTF-8 is Latin-1.
    init(line: UnsafeBytes) throws(HTTPRefusal) {
        guard let colon = line.firstIndex(where: { !$0.isInToken }), colon > 0, line[colon] == ":" else {
            throw .badHeader
        }
        var (start, end): (Int, Int) = (colon + 1, line.count)
        while start < end, line[start].isBlank { start += 1 }
        while start < end, line[end - 1].isBlank { end -= 1 }
        let value = UnsafeBytes(rebasing: line[start..<end])
        let isUTF8: Bool = value.allSatisfy { $0 < 0x80 } || value.isUTF8
        self.init(
            UnsafeBytes(rebasing: line[..<colon]).string,
            isUTF8 ? value.string : String(String.UnicodeScalarView(value.map { Unicode.Scalar($0) })))
    }
}

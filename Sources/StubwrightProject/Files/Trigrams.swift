import StubwrightDocument

/// Three neighbouring ASCII characters of a path, in lower case. A pattern can match only a path that has each trigram of
/// its literal parts, which is how many patterns and many paths are matched without trying every pair.
typealias Trigram = UInt32

extension String {
    var trigrams: [Trigram] {
        var found: [Trigram] = []
        var last: Trigram = 0
        for byte in utf8 {
            last = byte < 0x80 ? (last << 8 | Trigram(byte.lowercasedASCII)) & 0xFF_FFFF : 0
            if last > 0xFFFF { found.append(last) }
        }
        return found
    }

    /// Outside ASCII, text has several spellings, so its trigrams rule nothing out.
    var isASCII: Bool { utf8.allSatisfy { $0 < 0x80 } }
}

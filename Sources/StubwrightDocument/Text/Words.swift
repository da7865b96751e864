/// The English words that a name is made of.
package enum Words {
    /// The ASCII words of a name, in lower case: `getHTTPStatus2` gives `get`, `http`, `status` and `2`.
    /// Unless they are split `finely`, a digit or an acronym stays with its neighbour: `get`, `httpstatus2`.
    package static func split(_ name: String, finely: Bool = true) -> [String] {
        let bytes: [UInt8] = Array(name.utf8)
        func isCapital(_ index: Int) -> Bool { bytes[index] != bytes[index].lowercasedASCII }
        var words: [[UInt8]] = []
        for (index, byte) in bytes.enumerated() where byte.isASCIIAlphanumeric {
            let starts: Bool =
                index == 0 || !bytes[index - 1].isASCIIAlphanumeric || (isCapital(index) && !isCapital(index - 1))
                || (finely && byte.isASCIIDigit != bytes[index - 1].isASCIIDigit)
                || (finely && isCapital(index)
                    && endsAcronym(
                        before: bytes[(index + 1)...].prefix(2).prefix { $0 < 0x80 }.map(Unicode.Scalar.init)))
            if starts { words.append([]) }
            words[words.count - 1].append(byte.lowercasedASCII)
        }
        return words.map { String(decoding: $0, as: UTF8.self) }
    }

    /// Whether the last capital of an acronym belongs to what follows: that of `APIKeys` does, and that of `IDs` does not.
    package static func endsAcronym(before rest: some Collection<Unicode.Scalar>) -> Bool {
        rest.prefix(2).count(where: \.properties.isLowercase) == 2
    }

    /// The singular of a lower-case word, by its ending and a short list of exceptions.
    package static func singular(_ word: String) -> String {
        if let known = irregular[word] { return known }
        guard word.hasSuffix("s"), word.count > 3, !["ss", "us", "is"].contains(where: word.hasSuffix) else {
            return word
        }
        if word.hasSuffix("ies"), word.count > 4 { return word.dropLast(3) + "y" }
        return String(word.dropLast(["sses", "xes", "ches", "shes", "tuses"].contains(where: word.hasSuffix) ? 2 : 1))
    }

    private static let irregular: [String: String] = [
        "children": "child", "people": "person", "news": "news", "series": "series", "movies": "movie",
        "cookies": "cookie", "ids": "id", "caches": "cache", "alias": "alias", "aliases": "alias",
    ]
}

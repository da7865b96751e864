import StubwrightDocument

/// English words in names, for naming what is inferred and for matching files to operations.
enum Words {
    /// In lower case: `getHTTPStatus2` gives `get`, `http`, `status` and `2`.
    static func split(_ name: String) -> [String] {
        let bytes: [UInt8] = Array(name.utf8)
        func isCapital(_ index: Int) -> Bool { bytes[index] != bytes[index].lowercasedASCII }
        var words: [[UInt8]] = []
        for (index, byte) in bytes.enumerated() where byte.isASCIIAlphanumeric {
            let endsAcronym: Bool =
                bytes[(index + 1)...].prefix(2).filter { (0x61...0x7A).contains($0) }.count == 2
            let starts: Bool =
                index == 0 || !bytes[index - 1].isASCIIAlphanumeric
                || byte.isASCIIDigit != bytes[index - 1].isASCIIDigit
                || (isCapital(index) && (!isCapital(index - 1) || endsAcronym))
            if starts { words.append([]) }
            words[words.count - 1].append(byte.lowercasedASCII)
        }
        return words.map { String(decoding: $0, as: UTF8.self) }
    }

    /// Whether it is a word of a path's prefix, such as `/api/v2` or `/2010-04-01`.
    static func isPlumbing(_ word: String) -> Bool {
        ["api", "rest", "v"].contains(word) || (word.count <= 4 && Int(word) != nil)
    }

    static func singular(_ word: String) -> String {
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

    /// `line_items` gives `LineItems`, or `LineItem`. Only ASCII is kept, as a component's name requires.
    static func typeName(_ name: String, singular isSingular: Bool = false) -> String {
        var words: [String] = split(name)
        if isSingular, let last = words.popLast() { words.append(singular(last)) }
        return words.map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined()
    }
}

extension Set where Element == String {
    /// Takes the first name that is free: one of `wanted`, else the last of them with a number.
    mutating func claim(_ wanted: [String], separator: String = "") -> String {
        if let free = wanted.first(where: { !contains($0) }) {
            insert(free)
            return free
        }
        var number = 2
        while !insert("\(wanted.last ?? "")\(separator)\(number)").inserted { number += 1 }
        return "\(wanted.last ?? "")\(separator)\(number)"
    }
}

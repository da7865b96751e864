import StubwrightDocument
import StubwrightHTTP

/// Values that have turned out to be secret, indexed so that they can be found again in one pass over a text.
struct KnownSecrets: Sendable {
    /// Where a plain word or a short number counts. A distinctive value counts anywhere, even inside a word.
    enum Reach {
        /// As a word of its own.
        case word
        /// Only between quotes or slashes, since the rest of a message is the tool's own words.
        case quoted
        case nowhere
    }

    /// Anything shorter would be found all over, and is not searched for.
    private static let shortest: Int = SpellingTree.openingLength

    /// New spellings go into the last of these, unless it is among the first `sharedTrees`, which another set has too.
    private var trees: [SpellingTree] = []
    private var sharedTrees: Int = 0
    /// The values that are too short for a tree, and count only where they stand whole.
    private var short: Set<[UInt8]> = []
    /// A bit for the first four bytes of each spelling, so that most places cost no look-up.
    private var filter: [UInt64] = []

    var isEmpty: Bool { trees.isEmpty && short.isEmpty }

    /// These values and those. The result shares what it has of these, so the time does not depend on their number.
    func adding(_ values: [[UInt8]]) -> KnownSecrets {
        var both: KnownSecrets = self
        both.sharedTrees = trees.count
        both.insert(values)
        return both
    }

    /// A value that is vouched for was given as a credential, and is hidden even if it is a common word.
    mutating func insert(_ values: [[UInt8]], isVouched: Bool = false) {
        for value in values
        where isVouched || (value.count >= Self.shortest && !value.withUnsafeBufferPointer(contains(whole:))) {
            for part in [value] + Self.parts(of: value, isVouched: isVouched) {
                let isWording: Bool = part.withUnsafeBufferPointer(ValueLook.isWording)
                let isGiven: Bool = isVouched && part == value
                // Where the password is "password", every other one's name would go.
                guard
                    isGiven || !isWording || SecretName(String(decoding: part, as: UTF8.self)).suspicion == .none
                        || part.contains(0x20)
                else { continue }
                add(part, isDistinctive: isGiven || part.count >= (isWording ? 12 : 6))
                guard (6...512).contains(part.count) else { continue }
                for spelling in Self.encodings(of: part) { add(spelling, isDistinctive: true) }
            }
        }
    }

    func contains(whole text: UnsafeBytes) -> Bool {
        guard text.count >= Self.shortest else { return !short.isEmpty && short.contains(Array(text)) }
        guard mayOpen(text, at: 0) else { return false }
        var isKnown = false
        for tree in trees {
            tree.forEachSpelling(at: 0, in: text) { end, kind in
                if end == text.count, kind != .unfinished { isKnown = true }
            }
        }
        return isKnown
    }

    func ranges(in text: UnsafeBytes, reach: Reach) -> [Range<Int>] {
        guard !filter.isEmpty else { return [] }
        var found: [Range<Int>] = []
        var start = 0
        while start + Self.shortest <= text.count {
            if mayOpen(text, at: start), case let range = match(at: start, in: text, reach: reach), !range.isEmpty {
                found.append(range)
                start = range.upperBound
            } else {
                start += 1
            }
        }
        return found
    }

    /// The longest spelling that starts here and counts. Empty if there is none.
    private func match(at start: Int, in text: UnsafeBytes, reach: Reach) -> Range<Int> {
        var longest: Int = start
        for tree in trees {
            tree.forEachSpelling(at: start, in: text) { end, kind in
                let counts: Bool =
                    switch kind {
                    case .distinctive: true
                    case .plain: Self.standsAlone(start..<end, in: text, reach: reach)
                    // Messages clip long values, which leaves the start of a secret.
                    case .unfinished: reach == .quoted && text[end...].starts(with: "…".utf8)
                    }
                if counts { longest = max(longest, end) }
            }
        }
        return start..<longest
    }

    private static func standsAlone(_ range: Range<Int>, in text: UnsafeBytes, reach: Reach) -> Bool {
        func isEdge(_ index: Int, beyond: Int) -> Bool {
            guard text.indices.contains(index) else { return true }
            if reach == .quoted { return text[index] == "\"" || text[index] == "/" }
            // The 2026 of a date is no PIN.
            let joinsDigits: Bool =
                text[index].isAny(of: "-.:") && text.indices.contains(beyond) && text[beyond].isASCIIDigit
            return !text[index].isASCIIAlphanumeric && text[index] != "_" && !joinsDigits
        }
        return reach != .nowhere && isEdge(range.lowerBound - 1, beyond: range.lowerBound - 2)
            && isEdge(range.upperBound, beyond: range.upperBound + 1)
    }

    /// What a server may echo in place of the whole: the token without its `Bearer`, the password of a `Basic`
    /// credential, or one cookie of several.
    private static func parts(of value: [UInt8], isVouched: Bool) -> [[UInt8]] {
        var parts: [[UInt8]] = value.split { $0.isAny(of: " ;=:,&\"|") }.map(Array.init).filter {
            $0.withUnsafeBufferPointer {
                isVouched ? $0.count >= 6 && !ValueLook.isWording($0) : ValueLook.isRandom($0)
            }
        }
        let decoded: [UInt8]? = value.split(separator: 0x20).last.flatMap { BinaryEncoding.base64.decode($0) }
        for login in [decoded, isVouched ? value : nil] {
            guard let login, ReadableText.isPrintableUTF8(login), let colon = login.firstIndex(of: UInt8(ascii: ":"))
            else { continue }
            // Some APIs take their key as the user, with no password.
            let user: [UInt8] = Array(login[..<colon])
            parts += [Array(login[(colon + 1)...])] + (user.withUnsafeBufferPointer(ValueLook.isRandom) ? [user] : [])
        }
        return (parts + [value.percentDecoded]).filter { $0 != value && $0.count >= shortest }
    }

    /// The value in a form, in CSV, in hex, and in base64 at each of the three offsets at which it can start.
    private static func encodings(of value: [UInt8]) -> [[UInt8]] {
        let hex: [UInt8] = Array(BinaryEncoding.hex.encode(value).utf8)
        var texts: [[UInt8]] = [hex, hex.map { $0.isASCIILetter ? $0 - 0x20 : $0 }]
        for encoding in [BinaryEncoding.base64, .base64url] {
            for (lead, skipped) in [0, 2, 3].enumerated() {
                let digits: [UInt8] = Array(encoding.encode(repeatElement(0, count: lead) + value).utf8)
                if lead == 0 { texts.append(digits) }
                texts.append(Array(digits[skipped..<(lead + value.count) * 4 / 3]))
            }
        }
        let inForm: [UInt8] = value.map { $0 == " " ? UInt8(ascii: "+") : $0 }
        let inTable: [UInt8] = value.flatMap { $0 == "\"" ? [$0, $0] : [$0] }
        return texts + [inForm, inTable].filter { $0 != value }
    }

    private mutating func add(_ spelling: [UInt8], isDistinctive: Bool) {
        guard spelling.count >= Self.shortest else {
            short.insert(spelling)
            return
        }
        if trees.count == sharedTrees { trees.append(SpellingTree()) }
        if filter.isEmpty { filter = Array(repeating: 0, count: 1024) }
        spelling.withUnsafeBufferPointer { text in
            trees[trees.count - 1].insert(text, isDistinctive: isDistinctive)
            let bit: Int = Self.bit(of: text, at: 0)
            filter[bit / 64] |= 1 << UInt64(bit % 64)
        }
    }

    private func mayOpen(_ text: UnsafeBytes, at start: Int) -> Bool {
        let bit: Int = Self.bit(of: text, at: start)
        return !filter.isEmpty && filter[bit / 64] >> UInt64(bit % 64) & 1 == 1
    }

    private static func bit(of text: UnsafeBytes, at start: Int) -> Int {
        Int((SpellingTree.opening(of: text, at: start) &* 0x9E37_79B1) >> 16)
    }
}

import StubwrightDocument
import StubwrightHTTP

/// Values that have turned out to be secret, ready to be found again in time linear in the text.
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
    private static let shortest: Int = 4

    /// Each spelling, and whether it is distinctive.
    private var spellings: [[UInt8]: Bool] = [:]
    /// The lengths of the spellings that start with four bytes.
    private var lengths: [UInt32: Set<Int>] = [:]
    /// A bit for each of those openings, so that most places cost no look-up.
    private var filter: [UInt64] = []

    var isEmpty: Bool { spellings.isEmpty }

    /// A value that is `vouched` for was given as a credential, and is hidden even if it is a common word.
    mutating func insert(_ value: [UInt8], isVouched: Bool = false) {
        guard value.count >= Self.shortest || isVouched, spellings[value] != true else { return }
        for part in [value] + Self.parts(of: value, isVouched: isVouched) {
            let isWording: Bool = part.withUnsafeBufferPointer(ValueLook.isWording)
            let isDistinctive: Bool = (isVouched && part == value) || part.count >= (isWording ? 12 : 6)
            guard isDistinctive || SecretName(String(decoding: part, as: UTF8.self)).suspicion == .none else {
                continue
            }
            add(part, isDistinctive: isDistinctive)
            guard (6...512).contains(part.count) else { continue }
            for spelling in Self.encodings(of: part) { add(spelling, isDistinctive: true) }
        }
    }

    func contains(whole text: UnsafeBytes) -> Bool {
        !isEmpty && (text.count < Self.shortest || mayOpen(Self.opening(of: text, at: 0)))
            && spellings[Array(text)] != nil
    }

    func ranges(in text: UnsafeBytes, reach: Reach) -> [Range<Int>] {
        guard !filter.isEmpty else { return [] }
        var found: [Range<Int>] = []
        var start = 0
        while start + Self.shortest <= text.count {
            let opening: UInt32 = Self.opening(of: text, at: start)
            if mayOpen(opening), let candidates = lengths[opening],
                let range = match(at: start, in: text, candidates, reach: reach)
            {
                found.append(range)
                start = range.upperBound
            } else {
                start += 1
            }
        }
        return found
    }

    private func match(at start: Int, in text: UnsafeBytes, _ lengths: Set<Int>, reach: Reach) -> Range<Int>? {
        for length in lengths.sorted(by: >) where start + length <= text.count {
            let range: Range<Int> = start..<start + length
            guard let isDistinctive = spellings[Array(text[range])] else { continue }
            if isDistinctive || Self.standsAlone(range, in: text, reach: reach) { return range }
        }
        // Messages clip long values, which leaves the start of a secret.
        let rest: [UInt8] = Array(text[start...].prefix(400))
        guard reach == .quoted, let end = rest.firstOffset(of: Array("…".utf8)),
            spellings.contains(where: { $1 && $0.starts(with: rest[..<end]) })
        else { return nil }
        return start..<start + end
    }

    private static func standsAlone(_ range: Range<Int>, in text: UnsafeBytes, reach: Reach) -> Bool {
        func isEdge(_ index: Int, beyond: Int) -> Bool {
            guard text.indices.contains(index) else { return true }
            if reach == .quoted { return text[index] == "\"" || text[index] == "/" }
            // The 2026 of a date is no PIN.
            let joinsDigits: Bool =
                "-.:".utf8.contains(text[index]) && text.indices.contains(beyond) && text[beyond].isASCIIDigit
            return !text[index].isASCIIAlphanumeric && text[index] != "_" && !joinsDigits
        }
        return reach != .nowhere && isEdge(range.lowerBound - 1, beyond: range.lowerBound - 2)
            && isEdge(range.upperBound, beyond: range.upperBound + 1)
    }

    /// What a server may echo in place of the whole: the token without its `Bearer`, the password of a `Basic`
    /// credential, or one cookie of several.
    private static func parts(of value: [UInt8], isVouched: Bool) -> [[UInt8]] {
        var parts: [[UInt8]] = value.split { " ;=:,&\"|".utf8.contains($0) }.map(Array.init).filter {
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
        let hex: String = BinaryEncoding.hex.encode(value)
        var texts: [String] = [hex, hex.uppercased()]
        for encoding in [BinaryEncoding.base64, .base64url] {
            texts.append(encoding.encode(value))
            for (lead, skipped) in [0, 2, 3].enumerated() {
                let digits: String = encoding.encode(repeatElement(0, count: lead) + value)
                texts.append(String(digits.prefix((lead + value.count) * 4 / 3).dropFirst(skipped)))
            }
        }
        let inForm: [UInt8] = value.map { $0 == " " ? UInt8(ascii: "+") : $0 }
        let inTable: [UInt8] = value.flatMap { $0 == "\"" ? [$0, $0] : [$0] }
        return texts.map { Array($0.utf8) } + [inForm, inTable].filter { $0 != value }
    }

    private mutating func add(_ spelling: [UInt8], isDistinctive: Bool) {
        spellings[spelling] = isDistinctive || spellings[spelling, default: false]
        guard spelling.count >= Self.shortest else { return }
        let opening: UInt32 = spelling.withUnsafeBufferPointer { Self.opening(of: $0, at: 0) }
        lengths[opening, default: []].insert(spelling.count)
        if filter.isEmpty { filter = Array(repeating: 0, count: 1024) }
        filter[Self.bit(of: opening) / 64] |= 1 << UInt64(Self.bit(of: opening) % 64)
    }

    private func mayOpen(_ opening: UInt32) -> Bool {
        !filter.isEmpty && filter[Self.bit(of: opening) / 64] >> UInt64(Self.bit(of: opening) % 64) & 1 == 1
    }

    private static func bit(of opening: UInt32) -> Int { Int((opening &* 0x9E37_79B1) >> 16) }

    private static func opening(of text: UnsafeBytes, at start: Int) -> UInt32 {
        UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: start, as: UInt32.self)
    }
}

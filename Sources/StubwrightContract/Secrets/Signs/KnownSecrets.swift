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
    private static let shortest: Int = 4

    /// Each spelling, and whether it is distinctive.
    private var spellings: [[UInt8]: Bool] = [:]
    /// The spellings by their first four bytes, in order.
    private var buckets: [UInt32: [[UInt8]]] = [:]
    /// A bit for each of those openings, so that most places cost no look-up.
    private var filter: [UInt64] = []

    var isEmpty: Bool { spellings.isEmpty }

    /// A value that is vouched for was given as a credential, and is hidden even if it is a common word.
    mutating func insert(_ values: [[UInt8]], isVouched: Bool = false) {
        var grown: Set<UInt32> = []
        for value in values where isVouched || (value.count >= Self.shortest && spellings[value] == nil) {
            for part in [value] + Self.parts(of: value, isVouched: isVouched) {
                let isWording: Bool = part.withUnsafeBufferPointer(ValueLook.isWording)
                let isGiven: Bool = isVouched && part == value
                // Where the password is "password", every other one's name would go.
                guard
                    isGiven || !isWording || SecretName(String(decoding: part, as: UTF8.self)).suspicion == .none
                        || part.contains(0x20)
                else { continue }
                add(part, isDistinctive: isGiven || part.count >= (isWording ? 12 : 6), to: &grown)
                guard (6...512).contains(part.count) else { continue }
                for spelling in Self.encodings(of: part) { add(spelling, isDistinctive: true, to: &grown) }
            }
        }
        for opening in grown { buckets[opening]?.sort { $0.lexicographicallyPrecedes($1) } }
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
            if mayOpen(opening), let candidates = buckets[opening],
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

    /// The longest spelling that starts here. Any that does comes at or before the text in order.
    private func match(at start: Int, in text: UnsafeBytes, _ bucket: [[UInt8]], reach: Reach) -> Range<Int>? {
        var rest: Slice<UnsafeBytes> = text[start...]
        func shared(with spelling: [UInt8]) -> Int {
            spelling.indices.first { $0 >= rest.count || spelling[$0] != text[start + $0] } ?? spelling.count
        }
        while rest.count >= Self.shortest {
            let after: Int = bucket.partitionPoint { rest.lexicographicallyPrecedes($0) }
            // Messages clip long values, which leaves the start of a secret.
            for spelling in reach == .quoted ? bucket[max(0, after - 1)...].prefix(2) : []
            where spellings[spelling] ?? false {
                let end: Int = start + shared(with: spelling)
                if text[end...].starts(with: "…".utf8) { return start..<end }
            }
            guard after > 0 else { return nil }
            let spelling: [UInt8] = bucket[after - 1]
            let length: Int = shared(with: spelling)
            let range: Range<Int> = start..<start + length
            let isWhole: Bool = length == spelling.count
            if isWhole, spellings[spelling] ?? false || Self.standsAlone(range, in: text, reach: reach) { return range }
            rest = rest.prefix(isWhole ? length - 1 : length)
        }
        return nil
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

    private mutating func add(_ spelling: [UInt8], isDistinctive: Bool, to grown: inout Set<UInt32>) {
        let before: Bool? = spellings[spelling]
        spellings[spelling] = isDistinctive || before ?? false
        guard before == nil, spelling.count >= Self.shortest else { return }
        let opening: UInt32 = spelling.withUnsafeBufferPointer { Self.opening(of: $0, at: 0) }
        buckets[opening, default: []].append(spelling)
        grown.insert(opening)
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

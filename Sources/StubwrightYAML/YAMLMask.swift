import StubwrightDocument

/// Hides from libyaml what published descriptions contain and it would refuse or misread:
///
/// - U+007F to U+009F, U+FFFE and U+FFFF, and U+2028 and U+2029, which it takes for line breaks as YAML 1.1 did;
/// - the backslash of a surrogate escape such as `\ud83d`;
/// - a tab that starts the first line of a block scalar.
///
/// Each is swapped for one private-use character that the text does not have, so libyaml's marks stay true, and is
/// put back in the scalars that come out.
struct YAMLMask {
    enum Scope {
        case characters
        /// Takes a slow search, so it waits until libyaml has refused the text.
        case everything
    }

    /// A stand-in's last byte tells its place here.
    private static let originals: [[UInt8]] =
        ([0x09, 0x5C, 0x2028, 0x2029, 0xFFFE, 0xFFFF] + Array(0x7F...0x9F) as [UInt32]).map(utf8)
    private static let tab: Int = 0
    private static let backslash: Int = 1

    let text: Source
    /// The first three bytes of each stand-in.
    private let prefix: [UInt8]

    /// Nil where there is nothing to hide.
    init?(_ source: Source, scope: Scope) {
        let bytes: UnsafeBytes = source.bytes
        var places: [(offset: Int, original: Int)] = Self.characters(in: bytes)
        if scope == .everything {
            for offset in bytes.indices {
                if bytes[offset] == "\t", Self.startsBlockScalar(offset, in: bytes) {
                    places.append((offset, Self.tab))
                }
                if Self.surrogate(after: offset, in: bytes) != nil, bytes[offset] == "\\",
                    bytes[..<offset].reversed().prefix(while: { $0 == "\\" }).count % 2 == 0
                {
                    places.append((offset, Self.backslash))
                }
            }
            places.sort { $0.offset < $1.offset }
        }
        guard !places.isEmpty, let prefix = Self.unusedPrefix(in: bytes) else { return nil }
        var masked: [UInt8] = []
        var done = 0
        for (offset, original) in places {
            masked += bytes[done..<offset]
            masked += prefix + [0x80 + UInt8(original)]
            done = offset + Self.originals[original].count
        }
        self.prefix = prefix
        text = Source(path: source.path, bytes: masked + bytes[done...])
    }

    static func mayHelp(with failure: YAMLEvents.Failure) -> Bool {
        failure.problem.contains(substring: "invalid Unicode character escape")
            || (failure.problem.contains(substring: "tab character")
                && failure.context.contains(substring: "block scalar"))
    }

    func occurs(in scalar: UnsafeBytes) -> Bool { scalar.contains(prefix[0]) }

    /// The scalar as written. Nil if a tab that looked like the start of a block scalar was indentation after all.
    func restore(_ scalar: UnsafeBytes, style: YAMLEvents.Style) -> [UInt8]? {
        var restored: [UInt8] = []
        var index = 0
        while index < scalar.count {
            guard let original = original(at: index, in: scalar) else {
                restored.append(scalar[index])
                index += 1
                continue
            }
            index += 4
            if original == Self.tab, style != .literal { return nil }
            guard original == Self.backslash, style == .doubleQuoted,
                var value = Self.surrogate(after: index - 1, in: scalar)
            else {
                restored += Self.originals[original]
                continue
            }
            index += 5
            if value < 0xDC00, self.original(at: index, in: scalar) == Self.backslash,
                let low = Self.surrogate(after: index + 3, in: scalar), low >= 0xDC00
            {
                value = 0x10000 + (value - 0xD800) << 10 + (low - 0xDC00)
                index += 9
            }
            restored += Self.utf8(value)
        }
        return restored
    }

    /// As `restore`, for a folded scalar whose text starts at `offset`. A line that starts with a tab keeps its line
    /// break, which libyaml has folded because it saw a stand-in there.
    func restore(folded scalar: UnsafeBytes, at offset: Int, in source: UnsafeBytes) -> [UInt8]? {
        guard let start = scalar.firstIndex(where: { $0 != "\n" }), original(at: start, in: scalar) == Self.tab
        else { return restore(scalar, style: .folded) }
        guard let rest = restore(UnsafeBytes(rebasing: scalar[(start + 4)...]), style: .folded) else { return nil }
        let line: Slice<UnsafeBytes> = source[offset...].drop { !$0.isLineBreak }.drop { $0 != "\t" }.dropFirst()
            .prefix { !$0.isLineBreak }
        guard rest.starts(with: line) else { return nil }
        var after: ArraySlice<UInt8> = rest.dropFirst(line.count)
        if after.first == 0x20 {
            after = [0x0A] + after.dropFirst()
        } else if after.first(where: { $0 != "\n" })?.isJSONSpace == false {
            after = [0x0A] + after
        }
        return Array(scalar[..<start]) + Self.originals[Self.tab] + line + after
    }

    private func original(at index: Int, in scalar: UnsafeBytes) -> Int? {
        guard index + 3 < scalar.count, scalar[index...].starts(with: prefix) else { return nil }
        return Int(scalar[index + 3] & 0x3F)
    }

    /// A lone surrogate takes three bytes, as it does in the JSON reader.
    private static func utf8(_ value: UInt32) -> [UInt8] {
        Unicode.Scalar(value).map { Array(String($0).utf8) }
            ?? [0xED, 0x80 | UInt8(value >> 6 & 0x3F), 0x80 | UInt8(value & 0x3F)]
    }

    private static func characters(in bytes: UnsafeBytes) -> [(offset: Int, original: Int)] {
        var places: [(offset: Int, original: Int)] = []
        var offset: Int = bytes.endOfPlainASCII(from: 0)
        while offset < bytes.count {
            let byte: UInt8 = bytes[offset]
            let next: UInt8 = offset + 1 < bytes.count ? bytes[offset + 1] : 0
            if byte == 0x7F || (byte == 0xC2 && next < 0xA0) || (byte == 0xE2 && next == 0x80)
                || (byte == 0xEF && next == 0xBF),
                let original = originals.firstIndex(where: { bytes[offset...].starts(with: $0) })
            {
                places.append((offset, original))
            }
            offset = bytes.endOfPlainASCII(from: offset + 1)
        }
        return places
    }

    /// The value of the escape whose backslash would stand at `offset`.
    private static func escape(after offset: Int, _ letter: Unicode.Scalar, digits: Int, in bytes: UnsafeBytes)
        -> UInt32?
    {
        guard offset + 1 + digits < bytes.count, bytes[offset + 1] == letter else { return nil }
        var value: UInt32 = 0
        for byte in bytes[(offset + 2)...].prefix(digits) {
            guard let digit = byte.hexadecimalValue else { return nil }
            value = value << 4 | UInt32(digit)
        }
        return value
    }

    private static func surrogate(after offset: Int, in bytes: UnsafeBytes) -> UInt32? {
        escape(after: offset, "u", digits: 4, in: bytes).flatMap { (0xD800...0xDFFF).contains($0) ? $0 : nil }
    }

    /// Whether only spaces stand between this tab and a less indented line that ends in `|` or `>`.
    private static func startsBlockScalar(_ tab: Int, in bytes: UnsafeBytes) -> Bool {
        guard let lineBreak = bytes[..<tab].lastIndex(where: { $0 != " " }), bytes[lineBreak].isLineBreak,
            let last = bytes[..<lineBreak].lastIndex(where: { $0 != " " && !$0.isLineBreak })
        else { return false }
        let line: Slice<UnsafeBytes> = bytes[
            (bytes[..<last].lastIndex(where: \.isLineBreak).map { $0 + 1 } ?? 0)...last]
        let words: [Slice<UnsafeBytes>] = line.split(whereSeparator: \.isJSONSpace).prefix { $0.first != 0x23 }
            .filter { $0.first != 0x26 && $0.first != 0x21 }
        guard tab - lineBreak - 1 > line.prefix(while: { $0 == " " }).count, let header = words.last,
            ["|", "|-", "|+", ">", ">-", ">+"].contains(UnsafeBytes(rebasing: header).string)
        else { return false }
        return words.dropLast().last?.last.map { $0 == ":" || $0 == "-" } ?? true
    }

    /// Of a run of 64 private-use characters that the text has neither as they are nor as `\U` escapes.
    private static func unusedPrefix(in bytes: UnsafeBytes) -> [UInt8]? {
        var used: Set<UInt32> = []
        for offset in bytes.indices {
            if bytes[offset] == 0xF4, offset + 2 < bytes.count {
                used.insert(0x4000 | UInt32(bytes[offset + 1] & 0x3F) << 6 | UInt32(bytes[offset + 2] & 0x3F))
            } else if bytes[offset] == "\\", let value = escape(after: offset, "U", digits: 8, in: bytes) {
                used.insert(value >> 6)
            }
        }
        return (0x4000..<0x43FF).first { !used.contains($0) }.map { Array(utf8($0 << 6).prefix(3)) }
    }
}

extension UInt8 {
    var isLineBreak: Bool { self == 0x0A || self == 0x0D }
}

extension JSONScanner {
    /// Looks at eight bytes at a time for a quote, a backslash, a control character or a byte outside ASCII.
    @inline(__always)
    mutating func scanString(at start: Int) -> Int {
        var index: Int = start &+ 1
        var hasEscapes = false
        while true {
            let bytes: UInt64 = word(at: index)
            let quotes: UInt64 = (bytes ^ 0x2222_2222_2222_2222) &- 0x0101_0101_0101_0101
            let backslashes: UInt64 = (bytes ^ 0x5C5C_5C5C_5C5C_5C5C) &- 0x0101_0101_0101_0101
            let stops: UInt64 =
                (quotes | backslashes | (bytes &- 0x2020_2020_2020_2020) | bytes) & 0x8080_8080_8080_8080
            if stops == 0 {
                index &+= 8
                continue
            }
            index &+= stops.trailingZeroBitCount &>> 3
            let byte: UInt8 = base[index]
            if byte == 0x22 { break }
            if byte >= 0x80 {
                repeat {
                    let length: Int = sequenceLength(at: index)
                    if length == 0 { return fail(.utf8, at: index) }
                    index &+= length
                } while base[index] >= 0x80
            } else if byte == 0x5C {
                let length: Int = escapeLength(at: index)
                if length == 0 { return fail(.escape, at: index) }
                hasEscapes = true
                index &+= length
            } else {
                return fail(.closingQuote, at: index)
            }
        }
        var text = UnsafeBytes(start: base + start + 1, count: index &- start &- 1)
        if hasEscapes { text = unescape(start &+ 1..<index) }
        tape.append(Entry(.string, position: start, text: text.baseAddress, length: text.count))
        return index &+ 1
    }

    /// The length of the well-formed UTF-8 sequence here, or zero.
    @inline(__always)
    private func sequenceLength(at index: Int) -> Int {
        let lead: UInt8 = base[index]
        let second: UInt8 = base[index &+ 1]
        guard second & 0xC0 == 0x80, lead >= 0xC2 else { return 0 }
        if lead < 0xE0 { return 2 }
        guard base[index &+ 2] & 0xC0 == 0x80 else { return 0 }
        if lead < 0xF0 { return (lead == 0xE0 && second < 0xA0) || (lead == 0xED && second > 0x9F) ? 0 : 3 }
        guard base[index &+ 3] & 0xC0 == 0x80, lead <= 0xF4 else { return 0 }
        return (lead == 0xF0 && second < 0x90) || (lead == 0xF4 && second > 0x8F) ? 0 : 4
    }

    private func escapeLength(at index: Int) -> Int {
        switch base[index + 1] {
        case "\"", "\\", "/", "b", "f", "n", "r", "t": 2
        case "u": codeUnit(at: index + 2) == nil ? 0 : 6
        default: 0
        }
    }

    private func codeUnit(at index: Int) -> UInt32? {
        var unit: UInt32 = 0
        for offset in 0..<4 {
            guard let digit = base[index + offset].hexadecimalValue else { return nil }
            unit = unit << 4 | UInt32(digit)
        }
        return unit
    }

    /// JSON allows half a surrogate pair. It is kept as three bytes, so it stays one distinct code point.
    @inline(never)
    private mutating func unescape(_ range: Range<Int>) -> UnsafeBytes {
        let storage: Arena = arena ?? Arena()
        arena = storage
        let output: UnsafeMutablePointer<UInt8> = storage.allocate(bytes: range.count).assumingMemoryBound(
            to: UInt8.self)
        var length = 0
        var index: Int = range.lowerBound
        while index < range.upperBound {
            guard base[index] == 0x5C else {
                output[length] = base[index]
                length &+= 1
                index &+= 1
                continue
            }
            var point = UInt32(base[index + 1])
            index += 2
            switch base[index - 1] {
            case "b": point = 0x08
            case "f": point = 0x0C
            case "n": point = 0x0A
            case "r": point = 0x0D
            case "t": point = 0x09
            case "u":
                point = codeUnit(at: index) ?? 0
                index += 4
                if point & 0xFC00 == 0xD800, base[index] == "\\", base[index + 1] == "u",
                    let low = codeUnit(at: index + 2), low & 0xFC00 == 0xDC00
                {
                    point = 0x10000 + (point & 0x3FF) << 10 + (low & 0x3FF)
                    index += 6
                }
            default: break
            }
            length += Self.encode(point, at: output + length)
        }
        return UnsafeBytes(start: output, count: length)
    }

    private static func encode(_ point: UInt32, at output: UnsafeMutablePointer<UInt8>) -> Int {
        guard point >= 0x80 else {
            output[0] = UInt8(point)
            return 1
        }
        let length: Int = point < 0x800 ? 2 : point < 0x10000 ? 3 : 4
        output[0] = UInt8(truncatingIfNeeded: 0xFF00 >> length) | UInt8(point >> (6 * (length - 1)))
        for offset in 1..<length { output[offset] = 0x80 | UInt8(point >> (6 * (length - 1 - offset)) & 0x3F) }
        return length
    }
}

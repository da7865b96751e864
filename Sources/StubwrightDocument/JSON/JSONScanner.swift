extension Document {
    /// Reads strict JSON (RFC 8259) in UTF-8. Repeated keys are listed in `duplicateKeys`.
    package static func parse(json source: Source) throws(Finding) -> Document {
        try scan(source) { $0.scanDocument() }
    }

    /// Reads JSON Lines, or a JSON text sequence (RFC 7464), as an array.
    package static func parse(jsonSequence source: Source) throws(Finding) -> Document {
        try scan(source) { $0.scanSequence() }
    }

    private static func scan(_ text: Source, with scan: (inout JSONScanner) -> Void) throws(Finding) -> Document {
        guard let base = text.bytes.baseAddress else {
            throw JSONFault(expected: .value, offset: 0).finding(in: text)
        }
        var scanner = JSONScanner(base: base, count: text.bytes.count)
        scan(&scanner)
        if let fault = scanner.fault {
            scanner.tape.deallocate()
            throw fault.finding(in: text)
        }
        return Document(
            tape: scanner.tape, segments: [Segment(source: text, start: 0)], owners: scanner.arena.map { [$0] } ?? [])
    }

    package static func parse(json text: String, path: String = "") throws(Finding) -> Document {
        try parse(json: Source(path: path, text: text))
    }
}

/// One pass over the bytes, with no recursion. The zeros after a source's content stop every loop.
struct JSONScanner {
    let base: UnsafePointer<UInt8>
    let count: Int
    var tape: Tape
    /// Holds the strings that have escapes.
    var arena: Arena?
    var fault: JSONFault?

    init(base: UnsafePointer<UInt8>, count: Int) {
        self.base = base
        self.count = count
        tape = Tape(capacity: min(count / 10, 1 << 22))
    }

    mutating func scanDocument() {
        let end: Int = scanValue(at: skipSpace(0))
        if end >= 0, end < count { _ = fail(.end, at: end) }
    }

    mutating func scanSequence() {
        _ = tape.begin(.array, position: 0)
        var index: Int = skipSpace(0)
        while index >= 0, index < count {
            tape.countChild()
            index = scanValue(at: skipSpace(base[index] == 0x1E ? index + 1 : index))
        }
        if index >= 0 { tape.end() }
    }

    /// Takes the white space after the value too.
    private mutating func scanValue(at start: Int) -> Int {
        let outer: Int = tape.open
        var index: Int = start
        while true {
            // One round adds a value, and the key after it.
            guard tape.makeRoom(for: 2) else { return fail(.moreMemory, at: index) }
            let byte: UInt8 = base[index]
            if byte | 0x20 == 0x7B {
                guard tape.begin(byte == 0x7B ? .object : .array, position: index) else {
                    return fail(.shallower, at: index)
                }
                index = skipSpace(index &+ 1)
                if base[index] != byte &+ 2 {
                    index = beginChild(at: index)
                    if index < 0 { return index }
                    continue
                }
                tape.end()
                index &+= 1
            } else {
                index = byte == 0x22 ? scanString(at: index) : scanWord(at: index)
                if index < 0 { return index }
            }
            while true {
                index = skipSpace(index)
                if tape.open == outer { return index }
                if base[index] == 0x2C { break }
                guard base[index] == (tape.isInObject ? 0x7D : 0x5D) else {
                    return fail(tape.isInObject ? .commaOrBrace : .commaOrBracket, at: index)
                }
                tape.end()
                index &+= 1
            }
            index = beginChild(at: skipSpace(index &+ 1))
            if index < 0 { return index }
        }
    }

    /// Like every step of the scan, returns the index to go on from, or -1 after setting `fault`.
    @inline(never)
    mutating func fail(_ expected: JSONFault.Expectation, at offset: Int) -> Int {
        fault = JSONFault(expected: expected, offset: offset)
        return -1
    }

    @inline(__always)
    private mutating func beginChild(at start: Int) -> Int {
        tape.countChild()
        guard tape.isInObject else { return start }
        guard base[start] == 0x22 else { return fail(.key, at: start) }
        var index: Int = scanString(at: start)
        if index < 0 { return index }
        if base[index] != 0x3A {
            index = skipSpace(index)
            guard base[index] == 0x3A else { return fail(.colon, at: index) }
        }
        return skipSpace(base[index &+ 1] == 0x20 ? index &+ 2 : index &+ 1)
    }

    /// Indentation is skipped eight spaces at a time.
    @inline(__always)
    private func skipSpace(_ start: Int) -> Int {
        var index: Int = start
        while base[index] <= 0x20, base[index].isJSONSpace {
            let others: UInt64 = word(at: index &+ 1) ^ 0x2020_2020_2020_2020
            index &+= 1 &+ others.trailingZeroBitCount &>> 3
        }
        return index
    }

    @inline(__always)
    func word(at index: Int) -> UInt64 { UnsafeRawPointer(base).word(at: index).littleEndian }

    @inline(__always)
    private mutating func scanWord(at start: Int) -> Int {
        let head: UInt64 = word(at: start)
        switch head & 0xFFFF_FFFF {
        case 0x6C6C_756E:
            tape.append(Entry(.null, position: start))
            return start &+ 4
        case 0x6575_7274:
            tape.append(Entry(.boolean, position: start, flag: true))
            return start &+ 4
        case 0x736C_6166 where base[start &+ 4] == 0x65:
            tape.append(Entry(.boolean, position: start))
            return start &+ 5
        default: return scanNumber(at: start)
        }
    }

    @inline(__always)
    private mutating func scanNumber(at start: Int) -> Int {
        let first: Int = base[start] == 0x2D ? start &+ 1 : start
        var index: Int = skipDigits(first)
        guard index > first else { return fail(.value, at: start) }
        guard base[first] != 0x30 || index == first &+ 1 else { return fail(.noLeadingZero, at: start) }
        let integerEnd: Int = index
        if base[index] == 0x2E {
            guard base[index &+ 1].isASCIIDigit else { return fail(.digit, at: index &+ 1) }
            index = skipDigits(index &+ 1)
        }
        let hasExponent: Bool = base[index] | 0x20 == 0x65
        if hasExponent {
            index &+= base[index &+ 1] == 0x2B || base[index &+ 1] == 0x2D ? 2 : 1
            guard base[index].isASCIIDigit else { return fail(.digit, at: index) }
            index = skipDigits(index)
        }
        let length: Int = index &- start
        if hasExponent || length > Limits.numberDigits,
            let reason = Number.limitExceeded(by: UnsafeBytes(start: base + start, count: length))
        {
            return fail(.smallerNumber(reason), at: start)
        }
        tape.append(Entry(.number, position: start, text: base + start, length: length, flag: index == integerEnd))
        return index
    }

    @inline(__always)
    private func skipDigits(_ start: Int) -> Int {
        var index: Int = start
        while base[index].isASCIIDigit { index &+= 1 }
        return index
    }
}

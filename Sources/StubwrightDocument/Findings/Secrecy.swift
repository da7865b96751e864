/// The parts of a source that must never be printed.
struct HiddenText {
    var isEverything: Bool = false
    private var ranges: [Range<Int>] = []
    private var isSorted: Bool = true

    mutating func insert(_ range: Range<Int>) {
        ranges.append(range)
        isSorted = false
    }

    mutating func ranges(overlapping window: Range<Int>) -> [Range<Int>] {
        if !isSorted { merge() }
        var low = 0
        var high: Int = ranges.count
        while low < high {
            let middle: Int = (low + high) / 2
            if ranges[middle].upperBound <= window.lowerBound { low = middle + 1 } else { high = middle }
        }
        return Array(ranges[low...].prefix { $0.lowerBound < window.upperBound })
    }

    private mutating func merge() {
        var merged: [Range<Int>] = []
        for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) {
            if let last = merged.last, range.lowerBound <= last.upperBound {
                merged[merged.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
            } else {
                merged.append(range)
            }
        }
        ranges = merged
        isSorted = true
    }
}

extension Source {
    package var isWhollyHidden: Bool { secrets.withLock { $0.isEverything } }

    /// Keeps all of this text out of excerpts and messages.
    package func hideAll() { secrets.withLock { $0.isEverything = true } }

    package func hide(_ range: Range<Int>) { secrets.withLock { $0.insert(range) } }

    package func isHidden(at offset: Int) -> Bool {
        secrets.withLock { $0.isEverything || !$0.ranges(overlapping: offset..<offset + 1).isEmpty }
    }

    /// All that an excerpt of this range would mask, for whoever shows the same text as part of another file.
    package func secretRanges(in range: Range<Int>) -> [Range<Int>] {
        if isWhollyHidden { return [range] }
        return secrets.withLock { $0.ranges(overlapping: range) } + Secrecy.ranges(in: bytes, within: range)
    }
}

extension Node {
    /// Keeps this value, and every value inside it, out of excerpts and messages.
    package func hide() {
        for index in index..<index + cursor.span {
            let node: Node = document.node(at: index)
            guard !node.cursor.isContainer, node.kind != .null, !node.isKey || node == self else { continue }
            let location: Location = node.location
            guard let source = location.source else { continue }
            let end: Int = node.end(from: location.offset, in: source)
            source.hide(location.offset..<min(source.bytes.count, max(end, location.offset + node.cursor.text.count)))
        }
    }

    /// A YAML scalar may go on for lines, and only the start of the next value says for how many.
    private func end(from start: Int, in source: Source) -> Int {
        let bytes: UnsafeBytes = source.bytes
        let end: Int = Secrecy.endOfValue(at: start, in: bytes)
        guard kind == .string, end > start, end < bytes.count, bytes[end] == "\n" || bytes[end] == "\r",
            end == start + 1 || bytes[start] != "\"" || bytes[end - 1] != "\"",
            !bytes[start...].starts(with: cursor.text)
        else { return end }
        let later: Location? = (index + 1..<min(document.size, index + 64)).lazy.map { document.node(at: $0).location }
            .first { $0.source === source && $0.offset > start }
        var next: Int = later?.offset ?? bytes.count
        while next > end, bytes[next - 1].isJSONSpace || bytes[next - 1] == "-" { next -= 1 }
        return max(end, next)
    }

    /// Whether the value was hidden, stands under a name such as `password`, or has the shape of a credential.
    package var isSecret: Bool {
        let location: Location = location
        if location.source?.isHidden(at: location.offset) == true { return true }
        if kind == .string, !TokenShape.matches(in: cursor.text).isEmpty { return true }
        let named: Node = parent.flatMap { $0.kind == .array ? $0 : nil } ?? self
        guard !isKey, let name = named.key?.cursor.text else { return false }
        return Secrecy.isSecretName(name) || Secrecy.isKeyPart(name[...], holding: cursor.text[...])
    }

    /// The value as a message may show it: short scalars as written, anything else by its kind.
    package var brief: String {
        switch kind {
        case .null: "null"
        case .boolean:
            location.source?.isHidden(at: location.offset) == true ? "a boolean" : cursor.isTrue ? "true" : "false"
        case .number: isSecret ? "a number" : cursor.text.count > 40 ? "a long number" : cursor.text.string
        case .string where isSecret: isKey ? "***".quoted : "a string"
        case .string: UnsafeBytes(rebasing: cursor.text.prefix(400)).string.quoted
        case .array: "an array"
        case .object: "an object"
        }
    }
}

/// Recognises secrets by their surroundings, in text of any format, parsed or not.
package enum Secrecy {
    private static let endings: [[UInt8]] = [
        "password", "passwd", "passphrase", "passcode", "secret", "token", "apikey", "secretkey", "privatekey",
        "accesskey", "authorization", "cookie", "credential", "credentials", "sessionid", "passwordconfirmation",
        "subscriptionkey", "authkey", "xauth", "passwordconfirm", "passwordagain", "passwordrepeat", "passwordhash",
    ].map { Array($0.utf8) }
    /// Every field of a stubbed request is asked about, in a debug build, where trying each ending is slow.
    private static let endingsByLastLetter: [UInt8?: [[UInt8]]] = Dictionary(grouping: endings, by: \.last)
    private static let names: Set<[UInt8]> = Set(["pin", "pwd", "otp", "cvv", "cvc", "jwt"].map { Array($0.utf8) })

    package static func isSecretName(_ name: UnsafeBytes) -> Bool {
        let folded: [UInt8] = name.suffix(64).filter(\.isASCIILetter).map(\.lowercasedASCII)
        return names.contains(folded)
            || endingsByLastLetter[folded.last, default: []].contains { folded.suffix($0.count).elementsEqual($0) }
    }

    /// The members of a JSON Web Key that RFC 7518 calls private.
    private static let webKeyParts: [String] = ["d", "p", "q", "dp", "dq", "qi", "k"]

    /// Such short names have many uses, so the value must look the part too.
    package static func isKeyPart(_ name: Slice<UnsafeBytes>, holding value: Slice<UnsafeBytes>) -> Bool {
        webKeyParts.contains { name.elementsEqual($0.utf8) } && value.prefix(20).filter(isNamePart).count == 20
    }

    /// The values that follow a secret name and `:` or `=`, and anything shaped like a credential.
    static func ranges(in bytes: UnsafeBytes, within range: Range<Int>) -> [Range<Int>] {
        var found: [Range<Int>] = TokenShape.matches(in: UnsafeBytes(rebasing: bytes[range])).map {
            $0.range.lowerBound + range.lowerBound..<$0.range.upperBound + range.lowerBound
        }
        for index in range where bytes[index] == ":" || bytes[index] == "=" {
            var end: Int = index
            while end > range.lowerBound, isQuoting(bytes[end - 1]) { end -= 1 }
            var start: Int = end
            while start > range.lowerBound, isNamePart(bytes[start - 1]) { start -= 1 }
            guard start < end,
                isSecretName(UnsafeBytes(rebasing: bytes[start..<end]))
                    || isKeyPart(bytes[start..<end], holding: bytes[(index + 1)...].drop(while: isQuoting))
            else { continue }
            var value: Int = index + 1
            while value < bytes.count, bytes[value] == " " || bytes[value] == "\t" { value += 1 }
            guard value < bytes.count, bytes[value] != "{" else { continue }
            found.append(value..<endOfValue(at: value, in: bytes))
        }
        return found.filter { !$0.isEmpty }
    }

    private static func isNamePart(_ byte: UInt8) -> Bool { byte.isASCIIAlphanumeric || byte == "_" || byte == "-" }

    private static func isQuoting(_ byte: UInt8) -> Bool {
        byte == "\"" || byte == "'" || byte == "\\" || byte == " " || byte == "]" || byte >= 0x80
    }

    /// Where the value that starts at `start` ends, erring towards the end of the line.
    static func endOfValue(at start: Int, in bytes: UnsafeBytes) -> Int {
        guard start < bytes.count else { return start }
        if bytes[start...].starts(with: #"\""#.utf8) { return endOfEscapedString(at: start, in: bytes) }
        let first: UInt8 = bytes[start]
        let isField: Bool = start > 0 && bytes[start - 1] == "="
        let closer: UInt8? = first == "\"" ? first : first == "[" ? UInt8(ascii: "]") : nil
        var isJSONScalar = true
        var index: Int = closer == nil ? start : start + 1
        while index < bytes.count, bytes[index] != "\n", bytes[index] != "\r" {
            let byte: UInt8 = bytes[index]
            if byte == closer { return index + 1 }
            if closer == nil {
                if isField, byte == "&", startsField(at: index + 1, in: bytes) { return index }
                if !isField, isJSONScalar, byte == "," || byte == "}" || byte == "]" { return index }
                isJSONScalar = isJSONScalar && "0123456789+-.eE nulltruefalse".utf8.contains(byte)
            }
            index += byte == "\\" && first == "\"" ? 2 : 1
        }
        return min(index, bytes.count)
    }

    /// Whether a `name=` of a query or a form starts here.
    private static func startsField(at start: Int, in bytes: UnsafeBytes) -> Bool {
        let length: Int = bytes[start...].prefix(64).prefix { isNamePart($0) || "%[].".utf8.contains($0) }.count
        return length > 0 && start + length < bytes.count && bytes[start + length] == "="
    }

    /// The end of a string in JSON that is itself inside a JSON string, as a HAR file holds a body.
    private static func endOfEscapedString(at start: Int, in bytes: UnsafeBytes) -> Int {
        var index: Int = start + 2
        var isEscaped = false
        while index + 1 < bytes.count, bytes[index] != "\n", bytes[index] != "\r" {
            let escape: UInt8? = bytes[index] == "\\" ? bytes[index + 1] : nil
            index += escape == nil ? 1 : 2
            if escape == UInt8(ascii: "\""), !isEscaped { return index }
            isEscaped = escape == UInt8(ascii: "\\") && !isEscaped
        }
        return index + 1 < bytes.count ? index : bytes.count
    }
}

import StubwrightDocument
import StubwrightYAML

/// Adds items to a configuration's lists as text, so that every line and comment stays as the user wrote it.
struct ConfigurationEdit {
    private let encoding: TextEncoding
    private let path: String
    private let lineEnd: String
    private var bytes: [UInt8]

    init(_ file: Source) throws(Finding) {
        encoding = file.encoding
        path = file.path
        bytes = try file.decoded().copiedBytes
        let text: [UInt8] = bytes
        lineEnd = ["\r\n", "\n", "\r"].first { text.firstOffset(of: Array($0.utf8)) != nil } ?? "\n"
    }

    /// In the encoding that the file had.
    var savedBytes: [UInt8] {
        let text: String = "\u{FEFF}" + String(decoding: bytes, as: UTF8.self)
        func serialized<Unit: FixedWidthInteger>(_ units: [Unit], _ isBigEndian: Bool) -> [UInt8] {
            units.map { isBigEndian ? $0.bigEndian : $0.littleEndian }.withUnsafeBytes { Array($0) }
        }
        return switch encoding {
        case .utf8: bytes
        case .utf8WithMark: Array(text.utf8)
        case .utf16(let isBigEndian): serialized(Array(text.utf16), isBigEndian)
        case .utf32(let isBigEndian): serialized(text.unicodeScalars.map(\.value), isBigEndian)
        }
    }

    /// `keys` lead to the list, and only one at the top may be absent. Each item is a line of YAML, and each comment
    /// starts with `#`. Throws unless the text then reads as it did, but for those items.
    mutating func append(_ items: [String], comments: [String] = [], to keys: [String]) throws(Finding) {
        guard !items.isEmpty || !comments.isEmpty else { return }
        let before: Node? = try root()
        let list: Node? = keys.reduce(before) { $0?[$1] }
        let lines: [String] = items.map { "- " + $0 } + comments
        if let list, let key = list.key, list.kind == .null, byte(at: key.parent) != "{" {
            let offset: Int = key.location.offset
            insert(lines, column: column(of: offset) + 2, at: endOfLine(offset))
        } else if let list, list.kind == .array, byte(at: list) == "-" {
            let offset: Int = list.location.offset
            insert(lines, column: column(of: offset), at: endOfBlock(offset))
        } else if let list, list.kind == .array, byte(at: list) == "[" {
            insert(comments, column: 0, at: bytes.count)
            insert(items, inside: list)
        } else if let before, list == nil, byte(at: before) == "{" {
            insert(comments, column: 0, at: bytes.count)
            insert(["\(keys[0]): [\(items.joined(separator: ", "))]"], inside: before)
        } else if list == nil {
            let indent: Int = before?.members.first.map { column(of: $0.key.location.offset) } ?? 0
            insert(["", keys[0] + ":"] + lines.map { "  " + $0 }, column: indent, at: bytes.count)
        }
        let after: Node? = try? root()
        let old: [Node] = list?.oneOrMany ?? []
        let new: [Node] = keys.reduce(after) { $0?[$1] }?.oneOrMany ?? []
        let keepsItems: Bool = [new.dropLast(items.count), new.dropFirst(items.count)].contains { rest in
            new.count == old.count + items.count && rest.elementsEqual(old) { $0.isSameValue(as: $1) }
        }
        guard keepsItems, Self.agree(before, after, outside: keys[...]) else {
            let name: String = keys[keys.count - 1].quoted
            throw Finding(
                .configuration, "nothing can be added to \(name) without rewriting it; make it a plain list",
                at: list?.keyLocation ?? Location(path: path))
        }
    }

    /// Nil for a file with nothing but comments.
    private func root() throws(Finding) -> Node? {
        let source = Source(path: path, bytes: bytes)
        return Configuration.holdsNothing(source.text) ? nil : try Document.parse(jsonOrYAML: source).root
    }

    /// Whether the two are the same but for what `keys` lead to. An alias could carry an edit elsewhere.
    private static func agree(_ before: Node?, _ after: Node?, outside keys: ArraySlice<String>) -> Bool {
        guard let key = keys.first else { return true }
        return (before?.members ?? []).allSatisfy { member in
            member.name == key
                ? agree(member.value, after?[key], outside: keys.dropFirst())
                : after?[member.name]?.isSameValue(as: member.value) == true
        }
    }

    private func byte(at node: Node?) -> UInt8 { node.flatMap { bytes.dropFirst($0.location.offset).first } ?? 0 }

    private func endsLine(_ byte: UInt8) -> Bool { byte == "\n" || byte == lineEnd.utf8.last }

    private func column(of offset: Int) -> Int { offset - (bytes[..<offset].lastIndex(where: endsLine) ?? -1) - 1 }

    /// Where the next line starts.
    private func endOfLine(_ offset: Int) -> Int {
        bytes[offset...].firstIndex(where: endsLine).map { $0 + 1 } ?? bytes.count
    }

    /// The end of the last line of a list whose first dash is at `offset`. Comments after that stay after it.
    private func endOfBlock(_ offset: Int) -> Int {
        let dash: Int = column(of: offset)
        var end: Int = endOfLine(offset)
        var start: Int = end
        while start < bytes.count {
            let line: ArraySlice<UInt8> = bytes[start..<endOfLine(start)]
            start = line.endIndex
            guard let first = line.firstIndex(where: { !$0.isJSONSpace }), line[first] != "#" else { continue }
            let indent: Int = first - line.startIndex
            guard indent > dash || (indent == dash && line[first] == "-") else { break }
            end = line.endIndex
        }
        return end
    }

    private mutating func insert(_ lines: [String], column: Int, at offset: Int) {
        guard !lines.isEmpty else { return }
        let indent = String(repeating: " ", count: column)
        let start: String = offset == 0 || endsLine(bytes[offset - 1]) ? "" : lineEnd
        let text: String = start + lines.map { ($0.isEmpty ? "" : indent + $0) + lineEnd }.joined()
        bytes.insert(contentsOf: text.utf8, at: offset)
    }

    /// First between brackets or braces, and on lines of their own if that is how the others stand.
    private mutating func insert(_ items: [String], inside container: Node) {
        let open: Int = container.location.offset
        let first: Int? = (container.members.first?.key ?? container.items.first)?.location.offset
        if let first, first >= endOfLine(open), bytes[(first - column(of: first))..<first].allSatisfy(\.isJSONSpace) {
            return insert(items.map { $0 + "," }, column: column(of: first), at: endOfLine(open))
        }
        let text: String = (items + (first == nil ? [] : [""])).joined(separator: ", ")
        bytes.insert(contentsOf: text.utf8, at: open + 1)
    }
}

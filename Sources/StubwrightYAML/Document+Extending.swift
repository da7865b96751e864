import StubwrightDocument

extension Document {
    /// This document's text, JSON or YAML, changed to spell `value`. Comments, order and layout stay as they are.
    ///
    /// `value` may have more members at the end of any object, and another key or scalar in any place. Nil for any other
    /// difference, and wherever the new text would not read back as `value`, as when an alias shares the changed part.
    package func text(extendedTo value: JSON) -> [UInt8]? {
        DeepStack.run {
            var extender = TextExtender(source)
            guard extender.edit(root, into: value) else { return nil }
            let bytes: [UInt8] = extender.result
            let reread: Document? = try? Document.parse(jsonOrYAML: Source(path: source.path, bytes: bytes))
            return reread.map { JSON($0.root) } == value ? bytes : nil
        }
    }
}

private struct TextExtender {
    /// Ends in a line break, so that there is always a line to add after.
    private let bytes: [UInt8]
    private let lineBreak: String
    private var edits: [(range: Range<Int>, bytes: [UInt8])] = []

    init(_ source: Source) {
        let text: [UInt8] = Array(source.bytes)
        lineBreak = text.firstOffset(of: Array("\r\n".utf8)) == nil ? "\n" : "\r\n"
        bytes = text.last == UInt8(ascii: "\n") ? text : text + lineBreak.utf8
    }

    var result: [UInt8] { bytes.replacing(edits) }

    /// False if the difference is not one that can be made.
    mutating func edit(_ node: Node, into value: JSON) -> Bool {
        guard JSON(node) != value else { return true }
        guard case .object(let wanted) = value else { return !node.cursor.isContainer && replace(node, with: value) }
        if node.kind == .null, let key = node.key {
            return addLines(wanted, after: key.location.offset, indent: column(of: key.location.offset) + 2)
        }
        let members: [Node.Member] = node.members
        guard node.kind == .object, members.count <= wanted.count else { return false }
        for (member, new) in zip(members, wanted) {
            guard edit(member.key, into: .string(new.key)), edit(member.value, into: new.value) else { return false }
        }
        let added: [JSON.Member] = Array(wanted.dropFirst(members.count))
        guard !added.isEmpty else { return true }
        let last: Int? = members.last?.key.location.offset
        if bytes[node.location.offset] == "{" { return addInBraces(added, at: node.location.offset, lastKey: last) }
        guard let last else { return false }
        return addLines(added, after: last, indent: column(of: last))
    }

    private mutating func replace(_ scalar: Node, with value: JSON) -> Bool {
        let written: WrittenScalar = scalar.written
        // One that goes on for lines has no known end, and may take a comment with it.
        guard !bytes[written.whole].contains(where: { $0 == "\n" || $0 == "#" }) else { return false }
        return put(written.quote == UInt8(ascii: "\"") ? value.text() : value.yaml().trimmed, at: written.whole)
    }

    /// In block style, below all that stands under the key at `offset`.
    private mutating func addLines(_ members: [JSON.Member], after offset: Int, indent: Int) -> Bool {
        let depth: Int = column(of: offset)
        var end: Int = nextLine(after: offset)
        var start: Int = end
        while start < bytes.count {
            let next: Int = nextLine(after: start)
            defer { start = next }
            guard let first = bytes[start..<next].firstIndex(where: { !$0.isJSONSpace }) else { continue }
            // A list may stand level with its key.
            let isItem: Bool = first - start == depth && bytes[first] == "-" && bytes[first + 1].isJSONSpace
            if first - start > depth || isItem { end = next } else if bytes[first] != "#" { break }
        }
        let margin = String(repeating: " ", count: indent)
        let lines: [String] = JSON.object(members).yaml().split(atEach: "\n").dropLast()
        return put(lines.map { ($0.isEmpty ? "" : margin) + $0 + lineBreak }.joined(), at: end..<end)
    }

    /// As JSON, which YAML reads too, and on lines of their own if the last member has one.
    private mutating func addInBraces(_ members: [JSON.Member], at opening: Int, lastKey: Int?) -> Bool {
        guard let end = endOfContent(inBracesAt: opening) else { return false }
        let comma: String = bytes[end - 1].isAny(of: "{,") ? "" : ","
        guard let lastKey, lastKey - column(of: lastKey) > opening else {
            return put(comma + JSON.object(members).text().dropFirst().dropLast(), at: end..<end)
        }
        let outer: ArraySlice<UInt8> = bytes[(opening - column(of: opening))...].prefix(while: \.isJSONSpace)
        let lines: [String] = JSON.object(members).text(indent: max(1, column(of: lastKey) - outer.count))
            .split(atEach: "\n").dropFirst().dropLast()
        let margin: String = lineBreak + String(decoding: outer, as: UTF8.self)
        return put(comma + lines.map { margin + $0 }.joined(), at: end..<end)
    }

    /// Just after the last thing before the matching brace that is neither white space nor a comment.
    private func endOfContent(inBracesAt opening: Int) -> Int? {
        var depth = 0
        var end: Int = opening
        var index: Int = opening
        while index < bytes.count {
            let byte: UInt8 = bytes[index]
            if byte == "#", bytes[index - 1].isJSONSpace {
                index = nextLine(after: index)
                continue
            }
            if byte.isAny(of: "\"'"), bytes[end - 1].isAny(of: "{[,:") {
                index = bytes.withUnsafeBufferPointer { $0.closingQuote(from: index) } ?? bytes.count
            }
            if byte.isAny(of: "{[") { depth += 1 }
            if byte.isAny(of: "}]") { depth -= 1 }
            guard depth > 0 else { return end }
            index += 1
            if !byte.isJSONSpace { end = index }
        }
        return nil
    }

    /// False for a place before the last edit's, where only an alias leads.
    private mutating func put(_ text: String, at range: Range<Int>) -> Bool {
        guard range.lowerBound >= edits.last?.range.upperBound ?? 0 else { return false }
        edits.append((range, Array(text.utf8)))
        return true
    }

    private func column(of offset: Int) -> Int {
        offset - (bytes[..<offset].lastIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? 0)
    }

    private func nextLine(after offset: Int) -> Int {
        bytes[offset...].firstIndex(of: UInt8(ascii: "\n")).map { $0 + 1 } ?? bytes.count
    }
}

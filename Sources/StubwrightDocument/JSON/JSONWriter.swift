/// Writes JSON piece by piece. Key order and each number's spelling are kept.
package struct JSONWriter {
    package private(set) var bytes: [UInt8] = []
    private let indent: Int?
    private var closers: [UInt8] = []
    private var isFirstChild: Bool = true
    private var followsKey: Bool = false

    /// With no `indent`, everything goes on one line with no spaces.
    package init(indent: Int? = nil) {
        self.indent = indent
    }

    package var text: String { String(decoding: bytes, as: UTF8.self) }

    /// Opens an array or an object.
    package mutating func begin(_ kind: Kind) {
        raw(kind == .object ? "{".utf8 : "[".utf8)
        closers.append(UInt8(ascii: kind == .object ? "}" : "]"))
        isFirstChild = true
    }

    package mutating func end() {
        let closer: UInt8 = closers.removeLast()
        if !isFirstChild { breakLine() }
        bytes.append(closer)
        isFirstChild = false
    }

    package mutating func key(_ name: UnsafeBytes) {
        string(name)
        bytes += indent == nil ? ":".utf8 : ": ".utf8
        followsKey = true
    }

    package mutating func key(_ name: String) { name.withUTF8Bytes { key($0) } }

    package mutating func write(_ value: JSON) {
        var pending: [(key: String?, value: JSON)?] = [(nil, value)]
        while let step = pending.popLast() {
            guard let step else {
                end()
                continue
            }
            if let name = step.key { key(name) }
            switch step.value {
            case .null: raw("null".utf8)
            case .boolean(let flag): raw(flag ? "true".utf8 : "false".utf8)
            case .number(let text): raw(text.utf8)
            case .string(let text): text.withUTF8Bytes { string($0) }
            case .array(let items):
                begin(.array)
                pending += [nil] + items.reversed().map { (nil, $0) }
            case .object(let members):
                begin(.object)
                pending += [nil] + members.reversed().map { ($0.key, $0.value) }
            }
        }
    }

    package mutating func write(_ node: Node) {
        var ends: [Cursor] = []
        var cursor: Cursor = node.cursor
        repeat {
            switch cursor.kind {
            case .null: raw("null".utf8)
            case .boolean: raw(cursor.isTrue ? "true".utf8 : "false".utf8)
            case .number: raw(cursor.text)
            case .string where !ends.isEmpty && !followsKey && closers.last == UInt8(ascii: "}"): key(cursor.text)
            case .string: string(cursor.text)
            case .array, .object:
                begin(cursor.kind)
                ends.append(cursor.end)
            }
            cursor = cursor.successor
            while ends.last == cursor {
                ends.removeLast()
                end()
            }
        } while !ends.isEmpty
        withExtendedLifetime(node) {}
    }

    private mutating func raw(_ text: some Sequence<UInt8>) {
        if !followsKey, !closers.isEmpty {
            if !isFirstChild { bytes.append(UInt8(ascii: ",")) }
            breakLine()
        }
        followsKey = false
        isFirstChild = false
        bytes += text
    }

    private mutating func breakLine() {
        guard let indent else { return }
        bytes.append(0x0A)
        bytes += repeatElement(0x20, count: indent * closers.count)
    }

    private mutating func string(_ text: UnsafeBytes) {
        raw(CollectionOfOne(0x22))
        var index = 0
        while index < text.count {
            let byte: UInt8 = text[index]
            switch byte {
            case "\"", "\\": bytes += [0x5C, byte]
            case "\n": bytes += "\\n".utf8
            case "\r": bytes += "\\r".utf8
            case "\t": bytes += "\\t".utf8
            case 0..<0x20, 0x7F: escape(Int(byte))
            case 0xED where index + 2 < text.count && text[index + 1] > 0x9F:
                escape(0xD000 | Int(text[index + 1] & 0x3F) << 6 | Int(text[index + 2] & 0x3F))
                index += 2
            default: bytes.append(byte)
            }
            index += 1
        }
        bytes.append(0x22)
    }

    private mutating func escape(_ unit: Int) {
        bytes += "\\u".utf8
        bytes += String(0x10000 + unit, radix: 16).utf8.dropFirst()
    }
}

extension Node {
    /// On one line, or with `indent` spaces for each level. There is no final line break.
    package func json(indent: Int? = nil) -> String {
        var writer = JSONWriter(indent: indent)
        writer.write(self)
        return writer.text
    }
}

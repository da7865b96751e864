/// A value that can be built and edited, for what the tool writes. Validation works on `Document` instead.
package indirect enum JSON: Hashable, Sendable {
    case null
    case boolean(Bool)
    /// In JSON's spelling, so that no digit is lost.
    case number(String)
    case string(String)
    case array([JSON])
    /// In order.
    case object([Member])

    package struct Member: Hashable, Sendable {
        package var key: String
        package var value: JSON

        package init(_ key: String, _ value: JSON) {
            self.key = key
            self.value = value
        }
    }

    package init(_ integer: Int) { self = .number(String(integer)) }

    package init(_ node: Node) {
        self = DeepStack.run(over: node) { JSON(node.cursor) }
    }

    private init(_ cursor: Cursor) {
        switch cursor.kind {
        case .null: self = .null
        case .boolean: self = .boolean(cursor.isTrue)
        case .number: self = .number(cursor.text.string)
        case .string: self = .string(cursor.text.string)
        case .array: self = .array(cursor.items.map { JSON($0) })
        case .object: self = .object(cursor.keys.map { Member($0.text.string, JSON($0.successor)) })
        }
    }

    /// Empty unless this is an object.
    package var members: [Member] { if case .object(let members) = self { members } else { [] } }

    /// A member by its exact key. Setting a new one appends it, and setting nil removes it.
    package subscript(key: String) -> JSON? {
        get { members.first { $0.key.utf8.elementsEqual(key.utf8) }?.value }
        set {
            guard case .object(var members) = self else { return }
            self = .null
            let index: Int = members.firstIndex { $0.key.utf8.elementsEqual(key.utf8) } ?? members.count
            members.replaceSubrange(
                index..<min(index + 1, members.count), with: newValue.map { [Member(key, $0)] } ?? [])
            self = .object(members)
        }
    }

    /// On one line, or with `indent` spaces for each level. There is no final line break.
    package func text(indent: Int? = nil) -> String {
        var writer = JSONWriter(indent: indent)
        writer.write(self)
        return writer.text
    }

    package func document(path: String = "") throws(Finding) -> Document {
        try Document.parse(json: text(), path: path)
    }
}

extension JSON: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral, ExpressibleByBooleanLiteral,
    ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    package init(stringLiteral value: String) { self = .string(value) }
    package init(integerLiteral value: Int) { self.init(value) }
    package init(booleanLiteral value: Bool) { self = .boolean(value) }
    package init(arrayLiteral elements: JSON...) { self = .array(elements) }
    package init(dictionaryLiteral elements: (String, JSON)...) { self = .object(elements.map { Member($0, $1) }) }
}

import StubwrightDocument
import StubwrightHTTP

/// Finds the values that names make secret in XML, HTML and property lists, well formed or not.
struct MarkupReader {
    private struct Element {
        let name: Slice<UnsafeBytes>
        let naming: Naming
        /// For the element's own text, which an attribute such as `name="password"` may make secret.
        let content: Naming
        /// What the last child named, if it was a label such as a property list's `<key>password</key>`.
        var label: Naming?
        /// The text of a first child such as `<value>`, whose label may follow it.
        var unlabelled: NamedValue?
        var children: Int = 0

    }

    /// How many open elements a closing tag may pass over, since HTML leaves some open.
    private static let mostUnclosed: Int = 32

    private let text: UnsafeBytes
    private let names: NameTable
    private var open: [Element]
    /// What the headings of the HTML table at hand say of their columns.
    private var columns: [Int: Naming] = [:]
    private var found: [NamedValue] = []

    static func values(in text: UnsafeBytes, names: NameTable) -> [NamedValue] {
        var reader = MarkupReader(
            text: text, names: names, open: [Element(name: text[..<0], naming: Naming(), content: Naming())])
        var index = 0
        while let start = text.firstOffset(of: UInt8(ascii: "<"), in: index..<text.count) {
            reader.addText(index..<start, escaping: .xml)
            index = reader.readTag(at: start)
        }
        return reader.found
    }

    private init(text: UnsafeBytes, names: NameTable, open: [Element]) {
        self.text = text
        self.names = names
        self.open = open
    }

    private mutating func addText(_ written: Range<Int>, escaping: Escaping) {
        let range: Range<Int> = text.trimming(written)
        guard !range.isEmpty, open.count > 1, let element = open.last else { return }
        if !element.content.isPlain {
            found.append(NamedValue(range: range, naming: element.content, escaping: escaping))
        }
        let parent: Int = open.count - 2
        if element.name.isOne(of: "key"), open[parent].name.isOne(of: "dict") {
            open[parent].label = open[parent].naming.child(names[text[range]])
            return
        }
        if names[element.name].role == .value, open[parent].children == 1 {
            open[parent].unlabelled = NamedValue(range: range, naming: Naming(), escaping: escaping)
        }
        let isHTML: Bool = element.name.isOne(of: "dt", "th", "td", "label")
        guard isHTML || names[element.name].role == .label else { return }
        let label: Naming? = names.naming(labelled: text[range], under: open[parent].naming)
        if let label, !isHTML, open[parent].children == 2, let earlier = open[parent].unlabelled {
            found.append(NamedValue(range: earlier.range, naming: label, escaping: earlier.escaping))
        }
        open[parent].label = isHTML ? label?.weakened : label
        if element.name.isOne(of: "th") {
            columns[open[parent].children] = open[parent].children > 1 ? label : label?.weakened
        }
    }

    /// Returns the offset after the tag.
    private mutating func readTag(at start: Int) -> Int {
        if text[start...].starts(with: "<![CDATA[".utf8) {
            let end: Int = (start + 9..<text.count).first { text[$0...].starts(with: "]]>".utf8) } ?? text.count
            addText(start + 9..<end, escaping: .verbatim)
            return min(end + 3, text.count)
        }
        let closes: Bool = text[start...].starts(with: "</".utf8)
        let name: Slice<UnsafeBytes> = text[(start + (closes ? 2 : 1))...].prefix(while: Self.isNamePart)
        guard name.first?.isASCIILetter ?? false else { return start + 1 }
        let (attributes, end) = attributes(from: name.endIndex)
        if closes {
            let match: Int? = open.indices.suffix(Self.mostUnclosed).last { open[$0].name.elementsEqual(name) }
            if let match { open.removeSubrange(match...) }
            return end
        }
        let own: Naming = names.naming(ofPath: name, under: open[open.count - 1].naming)
        let element: Element = element(name, own, attributes)
        for (key, value) in attributes where !text[key].starts(with: "xmlns".utf8) {
            let naming: Naming =
                names[text[key]].role == .value && !element.content.isPlain
                ? element.content
                : names.naming(ofPath: text[key], under: name.isOne(of: "dict", "string") ? Naming() : own)
            if !naming.isPlain { found.append(NamedValue(range: value, naming: naming, escaping: .xml)) }
        }
        if !name.isOne(of: "input", "meta", "br"), !text[..<end].suffix(2).elementsEqual("/>".utf8) {
            open.append(element)
        }
        return end
    }

    /// `own` is what the element's name and its parents' say.
    private mutating func element(
        _ name: Slice<UnsafeBytes>, _ own: Naming, _ attributes: [(key: Range<Int>, value: Range<Int>)]
    ) -> Element {
        if name.isOne(of: "table") { columns = [:] }

        open[open.count - 1].children += 1
        let parent: Element = open[open.count - 1]
        open[open.count - 1].label = nil
        guard !name.isOne(of: "key") || !parent.name.isOne(of: "dict") else {
            return Element(name: name, naming: Naming(), content: Naming())
        }
        // These only say what type a value has, or how it looks.
        let isWrapper: Bool = name.isOne(of: "string", "integer", "array", "dict", "code", "span", "b", "strong")
        let column: Naming? = name.isOne(of: "td") ? columns[parent.children] : nil
        let naming: Naming = parent.label ?? column ?? (isWrapper ? parent.content : own)
        let hasValue: Bool = attributes.contains { names[text[$0.key]].role == .value }
        var content: Naming = naming
        for (key, value) in attributes where names[text[key]].role == .label {
            guard var label = names.naming(labelled: text[value], under: naming) else { continue }
            // `<div id="password">` may only hold the field's caption.
            if !hasValue, text[key].isOne(of: "id"), !name.isOne(of: "textarea") { label = label.weakened }
            if label.isMarked || label.suspicion > content.suspicion { content = label }
        }
        return Element(name: name, naming: naming, content: content)
    }

    private func attributes(from start: Int) -> (list: [(key: Range<Int>, value: Range<Int>)], end: Int) {
        var list: [(key: Range<Int>, value: Range<Int>)] = []
        var index: Int = start
        while index < text.count, text[index] != "<" {
            if text[index] == ">" { return (list, index + 1) }
            let key: Slice<UnsafeBytes> = text[index...].prefix(while: Self.isNamePart)
            let sign: Int = text[key.endIndex...].prefix(while: \.isJSONSpace).endIndex
            guard !key.isEmpty, text[sign...].starts(with: "=".utf8) else {
                index = max(sign, index + 1)
                continue
            }
            let rest: Slice<UnsafeBytes> = text[(sign + 1)...].drop(while: \.isJSONSpace)
            let quote: UInt8? = rest.first.flatMap { $0 == "\"" || $0 == "'" ? $0 : nil }
            let value: Slice<UnsafeBytes> =
                quote == nil ? rest.prefix { !$0.isJSONSpace && $0 != ">" } : rest.dropFirst().prefix { $0 != quote }
            list.append((key.indices, value.indices))
            index = min(text.count, value.endIndex + (quote == nil ? 0 : 1))
        }
        return (list, index)
    }

    private static func isNamePart(_ byte: UInt8) -> Bool { byte.isASCIIAlphanumeric || byte.isAny(of: "_-.:") }
}

extension Slice<UnsafeBytes> {
    /// In any letter case, as HTML has its names.
    fileprivate func isOne(of names: StaticString...) -> Bool {
        names.contains {
            $0.utf8CodeUnitCount == count
                && lazy.map(\.lowercasedASCII).elementsEqual(UnsafeBytes(start: $0.utf8Start, count: count))
        }
    }
}

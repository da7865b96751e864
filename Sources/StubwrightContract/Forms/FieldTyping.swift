import StubwrightDocument
import StubwrightSchema

/// Turns a tree of text into a document, with the types that a schema asks for. Text that has none of them stays a
/// string, so that the validator reports it like any other wrong type.
struct FieldTyping {
    let builder: DocumentBuilder
    private let source: Source
    private let interpretation: Interpretation

    init(source: Source, interpretation: Interpretation) {
        builder = DocumentBuilder(source: source)
        self.source = source
        self.interpretation = interpretation
    }

    func write(_ tree: FieldTree, as outline: SchemaOutline) throws(Finding) {
        if tree.isObject || !tree.members.isEmpty {
            if tree.items != nil || !tree.leaves.isEmpty {
                let offset: Int = tree.leaves.first?.slice.offset ?? tree.items?.first?.offset ?? tree.offset
                throw Finding(
                    .syntax, "this name is given both with nested keys and without",
                    at: source.location(at: offset))
            }
            if let items = numberedItems(of: tree, as: outline) {
                return try write(items, at: tree.offset, as: outline.item(at:))
            }
            try builder.begin(.object, at: tree.offset)
            for member in tree.members {
                builder.string(member.name, at: member.offset)
                try write(member.tree, as: outline.property(member.name))
            }
            builder.end()
        } else if tree.items == nil, tree.leaves.count == 1 {
            try write(tree.leaves[0], as: outline, mayWrap: true)
        } else {
            let repeated: [FieldTree] = tree.leaves.map { FieldTree($0.slice, escaping: $0.escaping, form: $0.form) }
            try write(
                (repeated + (tree.items ?? [])).sorted { $0.offset < $1.offset }, at: tree.offset, as: outline.item(at:)
            )
        }
    }

    /// The members of `a[0]=…&a[1]=…` in order of their numbers, where a list is meant. Gaps close up.
    private func numberedItems(of tree: FieldTree, as outline: SchemaOutline) -> [FieldTree]? {
        let numbered: [(Int, FieldTree)] = tree.members.compactMap { member in
            member.name.utf8.allSatisfy(\.isASCIIDigit) ? Int(member.name).map { ($0, member.tree) } : nil
        }
        guard !tree.isObject, numbered.count == tree.members.count,
            outline.expects(.array) || !outline.expects(.object),
            !interpretation.chooses(second: outline.expects(.object) || outline.isOpen)
        else { return nil }
        return numbered.sorted { $0.0 < $1.0 }.map(\.1)
    }

    func write(_ items: [FieldTree], at offset: Int, as outline: (Int) -> SchemaOutline) throws(Finding) {
        try builder.begin(.array, at: offset)
        for (index, item) in items.enumerated() { try write(item, as: outline(index)) }
        builder.end()
    }

    private func write(_ leaf: FieldTree.Leaf, as outline: SchemaOutline, mayWrap: Bool) throws(Finding) {
        let bytes: [UInt8] = leaf.slice.decoded(leaf.escaping)
        let offset: Int = leaf.slice.offset
        let isText: Bool = outline.expects(.string)
        let opener: UInt8? = bytes.first { !$0.isJSONSpace }
        let isList: Bool = opener == UInt8(ascii: "[")
        let wraps: Bool = mayWrap && outline.expects(.array)
        let isSaidJSON: Bool = leaf.form == .json && (!wraps || isList || outline.expects(.object))
        // An object in a form is JSON unless the contract says otherwise.
        let isObject: Bool = opener == UInt8(ascii: "{") && outline.expects(.object)
        if isSaidJSON || isObject || isList && wraps && outline.item(at: 0).expectsContainer {
            if !isText { return try copy(try json(bytes, in: leaf), from: leaf) }
            if let value = try? json(bytes, in: leaf), !interpretation.chooses(second: true) {
                return try copy(value, from: leaf)
            }
        }
        if leaf.form != .file, try writeScalar(bytes, at: offset, as: outline) { return }
        if wraps, !isText || interpretation.chooses(second: true) {
            try builder.begin(.array, at: offset)
            // `a=` is how an empty list is sent, or a list of one empty string.
            if !bytes.isEmpty || leaf.form == .file || interpretation.chooses(second: true) {
                try write(leaf, as: outline.item(at: 0), mayWrap: false)
            }
            return builder.end()
        }
        if bytes.isEmpty, leaf.form == .text, !isText, outline.expects(.object) {
            try builder.begin(.object, at: offset)
            return builder.end()
        }
        if leaf.escaping == .verbatim, outline.isSecret,
            let encoded = try outline.schemas.encryptedDeclaration()?.text(ofRaw: bytes)
        {
            return builder.string(encoded, at: offset)
        }
        // Bytes that are no text count one each towards a length, as OpenAPI has it for binary content.
        let text: [UInt8] = bytes.isUTF8 ? bytes : Array(String(repeating: "?", count: bytes.count).utf8)
        text.withUnsafeBufferPointer { builder.string($0, at: offset) }
    }

    /// False where the text is not to be read as a number, a boolean or null.
    private func writeScalar(_ bytes: [UInt8], at offset: Int, as outline: SchemaOutline) throws(Finding) -> Bool {
        func wants(_ kind: Kind) -> Bool {
            outline.expects(kind) && !interpretation.chooses(second: outline.expects(.string))
        }
        let text = String(decoding: bytes, as: UTF8.self)
        if let digits = Self.number(in: bytes), digits == text || !outline.expects(.string), wants(.number) {
            try builder.number(digits, at: offset)
        } else if text == "true" || text == "false", wants(.boolean) {
            builder.boolean(text == "true", at: offset)
        } else if text.isEmpty || text == "null", outline.expects(.null),
            !outline.expects(.string) || interpretation.chooses(second: true)
        {
            builder.null(at: offset)
        } else {
            return false
        }
        return true
    }

    /// The text in JSON's grammar, if it is a number. Leading zeros are dropped, as servers drop them from `month=07`.
    private static func number(in bytes: [UInt8]) -> String? {
        var rest: ArraySlice<UInt8> = bytes[...]
        func take(_ characters: String) -> Bool {
            guard let next = rest.first, characters.utf8.contains(next) else { return false }
            rest.removeFirst()
            return true
        }
        func takeDigits() -> Bool {
            defer { rest = rest.drop(while: \.isASCIIDigit) }
            return rest.first?.isASCIIDigit == true
        }
        let sign: String = take("-") ? "-" : ""
        while rest.first == UInt8(ascii: "0"), rest.dropFirst().first?.isASCIIDigit == true { rest.removeFirst() }
        let digits: ArraySlice<UInt8> = rest
        guard takeDigits(), !take(".") || takeDigits() else { return nil }
        if take("eE") {
            _ = take("+-")
            guard takeDigits() else { return nil }
        }
        return rest.isEmpty ? sign + String(decoding: digits, as: UTF8.self) : nil
    }

    private func json(_ bytes: [UInt8], in leaf: FieldTree.Leaf) throws(Finding) -> Document {
        var fault: Finding
        do {
            let document = try Document.parse(json: Source(path: source.path, bytes: bytes))
            guard let repeated = document.duplicateKeyFindings.first else { return document }
            fault = repeated
        } catch {
            fault = error
        }
        fault.location = source.location(at: offset(of: fault.location?.offset ?? 0, in: leaf, count: bytes.count))
        fault.pointer = nil
        fault.notes = []
        throw fault
    }

    /// Exact where the text has no escapes. Otherwise, the start of the field.
    private func offset(of inner: Int, in leaf: FieldTree.Leaf, count: Int) -> Int {
        leaf.slice.offset + (count == leaf.slice.range.count ? inner : 0)
    }

    /// Adds a field's JSON value by value, so that each is located in the message and not in a copy of the field.
    private func copy(_ document: Document, from leaf: FieldTree.Leaf) throws(Finding) {
        let count: Int = document.source.bytes.count

        var ends: [Int] = []
        for index in 0..<document.size {
            let node: Node = document.node(at: index)
            let offset: Int = offset(of: node.location.offset, in: leaf, count: count)
            switch node.kind {
            case .null: builder.null(at: offset)
            case .boolean: builder.boolean(node.cursor.isTrue, at: offset)
            case .number: try builder.number(node.cursor.text, at: offset)
            case .string: builder.string(node.cursor.text, at: offset)
            case .array, .object:
                try builder.begin(node.kind, at: offset)
                ends.append(index + node.cursor.span)
            }
            while ends.last == index + 1 {
                ends.removeLast()
                builder.end()
            }
        }
    }
}

extension SchemaOutline {
    private static let hints: [Kind: (types: [String], keywords: [String])] = [
        .object: (["object"], ["properties", "additionalProperties"]),
        .array: (["array"], ["items", "prefixItems"]),
        .string: (["string"], ["pattern", "minLength", "maxLength", "format"]),
        .number: (
            ["number", "integer"], ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]
        ),
        .boolean: (["boolean"], []),
    ]

    /// Whether nothing is said about the type.
    var isOpen: Bool { !Self.hints.keys.contains(where: expects) }

    var expectsContainer: Bool { expects(.object) || expects(.array) }

    /// Whether the schema asks for this kind of value. Many leave `type` out and let their other keywords tell, and
    /// text that is read as another kind would slip past those keywords.
    func expects(_ kind: Kind) -> Bool {
        guard types == .any else { return !types.isDisjoint(with: kind == .number ? .number : TypeSet(kind)) }
        guard let (names, keywords) = Self.hints[kind] else { return false }
        return schemas.map(\.node).contains { node in
            node["type"]?.string.map(names.contains) ?? keywords.contains { node[$0] != nil }
        }
    }
}

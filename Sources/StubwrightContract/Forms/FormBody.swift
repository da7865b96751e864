import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Reads the fields of a form into the value that its schema describes, located in the body.
struct FormBody {
    let outline: SchemaOutline
    /// What holds `encoding`: a media type, or an entry that describes a multipart part.
    let layout: Node?
    private let schema: Node?
    private let validator: Validator
    /// The exploded objects, whose members are fields by themselves.
    private var spread: [String] = []

    init(schema: Node?, layout: Node?, validator: Validator, outline: SchemaOutline? = nil) {
        self.outline = outline ?? validator.outline(at: schema)
        self.layout = layout
        self.schema = schema
        self.validator = validator
        spread = (encoding?.members ?? []).map(\.name).filter {
            serialization(of: $0)?.spreads(self.outline.property($0)) == true
        }
    }

    var encoding: Node? { layout?["encoding"] }

    func document(urlEncoded source: Source, direction: Direction) throws(Finding) -> Document {
        // Editors end a fixture with a line break, which a form itself would have escaped.
        let text: SourceSlice = SourceSlice(source).trimmed
        if text.first == UInt8(ascii: "{") || text.first == UInt8(ascii: "[") {
            throw Finding(
                .syntax, "the body is JSON, but its media type says that it is form-encoded", at: text.location)
        }
        let pairs: [NamedSlice] = NamedSlice.form(text)

        return try Interpretation.best { interpretation throws(Finding) in
            let typing = FieldTyping(source: source, interpretation: interpretation)
            try typing.write(try tree(of: pairs, at: text.offset, interpretation: interpretation), as: outline)
            return typing.builder.finish()
        } isSound: {
            validator.accepts($0.root, under: schema, direction: direction)
        }
    }

    /// How a field is laid out, where the contract says: in `encoding`, or in Swagger 2.0 with `collectionFormat`.
    private func serialization(of name: String) -> Serialization? {
        if let entry = encoding?[name], Serialization.isStated(in: entry) {
            return Serialization(entry, usual: .form)
        }
        guard let field = schema?["properties"]?[name], field["in"]?.string == "formData",
            field["type"]?.string == "array", field["items"]?["type"]?.string != "file"
        else { return nil }
        return Serialization(swagger: field, isNamed: true)
    }

    static func contentTypes(in entry: Node?) -> [MediaType] {
        (entry?["contentType"]?.string?.split(atEach: ",") ?? []).map { MediaType($0.trimmed) }
    }

    /// The property that a field belongs to: the one of its name, the one before its brackets or dots, or an exploded
    /// object that has a member of its name.
    func property(for name: String) -> String {
        if name.withUTF8Bytes(outline.declares) { return name }
        let stem: String = FieldTree.keys(in: name, of: outline)[0]
        if stem.withUTF8Bytes(outline.declares) { return stem }
        return spread.first {
            FieldTree.keys(in: name, of: outline.property($0))[0].withUTF8Bytes(outline.property($0).declares)
        }
            ?? spread.first { outline.property($0).declaredKeys.isEmpty } ?? stem
    }

    func tree(of pairs: [NamedSlice], at offset: Int, interpretation: Interpretation) throws(Finding) -> FieldTree {
        let root = FieldTree(at: offset)
        root.isObject = true
        for pair in pairs {
            let isJSON: Bool = Self.contentTypes(in: encoding?[pair.name]).contains(where: \.isJSON)
            try add(pair, as: isJSON ? .json : .text, escaping: .form, to: root, interpretation: interpretation)
        }
        return root
    }

    func add(
        _ pair: NamedSlice, as form: FieldTree.Leaf.Form, escaping: Escaping, to root: FieldTree,
        interpretation: Interpretation
    )
        throws(Finding)
    {
        let name: String = property(for: pair.name)
        let field: FieldTree = root.member(name, key: pair.key.offset, value: pair.value.offset)
        if form == .text, let serialization = serialization(of: name) {
            let reader = StyleReader(
                name: name, serialization: serialization, escaping: escaping, outline: outline.property(name),
                interpretation: interpretation)
            return try reader.add(pair, to: field)
        }
        let keys: [String] =
            pair.name == name
            ? []
            : FieldTree.keys(in: pair.name, after: name, of: outline.property(name))
                ?? FieldTree.keys(in: pair.name, of: outline.property(name))
        try field.descendant(keys, for: pair).leaves
            .append(FieldTree.Leaf(slice: pair.value, escaping: escaping, form: form))
    }
}

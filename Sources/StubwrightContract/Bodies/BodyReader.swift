import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Reads one body as its media type says, and holds it to its schema.
struct BodyReader {
    let body: Body
    let content: MediaContent
    let direction: Direction
    let validator: Validator
    let checker: ContractChecker

    /// The body's own word counts, because the declared type may be a wildcard.
    var mediaType: MediaType { body.mediaType ?? (content.mediaType.isWildcard ? .json : content.mediaType) }

    func findings() -> [Finding] {
        do {
            return try read()
        } catch {
            if let schema = content.schema ?? content.itemSchema {
                validator.hideUnparsed(error, describedBy: schema)
            }
            return [error]
        }
    }

    private func read() throws(Finding) -> [Finding] {
        if let findings = try encryptedBodyFindings() { return findings }
        let type: MediaType = mediaType
        if type.isJSON, content.mediaType.isJSON || !isOpaque { return validate(try Document.parse(json: body.source)) }
        if type.isJSONSequence { return validateSequence(try Document.parse(jsonSequence: body.source)) }
        if type.isMultipart, content.itemSchema != nil { return try validateMultipart() }
        guard let schema = content.schema else { return content.itemSchema == nil ? [] : [unchecked] }
        guard !isOpaque else { return [] }
        if type.isYAML, let readYAML = checker.readYAML {
            return validate(try readYAML(body.source).get())
        }
        let types: TypeSet = validator.outline(at: schema).types
        if type.isForm, types != .string { return try validateForm() }
        if type.isMultipart, types != .string { return try validateMultipart() }
        if types.contains(.string) { return validate(try textDocument()) }
        // Servers do send JSON, or a bare number, as plain text.
        if type.essence == "text/plain" || type.essence == "text/html" {
            if let json = try? Document.parse(json: body.source) { return validate(json) }
            return validate(try textDocument())
        }
        return [unchecked]
    }

    /// Whether the schema says only that there are bytes.
    private var isOpaque: Bool {
        guard let schema = content.schema else { return false }
        return validator.schema(at: schema).conjuncts.map(\.node).contains {
            $0["format"]?.string == "binary" || $0["type"]?.string == "file"
        }
    }

    var unchecked: Finding {
        Finding(
            .uncheckedBody, "a body of type \(mediaType.essence) cannot be checked against a schema",
            at: Location(path: body.source.path),
            pointer: "", notes: [Note("its schema is here", at: (content.schema ?? content.node).keyLocation)])
    }

    func validate(_ document: Document) -> [Finding] {
        validator.validate(document, against: content.schema, direction: direction, subject: "the body")
    }

    /// Before OpenAPI 3.2 gave it `itemSchema`, contracts put an item's schema under `schema`.
    func validateSequence(_ document: Document) -> [Finding] {
        let whole: Node? = content.schema.flatMap { schema in
            let types: TypeSet = validator.outline(at: schema).types
            return (content.itemSchema == nil ? types == .array : types.contains(.array)) ? schema : nil
        }
        let each: Node? =
            content.itemSchema
            ?? content.schema.flatMap { whole == nil && validator.outline(at: $0).types != .string ? $0 : nil }
        var findings: [Finding] = validator.validate(
            document, against: whole, direction: direction, subject: "the body")
        for (index, item) in document.root.items.enumerated() {
            findings +=
                each.map { validator.validate(item, against: $0, direction: direction, subject: "item \(index)") } ?? []
        }
        if !findings.isEmpty { hideSecrets(inItemsOf: document.root, describedBy: each) }
        return findings
    }

    func hideSecrets(inItemsOf list: Node, describedBy schema: Node?) {
        guard let schema else { return }
        for item in list.items { validator.hideSecrets(in: item, describedBy: schema) }
    }

    /// The whole body as one string, without the line break that editors put at the end of a file.
    func textDocument() throws(Finding) -> Document {
        textDocument(of: mediaType.type == "text" ? try body.source.decoded() : body.source)
    }

    func textDocument(of source: Source) -> Document {
        var text: Slice<UnsafeBytes> = source.bytes[...]
        if text.last == 0x0A { text = text.dropLast(text.dropLast().last == 0x0D ? 2 : 1) }
        let builder = DocumentBuilder(source: source)
        builder.string(UnsafeBytes(rebasing: text), at: 0)
        return builder.finish()
    }
}

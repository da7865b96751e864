import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Reads one body as its media type and its schema say.
struct PayloadReader {
    let body: Body
    let content: MediaContent
    let direction: Direction
    let validator: Validator
    let checker: ContractChecker

    /// The body's own word counts, because the declared type may be a wildcard.
    var mediaType: MediaType { body.mediaType ?? (content.mediaType.isWildcard ? .json : content.mediaType) }

    func payload() -> Payload {
        var payload = Payload(textOf: body, as: mediaType)
        payload.schema = content.schema
        guard payload.faults.isEmpty else { return payload }
        do {
            if try !readEncrypted(&payload) { try read(&payload) }
        } catch {
            payload.faults = [error]
        }
        return payload
    }

    private func read(_ payload: inout Payload) throws(Finding) {
        let source: Source = payload.source
        switch payload.format {
        case .json where content.mediaType.isJSON || !isOpaque:
            payload.document = try Document.parse(json: source)
        case .jsonSequence:
            payload.document = try Document.parse(jsonSequence: source)
            assignSchemas(ofSequence: &payload)
        case .eventStream: try readEvents(&payload)
        case .multipart where content.itemSchema != nil:
            try readMultipart(&payload)
            assignSchemas(ofSequence: &payload)
        case _ where content.schema == nil:
            if content.itemSchema != nil { payload.faults = [unchecked] }
        case _ where isOpaque: break
        case .yaml where checker.readYAML != nil:
            payload.document = try checker.readYAML?(source).get()
        case .form where types != .string:
            let form = FormBody(schema: content.schema, layout: content.node, validator: validator)
            payload.document = try form.document(urlEncoded: source, direction: direction)
        case .multipart where types != .string: try readMultipart(&payload)
        case _ where types.contains(.string): readAsString(source, into: &payload)
        // Servers do send JSON, or a bare number, as plain text.
        case .text where payload.mediaType.isGenericText:
            guard let json = try? Document.parse(json: source) else { return readAsString(source, into: &payload) }
            payload.format = .json
            payload.document = json
        default: payload.faults = [unchecked]
        }
    }

    private var types: TypeSet { validator.outline(at: content.schema).types }

    private var isOpaque: Bool { content.schema.map { validator.schema(at: $0).isOpaque } ?? false }

    private var unchecked: Finding {
        Finding(
            .uncheckedBody, "a body of type \(mediaType.essence) cannot be checked against a schema",
            at: Location(path: body.source.path),
            pointer: "", notes: [Note("its schema is here", at: (content.schema ?? content.node).keyLocation)])
    }

    private func readMultipart(_ payload: inout Payload) throws(Finding) {
        let outcome: MultipartBody.Outcome = try MultipartBody.read(by: self)
        payload.document = outcome.document
        payload.faults = outcome.findings
        payload.unreadParts = outcome.unreadParts
    }

    /// Before OpenAPI 3.2 gave it `itemSchema`, contracts put an item's schema under `schema`.
    private func assignSchemas(ofSequence payload: inout Payload) {
        let isWhole: Bool = content.itemSchema == nil ? types == .array : types.contains(.array)
        payload.schema = isWhole ? content.schema : nil
        payload.itemSchema = content.itemSchema ?? (isWhole || types == .string ? nil : content.schema)
    }

    /// The whole text as one string, without the line break that editors put at the end of a file.
    func readAsString(_ source: Source, into payload: inout Payload) {
        var text: Slice<UnsafeBytes> = source.bytes[...]
        if text.last == 0x0A { text = text.dropLast(text.dropLast().last == 0x0D ? 2 : 1) }
        let builder = DocumentBuilder(source: source)
        builder.string(UnsafeBytes(rebasing: text), at: 0)
        payload.document = builder.finish()
        if [.json, .yaml].contains(payload.format) { payload.format = .text }
    }
}

extension Schema {
    /// Whether the schema says only that there are bytes.
    package var isOpaque: Bool {
        conjuncts.map(\.node).contains { $0["format"]?.string == "binary" || $0["type"]?.string == "file" }
    }
}

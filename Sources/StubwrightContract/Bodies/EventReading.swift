import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// The events of a stream that bring a client data, as values that keep their places in the stream.
struct EventReading: Sendable {
    let stream: EventStream
    let schema: EventSchema
    /// A list with each event's data: its JSON, or else its text.
    let data: Document
    /// Why data is not JSON, by the event's place in that list.
    private let syntaxFaults: [Int: Finding]
    private let source: Source
    private let messages: ArraySlice<EventStream.Event>

    init(_ source: Source, schema declared: EventSchema, validator: Validator) throws(Finding) {
        self.source = source
        stream = EventStream(source.bytes)
        messages = stream.messages(in: source.bytes)
        var faults: [Int: Finding] = [:]
        let builder = DocumentBuilder(source: source)
        try builder.begin(.array, at: 0)
        for (index, event) in messages.enumerated() {
            switch Result<Document, Finding>(catching: { () throws(Finding) in try event.json(in: source) }) {
            case .success(let json): try builder.adopt(json, at: event.dataRange.lowerBound)
            case .failure(let fault):
                faults[index] = fault
                builder.text(of: event, in: source)
            }
        }
        data = builder.finish()
        syntaxFaults = faults
        var schema: EventSchema = declared
        schema.settle(by: data.root, hasNames: messages.contains { $0.name != nil }, validator: validator)
        self.schema = schema
    }

    var hasSyntaxFaults: Bool { !syntaxFaults.isEmpty }

    /// The list that the schemas apply to, and a fault for each event whose data must be JSON and is not.
    func values(by validator: Validator) throws(Finding) -> (document: Document, faults: [Finding]) {
        var faults: [Finding] = []
        var typesByName: [[UInt8]: TypeSet] = [:]
        let idTypes: TypeSet = schema.outline(by: validator).property("id").types
        let builder = DocumentBuilder(source: source)
        try builder.begin(.array, at: 0)
        for (index, (event, json)) in zip(messages, data.root.cursor.items).enumerated() {
            let name: [UInt8] = schema.describesFields ? Array(source.bytes[event.name?.value ?? 0..<0]) : []
            let types: TypeSet = typesByName[name] ?? name.withUnsafeBufferPointer { dataTypes(named: $0, validator) }
            typesByName[name] = types
            if schema.describesFields { try beginFields(of: event, idTypes: idTypes, in: builder) }
            let mayBeText: Bool = types.contains(.string)
            if syntaxFaults[index] == nil, !mayBeText || (types.subtracting(.null) != .string && types.admits(json)) {
                try builder.copy(data.node(json))
            } else {
                builder.text(of: event, in: source)
                if !mayBeText, let fault = fault(at: index) { faults.append(fault) }
            }
            if schema.describesFields { builder.end() }
        }
        return (builder.finish(), faults)
    }

    /// Runs a check of `values` in which `contentSchema` applies to each event's data.
    func check(_ values: Document, by validator: Validator, _ body: () -> [Finding]) -> [Finding] {
        var places: [Int: Int] = [:]
        for (index, event) in messages.enumerated() { places[event.dataRange.lowerBound] = index }
        let items: [Cursor] = Array(data.root.cursor.items)
        var wasRead = false
        validator.readContent = { string in
            guard string.document === values, !string.isKey, let index = places[string.location.offset],
                string.parent == values.root || (schema.describesFields && string.parent?.parent == values.root)
            else { return nil }
            wasRead = true
            return fault(at: index).map { .failure($0) } ?? .success(data.node(items[index]))
        }
        defer { validator.readContent = nil }
        // Text that should have been JSON has that one fault, and not a wrong type as well.
        let findings: [Finding] = body().filter { finding in
            guard finding.rule == .type, finding.location?.source === source,
                let index = finding.location.flatMap({ places[$0.offset] }), syntaxFaults[index] != nil
            else { return true }
            let name = UnsafeBytes(rebasing: source.bytes[messages[index].name?.value ?? 0..<0])
            return dataTypes(named: name, validator).contains(.string)
        }
        return (wasRead ? data : values).duplicateKeyFindings + findings
    }

    /// A final `[DONE]` is no data, but its name and its other fields are those of an event.
    func findingsOfEndEvent(by validator: Validator, direction: Direction?) -> [Finding] {
        guard schema.describesFields, let event = stream.endEvent(in: source.bytes) else { return [] }
        let places: [Int] = [event.name, event.id, event.retry].compactMap { $0?.value.lowerBound }
        let builder = DocumentBuilder(source: source)
        do {
            try beginFields(of: event, idTypes: schema.outline(by: validator).property("id").types, in: builder)
        } catch {
            return [error]
        }
        builder.text(of: event, in: source)
        builder.end()
        let fields: Node = builder.finish().root
        return schema.schemas(by: validator)
            .flatMap { validator.validate(fields, against: $0.node, direction: direction, subject: "the event") }
            .filter { $0.location?.source === source && places.contains($0.location?.offset ?? -1) }
    }

    /// The types that an event's data may have. Where it may be a string, its text will do as it is.
    private func dataTypes(named name: UnsafeBytes, _ validator: Validator) -> TypeSet {
        let outline: SchemaOutline = schema.dataOutline(ofEventNamed: name, by: validator)
        guard outline.types == .any else { return outline.types }
        if outline.schemas.contains(where: { !$0.keywords.properties.isEmpty }) { return .object }
        return schema.describesFields || outline.schemas.contains(where: \.holdsJSON) ? .string : .any
    }

    /// Opens the event as an object, and adds all but the value of its `data`.
    private func beginFields(of event: EventStream.Event, idTypes: TypeSet, in builder: DocumentBuilder)
        throws(Finding)
    {
        func bytes(_ range: Range<Int>) -> UnsafeBytes { UnsafeBytes(rebasing: source.bytes[range]) }
        try builder.begin(.object, at: event.range.lowerBound)
        for case let field? in [event.name, event.id, event.retry] {
            builder.string(bytes(field.name), at: field.name.lowerBound)
            let value: UnsafeBytes = bytes(field.value)
            let isCount: Bool = field.kind == .id && !idTypes.contains(.string) && !value.isEmpty
            if field.kind == .retry || (isCount && value.allSatisfy(\.isASCIIDigit)) {
                let zeros: Int = value.dropLast().prefix { $0 == "0" }.count
                try builder.number(UnsafeBytes(rebasing: value.dropFirst(zeros)), at: field.value.lowerBound)
            } else {
                builder.string(value, at: field.value.lowerBound)
            }
        }
        builder.string(bytes(event.data[0].name), at: event.data[0].name.lowerBound)
    }

    private func fault(at index: Int) -> Finding? {
        guard var fault = syntaxFaults[index] else { return nil }
        fault.pointer = "/\(index)"
        guard fault.rule == .syntax else { return fault }
        fault.cause = fault.message
        let isEmpty: Bool = messages[index].text(in: source.bytes).allSatisfy(\.isJSONSpace)
        fault.message = "the event's data must be JSON" + (isEmpty ? ", but is empty" : ": \(fault.message)")
        let lines: [EventStream.Field] = messages[index].data
        if lines.count > 1, lines.dropFirst().contains(where: { $0.value.lowerBound == fault.location?.offset }) {
            fault.notes.append(Note("if this line is another event, put a blank line before it"))
        }
        return fault
    }
}

extension DocumentBuilder {
    fileprivate func text(of event: EventStream.Event, in source: Source) {
        event.text(in: source.bytes).withUnsafeBufferPointer { string($0, at: event.dataRange.lowerBound) }
    }
}

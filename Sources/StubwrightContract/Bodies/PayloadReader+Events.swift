import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Bodies that are event streams.
extension PayloadReader {
    func readEvents(_ payload: inout Payload) throws(Finding) {
        let declared: EventSchema =
            EventSchema(content, version: checker.contract.version, validator: validator) ?? EventSchema()
        let reading = try EventReading(payload.source, schema: declared, validator: validator)
        let (document, faults): (Document, [Finding]) = try reading.values(by: validator)
        let event: SchemaOutline = reading.schema.outline(by: validator)
        let isText: Bool = event.types.subtracting(.null) == .string && !event.schemas.contains(where: \.holdsJSON)
        payload.events = reading
        payload.document = document
        payload.schema = reading.schema.list
        payload.itemSchema = isText && fitsAsOneString(payload.source) ? nil : reading.schema.each
        let needsEvents: Bool =
            (!isText || content.itemSchema != nil) && event.schemas.contains { $0.node.count > 0 }
        payload.faults = faults + reading.stream.lostParts(in: payload.source, needsEvents: needsEvents)
    }

    /// A string schema may be about the whole text or about each event's data, and either will do.
    private func fitsAsOneString(_ source: Source) -> Bool {
        guard content.itemSchema == nil else { return false }
        let text: String = source.text
        return [text, text.trimmed].contains { spelling in
            let builder = DocumentBuilder(source: source)
            builder.string(spelling, at: 0)
            return validator.accepts(builder.finish().root, under: content.schema, direction: direction)
        }
    }
}

extension Payload {
    /// What is wrong with an event stream from which a schema is to be inferred.
    package var faultsOfUndescribedEvents: [Finding] {
        guard faults.isEmpty else { return [] }
        let stream = EventStream(source.bytes)
        return stream.values(in: source).faults + stream.lostParts(in: source, needsEvents: true)
    }
}

extension EventStream {
    /// What was written as data, and that a client drops without a word. With `needsEvents`, a stream that has no event
    /// is reported too, since nothing in it was held to the schema.
    fileprivate func lostParts(in source: Source, needsEvents: Bool) -> [Finding] {
        let unknown: [Field] = otherLines.filter { $0.kind == .unknown }
        let hint = Note("each line of an event starts with \"data:\", \"event:\", \"id:\" or \"retry:\"")
        if needsEvents, events.isEmpty {
            guard let first = unknown.first else {
                return [
                    Finding(
                        .uncheckedBody, "the stream has no event with data, so nothing in it was checked",
                        at: Location(path: source.path), pointer: "")
                ]
            }
            let place: Location = source.location(at: first.name.lowerBound)
            return [Finding(.syntax, "this is not an event stream: it has no data line", at: place, notes: [hint])]
        }
        var findings: [Finding] = unknown.filter { $0.isSlip(in: source.bytes) }.map { line in
            let hasMark: Bool = source.bytes[line.name].starts(with: "\u{FEFF}".utf8)
            return Finding(
                .syntax, "a client ignores this line", at: source.location(at: line.name.lowerBound),
                severity: .warning,
                notes: [hasMark ? Note("it starts with a byte order mark, which only the first line may") : hint],
                cause: "ignored line")
        }
        guard let last = events.last, !last.isFinished else { return findings }
        var unfinished = Finding(
            .unfinishedEvent, "no blank line follows the last event, so a client would never get it",
            at: source.location(at: last.range.lowerBound))
        if isCutShort(in: source.bytes) {
            // Its data goes unchecked, so a baseline that accepts a missing blank line must not accept this.
            unfinished = unfinished.with(subject: "cut")
            unfinished.message = "the last event is cut short, so a client would never get it"
        }
        findings.append(unfinished)
        return findings
    }
}

extension EventStream.Field {
    /// A server may send fields of its own. Bare JSON is none, nor is a name that nearly spells a known one,
    /// or has an unseen character before it.
    fileprivate func isSlip(in bytes: UnsafeBytes) -> Bool {
        let start: Slice<UnsafeBytes> = bytes[name].drop { $0.isJSONSpace || $0 >= 0x80 }
        let word = String(decoding: start.prefix(8).prefix(while: \.isASCIILetter), as: UTF8.self)
        return start.first?.isAny(of: "{[\"<") == true
            || EventStream.fieldNames.contains {
                Spelling.distance(word.lowercased(), $0, limit: $0 == "id" ? 0 : 1) != nil
            }
    }
}

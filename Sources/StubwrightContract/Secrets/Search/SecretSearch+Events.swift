import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Searching an event stream: the data of each event, finished or not, and every other line.
extension SecretSearch {
    /// `own` is what describes the data where the stream was read by no schema.
    mutating func search(events payload: Payload, own: SchemaOutline?) -> BodySecrets {
        let source: Source = payload.source
        let stream: EventStream = payload.events?.stream ?? EventStream(source.bytes)
        var outline: SchemaOutline? = own
        if let validator, let schema = payload.events?.schema {
            outline = validator.outline(
                of: schema.dataOutline(by: validator).schemas + schema.contentSchemas(by: validator))
        }
        var found: BodySecrets = search(linesBesideData: stream, in: source, outline)
        var mayHoldMarked: Bool?
        for event in stream.events {
            let naming: Naming = naming(ofDataOf: event, in: source.bytes)
            var secrets: [Secret]
            if let json = try? event.json(in: source) {
                secrets = holders(in: json.root, outline, naming).flatMap(Self.placed)
                    .shifted(by: event.dataRange.lowerBound)
                if !json.duplicateKeys.isEmpty { found.obstacle = "it has the same key twice in one object" }
            } else {
                let text = Source(path: source.path, bytes: event.text(in: source.bytes))
                let isBroken: Bool = text.bytes.first { !$0.isJSONSpace }?.isAny(of: "{[") == true
                guard text.text != EventStream.endMark else { continue }
                if isBroken, mayHoldMarked == nil { mayHoldMarked = isMarked(outline) }
                if isBroken, mayHoldMarked == true || !isQuotable(unparsed: text, nil) {
                    found.obstacle = "an event's data is broken JSON, which may hold a secret"
                    found.isQuotable = false
                }
                secrets = self.secrets(inWhole: text, outline, naming)
                if !secrets.isEmpty {
                    let place: (Range<Int>) -> Range<Int> = event.placing()
                    secrets = secrets.map { $0.moved(place) }
                }
            }
            guard !secrets.isEmpty else { continue }
            // A message may quote the data whole, as a string.
            var whole = Secret(0..<0, in: source.bytes, .possible)
            whole.holder = event.dataRange.prefix(1)
            found.secrets += secrets + [whole]
        }
        return found
    }

    /// Lines that are no field may be the rest of some JSON, whose names stand lines away from their values.
    private mutating func search(linesBesideData stream: EventStream, in source: Source, _ outline: SchemaOutline?)
        -> BodySecrets
    {
        var found = BodySecrets()
        var strays: [Range<Int>] = []
        for line in stream.otherLines {
            guard line.kind != .unknown else {
                let range: Range<Int> = line.name.lowerBound..<line.value.upperBound
                if let last = strays.last, source.bytes[last.upperBound..<range.lowerBound].allSatisfy(\.isJSONSpace) {
                    strays[strays.count - 1] = last.lowerBound..<range.upperBound
                } else {
                    strays.append(range)
                }
                continue
            }
            var naming = Naming()
            naming.isMarked = line.kind != .comment && names[source.bytes[line.name]].isMarked
            found.secrets += secrets(inValue: UnsafeBytes(rebasing: source.bytes[line.value]), naming)
                .shifted(by: line.value.lowerBound)
        }
        for range in strays {
            found.secrets += secrets(inText: UnsafeBytes(rebasing: source.bytes[range]), outline: outline)
                .shifted(by: range.lowerBound)
        }
        let hasStructure: Bool = strays.contains { source.bytes[$0].contains { $0.isAny(of: "{}[]\"") } }
        if hasStructure, !isQuotable(unparsed: source, outline) {
            found.obstacle = "it has lines that are no part of an event, and may hold a secret"
            found.isQuotable = false
        }
        return found
    }

    /// What an event's name says of its data. Language models call each word a `token`, so that one name proves little.
    private func naming(ofDataOf event: EventStream.Event, in bytes: UnsafeBytes) -> Naming {
        guard let field = event.name, let label = names.naming(labelled: bytes[field.value]) else { return Naming() }
        return !label.isMarked && SecretName.folded(bytes[field.value]).elementsEqual("token".utf8)
            ? Naming(.ifRandom) : label
    }

    private mutating func secrets(inWhole text: Source, _ outline: SchemaOutline?, _ naming: Naming) -> [Secret] {
        let builder = DocumentBuilder(source: text)
        builder.string(text.bytes, at: 0)
        return holders(in: builder.finish().root, outline, naming).flatMap(\.secrets)
    }
}

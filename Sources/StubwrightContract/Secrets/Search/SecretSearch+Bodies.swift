import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// What a search made of one body.
struct BodySecrets {
    /// Placed in the payload's source.
    var secrets: [Secret] = []
    /// Why the body cannot be rid of its secrets, if it cannot.
    var obstacle: String?
    /// False where secrets cannot be told from the text around them.
    var isQuotable: Bool = true
}

/// Searching a body, as its format says.
extension SecretSearch {
    mutating func secrets(in payload: Payload, own: [Node]) -> BodySecrets {
        guard !payload.faults.contains(where: { $0.rule == .limit }) else {
            return BodySecrets(obstacle: "it is past a limit of what can be read", isQuotable: false)
        }
        let count: Int = names.markedCount
        let found: BodySecrets = search(payload, own: own)
        guard names.markedCount > count else { return found }
        // A name turned out to be secret on the way, and may have been passed already.
        members = [:]
        return search(payload, own: own)
    }

    private mutating func search(_ payload: Payload, own: [Node]) -> BodySecrets {
        let outline: SchemaOutline? = outline(of: payload.schema.map { [$0] } ?? own)
        if payload.format == .eventStream, payload.events != nil || payload.document == nil {
            return search(events: payload, own: self.outline(of: own))
        }
        let each: SchemaOutline? = payload.itemSchema.flatMap { self.outline(of: [$0]) }
        var found: BodySecrets
        if payload.format == .json || payload.format == .jsonSequence {
            found = search(json: payload, outline, each: each)
        } else {
            let holders: [Holder] = payload.document.map { self.holders(in: $0.root, outline, each: each) } ?? []
            found = search(payload, outline, holders: holders)
        }
        guard outline?.isSecret ?? false, payload.itemSchema == nil else { return found }
        found.isQuotable = found.isQuotable && payload.format == .json && payload.document != nil
        if (try? outline?.schemas.encryptedDeclaration()) != nil {
            let isCiphertext: Bool = payload.document?.root.kind == .string && found.secrets.redactable.isEmpty
            found.obstacle = isCiphertext ? nil : "the contract has it encrypted, but it is not"
        }
        return found
    }

    private func outline(of schemas: [Node]) -> SchemaOutline? {
        guard let validator, !schemas.isEmpty else { return nil }
        return validator.outline(of: schemas.map { validator.schema(at: $0) })
    }

    private mutating func holders(in root: Node, _ outline: SchemaOutline?, each: SchemaOutline?) -> [Holder] {
        each == nil ? holders(in: root, outline) : root.items.flatMap { holders(in: $0, each) }
    }

    private mutating func search(json payload: Payload, _ outline: SchemaOutline?, each: SchemaOutline?) -> BodySecrets
    {
        let source: Source = payload.source
        let document: Document? =
            payload.document
            ?? (try? payload.format == .json ? Document.parse(json: source) : Document.parse(jsonSequence: source))
        guard let document else {
            return BodySecrets(
                secrets: secrets(inText: source.bytes), obstacle: "it is not the JSON that it claims to be",
                isQuotable: isQuotable(unparsed: source, outline ?? each))
        }
        return BodySecrets(
            secrets: holders(in: document.root, outline, each: each).flatMap(Self.placed),
            obstacle: document.duplicateKeys.isEmpty ? nil : "it has the same key twice in one object")
    }

    /// In a body whose structure is lost, the name that makes a value secret may be lines away from it.
    func isQuotable(unparsed source: Source, _ outline: SchemaOutline?) -> Bool {
        var namesSecret = false
        var rest: Slice<UnsafeBytes> = source.bytes[...]
        while !namesSecret,
            case let word = rest.drop(while: { !$0.isASCIILetter }).prefix(while: AssignmentReader.isNamePart),
            !word.isEmpty
        {
            namesSecret = names[word].suspicion == .always || names[word].isMarked
            rest = rest[word.endIndex...]
        }
        return !isMarked(outline) && !namesSecret
    }

    /// Whether the contract marks any value under this outline as secret.
    func isMarked(_ outline: SchemaOutline?) -> Bool {
        outline?.schemas.contains { validator?.mayHoldSecrets($0.node) ?? false } ?? false
    }

    /// A body in any other format is searched as it is written. `holders` tell what its parsed value has.
    private mutating func search(_ payload: Payload, _ outline: SchemaOutline?, holders: [Holder]) -> BodySecrets {
        let text = SourceSlice(payload.source)
        for (node, secrets) in holders where !node.isKey && secrets[0].range == node.cursor.text.indices {
            described[Array(node.cursor.text)] = secrets[0]
        }
        defer { described = [:] }
        var found: BodySecrets = search(text, as: payload.format, payload.mediaType, Naming(), outline)
        if payload.document == nil, payload.faults.contains(where: { $0.rule == .syntax }), found.isQuotable {
            found.isQuotable = isQuotable(unparsed: payload.source, outline)
        }
        let covered = OffsetSet(found.secrets.map(\.holder))
        for (node, secrets) in holders {
            let start: Int = node.location.offset
            let whole: Range<Int> =
                node.index == 0 ? text.range : payload.format == .yaml ? node.written.whole : start..<start + 1
            var secret: Secret = secrets[0].moved { _ in whole }
            secret.spreading = secrets.flatMap(\.spreading)
            secret.certainty = .possible
            if payload.format != .yaml { secret.hidden = 0..<0 }
            found.secrets.append(secret)
            guard !covered.overlaps(whole), !secrets.redactable.isEmpty else { continue }
            found.obstacle = found.obstacle ?? "a secret in it cannot be told from the text around it"
            found.isQuotable = found.isQuotable && payload.format == .yaml
        }
        return found
    }

    private mutating func search(
        _ slice: SourceSlice, as format: BodyFormat, _ type: MediaType, _ naming: Naming, _ outline: SchemaOutline?,
        depth: Int = 0
    ) -> BodySecrets {
        let whole: UnsafeBytes = slice.source.bytes
        let range: Range<Int> = slice.trimmed.range
        let text = UnsafeBytes(rebasing: whole[range])
        if format == .multipart {
            let parts: [MultipartPart]? = depth < 8 ? try? MultipartPart.all(in: slice, of: type) : nil
            let found: BodySecrets = search(parts ?? [], under: naming, depth: depth)
            // A broken header may hide the name that makes its part secret.
            if let parts, parts.allSatisfy({ (try? $0.requireSoundHeaders()) != nil }) { return found }
            return BodySecrets(
                secrets: found.secrets, obstacle: "it is not the multipart body that it claims to be", isQuotable: false
            )
        }
        var naming: Naming = depth == 0 && format != .form ? Naming(.ifToken) : naming
        let isJSON: Bool = text.first == UInt8(ascii: "{") || text.first == UInt8(ascii: "[")
        if depth == 0, !isJSON, format != .form, outline?.isSecret ?? false { naming.isMarked = true }
        guard !text.contains(where: { $0 < 9 || (0x0E..<0x1B).contains($0) }), format != .binary || text.isUTF8 else {
            return search(binary: slice, type, naming)
        }
        var found: [Secret]
        if format == .form, !isJSON {
            found = secrets(inFields: NamedSlice.form(slice.trimmed), under: naming, isInQuery: false)
        } else if format == .csv, !naming.isMarked {
            found = TableReader.values(in: text, names: names, isKnown: true).flatMap { secrets(in: $0, of: text) }
                .shifted(by: range.lowerBound)
        } else {
            found = secrets(inValue: text, naming, outline: outline).shifted(by: range.lowerBound)
        }
        if format == .text || depth > 0 {
            for index in found.indices { found[index].holder = slice.range }
        }
        return BodySecrets(secrets: found)
    }

    private mutating func search(_ parts: [MultipartPart], under parent: Naming, depth: Int) -> BodySecrets {
        var found = BodySecrets()
        var pairs = FieldPairs(names: names)
        for part in parts {
            let naming: Naming = pairs.naming(
                of: part.disposition("name") ?? "", holding: part.content.trimmed, .verbatim, under: parent,
                isInQuery: false)
            let type: MediaType = part.mediaType ?? MediaType("text/plain")
            let inner: BodySecrets = search(part.content, as: type.format, type, naming, nil, depth: depth + 1)
            found.secrets += inner.secrets + secrets(inHeaders: part.headers.filter { $0.name != "content-type" })
            found.obstacle = found.obstacle ?? inner.obstacle
            found.isQuotable = found.isQuotable && (inner.isQuotable || type.format == .binary)
        }
        return found
    }

    /// Pictures, sound and documents are kept unless a token shows in them. Nothing can clear an archive or a message
    /// in a binary encoding.
    private mutating func search(binary slice: SourceSlice, _ type: MediaType, _ naming: Naming) -> BodySecrets {
        let bytes = UnsafeBytes(rebasing: slice.source.bytes[slice.range])
        let isMedia: Bool = ["image", "audio", "video", "font"].contains(type.type) || type.subtype == "pdf"
        let holdsSecret: Bool =
            naming.isMarked || naming.suspicion == .always || !TokenShape.secrets(in: bytes).redactable.isEmpty
            || !known.ranges(in: bytes, reach: .nowhere).isEmpty
        guard holdsSecret || !isMedia else { return BodySecrets() }
        let secret: Secret = Secret(0..<0, in: bytes, .possible).moved { _ in slice.range }
        return BodySecrets(
            secrets: [secret],
            obstacle: holdsSecret
                ? "it is binary, and holds a secret" : "it is binary, and cannot be searched for secrets",
            isQuotable: false)
    }
}

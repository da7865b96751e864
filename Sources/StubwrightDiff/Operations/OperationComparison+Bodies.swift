import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

extension OperationComparison {
    func compareRequestBodies() throws(Finding) {
        let subject = "the request body"
        let before: BodyDeclaration? = try old.requestBody(of: pair.old)
        let after: BodyDeclaration? = try new.requestBody(of: pair.new)
        let part = MessagePart(
            pair: pair, title: subject, direction: .request, isSentByClient: pair.endpoints != nil, body: .request)
        if let after, after.isRequired != (before?.isRequired ?? false) {
            add(
                after.isRequired == part.isSentByClient ? part.rule : nil, subject,
                after.isRequired ? "is now required" : "is now optional",
                old: before?.node, new: after.node["required"] ?? after.node)
        } else if before == nil, let after {
            add(nil, subject, "is new", old: nil, new: after.node)
        }
        if let before { compareContents(before, after, of: part) }
    }

    /// A client sends, or asks for, any media type that its version has. Another beside those harms nobody.
    func compareContents(_ before: BodyDeclaration, _ after: BodyDeclaration?, of part: MessagePart) {
        guard let after, !after.contents.isEmpty else {
            let predicate: String = part.isSentByClient ? "is no longer accepted" : "no longer has a body"
            if !before.contents.isEmpty { add(part.rule, part.title, predicate, old: before.node, new: after?.node) }
            return
        }
        var compared: Set<[Node]> = []
        // Swagger 2.0 with no `consumes` or `produces` stands for JSON, and lets other types pass.
        let contents: [MediaContent] = before.contents.filter { content in
            !content.mediaType.isWildcard
                || !before.contents.contains { $0.node == content.node && !$0.mediaType.isWildcard }
        }
        for content in contents {
            guard let partner = partner(of: content.mediaType, in: after, for: part) else {
                let verb: String = part.isSentByClient ? "is no longer accepted" : "is no longer always sent"
                add(part.rule, part.title, "\(verb) as \(content.mediaType.text)", old: content.node, new: after.node)
                continue
            }
            if compared.insert([content.node, partner.node]).inserted { compare(content, partner, of: part) }
        }
        for content in after.contents
        where before.content(for: content.mediaType) == nil && !content.mediaType.isWildcard {
            add(nil, part.title, "may now be \(content.mediaType.text)", old: before.node, new: content.node)
        }
    }

    /// The new version's entry for a media type, if the receiver takes all that the sender may send under the two.
    private func partner(of type: MediaType, in after: BodyDeclaration, for part: MessagePart) -> MediaContent? {
        let ranked: [MediaContent] =
            [after.content(for: type)].compactMap { $0 } + after.contents.filter(\.mediaType.isJSON) + after.contents
        return ranked.first { content in
            let (sent, received): (MediaType, MediaType) =
                part.isSentByClient ? (type, content.mediaType) : (content.mediaType, type)
            // Generators write `*/*` for JSON.
            if sent == .any, received.isJSON { return true }
            let clashes: Bool = sent.parameters.contains { name, value in
                name != "charset" && received.parameters[name].map { $0.lowercased() != value.lowercased() } == true
            }
            return sent.distance(to: received) != nil && !clashes
        }
    }

    private func compare(_ before: MediaContent, _ after: MediaContent, of whole: MessagePart) {
        var part: MessagePart = whole
        part.mediaType = before.mediaType.isWildcard ? after.mediaType : before.mediaType
        guard let wire = part.mediaType.flatMap(Wire.init) ?? (before.mediaType == .any ? .text : nil) else { return }
        if wire.isText, part.isSentByClient { compareEncodings(before, after) }
        if (before.itemSchema == nil) != (after.itemSchema == nil),
            let plain = before.itemSchema == nil ? before.schema : after.schema,
            plain["type"]?.string != "string"
        {
            guard let was = payloadSchema(of: before, in: .old), let now = payloadSchema(of: after, in: .new) else {
                return add(
                    .undecidedChange, part.title,
                    "is described item by item in only one version, so the two cannot be compared",
                    old: before.itemSchema ?? before.schema, new: after.itemSchema ?? after.schema)
            }
            return values.add(part, old: (was, before.node), new: (now, after.node), wire: wire)
        }
        if before.itemSchema != nil || after.itemSchema != nil {
            values.add(part, old: (before.itemSchema, before.node), new: (after.itemSchema, after.node), wire: wire)
            guard before.schema != nil, after.schema != nil else { return }
        }
        values.add(part, old: (before.schema, before.node), new: (after.schema, after.node), wire: wire)
    }

    /// The schema of the JSON in each item of a sequence, which OpenAPI 3.2 puts elsewhere than the versions before it.
    private func payloadSchema(of content: MediaContent, in version: ValueComparison.Version) -> Node? {
        guard let item = content.itemSchema else { return content.schema?["items"] ?? content.schema }
        guard content.mediaType.format == .eventStream else { return item }
        let inner: [Node] =
            values.outline(at: item, in: version, key: "data")?.schemas.compactMap { $0.node["contentSchema"] } ?? []
        return inner.count == 1 ? inner[0] : nil
    }

    /// How the fields of a form are written, and the media types of a multipart body's parts.
    private func compareEncodings(_ before: MediaContent, _ after: MediaContent) {
        let sides: [(content: MediaContent, contract: Contract)] = [(before, old), (after, new)]
        let described: [Node?] = sides.map { $1.version == .swagger2 ? $0.schema?["properties"] : $0.node["encoding"] }
        for name in described.flatMap({ $0?.members.map(\.name) ?? [] }).uniqued {
            let entries: [Node?] = described.map { $0?[name] }
            let styles: [Serialization] = zip(sides, entries).map { side, entry in
                guard let entry, side.contract.version == .swagger2 else { return Serialization(entry, usual: .form) }
                return Serialization(swagger: entry, isNamed: true)
            }
            let types: [[MediaType]] = entries.map {
                $0?["contentType"]?.string?.split(atEach: ",").map { MediaType($0.trimmed) } ?? []
            }
            guard styles[0] != styles[1] || types[0] != types[1],
                let sent = values.outline(at: before.schema, in: .old, key: name)?.types,
                values.outline(at: after.schema, in: .new, key: name) != nil
            else { continue }
            let isTaken: (MediaType) -> Bool = { own in
                types[1].isEmpty || types[1].contains { own.distance(to: $0) != nil }
            }
            let usual: [MediaType] = ["text/plain", "application/octet-stream", "application/json"].map(MediaType.init)
            let subject = "the field \(name.quoted)"
            if !types[0].allSatisfy(isTaken) || (types[0].isEmpty && !usual.contains(where: isTaken)) {
                add(
                    .breakingRequest, subject, "must now be \(types[1].map(\.text).listed("or"))", old: entries[0],
                    new: entries[1])
            } else if !styles[0].writesAlike(styles[1], sent) {
                add(.breakingRequest, subject, "is now written in another style", old: entries[0], new: entries[1])
            }
        }
    }
}

extension Serialization {
    /// Whether values of these types come out the same in both.
    func writesAlike(_ other: Serialization, _ types: TypeSet) -> Bool {
        guard self != other else { return true }
        guard ![style, other.style].contains(where: { $0 == .label || $0 == .matrix }) else { return false }
        guard types != .any, !types.isDisjoint(with: [.array, .object]) else { return true }
        guard !types.contains(.object), style != .deepObject, other.style != .deepObject else { return false }
        // Exploding changes a list only where its items are given names.
        let repeatsName: [Bool] = [self, other].map { $0.explodes && $0.style != .simple }
        return repeatsName[0] == repeatsName[1] && (repeatsName[0] || delimiters == other.delimiters)
    }
}

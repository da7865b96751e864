import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Goes through one body, and puts a stand-in that the schema accepts in the place of each secret.
struct ValueRedactor {
    /// What an object under a name such as `token` calls the secret itself.
    private static let innerNames: Set<String> = ["value", "key", "id", "code", "access", "refresh"]
    /// Names that may hold a credential, or may hold a word.
    private static let suspectEndings: [String] = [
        "session", "auth", "verifier", "ticket", "sessionkey", "authkey", "clientkey", "signingkey", "encryptionkey",
    ]

    let redactor: Redactor
    let validator: Validator
    private(set) var replacements: Int = 0
    /// Equal secrets get equal stand-ins, and others do not, so that `uniqueItems` and keys stay in order.
    private var ordinals: [[UInt8]: Int] = [:]
    /// What detection found by looking at the whole document.
    private var detected: [Node: [Range<Int>]] = [:]
    /// How many strings of JSON enclose the value at hand. Each may nest as deep as a whole body, so it is bounded.
    private var embeddings: Int = 0

    init(redactor: Redactor, validator: Validator) {
        self.redactor = redactor
        self.validator = validator
    }

    private enum Surroundings {
        case plain, secretName
        /// Only a value that looks random is a secret here.
        case suspect
    }

    mutating func redact(_ body: Body, describedBy outline: SchemaOutline, indent: Int) throws(Finding) -> [UInt8] {
        let type: MediaType = body.mediaType ?? .json
        if let document = try? Document.parse(json: body.source),
            type.isJSON || document.root.cursor.isContainer,
            !type.isJSONSequence
        {
            guard document.duplicateKeys.isEmpty else { throw .notSaved("it has the same key twice in one object") }
            return try json(document.root, outline, indent: indent)
        }
        guard !type.isJSON else { throw .notSaved("it is not the JSON that it claims to be") }
        guard !type.isMultipart else { throw .notSaved("a multipart body cannot be searched for secrets") }
        if type.isJSONSequence, let items = try? Document.parse(jsonSequence: body.source).root {
            var lines: [UInt8] = []
            let each: SchemaOutline = outline.types == .array ? outline.item(at: 0) : outline
            for item in items.items { lines += try json(item, each, indent: nil) }
            return lines
        }
        if type.isForm { return try form(body.source.text, outline) }
        guard type.type == "text" || type.isXML || type.isYAML || type.isJSONSequence else {
            guard redactor.ranges(in: body.source.bytes).isEmpty else {
                throw .notSaved("it is binary, and holds a secret")
            }
            return Array(body.source.bytes)
        }
        return text((try? body.source.decoded()) ?? body.source)
    }

    private mutating func json(_ root: Node, _ outline: SchemaOutline, indent: Int?) throws(Finding) -> [UInt8] {
        if root.index <= 1 {
            for found in Secret.all(in: root.document) { detected[found.node, default: []].append(found.secret.range) }
        }
        var writer = JSONWriter(indent: indent)
        try write(root, outline, .plain, to: &writer)
        return writer.bytes + [0x0A]
    }

    private mutating func write(
        _ node: Node, _ outline: SchemaOutline, _ surroundings: Surroundings, to writer: inout JSONWriter
    ) throws(Finding) {
        guard node.cursor.isContainer else {
            if surroundings == .plain, !outline.isSecret, let nested = container(writtenIn: node),
                let text = try embedded(nested, validator.outline(of: []))
            {
                return writer.write(JSON.string(text))
            }
            guard let standIn = try standIn(for: node, outline, surroundings) else { return writer.write(node) }
            return writer.write(standIn)
        }
        let isSecret: Bool = surroundings != .plain || outline.isSecret
        // Echoed headers and form fields come as {"name": "password", "value": …}.
        let namesSecret: Bool = ["name", "key"].contains { node[$0]?.string.map(Redactor.isCredentialName) == true }
        writer.begin(node.kind)
        for (index, item) in node.items.enumerated() {
            try write(item, outline.item(at: index), outline.isSecret ? .secretName : surroundings, to: &writer)
        }
        for member in node.members {
            if case .string(let key)? = try standIn(for: member.key, validator.outline(of: []), .plain) {
                writer.key(key)
            } else {
                writer.key(member.key.cursor.text)
            }
            let isNamed: Bool =
                Redactor.isCredentialName(member.name) || (namesSecret && member.name == "value")
                || (isSecret && Self.innerNames.contains(member.name.lowercased()))
            let isSuspect: Bool =
                !member.value.cursor.isContainer
                && Self.suspectEndings.contains(where: Words.split(member.name).joined().hasSuffix)
            try write(
                member.value, outline.property(named: member.key.cursor.text),
                isNamed ? .secretName : isSecret || isSuspect ? .suspect : .plain, to: &writer)
        }
        writer.end()
    }

    /// Webhooks and echo services put a whole payload into one string.
    private func container(writtenIn node: Node) -> Node? {
        guard embeddings < 3, node.kind == .string,
            let first = node.cursor.text.first(where: { !$0.isJSONSpace }), first == "{" || first == "["
        else { return nil }
        return try? Document.parse(json: Source(path: "", bytes: Array(node.cursor.text))).root
    }

    /// JSON that was found inside a string or a field, redacted. Nil where it holds no secret.
    private mutating func embedded(_ root: Node, _ outline: SchemaOutline) throws(Finding) -> String? {
        let before: Int = replacements
        embeddings += 1
        defer { embeddings -= 1 }
        let bytes: [UInt8] = try json(root, outline, indent: nil)
        return replacements > before ? String(decoding: bytes.dropLast(), as: UTF8.self) : nil
    }

    /// Nil where the value can stay.
    private mutating func standIn(for node: Node, _ outline: SchemaOutline, _ surroundings: Surroundings)
        throws(Finding)
        -> JSON?
    {
        guard node.kind == .string || node.kind == .number else { return nil }
        let text: UnsafeBytes = node.cursor.text
        var ranges: [Range<Int>] =
            redactor.ranges(in: text) + (detected[node] ?? []) + Self.credentials(inLinksOf: text)
        if surroundings == .secretName || outline.isSecret || (surroundings == .suspect && DataText.isOpaque(text)) {
            // Ciphertext is safe to keep, and a value that the contract lists is no secret.
            let isPublic: Bool = outline.schemas.contains {
                ($0.keywords.encryption ?? $0.keywords.enumeration ?? $0.keywords.constant) != nil && accepts(node, $0)
            }
            if !isPublic, !Secret.isMask(text) { ranges = [0..<text.count] }
        }
        guard !ranges.isEmpty else { return nil }
        replacements += 1
        let ordinal: Int = ordinals[Array(text)] ?? ordinals.count + 1
        ordinals[Array(text)] = ordinal
        let schemas: [Schema] = outline.schemas.filter { accepts(node, $0) }
        for candidate in StandIns.candidates(for: node, ranges: ranges, ordinal: ordinal, schemas: schemas) {
            guard let value = try? candidate.document().root, !value.isSameValue(as: node),
                schemas.allSatisfy({ accepts(value, $0) }),
                withExtendedLifetime(value, { redactor.ranges(in: value.cursor.text).isEmpty })
            else { continue }
            return candidate
        }
        throw .notSaved("no stand-in for the secret under \(node.key?.brief ?? "a key") satisfies the contract")
    }

    private func accepts(_ value: Node, _ schema: Schema) -> Bool { (try? validator.accepts(value, schema)) == true }

    /// A signed link opens what it points at. It may stand in prose or markup, and its query may stand alone.
    private static func credentials(inLinksOf text: UnsafeBytes) -> [Range<Int>] {
        guard text.contains(where: { $0 == "=" || $0 == "@" }) else { return [] }
        let finder = HARCredentials(
            names: ["sig", "signature", "x-amz-signature", "x-goog-signature"], isStandIn: { Secret.isMask($0) })
        return text.split { $0.isJSONSpace || "\"<>".utf8.contains($0) }.flatMap { word -> [Range<Int>] in
            let link = UnsafeBytes(rebasing: word)
            let isQuery: Bool = !link.prefix { $0 != "=" }.contains(UInt8(ascii: "/"))
            return (isQuery ? finder.secrets(inQuery: link[...]) : finder.secrets(inURL: link))
                .map { $0.moved(by: word.startIndex).range }
        }
    }

    private mutating func form(_ text: String, _ outline: SchemaOutline) throws(Finding) -> [UInt8] {
        var fields: [String] = text.trimmed.split(atEach: "&")
        for (index, field) in fields.enumerated() {
            guard let (name, value) = URLParts("?" + field).queryItems.first else { continue }
            let steps: [String] = name.split(atEach: "[").map { $0.split(atFirst: "]").before }.filter { !$0.isEmpty }
            let inner: SchemaOutline = steps.reduce(outline) { $0.property($1) }
            let isSecret: Bool = steps.contains(where: Redactor.isCredentialName)
            let replacement: String?
            if let nested = try? Document.parse(json: value, path: ""), nested.root.cursor.isContainer,
                !isSecret
            {
                replacement = try embedded(nested.root, inner)
            } else {
                let isNumber: Bool = !inner.types.contains(.string) && Int(value) != nil
                let node: Node = try (isNumber ? JSON(Int(value) ?? 0) : JSON.string(value)).document().root
                replacement = try standIn(for: node, inner, isSecret ? .secretName : .plain)?.document().root.scalarText
            }
            if let replacement { fields[index] = field.split(atFirst: "=").before + "=" + replacement.percentEncoded() }
        }
        return Array(fields.joined(separator: "&").utf8)
    }

    /// Text with no structure to go by: whatever follows `password:`, `token=` or `<secret>` goes too.
    private mutating func text(_ source: Source) -> [UInt8] {
        let bytes: [UInt8] = Array(source.bytes)
        var ranges: [Range<Int>] = source.secretRanges(in: 0..<bytes.count).map { range in
            let quote: UInt8 = bytes[range.lowerBound]
            guard quote == "\"" || quote == "'" else { return range }
            return bytes[range].dropFirst().prefix { $0 != quote }.indices
        }
        for start in bytes.indices where bytes[start] == "<" {
            let name: ArraySlice<UInt8> = bytes[(start + 1)...].prefix {
                $0.isASCIIAlphanumeric || "_-:".utf8.contains($0)
            }
            guard Redactor.isCredentialName(String(decoding: name, as: UTF8.self)),
                let end = bytes[start...].prefix(1024).firstIndex(of: UInt8(ascii: ">"))
            else { continue }
            let value: ArraySlice<UInt8> = bytes[(end + 1)...]
            ranges.append(
                value.starts(with: "<![CDATA[".utf8)
                    ? value.dropFirst(9).prefix { $0 != "]" }.indices : value.prefix { $0 != "<" }.indices)
        }
        ranges = ranges.filter { !Secret.isMask(bytes[$0]) } + redactor.ranges(in: source.bytes)
        ranges += Self.credentials(inLinksOf: source.bytes)
        replacements += Set(ranges.map(\.upperBound)).count
        return Redactor.replacing(ranges, in: bytes)
    }
}

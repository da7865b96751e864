import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Reads a multipart body into the value that its schema describes, and holds each part to its entry in `encoding`,
/// `prefixEncoding` or `itemEncoding`.
struct MultipartBody {
    struct Outcome {
        let document: Document
        /// About the parts' own headers.
        let findings: [Finding]
        /// As for `Payload`.
        let unreadParts: [Int: String]
    }

    private let reader: PayloadReader
    private let interpretation: Interpretation
    private var findings: [Finding] = []
    private var unreadParts: [Int: String] = [:]

    /// Each level is searched for its boundary anew, and takes stack.
    private static let deepest: Int = 8

    static func read(by reader: PayloadReader) throws(Finding) -> Outcome {
        let content: MediaContent = reader.content
        let validator: Validator = reader.validator
        let parts: [MultipartPart] = try MultipartPart.all(in: SourceSlice(reader.body.source), of: reader.mediaType)
        let form = FormBody(schema: content.schema, layout: content.node, validator: validator)
        let each: SchemaOutline? = content.itemSchema.map(validator.outline(at:))
        return try Interpretation.best { interpretation throws(Finding) in
            var body = MultipartBody(reader: reader, interpretation: interpretation)
            let root = FieldTree(at: 0)
            try body.add(parts, to: root, of: form, each: each, depth: 1)
            let typing = FieldTyping(source: reader.body.source, interpretation: interpretation)
            if let each {
                try typing.write(root.items ?? [], at: 0) { _ in each }
            } else {
                try typing.write(root, as: form.outline)
            }
            return Outcome(document: typing.builder.finish(), findings: body.findings, unreadParts: body.unreadParts)
        } isSound: { outcome in
            let root: Node = outcome.document.root
            return validator.accepts(root, under: content.schema, direction: reader.direction)
                && root.items.allSatisfy {
                    validator.accepts($0, under: content.itemSchema, direction: reader.direction)
                }
        }
    }

    /// The encoding of each of `count` parts that are known by their order.
    static func entries(in layout: Node?, count: Int) -> [Node?] {
        let prefix: [Node] = layout?["prefixEncoding"]?.items ?? []
        return (0..<count).map { $0 < prefix.count ? prefix[$0] : layout?["itemEncoding"] }
    }

    /// `each` is the outline of an `itemSchema`.
    private mutating func add(
        _ parts: [MultipartPart], to tree: FieldTree, of form: FormBody, each: SchemaOutline? = nil, depth: Int
    ) throws(Finding) {
        for part in parts { try part.requireSoundHeaders() }
        // From 3.2, an array describes parts by their order, as in `multipart/mixed`.
        guard each != nil || form.outline.expects(.array) && !form.outline.expects(.object) else {
            tree.isObject = true
            for part in parts { try add(named: part, to: tree, of: form, depth: depth) }
            return
        }
        tree.items = tree.items ?? []
        let entries: [Node?] = Self.entries(in: form.layout, count: parts.count)
        for (index, (part, entry)) in zip(parts, entries).enumerated() {
            let outline: SchemaOutline = each ?? form.outline.item(at: index)

            try check(part, called: "part \(index + 1)", against: entry)
            if let type = nestedType(of: part, entry: entry, outline: outline) {
                let item = FieldTree(at: part.content.offset)
                try add(inside: part, type, to: item, outline: outline, entry: entry, depth: depth)
                tree.append(item)
            } else {
                let leaf: FieldTree.Leaf = leaf(of: part, entry: entry)
                tree.append(FieldTree(leaf.slice, escaping: .verbatim, form: leaf.form))
            }
        }
    }

    private mutating func add(named part: MultipartPart, to tree: FieldTree, of form: FormBody, depth: Int)
        throws(Finding)
    {
        guard let name = part.disposition("name"), let key = part.header("content-disposition") else {
            throw part.namelessFinding
        }
        let property: String = form.property(for: name)
        let entry: Node? = form.encoding?[property]

        try check(part, called: "the part \(name.quoted)", against: entry)
        var outline: SchemaOutline = form.outline.property(property)
        guard let type = nestedType(of: part, entry: entry, outline: outline) else {
            let leaf: FieldTree.Leaf = leaf(of: part, entry: entry)
            return try form.add(
                NamedSlice(name: name, key: key, value: leaf.slice), as: leaf.form, escaping: .verbatim, to: tree,
                interpretation: interpretation)
        }
        var field: FieldTree = tree.member(property, key: key.offset, value: part.content.offset)
        // A part is one item of a list of containers. Any other list is sent whole, as RFC 2388 sends several files.
        if outline.expects(.array), outline.item(at: 0).expectsContainer {
            let item = FieldTree(at: part.content.offset)
            outline = outline.item(at: field.items?.count ?? 0)
            field.append(item)
            field = item
        }
        try add(inside: part, type, to: field, outline: outline, entry: entry, depth: depth)
    }

    private mutating func add(
        inside part: MultipartPart, _ type: MediaType, to tree: FieldTree, outline: SchemaOutline, entry: Node?,
        depth: Int
    ) throws(Finding) {
        guard depth < Self.deepest else {
            throw Finding(
                .limit, "parts nest more than \(Self.deepest) deep, which is more than can be checked",
                at: part.whole.location)
        }
        let form = FormBody(schema: nil, layout: entry, validator: reader.validator, outline: outline)
        try add(try MultipartPart.all(in: part.content, of: type), to: tree, of: form, depth: depth + 1)
    }

    /// The part's type, if it has parts of its own that a schema describes. To a string, they are only bytes.
    private func nestedType(of part: MultipartPart, entry: Node?, outline: SchemaOutline) -> MediaType? {
        let allowed: [MediaType] = FormBody.contentTypes(in: entry)
        guard let type = part.mediaType ?? (allowed.allSatisfy({ $0.format == .multipart }) ? allowed.first : nil)
        else {
            return nil
        }
        return type.format == .multipart && outline.expectsContainer ? type : nil
    }

    private mutating func leaf(of part: MultipartPart, entry: Node?) -> FieldTree.Leaf {
        var leaf = FieldTree.Leaf(slice: part.content, escaping: .verbatim, form: part.isFile ? .file : .text)
        let allowed: [MediaType] = FormBody.contentTypes(in: entry)
        if reader.body.lacksFiles, part.mayBeLost {
            unreadParts[part.content.offset] = "was not captured"
        } else if let charset = part.mediaType?.foreignCharset, !part.content.bytes.isUTF8 {
            unreadParts[part.content.offset] = "is in the charset \(charset.printable)"
        } else if !(part.isFile && part.content.isEmpty),
            part.mediaType?.isJSON ?? (!allowed.isEmpty && allowed.allSatisfy(\.isJSON))
        {
            leaf = FieldTree.Leaf(slice: part.content.withoutByteOrderMark, escaping: .verbatim, form: .json)
        }
        return leaf
    }

    private mutating func check(_ part: MultipartPart, called title: String, against entry: Node?) throws(Finding) {
        let allowed: [MediaType] = FormBody.contentTypes(in: entry)
        if let stated = part.mediaType, let list = entry?["contentType"], !allowed.isEmpty,
            !allowed.contains(where: { stated.distance(to: $0) != nil })
        {
            findings.append(
                Finding(
                    .undeclaredMediaType, "\(title) is \(stated.essence.quoted), but must be \(list.brief)",
                    at: part.header("content-type")?.location,
                    notes: [Note("the contract says so here", at: list.keyLocation)]
                ).with(subject: "\(title): \(stated.essence)"))
        }
        let contract: Contract = reader.checker.contract
        for header in try entry.map(contract.headers(of:)) ?? [] {
            if part.header(header.name.lowercased()) != nil {
                var check = ParameterCheck(
                    MessageText(part), direction: reader.direction, owner: "the encoding of \(title)",
                    validator: reader.validator, security: Security(contract))
                check.check(header: header)
                findings += check.findings.map { $0.within(title) }
            } else if header.isRequired {
                findings.append(
                    Finding(
                        .missingHeader, "\(title) lacks the header \(header.name.quoted)", at: part.whole.location,
                        notes: [Note("the contract requires it here", at: header.node["required"]?.keyLocation)]
                    ).with(subject: "\(title): header \(header.name.lowercased())"))
            }
        }
    }
}

import StubwrightDocument

/// Owns the compiled schemas of one `Validator`, and compiles each when it is first needed.
final class Compiler {
    let registry: Registry
    let arena: Arena = Arena()
    var auditLog: SchemaAudit.Log?
    /// What `Schema.conjuncts` has worked out.
    var conjuncts: [Schema: [Schema]] = [:]
    /// For each map of named schemas, the members that include each base type by `allOf`.
    var heirs: [Node: [Schema: [Node.Member]]] = [:]
    private var entryPoints: [Cursor: Schema] = [:]
    private var propertyMaps: [Node: Schema] = [:]
    private var references: [ReferenceKey: Schema] = [:]
    private var indexes: [ObjectIdentifier: DocumentIndex] = [:]
    /// Nearly every schema lies in the same one-resource document as the one before.
    private var soleResource: Resource?
    private var patterns: [[UInt8]: Pattern] = [:]
    private var assertsByMetaSchema: [Node: Bool] = [:]
    /// What compiled schemas point at without retaining it.
    private var owned: [AnyObject] = []

    private struct ReferenceKey: Hashable {
        let base: ObjectIdentifier
        let text: UnsafeBytes

        static func == (left: Self, right: Self) -> Bool { left.base == right.base && left.text.equals(right.text) }
        func hash(into hasher: inout Hasher) { hasher.combine(text.fingerprint) }
    }

    init(registry: Registry) {
        self.registry = registry
    }

    /// An audit evaluates nothing, and so needs no tables of names.
    var evaluates: Bool { auditLog == nil }

    func schema(at node: Node) -> Schema {
        if let known = entryPoints[node.cursor] { return known }
        _ = resource(containing: node)
        let schema: Schema = subschema(at: node.cursor, in: node.document)
        entryPoints[node.cursor] = schema
        return schema
    }

    func schema(withProperties map: Node) throws(Finding) -> Schema {
        if let known = propertyMaps[map] { return known }
        let builder = DocumentBuilder(source: map.document.source)
        try builder.begin(.object, at: 0)
        builder.string("properties", at: 0)
        try builder.copy(map)
        let schema: Schema = schema(at: builder.finish().root)
        propertyMaps[map] = schema
        return schema
    }

    /// A schema that is written in place. Only its parent can reach it, so it needs no entry in a table.
    func subschema(at source: Cursor, in document: Document) -> Schema {
        let storage = Schema.Storage(
            source: source, document: .passUnretained(document), compiler: .passUnretained(self))
        let schema = Schema(storage: arena.store(one: storage))
        auditLog?.pending.append(schema)
        return schema
    }

    func isEntryPoint(_ schema: Schema) -> Bool {
        entryPoints[schema.source]?.storage == schema.storage
    }

    @inline(never)
    func compile(_ schema: Schema) -> UnsafePointer<Keywords> {
        var reader = KeywordReader(schema.node, compiler: self)
        var keywords: Keywords
        do {
            try reader.read()
            keywords = reader.keywords
        } catch {
            keywords = Keywords()
            keywords.defect = .passUnretained(own(Defect(error)))
            keywords.work = .rare
        }
        let stored: UnsafePointer<Keywords> = UnsafePointer(arena.store(one: keywords))
        schema.storage.pointee.keywords = stored
        if keywords.work.isEmpty {
            schema.storage.pointee.uncheckedKinds = keywords.types.subtracting(keywords.constrainedKinds)
        }
        return stored
    }

    func own<Object: AnyObject>(_ object: Object) -> Object {
        owned.append(object)
        return object
    }

    func resource(containing node: Node) -> Resource {
        if let only = soleResource, only.root.document === node.document { return only }
        let index: DocumentIndex = indexes[ObjectIdentifier(node.document)] ?? registry.index(of: node.document)
        if indexes[ObjectIdentifier(node.document)] == nil { indexes[ObjectIdentifier(node.document)] = index }
        if index.resources.count == 1 { soleResource = index.resources[0] }
        return index.resource(containing: node)
    }

    func target(of reference: Node, in resource: Resource) throws(Finding) -> Schema {
        let key = ReferenceKey(base: ObjectIdentifier(resource), text: reference.cursor.text)
        if reference.kind == .string, let known = references[key] { return known }
        let target: Schema = schema(at: try registry.target(of: reference))
        references[key] = target
        return target
    }

    func pattern(_ source: Node) throws(Finding) -> Unmanaged<Pattern> {
        let key: [UInt8] = Array(source.cursor.text)
        if let known = patterns[key] { return .passUnretained(known) }
        do {
            let pattern = try Pattern(withoutSlashes(source.cursor.text.string))
            patterns[key] = pattern
            return .passUnretained(pattern)
        } catch {
            throw Finding(.invalidSchema, "the pattern \(source.brief) cannot be used: \(error.reason)", at: source)
        }
    }

    /// A pattern without the slashes of JavaScript's `/^a+$/i`, which generators copy into contracts. As it stands,
    /// that could match nothing.
    private func withoutSlashes(_ pattern: String) -> String {
        guard registry.dialect.isOpenAPI, pattern.hasPrefix("/^"), let end = pattern.lastIndex(of: "/"),
            end != pattern.startIndex, pattern[end...].dropFirst().allSatisfy({ "gimsu".contains($0) })
        else { return pattern }
        let flags: String = pattern[end...].filter { "ims".contains($0) }
        return (flags.isEmpty ? "" : "(?\(flags))") + pattern[..<end].dropFirst()
    }

    /// Whether the validation keywords count. They do unless a custom meta-schema is at hand and leaves their
    /// vocabulary out.
    func assertsValidation(in resource: Resource) -> Bool {
        guard let metaSchema = resource.customMetaSchema else { return true }
        if let known = assertsByMetaSchema[metaSchema] { return known }
        let vocabularies: Node? = (try? registry.target(of: metaSchema))?["$vocabulary"]
        let asserts: Bool = vocabularies?.members.contains { $0.name.hasSuffix("/vocab/validation") } ?? true
        assertsByMetaSchema[metaSchema] = asserts
        return asserts
    }
}

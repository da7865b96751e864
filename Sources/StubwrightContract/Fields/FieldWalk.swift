import StubwrightDocument
import StubwrightSchema

/// Goes through a contract by the table of fields, so that each key is known to be used, or is a slip.
struct FieldWalk {
    enum Purpose {
        /// Works out what a slip with one plain meaning should say.
        case mending
        case reporting
        /// Only finds what can bear on a verdict, so it passes over prose.
        case reaching
    }

    let registry: Registry
    /// Nil for a plain JSON Schema.
    let version: Contract.Version?
    let purpose: Purpose
    var entersSchemas: Bool = true
    var roles: Roles = Roles()
    var slips: [Slip] = []
    var mending: Mending = Mending()
    /// References that lead to the wrong kind of object, by the value of their `$ref`.
    var refusals: [(reference: Node, fault: Finding)] = []
    var danglingReferences: [Node] = []
    /// Where the objects that were gone through stand. Kept in full only while `reaching`.
    var reached: Set<Location> = []

    /// Objects and lists still to be gone through, each with the field that it stands under.
    var pending: [(node: Node, shape: Shape, field: Field?)] = []
    var references: [Reference] = []
    /// Schemas that only a discriminator leads to.
    var later: [Node] = []
    var targets: [ReferenceKey: Node?] = [:]
    /// What all references start from, in the document that was last looked at.
    var soleBase: Node?
    var hints: [Node: Note] = [:]
    /// What each target is that was refused as a schema. Telling that takes a look at all of its keys.
    var nonSchemas: [Node: String] = [:]
    /// Keys that no field accounts for. One is in use after all if a reference leads into its value.
    var strays: [(key: Node, slip: Slip)] = []
    /// Keys whose values are to stand elsewhere.
    var moves: [Node] = []
    /// Lists where one object belongs, each with what is to stand in its place unless a reference leads into it.
    var unlisted: [(list: Node, piece: Mending.Piece, slip: Slip)] = []
    /// Keys that no object of their kind has, and that nothing reads.
    var unusedKeys: Set<Node> = []
    /// What each extension and format that has been met is taken for.
    var extensions: [String: String?] = [:]
    var formats: [String: String?] = [:]

    init(_ registry: Registry, version: Contract.Version?, for purpose: Purpose) {
        self.registry = registry
        self.version = version
        self.purpose = purpose
    }

    var mends: Bool { purpose == .mending }

    /// Goes through these parts, and then through all that their references lead to.
    mutating func run(from starts: [(node: Node, shape: Shape)]) {
        for (node, shape) in starts {
            reached.insert(node.location)
            admit(node, as: shape, under: nil, in: node.parent ?? node)
        }
        var next = 0
        repeat {
            while let (node, shape, field) = pending.popLast() { visit(node, as: shape, under: field) }
            roles.isByPosition = false
            while let schema = later.popLast() { admit(schema, as: .one(.schema), under: nil, in: schema) }
            while pending.isEmpty, next < references.count {
                follow(references[next])
                next += 1
            }
        } while !pending.isEmpty
        noteFieldsAmongTargets()
        settleStrays()
    }

    private mutating func visit(_ node: Node, as shape: Shape, under field: Field?) {
        guard roles.claim(node, as: shape), entersSchemas || shape != .one(.schema) else { return }
        if purpose == .reaching { reached.insert(node.location) }
        if let reference = node.reference(standingFor: shape) {
            references.append(Reference(holder: node, value: reference, shape: shape, field: field))
            // Only these can have more to say beside a `$ref`.
            guard shape == .one(.schema) || shape == .one(.pathItem) else { return }
        }
        if shape.form == .list {
            if shape == .list(.parameter), purpose != .reaching { noteRepeatedParameters(in: node) }
            for item in node.cursor.items {
                admit(
                    node.document.node(item), as: shape.element, under: field?.isProse == true ? field : nil, in: node)
            }
        } else if shape.form == .map {
            visit(map: node, of: shape, under: field)
        } else if let type = shape.objectType {
            visit(object: node, of: type)
        }
    }

    private mutating func visit(map: Node, of shape: Shape, under field: Field?) {
        var previous: Cursor?
        for key in map.cursor.keys {
            let isExtension: Bool = key.text.isExtension && key.successor.kind != .object && shape != .map(.header)
            // The compiler refuses an `x-encrypted` among properties.
            guard !isExtension, !key.text.equals("x-encrypted") else { continue }
            if field?.keyword == .properties {
                noteIfKeyword(key, after: previous, among: map)
            } else if let previous, key.successor.kind == .object || key.successor.kind == .boolean {
                noteIfField(key, of: shape.objectType, after: previous, among: map)
            }
            admit(
                map.document.node(key.successor), as: shape.element,
                under: field?.isProse == true || field?.keyword == .dependencies ? field : nil, in: map)
            previous = key.successor
        }
    }

    private mutating func visit(object: Node, of type: ObjectType) {
        let isSchema: Bool =
            type == .schema || (version == .swagger2 && (type == .parameter || type == .header))
        let fields: [Field] = type.fields(in: version)
        let context: SchemaContext? = isSchema ? schemaContext(of: object, type: type) : nil
        for key in object.cursor.keys {
            let value: Node = object.document.node(key.successor)
            if let field = fields.named(key.text), field.applies(in: version) {
                guard !field.isProse || purpose != .reaching else { continue }
                if let context, !read(keyword: field, value, in: context) { continue }
                admit(value, as: field.shape, under: field, in: object)
            } else if let shape = type.shape(ofEntry: key.text) {
                admit(value, as: shape, under: nil, in: object)
            } else if type != .pathItem || !key.text.equals("$ref") {
                consider(stray: object.document.node(key), in: object, of: type)
            }
        }
        if purpose != .reaching { noteUnknownNames(in: object, of: type) }
    }

    /// Notes a slip at a key or a value.
    mutating func note(
        _ message: String, cause: String? = nil, at node: Node, in holder: Node, isMended: Bool = false,
        bearsOnVerdicts: Bool = true, rule: Rule = .ignoredKeyword
    ) {
        guard purpose != .reaching else { return }
        var slip = Slip(message, cause: cause, at: node, in: holder, rule: rule)
        slip.isMended = isMended
        slip.bearsOnVerdicts = bearsOnVerdicts
        slips.append(slip)
    }
}

extension Node {
    /// The value of this object's `$ref`. Among names, such as those of properties, only a string is a reference.
    func reference(standingFor shape: Shape) -> Node? {
        cursor["$ref"].flatMap { shape.form != .map || $0.kind == .string ? document.node($0) : nil }
    }
}

import StubwrightDocument
import StubwrightSchema

/// Keys that are no field of the object that holds them: misspelled, a level too far out, or from another version.
extension FieldWalk {
    mutating func consider(stray key: Node, in object: Node, of type: ObjectType) {
        guard purpose != .reaching else { return }
        let name: String = key.cursor.text.string
        let value: Node = key.document.node(key.cursor.successor)
        guard !key.cursor.text.isExtension else { return consider(extension: key, in: object, of: type) }
        if mends, mend(leftOver: key, in: object, of: type) { return }
        if mends, let home = home(of: name, in: object, of: type), home.shape.fits(value) || home.field?.keyword != nil,
            move(key, to: home, in: object, of: type)
        {
            return
        }
        if let field = type.fields(in: version).named(key.cursor.text) {
            return noteOtherVersion(field, at: key, in: object)
        }
        if mends, mend(misspelled: key, in: object, of: type) || mend(runTogether: key, in: object, of: type) { return }
        let outer: (node: Node, type: ObjectType, field: Field)? = outerOwner(of: key, in: object)
        let further: (text: String?, isProse: Bool)? = outer.map {
            ("does it belong further out, in \($0.type.noun)?", $0.field.isProse)
        }
        let (advice, isProse): (String?, Bool) = further ?? advice(on: key, in: object, of: type)
        // In YAML, `{password:hunter2}` is one key.
        let (start, rest): (String, String?) = name.split(atFirst: ":")
        let shown: String = rest == nil || value.kind != .null ? name : start + ":…"
        let message = "\(shown.quoted) is not \(phrase(for: type)), and has no effect"
        // Data that stands where its wrapper should has any number of different keys.
        let cause: String = type == .example ? "in an example" : advice == Self.propertyAdvice ? "a property" : shown
        var slip = Slip(
            message + (advice.map { "; " + $0 } ?? ""), cause: cause, at: key, in: object,
            rule: type == .responses ? .brokenContractPart : .ignoredKeyword)
        slip.bearsOnVerdicts = !isProse
        slip.isQuotable = value.kind == .boolean
        // The readers refuse a misspelled `x-encrypted`.
        if value["algorithm"] == nil { unusedKeys.insert(key) }
        slip.owners += [outer?.node.location].compactMap { $0 }
        strays.append((key, slip))
    }

    /// A field of a component that is not indented enough becomes a component, to which nothing refers.
    mutating func noteIfField(_ key: Cursor, of type: ObjectType?, after previous: Cursor, among map: Node) {
        guard purpose != .reaching, let type, canHold(key, previous, of: type) else { return }
        let node: Node = map.document.node(key)
        let holdsNames: Bool = [.dependencies, .dependentSchemas, .patternProperties].contains(
            map.key.flatMap { Keyword($0.cursor.text) })
        guard !holdsNames else { return }
        strays.append(
            (
                node,
                Slip("\(node.brief) is read as the name of \(type.noun); is it indented rightly?", at: node, in: map)
            ))
    }

    /// Whether a key beside an object looks like one of that object's fields, and not like another of its kind.
    func canHold(_ key: Cursor, _ object: Cursor, of type: ObjectType) -> Bool {
        var fields: [Field] = type.fields(in: version)
        // What ends a path item is the end of its last operation.
        if type == .pathItem { fields += ObjectType.operation.fields(in: version) }
        guard let field = fields.named(key.text), !field.isProse, object[key.text] == nil else { return false }
        let value: Cursor = key.successor
        let types: TypeSet = object["type"].flatMap { TypeSet(named: $0.text) } ?? .any
        let isOwnKind: Bool =
            field.shape.form == .one
            && ["in", "description", "title"].contains { (name: StaticString) in value[name] != nil }
        return !isOwnKind && !types.isDisjoint(with: field.appliesTo)
            && (value.kind != .object || field.shape.objectType != nil)
    }

    /// Decides on the keys that were set aside, now that all references are known.
    mutating func settleStrays() {
        guard !strays.isEmpty || !moves.isEmpty || !unlisted.isEmpty || !mending.renamed.isEmpty else { return }
        let found: [Node] = targets.values.compactMap { $0 }
        let places: [ObjectIdentifier: [Int]] = Dictionary(grouping: found) { ObjectIdentifier($0.document) }
            .mapValues { $0.map(\.index).sorted() }
        func isReferredTo(_ entries: Range<Int>, of document: Document) -> Bool {
            let indexes: [Int] = places[ObjectIdentifier(document)] ?? []
            let first: Int = indexes.indices.partitionPoint { indexes[$0] >= entries.lowerBound }
            return first < indexes.count && entries.contains(indexes[first])
        }
        func isReferredTo(_ key: Node) -> Bool {
            isReferredTo(key.index + 1..<key.index + 1 + key.cursor.successor.span, of: key.document)
        }
        slips += strays.filter { !isReferredTo($0.key) }.map(\.slip)
        unusedKeys = unusedKeys.filter { !isReferredTo($0) }
        for (list, piece, slip) in unlisted
        where !isReferredTo(list.index + 1..<list.index + list.cursor.span, of: list.document) {
            mending.replacements[list] = piece
            slips.append(slip)
            slips[slips.count - 1].isMended = true
        }
        // What a reference leads into has to stay where it is, too.
        mending.removed.formUnion(moves.filter { !isReferredTo($0) })
        for (key, name) in mending.renamed.filter({ isReferredTo($0.key) }).sorted(by: { $0.key.index < $1.key.index })
        {
            mending.renamed[key] = nil
            let value: Mending.Piece = .original(key.document.node(key.cursor.successor))
            mending.additions[key.parent ?? key, default: []].append(
                Mending.Addition(path: [name], value: value, location: key.location))
        }
    }

    static let propertyAdvice: String = "does it belong under \"properties\"?"

    func phrase(for type: ObjectType) -> String {
        switch type {
        case .schema: "a keyword"
        case .responses: "a status, a range such as 4XX, or default"
        case .content: "a media type"
        default: "a field of \(type.noun)"
        }
    }

    private mutating func noteOtherVersion(_ field: Field, at key: Node, in object: Node) {
        let value: Node = key.document.node(key.cursor.successor)
        guard value.bool != false || field.keyword == nil else { return }
        let here: String = version?.title ?? "JSON Schema"
        let advice: String =
            field.keyword == .nullable
            ? (version == .swagger2 ? "write \"x-nullable\"" : "add \"null\" to its \"type\"")
            : "it belongs to \(field.versions?.lowerBound.title ?? "OpenAPI")"
        let message = "\(key.brief) has no effect in \(here); \(advice)"
        var slip = Slip(message, at: key, in: object)
        // Without `nullable`, a check is only stricter, and the finding that it gives says why.
        slip.bearsOnVerdicts = field.keyword != .nullable
        strays.append((key, slip))
    }

    /// The nearest object around this one that lacks the key, and could have it.
    private func outerOwner(of key: Node, in object: Node) -> (node: Node, type: ObjectType, field: Field)? {
        for outer in sequence(first: object, next: \.parent).dropFirst().prefix(4) {
            guard let role = roles[outer]?.shape, role.form == .one, let type = role.objectType,
                let field = type.fields(in: version).named(key.cursor.text), field.applies(in: version),
                outer.cursor[key.cursor.text] == nil, field.shape.fits(key.document.node(key.cursor.successor))
            else { continue }
            return (outer, type, field)
        }
        return nil
    }

    /// What a key may have been meant as, and whether no verdict would depend on that.
    private func advice(on key: Node, in object: Node, of type: ObjectType) -> (text: String?, isProse: Bool) {
        let name: String = key.cursor.text.string
        let value: Node = key.document.node(key.cursor.successor)
        let fields: [Field] = guessableFields(of: type).filter { $0.shape.fits(value) }
        if type == .schema, name == "schema" || name == "content", value.kind == .object {
            return ("only the schema in it belongs here", false)
        }
        if type == .schema, value["$ref"]?.kind == .string || value["type"]?.kind == .string {
            return (Self.propertyAdvice, false)
        }
        if type == .example { return ("does it belong under \"value\"?", true) }
        if let near = Spelling.suggestion(for: name, among: fields.map(\.name.description)), object[near] == nil {
            return ("did you mean \(near.quoted)?", fields.contains { $0.isProse && $0.name.description == near })
        }
        if let home = home(of: name, in: object, of: type) {
            let place: String = home.path.dropLast().joined(separator: " > ").quoted
            return ("does it belong under \(place)?", home.field?.isProse == true)
        }
        return (
            nil,
            ["description", "summary", "title", "example", "examples", "name"].contains(name) && type != .parameter
        )
    }
}

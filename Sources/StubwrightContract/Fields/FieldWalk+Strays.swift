import StubwrightDocument
import StubwrightSchema

/// Keys that are no field of the object that holds them: misspelled, a level too far out, or from another version.
extension FieldWalk {
    /// Where a key belongs: the keys that lead there from the object that holds it, and its own.
    private struct Home {
        let path: [String]
        let shape: Shape
        var field: Field?
    }

    mutating func consider(stray key: Node, in object: Node, of type: ObjectType) {
        guard purpose != .reaching else { return }
        let name: String = key.cursor.text.string
        let value: Node = key.document.node(key.cursor.successor)
        guard !key.cursor.text.isExtension else { return consider(extension: key, in: object, of: type) }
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
        let message = "\(name.quoted) is not \(phrase(for: type)), and has no effect"
        // Data that stands where its wrapper should has any number of different keys.
        let cause: String = type == .example ? "in an example" : advice == Self.propertyAdvice ? "a property" : name
        var slip = Slip(
            message + (advice.map { "; " + $0 } ?? ""), cause: cause, at: key, in: object,
            rule: type == .responses ? .brokenContractPart : .ignoredKeyword)
        slip.bearsOnVerdicts = !isProse
        slip.owners += [outer?.node.location].compactMap { $0 }
        strays.append((key, slip))
    }

    /// A field of a component that is not indented enough becomes a component, to which nothing refers.
    mutating func noteIfField(_ key: Cursor, of type: ObjectType?, among map: Node) {
        guard purpose != .reaching, let type, let field = type.fields(in: version).named(key.text), !field.isProse,
            [.schema, .parameter, .header, .requestBody, .response].contains(type)
        else { return }
        let node: Node = map.document.node(key)
        guard
            ![.dependencies, .dependentSchemas, .patternProperties].contains(
                map.key.flatMap { Keyword($0.cursor.text) }),
            field.shape.fits(map.document.node(key.successor))
        else { return }
        strays.append(
            (
                node,
                Slip("\(node.brief) is read as the name of \(type.noun); is it indented rightly?", at: node, in: map)
            ))
    }

    /// Decides on the keys that were set aside, now that all references are known.
    mutating func settleStrays() {
        guard !strays.isEmpty || !moves.isEmpty || !mending.renamed.isEmpty else { return }
        let found: [Node] = targets.values.compactMap { try? $0.get() }
        let places: [ObjectIdentifier: [Int]] = Dictionary(grouping: found) { ObjectIdentifier($0.document) }
            .mapValues { $0.map(\.index).sorted() }
        func isReferredTo(_ key: Node) -> Bool {
            let indexes: [Int] = places[ObjectIdentifier(key.document)] ?? []
            let first: Int = indexes.indices.partitionPoint { indexes[$0] > key.index }
            return first < indexes.count && indexes[first] <= key.index + key.cursor.successor.span
        }
        slips += strays.filter { !isReferredTo($0.key) }.map(\.slip)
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

    // MARK: A level too far out

    /// The place further in at which a key would be a field.
    private func home(of name: String, in object: Node, of type: ObjectType) -> Home? {
        func inside(_ path: [String]?, _ inner: ObjectType) -> Home? {
            guard let path else { return nil }
            return name.withUTF8Bytes { text in
                if let field = inner.fields(in: version).named(text), field.applies(in: version) {
                    return Home(path: path + [name], shape: field.shape, field: field)
                }
                return inner.shape(ofEntry: text).map { Home(path: path + [name], shape: $0) }
            }
        }
        switch type {
        case .contract:
            return name.hasPrefix("/")
                ? inside(["paths"], .paths)
                : inside(version == .swagger2 ? nil : ["components"], .components)
                    .flatMap { ["schemas", "securitySchemes"].contains(name) ? $0 : nil }
        case .operation: return inside(["responses"], .responses)
        case .content, .response, .requestBody:
            let inSchema: Home? = inside(schemaPath(in: object, of: type), .schema)
            guard version != .swagger2 else { return inSchema }
            let entry: [String]? = schemaPath(in: object, of: type).map { Array($0.dropLast()) }
            // Swagger 2.0's `examples` are bare values, which a media type's are not.
            return name == "examples"
                ? nil : inside(type == .content ? nil : ["content"], .content) ?? inside(entry, .mediaType) ?? inSchema
        case .mediaType, .parameter, .header: return inside(schemaPath(in: object, of: type), .schema)
        default: return nil
        }
    }

    /// The keys that lead from an object to its one schema. Nil if it could have several.
    func schemaPath(in object: Node, of type: ObjectType) -> [String]? {
        switch type {
        case .mediaType: return ["schema"]
        case .parameter, .header: return object["content"] == nil ? ["schema"] : nil
        case .response where version == .swagger2: return ["schema"]
        case .response, .requestBody, .content:
            let entries: [Node.Member] = (type == .content ? object : object["content"])?.members ?? []
            let names: [String] = entries.map(\.name).filter { $0.contains(substring: "/") }
            guard names.count <= 1 else { return nil }
            return (type == .content ? [] : ["content"]) + [names.first ?? "application/json", "schema"]
        default: return nil
        }
    }

    /// Moves a key to its home, unless something is in the way.
    private mutating func move(_ key: Node, to home: Home, in object: Node, of type: ObjectType) -> Bool {
        let value: Node = key.document.node(key.cursor.successor)
        guard let isBare = add(.original(value), at: home.path, below: object, from: key) else { return false }
        moves.append(key)
        admit(value, as: home.shape, under: home.field, in: object)
        let name: String = key.cursor.text.string
        let isSchema: Bool = home.path.dropLast().last == "schema" || name == "schema"
        // A schema with nothing above it is how Swagger 2.0 has it, and a habit of converted contracts.
        guard !isBare || !isSchema || name != home.path.last else { return true }
        let place: String = home.path.dropLast().joined(separator: " > ").quoted
        let meaning: String = name == home.path.last ? "" : "\(home.path.last?.quoted ?? "") "
        note(
            "\(name.quoted) is not \(phrase(for: type)); it is read as \(meaning.isEmpty ? "standing " : meaning)under \(place)",
            cause: "\(type) \(place)", at: key, in: object, isMended: true, bearsOnVerdicts: home.field?.isProse != true
        )
        return true
    }

    /// Adds a value some levels below an object. Nil if the place is taken, else whether the first level is new.
    mutating func add(_ value: Mending.Piece, at path: [String], below object: Node, from key: Node) -> Bool? {
        var holder: Node = object
        var rest: ArraySlice<String> = path[...]
        while let name = rest.first, let inner = holder[name] {
            if inner.kind == .null, let empty = inner.key {
                mending.removed.insert(empty)
                break
            }
            guard rest.count > 1, inner.kind == .object, inner["$ref"] == nil || version ?? .openAPI31 >= .openAPI31
            else { return nil }
            holder = inner
            rest = rest.dropFirst()
        }
        guard !(mending.additions[holder] ?? []).contains(where: { $0.path.elementsEqual(rest) }) else { return nil }
        mending.additions[holder, default: []].append(
            Mending.Addition(path: Array(rest), value: value, location: key.location))
        return holder == object
    }

    // MARK: Misspellings

    /// The fields that a key may be taken for. An identifier or a dialect would change what references mean.
    private func guessableFields(of type: ObjectType) -> [Field] {
        type.fields(in: version).filter { field in
            let name: String = field.name.description
            return field.applies(in: version) && !name.hasPrefix("x-") && (name == "$ref" || !name.hasPrefix("$"))
                && name != "id"
        } + (type.canBeReference && type != .schema ? [Field("$ref", .text)] : [])
    }

    private mutating func mend(misspelled key: Node, in object: Node, of type: ObjectType) -> Bool {
        let name: String = key.cursor.text.string
        let value: Node = key.document.node(key.cursor.successor)
        let own: [Field] = guessableFields(of: type)
        let inner: [Field] = schemaPath(in: object, of: type) == nil ? [] : guessableFields(of: .schema)
        let names: [String] = (own + inner).map(\.name.description)
        guard let meant = Spelling.meaning(of: name == "ref" ? "$ref" : name, among: names), meant != name else {
            return false
        }
        let isReference: Bool = ["#", ".yaml", ".yml", ".json"].contains {
            value.string?.contains(substring: $0) ?? false
        }
        guard meant != "$ref" || isReference else { return false }
        guard let field = own.first(where: { $0.name.description == meant }) else {
            return home(of: meant, in: object, of: type).map {
                $0.shape.fits(value) && move(key, to: $0, in: object, of: type)
            } ?? false
        }
        let isTaken: Bool = object.members.contains { $0.name == meant || mending.renamed[$0.key] == meant }
        let isTypeList: Bool = field.keyword == .type && value.kind == .array
        guard !isTaken, field.shape.fits(value) || isTypeList else { return false }
        mending.renamed[key] = meant
        admit(value, as: field.shape, under: field, in: object)
        note(
            "\(name.quoted) is not \(phrase(for: type)); it is read as \(meant.quoted)", at: key, in: object,
            isMended: true, bearsOnVerdicts: !field.isProse)
        return true
    }

    /// In YAML, `{type:integer}` is one key with no value.
    private mutating func mend(runTogether key: Node, in object: Node, of type: ObjectType) -> Bool {
        let (name, rest): (String, String?) = key.cursor.text.string.split(atFirst: ":")
        guard key.cursor.successor.kind == .null, let text = rest?.trimmed, !text.isEmpty, object[name] == nil,
            let field = guessableFields(of: type).first(where: { $0.name.description == name }),
            !object.members.contains(where: { mending.renamed[$0.key] == name })
        else { return false }
        let written: Node? = try? Document.parse(json: text).root
        let isQuoted: Bool = text.utf8.count > 1 && text.hasPrefix("'") && text.hasSuffix("'")
        let value: Mending.Piece =
            written?.bool.map(Mending.Piece.flag)
            ?? (written?.kind == .number
                ? .number(text) : .text(written?.string ?? (isQuoted ? String(text.dropFirst().dropLast()) : text)))
        mending.renamed[key] = name
        mending.replacements[key.document.node(key.cursor.successor)] = value
        note(
            "YAML needs a space after the colon of \(name.quoted); it is read as if it had one", cause: "no space",
            at: key, in: object, isMended: true, bearsOnVerdicts: !field.isProse)
        return true
    }

    /// Any extension may stand anywhere. Only Stubwright's own are looked at.
    private mutating func consider(extension key: Node, in object: Node, of type: ObjectType) {
        let name: String = key.cursor.text.string
        guard let meant = ownExtension(near: name), meant != "x-nullable" || name != meant else { return }
        let isOwn: Bool = type.fields(in: version).contains { $0.name.description == meant }
        let isBareSchema: Bool =
            !isOwn && object["schema"] == nil
            && object.members.contains {
                Keyword(rawValue: $0.name) != nil && !$0.key.cursor.text.isExtension && $0.name != "required"
            }
        if mends, name == meant, isBareSchema, let home = home(of: name, in: object, of: type),
            move(key, to: home, in: object, of: type)
        {
            return
        }
        // The readers refuse an `x-encrypted` that is out of place, unless it is another publisher's flag.
        guard name != EncryptedDeclaration.keyword, isOwn || name == meant else { return }
        let advice: String = name == meant ? " in \(type.noun)" : "; did you mean \(meant.quoted)?"
        note("\(name.quoted) has no effect\(advice)", at: key, in: object)
    }

    private mutating func ownExtension(near name: String) -> String? {
        if let known = extensions[name] { return known }
        let own: [String] = ["x-message", "x-encrypted", "x-nullable", "x-multi-segment", "x-discriminator-value"]
        let meant: String? =
            ["x-encrypt", "x-encryption"].contains(name)
            ? EncryptedDeclaration.keyword : own.first { Spelling.distance(name, $0, limit: 1) != nil }
        extensions[name] = .some(meant)
        return meant
    }

    // MARK: Wording

    static let propertyAdvice: String = "does it belong under \"properties\"?"

    private func phrase(for type: ObjectType) -> String {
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

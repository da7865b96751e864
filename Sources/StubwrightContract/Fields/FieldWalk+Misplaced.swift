import StubwrightDocument
import StubwrightSchema

/// Keys that stand a level too far out, and are moved to where they belong.
extension FieldWalk {
    /// Where a key belongs: the keys that lead there from the object that holds it, and its own.
    struct Home {
        let path: [String]
        let shape: Shape
        var field: Field?
    }

    /// The place further in at which a key would be a field.
    func home(of name: String, in object: Node, of type: ObjectType) -> Home? {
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
    mutating func move(_ key: Node, to home: Home, in object: Node, of type: ObjectType) -> Bool {
        let value: Node = key.document.node(key.cursor.successor)
        guard belongs(value, at: home, below: object),
            let isBare = add(.original(value), at: home.path, below: object, from: key)
        else { return false }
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
        slips[slips.count - 1].isQuotable = home.shape != .data
        return true
    }

    /// A keyword beside the schema of a list may as well be meant for its items. And prose alone makes no schema or body.
    private func belongs(_ value: Node, at home: Home, below object: Node) -> Bool {
        guard let field = home.field else { return true }
        guard let keyword = field.keyword, !field.isProse else {
            let hasSchema: Bool = object.cursor.keys.contains { key in
                key.text.equals("schema") || key.text.equals("content")
                    || (Keyword(key.text) != nil && !key.text.equals("required"))
            }
            return !field.isProse || hasSchema
        }
        let schema: Node? = home.path.dropLast().reduce(Optional(object)) { $0?[$1] }
        let isForItems: Bool = [.enum, .const, .format].contains(keyword) || field.appliesTo.isDisjoint(with: .array)
        return !(schema?["type"]?.string == "array" && isForItems) && !(keyword == .required && value.kind == .boolean)
    }

    /// Swagger 2.0's `collectionFormat` in a converted parameter, and a request body's `required` a level too far in.
    mutating func mend(leftOver key: Node, in object: Node, of type: ObjectType) -> Bool {
        let value: Node = key.document.node(key.cursor.successor)
        var meaning: String
        if type == .parameter, key.string == "collectionFormat", object["style"] ?? object["explode"] == nil,
            let format = value.string, ["csv", "ssv", "pipes", "multi"].contains(format)
        {
            _ = add(.flag(format == "multi"), at: ["explode"], below: object, from: key)
            meaning = "explode: \(format == "multi")"
            if let style = ["ssv": "spaceDelimited", "pipes": "pipeDelimited"][format] {
                _ = add(.text(style), at: ["style"], below: object, from: key)
                meaning += ", style: \(style)"
            }
        } else if type == .mediaType || type == .content, key.string == "required", value.kind == .boolean,
            let body = (type == .content ? object : object.parent)?.parent, roles[body]?.shape == .one(.requestBody),
            add(.original(value), at: ["required"], below: body, from: key) != nil
        {
            meaning = "that of the request body"
        } else {
            return false
        }
        moves.append(key)
        note("\(key.brief) is not \(phrase(for: type)); it is read as \(meaning)", at: key, in: object, isMended: true)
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
        guard mending.addedPaths[holder, default: []].insert(Array(rest)).inserted else { return nil }
        mending.additions[holder, default: []].append(
            Mending.Addition(path: Array(rest), value: value, location: key.location))
        return holder == object
    }
}

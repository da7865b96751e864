import StubwrightDocument
import StubwrightSchema

/// Names that must agree with a name elsewhere in the contract, and fields that an object cannot do without.
extension FieldWalk {
    mutating func noteUnknownNames(in object: Node, of type: ObjectType) {
        if let essential = type.essentialField, object.cursor[essential] == nil {
            note(
                "\(type.noun) has no effect without \(essential.description.quoted)", at: object.key ?? object,
                in: object, rule: .brokenContractPart)
        }
        if type == .mediaType || type == .parameter || type == .header, object.cursor["schema"] == nil,
            let inner = object["example"]?["schema"], inner["$ref"] ?? inner["type"] != nil, let key = inner.key
        {
            note("\"schema\" is read as a part of the example; is it indented rightly?", at: key, in: object)
        }
        switch type {
        case .responses:
            var statuses: Set<ResponseKey> = []
            for member in object.members where !object.cursor.hasDuplicateKeys {
                guard let status = ResponseKey(member.name), !statuses.insert(status).inserted else { continue }
                note(
                    "the response \(status.text) is declared twice, and only the first has an effect", at: member.key,
                    in: object)
            }
        case .requirement: noteUnknownSchemes(in: object)
        case .schema: noteMisspelledProperties(in: object)
        case .paths: for entry in object.entries where entry.name.hasPrefix("/") { noteStrayParameters(of: entry) }
        case .mediaType: noteStrayEncodings(in: object)
        case .server:
            for variable in object["variables"]?.members ?? []
            where object["url"]?.string?.contains(substring: "{\(variable.name)}") == false {
                note(
                    "the server's URL has no variable \(variable.key.brief), so it has no effect", at: variable.key,
                    in: object)
            }
        case .parameter where object.cursor["schema"] != nil && object["in"]?.string == "formData":
            note(
                "\"schema\" has no effect on a form's field; write its keywords in the parameter itself",
                at: object["schema"]?.key ?? object, in: object)
        case .parameter where isOnlyCredential(object):
            note(
                "OpenAPI 3 ignores a parameter named \"Authorization\"; describe it under \"securitySchemes\"",
                at: object["name"] ?? object, in: object)
        case .parameter, .header:
            guard version != .swagger2, object.cursor["schema"] != nil, let key = object["content"]?.key else { return }
            note("only one of \"schema\" and \"content\" takes effect; remove the other", at: key, in: object)
        default: break
        }
    }

    /// Whether a parameter that OpenAPI says to ignore is all that asks for credentials.
    private func isOnlyCredential(_ parameter: Node) -> Bool {
        parameter.cursor["required"]?.isTrue == true && parameter.cursor["in"]?.text.equals("header") == true
            && version != .swagger2 && parameter["name"]?.string?.lowercased() == "authorization"
            && Security.declarations(in: registry, version: version)?.count ?? 0 == 0
    }

    mutating func noteRepeatedParameters(in list: Node) {
        guard list.count > 1 else { return }
        var seen: Set<[UInt8]> = []
        for written in list.items {
            let parameter: Node = resolved(written)
            guard let place = parameter.cursor["in"]?.text, let name = parameter.cursor["name"]?.text,
                !seen.insert(Array(place) + (place.equals("body") ? [] : [0] + name)).inserted
            else { continue }
            note(
                "this parameter is declared twice, and only the first has an effect", at: written["name"] ?? written,
                in: list)
        }
    }

    /// A required name that is not declared has no schema, and its misspelling under `properties` is never used.
    private mutating func noteMisspelledProperties(in schema: Node) {
        guard let required = schema.cursor["required"], let properties = schema.cursor["properties"] else { return }
        var undeclared: [Cursor] = []
        for name in required.items
        where name.kind == .string && schema.document.value(of: name.text, in: properties) == nil {
            undeclared.append(name)
        }
        // Another part of an `allOf` may declare it.
        guard !undeclared.isEmpty, schema.itemIndex == nil, schema["allOf"] ?? schema["$ref"] == nil else { return }
        let listed: Set<UInt64> = Set(required.items.lazy.map { $0.text.fingerprint })
        let optional: [String] = properties.keys.filter { !listed.contains($0.text.fingerprint) }.map(\.text.string)
        for name in undeclared.prefix(Self.mostCompared).map(schema.document.node) {
            let text: String = name.string ?? ""
            // `line1` and `line2` are two properties.
            let rivals: [String] = optional.filter { $0.filter(\.isNumber) == text.filter(\.isNumber) }
            guard text.utf8.count > 2, let near = rivals.first(where: { Spelling.distance($0, text, limit: 1) != nil })
            else { continue }
            note(
                "\(name.brief) is required, but the property that is declared is \(near.quoted)", cause: "required",
                at: name, in: schema)
        }
    }

    private static let mostCompared: Int = 16

    /// The schema of a path parameter applies only to a variable of that name.
    private mutating func noteStrayParameters(of entry: Node.Member) {
        let item: Node = resolved(entry.value)
        lazy var template = PathTemplate(entry.name)
        for owner in [item] + item.members.filter({ OperationReader.methods.contains($0.name) }).map(\.value) {
            for written in owner["parameters"]?.items ?? [] {
                let parameter: Node = resolved(written)
                guard parameter.cursor["in"]?.text.equals("path") == true, let name = parameter["name"],
                    template.variable(forParameter: name.scalarText ?? "") == nil
                else { continue }
                note(
                    "the path has no variable \(name.brief), so this parameter has no effect", cause: "path parameter",
                    at: written == parameter ? name : written, in: owner)
            }
        }
    }

    private mutating func noteStrayEncodings(in entry: Node) {
        guard let encodings = entry.cursor["encoding"], let schema = entry["schema"].map({ resolved($0) }),
            let properties = schema["properties"], properties["$ref"] == nil,
            ["allOf", "anyOf", "oneOf", "additionalProperties", "patternProperties"].allSatisfy({
                schema[$0]?.cursor.isContainer != true
            })
        else { return }
        for key in encodings.keys where properties[key.text.string] == nil {
            let name: Node = entry.document.node(key)
            note(
                "the schema has no property \(name.brief), so its encoding has no effect", cause: "encoding", at: name,
                in: entry)
        }
    }

    /// Where one `$ref` leads, or the node itself.
    private mutating func resolved(_ node: Node) -> Node { node["$ref"].flatMap { target(of: $0) } ?? node }

    private mutating func noteUnknownSchemes(in requirement: Node) {
        let schemes: Node? = Security.declarations(in: registry, version: version)
        for member in requirement.members where !member.name.hasPrefix("#") && schemes?[member.name] == nil {
            let message = "there is no security scheme \(member.key.brief)"
            if mends,
                let meant = schemes?.members.first(where: { Spelling.fold($0.name) == Spelling.fold(member.name) })
            {
                mending.renamed[member.key] = meant.name
                note("\(message); it is read as \(meant.key.brief)", at: member.key, in: requirement, isMended: true)
            } else {
                // The check of a request says so too.
                note(message, at: member.key, in: requirement, bearsOnVerdicts: false, rule: .brokenContractPart)
            }
        }
    }
}

import StubwrightDocument
import StubwrightSchema

/// Keys that are one slip of the fingers away from a field.
extension FieldWalk {
    /// The fields that a key may be taken for. An identifier or a dialect would change what references mean.
    func guessableFields(of type: ObjectType) -> [Field] {
        type.fields(in: version).filter { field in
            let name: String = field.name.description
            return field.applies(in: version) && !name.hasPrefix("x-") && (name == "$ref" || !name.hasPrefix("$"))
                && name != "id"
        } + (type.canBeReference && type != .schema ? [Field("$ref", .text)] : [])
    }

    mutating func mend(misspelled key: Node, in object: Node, of type: ObjectType) -> Bool {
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
        slips[slips.count - 1].isQuotable = field.shape != .data
        return true
    }

    /// In YAML, `{type:integer}` is one key with no value.
    mutating func mend(runTogether key: Node, in object: Node, of type: ObjectType) -> Bool {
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
    mutating func consider(extension key: Node, in object: Node, of type: ObjectType) {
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
}

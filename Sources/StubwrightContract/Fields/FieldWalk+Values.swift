import StubwrightDocument
import StubwrightSchema

/// Holding a value to the shape of its field.
extension FieldWalk {
    /// `field` is the one that the value stands under, directly or as an entry of its map.
    mutating func admit(_ value: Node, as shape: Shape, under field: Field?, in holder: Node) {
        if shape.form == .one, shape.value == .data { return }
        switch value.kind {
        case .null: admit(nothing: value, as: shape, under: field, in: holder)
        case .object: admit(object: value, as: shape, under: field, in: holder)
        case .array: admit(list: value, as: shape, under: field, in: holder)
        case .string, .number, .boolean: admit(scalar: value, as: shape, under: field, in: holder)
        }
    }

    /// In YAML, a key with nothing after it is null. What was meant to follow has often lost its indentation.
    private mutating func admit(nothing value: Node, as shape: Shape, under field: Field?, in holder: Node) {
        let mayBeEmpty: [Shape] = [.one(.response), .one(.pathItem), .one(.paths), .one(.example)]
        guard field?.isProse != true || shape == .one(.schema), field?.keyword != .type, !mayBeEmpty.contains(shape)
        else { return }
        let advice: String = value.key == nil ? "; in YAML, # starts a comment" : ", so it has no effect"
        note("\(title(of: value)) has no value\(advice)", cause: "no value", at: value.key ?? value, in: holder)
    }

    private mutating func admit(object value: Node, as shape: Shape, under field: Field?, in holder: Node) {
        let isObject: Bool = shape.form == .map || (shape.form == .one && shape.objectType != nil)
        if isObject {
            pending.append((value, shape, field))
        } else if shape == .list(.schema) {
            // The compiler takes a lone schema for a list of one.
            pending.append((value, shape.element, field))
        } else if value.reference(standingFor: shape) != nil {
            pending.append((value, shape, field))
        } else if shape.form == .list, mends, value.count == 0, field?.keyword == nil {
            mending.replacements[value] = .list([])
        } else if shape.form == .list, mends, let type = shape.objectType, resembles(type, value) {
            mending.replacements[value] = .list([.contents(value)])
            pending.append((value, shape.element, field))
        } else {
            refuse(value, as: shape, under: field, in: holder)
        }
    }

    private mutating func admit(list value: Node, as shape: Shape, under field: Field?, in holder: Node) {
        let isObject: Bool = shape.form == .map || shape.objectType != nil
        if shape.form == .list {
            if shape.value != .data, shape.value != .text || field?.keyword == nil {
                pending.append((value, shape, field))
            }
        } else if field?.keyword == .dependencies, shape.form == .one {
            return
        } else if mends, isObject, value.count == 0 {
            // PHP writes an empty object so.
            mending.replacements[value] = .object([])
        } else if mends, isObject, !isMisplaced(list: value, as: shape), value.items.allSatisfy({ $0.kind == .object }),
            value.count == 1 || shape.form == .map || shape.objectType?.fields(in: version).count ?? 0 <= 1,
            !value.items.contains(where: { shape.form == .map && resembles(shape.objectType, $0) })
        {
            var slip = Slip(
                "\(title(of: value)) must be an object, not a list; it is read without the dashes", at: value,
                in: holder)
            slip.bearsOnVerdicts = field?.isProse != true
            unlisted.append(
                (value, .object(value.items.flatMap(\.members).map { ($0.name, .original($0.value)) }), slip))
        } else {
            refuse(value, as: shape, under: field, in: holder)
        }
    }

    private mutating func admit(scalar value: Node, as shape: Shape, under field: Field?, in holder: Node) {
        let isRight: Bool = shape == .text ? value.kind == .string : shape == .flag && value.kind == .boolean
        guard !isRight, shape != .scalar, shape != .number else { return }
        switch (shape.form, shape.value) {
        case (.one, .word(let vocabulary)): admit(word: value, of: vocabulary, in: holder)
        case (.one, .flag) where mends && value.meantFlag != nil,
            (.one, .object(.schema)) where mends && value.kind == .string && value.meantFlag != nil:
            mending.replacements[value] = value.meantFlag.map(Mending.Piece.flag)
        case (.one, .object(.schema)) where value.kind == .boolean: break
        case (.one, .object(.discriminator)) where value.kind == .string: break
        case (.one, .object(.server)) where mends && value.kind == .string:
            mending.replacements[value] = .object([("url", .contents(value))])
        case (.one, .object(.requirement)) where mends && value.kind == .string:
            mending.replacements[value] = .object([(value.string ?? "", .list([]))])
        case (.one, .object(let type)) where mends && type.canBeReference && value.string?.hasPrefix("#/") == true:
            mending.replacements[value] = .object([("$ref", .contents(value))])
            note(
                "\(title(of: value)) must be an object; this is read as a $ref", at: value, in: holder, isMended: true)
        case (.list, _) where field?.keyword == nil && mends && value.kind == .string:
            let isListable: Bool = [nil, .server, .requirement].contains(shape.objectType)
            guard isListable else { return refuse(value, as: shape, under: field, in: holder) }
            mending.replacements[value] = .list([.contents(value)])
        default: refuse(value, as: shape, under: field, in: holder)
        }
    }

    private mutating func admit(word value: Node, of vocabulary: Vocabulary, in holder: Node) {
        let words: [String] = vocabulary.words(in: version)
        let text: String = value.scalarText ?? ""
        guard !words.contains(text) else { return }
        let place: String = title(of: value)
        guard mends, let meant = Spelling.meaning(of: text, among: words) else {
            let message = "\(place) cannot be \(text.quoted), so it has no effect; use \(words.listed("or"))"
            return note(message, at: value, in: holder)
        }
        mending.replacements[value] = .text(meant)
        guard Spelling.fold(text) != Spelling.fold(meant) else { return }
        note("\(place) cannot be \(text.quoted); it is read as \(meant.quoted)", at: value, in: holder, isMended: true)
    }

    private mutating func refuse(_ value: Node, as shape: Shape, under field: Field?, in holder: Node) {
        // The compiler refuses a schema with such a keyword, as an error once a payload needs that schema.
        guard field?.keyword.map({ [.format, .discriminator, .defs, .definitions].contains($0) }) ?? true else {
            return
        }
        guard shape != .one(.schema) else {
            let isKeyword: Bool =
                value.key.flatMap { Keyword($0.cursor.text) } != nil && holder.key?.string == "properties"
            let hint: String = isKeyword ? "; does this keyword belong beside \"properties\"?" : ""
            return note(
                "a schema must be an object, not \(value.kind.noun)\(hint)", at: value, in: holder,
                rule: .brokenContractPart)
        }
        note(
            "\(title(of: value)) must be \(shape.noun), not \(value.kind.noun), so it has no effect",
            cause: "\(shape.noun) under \(field?.name.description ?? title(of: holder))", at: value, in: holder,
            bearsOnVerdicts: field?.isProse != true || value.kind == .object, rule: .brokenContractPart)
    }

    /// Whether a list is more likely a field that has slipped among names, such as `allOf` among properties.
    private func isMisplaced(list: Node, as shape: Shape) -> Bool {
        shape == .one(.encryption) || shape == .one(.pathItem)
            || (list.parent?.key?.string == "properties" && list.key.flatMap { Keyword($0.cursor.text) } != nil
                && shape.form == .one)
    }

    /// Whether an object has a field of this type, or the type has no fixed fields.
    private func resembles(_ type: ObjectType?, _ object: Node) -> Bool {
        let fields: [Field] = type?.fields(in: version) ?? []
        return fields.isEmpty
            || object.cursor.keys.contains { key in
                fields.named(key.text).map { $0.shape.fits(object.document.node(key.successor)) } ?? false
            }
    }

    func title(of value: Node) -> String {
        value.key?.brief ?? value.parent?.key.map { "an item of \($0.brief)" } ?? "this"
    }
}

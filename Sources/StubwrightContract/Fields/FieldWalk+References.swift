import StubwrightDocument
import StubwrightSchema

/// Following each `$ref`, and seeing that it leads to the kind of object that belongs in its place.
extension FieldWalk {
    struct Reference {
        /// The object with the `$ref`.
        let holder: Node
        let value: Node
        let shape: Shape
        let field: Field?
    }

    /// References that are spelled alike, in one schema resource, lead to one place.
    struct ReferenceKey: Hashable {
        let base: Cursor
        let text: UnsafeBytes

        static func == (left: Self, right: Self) -> Bool { left.base == right.base && left.text.equals(right.text) }
        func hash(into hasher: inout Hasher) { hasher.combine(text.fingerprint) }
    }

    /// Nil for a reference that leads nowhere. Saying why is left to whoever reports it, since that takes longer.
    mutating func target(of value: Node) -> Node? {
        guard value.kind == .string else { return nil }
        if soleBase?.document !== value.document { soleBase = registry.soleBase(of: value.document) }
        let key = ReferenceKey(base: (soleBase ?? registry.base(of: value)).cursor, text: value.cursor.text)
        if let known = targets[key] { return known }
        let found: Node? = try? registry.target(of: value.cursor.text.string, from: value, suggests: false)
        targets[key] = .some(found)
        return found
    }

    mutating func follow(_ reference: Reference) {
        var shape: Shape = reference.shape
        let isProse: Bool = reference.field?.isProse == true && shape.objectType != .schema
        // Documentation tools take prose from Markdown files in this way.
        guard shape.objectType != nil || !isProse else { return }
        guard let target = target(of: reference.value) else {
            if !isProse { danglingReferences.append(reference.value) }
            return
        }
        if purpose == .reaching { reached.insert(target.location) }
        let isSchema: Bool = shape == .one(.schema)
        if shape.form == .list, shape.objectType != nil, target.kind == .object, target["$ref"] == nil {
            if mends { mending.replacements[reference.holder] = .list([.contents(reference.holder)]) }
            shape = shape.element
        }
        if let noun = (isSchema ? nonSchemas[target] : nil) ?? mismatch(of: target, with: shape) {
            if isSchema { nonSchemas[target] = noun }
            return refuse(reference, leadingTo: target, noun)
        }
        if !isSchema, shape != .one(.pathItem), purpose != .reaching { noteSiblings(of: reference, leadingTo: target) }
        if shape.objectType?.canBeReference != true, !isProse, purpose != .reaching { inline(target, for: reference) }
        guard target.kind == .object || (target.kind == .array && (shape.form == .list || target.count == 0)) else {
            return
        }
        admit(target, as: shape, under: reference.field, in: target)
    }

    /// A discriminator names a schema by its name, or by a reference.
    mutating func follow(mapped name: Node, of discriminator: Node) {
        guard let text = name.string, let owner = discriminator.parent else { return }
        let named: Node? = owner.parent?[text] ?? registry.root["components"]?["schemas"]?[text]
        if let target = named ?? target(of: name) {
            if purpose == .reaching || target.document !== registry.root.document { later.append(target) }
            return
        }
        let branches: [Node] = (owner["oneOf"]?.items ?? []) + (owner["anyOf"]?.items ?? [])
        guard !branches.contains(where: { $0["$ref"]?.string?.contains(substring: text) ?? false }) else { return }
        note("\(name.brief) names no schema, so its tag has no effect", cause: "mapping", at: name, in: discriminator)
    }

    /// In another file, only what references lead to has a known kind. A field of one of those may have slipped out
    /// beside it.
    mutating func noteFieldsAmongTargets() {
        guard purpose != .reaching else { return }
        let others: [Node] = targets.values.compactMap { $0 }.filter { $0.document !== registry.root.document }
        for map in Set(others.compactMap(\.parent)) where roles[map] == nil {
            var before: (value: Node, type: ObjectType)?
            for member in map.members {
                if let type = roles[member.value]?.shape.objectType {
                    before = (member.value, type)
                } else if let (value, type) = before, canHold(member.key.cursor, value.cursor, of: type) {
                    var slip = Slip(
                        "\(member.key.brief) has no effect here; does it belong in \(title(of: value))?",
                        at: member.key, in: map)
                    slip.owners.append(value.location)
                    strays.append((member.key, slip))
                } else {
                    before = nil
                }
            }
        }
    }

    /// What the target is, if it cannot stand where the reference does.
    func mismatch(of target: Node, with shape: Shape) -> String? {
        guard let expected = shape.objectType else { return nil }
        guard shape.form == .one else {
            return roles[target].flatMap { $0.isByPosition && $0.shape.form == .one ? $0.shape.objectType?.noun : nil }
        }
        guard let role = roles[target], role.isByPosition, target.index > 0 || version != nil else {
            // An empty component of the root file is a slip of its own.
            let isComponent: Bool = target.kind == .null && target.parent.flatMap { roles[$0] }?.shape.form == .map
            if target.kind == .null, !isComponent { return "an empty value" }
            guard target.kind == .object, version != nil || target.index == 0 else { return nil }
            if expected == .schema {
                return isExample(target)
                    ? "an example" : isNoSchema(target) ? "an object with no keyword that a value could fail" : nil
            }
            return target["$ref"] == nil && isBareSchema(target, and: expected) ? ObjectType.schema.noun : nil
        }
        guard role.shape.form == .one, let actual = role.shape.objectType else {
            return "all of \(title(of: target))"
        }
        guard actual != expected else { return nil }
        let kin: [Set<ObjectType>] = [
            [.parameter, .header], [.requestBody, .response],
            // In Swagger 2.0, a parameter outside the body is its own schema.
            version == .swagger2 && target["schema"] == nil ? [.schema, .parameter, .header] : [],
        ]
        return kin.contains { $0.isSuperset(of: [actual, expected]) } ? nil : actual.noun
    }

    private func isExample(_ object: Node) -> Bool {
        guard
            let top = sequence(first: object, next: \.parent).first(where: { $0.parent.flatMap { roles[$0] } != nil }),
            let owner = top.parent.flatMap({ roles[$0]?.shape }), owner.form == .one, let key = top.key
        else { return false }
        return owner.objectType?.fields(in: version).named(key.cursor.text)?.shape == .data
    }

    /// Such as a file of named schemas, a response or a payload. Taken for a schema, it would pass anything.
    private func isNoSchema(_ object: Node) -> Bool {
        let fields: [Field] = ObjectType.schema.fields(in: version)
        var isDescribed = false
        var foreign: [Node] = []
        for member in object.members {
            let field: Field? = fields.named(member.key.cursor.text) ?? Self.field(misspelledBy: member, among: fields)
            if field?.keyword == .defs || field?.keyword == .definitions {
                foreign += member.value.count > 0 ? [member.value] : []
            } else if let field, field.isProse, member.name != "id" || member.value.kind == .string {
                isDescribed = isDescribed || field.shape.fits(member.value)
            } else if let field, !field.isProse, member.value.kind != .object || field.shape.fits(member.value) {
                return false
            } else if !member.key.cursor.text.isExtension, !member.name.contains(substring: ":") {
                foreign.append(member.value)
            }
        }
        // A plain JSON Schema may have keywords of its own.
        return foreign.contains { $0.kind == .object || (version != nil && (!isDescribed || $0.kind == .number)) }
    }

    /// An object under a capitalised name is a named schema, as `Item` is, and no slip for `items`.
    private static func field(misspelledBy member: Node.Member, among fields: [Field]) -> Field? {
        guard member.name.first?.isUppercase != true || member.value.kind != .object else { return nil }
        let meant: String? = Spelling.meaning(of: member.name, among: fields.map(\.name.description))
        return fields.first { $0.name.description == meant }
    }

    /// Where the schema that was meant may be, inside an object that is none.
    func hint(toSchemaIn object: Node) -> Note {
        let containers: [Node?] = [object["$defs"], object["definitions"], object["components"]?["schemas"], object]
        let inner: Node? = containers.compactMap { $0 }.flatMap(\.members).lazy.map(\.value).first {
            $0.kind == .object && $0.count > 0 && mismatch(of: $0, with: .one(.schema)) == nil
        }
        return inner.map {
            Note("for one schema in it, end the reference with #\($0.pointer.printable)", at: $0.keyLocation)
        }
            ?? Note("it leads here", at: object.keyLocation)
    }

    private func isBareSchema(_ object: Node, and type: ObjectType) -> Bool {
        guard [.mediaType, .response, .requestBody, .header, .content].contains(type),
            version != .swagger2 || type != .header, object["schema"] == nil, object["content"] == nil
        else { return false }
        return ["type", "properties", "items", "allOf", "oneOf", "anyOf", "enum"].contains { object[$0] != nil }
    }

    /// A schema where its wrapper belongs has one plain meaning. Anything else makes the reference unusable.
    private mutating func refuse(_ reference: Reference, leadingTo target: Node, _ noun: String) {
        let holder: Node = reference.holder
        let expected: ObjectType = reference.shape.objectType ?? .schema
        if mends, noun == ObjectType.schema.noun, reference.shape.form == .one, expected != .parameter,
            let key = reference.value.key,
            let path = schemaPath(in: holder, of: expected),
            add(.original(reference.value), at: path + ["$ref"], below: holder, from: key) != nil
        {
            moves.append(key)
            return admit(target, as: .one(.schema), under: nil, in: target)
        }
        let hint: Note =
            hints[target]
            ?? (expected == .schema ? hint(toSchemaIn: target) : Note("it leads here", at: target.keyLocation))
        hints[target] = hint
        let fault = Finding(
            .unresolvedReference,
            "the reference \(reference.value.brief) must lead to \(reference.shape.form == .map ? "a map by name" : expected.noun), not to \(noun)",
            at: reference.value,
            notes: [hint])
        refusals.append((reference.value, fault))
    }

    /// Outside a schema, a `$ref` stands for its whole object.
    private mutating func noteSiblings(of reference: Reference, leadingTo target: Node) {
        guard reference.holder.count > 1 else { return }
        let fields: [Field] = reference.shape.form == .one ? reference.shape.objectType?.fields(in: version) ?? [] : []
        let end: Node = (try? registry.resolve(target)) ?? target
        for member in reference.holder.members where member.name != "$ref" && !member.key.cursor.text.isExtension {
            guard !["summary", "description"].contains(member.name),
                end[member.name]?.isSameValue(as: member.value) != true
            else { continue }
            note(
                "\(member.key.brief) has no effect beside a $ref; put it where the reference leads",
                cause: "beside a reference", at: member.key, in: reference.holder,
                bearsOnVerdicts: fields.named(member.key.cursor.text)?.isProse != true)
        }
    }

    /// Bundlers follow a `$ref` anywhere, where OpenAPI allows one only in some places.
    private mutating func inline(_ target: Node, for reference: Reference) {
        let entries: Range<Int> = target.index..<target.index + target.cursor.span
        let isPortable: Bool =
            target.document === reference.holder.document
            || !entries.contains { target.document.node(at: $0).cursor["$ref"] != nil }
        if mends, isPortable,
            !entries.contains(reference.holder.index) || target.document !== reference.holder.document,
            reference.shape.form != .list || target.kind == .array
        {
            mending.replacements[reference.holder] = .copy(target)
        } else if mending.replacements[reference.holder] == nil {
            note(
                "a $ref has no effect under \(title(of: reference.holder)); write the value here", at: reference.value,
                in: reference.holder)
        }
    }
}

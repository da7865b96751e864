import StubwrightDocument
import StubwrightSchema

/// Writes shapes as JSON Schema. An object that is a whole body, an item of a collection, or found in several places
/// becomes a named component.
final class SchemaWriter {
    /// What to call an object, should it need a name.
    struct Naming {
        var own: String
        /// For the items of a list here.
        var item: String
        /// Put in front where the name is taken, or says too little.
        var owner: String = ""
    }

    private static let vagueNames: Set<String> = [
        "", "Data", "Item", "Result", "Value", "Entry", "Element", "Object", "Record", "List", "Content", "Node",
    ]

    private var uses: [ObjectIdentifier: Int] = [:]
    private var names: [ObjectIdentifier: String] = [:]
    private var taken: NamePool = NamePool()
    private var named: [(name: String, record: ObservedObjects)] = []

    /// `roots` are all the shapes that will be written. They are rearranged for good.
    init(roots: [ObservedValues]) {
        for root in roots { root.findMaps() }
        var distinct = DistinctObjects()
        for found in Self.places(under: roots).compactMap(\.record) where found.fields.count >= 2 {
            distinct.add(found)
        }
        for record in Self.places(under: roots).compactMap(\.record) { uses[ObjectIdentifier(record), default: 0] += 1 }
    }

    /// Every shape once, the outermost first.
    private static func places(under roots: [ObservedValues]) -> [ObservedValues] {
        var places: [ObservedValues] = roots
        var seen: Set<ObjectIdentifier> = Set(roots.map(ObjectIdentifier.init))
        var next = 0
        while next < places.count {
            places += places[next].children.filter { seen.insert(ObjectIdentifier($0)).inserted }
            next += 1
        }
        return places
    }

    func schema(ofBody shape: ObservedValues, naming: Naming) -> JSON { schema(of: shape, naming: naming, depth: .max) }

    /// The schemas that `schema(ofBody:)` has referred to, and those that they refer to.
    func components() -> [JSON.Member] {
        var members: [JSON.Member] = []
        while members.count < named.count {
            let (name, record): (String, ObservedObjects) = named[members.count]
            members.append(JSON.Member(name, .object([JSON.Member("type", "object")] + keywords(of: record, in: name))))
        }
        return members
    }

    /// `depth` counts the objects that are written inline around this one. At `.max`, an object is always named.
    private func schema(of shape: ObservedValues, naming: Naming, depth: Int) -> JSON {
        guard !shape.isTooDeep else { return ["description": "Nested too deeply to describe."] }
        guard !shape.kinds.isEmpty else {
            return ["description": "Always null in the samples, so its type is unknown."]
        }
        var branches: [JSON] = []
        var types: TypeSet = shape.types
        var rest: [JSON.Member] = []
        if let record = shape.record, !record.fields.isEmpty {
            if depth >= 2 || uses[ObjectIdentifier(record), default: 0] > 1 || shape.mapValues != nil {
                branches.append(["$ref": .string("#/components/schemas/" + name(record, naming))])
                if shape.mapValues == nil { types.remove(.object) }
            } else {
                rest = keywords(
                    of: record, in: Self.vagueNames.contains(naming.own) ? naming.owner : naming.own, depth: depth + 1)
            }
        }
        let inner = Naming(own: naming.item, item: naming.item, owner: naming.owner)
        if let values = shape.mapValues {
            rest.append(JSON.Member("additionalProperties", schema(of: values, naming: inner, depth: .max)))
        }
        if types.contains(.array) {
            rest.append(JSON.Member("items", shape.items.map { schema(of: $0, naming: inner, depth: .max) } ?? [:]))
        }
        if shape.kinds == .string, let format = shape.formats.first {
            rest.append(JSON.Member("format", .string(format.rawValue)))
        } else if types.subtracting(.null) == .integer, shape.integerBits == 64 {
            rest.append(JSON.Member("format", "int64"))
        }
        if !types.isEmpty { branches.append(.object([JSON.Member("type", Self.json(types))] + rest)) }
        return branches.count == 1 ? branches[0] : ["anyOf": .array(branches)]
    }

    private func keywords(of record: ObservedObjects, in owner: String, depth: Int = 0) -> [JSON.Member] {
        let required: [JSON] = record.fields.filter(record.isRequired).map { .string($0.name) }
        let properties: [JSON.Member] = record.fields.map { field in
            let naming = Naming(
                own: Words.typeName(field.name), item: Words.typeName(field.name, singular: true), owner: owner)
            return JSON.Member(field.name, schema(of: field.shape, naming: naming, depth: depth))
        }
        return (required.isEmpty ? [] : [JSON.Member("required", .array(required))])
            + [JSON.Member("properties", .object(properties))]
    }

    private func name(_ record: ObservedObjects, _ naming: Naming) -> String {
        if let known = names[ObjectIdentifier(record)] { return known }
        var wanted: [String] = [naming.own, naming.owner + naming.own]
        if Self.vagueNames.contains(naming.own) || naming.own.utf8.first?.isASCIIDigit == true {
            // `CoinName` and `order_id` say what they are part of, unless they only point at something else.
            let keys: [[String]] = record.fields.map { Words.split($0.name) }
            let endings: [String] = ["name", "id"].filter { !keys.contains([$0]) }
            let hint: String? = keys.first { $0.count == 2 && endings.contains($0[1]) }?[0]
            let isPersonal: Bool = ["first", "last", "full", "display"].contains(hint)
            let stem: String = naming.owner.hasSuffix("Response") ? String(naming.owner.dropLast(8)) : naming.owner
            // The `items` of `tracks` are each a track.
            let one: String = Words.typeName(stem, singular: true)
            wanted =
                (one == stem ? [] : [one]) + (hint.map { isPersonal ? [] : [Words.typeName($0)] } ?? [])
                + [stem + (naming.own.isEmpty ? "Item" : naming.own)]
        }
        let name: String = taken.claim(wanted.map { String($0.suffix(64)) })
        names[ObjectIdentifier(record)] = name
        named.append((name, record))
        return name
    }

    private static func json(_ types: TypeSet) -> JSON {
        let all: [(TypeSet, JSON)] = [
            (.object, "object"), (.array, "array"), (.string, "string"),
            (.integer, types.contains(.number) ? "number" : "integer"), (.boolean, "boolean"), (.null, "null"),
        ]
        let names: [JSON] = all.filter { types.contains($0.0) }.map(\.1)
        return names.count == 1 ? names[0] : .array(names)
    }
}

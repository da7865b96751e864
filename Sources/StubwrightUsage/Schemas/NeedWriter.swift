import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Writes what a model needs as a schema. It recurses: call it on a deep stack.
struct NeedWriter {
    private let needs: ModelNeeds
    private let writer: SchemaWriter
    /// Tells this model's components from those of another whose types have the same names.
    private var mark: String = ""
    /// The types that stand in several places, in themselves or in a mapping. Any other is written where it stands.
    private var shared: Set<Int> = []

    init(_ needs: ModelNeeds, writer: SchemaWriter) {
        self.needs = needs
        self.writer = writer
        var uses: [Int: Int] = [:]
        var mapped: Set<Int> = []
        var pending: [ModelNeed] = [needs.root]
        while let need = pending.popLast() {
            pending += need.parts
            if case .discriminated(let union) = need { mapped.formUnion(union.positions) }
            guard case .type(let position) = need else { continue }
            if uses[position] == nil { pending.append(needs.types[position].need) }
            uses[position, default: 0] += 1
        }
        shared = mapped.union(uses.filter { $0.value > 1 && !needs.types[$0.key].need.parts.isEmpty }.keys)
        mark = String(JSON.array([schema, components]).text().digest.prefix(8))
    }

    var schema: JSON { json(of: needs.root) }

    var components: JSON {
        .object(shared.sorted().map { JSON.Member(name(ofType: $0), json(of: needs.types[$0].need)) })
    }

    private func name(ofType position: Int) -> String {
        "\(SchemaWriter.componentName(needs.types[position].name))-\(mark)-\(position)"
    }

    private func json(of need: ModelNeed) -> JSON {
        switch need {
        case .whole(let nodes): return JSON(allOf: nodes.map(writer.json(at:)))
        case .types(let types, let format):
            guard var json = types.json.map({ type -> JSON in ["type": type] }) else { return .boolean(!types.isEmpty) }
            json["format"] = format.map { .string($0.rawValue) }
            return json
        case .among(let values): return ["enum": .array(values)]
        case .outside(let values): return ["type": "string", "not": ["enum": .array(values)]]
        case .array(let item, let least):
            var json: JSON = ["type": "array", "items": json(of: item)]
            json["minItems"] = least > 0 ? JSON(least) : nil
            return json
        case .object(let properties, let sought, let entries): return object(properties, sought, entries)
        case .discriminated(let union): return json(of: union)
        case .any(let branches): return union(branches.map(json(of:)))
        case .all(let parts): return JSON(allOf: parts.map(json(of:)))
        case .type(let position):
            return shared.contains(position)
                ? SchemaWriter.reference(to: name(ofType: position)) : json(of: needs.types[position].need)
        }
    }

    private func json(of union: ModelNeed.Discriminated) -> JSON {
        func target(_ position: Int) -> JSON { .string(SchemaWriter.referencePrefix + name(ofType: position)) }
        let mapping: [JSON.Member] = union.branches.flatMap { branch in
            branch.tags.map { JSON.Member($0, target(branch.position)) }
        }
        var discriminator: JSON = ["propertyName": .string(union.key), "mapping": .object(mapping)]
        discriminator["defaultMapping"] = union.fallback.map(target)
        return ["anyOf": .array(union.positions.map { ["$ref": target($0)] }), "discriminator": discriminator]
    }

    /// A key that is only sought goes under `patternProperties`. As a property, it would read as one that the API has
    /// dropped.
    private func object(_ properties: [ModelNeed.Member], _ sought: [ModelNeed.Member], _ entries: ModelNeed?) -> JSON {
        var object: JSON = ["type": "object"]
        object["required"] = JSON(names: properties.filter(\.isRequired).map(\.name))
        if !properties.isEmpty || entries == nil {
            object["properties"] = .object(properties.map { JSON.Member($0.name, json(of: $0.need)) })
        }
        let patterns: [JSON.Member] = sought.map { member in
            let escaped: [String] = member.name.map { #"^$\.*+?()[]{}|"#.contains($0) ? "\\\($0)" : String($0) }
            return JSON.Member("^\(escaped.joined())$", json(of: member.need))
        }
        object["patternProperties"] = patterns.isEmpty ? nil : .object(patterns)
        object["additionalProperties"] = entries.map(json(of:))
        return object
    }

    /// One schema and null are written as a list of types, where nothing else in that schema would refuse null.
    private func union(_ branches: [JSON]) -> JSON {
        let refusing: Set<String> = ["enum", "const", "$ref", "allOf", "anyOf", "oneOf", "not", "if", "x-encrypted"]
        guard branches.count == 2, branches[1] == ["type": "null"], let type = branches[0]["type"],
            !branches[0].members.contains(where: { refusing.contains($0.key) })
        else { return ["anyOf": .array(branches)] }
        var json: JSON = branches[0]
        json["type"] = .array((type.string == nil ? type.items : [type]).filter { $0 != "null" } + ["null"])
        return json
    }
}

import StubwrightDocument
import StubwrightSchema

extension JSON {
    /// The schema that demands all of `schemas`.
    init(allOf schemas: [JSON]) { self = schemas.count > 1 ? ["allOf": .array(schemas)] : schemas.first ?? [:] }

    /// A list of strings. Nil for none, since OpenAPI leaves an empty list out.
    init?(names: [String]) {
        guard !names.isEmpty else { return nil }
        self = .array(names.map(JSON.string))
    }

    /// An object in the order of its keys.
    init(sorting members: [String: JSON]) {
        self = .object(members.keys.sorted().map { Member($0, members[$0] ?? .null) })
    }

    var items: [JSON] { if case .array(let items) = self { items } else { [] } }
    var string: String? { if case .string(let text) = self { text } else { nil } }
}

extension TypeSet {
    /// The value of `type`. Nil where every type is admitted.
    var json: JSON? {
        let names: [String] = ["object", "array", "string", "number", "integer", "boolean", "null"].filter { name in
            name.withUTF8Bytes(TypeSet.init(named:)).map(contains) == true && (name != "integer" || !contains(.number))
        }
        return self == .any ? nil : names.count == 1 ? .string(names[0]) : JSON(names: names)
    }
}

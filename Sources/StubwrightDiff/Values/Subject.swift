import StubwrightDocument
import StubwrightSchema

/// What to call the value that a schema describes, from where the schema is written.
struct Subject {
    /// The component that it is written in. In a file of its own, the name of that file.
    private(set) var component: String?
    /// Whether `component` is a file's name.
    private(set) var isFile: Bool = false
    /// The keys that lead to it, with `*` for any item or entry.
    private(set) var keys: [String] = []

    init(_ schema: Node) {
        var rest: ArraySlice<String> = schema.path[...]
        var isInSchema: Bool = false
        if rest.starts(with: ["components", "schemas"]) {
            rest = rest.dropFirst(2)
            component = rest.popFirst()
            isInSchema = true
        } else if schema.document.root["openapi"] == nil, schema.document.root["swagger"] == nil,
            !rest.contains(where: { $0 == "schema" })
        {
            component = schema.location.path.split(atEach: "/").last?.split(atFirst: ".").before
            isFile = true
            isInSchema = true
        }
        while let step = rest.popFirst() {
            switch step {
            case "definitions", "$defs":
                (component, isFile, keys, isInSchema) = (rest.popFirst(), false, [], true)
            case "schema", "itemSchema": isInSchema = true
            case "properties" where isInSchema: keys += rest.popFirst().map { [$0] } ?? []
            case "patternProperties" where isInSchema:
                rest = rest.dropFirst()
                keys.append("*")
            case "propertyNames" where isInSchema: keys.append("(key)")
            case "prefixItems" where isInSchema: keys += rest.popFirst().map { [$0] } ?? []
            case "items" where isInSchema, "additionalProperties" where isInSchema: keys.append("*")
            default: break
            }
        }
    }
}

extension Schema {
    /// Nil unless it is a whole component. `Subject` names the one that any schema is written in.
    var componentName: String? {
        ["schemas", "definitions", "$defs"].contains(node.parent?.key?.string) ? node.key?.string : nil
    }
}

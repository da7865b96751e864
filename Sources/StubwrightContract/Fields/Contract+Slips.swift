import StubwrightDocument
import StubwrightSchema

/// A part of a contract that a payload was held to.
package enum CheckedPart: Hashable, Sendable {
    case body(BodyPart, of: APIOperation)
    /// A whole request and its response. Nil for one that found no operation.
    case exchange(APIOperation?)
    case schema(Node)
}

extension Contract {
    /// Warnings for the slips that verdicts on these parts rest on. The audit gives the same ones, and the others.
    package func slips(bearingOn checked: some Sequence<CheckedPart>) -> [Finding] {
        guard description.slips.bearsOnVerdicts else { return [] }
        var parts: [(node: Node, shape: Shape)] = []
        var holders: [Node?] = []
        func include(_ names: [String], of object: Node?, _ type: ObjectType) {
            holders.append(object)
            for field in type.fields(in: version) where names.contains(field.name.description) {
                if let value = object?[field.name.description] { parts.append((value, field.shape)) }
            }
        }
        for part in Set(checked) {
            switch part {
            case .schema(let node): parts.append((node, .one(.schema)))
            case .body(.request, let operation):
                include(
                    [version == .swagger2 ? "parameters" : "requestBody", "consumes"], of: operation.node, .operation)
                if version == .swagger2 { include(["parameters"], of: operation.pathItem, .pathItem) }
            case .body(.response(let key), let operation):
                include(["produces"], of: operation.node, .operation)
                holders.append(operation.node["responses"].flatMap { try? resolve($0) })
                if let response = try? response(of: operation, for: key) {
                    parts.append((response.node, .one(.response)))
                }
            case .exchange(let operation):
                include(["servers", "security", "securityDefinitions", "schemes"], of: root, .contract)
                include(["securitySchemes"], of: root["components"], .components)
                holders.append(root["paths"])
                guard let operation else {
                    holders += root["paths"]?.entries.map { try? resolve($0.value) } ?? []
                    continue
                }
                include(["parameters", "servers"], of: operation.pathItem, .pathItem)
                holders += pathItems[operation.path] ?? []
                parts.append((operation.node, .one(.operation)))
            }
            if version == .swagger2 { include(["consumes", "produces"], of: root, .contract) }
        }
        return description.slips(within: parts, of: holders.compactMap { $0 })
    }

    private var pathItems: [String: [Node]] {
        memos.pathItems.cached {
            Dictionary(grouping: root["paths"]?.entries ?? [], by: \.name).mapValues { $0.map(\.value) }
        }
    }
}

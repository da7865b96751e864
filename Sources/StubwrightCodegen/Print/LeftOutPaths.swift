import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// What a generated file keeps of the operations that get no member: enough to name one that an app calls, and to
/// mask the secrets in its URL.
struct LeftOutPaths {
    private let router: Router
    private let operations: [APIOperation]

    /// Nil where every operation gets a member.
    init?(_ contract: Contract, beside chosen: [APIOperation]) {
        let identifiers: Set<String> = Set(chosen.map(\.identifier))
        operations = contract.operations.filter { !identifiers.contains($0.identifier) }
        guard !operations.isEmpty else { return nil }
        router = Router(contract)
    }

    /// A contract's `paths`, one a line.
    var json: String {
        var items: [String: JSON] = [:]
        for operation in operations {
            var item: JSON = items[operation.path] ?? [:]
            if operation.node.parent?.key?.string == "additionalOperations" {
                var others: JSON = item["additionalOperations"] ?? [:]
                others[operation.method] = outline(of: operation)
                item["additionalOperations"] = others
            } else {
                item[operation.method.lowercased()] = outline(of: operation)
            }
            items[operation.path] = item
        }
        let lines: [String] = operations.map(\.path).uniqued.map {
            "\(JSON.string($0).text()):\((items[$0] ?? [:]).text())"
        }
        return "{\(lines.joined(separator: ",\n"))}"
    }

    private func outline(of operation: APIOperation) -> JSON {
        var outline: JSON = [:]
        if operation.node["servers"] ?? operation.pathItem["servers"] != nil {
            outline["servers"] = [["url": .string(SecretPolicy.withoutSecrets(server: router.baseURL(of: operation)))]]
        }
        let inURL: [Parameter] = ((try? router.parameters(of: operation)) ?? []).filter {
            $0.place == .path || $0.place == .query
        }
        let parameters: [JSON] = router.contract.withValidator { validator in
            inURL.compactMap { parameter in
                let value: SchemaOutline = validator.outline(at: parameter.schema)
                let isSecret: Bool = value.isSecret || value.item(at: 0).isSecret
                let spans: Bool = parameter.place == .path && parameter.spansSegments(in: router.contract)
                guard isSecret || spans else { return nil }
                var entry: JSON = ["name": .string(parameter.name), "in": .string(parameter.place.rawValue)]
                entry["schema"] = isSecret ? ["format": "password"] : nil
                entry["x-multi-segment"] = spans ? true : nil
                return entry
            }
        }
        if !parameters.isEmpty { outline["parameters"] = .array(parameters) }
        return outline
    }
}

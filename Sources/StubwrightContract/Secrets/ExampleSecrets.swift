import StubwrightDocument
import StubwrightHTTP

/// Finds the secrets in a contract's own examples and defaults, which generated code would otherwise copy.
package struct ExampleSecrets {
    private let contract: Contract
    private let policy: SecretPolicy

    package init(_ contract: Contract) {
        self.contract = contract
        policy = SecretPolicy(contract)
    }

    /// What is written in a secret's place.
    package static func standIn(for secret: Node) -> JSON { secret.kind == .number ? 0 : .string(Placeholder.word) }

    /// The strings and numbers to replace. `owner` is the schema, parameter or media type that has the example.
    ///
    /// A response's example is served, as a fixture is, so it loses only what the contract marks.
    package func values(in example: Node, of owner: Node) -> [Node] {
        let parameter: Node? = owner["in"]?.kind == .string ? owner : owner.key?.string == "schema" ? owner.parent : nil
        let name: String? =
            parameter?["name"]?.string ?? (owner.parent?.key?.string == "properties" ? owner.key?.string : nil)
        let isOfRequest: Bool = Self.isOfRequest(example.path)
        let schema: Node = owner["schema"] ?? owner["itemSchema"] ?? owner
        let content = MediaContent(mediaType: MediaType(owner.key?.string ?? ""), node: owner, schema: owner["schema"])
        let own: [Node] = [schema] + contract.eventContentSchemas(of: content)
        return policy.search(marks: SecretMarks(contract.validators, own: own)) { search in
            let naming: Naming = name.map { search.naming(of: $0, isInQuery: true) } ?? Naming()
            return search.holders(in: example, search.validator?.outline(at: schema), Naming(naming.suspicion)).filter {
                holder in
                !holder.node.isKey && holder.secrets.redactable.contains { isOfRequest || $0.isMarked }
            }.map(\.node)
        }
    }

    /// The example with a stand-in for each of those values.
    package func redacted(_ example: Node, of owner: Node) -> Node? {
        let secrets: Set<Node> = Set(values(in: example, of: owner))
        func copy(_ node: Node) -> JSON {
            switch node.kind {
            case .object: .object(node.members.map { JSON.Member($0.name, copy($0.value)) })
            case .array: .array(node.items.map(copy))
            default: secrets.contains(node) ? Self.standIn(for: node) : JSON(node)
            }
        }
        guard !secrets.isEmpty else { return example }
        return try? DeepStack.run(over: example) { copy(example) }.document().root
    }

    private static func isOfRequest(_ path: [String]) -> Bool {
        let steps: ArraySlice<String> =
            path.first == "paths" ? path.dropFirst(2).prefix(2) : path.prefix(path.first == "components" ? 2 : 1)
        return steps.contains { ["parameters", "requestBody", "requestBodies"].contains($0) }
    }
}

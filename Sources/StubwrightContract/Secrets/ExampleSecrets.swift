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

    /// The strings and numbers to replace, each with what takes its place. `owner` is the schema, parameter or media
    /// type that has the example.
    ///
    /// A response's example is served, as a fixture is, so it loses only what the contract marks.
    package func standIns(in example: Node, of owner: Node) -> [Node: JSON] {
        let parameter: Node? = owner["in"]?.kind == .string ? owner : owner.key?.string == "schema" ? owner.parent : nil
        let name: String? =
            parameter?["name"]?.string ?? (owner.parent?.key?.string == "properties" ? owner.key?.string : nil)
        let isOfRequest: Bool = Self.isOfRequest(example.path)
        let schema: Node = owner["schema"] ?? owner["itemSchema"] ?? owner
        let content = MediaContent(mediaType: MediaType(owner.key?.string ?? ""), node: owner, schema: owner["schema"])
        let own: [Node] = [schema] + contract.eventContentSchemas(of: content)
        let marks = SecretMarks(contract.validators, own: own)
        let counts: (Secret) -> Bool = { isOfRequest || $0.isMarked }
        let holders: [Node] = policy.search(marks: marks) { search in
            let naming: Naming = name.map { search.naming(of: $0, isInQuery: true) } ?? Naming()
            return search.holders(in: example, search.validator?.outline(at: schema), Naming(naming.suspicion))
                .filter { !$0.node.isKey && $0.secrets.redactable.contains(where: counts) }.map(\.node)
        }
        var standIns: [Node: JSON] = [:]
        for holder in holders { standIns[holder] = holder.kind == .number ? 0 : .string(Placeholder.word) }
        guard let events = contract.eventSchema(of: content) else { return standIns }
        // The text of a stream loses only the secrets in it, as a fixture would.
        let checker = ContractChecker(contract: contract)
        let expectation: BodyExpectation = .content(content, isOfRequest ? .request : .response)
        for text in [example] + example.items where text.kind == .string {
            let body = Body(bytes: events.text(ofExample: text).utf8, mediaType: content.mediaType)
            let payload: Payload = checker.payload(of: body, against: expectation)
            let secrets: [Secret] = policy.search(marks: marks) { $0.secrets(in: payload, own: own).secrets }
            guard secrets.redactable.contains(where: counts) else { continue }
            let cleared: Redactor.Outcome? = try? Redactor(policy).redacted(body, against: (checker, expectation))
            standIns[text] = .string(cleared.map { String(decoding: $0.bytes, as: UTF8.self) } ?? Placeholder.word)
        }
        return standIns
    }

    /// The example with a stand-in for each of those values.
    package func redacted(_ example: Node, of owner: Node) -> Node? {
        let secrets: [Node: JSON] = standIns(in: example, of: owner)
        func copy(_ node: Node) -> JSON {
            switch node.kind {
            case .object: .object(node.members.map { JSON.Member($0.name, copy($0.value)) })
            case .array: .array(node.items.map(copy))
            default: secrets[node] ?? JSON(node)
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

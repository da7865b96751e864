import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

extension ContractChecker {
    /// The keys of a body that its schema says nothing of, each once. Unlike the rule `undeclared-property`, this also
    /// looks into an object whose schema lists no key at all. They may be secrets.
    package func undescribedKeys(in body: Body, as part: BodyPart, of operation: APIOperation) -> [String] {
        let payload: Payload = payload(of: body, against: expectation(for: body.mediaType, as: part, of: operation))
        guard let root = payload.document?.root else { return [] }
        return contract.withValidator { validator in
            var values: [(node: Node, outline: SchemaOutline)] = []
            if let schema = payload.schema { values.append((root, validator.outline(at: schema))) }
            if let schema = payload.itemSchema { values += root.items.map { ($0, validator.outline(at: schema)) } }
            var keys: Set<String> = []
            while let (node, outline) = values.popLast() {
                values += node.items.enumerated().map { ($1, outline.item(at: $0)) }
                for member in node.members {
                    let inner: SchemaOutline = outline.property(member.name)
                    if inner.schemas.isEmpty { keys.insert(member.name) } else { values.append((member.value, inner)) }
                }
            }
            return keys.sorted()
        }
    }
}

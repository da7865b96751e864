import StubwrightContract
import StubwrightDocument

/// Finds the secrets in a contract's examples and defaults that generated code can do without. Those that a response
/// can show are served, as a fixture's values are, and stay.
struct ExampleSecrets {
    let contract: Contract
    let policy: SecretPolicy

    /// `owner` is the schema, parameter or media type that has the example.
    func values(in example: Node, of owner: Node?) -> [Node] {
        guard let owner else { return [] }
        guard Self.isOfRequest(example.path) else {
            // No sample shows the example of a marked value.
            let isMarked: Bool =
                owner["format"]?.string == "password" || owner["writeOnly"]?.bool == true
                || owner[EncryptedDeclaration.keyword] != nil
            return isMarked && owner.parent?.key?.string == "properties"
                ? values(in: example, of: owner, named: nil) : []
        }
        let parameter: Node? = owner["in"]?.kind == .string ? owner : owner.key?.string == "schema" ? owner.parent : nil
        let property: String? = owner.parent?.key?.string == "properties" ? owner.key?.string : nil
        return values(in: example, of: owner, named: parameter?["name"]?.string ?? property)
    }

    private func values(in example: Node, of owner: Node, named name: String?) -> [Node] {
        policy.holders(
            inExample: example, named: name, marks: SecretMarks(contract.validators, own: [owner["schema"] ?? owner]))
    }

    private static func isOfRequest(_ path: [String]) -> Bool {
        let steps: ArraySlice<String> =
            path.first == "paths" ? path.dropFirst(2).prefix(2) : path.prefix(path.first == "components" ? 2 : 1)
        return steps.contains { ["parameters", "requestBody", "requestBodies"].contains($0) }
    }
}

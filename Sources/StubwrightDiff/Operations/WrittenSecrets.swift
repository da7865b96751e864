import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// The secrets that a contract spells out, as in the `enum` of a password, and that a finding or a witness would repeat.
/// A value that the solver makes up is no secret, and stays, so that the witness holds.
struct WrittenSecrets {
    private(set) var policy: SecretPolicy

    /// The strings of a witness that the contract lists for a secret value.
    static func listed(in value: JSON, by outline: SchemaOutline, named name: String = "", inSecret: Bool = false)
        -> [String]
    {
        let isSecret: Bool = inSecret || outline.isSecret
        switch value {
        case .string(let text):
            let isListed: Bool = outline.schemas.contains { $0.listedValues?.contains { $0.string == text } == true }
            return isListed && (isSecret || SecretPolicy().isSecret(name: name, value: text)) ? [text] : []
        case .array(let items):
            return items.indices.flatMap {
                listed(in: items[$0], by: outline.item(at: $0), named: name, inSecret: isSecret)
            }
        case .object(let members):
            return members.flatMap {
                listed(in: $0.value, by: outline.property($0.key), named: $0.key, inSecret: isSecret)
            }
        case .null, .boolean, .number: return []
        }
    }

    mutating func learn(from change: Change) {
        let lists: [Node] = [change.old, change.new].filter {
            ["enum", "const"].contains($0.key?.string) && concernsSecret($0)
        }
        for value in change.secrets + lists.flatMap({ $0.items + [$0] }).compactMap(\.string) {
            policy.learn(credential: value)
        }
    }

    /// Whether a schema, a parameter or one of their keywords is about a secret value, whose example may be on the same line.
    func concernsSecret(_ node: Node) -> Bool {
        let value: Node = node.isKey ? node.parent?[node.string ?? ""] ?? node : node
        return [value, value.parent].contains { holder in
            let names: [String?] = [holder?.key?.string, holder?["name"]?.string, holder?.parent?["name"]?.string]
            return holder?["writeOnly"]?.bool == true || holder?["format"]?.string == "password"
                || names.contains { $0.map { !$0.hasPrefix("/") && policy.isSecret(name: $0) } ?? false }
        }
    }

    func masking(_ value: JSON) -> JSON {
        switch value {
        case .string(let text): .string(policy.masking(text))
        case .array(let items): .array(items.map(masking))
        case .object(let members): .object(members.map { JSON.Member(policy.masking($0.key), masking($0.value)) })
        case .null, .boolean, .number: value
        }
    }
}

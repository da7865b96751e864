import StubwrightContract
import StubwrightDocument

/// What the configuration says about calling one contract's API.
package struct VerifySettings: Sendable {
    /// The name of an environment variable that holds a secret.
    package struct Variable: Sendable {
        let name: String
        let location: Location?

        package init(_ name: String, at location: Location? = nil) {
            self.name = name
            self.location = location
        }

        func value(for purpose: String) throws(Finding) -> String {
            if let value = Disk.environment(name)?.trimmed, !value.isEmpty { return value }
            // What does not look like a variable's name may be the secret itself, given by mistake.
            let isName: Bool =
                name.utf8.allSatisfy { $0 == "_" || $0.isASCIIDigit || $0 != $0.lowercasedASCII }
                && (name.contains(substring: "_") || name.count <= 12)
            let finding = Finding(
                location == nil ? .usage : .configuration,
                "\(isName ? "$" + name : "the environment variable") is not set, and \(purpose) is to come from it",
                at: location)
            throw isName ? finding : finding.withoutExcerpt
        }
    }

    enum Value: Sendable {
        case literal(JSON)
        case secret(Variable)
    }

    /// The key that names the contract.
    var contract: Node?
    var credentials: [(scheme: Node, variable: Variable)] = []
    var headers: [(name: String, value: Value)] = []
    /// For any operation that has a parameter of that name.
    var parameters: [(name: Node, value: Value)] = []
    var operations: [(name: Node, parameters: [(name: Node, value: Value)])] = []
    var skipped: [Node] = []

    init() {}

    init(_ member: Node.Member) throws(Finding) {
        contract = member.key
        let node: Node = try member.value.fields(["credentials", "headers", "parameters", "operations", "skip"])
        if let given = node["credentials"], given.kind != .object, given.kind != .null { throw Self.exposed(given) }
        for entry in try node["credentials"]?.mapping() ?? [] {
            guard case .secret(let variable) = try Self.value(entry.value) else { throw Self.exposed(entry.value) }
            credentials.append((entry.key, variable))
        }
        for entry in try node["headers"]?.mapping() ?? [] {
            let value: Value = try Self.value(entry.value)
            if case .literal = value {
                guard !SecretPolicy().isSecret(name: entry.name) else { throw Self.exposed(entry.value) }
                headers.append((entry.name, .literal(.string(try entry.value.text()))))
            } else {
                headers.append((entry.name, value))
            }
        }
        parameters = try Self.values(node["parameters"])
        for entry in try node["operations"]?.mapping() ?? [] {
            operations.append((entry.key, try Self.values(entry.value)))
        }
        skipped = node["skip"]?.oneOrMany ?? []
    }

    private static func values(_ node: Node?) throws(Finding) -> [(name: Node, value: Value)] {
        var values: [(name: Node, value: Value)] = []
        for entry in try node?.mapping() ?? [] { values.append((entry.key, try value(entry.value))) }
        return values
    }

    private static func value(_ node: Node) throws(Finding) -> Value {
        guard node.count == 1, let name = node["env"] else { return .literal(JSON(node)) }
        return .secret(Variable(try name.text(), at: name.location))
    }

    private static func exposed(_ node: Node) -> Finding {
        node.configurationError("a credential does not belong in this file; give it as {env: NAME}").withoutExcerpt
    }
}

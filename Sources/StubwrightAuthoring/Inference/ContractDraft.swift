import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// An OpenAPI 3.1 contract in the making. It accepts every body that it was given.
package final class ContractDraft {
    private let title: String
    private var servers: [String] = []
    private var operations: [OperationDraft] = []
    private var operationsByPath: [String: [OperationDraft]] = [:]

    private let policy: SecretPolicy

    /// The policy tells which keys and names are secrets, and so stay out of the contract.
    package init(title: String, policy: SecretPolicy = SecretPolicy()) {
        self.title = title
        self.policy = policy
    }

    package func add(server: String) { servers.append(server) }

    /// The operation with this method and path template, which is added if it is new.
    package func operation(_ method: String, _ path: String) -> OperationDraft {
        if let known = operationsByPath[path]?.first(where: { $0.method == method }) { return known }
        let operation = OperationDraft(method: method, path: path, policy: policy)
        operations.append(operation)
        operationsByPath[path, default: []].append(operation)
        return operation
    }

    /// To be called once: finding maps and shared shapes uses the samples up.
    package func finish() -> JSON {
        DeepStack.run {
            let writer = SchemaWriter(roots: operations.flatMap(\.shapes))
            var identifiers = NamePool()
            var items: [String: JSON] = [:]
            var schemes: JSON = [:]
            for operation in operations {
                items[operation.path, default: [:]][operation.method.lowercased()] = operation.json(
                    identifier: identifiers.claim(operation.identifiers), writer: writer)
                for scheme in operation.schemes { schemes[scheme.key] = scheme.value }
            }
            let schemas: [JSON.Member] = writer.components()
            var components: JSON = [:]
            components["schemas"] = schemas.isEmpty ? nil : .object(schemas)
            components["securitySchemes"] = schemes == [:] ? nil : schemes
            var contract: JSON = ["openapi": "3.1.0", "info": ["title": .string(title), "version": "0.1.0"]]
            contract["servers"] = servers.isEmpty ? nil : .array(servers.uniqued.map { ["url": .string($0)] })
            contract["paths"] = .object(operations.map(\.path).uniqued.map { JSON.Member($0, items[$0] ?? [:]) })
            contract["components"] = components == [:] ? nil : components
            return contract
        }
    }
}

extension ContractDraft {
    /// Adds the operation that a user names as `GET /users/{id}`, `GET /users/:id` or `GET https://host/users?page=1`.
    /// It is spelled to suit the `base` that it will be added to.
    package func operation(named text: String, in base: InferredContract? = nil) throws(Finding) -> OperationDraft {
        let (method, target): (String, String?) = text.trimmed.split(atFirst: " ")
        let url = URLParts(target ?? "")
        guard let target, OperationDraft.methods.contains(method.uppercased()), url.path.hasPrefix("/"),
            target.trimmed.hasPrefix("/") || url.host != nil
        else {
            throw Finding(.usage, "--operation takes a method and a path, as in \"GET /users/{id}\"", at: nil)
        }
        let path: String = url.path.split(atEach: "/").map { $0.hasPrefix(":") ? "{\($0.dropFirst())}" : $0 }
            .joined(separator: "/")
        let names: [String] = OperationDraft.variables(in: path)
        guard Set(names).count == names.count, !names.contains(""),
            ["{", "}"].allSatisfy({ path.split(atEach: $0).count == names.count + 1 })
        else { throw Finding(.usage, "each {variable} of a path needs braces and a name of its own", at: nil) }
        guard !path.withUTF8Bytes(policy.holdsSecret(key:)) else {
            throw Finding(.usage, "the path holds a credential; put a {variable} in its place", at: nil)
        }
        let place: (server: String?, path: String) = base?.place(origin: url.origin, path: path) ?? (url.origin, path)
        if let server = place.server { add(server: server) }
        let operation: OperationDraft = operation(method.uppercased(), place.path)
        operation.add(HTTPRequest(method: operation.method, url: target), pathValues: [:])
        return operation
    }
}

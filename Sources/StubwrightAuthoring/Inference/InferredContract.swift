import StubwrightContract
import StubwrightDocument

/// A contract that `infer` or `import` saved, with whatever its users have changed since. More can be added to it, and
/// nothing that it says is changed.
package struct InferredContract: Sendable {
    /// The key under `info` that tells such a contract from one that somebody else wrote.
    package static let mark: JSON.Member = JSON.Member("x-inferred-by", "stubwright")
    private static let schemaPrefix: String = "#/components/schemas/"

    private var contract: JSON
    /// The draft's schemas, and the name that each has been given here.
    private var drafted: [String: JSON] = [:]
    private var adopted: [String: String] = [:]
    private var schemaNames: NamePool = NamePool()
    /// The names that the contract had for each of its schemas.
    private var namesOfSchemas: [JSON: [String]] = [:]
    private var newSchemas: [JSON.Member] = []

    /// Nil without the mark, or in a version that does not read a draft's schemas as they are meant.
    package init?(_ root: Node) {
        guard root["info"]?[Self.mark.key].map({ JSON($0) }) == Self.mark.value,
            let version = root["openapi"]?.scalarText, ["3.1", "3.2"].contains(where: version.hasPrefix)
        else { return nil }
        contract = JSON(root)
    }

    /// A finished draft as it is saved.
    package static func marking(_ draft: JSON) -> JSON {
        var marked: JSON = draft
        marked["info"]?[mark.key] = mark.value
        return marked
    }

    /// A URL's server and path as this contract spells them: under a base path, and with its own names for variables.
    func place(origin: String?, path: String) -> (server: String?, path: String) {
        func shape(_ path: String) -> [String] { path.split(atEach: "{").map { $0.split(atFirst: "}").after ?? $0 } }
        let whole: String = (origin ?? "") + path
        let server: String? = servers.first { origin != nil && whole.hasPrefix($0 + "/") }
        let own: String = server.map { String(whole.dropFirst($0.count)) } ?? path
        return (
            server ?? origin, (contract["paths"] ?? .null).members.first { shape($0.key) == shape(own) }?.key ?? own
        )
    }

    /// With the operation of a finished draft, or with those of its bodies that the operation here lacks.
    package func adding(_ operation: OperationDraft, from draft: JSON) -> JSON {
        DeepStack.run {
            var copy: InferredContract = self
            copy.add(operation, from: draft)
            return copy.contract
        }
    }

    private var servers: [String] {
        guard case .array(let items)? = contract["servers"] else { return [] }
        return items.compactMap { item in
            guard case .string(let url)? = item["url"] else { return nil }
            return url.hasSuffix("/") ? String(url.dropLast()) : url
        }
    }

    private mutating func add(_ operation: OperationDraft, from draft: JSON) {
        let steps: [String] = ["paths", operation.path, operation.method.lowercased()]
        guard var new = draft[at: steps] else { return }
        for schema in (draft[at: ["components", "schemas"]] ?? .null).members { drafted[schema.key] = schema.value }
        for schema in (contract[at: ["components", "schemas"]] ?? .null).members {
            schemaNames.reserve(schema.key)
            namesOfSchemas[schema.value, default: []].append(schema.key)
        }
        if let old = contract[at: steps], old != .null {
            let completed: JSON = completing(old, from: new)
            contract[at: steps] = completed
        } else {
            new = adopting(new)
            var identifiers: NamePool = operationIdentifiers
            new["operationId"] = .string(identifiers.claim(operation.identifiers))
            if case .array(let wanted)? = draft["servers"],
                !servers.contains(where: { wanted == [["url": .string($0)]] })
            {
                // At the top, they would be those of the other operations too.
                if contract["servers"] == nil, (contract["paths"] ?? .null).members.isEmpty {
                    contract["servers"] = .array(wanted)
                } else {
                    new["servers"] = .array(wanted)
                }
            }
            contract[at: steps] = new
            for scheme in operation.schemes where contract[at: ["components", "securitySchemes", scheme.key]] == nil {
                contract[at: ["components", "securitySchemes", scheme.key]] = scheme.value
            }
        }
        guard !newSchemas.isEmpty else { return }
        let schemas: [JSON.Member] = (contract[at: ["components", "schemas"]] ?? .null).members + newSchemas
        contract[at: ["components", "schemas"]] = .object(schemas)
    }

    /// As folders and generated code spell them.
    private var operationIdentifiers: NamePool {
        var identifiers = NamePool()
        for operation in (contract["paths"] ?? .null).members.flatMap({ $0.value.members }) {
            if case .string(let name)? = operation.value["operationId"] {
                identifiers.reserve(Identifier.camelCase(name))
            }
        }
        return identifiers
    }

    private mutating func completing(_ old: JSON, from new: JSON) -> JSON {
        var operation: JSON = old
        if old["requestBody"] == nil, let body = new["requestBody"] { operation["requestBody"] = adopting(body) }
        guard new["responses"] != OperationDraft.unknownResponses else { return operation }
        if old["responses"] == OperationDraft.unknownResponses { operation["responses"] = [:] }
        for response in (new["responses"] ?? .null).members where operation[at: ["responses", response.key]] == nil {
            operation[at: ["responses", response.key]] = adopting(response.value)
        }
        return operation
    }

    /// A part of the draft, with each schema that it refers to brought along.
    private mutating func adopting(_ value: JSON) -> JSON {
        switch value {
        case .array(let items): return .array(items.map { adopting($0) })
        case .object(let members):
            return .object(
                members.map { member in
                    guard member.key == "$ref", case .string(let reference) = member.value else {
                        return JSON.Member(member.key, adopting(member.value))
                    }
                    let name: String = adopt(schema: String(reference.dropFirst(Self.schemaPrefix.count)))
                    return JSON.Member(member.key, .string(Self.schemaPrefix + name))
                })
        default: return value
        }
    }

    /// The name of an equal schema that is here already, else a free one. One key alone is too little to go by.
    private mutating func adopt(schema name: String) -> String {
        if let known = adopted[name] { return known }
        let free: String = schemaNames.claim([name])
        adopted[name] = free
        let position: Int = newSchemas.count
        let schema: JSON = adopting(drafted[name] ?? [:])
        let twins: [String] = namesOfSchemas[schema] ?? []
        guard
            let twin = twins.contains(name)
                ? name : (schema["properties"] ?? .null).members.count > 1 ? twins.first : nil
        else {
            newSchemas.insert(JSON.Member(free, schema), at: position)
            return free
        }
        adopted[name] = twin
        return twin
    }
}

extension JSON {
    /// The value under these keys. Setting it makes the objects on the way, also where YAML has a key with no value.
    fileprivate subscript(at steps: [String]) -> JSON? {
        get { steps.reduce(Optional(self)) { $0?[$1] } }
        set {
            if self == .null { self = [:] }
            guard steps.count > 1 else {
                self[steps[0]] = newValue
                return
            }
            var inner: JSON = self[steps[0]] ?? [:]
            inner[at: Array(steps.dropFirst())] = newValue
            self[steps[0]] = inner
        }
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// The part of a contract that tests need: some operations and all that they refer to, without prose. Whatever is kept
/// stays in its file and at its pointer, so no reference has to be rewritten.
struct ContractSlice {
    /// What a value's keys mean. Only a keyword can be prose: under `properties`, "description" is a property's name.
    private enum Role: Hashable {
        case keywords, names, data, pathItem, example
    }

    private struct Visit: Hashable {
        let node: Node
        let role: Role
    }

    private static let prose: Set<String> = [
        "description", "summary", "title", "$comment", "externalDocs", "tags", "xml", "callbacks", "links", "flows",
        "scopes",
    ]
    private static let dataKeywords: Set<String> = [
        "enum", "const", "required", "dependentRequired", "security", "$vocabulary",
        "x-message", "x-nullable", "x-discriminator-value", "x-multi-segment", "x-ms-skip-url-encoding", "x-ms-enum",
        "x-extensible-enum",
    ]
    private static let nameKeywords: Set<String> = [
        "properties", "patternProperties", "$defs", "definitions", "dependencies", "dependentSchemas", "responses",
        "content", "headers", "encoding", "variables",
    ]
    private static let referenceKeywords: Set<String> = ["$ref", "$dynamicRef", "$recursiveRef", "$schema"]
    private static let rootKeywords: [String] = [
        "swagger", "host", "basePath", "schemes", "consumes", "produces", "servers", "security",
    ]

    private let contract: Contract
    private let validator: Validator
    private let exampleSecrets: ExampleSecrets
    private let operations: Set<Node>
    private var pending: [Visit] = []
    private var visited: Set<Visit> = []
    private var parts: [ObjectIdentifier: SlicedFile] = [:]
    /// The root file first.
    private(set) var files: [SlicedFile] = []

    init(_ contract: Contract, operations chosen: [APIOperation]) {
        self.contract = contract
        exampleSecrets = ExampleSecrets(contract)
        validator = Validator(registry: contract.registry)
        let kept: [APIOperation] = Self.withRivals(chosen, in: contract)
        operations = Set(kept.map(\.node))
        let root: Node = contract.root
        keep(root, .outline)
        for member in root.members where Self.rootKeywords.contains(member.name) { visit(keyword: member) }
        for schemes in [root["securityDefinitions"], root["components"]?["securitySchemes"]] { add(schemes, .names) }
        let paths: Set<String> = Set(kept.map(\.path))
        for entry in keepReferences(from: root["paths"])?.entries ?? [] where paths.contains(entry.name) {
            add(entry.value, .pathItem)
        }
        while let next = pending.popLast() { visit(next.node, as: next.role) }
    }

    /// Without `/users/me`, a request for it would be taken for `/users/{id}`, and get that operation's stub.
    private static func withRivals(_ chosen: [APIOperation], in contract: Contract) -> [APIOperation] {
        guard chosen.count < contract.operations.count else { return chosen }
        return contract.operations(sharingRequestsWith: chosen)
    }

    private mutating func add(_ node: Node?, _ role: Role) {
        guard let node else { return }
        guard node.cursor.isContainer, role != .data else { return keep(node, .whole) }
        let visit = Visit(node: node, role: role)
        if visited.insert(visit).inserted { pending.append(visit) }
    }

    private mutating func visit(_ node: Node, as role: Role) {
        keep(node, .outline)
        for item in node.items { add(item, .keywords) }
        for member in node.members {
            let name: String = member.name
            let value: Node = member.value
            if value.kind == .string, name == "$ref" || (role == .keywords && Self.referenceKeywords.contains(name)) {
                // One that leads to the wrong kind of object must lead nowhere in a test, too.
                let isRefused: Bool = contract.registry.refuses(value)
                keep(value) { isRefused ? "#/wrong-kind-of-object/" + $0.drop { "#/".contains($0) } : $0 }
                add(try? contract.registry.target(of: value), role)
                continue
            }
            switch role {
            case .keywords: visit(keyword: member)
            case .names, .data: add(value, .keywords)
            case .example: if name == "value" || name == "dataValue" { keep(example: value) }
            case .pathItem where name == "parameters" || name == "servers": visit(keyword: member)
            case .pathItem:
                for operation in name == "additionalOperations" ? value.members.map(\.value) : [value]
                where (try? contract.resolve(operation)).map(operations.contains) == true {
                    add(operation, .keywords)
                }
            }
        }
    }

    private mutating func visit(keyword member: Node.Member) {
        let name: String = member.name
        let value: Node = member.value
        switch name {
        // Under a wrong key, nothing could tell whether a value is a secret.
        case _ where contract.description.unusedKeys.contains(member.key): break
        case "servers" where value.kind == .array: for server in value.items { keep(server: server) }
        case "host" where value.parent == contract.root: keep(value, as: SecretPolicy.withoutSecrets(server:))
        case "example": keep(example: value)
        case "examples" where value.kind == .object && contract.version != .swagger2:
            for example in value.members { add(example.value, .example) }
        case "examples":
            keep(value, .whole)
            for example in value.items + value.members.map(\.value) { redact(example, of: value.parent) }
        case "default", "x-example":
            keep(value, .whole)
            redact(value, of: value.parent)
        case "discriminator": keep(discriminator: value)
        // Messages call a union's branch by its title.
        case "title" where value.parent?.itemIndex != nil: keep(value, .whole)
        case _ where Self.dataKeywords.contains(name): keep(value, .whole)
        case _ where Self.nameKeywords.contains(name): add(value, .names)
        case _ where Self.prose.contains(name) || (name.hasPrefix("x-") && name != EncryptedDeclaration.keyword): break
        default: add(value, .keywords)
        }
    }

    /// A server without its credentials, whether they stand in its URL or in its variables.
    private mutating func keep(server: Node) {
        guard let url = server["url"], let text = url.string else { return add(server, .keywords) }
        keep(url, as: SecretPolicy.withoutSecrets(server:))
        let kept: String = SecretPolicy.withoutSecrets(server: text)
        for variable in server["variables"]?.members ?? [] {
            let name: String = variable.name
            guard kept.contains(substring: "{\(name)}") || !text.contains(substring: "{\(name)}") else { continue }
            if let usual = variable.value["default"], variable.value["enum"] == nil,
                SecretPolicy().isSecret(name: name, value: usual.scalarText ?? "")
            {
                keep(usual) { _ in Placeholder.word }
            } else {
                add(variable.value, .keywords)
            }
        }
    }

    private mutating func keep(_ value: Node, as changed: (String) -> String) {
        keep(value, .whole)
        guard let text = value.scalarText, changed(text) != text else { return }
        parts[ObjectIdentifier(value.document)]?.substitute(.string(changed(text)), for: value)
    }

    private func redact(_ example: Node, of owner: Node?) {
        guard let owner else { return }
        for (secret, standIn) in exampleSecrets.standIns(in: example, of: owner) {
            parts[ObjectIdentifier(secret.document)]?.substitute(standIn, for: secret)
        }
    }

    /// A lone `$ref` in an example is followed if it leads anywhere.
    private mutating func keep(example: Node) {
        keep(example, .whole)
        let isNamed: Bool = example.key?.string != "example"
        redact(example, of: isNamed ? example.parent?.parent?.parent : example.parent)
        if example.count == 1 { add(keepReferences(from: example), .data) }
    }

    /// Subtypes are reached by no `$ref`: they are in the mapping, or among the schemas beside their base.
    private mutating func keep(discriminator node: Node) {
        keep(node, .whole)
        guard let owner = node.parent else { return }
        let discriminator = Discriminator(node, of: validator.schema(at: owner))
        for target in discriminator.targets + discriminator.subtypes.reversed().map(\.schema.node) {
            add(target, .keywords)
        }
    }

    /// Keeps a chain of `$ref`s, and returns where it ends.
    private mutating func keepReferences(from start: Node?) -> Node? {
        guard var node = start, let end = try? contract.resolve(node) else { return nil }
        while let reference = node["$ref"], let next = try? contract.registry.target(of: reference) {
            keep(reference, .whole)
            node = next
        }
        keep(end, .outline)
        return end
    }

    /// Keeps the way to the node too, with whatever on it gives references their base and schemas their dialect.
    private mutating func keep(_ node: Node, _ extent: SlicedFile.Extent) {
        let file: SlicedFile = parts[ObjectIdentifier(node.document)] ?? SlicedFile(node.document)
        if parts.updateValue(file, forKey: ObjectIdentifier(node.document)) == nil { files.append(file) }
        guard file.keep(node, extent) else { return }
        if node.index == 0, node["openapi"] != nil {
            for name in ["openapi", "jsonSchemaDialect", "$self"] { add(node[name], .data) }
            if let info = node["info"] { keep(info, .outline) }
        } else if extent == .outline, node["$id"]?.kind == .string || node["$schema"]?.kind == .string {
            // A `$dynamicRef` may land anywhere in such a resource.
            if node != contract.root { add(node, .keywords) }
        }
        if let parent = node.parent { keep(parent, .outline) }
    }
}

import StubwrightDocument
import StubwrightSchema

/// An OpenAPI description. Its slips are mended and its operations listed at once. Everything else is compiled when a
/// payload needs it, so a broken part stops only the checks that reach it. Safe to share between threads.
package final class Contract: @unchecked Sendable {
    package enum Version: Comparable, Sendable {
        case swagger2, openAPI30, openAPI31, openAPI32

        var dialect: Dialect { self == .swagger2 ? .swagger2 : self == .openAPI30 ? .openAPI30 : .openAPI31 }

        var title: String {
            switch self {
            case .swagger2: "Swagger 2.0"
            case .openAPI30: "OpenAPI 3.0"
            case .openAPI31: "OpenAPI 3.1"
            case .openAPI32: "OpenAPI 3.2"
            }
        }
    }

    package let name: String
    package let version: Version
    package let description: MendedDescription
    package let registry: Registry
    /// Base URLs that the project adds to the contract's own.
    package let extraServers: [String]
    /// In the contract's order.
    package let operations: [APIOperation]
    /// Requests that the API sends. They can have fixtures, but no URL leads to them.
    package let webhooks: [APIOperation]
    /// Why some path items could not be read. Their operations are missing from `operations`.
    package let unreadablePaths: [Finding]
    package let validators: ValidatorPool
    /// Counted through `operations` and then `webhooks`.
    let positionsByIdentifier: [String: Int]
    private let madeMemos: Locked<ContractMemos?> = Locked(nil)

    /// A contract that `isGenerated` had its schemas mended before it was embedded, which spares each test process that work.
    package init(
        name: String, document: Document, loader: ReferenceLoader = .none, extraServers: [String] = [],
        isGenerated: Bool = false
    ) throws(Finding) {
        self.name = name
        self.extraServers = extraServers
        version = try Self.version(of: document.root)
        description = try MendedDescription(
            contract: document, version: version, loader: loader, entersSchemas: !isGenerated)
        registry = description.registry
        validators = ValidatorPool(registry)
        var reader = OperationReader(registry: registry)
        (operations, webhooks) = try reader.read()
        positionsByIdentifier = reader.positionsByIdentifier
        unreadablePaths = reader.failures
    }

    package var root: Node { registry.root }

    var memos: ContractMemos { madeMemos.cached { ContractMemos() } }

    /// `components/schemas`, or Swagger 2.0's `definitions`.
    package var namedSchemas: Node? { version == .swagger2 ? root["definitions"] : root["components"]?["schemas"] }

    /// Follows `$ref`s from a response, parameter, example or any other object that is not a schema.
    package func resolve(_ node: Node) throws(Finding) -> Node { try registry.resolve(node) }

    /// Lends a validator for this thread's use.
    package func withValidator<Output, Failure: Error>(
        options: ValidationOptions = ValidationOptions(), _ body: (Validator) throws(Failure) -> Output
    ) throws(Failure) -> Output {
        try validators.lend(options: options, body)
    }

    private static func version(of root: Node) throws(Finding) -> Version {
        guard let declared = root["openapi"] ?? root["swagger"] else {
            let isSchema: Bool = ["$schema", "type", "properties"].contains { root[$0] != nil }
            throw Finding(
                .invalidContract, "this is not an OpenAPI description: it has no \"openapi\" or \"swagger\" key",
                at: root,
                notes: isSchema ? [Note("for a plain JSON Schema, use `stubwright validate --schema`")] : [])
        }
        switch (declared.scalarText ?? "").trimmed.split(atEach: ".").prefix(2) {
        case ["2"], ["2", "0"]: return .swagger2
        case ["3"], ["3", "0"]: return .openAPI30
        case ["3", "1"]: return .openAPI31
        case ["3", "2"]: return .openAPI32
        default:
            throw Finding(
                .invalidContract, "the version is \(declared.brief); 2.0, 3.0, 3.1 and 3.2 can be read", at: declared)
        }
    }
}

extension Registry {
    func resolve(_ start: Node) throws(Finding) -> Node {
        var node: Node = start
        var seen: Set<Node> = []
        while let reference = node["$ref"] {
            guard seen.insert(node).inserted else {
                throw Finding(
                    .unresolvedReference, "the reference \(reference.brief) leads round in a circle", at: reference)
            }
            try node.requireUniqueKeys()
            node = try target(of: reference)
        }
        return node
    }
}

extension Node {
    /// Throws unless this is an object with no repeated key. YAML's empty value counts as an empty object.
    @discardableResult
    func requireObject(_ role: @autoclosure () -> String) throws(Finding) -> Node {
        guard kind == .object || kind == .null else {
            throw Finding(.invalidContract, "\(role()) must be an object, not \(brief)", at: self)
        }
        try requireUniqueKeys()
        return self
    }

    func requireUniqueKeys() throws(Finding) {
        if let finding = duplicateKeyFinding(.invalidContract) { throw finding }
    }

    /// The members that are not `x-` extensions.
    package var entries: [Member] { members.filter { !$0.key.cursor.text.isExtension } }
}

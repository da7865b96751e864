import StubwrightContract

/// One operation of one contract. It can be made before that contract is parsed, as generated code does.
package struct OperationID: Hashable, Sendable {
    /// The object that holds the contract, as in `ServedAPI`.
    let owner: ObjectIdentifier
    package let method: String
    private let path: String

    /// `method` is in upper case, and `path` is the template as the contract writes it.
    package init(owner: AnyObject, method: String, path: String) {
        self.owner = ObjectIdentifier(owner)
        self.method = method
        self.path = path
    }

    init(_ operation: APIOperation, owner: ObjectIdentifier) {
        self.owner = owner
        method = operation.method
        path = operation.path
    }

    /// As in `GET /orders/{id}`.
    package var title: String { "\(method) \(path)" }

    /// Whether this is `operation`, which must be of the same contract.
    package func names(_ operation: APIOperation) -> Bool { operation.path == path && operation.method == method }
}

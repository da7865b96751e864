/// A response in a responder's table, and the requests that it is for. An adapter conforms its own type, so that the
/// journal hands back whatever else it keeps there, such as the line that added the entry.
package protocol TableEntry: Sendable {
    /// A request in the form in which the adapter got it.
    associatedtype Original: Sendable

    var target: EntryTarget<Original> { get }
    var response: CannedResponse { get }
    /// Whether the entry answers one request and no more.
    var isOnceOnly: Bool { get }

    /// Why a request that goes to `target` is not for this entry, or nil if it is. No lock is held meanwhile.
    func objection(to request: ReceivedRequest<Original>) -> String?

    /// The entry that goes into the journal for a request that this one takes, which may have a response made for it.
    /// No lock is held meanwhile.
    func answering(_ request: ReceivedRequest<Original>) -> Self
}

extension TableEntry {
    package func answering(_ request: ReceivedRequest<Original>) -> Self { self }
}

/// Where an entry answers.
package enum EntryTarget<Original: Sendable>: Sendable, CustomStringConvertible {
    case operation(OperationID)
    /// Every operation of the contract that this object holds, where no other entry answers.
    case contract(owner: ObjectIdentifier)
    /// A whole host, whatever the operation.
    case host(HostName)
    /// Whatever a closure accepts. Those requests are not held to a contract.
    case unchecked(@Sendable (Original) -> Bool)

    /// What is answered, as in `GET /orders/{id}`.
    package var description: String {
        switch self {
        case .operation(let operation): operation.title
        case .contract: "the operations of that contract"
        case .host(let host): "anything on \(host.text)"
        case .unchecked: "what its closure accepts"
        }
    }

    var isFallback: Bool {
        if case .contract = self { true } else { false }
    }

    func covers(_ request: ReceivedRequest<Original>) -> Bool {
        switch self {
        case .operation(let operation): request.reading?.leads(to: operation) == true
        case .contract(let owner): request.reading?.owner == owner && request.reading?.verdict.operation != nil
        case .host(let host): host.names(request.url)
        case .unchecked(let isMatch): isMatch(request.original)
        }
    }
}

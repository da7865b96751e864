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
}

/// Where an entry answers.
package enum EntryTarget<Original: Sendable>: Sendable, CustomStringConvertible {
    case operation(OperationID)
    /// A whole host, whatever the operation.
    case host(HostName)
    /// Whatever a closure accepts. Those requests are not held to a contract.
    case unchecked(@Sendable (Original) -> Bool)

    /// What is answered, as in `GET /orders/{id}`.
    package var description: String {
        switch self {
        case .operation(let operation): operation.title
        case .host(let host): "anything on \(host.text)"
        case .unchecked: "what its closure accepts"
        }
    }

    func covers(_ request: ReceivedRequest<Original>) -> Bool {
        switch self {
        case .operation(let operation): request.reading?.leads(to: operation) == true
        case .host(let host): host.names(request.url)
        case .unchecked(let isMatch): isMatch(request.original)
        }
    }
}

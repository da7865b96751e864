import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// A request from a session that no scope has, on its way to the network.
struct Escape {
    private let method: String
    private let url: URLParts
    private let senders: Int
    /// The scopes whose contracts have the request's host and that do not let it through, each with the operation.
    private var objectors: [(stubs: Stubs, operation: APIOperation?)] = []

    init(_ request: URLRequest, from senders: [Stubs]) {
        let address: String = request.url?.absoluteString ?? ""
        method = (request.httpMethod ?? "GET").uppercased()
        url = URLParts(address)
        self.senders = senders.count
        for stubs in senders where !stubs.responder.passesThrough(url) {
            let claims: [APIOperation?] = stubs.apis.compactMap { $0.claim(method: method, url: address) }
            if !claims.isEmpty { objectors.append((stubs, claims.compactMap { $0 }.first)) }
        }
    }

    var isForbidden: Bool { !objectors.isEmpty }

    /// Fails the scopes. The path and the query may hold secrets, so only the operation and the host are named.
    func report() {
        let host: String = (url.host ?? "").printable
        var advice: [String] = [
            "give the app stubs.session or stubs.configuration, or open the scope with sharedSession: true",
            "to let it reach the network, call stubs.passThrough(host: \(host.quoted))",
        ]
        if senders > 1 { advice.append("other scopes were open too, so it may have come from another test") }
        for (stubs, operation) in objectors {
            let headline: String =
                "\((operation?.title ?? method).printable): a request to \(host) came from a session that is not "
                + "connected to these stubs, so it was not sent"
            let failure = StubFailure(([headline] + advice).joined(separator: "\n  "), at: stubs.site)
            // Apple's session asks about one request several times.
            stubs.state.withLock { state in
                if state.escapes.insert(failure.message).inserted { state.failures.append(failure) }
            }
        }
    }
}

extension RoutedContract {
    /// Nil unless the request goes to one of the contract's hosts, and otherwise the operation that it calls, if any.
    /// The hosts that a contract names count even where `at(_:)` has moved it.
    fileprivate func claim(method: String, url: String) -> APIOperation?? {
        switch router.route(method: method, url: url) {
        case .found(let routes): return .some(routes.first?.operation)
        case .unknown(let miss) where miss.isHostCertain: return .some(nil)
        default: return (try? embedded.router(baseURL: nil))?.namesHost(of: url) == true ? .some(nil) : nil
        }
    }
}

import Foundation
import StubwrightDocument
import StubwrightHTTP

/// Stands in the sessions that no scope made: `URLSession.shared`, and on Apple platforms those that the app makes from
/// `.default` or `.ephemeral`. Their requests go to the scope that has the shared session, or are refused.
enum Interceptors {
    /// Takes a request for the scope that has the shared session.
    private final class Lender: StubProtocol {
        override class var owner: Stubs? { SharedSession.owner }
        override class var isBorrowed: Bool { true }

        override class func canInit(with request: URLRequest) -> Bool {
            guard let owner, Stubs.possibleSenders.contains(where: { $0 === owner }), !isServed(request) else {
                return false
            }
            return super.canInit(with: request)
        }
    }

    /// Keeps from the network a request that an open scope's stubs should have got.
    private final class Refuser: StubProtocol {
        override class var reasonWithoutOwner: String {
            "this session is not connected to the test's stubs, so the request was not sent"
        }

        /// The scopes are told here, since no later step runs on the sender's task.
        override class func canInit(with request: URLRequest) -> Bool {
            let escape = Escape(request, from: Stubs.possibleSenders)
            guard escape.isForbidden, !isServed(request), !otherLibraries.contains(where: { $0.canInit(with: request) })
            else {
                return false
            }
            escape.report()
            return true
        }
    }

    /// Marks a configuration that is meant for the network.
    private final class Bypass: StubProtocol {
        override class func canInit(with request: URLRequest) -> Bool { false }
    }

    /// In the order in which they are asked.
    private static var classes: [AnyClass] { [Lender.self, Refuser.self] }

    /// The protocols of OHHTTPStubs and the like, which may answer a request themselves.
    private static var otherLibraries: [URLProtocol.Type] {
        let configurations: [URLSessionConfiguration] = [URLSession.shared.configuration, .default]
        return configurations.flatMap { ($0.protocolClasses ?? []).prefix { !isFoundations($0) } }
            .filter { !($0 is StubProtocol.Type) }.compactMap { $0 as? URLProtocol.Type }
    }

    /// Whether a request goes to a scope's own server, and so to its stubs.
    private static func isServed(_ request: URLRequest) -> Bool {
        let url = URLParts(request.url?.absoluteString ?? "")
        return ProtocolClasses.openScopes.contains { $0.responder.listens(at: url) }
    }

    /// A new configuration whose requests reach the network whatever scopes are open.
    static var bypassingConfiguration: URLSessionConfiguration {
        let configuration: URLSessionConfiguration = .ephemeral
        let others: [AnyClass] = (configuration.protocolClasses ?? []).filter { !($0 is StubProtocol.Type) }
        configuration.protocolClasses = [Bypass.self] + others
        return configuration
    }

    /// Installs them on first use. False if the shared session will not ask them.
    static let areInstalled: Bool = {
        #if canImport(ObjectiveC)
            SessionRuntime.editProtocolClasses(with: added(to:))
            // The class registered last is asked first.
            return classes.reversed().allSatisfy { URLProtocol.registerClass($0) }
        #else
            // `registerClass` comes too late once any session exists, but the session reads this list for each task.
            let configuration: URLSessionConfiguration = URLSession.shared.configuration
            configuration.protocolClasses = classes + (configuration.protocolClasses ?? [])
            return URLSession.shared.configuration.protocolClasses?.first == Lender.self
        #endif
    }()

    /// Puts the lender ahead of any stubbing library that has registered since. Only the scope that has the shared
    /// session may call this, or that scope's requests could be refused meanwhile.
    static func putLenderFirst() {
        #if canImport(ObjectiveC)
            URLProtocol.unregisterClass(Lender.self)
            _ = URLProtocol.registerClass(Lender.self)
        #endif
    }

    /// A configuration's protocols, with the interceptors as the last that are asked before the network.
    private static func added(to protocols: [AnyClass]) -> [AnyClass] {
        guard !protocols.contains(where: { $0 is StubProtocol.Type }) else { return protocols }
        var protocols: [AnyClass] = protocols
        protocols.insert(contentsOf: classes, at: protocols.firstIndex(where: isFoundations) ?? protocols.count)
        return protocols
    }

    /// As `_NSURLHTTPProtocol` on Apple platforms, and `_HTTPURLProtocol` on Linux.
    private static func isFoundations(_ type: AnyClass) -> Bool { String(describing: type).hasPrefix("_") }
}

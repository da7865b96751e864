import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// One test's stubs, and the requests that they got. Nothing is shared with any other test. Safe to use from any thread.
///
/// In a test, get one from `withStubs`, `makeStubs` or the `.stubs` trait, which report its failures.
public final class Stubs: Sendable, CustomReflectable {
    struct State: Sendable {
        var settings: CheckSettings = CheckSettings()
        /// Mistakes in the test itself.
        var failures: [StubFailure] = []
        /// The messages of those that are about a request from another session.
        var escapes: Set<String> = []
        var pending: [PendingRequest] = []
        /// The requests that were not passed through, because they hold a forbidden secret.
        var withheld: Set<HTTPRequest> = []
        /// Run last to first, once the stubs have finished and their waiting requests are cancelled.
        var cleanups: [@Sendable () -> Void] = []
        var isFinished: Bool = false
    }

    /// The contracts that could be read, in the order in which `responder` has them.
    let apis: [RoutedContract]
    let responder: Responder<StubEntry>
    let state: Locked<State>
    let site: CallSite
    let arrivals: Arrivals = Arrivals()
    let lateRequests: LateRequests
    /// Whether the scope is among `Stubs.enclosing` for all the code of its test.
    let enclosesTask: Bool
    let madeSession: Locked<URLSession?> = Locked(nil)
    private let contracts: [APIContract]
    private let blamesStubs: Bool
    private let protocolClass: StubProtocol.Type

    /// For previews and debug builds. A violation fails nothing, and is known only to whoever calls `finish()`.
    ///
    /// With `sharedSession`, until they are finished, these stubs also answer `URLSession.shared` and, on Apple
    /// platforms, the sessions that the app makes from `.default` or `.ephemeral`.
    public convenience init(
        unreported contracts: APIContract..., sharedSession: Bool = false, fileID: StaticString = #fileID,
        filePath: StaticString = #filePath, line: UInt = #line
    ) {
        self.init(contracts, at: CallSite(fileID, filePath, line), blamesStubs: true)
        if sharedSession { takeSharedSession(waiting: 0) }
    }

    /// With `blamesStubs`, a bad request is reported where its stub was added, for a `site` that many tests share.
    package init(_ contracts: [APIContract], at site: CallSite, blamesStubs: Bool, enclosesTask: Bool = false) {
        self.enclosesTask = enclosesTask
        self.contracts = contracts
        self.site = site
        self.blamesStubs = blamesStubs
        var initial = State()
        var apis: [RoutedContract] = []
        for contract in contracts {
            do {
                let router: Router = try contract.embedded.router(baseURL: contract.baseURL)
                apis.append(RoutedContract(embedded: contract.embedded, router: router))
            } catch {
                initial.failures.append(StubFailure(contract.embedded.text(of: error), at: site))
            }
        }
        self.apis = apis
        responder = Responder(
            apis: apis.map {
                ServedAPI(owner: $0.embedded, checker: initial.settings.checker(for: $0.router, of: $0.embedded))
            })
        state = Locked(initial)
        lateRequests = LateRequests(at: site)
        protocolClass = ProtocolClasses.next()
        ProtocolClasses.bind(protocolClass, to: self)
        if !Interceptors.areInstalled {
            fail("URLSession.shared cannot be watched on this platform, so its requests reach the network", at: site)
        }
    }

    /// A session that only these stubs answer. Give it to the code under test.
    public var session: URLSession { madeSession.cached { TaskInternals.makeSession(configuration) } }

    /// A new configuration whose sessions these stubs answer, for a client that makes its own, as Alamofire does.
    public var configuration: URLSessionConfiguration {
        let configuration: URLSessionConfiguration = .ephemeral
        configuration.protocolClasses = [protocolClass] + (configuration.protocolClasses ?? [])
        configuration.urlCache = nil
        return configuration
    }

    /// Every request so far, in the order of arrival.
    public var requests: [RecordedRequest] { responder.journal.map(\.request.recorded) }

    /// The requests to one operation, whether or not a stub answered them.
    public func requests(to operation: some StubbedOperation) -> [RecordedRequest] {
        requireContract(of: operation._operation, at: site)
        return responder.journal.filter { $0.isFor(operation._operation.id) }.map(\.request.recorded)
    }

    /// Stops answering, cancels the requests that are still waiting, and returns the text of each failure. It
    /// fails no test by itself, and a test's scope has no need of it.
    public func finish() -> [String] { verified().filter { !$0.isWarning }.map(\.message) }

    /// Empty, so that a failed expectation does not show the forbidden secrets or the requests' credentials.
    public var customMirror: Mirror { Mirror(self, children: []) }

    /// Waits for requests that were started but have not arrived yet, and then finishes.
    package func verified() -> [StubFailure] {
        let settled = DispatchSemaphore(value: 0)
        settle { settled.signal() }
        settled.wait()
        return close()
    }

    /// As `verified()`, without blocking a thread.
    package func verifiedWhenSettled() async -> [StubFailure] {
        await withCheckedContinuation { continuation in settle { continuation.resume() } }
        return close()
    }

    private func settle(then proceed: @escaping @Sendable () -> Void) {
        let sessions: [URLSession?] = [madeSession.withLock { $0 }, hasSharedSession ? .shared : nil]
        arrivals.settle(watching: TaskInternals.asksOnResume ? [] : sessions.compactMap { $0 }) { isSettled in
            if !isSettled { self.fail("a request's body was still being read when the test ended", at: self.site) }
            proceed()
        }
    }

    private func close() -> [StubFailure] {
        let late: [StubFailure] = lateRequests.failures
        ProtocolClasses.retire(protocolClass, leaving: lateRequests)
        responder.close()
        let final: State = state.withLock { state in
            defer {
                state.isFinished = true
                state.pending = []
                state.cleanups = []
            }
            return state
        }
        for request in final.pending { request.cancel() }
        for cleanup in final.cleanups.reversed() { cleanup() }
        SharedSession.release(self)
        return ScopeReview.failures(of: final, responder: responder, apis: apis, site: site, blamesStubs: blamesStubs)
            + late + recordUsage(settings: final.settings)
    }

    /// Runs `cleanup` when the stubs finish, or now if they have.
    func whenFinished(_ cleanup: @escaping @Sendable () -> Void) {
        let isFinished: Bool = state.withLock { state in
            if !state.isFinished { state.cleanups.append(cleanup) }
            return state.isFinished
        }
        if isFinished { cleanup() }
    }

    func fail(_ message: String, at site: CallSite, rule: ContractRule? = nil) {
        var failure = StubFailure(message + (rule.map { " (\($0))" } ?? ""), at: site)
        failure.rule = rule
        state.withLock { $0.failures.append(failure) }
    }

    /// An operation of another contract would never match, and a count of its requests would always be zero.
    func requireContract(of operation: Generated.Operation, at site: CallSite) {
        guard !contracts.contains(where: { $0.embedded === operation.embedded }) else { return }
        fail(
            "\(operation.name) is part of the contract \(operation.embedded.name), which these stubs were not given",
            at: site)
    }

    func keyNames() -> Set<String> { contracts.reduce([]) { $0.union($1.embedded.keyNames) } }
}

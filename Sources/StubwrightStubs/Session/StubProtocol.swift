import Foundation
import StubwrightDocument

/// Hands a session's requests to the stubs that own its class, and their answers back.
class StubProtocol: URLProtocol {
    private struct State {
        var isStarted: Bool = false
        var isLoading: Bool = false
        var isOver: Bool = false
        var pending: PendingRequest?
        /// An answer that came while the task was suspended.
        var undelivered: Reply?
    }

    private let stubs: Stubs?
    private let state: Locked<State> = Locked(State())

    /// The stubs that a new request belongs to.
    class var owner: Stubs? { ProtocolClasses.owner(of: self) }

    /// Whether the session is one that the stubs did not make.
    class var isBorrowed: Bool { false }

    /// What the app is told of a request that has no stubs to go to.
    class var reasonWithoutOwner: String { "the request came after its test had ended" }

    /// A request that is declined goes to the network, so only those that stay on the machine are.
    override class func canInit(with request: URLRequest) -> Bool {
        guard !["file", "data"].contains(request.url?.scheme?.lowercased()) else { return false }
        if TaskInternals.asksOnResume { owner?.arrivals.expect() }
        return true
    }

    override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }

    #if canImport(FoundationNetworking)
        required init(request: URLRequest, cachedResponse: CachedURLResponse?, client: (any URLProtocolClient)?) {
            stubs = Self.owner
            super.init(request: request, cachedResponse: cachedResponse, client: client)
            stubs?.arrivals.announce(self)
        }
    #else
        override init(request: URLRequest, cachedResponse: CachedURLResponse?, client: (any URLProtocolClient)?) {
            stubs = Self.owner
            super.init(request: request, cachedResponse: cachedResponse, client: client)
            stubs?.arrivals.announce(self)
        }
    #endif

    deinit { stubs?.arrivals.forget(self) }

    /// Called again whenever a suspended task resumes.
    override func startLoading() {
        let before: State = state.withLock { state in
            defer {
                state.isStarted = true
                state.isLoading = true
                state.undelivered = nil
            }
            return state
        }
        let internals = TaskInternals(task)
        guard !before.isStarted else { return before.undelivered.map { deliver($0, internals) } ?? () }
        guard let stubs else {
            let error: URLError? = ProtocolClasses.lateRequests(of: Self.self)?.refuse(request)
            return deliver(.failure(error ?? URLError(refusal: Self.reasonWithoutOwner)), internals)
        }
        if let reason = internals.refusal {
            stubs.fail("\(RecordedRequest(request, body: nil)): \(reason)", at: stubs.site)
            stubs.arrivals.arrive(self)
            return deliver(.failure(URLError(refusal: reason)), internals)
        }
        let whole: URLRequest = internals.whole(request, ownSession: stubs.madeSession.withLock { $0 })
        let body: Unshared<RequestBody> = Unshared(internals.body(of: request))
        let load: @Sendable () -> Void = { [loader = Unshared(self)] in
            loader.value.load(whole, body: body.value.read(), internals, redirects: 0)
            stubs.arrivals.arrive(loader.value)
        }
        // Reading a stream may block, and on Linux that would stall every session.
        if case .data = body.value { load() } else { DispatchQueue(label: "Stubwright.body").async(execute: load) }
    }

    override func stopLoading() {
        let isSuspended: Bool = task?.state == .suspended
        let before: State = state.withLock { state in
            defer {
                state.isLoading = false
                state.isOver = state.isOver || !isSuspended
            }
            return state
        }
        guard !isSuspended else { return }
        if !before.isStarted { stubs?.arrivals.arrive(self) }
        before.pending?.cancel()
    }

    /// `request` has none of the session's stored cookies yet.
    private func load(_ request: URLRequest, body: Data?, _ internals: TaskInternals, redirects: Int) {
        let loader: Unshared<StubProtocol> = Unshared(self)
        let whole: URLRequest = request.holding(body)
        let pending = PendingRequest { reply in
            internals.onClientThread { loader.value.receive(reply, to: whole, internals, redirects: redirects) }
        }
        let isOver: Bool = state.withLock { state in
            state.pending = pending
            return state.isOver
        }
        if isOver { pending.cancel() }
        stubs?.serve(
            RecordedRequest(CookieJar(of: internals.session).addingCookies(to: whole), body: body), as: pending)
    }

    private func receive(_ reply: Reply, to request: URLRequest, _ internals: TaskInternals, redirects: Int) {
        guard case .success((_, let response)) = reply, !state.withLock({ $0.isOver }) else {
            return deliver(reply, internals)
        }
        let undo: (@Sendable () -> Void)? = CookieJar(of: internals.session).store(from: response, to: request)
        // A borrowed session outlives the test, and its store is kept on disk.
        if let undo, Self.isBorrowed { stubs?.whenFinished(undo) }
        guard let next = request.redirected(by: response) else { return deliver(reply, internals) }
        guard redirects < URLRequest.mostRedirects else {
            return deliver(.failure(URLError(.httpTooManyRedirects, for: next)), internals)
        }
        internals.approve(next, after: response) { [loader = Unshared(self)] approved in
            guard let approved else { return internals.onClientThread { loader.value.deliver(reply, internals) } }
            loader.value.load(approved, body: RequestBody(of: approved).read(), internals, redirects: redirects + 1)
        }
    }

    /// On the client's thread. Delivering twice, or to a task that was cancelled, is fatal on Linux.
    private func deliver(_ reply: Reply, _ internals: TaskInternals) {
        let isCancelling: Bool = task?.state == .canceling
        let mayDeliver: Bool = state.withLock { state in
            guard !state.isOver, !isCancelling else { return false }
            if state.isLoading { state.isOver = true } else { state.undelivered = reply }
            return state.isLoading
        }
        guard mayDeliver else { return }
        switch reply {
        case .failure(let error): client?.urlProtocol(self, didFailWithError: error)
        case .success((let data, let response)):
            client?.urlProtocol(self, didReceive: internals.deliverable(response), cacheStoragePolicy: .notAllowed)
            // In one piece, since on Linux a completion handler gets only the last.
            if !data.isEmpty { client?.urlProtocol(self, didLoad: data) }
            client?.urlProtocolDidFinishLoading(self)
        }
    }
}

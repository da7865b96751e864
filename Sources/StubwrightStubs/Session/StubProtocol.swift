import Foundation
import StubwrightDocument

/// Hands a session's requests to the stubs that own its class, and their answers back.
class StubProtocol: URLProtocol {
    private struct State {
        var isStarted: Bool = false
        var isLoading: Bool = false
        var isOver: Bool = false
        var pending: PendingRequest?
        /// How many redirects have been followed. What still comes of an earlier answer is dropped.
        var redirects: Int = 0
        /// The parts of the answer that have come, and that the client has not had yet.
        var undelivered: ArraySlice<ResponsePart> = []
        /// Whether they wait for the delegate, to approve a redirect or to take in the last chunk.
        var isPaused: Bool = false
        /// The chunks so far, for a caller that must get them as one. Nil for any other.
        var gathered: Data?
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
        let wasStarted: Bool = state.withLock { state in
            defer { (state.isStarted, state.isLoading) = (true, true) }
            return state.isStarted
        }
        let internals = TaskInternals(task)
        guard !wasStarted else { return deliver(internals) }
        guard let stubs else {
            let error: URLError? = ProtocolClasses.lateRequests(of: Self.self)?.refuse(request)
            return fail(with: error ?? URLError(refusal: Self.reasonWithoutOwner), internals)
        }
        if let reason = internals.refusal {
            stubs.fail("\(RecordedRequest(request, body: nil)): \(reason)", at: stubs.site)
            stubs.arrivals.arrive(self)
            return fail(with: URLError(refusal: reason), internals)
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
        let before: (isStarted: Bool, pending: PendingRequest?) = state.withLock { state in
            state.isLoading = false
            if !isSuspended { (state.isOver, state.undelivered) = (true, []) }
            return (state.isStarted, state.pending)
        }
        guard !isSuspended else { return }
        if !before.isStarted { stubs?.arrivals.arrive(self) }
        before.pending?.cancel()
    }

    /// `request` has none of the session's stored cookies yet.
    private func load(_ request: URLRequest, body: Data?, _ internals: TaskInternals, redirects: Int) {
        let loader: Unshared<StubProtocol> = Unshared(self)
        let whole: URLRequest = request.holding(body)
        let pending = PendingRequest(receiver: { parts in
            internals.onClientThread { loader.value.receive(parts, to: whole, internals, redirects: redirects) }
        })
        let isOver: Bool = state.withLock { state in
            (state.pending, state.redirects, state.undelivered, state.isPaused) = (pending, redirects, [], false)
            return state.isOver
        }
        if isOver { pending.cancel() }
        stubs?.serve(
            RecordedRequest(CookieJar(of: internals.session).addingCookies(to: whole), body: body), as: pending)
    }

    private func receive(_ parts: [ResponsePart], to request: URLRequest, _ internals: TaskInternals, redirects: Int) {
        let isWanted: Bool = state.withLock { state in
            guard !state.isOver, state.redirects == redirects else { return false }
            state.undelivered += parts
            return true
        }
        guard isWanted else { return }
        guard let response = parts.first?.head else { return deliver(internals) }
        let undo: (@Sendable () -> Void)? = CookieJar(of: internals.session).store(from: response, to: request)
        // A borrowed session outlives the test, and its store is kept on disk.
        if let undo, Self.isBorrowed { stubs?.whenFinished(undo) }
        guard let next = request.redirected(by: response) else { return deliver(internals) }
        guard redirects < URLRequest.mostRedirects else {
            return fail(with: URLError(.httpTooManyRedirects, for: next), internals)
        }
        let resume: @Sendable () -> Void = pause(internals)
        internals.approve(next, after: response) { [loader = Unshared(self)] approved in
            guard let approved else { return resume() }
            loader.value.load(approved, body: RequestBody(of: approved).read(), internals, redirects: redirects + 1)
        }
    }

    private func fail(with error: URLError, _ internals: TaskInternals) {
        state.withLock { $0.undelivered = [.failure(error)] }
        deliver(internals)
    }

    /// Delivers nothing more until the result is called, from any thread.
    private func pause(_ internals: TaskInternals) -> @Sendable () -> Void {
        state.withLock { $0.isPaused = true }
        return { [loader = Unshared(self)] in
            internals.onClientThread {
                loader.value.state.withLock { $0.isPaused = false }
                loader.value.deliver(internals)
            }
        }
    }

    /// On the client's thread. A chunk waits until the delegate has had the one before, so that one which cancels or
    /// suspends its task gets no more.
    private func deliver(_ internals: TaskInternals) {
        while let part = takePart() {
            if let head = part.head {
                client?.urlProtocol(self, didReceive: internals.deliverable(head), cacheStoragePolicy: .notAllowed)
            }
            switch part {
            case .whole(let data, _): finish(with: data)
            case .head where internals.keepsOnlyLastChunk: state.withLock { $0.gathered = Data() }
            case .head: internals.afterDelegate(pause: 0, pause(internals))
            case .chunk(let chunk) where state.withLock({ $0.gathered != nil }):
                state.withLock { $0.gathered?.append(contentsOf: chunk.bytes) }
            case .chunk(let chunk):
                client?.urlProtocol(self, didLoad: Data(chunk.bytes))
                internals.afterDelegate(pause: chunk.delay, pause(internals))
            case .end: finish(with: state.withLock { $0.gathered } ?? Data())
            case .failure(let error): client?.urlProtocol(self, didFailWithError: error)
            }
        }
    }

    /// Nil unless the client may have one now. Delivering after the end, or to a task that was cancelled, is fatal on
    /// Linux.
    private func takePart() -> ResponsePart? {
        let isCancelling: Bool = task?.state == .canceling
        return state.withLock { state in
            guard state.isLoading, !state.isPaused, !state.isOver, !isCancelling else { return nil }
            let part: ResponsePart? = state.undelivered.popFirst()
            if part?.isLast == true { (state.isOver, state.undelivered) = (true, []) }
            return part
        }
    }

    private func finish(with data: Data) {
        if !data.isEmpty { client?.urlProtocol(self, didLoad: data) }
        client?.urlProtocolDidFinishLoading(self)
    }
}

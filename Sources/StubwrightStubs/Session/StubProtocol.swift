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

    private static let mostRedirects: Int = 16

    private let stubs: Stubs?
    private let state: Locked<State> = Locked(State())

    /// The stubs that a new request belongs to.
    class var owner: Stubs? { ProtocolClasses.owner(of: self) }

    /// A request that is declined goes to the network, so only those that stay on the machine are.
    override class func canInit(with request: URLRequest) -> Bool {
        !["file", "data"].contains(request.url?.scheme?.lowercased())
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
            return deliver(.failure(error ?? URLError(refusal: "the request came after its test had ended")), internals)
        }
        if let reason = internals.refusal {
            stubs.fail("\(RecordedRequest(request, body: nil)): \(reason)", at: stubs.site)
            stubs.arrivals.arrive(self)
            return deliver(.failure(URLError(refusal: reason)), internals)
        }
        let sent: URLRequest = internals.addingSessionHeaders(to: request)
        let body: Unshared<RequestBody> = Unshared(internals.body(of: request))
        let load: @Sendable () -> Void = { [loader = Unshared(self)] in
            loader.value.load(RecordedRequest(sent, body: body.value.read()), internals, redirects: 0)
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

    private func load(_ request: RecordedRequest, _ internals: TaskInternals, redirects: Int) {
        let loader: Unshared<StubProtocol> = Unshared(self)
        let pending = PendingRequest { reply in
            internals.onClientThread { loader.value.receive(reply, to: request, internals, redirects: redirects) }
        }
        let isOver: Bool = state.withLock { state in
            state.pending = pending
            return state.isOver
        }
        if isOver { pending.cancel() }
        stubs?.serve(request, as: pending)
    }

    private func receive(_ reply: Reply, to request: RecordedRequest, _ internals: TaskInternals, redirects: Int) {
        guard case .success((_, let response)) = reply, !state.withLock({ $0.isOver }) else {
            return deliver(reply, internals)
        }
        internals.storeCookies(from: response)
        guard let next = request.urlRequest.redirected(by: response) else {
            return deliver(reply, internals)
        }
        #if canImport(FoundationNetworking)
            // Telling the client of a redirect is fatal here, so it is followed out of the session's sight.
            guard redirects < Self.mostRedirects else {
                return deliver(.failure(URLError(.httpTooManyRedirects, for: next)), internals)
            }
            internals.approve(next, after: response) { [loader = Unshared(self)] approved in
                guard let approved else { return internals.onClientThread { loader.value.deliver(reply, internals) } }
                let recorded = RecordedRequest(approved, body: approved.httpBody ?? Data())
                loader.value.load(recorded, internals, redirects: redirects + 1)
            }
        #else
            // The response follows all the same, for a delegate that declines the redirect.
            client?.urlProtocol(self, wasRedirectedTo: next, redirectResponse: response)
            deliver(reply, internals)
        #endif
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

extension URLRequest {
    /// The request that a session sends next, or nil if the response is no redirect.
    fileprivate func redirected(by response: HTTPURLResponse) -> URLRequest? {
        let status: Int = response.statusCode
        guard [301, 302, 303, 307, 308].contains(status),
            let location = response.value(forHTTPHeaderField: "Location"),
            let target = URL(string: location, relativeTo: url)?.absoluteURL
        else { return nil }
        var next: URLRequest = self
        next.url = target
        if target.host != url?.host {
            for name in ["Authorization", "Cookie"] { next.setValue(nil, forHTTPHeaderField: name) }
        }
        if (status == 303 && httpMethod != "HEAD") || (status < 303 && httpMethod == "POST") {
            next.httpMethod = "GET"
            next.httpBody = nil
            for name in ["Content-Type", "Content-Length"] { next.setValue(nil, forHTTPHeaderField: name) }
        }
        return next
    }
}

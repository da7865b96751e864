import Foundation
import StubwrightDocument

/// Lends `URLSession.shared` to one test at a time, since nothing in its requests says which test sent them.
enum SharedSession {
    private struct State {
        var owner: Stubs?
        var queue: [(stubs: Stubs, granted: @Sendable () -> Void)] = []
    }

    /// Stands aside while no test has the session.
    private final class Interceptor: StubProtocol {
        override class var owner: Stubs? { SharedSession.owner }

        override class func canInit(with request: URLRequest) -> Bool { owner != nil && super.canInit(with: request) }
    }

    private static let state: Locked<State> = Locked(State())

    static var owner: Stubs? { state.withLock { $0.owner } }

    #if canImport(FoundationNetworking)
        private static let isInstalled: Bool = {
            // `registerClass` comes too late once any session exists, but the session reads this list for each task.
            let configuration: URLSessionConfiguration = URLSession.shared.configuration
            configuration.protocolClasses = [Interceptor.self] + (configuration.protocolClasses ?? [])
            return URLSession.shared.configuration.protocolClasses?.first == Interceptor.self
        }()
    #endif

    /// Makes the shared session ask the interceptor before anything else. False if it will not.
    ///
    /// Only the owner may call this, or the owner's requests could escape while the interceptor is being moved.
    static func intercept() -> Bool {
        #if canImport(FoundationNetworking)
            return isInstalled
        #else
            // The class registered last is asked first, and another stubbing library may have come since the last test.
            URLProtocol.unregisterClass(Interceptor.self)
            return URLProtocol.registerClass(Interceptor.self)
        #endif
    }

    static func request(for stubs: Stubs, granted: @escaping @Sendable () -> Void) {
        let isFree: Bool = state.withLock { state in
            if state.owner == nil { state.owner = stubs } else { state.queue.append((stubs, granted)) }
            return state.owner === stubs
        }
        if isFree { granted() }
    }

    /// Gives the session to the next in line, or gives up a place in the line.
    static func release(_ stubs: Stubs) {
        let granted: (@Sendable () -> Void)? = state.withLock { state in
            state.queue.removeAll { $0.stubs === stubs }
            guard state.owner === stubs else { return nil }
            state.owner = state.queue.first?.stubs
            return state.queue.isEmpty ? nil : state.queue.removeFirst().granted
        }
        granted?()
    }
}

extension Stubs {
    package var hasSharedSession: Bool { SharedSession.owner === self }

    /// Blocks for at most so many seconds, since the test that has the session may need this thread to finish.
    package func takeSharedSession(waiting seconds: TimeInterval) {
        let granted = DispatchSemaphore(value: 0)
        SharedSession.request(for: self) { granted.signal() }
        guard granted.wait(timeout: .now() + seconds) == .timedOut else { return interceptSharedSession() }
        SharedSession.release(self)
        fail("URLSession.shared is not stubbed here, because other stubs have it and have not finished", at: site)
    }

    package func takeSharedSessionInTurn() async {
        await withCheckedContinuation { continuation in SharedSession.request(for: self) { continuation.resume() } }
        interceptSharedSession()
    }

    private func interceptSharedSession() {
        guard !SharedSession.intercept() else { return }
        fail("URLSession.shared cannot be stubbed on this platform; give the app `stubs.session`", at: site)
    }
}

import Foundation
import StubwrightDocument

/// Lends the sessions that `Interceptors` stand in to one test at a time, since nothing in their requests says which
/// test sent them.
enum SharedSession {
    private struct State {
        var owner: Stubs?
        var queue: [(stubs: Stubs, granted: @Sendable () -> Void)] = []
    }

    private static let state: Locked<State> = Locked(State())

    static var owner: Stubs? { state.withLock { $0.owner } }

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
        guard granted.wait(timeout: .now() + seconds) == .timedOut else { return Interceptors.putLenderFirst() }
        SharedSession.release(self)
        fail("URLSession.shared is not stubbed here, because other stubs have it and have not finished", at: site)
    }

    package func takeSharedSessionInTurn() async {
        await withCheckedContinuation { continuation in SharedSession.request(for: self) { continuation.resume() } }
        Interceptors.putLenderFirst()
    }
}

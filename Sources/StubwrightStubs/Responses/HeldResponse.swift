import Foundation
import StubwrightDocument

/// A response that waits for the test, so that the test can look at the app while it is loading, without sleeping.
public final class HeldResponse: Sendable {
    private typealias Action = @Sendable () -> Void

    private struct State {
        var isRequested: Bool = false
        var isReleased: Bool = false
        var isCancelled: Bool = false
        var answers: [Action] = []
        var onRequest: [Action] = []
    }

    private let state: Locked<State> = Locked(State())
    private let reportTimeout: @Sendable (TimeInterval) -> Void

    init(reportTimeout: @escaping @Sendable (TimeInterval) -> Void) {
        self.reportTimeout = reportTimeout
    }

    /// Whether a request was cancelled before it got this response.
    public var isCancelled: Bool { state.withLock { $0.isCancelled } }

    /// Answers the requests that are waiting, and any later ones at once.
    public func release() {
        let answers: [Action] = state.withLock { state in
            defer {
                state.isReleased = true
                state.answers = []
            }
            return state.answers
        }
        for answer in answers { answer() }
    }

    /// Calls `handler` once, when the first request arrives or at once if it has. It may run on any thread.
    public func onRequest(_ handler: @escaping @Sendable () -> Void) {
        let isRequested: Bool = state.withLock { state in
            if !state.isRequested { state.onRequest.append(handler) }
            return state.isRequested
        }
        if isRequested { handler() }
    }

    /// Returns when the first request has arrived. If none comes in time, it returns and the test fails.
    public func waitForRequest(timeout seconds: TimeInterval = 30) async {
        let didArrive: Bool = await withCheckedContinuation { continuation in
            let waiter: Locked<CheckedContinuation<Bool, Never>?> = Locked(continuation)
            let resume: @Sendable (Bool) -> Void = { didArrive in
                waiter.withLock { waiter in
                    waiter?.resume(returning: didArrive)
                    waiter = nil
                }
            }
            onRequest { resume(true) }
            timerQueue.asyncAfter(deadline: .now() + seconds) { resume(false) }
        }
        if !didArrive { reportTimeout(seconds) }
    }

    var isReleased: Bool { state.withLock { $0.isReleased } }

    func hold(_ request: PendingRequest, answer: @escaping @Sendable () -> Void) {
        request.onCancel { [state] in state.withLock { $0.isCancelled = true } }
        let before: State = state.withLock { state in
            let before: State = state
            state.isRequested = true
            state.onRequest = []
            if !state.isReleased { state.answers.append(answer) }
            return before
        }
        // Off the session's queue, where a handler that cancels or starts a task would deadlock on Linux.
        for handler in before.onRequest { DispatchQueue(label: "Stubwright.onRequest").async(execute: handler) }
        if before.isReleased { answer() }
    }
}

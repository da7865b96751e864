import Foundation
import StubwrightDocument

/// A response that waits for the test, so that the test can look at the app while it is loading, without sleeping.
public final class HeldResponse: Sendable {
    private typealias Action = @Sendable () -> Void
    /// Sends a request its answer, up to so many steps.
    typealias Answer = @Sendable (_ steps: Int) -> Void

    private struct State {
        var isRequested: Bool = false
        /// How many steps have been released. `Int.max` is all.
        var steps: Int = 0
        var isCancelled: Bool = false
        var answers: [Answer] = []
        var onRequest: [Action] = []
    }

    private let state: Locked<State> = Locked(State())
    private let reportTimeout: @Sendable (TimeInterval) -> Void

    init(reportTimeout: @escaping @Sendable (TimeInterval) -> Void) {
        self.reportTimeout = reportTimeout
    }

    /// Whether a request was cancelled before all of this response was released.
    public var isCancelled: Bool { state.withLock { $0.isCancelled } }

    /// Answers the requests that are waiting, and any later ones at once. Of a stream, it sends all that is left.
    public func release() { release { _ in .max } }

    /// Sends the next item of a stream, or the next chunk of any other body. The first call also sends the response's
    /// head, and the last item ends it. A later request gets at once what has been released so far.
    public func releaseNext() { release { $0 == .max ? $0 : $0 + 1 } }

    private func release(upTo next: (Int) -> Int) {
        let (steps, answers): (Int, [Answer]) = state.withLock { state in
            state.steps = next(state.steps)
            defer { if state.steps == .max { state.answers = [] } }
            return (state.steps, state.answers)
        }
        for answer in answers { answer(steps) }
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

    /// Whether all of this answer may go, be it by `release()` or item by item.
    func hasReleased(_ transmission: Transmission) -> Bool {
        transmission.isComplete(after: state.withLock { $0.steps })
    }

    func hold(_ request: PendingRequest, answer: @escaping Answer) {
        request.onCancel { [state] in state.withLock { $0.isCancelled = true } }
        let (steps, handlers): (Int, [Action]) = state.withLock { state in
            defer { (state.isRequested, state.onRequest) = (true, []) }
            if state.steps < .max { state.answers.append(answer) }
            return (state.steps, state.onRequest)
        }
        // Off the session's queue, where a handler that cancels or starts a task would deadlock on Linux.
        for handler in handlers { DispatchQueue(label: "Stubwright.onRequest").async(execute: handler) }
        if steps > 0 { answer(steps) }
    }
}

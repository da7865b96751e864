import Foundation
import StubwrightDocument

/// Knows which requests are on their way to the stubs, so that one which the test never waited for is still checked.
final class Arrivals: Sendable {
    private struct State {
        /// How many requests were accepted, and have no protocol instance yet.
        var expected: Int = 0
        /// Protocol instances whose request is not recorded yet.
        var announced: Set<ObjectIdentifier> = []
        /// The task of each instance whose request is.
        var arrived: [ObjectIdentifier: ObjectIdentifier] = [:]
    }

    /// Only a body whose stream never ends takes this long.
    private static let patience: TimeInterval = 20
    /// A request that has not been announced by now is being loaded by something else.
    private static let patienceWithTasks: TimeInterval = 2

    private let state: Locked<State> = Locked(State())

    func expect() { state.withLock { $0.expected += 1 } }

    func announce(_ loader: URLProtocol) {
        state.withLock { state in
            state.expected = max(0, state.expected - 1)
            state.announced.insert(ObjectIdentifier(loader))
        }
    }

    func arrive(_ loader: URLProtocol) {
        let task: ObjectIdentifier? = loader.task.map(ObjectIdentifier.init)
        state.withLock { state in
            state.announced.remove(ObjectIdentifier(loader))
            state.arrived[ObjectIdentifier(loader)] = task
        }
    }

    func forget(_ loader: URLProtocol) {
        let id = ObjectIdentifier(loader)
        state.withLock { state in
            state.announced.remove(id)
            state.arrived[id] = nil
        }
    }

    /// Calls `proceed` once no request is on its way, or with false if one never came. The running tasks of `sessions`
    /// count as on their way before they are announced.
    func settle(watching sessions: [URLSession], then proceed: @escaping @Sendable (Bool) -> Void) {
        guard let session = sessions.first else {
            return poll(
                until: .now() + Self.patienceWithTasks, { $0.expected == 0 },
                then: { _ in self.poll(until: .now() + Self.patience, { $0.announced.isEmpty }, then: proceed) })
        }
        let listed: Locked<[URLSessionTask]?> = Locked(nil)
        session.getAllTasks { tasks in listed.withLock { $0 = tasks } }
        poll(
            until: .now() + Self.patienceWithTasks,
            { state in
                let arrived: Set<ObjectIdentifier> = Set(state.arrived.values)
                return listed.withLock { $0 }?.allSatisfy {
                    $0.state != .running || arrived.contains(ObjectIdentifier($0))
                }
                    ?? false
            }, then: { _ in self.settle(watching: Array(sessions.dropFirst()), then: proceed) })
    }

    private func poll(
        until deadline: DispatchTime, _ isDone: @escaping @Sendable (State) -> Bool,
        then proceed: @escaping @Sendable (Bool) -> Void
    ) {
        if isDone(state.withLock { $0 }) { return proceed(true) }
        guard DispatchTime.now() < deadline else { return proceed(false) }
        timerQueue.asyncAfter(deadline: .now() + .milliseconds(1)) { self.poll(until: deadline, isDone, then: proceed) }
    }
}

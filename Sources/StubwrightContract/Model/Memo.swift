import StubwrightDocument

/// Values that are kept once worked out, for a bounded set of keys. Safe to share between threads.
final class Memo<Key: Hashable & Sendable, Value: Sendable>: Sendable {
    private let values: Locked<[Key: Value]> = Locked([:])

    /// No lock is held while `make` runs, so two threads may both run it.
    func value(for key: Key, make: () -> Value) -> Value {
        if let known = values.withLock({ $0[key] }) { return known }
        let made: Value = make()
        values.withLock { $0[key] = made }
        return made
    }
}

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// A value behind a mutex. The standard library's `Mutex` would raise the deployment target to iOS 18.
package final class Locked<Value>: @unchecked Sendable {
    private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
    private var value: Value

    package init(_ value: Value) {
        self.value = value
        pthread_mutex_init(mutex, nil)
    }

    deinit {
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
    }

    /// Not re-entrant: `body` must not lock this value again.
    package func withLock<Output, Failure: Error>(
        _ body: (inout Value) throws(Failure) -> Output
    ) throws(Failure) -> Output {
        pthread_mutex_lock(mutex)
        defer { pthread_mutex_unlock(mutex) }
        return try body(&value)
    }
}

extension Locked where Value == Int {
    /// Hands out 0, 1, 2 and so on, each to one caller: a queue of work for several threads.
    package func takeNext() -> Int {
        withLock { next in
            next += 1
            return next - 1
        }
    }
}

extension Locked {
    /// The stored value, made by `make` on first use.
    package func cached<Wrapped>(_ make: () -> Wrapped) -> Wrapped where Value == Wrapped? {
        withLock { stored in
            let value: Wrapped = stored ?? make()
            stored = value
            return value
        }
    }
}

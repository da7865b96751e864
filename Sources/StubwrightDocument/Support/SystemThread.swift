#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// A thread that can be waited for, and that needs no Foundation. One that nobody waits for runs on by itself.
package final class SystemThread: Sendable {
    private final class Job {
        let work: () -> Void

        init(_ work: @escaping () -> Void) { self.work = work }
    }

    private let unjoined: Locked<pthread_t?>

    /// Nil where the system refuses a thread.
    package init?(stackSize: Int = 8 << 20, _ work: @escaping @Sendable () -> Void) {
        var attributes = pthread_attr_t()
        pthread_attr_init(&attributes)
        defer { pthread_attr_destroy(&attributes) }
        pthread_attr_setstacksize(&attributes, stackSize)
        #if canImport(Glibc)
            var thread: pthread_t = 0
        #else
            var thread: pthread_t?
        #endif
        let job: Unmanaged<Job> = .passRetained(Job(work))
        let status: Int32 = pthread_create(
            &thread, &attributes,
            { argument in
                // Darwin declares the argument as never nil, and Glibc does not.
                let job: UnsafeMutableRawPointer? = argument
                if let job { Unmanaged<Job>.fromOpaque(job).takeRetainedValue().work() }
                return nil
            }, job.toOpaque())
        guard status == 0 else {
            job.release()
            return nil
        }
        unjoined = Locked(thread)
    }

    deinit { if let thread = unjoined.withLock({ $0 }) { pthread_detach(thread) } }

    /// Waits for the thread to end. On the thread itself it returns at once.
    package func join() {
        let thread: pthread_t? = unjoined.withLock { unjoined in
            guard let thread = unjoined, pthread_equal(thread, pthread_self()) == 0 else { return nil }
            unjoined = nil
            return thread
        }
        if let thread { pthread_join(thread, nil) }
    }
}

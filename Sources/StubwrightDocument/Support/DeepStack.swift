#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// Threads with a stack deep enough for any input inside the limits. A secondary thread on iOS has only 512 KB.
package enum DeepStack {
    /// Address space only: pages are committed as they are touched.
    private static let size: Int = 64 << 20

    private final class Job {
        var work: (() -> Void)?
    }

    /// Runs `body` on a deep stack and waits for it.
    package static func run<Output>(_ body: () -> Output) -> Output {
        var output: Output?
        run(threads: 1, stackSize: size) { output = body() }
        return output ?? body()
    }

    /// Runs `body` on a deep stack if it recurses through more than a few levels of `node`, else in place.
    package static func run<Output>(over node: Node, _ body: () -> Output) -> Output {
        min(node.document.depth, node.cursor.span) > 24 ? run(body) : body()
    }

    /// Runs `body` once on each of `threads` threads and waits for them. Where the system refuses a thread, the
    /// caller does that share itself.
    package static func run(threads: Int, stackSize: Int, _ body: () -> Void) {
        withoutActuallyEscaping(body) { work in
            let job = Job()
            job.work = work
            let started: [pthread_t] = (0..<threads).compactMap { _ in start(job, stackSize: stackSize) }
            if started.count < threads { work() }
            for thread in started { pthread_join(thread, nil) }
            job.work = nil
        }
    }

    private static func start(_ job: Job, stackSize: Int) -> pthread_t? {
        var attributes = pthread_attr_t()
        pthread_attr_init(&attributes)
        defer { pthread_attr_destroy(&attributes) }
        pthread_attr_setstacksize(&attributes, stackSize)
        #if canImport(Glibc)
            var thread: pthread_t = 0
        #else
            var thread: pthread_t?
        #endif
        let status: Int32 = pthread_create(
            &thread, &attributes,
            { argument in
                // Darwin declares the argument as never nil, and Glibc does not.
                let job: UnsafeMutableRawPointer? = argument
                if let job { Unmanaged<Job>.fromOpaque(job).takeUnretainedValue().work?() }
                return nil
            }, Unmanaged.passUnretained(job).toOpaque())
        return status == 0 ? thread : nil
    }
}

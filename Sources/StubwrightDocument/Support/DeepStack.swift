/// Threads with a stack deep enough for any input inside the limits. A secondary thread on iOS has only 512 KB.
package enum DeepStack {
    /// Address space only: pages are committed as they are touched.
    private static let size: Int = 128 << 20

    private final class Job: @unchecked Sendable {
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
            let started: [SystemThread] = (0..<threads).compactMap { _ in
                SystemThread(stackSize: stackSize) { job.work?() }
            }
            if started.count < threads { work() }
            for thread in started { thread.join() }
            job.work = nil
        }
    }
}

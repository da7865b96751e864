import StubwrightDocument
import StubwrightHTTP

/// An HTTP/1.1 server for tests and development. It listens from when it is made until it is stopped or released.
package final class HTTPServer: Sendable {
    /// What every connection of a server shares.
    struct Service: Sendable {
        let address: ListeningAddress
        let onRefusal: @Sendable (HTTPRefusal) -> Void
        let handler: @Sendable (HTTPRequest, HTTPReply) -> Void
    }

    package let port: Int
    /// As in `http://127.0.0.1:4010`.
    package let origin: String
    /// That of the thread which accepts connections. It stops the others.
    private let mailbox: Mailbox
    private let threads: [SystemThread]

    /// Port 0 is any free port. The closures run on the server's threads, each of which serves many connections, so
    /// they must not block. A connection has one request with `handler` at a time.
    package init(
        host: String = "127.0.0.1", port: Int = 0, threads count: Int = 1,
        onRefusal: @escaping @Sendable (HTTPRefusal) -> Void = { _ in },
        handler: @escaping @Sendable (HTTPRequest, HTTPReply) -> Void
    ) throws(ListenError) {
        Socket.raiseDescriptorLimit()
        var address = ListeningAddress(host: host, port: port)
        let listeners: [Socket] = try address.open()
        let service = Service(address: address, onRefusal: onRefusal, handler: handler)
        let others: [(mailbox: Mailbox, thread: SystemThread)] = (1..<max(1, count)).compactMap { _ in
            EventLoop.start(service, listeners: [], sharingWith: [])
        }
        guard let first = EventLoop.start(service, listeners: listeners, sharingWith: others.map(\.mailbox)) else {
            for listener in listeners { listener.dispose() }
            for other in others { other.mailbox.post { $0.isStopping = true } }
            throw address.error("the process has too many open files or threads")
        }
        self.port = address.port
        origin = "http://" + address.authority
        mailbox = first.mailbox
        threads = [first.thread] + others.map(\.thread)
    }

    deinit { stop() }

    /// Hands over every request that has come, and waits briefly for those that are on their way. Answers that are not
    /// ready by then are lost. When this returns, the server has no socket and no thread.
    package func stop() {
        mailbox.post { $0.isStopping = true }
        for thread in threads { thread.join() }
    }
}

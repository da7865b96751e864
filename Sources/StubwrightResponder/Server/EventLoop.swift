import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// One thread's share of a server's connections. It uses `poll`, which is the same on every system, and as quick as
/// the others for the few hundred connections that tests make.
final class EventLoop {
    private let service: HTTPServer.Service
    private let mailbox: Mailbox
    private var listeners: [Socket]
    /// The loops that take turns with this one at new connections.
    private let others: [Mailbox]
    private var connections: [Connection] = []
    private var watches: [pollfd] = []
    private let space: UnsafeMutableBufferPointer<UInt8> = .allocate(capacity: 64 << 10)
    private var accepted: Int = 0
    private var now: Double = Clocks.steady
    /// After a failure to accept, which would only happen again at once.
    private var acceptsAgainAt: Double = 0
    private var isStopping: Bool = false

    /// Nil where the system refuses a thread or a socket.
    static func start(_ service: HTTPServer.Service, listeners: [Socket], sharingWith others: [Mailbox])
        -> (mailbox: Mailbox, thread: SystemThread)?
    {
        guard let mailbox = Mailbox() else { return nil }
        let thread = SystemThread { EventLoop(service, mailbox, listeners, others).run() }
        if thread == nil { mailbox.close() }
        return thread.map { (mailbox, $0) }
    }

    private init(_ service: HTTPServer.Service, _ mailbox: Mailbox, _ listeners: [Socket], _ others: [Mailbox]) {
        self.service = service
        self.mailbox = mailbox
        self.listeners = listeners
        self.others = others
    }

    deinit { space.deallocate() }

    private func run() {
        while !isStopping { turn(until: .infinity) }
        for listener in listeners {
            acceptAll(from: listener)
            listener.dispose()
        }
        listeners = []
        for other in others { other.post { $0.isStopping = true } }
        let deadline: Double = now + 2
        repeat {
            for connection in connections { connection.windDown(using: space, now: now) }
            connections.removeAll(where: \.isClosed)
            if !connections.isEmpty { turn(until: now + 0.005) }
        } while !connections.isEmpty && now < deadline
        for connection in connections { connection.end(now: now) }
        mailbox.close()
    }

    /// Waits for news, and acts on it.
    private func turn(until deadline: Double) {
        let isAccepting: Bool = now >= acceptsAgainAt
        var alarm: Double = isAccepting ? deadline : min(deadline, acceptsAgainAt)
        watches.removeAll(keepingCapacity: true)
        for connection in connections {
            watches.append(connection.watch)
            alarm = min(alarm, connection.alarm)
        }
        let count: Int = connections.count
        watches.append(mailbox.bell.watch(reading: true))
        for listener in listeners { watches.append(listener.watch(reading: isAccepting)) }
        let milliseconds: Int32 = alarm == .infinity ? -1 : Int32(min(max(0, alarm - Clocks.steady), 3600) * 1000) + 1
        poll(&watches, nfds_t(watches.count), milliseconds)
        now = Clocks.steady

        let mail: Mailbox.Mail? = watches[count].revents == 0 ? nil : mailbox.collect(using: space)
        for (connection, watch) in zip(connections, watches) {
            if watch.revents & ~Int16(POLLOUT) != 0 { connection.receive(into: space) }
            if watch.revents != 0 || now >= connection.alarm || (mail != nil && connection.isWaiting) {
                connection.advance(now: now)
            }
        }
        if let mail { read(mail) }
        connections.removeAll(where: \.isClosed)
        for (listener, watch) in zip(listeners, watches[(count + 1)...]) where watch.revents != 0 {
            acceptAll(from: listener)
        }
    }

    private func read(_ mail: Mailbox.Mail) {
        for socket in mail.connections { adopt(socket) }
        if mail.isStopping { isStopping = true }
        guard mail.needsRoom else { return }
        let idle: [Connection] = connections.filter { !$0.isBusy && !$0.isClosed && $0.idleSince < now - 1 }
        for connection in idle.sorted(by: { $0.idleSince < $1.idleSince }).prefix(16) { connection.end(now: now) }
    }

    private func acceptAll(from listener: Socket) {
        for attempt in 0..<SOMAXCONN {
            guard let socket = Socket(accept(listener.descriptor, nil, nil)) else {
                let code: Int32 = errno
                if code == ECONNABORTED || code == EINTR { continue }
                // Only at the first attempt is a client known to be waiting.
                guard code != EAGAIN, attempt == 0 else { return }
                acceptsAgainAt = now + 0.02
                if code == EMFILE || code == ENFILE {
                    for loop in others + [mailbox] { loop.post { $0.needsRoom = true } }
                }
                return
            }
            accepted += 1
            let share: Int = accepted % (others.count + 1)
            if share == others.count { adopt(socket) } else { others[share].post { $0.connections.append(socket) } }
        }
    }

    private func adopt(_ socket: Socket) {
        connections.append(Connection(socket, service: service, mailbox: mailbox, now: now))
    }
}

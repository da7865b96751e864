#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// A stream socket that never blocks, raises no SIGPIPE, and is not inherited by child processes. Its owner closes it.
struct Socket: Sendable {
    enum Transfer {
        case bytes(Int)
        case wouldBlock
        /// The peer will send no more. It may still be reading.
        case ended
        case broken
    }

    #if canImport(Darwin)
        static let stream: Int32 = SOCK_STREAM
        private static let sendFlags: Int32 = 0
    #else
        static let stream: Int32 = Int32(SOCK_STREAM.rawValue)
        private static let sendFlags: Int32 = Int32(MSG_NOSIGNAL)
    #endif

    let descriptor: Int32

    /// Takes what `socket` or `accept` returned. Nil if that failed, and `errno` then says why.
    init?(_ descriptor: Int32) {
        guard descriptor >= 0 else { return nil }
        self.descriptor = descriptor
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        _ = fcntl(descriptor, F_SETFL, O_NONBLOCK)
        #if canImport(Darwin)
            enable(SO_NOSIGPIPE)
        #endif
    }

    /// Two sockets that are connected to each other.
    static func pair() -> (Socket, Socket)? {
        var ends: [Int32] = [-1, -1]
        guard socketpair(AF_UNIX, stream, 0, &ends) == 0, let one = Socket(ends[0]), let other = Socket(ends[1])
        else { return nil }
        return (one, other)
    }

    /// Apple's systems start a process with room for 256 descriptors, which parallel tests soon use up.
    static func raiseDescriptorLimit() {
        #if canImport(Darwin)
            let resource: Int32 = RLIMIT_NOFILE
        #else
            let resource = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)
        #endif
        var limit = rlimit()
        guard getrlimit(resource, &limit) == 0, limit.rlim_cur < 10_240 else { return }
        limit.rlim_cur = min(limit.rlim_max, 10_240)
        setrlimit(resource, &limit)
    }

    func enable(_ option: Int32, level: Int32 = SOL_SOCKET) {
        var one: Int32 = 1
        setsockopt(descriptor, level, option, &one, socklen_t(MemoryLayout<Int32>.size))
    }

    /// Whether the peer has reset the connection.
    var isReset: Bool {
        var (code, size): (Int32, socklen_t) = (0, socklen_t(MemoryLayout<Int32>.size))
        return getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &code, &size) != 0 || code != 0
    }

    /// Whether the system still holds bytes that the peer has not acknowledged.
    var hasUnsentBytes: Bool {
        var count: Int32 = 0
        #if canImport(Darwin)
            var size = socklen_t(MemoryLayout<Int32>.size)
            return getsockopt(descriptor, SOL_SOCKET, SO_NWRITE, &count, &size) == 0 && count > 0
        #else
            return ioctl(descriptor, UInt(TIOCOUTQ), &count) == 0 && count > 0
        #endif
    }

    func watch(reading: Bool, writing: Bool = false) -> pollfd {
        let events = Int16((reading ? POLLIN : 0) | (writing ? POLLOUT : 0))
        return pollfd(fd: events == 0 ? -1 : descriptor, events: events, revents: 0)
    }

    func receive(into space: UnsafeMutableBufferPointer<UInt8>) -> Transfer {
        let count: Int = recv(descriptor, space.baseAddress, space.count, 0)
        return count == 0 ? .ended : Self.transfer(count)
    }

    func transmit(_ bytes: ArraySlice<UInt8>) -> Transfer {
        bytes.withUnsafeBytes { Self.transfer(send(descriptor, $0.baseAddress, $0.count, Self.sendFlags)) }
    }

    func endOutput() { shutdown(descriptor, Int32(SHUT_WR)) }

    /// Shuts the socket down first, since a child process that is just being started holds a copy of it.
    func dispose() {
        shutdown(descriptor, Int32(SHUT_RDWR))
        close(descriptor)
    }

    /// Closes the socket so that the peer sees a broken connection, and not the end of a message.
    func reset() {
        var option = linger(l_onoff: 1, l_linger: 0)
        setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &option, socklen_t(MemoryLayout<linger>.size))
        close(descriptor)
    }

    private static func transfer(_ result: Int) -> Transfer {
        result >= 0 ? .bytes(result) : errno == EAGAIN || errno == EINTR ? .wouldBlock : .broken
    }
}

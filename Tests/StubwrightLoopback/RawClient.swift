import Foundation

/// A connection to a port of this machine that sends exactly what a test says. Every wait has an end.
public final class RawClient: Sendable {
    private let descriptor: Int32
    /// The port of this end, where nothing listens.
    public let localPort: Int

    /// Nil if nothing listens there.
    public init?(port: Int) {
        #if os(Linux)
            let descriptor = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
        #else
            let descriptor = socket(AF_INET, SOCK_STREAM, 0)
        #endif
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        var patience = timeval(tv_sec: 60, tv_usec: 0)
        for option in [SO_RCVTIMEO, SO_SNDTIMEO] {
            setsockopt(descriptor, SOL_SOCKET, option, &patience, socklen_t(MemoryLayout<timeval>.size))
        }
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = UInt16(port).bigEndian
        address.sin_addr.s_addr = UInt32(0x7F00_0001).bigEndian
        var size = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isConnected = withUnsafeMutablePointer(to: &address) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                connect(descriptor, $0, size) == 0 && getsockname(descriptor, $0, &size) == 0
            }
        }
        guard isConnected else {
            close(descriptor)
            return nil
        }
        self.descriptor = descriptor
        localPort = Int(UInt16(bigEndian: address.sin_port))
    }

    deinit { close(descriptor) }

    /// Sends a request, and gives all that the server says until it closes the connection.
    public static func exchange(_ text: String, port: Int) -> String {
        guard let client = RawClient(port: port) else { return "(refused)" }
        client.write(text)
        client.endOutput()
        return client.read()
    }

    /// Whether all was sent.
    @discardableResult
    public func write(_ text: String) -> Bool {
        send(descriptor, text, text.utf8.count, Int32(MSG_NOSIGNAL)) == text.utf8.count
    }

    public func endOutput() { shutdown(descriptor, Int32(SHUT_WR)) }

    /// Reads up to `end`, or else until the connection ends. A reset or a time-out is spelled out after the text.
    public func read(until end: String? = nil) -> String {
        let suffix = end.map { Array($0.utf8) }
        var bytes: [UInt8] = []
        var buffer = [UInt8](repeating: 0, count: suffix == nil ? 1 << 16 : 1)
        while suffix.map({ bytes.suffix($0.count) != $0[...] }) ?? true {
            let count = recv(descriptor, &buffer, buffer.count, 0)
            if count < 0, errno == EINTR { continue }
            if count < 0 { bytes += (errno == EAGAIN ? "(timed out)" : "(reset)").utf8 }
            guard count > 0 else { break }
            bytes += buffer[..<count]
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}

import Foundation
import Testing

/// A real HTTP server on 127.0.0.1. It takes a bounded number of requests, and every wait of its own has an end.
final class LoopbackServer: @unchecked Sendable {
    enum Reply: Sendable {
        case answer(Int, String, type: String = "application/json", headers: [String: String] = [:])
        case raw(String)
        /// Says nothing until the client gives up.
        case silence
        /// Sends this again and again, with a pause in microseconds, until the client gives up.
        case endless(String, pause: UInt32)
    }

    struct Request {
        let text: String
        /// As in "GET /items?page=1".
        var line: String { text.components(separatedBy: " HTTP/")[0] }
    }

    private(set) var port = 0
    private let listener: Int32
    private let lock = NSLock()
    private var received: [Request] = []
    private var isStopped = false
    private let finished = DispatchSemaphore(value: 0)

    var url: String { "http://127.0.0.1:\(port)" }
    var requests: [Request] { lock.withLock { received } }

    /// Serves for as long as `body` runs.
    static func run(_ reply: @escaping @Sendable (Request) -> Reply, during body: (LoopbackServer) throws -> Void)
        throws
    {
        let server = try LoopbackServer(listens: true)
        Thread.detachNewThread { server.serve(reply) }
        defer {
            server.lock.withLock { server.isStopped = true }
            server.finished.wait()
        }
        try body(server)
    }

    /// One that does not listen keeps its port to itself, and refuses every connection.
    init(listens: Bool) throws {
        #if os(Linux)
            listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue), 0)
        #else
            listener = socket(AF_INET, SOCK_STREAM, 0)
        #endif
        _ = fcntl(listener, F_SETFD, FD_CLOEXEC)
        signal(SIGPIPE, SIG_IGN)
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = UInt32(0x7F00_0001).bigEndian
        var size = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isBound = withUnsafeMutablePointer(to: &address) { [listener] pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(listener, $0, size) == 0 && getsockname(listener, $0, &size) == 0
            }
        }
        try #require(isBound && (!listens || listen(listener, 8) == 0))
        port = Int(UInt16(bigEndian: address.sin_port))
    }

    deinit { close(listener) }

    private func serve(_ reply: (Request) -> Reply) {
        defer { finished.signal() }
        while lock.withLock({ !isStopped && received.count < 500 }) {
            guard isReadable(listener, within: 20) else { continue }
            let client = accept(listener, nil, nil)
            defer { close(client) }
            _ = fcntl(client, F_SETFD, FD_CLOEXEC)
            let request = Request(text: read(client))
            lock.withLock { received.append(request) }
            switch reply(request) {
            case .answer(let status, let body, let type, let headers):
                let fields = headers.map { "\($0): \($1)\r\n" }.joined()
                let head =
                    "HTTP/1.1 \(status) X\r\nContent-Type: \(type)\r\nContent-Length: \(body.utf8.count)\r\n\(fields)\r\n"
                send(head + (request.line.hasPrefix("HEAD") ? "" : body), to: client)
            case .raw(let text): send(text, to: client)
            case .silence: _ = isReadable(client, within: 30_000)
            case .endless(let piece, let pause):
                send("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n[", to: client)
                for _ in 0..<1000 {
                    guard send(piece, to: client) else { break }
                    usleep(pause)
                }
            }
            shutdown(client, Int32(SHUT_RDWR))
        }
    }

    private func isReadable(_ descriptor: Int32, within milliseconds: Int32) -> Bool {
        var watch = pollfd(fd: descriptor, events: Int16(POLLIN), revents: 0)
        return poll(&watch, 1, milliseconds) > 0
    }

    private func read(_ client: Int32) -> String {
        var text = ""
        var buffer = [UInt8](repeating: 0, count: 1 << 16)
        while isReadable(client, within: 30_000), case let count = recv(client, &buffer, buffer.count, 0), count > 0 {
            text += String(decoding: buffer[..<count], as: UTF8.self)
            let parts = text.components(separatedBy: "\r\n\r\n")
            let length = parts[0].components(separatedBy: "Content-Length: ").dropFirst().first?.prefix(
                while: \.isNumber)
            if parts.count > 1, parts[1].utf8.count >= Int(length ?? "0") ?? 0 { break }
        }
        return text
    }

    @discardableResult
    private func send(_ text: String, to client: Int32) -> Bool { write(client, text, text.utf8.count) > 0 }
}

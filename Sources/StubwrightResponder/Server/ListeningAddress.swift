import StubwrightDocument
import StubwrightHTTP

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

package struct ListenError: Error, CustomStringConvertible {
    package let description: String
    package let isPortInUse: Bool
}

/// Where a server listens, and the names that it answers to.
struct ListeningAddress: Sendable {
    /// In lower case, and without brackets.
    private let host: String
    private(set) var port: Int

    init(host: String, port: Int) {
        self.host = Self.withoutBrackets(host.lowercased())
        self.port = port
    }

    var authority: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }

    /// A socket for each address of the host, all on one port, which is then known.
    mutating func open() throws(ListenError) -> [Socket] {
        guard (0...65535).contains(port) else { throw error("a port is a number up to 65535") }
        guard !host.isEmpty, host.utf8.allSatisfy({ $0.isASCIIAlphanumeric || $0.isAny(of: ".:-_%") }),
            !host.contains(":") || Self.isAddress(host)
        else { throw error("the host is neither an IP address nor a name") }
        // A port that is free on a host's first address may be taken on its second.
        for _ in 0..<(port == 0 ? 8 : 0) {
            do { return try openAll() } catch { if !error.isPortInUse { throw error } }
        }
        return try openAll()
    }

    /// Whether a request that calls the server by this name is meant for it. A web page can make its own site's name
    /// lead here, but no name that is an address or that public DNS cannot hold.
    func answers(to authority: String) -> Bool {
        let name: String = Self.withoutBrackets(URLParts("//" + authority).host ?? "")
        if name == host || name == "localhost" || name.hasSuffix(".localhost") || Self.isAddress(name) { return true }
        let isLoopback: Bool = host == "localhost" || host == "::1" || host.hasPrefix("127.")
        return !isLoopback && (name.hasSuffix(".local") || name.hasSuffix(".internal") || !name.contains("."))
    }

    func error(_ reason: String, isPortInUse: Bool = false) -> ListenError {
        ListenError(description: "cannot listen on \(authority.printable): \(reason)", isPortInUse: isPortInUse)
    }

    func error(code: Int32) -> ListenError {
        switch code {
        case EADDRINUSE: error("the port is in use", isPortInUse: true)
        case EADDRNOTAVAIL, EAFNOSUPPORT: error("this machine has no such address")
        default: error(String(cString: strerror(code)).lowercased())
        }
    }

    private mutating func openAll() throws(ListenError) -> [Socket] {
        let addresses: [[UInt8]] = (host == "localhost" ? ["127.0.0.1", "::1"] : [host]).flatMap {
            Self.resolve($0, flags: Self.isAddress($0) ? AI_NUMERICHOST : 0)
        }
        guard !addresses.isEmpty else { throw error("no host has this name") }
        var bound: ListeningAddress = self
        var sockets: [Socket] = []
        for address in addresses {
            let code: Int32 = bound.open(address, addingTo: &sockets)
            // A machine may lack IPv6.
            guard code != 0, code != EADDRNOTAVAIL, code != EAFNOSUPPORT else { continue }
            for socket in sockets { socket.dispose() }
            throw error(code: code)
        }
        guard !sockets.isEmpty else { throw error(code: EADDRNOTAVAIL) }
        self = bound
        return sockets
    }

    /// Gives 0 or an `errno`. In both families, the third and fourth bytes of a `sockaddr` are the port.
    private mutating func open(_ address: [UInt8], addingTo sockets: inout [Socket]) -> Int32 {
        var bytes: [UInt8] = address
        (bytes[2], bytes[3]) = (UInt8(port >> 8), UInt8(port & 0xFF))
        var size = socklen_t(bytes.count)
        let family: Int32 = bytes.count == MemoryLayout<sockaddr_in>.size ? AF_INET : AF_INET6
        guard let listener = Socket(socket(family, Socket.stream, 0)) else { return errno }
        // So that a server can start again at once on the port that it has just left.
        if port != 0 { listener.enable(SO_REUSEADDR) }
        let code: Int32 = bytes.withUnsafeMutableBytes { raw in
            guard let name = raw.baseAddress?.assumingMemoryBound(to: sockaddr.self) else { return EINVAL }
            let isListening: Bool =
                bind(listener.descriptor, name, size) == 0 && listen(listener.descriptor, SOMAXCONN) == 0
                && getsockname(listener.descriptor, name, &size) == 0
            return isListening ? 0 : errno
        }
        guard code == 0 else {
            listener.dispose()
            return code
        }
        sockets.append(listener)
        port = Int(bytes[2]) << 8 | Int(bytes[3])
        return 0
    }

    /// Each `sockaddr` of a host, once.
    private static func resolve(_ host: String, flags: Int32) -> [[UInt8]] {
        var hints = addrinfo()
        (hints.ai_socktype, hints.ai_flags) = (Socket.stream, flags)
        var list: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(host, nil, &hints, &list) == 0, let list else { return [] }
        defer { freeaddrinfo(list) }
        return sequence(first: list, next: { $0.pointee.ai_next }).map { entry in
            [UInt8](UnsafeRawBufferPointer(start: entry.pointee.ai_addr, count: Int(entry.pointee.ai_addrlen)))
        }.uniqued
    }

    /// This asks no name server.
    private static func isAddress(_ name: String) -> Bool { !resolve(name, flags: AI_NUMERICHOST).isEmpty }

    private static func withoutBrackets(_ name: String) -> String {
        name.hasPrefix("[") && name.hasSuffix("]") ? String(name.dropFirst().dropLast()) : name
    }
}

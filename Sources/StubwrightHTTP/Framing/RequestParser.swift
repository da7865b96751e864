import StubwrightDocument

/// A request as it came over a connection.
package struct FramedRequest: Equatable, Sendable {
    /// Its URL is absolute.
    package let message: HTTPRequest
    /// The name that the client called the server by, with any port.
    package let host: String
    package let framing: ResponseFraming
}

/// Finds the requests in the bytes of one connection. It looks at no byte twice while it waits for more, and gives the
/// same events however the bytes are split.
package struct RequestParser {
    package enum Event: Equatable, Sendable {
        case request(FramedRequest)
        /// The client may be waiting for `100 Continue` before it sends the body.
        case expectsContinue
        /// Nothing follows this.
        case refusal(HTTPRefusal)
    }

    private enum Stage {
        case requestLine, headers, content, chunkSize, chunkEnd, trailers, finished
    }

    package static var headLimit: Int { 64 << 10 }
    static var bodyLimit: Int { 64 << 20 }

    private var buffer: [UInt8] = []
    /// The first byte of `buffer` that has not been used.
    private var start: Int = 0
    /// How many bytes from `start` are known to hold no line break.
    private var scanned: Int = 0
    /// How many more bytes the lines of this head, chunk or trailer may take.
    private var budget: Int = headLimit
    private var stage: Stage = .requestLine
    private var head: RequestHead?
    private var body: [UInt8] = []
    /// What is still to come of the body, or of its chunk.
    private var missing: Int = 0

    package init() {}

    /// How many bytes wait to be parsed.
    package var backlog: Int { buffer.count - start }

    /// Whether a request has begun and not ended, once `next()` has given nil.
    package var isInRequest: Bool { stage == .requestLine ? backlog > 0 : stage != .finished }

    package mutating func feed(_ bytes: UnsafeBytes) {
        guard stage != .finished else { return }
        if start >= backlog {
            buffer.removeSubrange(..<start)
            start = 0
        }
        buffer.append(contentsOf: bytes)
    }

    /// Nil until more bytes have come.
    package mutating func next() -> Event? {
        guard backlog > 0 else { return nil }
        let event: Event?
        do { event = try parse(buffer) } catch {
            stage = .finished
            event = .refusal(error)
        }
        if stage == .finished { (buffer, start, head, body) = ([], 0, nil, []) }
        return event
    }

    private mutating func parse(_ input: [UInt8]) throws(HTTPRefusal) -> Event? {
        try input.withUnsafeBufferPointer { bytes in
            Result { () throws(HTTPRefusal) -> Event? in
                while start < bytes.count {
                    if stage == .content {
                        if let event = takeContent(bytes) { return event }
                    } else {
                        guard let line = try takeLine(bytes) else { break }
                        if let event = try read(line) { return event }
                    }
                }
                return nil
            }
        }.get()
    }

    private mutating func takeContent(_ bytes: UnsafeBytes) -> Event? {
        let count: Int = min(missing, bytes.count - start)
        body.append(contentsOf: UnsafeBytes(rebasing: bytes[start..<start + count]))
        start += count
        missing -= count
        guard missing == 0 else { return nil }
        guard head?.isChunked == true else { return finishRequest() }
        begin(.chunkEnd)
        return nil
    }

    /// The next line without its end, or nil if that has not come. A byte that no line may have is refused at once,
    /// since a client of another protocol may never send a line break.
    private mutating func takeLine(_ bytes: UnsafeBytes) throws(HTTPRefusal) -> UnsafeBytes? {
        let isInChunks: Bool = stage == .chunkSize || stage == .chunkEnd
        let limit: Int = min(bytes.count, start + budget)
        var end: Int = start + scanned
        while end < limit, !bytes[end].isControl { end += 1 }
        scanned = end - start
        let lineFeed: Int = end < limit && bytes[end] == "\r" ? end + 1 : end
        guard lineFeed < limit else {
            if bytes.count > limit { throw isInChunks ? .badChunk : .largeHead }
            return nil
        }
        // A head that is typed by hand may have bare line feeds.
        guard bytes[lineFeed] == "\n", lineFeed > end || !isInChunks else {
            guard stage == .requestLine else { throw isInChunks ? .badChunk : .badHeader }
            throw bytes[start] == 0x16 ? .tls : .notHTTP
        }
        let line = UnsafeBytes(rebasing: bytes[start..<end])
        budget -= lineFeed + 1 - start
        (start, scanned) = (lineFeed + 1, 0)
        return line
    }

    private mutating func read(_ line: UnsafeBytes) throws(HTTPRefusal) -> Event? {
        switch stage {
        case .requestLine:
            guard !line.isEmpty else { break }
            head = try RequestHead(line: line)
            stage = .headers
        case .headers:
            if line.isEmpty { return try finishHead() }
            try head?.add(HTTPHeaders.Field(line: line))
        case .chunkSize:
            missing = try chunkSize(line)
            begin(missing > 0 ? .content : .trailers)
        case .chunkEnd:
            guard line.isEmpty else { throw .badChunk }
            begin(.chunkSize)
        case .trailers:
            if line.isEmpty { return finishRequest() }
            // A trailer is no header: a server that wants a credential does not look for it here.
            _ = try HTTPHeaders.Field(line: line)
        case .content, .finished: break
        }
        return nil
    }

    private func chunkSize(_ line: UnsafeBytes) throws(HTTPRefusal) -> Int {
        var (size, count): (Int, Int) = (0, 0)
        while count < line.count, let digit = line[count].hexadecimalValue {
            size = min(size * 16 + Int(digit), Self.bodyLimit + 1)
            count += 1
        }
        guard count > 0, line[count...].first(where: { !$0.isBlank }).map({ $0 == ";" }) ?? true else {
            throw .badChunk
        }
        guard body.count + size <= Self.bodyLimit else { throw .largeBody }
        return size
    }

    private mutating func finishHead() throws(HTTPRefusal) -> Event? {
        guard let head else { return nil }
        try head.check()
        missing = head.length ?? 0
        guard head.isChunked || missing > 0 else { return finishRequest() }
        begin(head.isChunked ? .chunkSize : .content)
        return head.expectsContinue ? .expectsContinue : nil
    }

    private mutating func finishRequest() -> Event? {
        guard let request = head?.request(with: body) else { return nil }
        (head, body) = (nil, [])
        begin(request.framing.keepsAlive ? .requestLine : .finished)
        return .request(request)
    }

    private mutating func begin(_ next: Stage) { (stage, budget) = (next, Self.headLimit) }
}

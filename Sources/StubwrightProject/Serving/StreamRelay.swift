import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// Takes an upstream's answer to the proxy's client: a stream as it arrives, and any other once it is whole. Only the
/// thread that forwards the request touches it.
final class StreamRelay {
    /// How many streams have begun, and have not been concluded.
    private static let unfinished: Locked<Int> = Locked(0)

    private let reply: HTTPReply
    private let delay: Double
    private let clientHasLeft: Locked<Bool> = Locked(false)
    private var head: HTTPResponse?
    /// What has been passed on of a stream. Nil for any other answer.
    private var passed: [UInt8]?
    /// Whether the stream was given up because nobody reads it. That is how one with no end ends.
    private(set) var isAbandoned: Bool = false

    init(to reply: HTTPReply, after delay: Double) {
        self.reply = reply
        self.delay = delay
        reply.onLeave { [clientHasLeft] in clientHasLeft.withLock { $0 = true } }
    }

    /// For a server that has stopped, so that what its streams had brought is still checked and saved.
    static func waitForAll() {
        let deadline: Double = Clocks.steady + 30
        while unfinished.withLock({ $0 > 0 }), Clocks.steady < deadline { usleep(10_000) }
    }

    /// Nil unless a stream has begun.
    var streamHead: HTTPResponse? { passed == nil ? nil : head }

    /// The stream up to its last whole item. Nil if it has none.
    var received: HTTPResponse? {
        var response: HTTPResponse? = streamHead
        response?.body = HTTPBody(passed ?? [])
        return response?.withWholeItemsOnly
    }

    func watch(heads: [UInt8], body: [UInt8]) -> Curl.Course {
        if head == nil, let first = HTTPResponse(heads: heads, body: .absent) {
            head = first
            if first.isStream, reply.begin(Upstream.relayed(first), after: delay) {
                passed = []
                Self.unfinished.withLock { $0 += 1 }
            }
        }
        guard let count = passed?.count else { return .timed }
        if count < body.count {
            passed? += body[count...]
            reply.send([CannedResponse.Chunk(Array(body[count...]))])
        }
        isAbandoned = clientHasLeft.withLock { $0 }
        return isAbandoned ? .abandoned : .untimed
    }

    /// Sends `response`, or else ends the stream that has begun as the upstream did.
    func finish(with response: HTTPResponse, isWhole: Bool) {
        guard passed != nil else { return reply.send(response, after: delay) }
        if isWhole { reply.end() } else { reply.cut() }
        Self.unfinished.withLock { $0 -= 1 }
    }
}

import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import Testing

/// The API that a command talks to: a server on 127.0.0.1 that answers as a test says.
struct LoopbackServer: Sendable {
    enum Reply: Sendable {
        case answer(Int, String, type: String = "application/json", headers: [String: String] = [:])
        case raw(String)
        /// Says nothing until the client gives up.
        case silence
        /// Sends this again and again, with a pause in microseconds, until the client gives up.
        case endless(
            String, pause: UInt32, after: String = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n[")
    }

    struct Request: Sendable {
        /// As in "GET /items?page=1".
        let line: String
        let text: String

        init(_ request: HTTPRequest) {
            line = "\(request.method) \(request.target)"
            let head = [line + " HTTP/1.1"] + request.headers.fields.map { "\($0.name): \($0.value)" }
            text =
                head.joined(separator: "\r\n") + "\r\n\r\n" + String(decoding: request.body.bytes ?? [], as: UTF8.self)
        }
    }

    let port: Int
    var received = Locked<[Request]>([])

    var url: String { "http://127.0.0.1:\(port)" }
    var requests: [Request] { received.withLock { $0 } }

    /// Serves for as long as `body` runs.
    static func run(_ answer: @escaping @Sendable (Request) -> Reply, during body: (LoopbackServer) throws -> Void)
        throws
    {
        let (received, refusals) = (Locked<[Request]>([]), Locked<[HTTPRefusal]>([]))
        let server = try HTTPServer { refusal in
            refusals.withLock { $0.append(refusal) }
        } handler: { message, reply in
            let request = Request(message)
            received.withLock { $0.append(request) }
            switch answer(request) {
            case .answer(let status, let body, let type, let headers):
                let fields = HTTPHeaders(headers.merging(["Content-Type": type]) { given, _ in given })
                reply.send(HTTPResponse(status: status, headers: fields, body: HTTPBody(text: body)))
            case .raw(let text): reply.send(raw: [.init(Array(text.utf8))])
            case .silence: break
            case .endless(let text, let pause, let head):
                let piece = CannedResponse.Chunk(Array(text.utf8), after: Double(pause) / 1e6)
                reply.send(raw: [.init(Array(head.utf8))] + Array(repeating: piece, count: 1000))
            }
        }
        defer { server.stop() }
        try body(LoopbackServer(port: server.port, received: received))
        #expect(refusals.withLock { $0 } == [])
    }
}

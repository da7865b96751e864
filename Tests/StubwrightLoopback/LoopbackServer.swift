import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// Stands for the network: a server on this machine that keeps its requests and gives each the same answer.
public final class LoopbackServer: Sendable {
    private let server: HTTPServer
    private let heads = Locked<[String]>([])

    public var port: UInt16 { UInt16(server.port) }
    public var url: String { server.origin }
    /// The first line of each request, or why it was refused.
    public var requests: [String] { heads.withLock { $0 } }

    /// `answer` is the status, its words, and any header lines.
    public init(answer: String = "200 OK") {
        let head = Array("HTTP/1.1 \(answer)\r\n\r\n".utf8)
        let response = HTTPResponse(heads: head, body: HTTPBody(text: "live"))!
        server = try! HTTPServer { [heads] refusal in
            heads.withLock { $0.append(refusal.reason) }
        } handler: { [heads] request, reply in
            heads.withLock { $0.append("\(request.method) \(request.target) HTTP/1.1") }
            reply.send(response)
        }
    }
}

import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightLoopback
import StubwrightResponder
import Testing

private let feed = [
    "contracts/feed.yaml": """
    openapi: 3.2.0
    info: {title: Feed, version: "1"}
    paths:
      /feed:
        get:
          operationId: feed
          responses:
            "200": {description: Items, content: {application/jsonl: {itemSchema: {required: [id]}}}}
    """
]

/// A client of the proxy that has the head of a stream, and the upstream's end of that stream.
private struct OpenStream {
    let upstream: HTTPServer
    let proxy: Served
    var client: RawClient?
    let reply: HTTPReply

    init(_ options: String...) throws {
        let replies = Locked<[HTTPReply]>([])
        upstream = try HTTPServer(handler: { _, reply in
            replies.withLock { $0.append(reply) }
            reply.begin(HTTPResponse(status: 200, headers: ["Content-Type": "application/jsonl"]))
        })
        proxy = try Served(in: try Sandbox(feed), ["--proxy", upstream.origin] + options)
        client = RawClient(port: proxy.port)
        client?.write("GET /feed HTTP/1.1\r\nHost: localhost\r\n\r\n")
        let head = client?.read(until: "\r\n\r\n")
        try #require(head?.contains("Transfer-Encoding: chunked") == true)
        reply = try #require(replies.withLock { $0.first })
    }

    /// Sends text from the upstream, which must reach the client while the stream is still open.
    func pass(_ text: String) {
        reply.send([CannedResponse.Chunk(Array(text.utf8))])
        #expect(client?.read(until: text + "\r\n").hasSuffix(text + "\r\n") == true)
    }
}

@Suite struct ServeStreamTests {
    @Test func aFixtureGoesOneItemAChunk() throws {
        let server = try Served(feed.merging(["fixtures/feed/feed/200.jsonl": "{\"id\":1}\n{\"id\":22}\n"]) { $1 })
        let raw = try server.ask("GET /feed", curl: ["--raw"])
        #expect(raw.body == "9\r\n{\"id\":1}\n\r\na\r\n{\"id\":22}\n\r\n0\r\n\r\n")
        #expect(try server.ask("HEAD /feed").status == 200)
    }

    @Test(arguments: [("{\"id\": 2}\n", 0), ("{}\n", 1)])
    func theProxyPassesAStreamOnAsItComesAndThenChecksIt(item: String, status: Int) throws {
        let stream = try OpenStream()
        stream.pass("{\"id\": 1}\n")
        stream.pass(item)
        stream.reply.end()
        #expect(stream.client?.read(until: "\r\n\r\n") == "0\r\n\r\n")
        #expect(stream.proxy.stop() == status, "\(stream.proxy.log)")
    }

    @Test func aClientThatLeavesEndsTheStreamAndItsWholeItemsAreSaved() throws {
        var stream = try OpenStream("--record")
        let hasLeft = Locked(false)
        stream.reply.onLeave { hasLeft.withLock { $0 = true } }
        stream.pass("{\"id\":1}\n{\"id\":")
        stream.client = nil
        try stream.proxy.wait { hasLeft.withLock { $0 } }
        #expect(stream.proxy.stop() == 0, "\(stream.proxy.log)")
        #expect(try stream.proxy.sandbox.read("fixtures/feed/feed/200.jsonl") == "{\"id\":1}\n")
    }

    @Test func aStreamThatIsOpenAtTheEndIsStillChecked() throws {
        let stream = try OpenStream()
        stream.pass("{}\n")
        #expect(withExtendedLifetime(stream) { stream.proxy.stop() } == 1)
    }

    @Test func anUpstreamThatBreaksOffBreaksTheClientsConnection() throws {
        let stream = try OpenStream()
        stream.pass("{\"id\": 1}\n")
        stream.reply.cut()
        #expect(stream.client?.read() == "(reset)")
        #expect(stream.proxy.stop() == 2 && stream.proxy.log.contains("request-failed"))
    }
}

import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightLoopback
import StubwrightResponder
import Testing

func rawGet(_ path: String, host: String = "localhost") -> String { "GET \(path) HTTP/1.1\r\nHost: \(host)\r\n\r\n" }

/// The status of each response in what a server sent.
func statuses(in text: String) -> [Int] {
    text.components(separatedBy: "HTTP/1.1 ").dropFirst().compactMap { Int($0.prefix(3)) }
}

/// Whether something that another thread brings about comes true.
func eventually(_ condition: () -> Bool) -> Bool {
    for _ in 0..<6000 {
        if condition() { return true }
        usleep(10_000)
    }
    return false
}

/// A server that answers `<path body>`, unless the path says otherwise.
private final class Echo: Sendable {
    let server: HTTPServer
    let log = Locked<[String]>([])
    let held = Locked<[HTTPReply]>([])
    var port: Int { server.port }

    init(threads: Int = 1) throws {
        server = try HTTPServer(threads: threads) { [log] refusal in
            log.withLock { $0.append(String(refusal.status)) }
        } handler: { [log, held] request, reply in
            let path = request.target
            log.withLock { $0.append(path) }
            reply.onLeave { log.withLock { $0.append("left " + path) } }
            let body = path == "/large" ? [UInt8](repeating: 0x78, count: 16 << 20) : request.body.bytes ?? []
            let response = HTTPResponse(status: 200, body: .present(Array("<\(path)".utf8) + body + [0x3E]))
            switch path {
            case "/hold": held.withLock { $0.append(reply) }
            case "/drop": reply.drop()
            default: reply.send(response, after: ["/slow": 0.1, "/never": 3600][path] ?? 0)
            }
        }
    }

    func connect() throws -> RawClient { try #require(RawClient(port: port)) }
    func logs(_ entries: String...) -> Bool { eventually { log.withLock { $0 } == entries } }
}

/// One at a time, since some of these count the process's descriptors and others open hundreds.
@Suite(.serialized) struct HTTPServerTests {
    @Test func answersPipelinedRequestsInOrderToAClientThatHasFinishedSending() throws {
        let echo = try Echo()
        let paths = ["/slow", "/slow"] + (0..<300).map { "/\($0)" }
        let text = RawClient.exchange(paths.map { rawGet($0) }.joined(), port: echo.port)
        let expected = paths.map { "HTTP/1.1 200 OK\r\nContent-Length: \($0.count + 2)\r\n\r\n<\($0)>" }
        #expect(text == expected.joined())
        #expect(echo.log.withLock { $0 } == paths)
    }

    @Test func aClientThatDoesNotReadIsGivenNoMoreAndHoldsUpNobody() throws {
        let echo = try Echo()
        let client = try echo.connect()
        client.write(rawGet("/large") + rawGet("/next"))
        #expect(echo.logs("/large"))
        #expect(RawClient.exchange(rawGet("/other"), port: echo.port).hasSuffix("</other>"))
        #expect(echo.logs("/large", "/other"))
        client.endOutput()
        #expect(client.read().utf8.count == (16 << 20) + 53 + 45)
    }

    @Test func asksForTheBodyAndKeepsTheConnection() throws {
        let echo = try Echo()
        let client = try echo.connect()
        client.write("PUT /a HTTP/1.1\r\nHost: [::1]\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n")
        #expect(client.read(until: "\r\n\r\n") == "HTTP/1.1 100 Continue\r\n\r\n")
        client.write("2\r\n b\r\n0\r\n\r\n")
        #expect(client.read(until: ">").hasSuffix("</a b>"))
        client.write("GET /c HTTP/1.0\r\n\r\n")
        #expect(client.read().hasSuffix("Connection: close\r\n\r\n</c>"))
    }

    static let refusals: [(String, Int)] = [
        ("SSH-2.0\r\n", 400), (rawGet("/", host: "shop.example"), 421), (rawGet("/", host: "localhost.example"), 421),
        (rawGet("/", host: "127.0.0.1.example"), 421), (rawGet("/", host: "phone.local"), 421),
        (rawGet("http://shop.example/"), 421), ("GET /", 431),
        ("PUT / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999\r\n\r\n", 413),
    ]

    @Test(arguments: refusals)
    func aClientThatIsStillSendingGetsItsRefusal(text: String, status: Int) throws {
        let echo = try Echo()
        let client = try echo.connect()
        #expect(client.write(text + String(repeating: "x", count: 8 << 20)))
        let answer = client.read()
        #expect(answer.hasPrefix("HTTP/1.1 \(status) ") && answer.hasSuffix("}\n"))
        #expect(statuses(in: RawClient.exchange(rawGet("/", host: "App.LOCALHOST.:1"), port: echo.port)) == [200])
        #expect(echo.logs(String(status), "/"))
    }

    @Test(arguments: ["/hold", "/never", "/large"])
    func learnsThatAClientHasLeft(path: String) throws {
        let echo = try Echo()
        do {
            let client = try echo.connect()
            client.write(rawGet(path) + rawGet("/behind"))
            #expect(echo.logs(path))
            withExtendedLifetime(client) {}
        }
        #expect(echo.logs(path, "left " + path, "/behind", "left /behind"))
        #expect(statuses(in: RawClient.exchange(rawGet("/"), port: echo.port)) == [200])
    }

    @Test func onlyTheFirstAnswerCountsFromWhateverThread() throws {
        let echo = try Echo()
        let client = try echo.connect()
        client.write(rawGet("/hold") + rawGet("/hold"))
        client.endOutput()
        for count in 1...2 {
            #expect(eventually { echo.held.withLock { $0.count } == count })
            for reply in echo.held.withLock({ $0 }) { reply.send(HTTPResponse(status: 200 + count)) }
        }
        #expect(statuses(in: client.read()) == [201, 202])
    }

    @Test func aDroppedConnectionIsResetAndGivesNoReasonToRetry() throws {
        let echo = try Echo()
        let (fresh, used) = (try echo.connect(), try echo.connect())
        fresh.write(rawGet("/drop"))
        #expect(fresh.read() == "(reset)")
        used.write(rawGet("/"))
        _ = used.read(until: ">")
        used.write(rawGet("/drop"))
        #expect(used.read() == "HTTP/1.1 100 Continue\r\n\r\n(reset)")
    }

    @Test(arguments: [1, 3])
    func idleAndSlowClientsHoldUpNobody(threads: Int) throws {
        let echo = try Echo(threads: threads)
        let clients = try (0..<400).map { number in
            // Darwin resets the connections that its short queue has no room for.
            if number % 64 == 63 { _ = RawClient.exchange(rawGet("/quick"), port: echo.port) }
            return try echo.connect()
        }
        for byte in rawGet("/").unicodeScalars {
            for client in clients.prefix(200) { client.write(String(byte)) }
            #expect(RawClient.exchange(rawGet("/quick"), port: echo.port).hasSuffix("</quick>"))
        }
        #expect(clients.prefix(200).allSatisfy { $0.read(until: ">").hasSuffix("</>") })
        echo.server.stop()
        #expect(clients.allSatisfy { $0.read() == "" })
    }

    @Test(arguments: [1, 2])
    func stoppingHandsOverAllThatWasSent(threads: Int) throws {
        let echo = try Echo(threads: threads)
        let clients = try (0..<3).map { _ in try echo.connect() }
        clients[0].write(rawGet("/hold") + rawGet("/behind"))
        clients[1].write("GET /late HTTP/1.0\r\n")
        clients[2].write("GET /unfinished")
        Thread.detachNewThread {
            _ = clients[0].read()
            clients[1].write("\r\n")
        }
        echo.server.stop()
        #expect(Set(echo.log.withLock { $0 }) == ["/hold", "left /hold", "/behind", "left /behind", "/late", "400"])
    }

    @Test func saysWhyItCannotListen() throws {
        let first = try HTTPServer(host: "localhost") { _, reply in reply.send(HTTPResponse(status: 204)) }
        let cases = [
            ("127.0.0.1", first.port, "the port is in use"), ("127.0.0.1", 70_000, "a port is a number up to 65535"),
            ("http://x", 1, "the host is neither an IP address nor a name"),
        ]
        for (host, port, reason) in cases {
            do {
                _ = try HTTPServer(host: host, port: port) { _, _ in }
                Issue.record("it listens on \(host):\(port)")
            } catch {
                #expect(error.description.hasSuffix(":\(port): \(reason)"))
            }
        }
        #expect(statuses(in: RawClient.exchange(rawGet("/"), port: first.port)) == [204])
    }
}

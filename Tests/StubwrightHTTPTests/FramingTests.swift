import StubwrightHTTP
import Testing

/// Each event in a few words, which must be the same for the whole text and for one byte at a time.
private func events(_ text: String) -> [String] { events(Array(text.utf8)) }

private func events(_ bytes: [UInt8]) -> [String] {
    let readings = [bytes.count, 1].map { size in
        var parser = RequestParser()
        var found: [String] = []
        for start in stride(from: 0, to: bytes.count, by: size) {
            bytes[start..<min(bytes.count, start + size)].withUnsafeBufferPointer { parser.feed($0) }
            while let event = parser.next() {
                switch event {
                case .request(let request):
                    let body = request.message.body.bytes.map { " " + String(decoding: $0, as: UTF8.self) } ?? ""
                    found.append("\(request.message.method) \(request.message.url)\(body)")
                case .expectsContinue: found.append("100")
                case .refusal(let refusal): found.append(String(refusal.status))
                }
            }
        }
        return found + (parser.isInRequest ? ["…"] : [])
    }
    #expect(readings[0] == readings[1])
    return readings[0]
}

private func request(_ bytes: [UInt8]) throws -> FramedRequest {
    var parser = RequestParser()
    bytes.withUnsafeBufferPointer { parser.feed($0) }
    guard case .request(let request)? = parser.next() else { throw HTTPRefusal.unfinished }
    return request
}

private let post = "POST / HTTP/1.1\r\nHost: h\r\n"
private let chunked = post + "Transfer-Encoding: Chunked\r\n\r\n"
private let get = "GET /b HTTP/1.1\r\nHost: h\r\n\r\n"

@Suite struct FramingTests {
    static let accepted: [(String, [String])] = [
        ("\r\n" + get + "\r\n" + get, ["GET http://h/b", "GET http://h/b"]),
        ("GET //a?q=é HTTP/1.1\nhost:\th:1 \n\n", ["GET http://h:1//a?q=é"]),
        ("GET http://other:8?q HTTP/1.1\r\nHost: h\r\n\r\n", ["GET http://other:8/?q"]),
        ("OPTIONS * HTTP/1.1\r\nHost: h\r\n\r\n", ["OPTIONS http://h/*"]),
        ("GET / HTTP/1.0\r\n\r\n" + get, ["GET http://localhost/"]),
        ("GET / HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n" + get, ["GET http://localhost/", "GET http://h/b"]),
        (post + "Connection: te, close\r\nConnection: keep-alive\r\n\r\n" + get, ["POST http://h/"]),
        (post + "Content-Length: 2\r\nContent-Length: 02\r\n\r\n{}" + get, ["POST http://h/ {}", "GET http://h/b"]),
        (post + "Expect: 100-Continue\r\nContent-Length: 67108864\r\n\r\n", ["100", "…"]),
        (
            chunked + "1 ;a=b\r\nx\r\n00A\r\n0123456789\r\n0\r\nT: 1\r\n\r\n" + get,
            ["POST http://h/ x0123456789", "GET http://h/b"]
        ),
        ("GET / HT", ["…"]),
    ]

    @Test(arguments: accepted)
    func readsWhatClientsSend(text: String, expected: [String]) { #expect(events(text) == expected) }

    static let malformed: [String] = [
        "\u{16}\u{03}\u{01}", "hello\n", "GET /\r\n", "PRI * HTTP/2.0\r\n", "GET  / HTTP/1.1\r\n",
        "GET /a b HTTP/1.1\r\n", "GET /a#b HTTP/1.1\r\n", "GET a HTTP/1.1\r\n", "CONNECT h:1 HTTP/1.1\r\n",
        "GET http://u@h/ HTTP/1.1\r\n", "GET / HTTP/1.1\r\n\r\n", "GET / HTTP/1.1\r\nHost: h/x\r\n\r\n",
        "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n",
    ]
    static let badHeaders: [String] = [
        "Host: h", "A : b", " folded", ": b", "A: b\rB: c", "A: \0", "Content-Length: +1", "Content-Length: 1, 1",
        "Content-Length:", "Content-Length: 1\r\nContent-Length: 2", "Content-Length: 0\r\nTransfer-Encoding: chunked",
        "Transfer-Encoding: gzip, chunked", "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked",
    ]
    static let badChunks: [String] = ["\r\n", "-1\r\n", "0x1\r\n", "1\nx", "1\r\nxy\r\n", "1\r\nx\n", "0\r\nbad\r\n"]

    private static let refusesWhatCouldBeReadInTwoWaysAndAllThatFollowsCases =
        malformed + badHeaders.map { post + $0 + "\r\n\r\n" } + badChunks.map { chunked + $0 }

    @Test(arguments: refusesWhatCouldBeReadInTwoWaysAndAllThatFollowsCases)
    func refusesWhatCouldBeReadInTwoWaysAndAllThatFollows(text: String) { #expect(events(text + get) == ["400"]) }

    @Test func refusesABodyPastTheLimitBeforeItComes() {
        for length in ["67108865", "99999999999999999999999"] {
            #expect(events(post + "Expect: 100-continue\r\nContent-Length: \(length)\r\n\r\n") == ["413"])
        }
        for size in ["4000000", "FFFFFFFFFFFFFFFFFFFF"] {
            #expect(events(chunked + "1\r\nx\r\n\(size)\r\n") == ["413"])
        }
    }

    @Test(arguments: [(0, "POST http://h/"), (1, "431")])
    func aHeadMayHave64KB(excess: Int, expected: String) {
        let padding = String(repeating: "x", count: 65_536 - post.utf8.count - 7 + excess)
        #expect(events(post + "A: \(padding)\r\n\r\n") == [expected])
    }

    @Test func aHeaderThatIsNoUTF8IsLatin1() throws {
        #expect(try request(Array((post + "A: caf").utf8) + [0xE9, 10, 10]).message.headers["a"] == "café")
    }

    static let written: [(String, Int, String)] = [
        (get, 200, "200 OK\r\nContent-Length: 2\r\n\r\n{}"),
        (get, 204, "204 No Content\r\n\r\n"),
        (get, 205, "205 Reset Content\r\nContent-Length: 0\r\n\r\n"),
        (get, 304, "304 Not Modified\r\n\r\n"),
        ("HEAD / HTTP/1.1\nHost: h\n\n", 299, "299 \r\nContent-Length: 2\r\n\r\n"),
        ("GET / HTTP/1.0\n\n", 200, "200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}"),
    ]

    @Test(arguments: written)
    func theFramingIsTheServersAlone(text: String, status: Int, expected: String) throws {
        let headers: HTTPHeaders = [
            "content-length": "9", "Transfer-Encoding": "chunked", "Connection": "upgrade", "A\r\nB": "c", "": "d",
            "Access-Control-Allow-Origin": "*",
        ]
        let response = HTTPResponse(status: status, headers: headers, body: HTTPBody(text: "{}"))
        let bytes = try request(Array(text.utf8)).framing.bytes(of: response)
        #expect(String(decoding: bytes.head + bytes.rest, as: UTF8.self) == "HTTP/1.1 " + expected)
    }

    @Test func noValueAddsALine() {
        let bytes = ResponseFraming.closing.bytes(of: HTTPResponse(status: 204, headers: ["A": "b\r\nC: d\0"])).head
        #expect(
            String(decoding: bytes, as: UTF8.self)
                == "HTTP/1.1 204 No Content\r\nA: b  C: d \r\nConnection: close\r\n\r\n")
    }
}

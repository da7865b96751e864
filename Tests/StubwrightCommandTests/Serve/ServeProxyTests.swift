import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightLoopback
import StubwrightResponder
import Testing

/// An API on a loopback port, which keeps the requests that it gets. Without an answer, it keeps its client waiting.
private struct API {
    private let server: HTTPServer
    private let received = Locked<[HTTPRequest]>([])

    var url: String { server.origin }
    var requests: [HTTPRequest] { received.withLock { $0 } }

    init(_ answer: @escaping @Sendable (HTTPRequest) -> HTTPResponse?) throws {
        server = try HTTPServer(handler: { [received] request, reply in
            received.withLock { $0.append(request) }
            if let response = answer(request) { reply.send(response) }
        })
    }
}

private func book(_ json: String, status: Int = 200, _ more: HTTPHeaders = [:]) -> HTTPResponse {
    let headers: HTTPHeaders = ["Content-Type": "application/json", "X-Edition": "first"]
    return HTTPResponse(status: status, headers: HTTPHeaders(headers.fields + more.fields), body: HTTPBody(text: json))
}

@Suite struct ServeProxyTests {
    @Test func bothMessagesPassWithoutTheirHopByHopHeaders() throws {
        let api = try API { _ in
            book(#"{"title": "Live"}"#, ["Set-Cookie": "a=1; Path=/", "Set-Cookie": "b=2", "Upgrade": "h2c"])
        }
        let server = try Served(stockedLibrary, "--proxy", api.url)
        let answer = try server.ask(
            "GET /v1/books/999?edition=a%20b", "Authorization: Bearer t0k3n", "Connection: X-Hop", "X-Hop: 1",
            "Proxy-Authorization: Basic YTpi", "Prefer: code=404", "Accept:", "User-Agent:")
        #expect(answer.body == #"{"title": "Live"}"#)
        #expect(answer.headers("Set-Cookie") == ["a=1; Path=/", "b=2"] && answer.headers("Upgrade") == [])
        let sent = try #require(api.requests.first)
        #expect(sent.url == api.url + "/v1/books/999?edition=a%20b")
        #expect(sent.headers.fields.map(\.name).sorted() == ["Accept-Encoding", "Authorization", "Host", "Prefer"])
        #expect(server.stop() == 0)
    }

    @Test func theUpstreamsBasePathTakesThePlaceOfTheContracts() throws {
        let api = try API { _ in book(#"{"title": "Live"}"#) }
        let server = try Served(stockedLibrary, "--proxy", api.url + "/stage/")
        for path in ["/books/1", "/v1/books/1", "/stage/books/1", "/stage/other", "//127.0.0.1:1/@x"] {
            try server.ask("GET \(path)")
        }
        let expected = ["/books/1", "/books/1", "/books/1", "/other", "//127.0.0.1:1/@x"]
        #expect(api.requests.map(\.url) == expected.map { api.url + "/stage" + $0 })
    }

    @Test func aRequestCannotChooseAnotherHost() throws {
        let (api, other) = (try API { _ in book("{}") }, try API { _ in book("{}") })
        let server = try Served(stockedLibrary, "--proxy", api.url)
        let authority = other.url.dropFirst("http://".count)
        for target in [other.url + "/books/1", "//\(authority)/books/1", "/@\(authority)/", "@\(authority)/"] {
            _ = RawClient.exchange("GET \(target) HTTP/1.1\r\nHost: \(authority)\r\n\r\n", port: server.port)
        }
        #expect(other.requests.isEmpty && api.requests.count >= 2)
    }

    @Test(arguments: [("/books/tea", #"{"title": ""}"#, "request:1:"), ("/books/1", "{}", "response body:1:1")])
    func eitherDirectionCanBreakTheContract(path: String, body: String, place: String) throws {
        let api = try API { _ in book(body) }
        let server = try Served(stockedLibrary, "--proxy", api.url)
        #expect(try server.ask("GET \(path)").body == body)
        #expect(server.log.contains(place) && server.stop() == 1)
    }

    @Test func binaryAndCompressedBodiesPass() throws {
        let sandbox = try Sandbox(bareLibrary)
        try sandbox.must(#"printf '{"title": "Zipped"}' | gzip > book.gz"#)
        let zipped = Array(try Data(contentsOf: sandbox.url("book.gz")))
        let api = try API { _ in
            var response = book("", status: 201, ["Content-Encoding": "gzip"])
            response.body = HTTPBody(zipped)
            return response
        }
        let bytes = (0..<1_000_000).map { UInt8(truncatingIfNeeded: $0) }
        try sandbox.write(Data(bytes), to: "upload")
        let server = try Served(in: sandbox, ["--proxy", api.url])
        let answer = try server.ask(
            "POST /books", "Content-Type: application/octet-stream", "Transfer-Encoding: chunked",
            curl: ["--data-binary", "@upload"])
        #expect(answer.body == #"{"title": "Zipped"}"# && answer.headers("Content-Encoding") == [])
        #expect(api.requests.map { $0.body.bytes == bytes } == [true])
        #expect(server.stop() == 0)
    }

    @Test func aRedirectIsPassedOn() throws {
        let api = try API { _ in HTTPResponse(status: 302, headers: ["Location": "/books/2"]) }
        let answer = try Served(stockedLibrary, "--proxy", api.url).ask("GET /books/1")
        #expect(answer.status == 302 && answer.headers("Location") == ["/books/2"] && api.requests.count == 1)
    }

    @Test func aDeadUpstreamGives502() throws {
        let upstream = try HTTPServer(handler: { _, reply in reply.drop() })
        let server = try Served(stockedLibrary, "--proxy", upstream.origin)
        let answer = try server.ask("GET /books/1")
        #expect(answer.status == 502 && answer.body.contains("request-failed"))
        #expect(server.stop() == 2)
        upstream.stop()
    }

    @Test func aSlowAnswerHoldsUpNobodyAndItsCredentialsAreInNoArguments() throws {
        let api = try API { $0.target == "/books/1" ? nil : book(#"{"title": ""}"#) }
        let server = try Served(stockedLibrary, "--proxy", api.url)
        let token = UUID().uuidString
        let waiting = try #require(RawClient(port: server.port))
        waiting.write("GET /books/1 HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer \(token)\r\n\r\n")
        try server.wait { api.requests.count == 1 }
        #expect(try server.ask("GET /books/2").status == 200)
        let processes = try server.sandbox.run(
            ["ps", "-A", "-ww", "-o", "args"], program: URL(fileURLWithPath: "/usr/bin/env"))
        #expect(processes.output.contains("--config -") && !processes.output.contains(token))
        #expect(withExtendedLifetime(waiting) { server.stop() } == 0)
    }

    @Test func theAnswerToACompressedRequestIsNotSaved() throws {
        let api = try API { _ in book(#"{"title": "hunter2!x"}"#, status: 201) }
        let server = try Served(bareLibrary, "--proxy", api.url, "--record")
        try server.sandbox.must(#"printf '{"title": "", "pin": "hunter2!x"}' | gzip > body"#)
        try server.ask(
            "POST /books", "Content-Encoding: gzip", "Content-Type: application/json", curl: ["--data-binary", "@body"])
        #expect(server.stop() == 2 && server.log.contains("(not-saved)"))
        #expect(!FileManager.default.fileExists(atPath: server.sandbox.url("fixtures").path))
    }

    @Test func whatPassesIsSavedRedactedAndBesideWhatIsThere() throws {
        let api = try API { request in
            request.method == "POST"
                ? book(#"{"title":"hunter2!x","handle":"Zx81kQ77pLm3"}"#, status: 201)
                : book(#"{"title":"Book \#(request.target.suffix(1))"}"#)
        }
        let mine = ["fixtures/library/getBook/200.json": "mine", "fixtures/library/getBook/200.id-1.json": "mine too"]
        let server = try Served(bareLibrary.merging(mine) { $1 }, "--proxy", api.url, "--record")
        try server.ask("POST /books", json: #"{"title": "Tea", "pin": "hunter2!x"}"#)
        for number in [1, 2, 1] { try server.ask("GET /books/\(number)", "Authorization: Bearer Zx81kQ77pLm3") }
        #expect(server.stop() == 0)

        var saved: [String: String] = [:]
        for path in FileManager.default.subpaths(atPath: server.sandbox.url("fixtures/library").path) ?? []
        where path.contains("/") {
            saved[path] = try server.sandbox.read("fixtures/library/" + path).filter { $0 != "\n" }
        }
        #expect(
            saved == [
                "getBook/200.json": "mine", "getBook/200.id-1.json": "mine too",
                "getBook/200.id-1-2.json": #"{  "title": "Book 1"}"#,
                "getBook/200.id-2.json": #"{  "title": "Book 2"}"#,
                "getBook/200.id-1-2.headers": "X-Edition: first", "getBook/200.id-2.headers": "X-Edition: first",
                "addBook/request.json": #"{  "title": "Tea",  "pin": "REDACTED"}"#,
                "addBook/201.json": #"{  "title": "REDACTED",  "handle": "REDACTED"}"#,
            ])
        #expect(!server.log.contains("hunter2") && !server.log.contains("Zx81"))
    }
}

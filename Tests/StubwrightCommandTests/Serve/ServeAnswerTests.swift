import Foundation
import StubwrightLoopback
import Testing

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

private let tea = "{ \"title\":   \"Tea\" }\n"

@Suite struct ServeAnswerTests {
    @Test func aValidRequestGetsTheFixturesExactBytes() throws {
        let server = try Served()
        for path in ["/books/1", "/v1/books/1"] {
            let answer = try server.ask("GET \(path)")
            #expect((answer.status, answer.body) == (200, tea))
            #expect(answer.headers("Content-Type") + answer.headers("X-Edition") == ["application/json", "first"])
            #expect(server.log.contains("200 GET \(path) <- fixtures/library/getBook/200.json\n"))
        }
        #expect(server.stop(by: SIGINT) == 0)
        #expect(server.output == server.url + "\n")
        #expect(server.log.hasSuffix("Answered 2 requests: none broke the contract.\n"))
    }

    @Test func aRequestChoosesItsAnswer() throws {
        let server = try Served()
        let rows: [(String, String, Int, String)] = [
            ("/books/1", "Prefer: code=404", 404, "none"),
            ("/books/999", "Prefer: code=404", 404, "no 999"),
            ("/books/999", "Prefer: code=200", 200, "Tea"),
            ("/books/1", "Prefer: code=503", 503, "down"),
            ("/books/1", "prefer: respond-async, Example=\"deluxe\"", 200, "Deluxe"),
            ("/books/1", "Prefer: code=200; example=modern", 200, "Modern"),
            ("/books/1", "Prefer: example=garbled", 200, "{"),
            ("/books/1", "Prefer: code=418", 404, "200, 404 and 5XX"),
            ("/books/1", "Prefer: code=tea", 404, "cannot give what Prefer asks for"),
            ("/books/1", "Prefer: code=404, example=deluxe", 404, "cannot give what Prefer asks for"),
            ("/books/1", "Prefer: example=wrong", 404, "invalid-example"),
            ("/books/1", "Prefer: example=../../../contracts/library", 404, "classic"),
            ("/books/999", "X: y", 404, "no 999"),
            ("/books/1?edition=d%65luxe", "X: y", 200, "Deluxe"),
            ("/books/999?edition=deluxe", "X: y", 404, "no 999"),
            ("/books/1?edition=..%2F404.999", "X: y", 200, "Tea"),
            ("/books/1", "Accept: text/csv", 200, "title\nTea"),
            ("/books/1", "Accept: text/*, */*;q=0.1", 200, "title\nTea"),
            ("/books/1", "Accept: application/json;q=0, */*", 200, "title\nTea"),
            ("/books/1", "Accept: text/csv;q=0.5, application/json", 200, #""Tea""#),
            ("/books/999", "Accept: text/csv", 404, "no 999"),
        ]
        for (path, header, status, text) in rows {
            let answer = try server.ask("GET \(path)", header)
            #expect(answer.status == status && answer.body.contains(text), "\(path), \(header): \(answer.body)")
        }
        #expect(try server.ask("POST /books", json: #"{"year":1.0,"title":"Tea"}"#).body == #"{"error": "taken"}"#)
        #expect(try server.ask("POST /books", json: #"{"year":2,"title":"Tea"}"#).status == 201)
        #expect(server.stop() == 0)
    }

    @Test(
        arguments: [
            ("DELETE /books/1", "X: y", nil, 401, "missing-credentials"),
            ("DELETE /books/tea", "X: y", nil, 401, "missing-credentials"),
            ("DELETE /books/tea", "Authorization: Bearer a", nil, 400, #""error": "bad""#),
            ("POST /books", "Content-Type: text/plain", "tea", 415, "undeclared-media-type"),
            ("POST /books", "Content-Type:", #"{"title": "Tea"}"#, 415, "missing-header"),
            ("GET /books/1", "Accept: application/xml", nil, 406, "application/json or text/csv"),
            ("GET /books/tea", "Prefer: code=200", nil, 422, "must be an integer"),
            ("POST /books", "Content-Type: application/json", "{}", 422, #""rule": "required""#),
            ("POST /books", "Content-Type: application/json", String(repeating: "[", count: 20_000), 422, "findings"),
            ("POST /books", "X: y", nil, 422, "missing-body"),
            ("GET /v1/boks/1", "X: y", nil, 404, "the nearest operation is GET /books/{id}"),
            ("PUT /books/1", "X: y", nil, 405, "Allow: DELETE, GET"),
        ] as [(String, String, String?, Int, String)])
    func aBadRequestIsRefused(line: String, header: String, body: String?, status: Int, text: String) throws {
        let server = try Served()
        let answer = try server.ask(line, header, curl: body.map { ["--data-raw", $0] } ?? [])
        #expect(answer.status == status && (answer.head + answer.body).contains(text), "\(answer.body)")
        #expect(answer.headers("Content-Type") == [status == 400 ? "application/json" : "application/problem+json"])
        #expect(server.log.contains("\(status) \(line) <- ") && server.log.contains(": error: "))
        #expect(server.stop() == 1)
    }

    @Test func whatIsNotForTheContractIsRefusedAndTheServerStaysUp() throws {
        let server = try Served()
        #expect(try server.ask("GET /books/1", "Host: evil.example").status == 421)
        #expect(try server.ask("GET /books/1", "X: " + String(repeating: "a", count: 70_000)).status == 431)
        #expect(RawClient.exchange("tea\r\n\r\n", port: server.port).hasPrefix("HTTP/1.1 400"))
        let large = "POST /books HTTP/1.1\r\nHost: localhost\r\nContent-Length: 70000000\r\n\r\n"
        #expect(RawClient.exchange(large, port: server.port).hasPrefix("HTTP/1.1 413"))
        let answer = try server.ask("GET /books/1", "Origin: https://evil.example")
        #expect(answer.body == tea && !answer.head.lowercased().contains("access-control"))
        server.stop()
        #expect([400, 413, 421, 431].allSatisfy { server.log.contains(" \($0) ") })
    }

    @Test(arguments: ["Content-Encoding: gzip", "Content-Type: application/json; charset=iso-8859-1"])
    func aBodyThatCannotBeReadIsNoPass(header: String) throws {
        let server = try Served(stockedLibrary, "--quiet")
        try server.sandbox.write(Data(#"{"title": 1, "by": ""#.utf8 + [0xE9] + #""}"#.utf8), to: "body")
        let type = header.hasPrefix("Content-Type") ? "X: y" : "Content-Type: application/json"
        try server.ask("POST /books", header, type, curl: ["--data-binary", "@body"])
        #expect(server.stop() == 2 && server.log.contains("(unchecked-body)"), "\(server.log)")
    }

    @Test(arguments: [
        ("{application/xml: {schema: {type: object}}}", 501, 0),
        ("{application/json: {schema: {$ref: '#/no'}}}", 500, 2),
    ])
    func noOtherStatusStandsInForABodyThatCannotBeMade(content: String, status: Int, exit: Int) throws {
        let contract = """
            openapi: 3.1.0
            info: {title: It, version: "1"}
            paths: {/it: {get: {responses: {"200": {description: a, content: \(content)}, "304": {description: b}}}}}
            """
        let server = try Served(["contracts/it.yaml": contract])
        #expect(try server.ask("GET /it").status == status)
        #expect(server.stop() == exit)
    }

    @Test func headIsAnsweredAsGetIs() throws {
        let server = try Served()
        let text = RawClient.exchange("HEAD /books/1 HTTP/1.1\r\nHost: localhost\r\n\r\n", port: server.port)
        #expect(text.hasPrefix("HTTP/1.1 200") && text.contains("Content-Length: 21") && text.hasSuffix("\r\n\r\n"))
        #expect(server.stop() == 0)
    }

    @Test func aBareContractAnswersWithExamplesAndSamples() throws {
        let server = try Served(["api.yaml": libraryContract], "--contract", "api.yaml")
        #expect(try server.ask("GET /books/1").body.contains("Classic"))
        try server.sandbox.write(try server.ask("POST /books", json: #"{"title": ""}"#).bytes, to: "answer.json")
        let arguments = [
            "validate", "answer.json", "--contract", "api.yaml", "--operation", "addBook", "--status", "201",
        ]
        #expect(try server.sandbox.run(arguments).status == 0)
    }

    @Test func everyContractOfAProjectIsServed() throws {
        let other = libraryContract.replacingOccurrences(of: "/v1", with: "/v2")
        let server = try Served(
            stockedLibrary.merging(["contracts/shop.yaml": shopContract, "contracts/new.yaml": other]) { $1 })
        #expect(try server.ask("GET /items").status == 200)
        #expect(try server.ask("GET /v1/books/1").body == tea)
        #expect(try server.ask("GET /v2/books/1").body.contains("Classic"))
        #expect(try server.ask("GET /new/books/1").body.contains("Classic"))
        #expect(try server.ask("GET /new/v2/books/1").body.contains("Classic"))
        #expect(try server.ask("GET /itemz").body.contains("GET /items"))
        #expect(try server.ask("PUT /items").headers("Allow") == ["GET, POST"])
    }

    @Test func aFixtureThatFailsItsCheckIsServedOnlyIfTheProjectAcceptsIt() throws {
        let files = stockedLibrary.merging(["fixtures/library/getBook/200.json": "{}"]) { $1 }
        let strict = try Served(files, "--quiet")
        #expect(strict.log.contains("fixtures/library/getBook/200.json:1:1: error:"))
        #expect(try strict.ask("GET /books/1").body.contains("Deluxe"))
        #expect(strict.log.contains("200.json fails its check, so it is not served"))

        #expect(try strict.sandbox.run("baseline").status == 0)
        #expect(try Served(in: strict.sandbox).ask("GET /books/1").body == "{}")

        let lenient = try Served(files.merging(["stubwright.yaml": "rules: {required: warning}"]) { $1 })
        #expect(try lenient.ask("GET /books/1").body == "{}")
        #expect(try lenient.ask("POST /books", json: "{}").status == 201)
        #expect(lenient.log.contains("warning: ") && lenient.stop() == 0)
    }

    @Test func aBoundFixtureIsServedWithItsHeaders() throws {
        let configuration = """
            fixtures:
              - {files: App/book.json, operation: getBook, status: 200, headers: {X-Shelf: "7"}}
            """
        let server = try Served(bareLibrary.merging(["stubwright.yaml": configuration, "App/book.json": tea]) { $1 })
        let answer = try server.ask("GET /books/1")
        #expect(answer.body == tea && answer.headers("X-Shelf") == ["7"])
    }

    @Test func encryptedValuesAreCheckedWithTheProjectsKeys() throws {
        let sandbox = try Sandbox()
        try sandbox.must("cd '\(repository.path)' && cp -R contracts fixtures stubwright.yaml '\(sandbox.root.path)'")
        let server = try Served(in: sandbox, ["--contract", "registration"])
        func register(_ name: String) throws -> Served.Answer {
            try server.ask("POST /users", json: try sandbox.read("fixtures/registration/registerUser/\(name).json"))
        }
        #expect(try register("request").status == 200)
        #expect(try register("request.wrong-key.invalid").body.contains("decryption-failed"))
    }

    @Test func theLogHoldsNoSecretAndNoControlCharacter() throws {
        let token = "ghp_" + String(repeating: "a1B2", count: 9)
        let login = ["fixtures/library/addBook/201.json": #"{"title": "", "access_token": "fromAFixture77"}"#]
        for options in [[], ["--quiet"]] {
            let server = try Served(in: try Sandbox(stockedLibrary.merging(login) { $1 }), options)
            let answers = [
                try server.ask(
                    "POST /books", "Authorization: Bearer fromAHeader99", json: #"{"title": "", "pin": "fromABody55"}"#),
                try server.ask("GET /books/fromAHeader99?edition=fromABody55&x=fromAFixture77"),
                try server.ask("GET /books/1?api_key=fromAQuery33"),
                try server.ask("GET /\(token)/%1B%5B2J"),
                try server.ask(
                    "POST /books", json: #"{"title": ["fromAQuery33", "\u001b[2J"], "pin": "muchTooLongAPin"}"#),
            ]
            let all = server.log + answers.dropFirst().map(\.body).joined()
            for secret in ["fromAHeader", "fromABody", "fromAFixture", "fromAQuery", "muchTooLong", token, "\u{1B}"] {
                #expect(!all.contains(secret), "\(secret) in \(all)")
            }
            #expect(server.log.contains("422 GET /books/***?edition=***&x=*** <- "))
            #expect(server.log.contains("201 POST") == options.isEmpty)
        }
    }

    @Test func aDelayedAnswerDoesNotComeAtOnce() throws {
        let server = try Served(stockedLibrary, "--delay", "3600")
        #expect(try server.ask("GET /books/1", curl: ["--max-time", "1"]).status == 0)
        try server.wait { server.log.contains("200 GET /books/1") }
        #expect(server.stop() == 0)
    }

    @Test func urlSessionIsAClient() async throws {
        let server = try Served()
        let session = URLSession(configuration: .ephemeral)
        var request = URLRequest(url: try #require(URL(string: server.url + "/v1/books/1")))
        #expect(try await session.data(for: request).0 == Data(tea.utf8))
        request.url = URL(string: server.url + "/v1/books")
        request.httpMethod = "POST"
        request.setValue("application/json", forHTTPHeaderField: "Content-Type")
        for (body, status) in [(#"{"title": "\#(String(repeating: "a", count: 2_000_000))"}"#, 201), ("{}", 422)] {
            request.httpBody = Data(body.utf8)
            #expect((try await session.data(for: request).1 as? HTTPURLResponse)?.statusCode == status)
        }
        #expect(server.stop() == 1)
    }

    @Test(arguments: [
        (["--port", "70000"], "--port takes a number from 0 to 65535"),
        (["--port", "0", "--delay", "soon"], "--delay takes from 0 to 3600 seconds"),
        (["--port", "0", "--record"], "--record needs --proxy URL"),
        (["--port", "0", "--proxy", "ftp://127.0.0.1"], "--proxy takes an http or https URL"),
        (["--port", "0", "--proxy", "http://sam:hunter2@127.0.0.1"], "--proxy takes no user"),
        (["--port", "0", "--contract", "librar"], "did you mean \"library\"?"),
    ])
    func aWrongCommandLineIsExplained(options: [String], message: String) throws {
        let outcome = try Sandbox(stockedLibrary).run(["serve"] + options)
        #expect(outcome.status == 2 && outcome.output.isEmpty && outcome.errors.contains(message), "\(outcome.errors)")
        #expect(!outcome.errors.contains("hunter2"))
    }

    @Test func aTakenPortIsExplained() throws {
        let server = try Served()
        let port = String(server.port)
        let outcome = try server.sandbox.run("serve", "--port", port)
        #expect(outcome.status == 2 && outcome.errors.contains("127.0.0.1:\(port): the port is in use; --port 0"))
        #expect(
            try server.sandbox.run("serve", "--port", port, "--proxy", server.url).errors.contains("this server itself")
        )
    }
}

import StubwrightDocument
import StubwrightLoopback
import StubwrightTesting

private func rawPost(_ body: String, to path: String = "/v1/orders") -> String {
    "POST \(path) HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        + "Content-Length: \(body.utf8.count)\r\n\r\n\(body)"
}

extension Stubs {
    /// All that the server for a contract says to this text.
    fileprivate func says(_ text: String, for contract: APIContract = ShopAPI.contract) throws -> String {
        RawClient.exchange(text, port: try #require(try serve(contract).port))
    }

    fileprivate func connect() throws -> RawClient {
        let port = try #require(try serve(ShopAPI.contract).port)
        return try #require(RawClient(port: port))
    }
}

/// How a request ends through a session that knows nothing of the stubs.
private func fetch(_ url: String, by session: URLSession, timeout: TimeInterval = 60) async -> Stub.Outcome {
    do {
        var request = URLRequest(url: URL(string: url)!)
        request.timeoutInterval = timeout
        return .status(try await (session.data(for: request).1 as? HTTPURLResponse)?.statusCode ?? 0)
    } catch {
        return .transport((error as? URLError)?.code ?? .unknown)
    }
}

@Suite struct ServedStubsTests {
    let session = URLSession(configuration: .ephemeral)

    @Test func aClientGetsTheStubAndTheRecordHasTheRealURL() async throws {
        let found = try await failures { stubs throws in
            stubs.add(ShopAPI.getOrder.ok.matching(["id": 7]).withHeaders(["Content-Encoding": "gzip"]))
            let url = try stubs.serve(ShopAPI.contract)
            #expect(url.absoluteString == "http://127.0.0.1:\(url.port ?? 0)/v1")
            #expect(try stubs.serve(ShopAPI.contract) == url)
            let (data, response) = try await session.data(from: url.appendingPathComponent("orders/7"))
            #expect(data == ShopAPI.getOrder.ok.body)
            #expect((response as? HTTPURLResponse)?.value(forHTTPHeaderField: "Cache-Control") == "no-store")
            #expect(statuses(in: try stubs.says(rawGet("/v1/orders/7?tags=[a|%20%]"))) == [200])
            #expect(
                stubs.requests(to: ShopAPI.getOrder).map(\.url.absoluteString) == [
                    base + "/orders/7", base + "/orders/7?tags=%5Ba%7C%20%25%5D",
                ])
            #expect(String(decoding: stubs.har(), as: UTF8.self).contains(base + "/orders/7"))
        }
        #expect(found == [])
    }

    static let faults: [(String, Int, String)] = [
        (rawPost("{}"), 204, "(required)"), (rawGet("/v1/orders/7"), 501, "(no-stub)"),
        (rawPost(#"{"item": "a"}"#, to: "/v2/orders"), 501, "(unknown-operation)"),
        // Only the staging server has no base path, and an app that drops it would fail in production.
        (rawPost(#"{"item": "a"}"#, to: "/orders"), 501, "(unknown-operation)"),
        (rawPost(#"{"item": "hunter2!"}"#), 204, "(forbidden-plaintext)"),
        ("hello\r\n", 400, "refused a request with 400: this is not an HTTP/1.1 request"),
        (String(rawPost("{}").dropLast()), 400, "began a request and did not finish it"),
        (rawGet("/v1/orders/7", host: "shop.example"), 421, "refused a request with 421"),
    ]

    @Test(arguments: faults)
    func aBadRequestFailsTheTest(text: String, status: Int, message: String) async throws {
        let found = try await failures { stubs throws in
            stubs.add(ShopAPI.placeOrder.noContent)
            stubs.forbidPlaintext("hunter2!")
            #expect(statuses(in: try stubs.says(text)) == [status])
        }
        #expect(found.count == 1 && found[0].contains(message) && !found[0].contains("hunter2"), "\(found)")
    }

    @Test func aSequenceWithALostConnectionIsNotRetriedBehindTheAppsBack() async throws {
        let order = ShopAPI.getOrder
        let found = try await failures { stubs throws in
            let steps = [order.notFound.delayed(by: 0.05), order.failure(.networkConnectionLost), order.ok]
            stubs.add(sequence: steps)
            let url = "\(try stubs.serve(ShopAPI.contract))/orders/7"
            for step in steps { #expect(await fetch(url, by: session) == step.outcome) }
            stubs.add(order.failure(.timedOut))
            #expect(await fetch(url, by: session, timeout: 1) == .transport(.timedOut))
        }
        #expect(found == [])
    }

    @Test func aHeldResponseWaitsAndKnowsWhenItsClientLeaves() async throws {
        let found = try await failures { stubs throws in
            let held = stubs.hold(ShopAPI.getOrder.ok)
            let client = try stubs.connect()
            client.write(rawGet("/v1/orders/7"))
            client.endOutput()
            await held.waitForRequest()
            held.release()
            #expect(statuses(in: client.read()) == [200] && !held.isCancelled)

            let abandoned = stubs.hold(ShopAPI.getOrder.ok)
            try stubs.connect().write(rawGet("/v1/orders/7"))
            #expect(eventually { abandoned.isCancelled })
        }
        #expect(found == [])
    }

    @Test(arguments: [base + "/orders/8", "/v1/orders/8", "8", "https://cdn.example/a.png", "/outside"])
    func aRedirectStaysOnTheServer(location: String) async throws {
        _ = try await failures { stubs throws in
            stubs.answer(host: "cdn.example")
            stubs.answer(host: "api.shop.example")
            stubs.add(ShopAPI.getOrder.status(302, headers: ["Location": location]).once())
            let url = try stubs.serve(ShopAPI.contract)
            // A raw client, so that a failure of this test reaches no other host.
            let head = try stubs.says(rawGet("/v1/orders/7", host: "127.0.0.1:\(url.port ?? 0)"))
            let line = try #require(head.components(separatedBy: "\r\n").first { $0.hasPrefix("Location: ") })
            let next = try #require(
                URL(string: String(line.dropFirst(10)), relativeTo: url.appendingPathComponent("orders/7")))
            try #require(next.host == url.host && next.port == url.port)
            #expect(statuses(in: try stubs.says(rawGet(next.path))) == [200])
            #expect(
                stubs.requests.last?.url
                    == URL(string: location, relativeTo: URL(string: base + "/orders/7"))?.absoluteURL)
        }
    }

    @Test func onlyAnUnfinishedRequestCanBeAllowed() async throws {
        let found = try await failures { stubs throws in
            stubs.allow(.uncheckedBody)
            for text in [String(rawPost("{}").dropLast()), "hello\r\n"] { _ = try stubs.says(text) }
        }
        #expect(found == ["the server refused a request with 400: this is not an HTTP/1.1 request"])
    }

    @Test func linksAndCookiesAreForTheServer() async throws {
        _ = try await failures { stubs throws in
            let link = "<\(base)/orders/8?a=b>; rel=next, <https://docs.example/>; rel=help"
            stubs.add(
                ShopAPI.getOrder.ok.withHeaders([
                    "Link": link,
                    "Set-Cookie":
                        "secure=1; Domain=shop.example; Secure; Path=/, b=2; Expires=Fri, 01 Jan 2100 00:00:00 GMT",
                ]))
            let text = try stubs.says(rawGet("/v1/orders/7"))
            #expect(
                text.contains(
                    "Link: <http://localhost/v1/orders/8?a=b>; rel=next, <https://docs.example/>; rel=help\r\n"))
            #expect(
                text.contains(
                    "Set-Cookie: secure=1; Path=/\r\nSet-Cookie: b=2; Expires=Fri, 01 Jan 2100 00:00:00 GMT\r\n"))
        }
    }

    @Test(arguments: [
        ("https://one.example/", ""), ("/api/", "/api"), ("api", "/api"), ("one.example/a b", "/a%20b"),
        ("//one.example:8/v2", "/v2"), ("{{baseUrl}}", ""), ("{scheme}://{tenant}.one.example:{port}/{v}", "/1"),
        ("http://localhost:8080", ""),
    ])
    func anyServerOfAContractCanBeStoodInFor(server: String, path: String) async throws {
        let it = OneOperation(responses: #"{"204": {}}"#, server: server)
        let found = try await failures(of: it.contract) { stubs throws in
            stubs.add(it.status(204))
            let url = try stubs.serve(it.contract)
            #expect(url.absoluteString == "http://127.0.0.1:\(url.port ?? 0)\(path)")
            #expect(statuses(in: try stubs.says(rawGet(path + "/it"), for: it.contract)) == [204])
        }
        #expect(found == [])
    }

    @Test func anOperationWithAServerOfItsOwnIsServedToo() async throws {
        let json = """
            {"openapi": "3.1.0", "servers": [{"url": "https://one.example/v1"}], "paths": {
              "/up": {"get": {"servers": [{"url": "https://files.example/u"}], "responses": {"204": {}}}},
              "/it": {"get": {"responses": {"204": {}}}}}}
            """
        let contract = Generated.contract(format: 1, name: "two", files: [.init(path: "two.yaml", json: json)])
        let found = try await failures(of: contract) { stubs throws in
            stubs.add(Generated.Operation(contract, name: "up", method: "GET", path: "/up").stub("ok", status: 204))
            #expect(try stubs.serve(contract).path == "/v1")
            #expect(statuses(in: try stubs.says(rawGet("/v1/up") + rawGet("/u/up"), for: contract)) == [204, 204])
        }
        #expect(found == [])
    }

    @Test func eachContractHasItsOwnServerUntilTheStubsFinish() throws {
        let it = OneOperation(responses: #"{"204": {}}"#)
        let moved = ShopAPI.contract.at("https://self.example/shop/")
        let stubs = Stubs(unreported: moved, it.contract)
        stubs.add(ShopAPI.getOrder.ok, it.status(204))
        #expect(statuses(in: try stubs.says(rawGet("/shop/orders/7"), for: moved)) == [200])
        #expect(try stubs.serve(ShopAPI.contract) == stubs.serve(moved))
        #expect(statuses(in: try stubs.says(rawGet("/b/it"), for: it.contract.at("https://x.example/b"))) == [204])
        #expect(throws: ServeError.self) { try stubs.serve(OneOperation(responses: "{}").contract) }
        #expect(stubs.finish() == [])
        #expect(throws: ServeError.self) { try stubs.serve(moved) }
    }

    @Test func aRequestThatNobodyWaitedForIsChecked() throws {
        for _ in 0..<20 {
            let stubs = Stubs(unreported: ShopAPI.contract)
            stubs.add(ShopAPI.placeOrder.noContent.matching { _ in usleep(5000) == 0 })
            try stubs.connect().write(rawPost("{}"))
            #expect(rules(in: stubs.finish()) == ["required"])
        }
    }

    @Test func aClosureMayWaitForAnotherRequest() async throws {
        let found = try await failures { stubs throws in
            let port = try #require(try stubs.serve(ShopAPI.contract).port)
            stubs.add(ShopAPI.placeOrder.noContent)
            stubs.answer(ShopAPI.getOrder) { _ in
                let inner = RawClient.exchange(rawPost(#"{"item": "a"}"#), port: port)
                return statuses(in: inner) == [204] ? ShopAPI.getOrder.ok : ShopAPI.getOrder.notFound
            }
            #expect(statuses(in: try stubs.says(rawGet("/v1/orders/7"))) == [200])
        }
        #expect(found == [])
    }
}

extension HTTPServerTests {
    @Test func twoHundredScopesServeAtOnceAndLeaveNothingBehind() throws {
        func descriptors() -> Int { (0..<10_240).filter { fcntl($0, F_GETFD) >= 0 }.count }
        func threads() -> Int { (try? FileManager.default.contentsOfDirectory(atPath: "/proc/self/task"))?.count ?? 0 }
        let before = (descriptors: descriptors(), threads: threads())
        let (ports, outcomes) = (Locked<Set<Int>>([]), Locked<[String]>([]))
        for id in 0..<200 {
            Thread.detachNewThread {
                let stubs = Stubs(unreported: ShopAPI.contract)
                stubs.add(ShopAPI.getOrder.ok.matching(["id": id]))
                let held = stubs.hold(ShopAPI.placeOrder.noContent)
                let client = try? stubs.connect()
                let port = (try? stubs.serve(ShopAPI.contract))?.port ?? 0
                ports.withLock { _ = $0.insert(port) }
                _ = eventually { ports.withLock { $0.count } == 200 }
                let answers = statuses(in: RawClient.exchange(rawGet("/v1/orders/\(id)"), port: port))
                client?.write(rawPost(#"{"item": "a"}"#))
                let found = stubs.finish()
                let outcome = "\(answers) \(found) \(stubs.requests.count) \(held.isCancelled) \(client?.read() == "")"
                outcomes.withLock { $0.append(outcome) }
            }
        }
        #expect(eventually { outcomes.withLock { $0.count } == 200 })
        #expect(ports.withLock { $0.count } == 200)
        #expect(Set(outcomes.withLock { $0 }) == ["[200] [] 2 true true"])
        // Other suites have a few of each. One that every scope left would make 200.
        #expect(eventually { descriptors() < before.descriptors + 100 && threads() < before.threads + 100 })
    }
}

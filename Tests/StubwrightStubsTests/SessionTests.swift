import StubwrightDocument
import StubwrightLoopback
import StubwrightTesting

@Suite struct SessionTests {
    @Test func anUploadIsChecked() async throws {
        try await withStubs(ShopAPI.contract) { stubs in
            stubs.add(ShopAPI.placeOrder.noContent)
            stubs.expectViolation(.type)
            _ = try await stubs.session.upload(for: post(nil), from: Data(#"{"item": 1}"#.utf8))
        }
    }

    @Test func aSessionsExtraHeadersAreChecked() async throws {
        try await withStubs(ShopAPI.contract) { stubs in
            stubs.add(ShopAPI.getOrder.ok)
            stubs.enforce(.missingCredentials)
            let configuration = stubs.configuration
            configuration.httpAdditionalHeaders = ["Authorization": "Bearer t"]
            _ = try await URLSession(configuration: configuration).data(for: get("/orders/7"))
        }
    }

    @Test(arguments: 0..<20)
    func aRequestThatNobodyWaitsForIsStillChecked(_: Int) {
        let stubs = Stubs(unreported: ShopAPI.contract)
        stubs.session.dataTask(with: get("/orders/7")) { _, _, _ in }.resume()
        #expect(rules(in: stubs.finish()) == ["no-stub"])
    }

    @Test func aRedirectThatLosesTheCredentialsFailsAsTheShippedAppWould() async {
        let found = await failures { stubs in
            stubs.enforce(.missingCredentials)
            stubs.add(ShopAPI.getOrder.ok)
            stubs.answer(host: "old.example", status: 303, headers: ["Location": base + "/orders/7"])
            await stubs.send(get("https://old.example/", headers: ["Authorization": "Bearer t", "Cookie": "own=1"]))
            #expect(stubs.requests.map { $0.header("Cookie") } == ["own=1", nil])
        }
        #expect(rules(in: found) == ["missing-credentials"])
    }

    #if os(Linux)
        @Test func aDownloadIsRefusedClearly() async {
            let found = await failures { stubs in
                stubs.add(ShopAPI.getOrder.ok)
                await #expect(throws: URLError.self) { try await stubs.session.download(for: get("/orders/7")) }
            }
            #expect(found == ["GET \(base)/orders/7: a download task cannot be stubbed on Linux; use a data task"])
        }
    #endif

    @Test func aCookieComesBackInItsOwnTestOnly() async {
        for _ in 0..<2 {
            await withStubs(ShopAPI.contract) { stubs in
                stubs.add(ShopAPI.getOrder.ok.withHeaders(["Set-Cookie": "visit=1; Path=/"]))
                for _ in 0..<2 { await stubs.send(get("/orders/7")) }
                #expect(stubs.requests.map { $0.header("Cookie") } == [nil, "visit=1"])
            }
        }
    }

    @Test func noRequestReachesTheNetworkDuringOrAfterTheTest() async {
        let server = LoopbackServer()
        let stubs = Stubs(unreported: ShopAPI.contract)
        stubs.passThrough(host: "127.0.0.1:1")
        #expect(await stubs.send(get(server.url)) == .refused)
        #expect(rules(in: stubs.finish()) == ["no-stub"])
        stubs.passThrough(host: "127.0.0.1")
        #expect(await stubs.send(get(server.url)) == .refused)
        #expect(server.requests == [])
    }

    @Test func aHostThatIsLetThroughIsStillRecordedAndChecked() async throws {
        let server = LoopbackServer()
        let found = try await failures(of: ShopAPI.contract.at(server.url)) { stubs in
            stubs.passThrough(host: "127.0.0.1:\(server.port)")
            stubs.add(ShopAPI.getOrder.notFound.matching(["id": 1]))
            stubs.forbidPlaintext("hush")
            #expect(await stubs.send(get(server.url + "/orders/1")) == .status(404))
            let (data, _) = try await stubs.session.data(for: get(server.url + "/orders/x"))
            #expect(data == Data("live".utf8))
            #expect(await stubs.send(get(server.url + "/other")) == .status(200))
            #expect(await stubs.send(get(server.url + "/hush")) == .refused)
        }
        #expect(rules(in: found) == ["type", "forbidden-plaintext"])
        #expect(server.requests == ["GET /orders/x HTTP/1.1", "GET /other HTTP/1.1"])
    }

    @Test func aRedirectCannotLeaveTheHostThatIsLetThrough() async {
        let closed = LoopbackServer()
        let open = LoopbackServer(answer: "302 Found\r\nLocation: \(closed.url)/")
        let found = await failures { stubs in
            stubs.passThrough(host: open.url)
            #expect(await stubs.send(get(open.url)) == .refused)
        }
        #expect(rules(in: found) == ["no-stub"])
        #expect(open.requests.count == 1 && closed.requests.isEmpty)
    }

    @Test(arguments: 0..<20)
    func testsTakeTurnsWithTheSharedSession(number: Int) async throws {
        let server = LoopbackServer()
        try await withStubs(ShopAPI.contract.at(server.url), sharedSession: true) { stubs in
            stubs.add(ShopAPI.getOrder.ok.setting("/id", to: number))
            let (data, _) = try await URLSession.shared.data(for: get(server.url + "/orders/7"))
            #expect(JSONBody(data)["/id"] == "\(number)")
            stubs.expectViolation(.noStub)
            URLSession.shared.dataTask(with: get(server.url + "/unawaited")) { _, _, _ in }.resume()
            #expect(
                Stubs(unreported: ShopAPI.contract, sharedSession: true).finish().first?.hasPrefix(
                    "URLSession.shared is not")
                    == true)
        }
        #expect(server.requests == [])
    }
}

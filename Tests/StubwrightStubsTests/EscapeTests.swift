import StubwrightLoopback
import StubwrightTesting
import XCTest

/// Whether a request from the shared session gets an answer.
private func isAnswered(_ url: String) async -> Bool { (try? await URLSession.shared.data(for: get(url))) != nil }

/// Requests from `URLSession.shared` where no scope has asked for it. One at a time, so that no other test has it.
final class EscapeTests: XCTestCase {
    lazy var server = LoopbackServer()
    var shop: APIContract { ShopAPI.contract.at(server.url) }

    func testTheFailureSaysHowToConnectTheSessionAndShowsNoSecret() async {
        let stubs = Stubs(unreported: shop)
        stubs.add(ShopAPI.getOrder.ok)
        stubs.allow(.noStub)
        for path in ["/orders/7?token=hush", "/orders/8", "/hush"] { _ = await isAnswered(server.url + path) }
        let rest = """
            : a request to 127.0.0.1 came from a session that is not connected to these stubs, so it was not sent
              give the app stubs.session or stubs.configuration, or open the scope with sharedSession: true
              to let it reach the network, call stubs.passThrough(host: "127.0.0.1")
            """
        XCTAssertEqual(stubs.finish(), ["GET /orders/{id}" + rest, "GET" + rest])
        XCTAssertEqual(server.requests, [])
    }

    func testOtherHostsAndLaterRequestsAreLeftAlone() async {
        let other = LoopbackServer()
        let stubs = Stubs(unreported: shop)
        _ = await isAnswered(other.url + "/orders/7")
        XCTAssertEqual(stubs.finish(), [])
        _ = await isAnswered(server.url + "/orders/7")
        XCTAssertEqual([other.requests.count, server.requests.count], [1, 1])
    }

    func testPassThroughIsTheWayOut() async {
        makeStubs(shop).passThrough(host: server.url)
        _ = await isAnswered(server.url + "/orders/7")
        XCTAssertEqual(server.requests, ["GET /orders/7 HTTP/1.1"])
    }

    func testTheHostThatAContractWasMovedFromIsStillItsOwn() async {
        let api = OneOperation(responses: #"{"204": {}}"#, server: server.url)
        let stubs = Stubs(unreported: api.contract.at("https://staging.example"))
        _ = await isAnswered(server.url + "/it")
        XCTAssertEqual([stubs.finish().count, server.requests.count], [1, 0])
    }

    func testAHostThatIsAVariableIsItsDefault() async {
        let variables =
            #"http://{host}", "variables": {"host": {"default": "127.0.0.1:\#(server.port)"}}, "description": ""#
        let stubs = Stubs(unreported: OneOperation(responses: #"{"204": {}}"#, server: variables).contract)
        _ = await isAnswered(server.url + "/mistyped")
        XCTAssertEqual([stubs.finish().count, server.requests.count], [1, 0])
    }

    func testAContractWithNoHostClaimsOnlyItsPaths() async {
        let stubs = Stubs(unreported: OneOperation(responses: #"{"204": {}}"#, server: "/").contract)
        for path in ["/it", "/image"] { _ = await isAnswered(server.url + path) }
        XCTAssertEqual(stubs.finish().count, 1)
        XCTAssertEqual(server.requests, ["GET /image HTTP/1.1"])
    }

    func testAScopesOwnServerIsNoEscape() async throws {
        for sharedSession in [false, true] {
            let api = OneOperation(responses: #"{"204": {}}"#, server: "/")
            let other = Stubs(unreported: api.contract, sharedSession: sharedSession)
            let stubs = makeStubs(api.contract)
            stubs.add(api.status(204))
            _ = await isAnswered(try stubs.serve(api.contract).absoluteString + "/it")
            XCTAssertEqual([stubs.requests.count, other.finish().count], [1, 0])
        }
    }

    func testEachScopeThatMayHaveSentItFails() async {
        let scopes = [Stubs(unreported: shop), Stubs(unreported: shop), Stubs(unreported: ShopAPI.contract)]
        _ = await isAnswered(server.url + "/orders/7")
        XCTAssertEqual(
            scopes.map { $0.finish().map { $0.hasSuffix("it may have come from another test") } }, [[true], [true], []])
    }

    func testAScopeWithinOneThatHasTheSessionLeavesItAlone() async {
        makeStubs(shop, sharedSession: true).add(ShopAPI.getOrder.ok)
        let url = server.url + "/orders/7"
        let gotAnswer = await withStubs(shop) { _ in await isAnswered(url) }
        XCTAssertTrue(gotAnswer && server.requests.isEmpty)
    }

    #if !canImport(ObjectiveC)
        func testARequestThatNobodyWaitsForIsStillRefused() async throws {
            let stubs = Stubs(unreported: shop)
            let ended = expectation(description: "ended")
            URLSession.shared.dataTask(with: get(server.url + "/orders/7")) { _, _, _ in ended.fulfill() }.resume()
            XCTAssertEqual(stubs.finish().count, 1)
            await fulfillment(of: [ended], timeout: 60)
            XCTAssertEqual(server.requests, [])
        }

        func testAnotherLibraryKeepsTheRequestsThatItAccepts() async {
            final class Other: URLProtocol {
                override class func canInit(with request: URLRequest) -> Bool { request.url?.path == "/orders/1" }
                override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }
                override func startLoading() { client?.urlProtocol(self, didFailWithError: URLError(.badURL)) }
                override func stopLoading() {}
            }
            let stubs = Stubs(unreported: shop)
            let configuration = URLSession.shared.configuration
            configuration.protocolClasses?.insert(Other.self, at: 2)
            defer { configuration.protocolClasses?.remove(at: 2) }
            _ = await isAnswered(server.url + "/orders/1")
            XCTAssertEqual(stubs.finish(), [])
            XCTAssertEqual(server.requests, [])
        }
    #endif
}

#if !canImport(ObjectiveC)
    /// Linux knows the task that sends a request, so scopes that share a host do not answer or fail for each other.
    @Suite struct ParallelEscapeTests {
        static let server = LoopbackServer()

        @Test(arguments: 0..<60) func onlyTheSendersScopeIsConcerned(number: Int) async {
            let (isConnected, sends) = (number % 3 == 0, number % 3 != 1)
            await withKnownIssue {
                await withStubs(ShopAPI.contract.at(Self.server.url), sharedSession: isConnected) { stubs in
                    if isConnected { stubs.add(ShopAPI.getOrder.ok) }
                    try? await Task.sleep(nanoseconds: 5_000_000)
                    if sends { #expect(await isAnswered(Self.server.url + "/orders/7") == isConnected) }
                    #expect(stubs.requests.count == (isConnected ? 1 : 0))
                }
            } when: {
                sends && !isConnected
            } matching: {
                "\($0.comments)".contains("not connected")
            }
            #expect(Self.server.requests == [])
        }
    }
#endif

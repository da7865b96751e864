import StubwrightDocument
import StubwrightStubs
import Testing

/// The `ohhttpstubs` back end against the stand-in. Like the library, that has one table for the whole process.
@Suite(.serialized) struct OHHTTPStubsTests {
    private let session = HTTPStubs.standInSession()

    init() { _ = StandaloneStore.resetStubs() }

    private func outcome(of request: URLRequest) async throws -> StandaloneStore.Stub.Outcome {
        do {
            return .status(try #require(try await session.data(for: request).1 as? HTTPURLResponse).statusCode)
        } catch let error as URLError {
            return .transport(error.code)
        }
    }

    @Test func aStubAnswersWithItsFixture() async throws {
        for (stub, file, type) in [
            (StandaloneStore.getItem.awkward, "200.awkward.txt", "text/plain"),
            (StandaloneStore.getItem.picture, "200.picture.png", "image/png"),
        ] {
            stub.register()
            let (data, response) = try await session.data(for: storeRequest("/items/7"))
            #expect(try data == storeFixture(file))
            #expect((response as? HTTPURLResponse)?.value(forHTTPHeaderField: "Content-Type") == type)
        }
        #expect(StandaloneStore.resetStubs() == [])
    }

    @Test(arguments: [
        ("https://api.store.example/v1/items/7", true), ("https://API.store.example:443/v1/items/a%2Fb?x=1", true),
        ("https://staging.store.example/v1/items/7", true), ("https://api.store.example/v1/items/newest2", true),
        ("https://api.store.example/v1/items/newest", false), ("https://api.store.example/v1/items/%6Eewest?a", false),
        ("https://api.store.example/v1/items/7/x", false), ("https://api.store.example/items/7", false),
        ("https://api.store.example/v1/items/", false), ("https://api-store.example/v1/items/7", false),
        ("http://api.store.example/v1/items/7", false), ("https://api.store.example:8443/v1/items/7", false),
    ])
    func itRoutesAsTheOtherBackEndDoes(url: String, isAnswered: Bool) async throws {
        let request = try storeRequest("", base: url)
        StandaloneStore.getItem.ok.register()
        #expect(try await outcome(of: request) == (isAnswered ? .status(200) : .transport(.cannotFindHost)))
        let stubs = Stubs(unreported: StoreAPI.contract)
        stubs.add(StoreAPI.getItem.ok)
        #expect(((try? stubs.respond(to: request)) != nil) == isAnswered)
        _ = stubs.finish()
    }

    @Test func aConditionNarrowsAStubAndTheLatestWins() async throws {
        StandaloneStore.getItem.ok.register()
        StandaloneStore.getItem.notFound.register { $0.url?.lastPathComponent == "8" }
        #expect(try await outcome(of: storeRequest("/items/7")) == .status(200))
        #expect(try await outcome(of: storeRequest("/items/8")) == .status(404))
    }

    @Test func eachFailureEndsAsItSays() async throws {
        let failures = StandaloneStore.getItem.failures
        #expect(failures.map(\.description) == StoreAPI.getItem.failures.map(\.description))
        for failure in failures {
            failure.register()
            #expect(try await outcome(of: storeRequest("/items/7")) == failure.outcome)
        }
    }

    /// A body that trickles in after its head would never let the app's time-out fire.
    @Test(arguments: [StandaloneStore.getItem.ok, StandaloneStore.getItem.failure(.networkConnectionLost)])
    func aDelayIsSilence(stub: StandaloneStore.Stub) async throws {
        stub.register(delay: 5)
        var request = try storeRequest("/items/7")
        #expect(try #require(HTTPStubs.response(to: request)).timing == (5, 0))
        request.timeoutInterval = 0.01
        #expect(try await outcome(of: request) == .transport(.timedOut))
    }

    @Test(arguments: [
        ["Location": "newest"], ["location": "/v1/items/newest"],
        ["LOCATION": "https://api.store.example/v1/items/newest"],
    ])
    func aRedirectIsFollowedHoweverItIsSpelled(headers: [String: String]) async throws {
        StandaloneStore.getItem.status(302, headers: headers).register()
        StandaloneStore.getNewest.ok.register()
        #expect(try await session.data(for: storeRequest("/items/7")).0 == StandaloneStore.getNewest.ok.body)
    }

    @Test func aResponseHasOneLengthAndNoBodyThatItsStatusForbids() throws {
        StandaloneStore.getItem.status(304, body: "stale", headers: ["content-length": "5"]).register()
        let sent = try #require(HTTPStubs.response(to: storeRequest("/items/7"))).result.get()
        #expect(sent.headers == ["Content-Length": "5"] && sent.data.isEmpty)
    }

    @Test func aCookieThatAStubSetsIsCheckedInTheNextRequest() async throws {
        let newest = try storeRequest("/items/newest")
        let store = HTTPCookieStorage.shared
        defer { store.cookies?.filter { $0.name == "visits" }.forEach(store.deleteCookie) }
        StandaloneStore.getItem.status(200, headers: ["set-cookie": "visits=many; Path=/"]).register()
        StandaloneStore.getNewest.ok.register()
        for request in [newest, try storeRequest("/items/7"), newest] { _ = try await session.data(for: request) }
        #expect(StandaloneStore.resetStubs().map { $0.contains(substring: "visits") } == [true])
    }

    @Test func theCatchAllLetsLocalURLsBy() async throws {
        StandaloneStore.blockUnstubbedRequests()
        #expect(try await session.data(for: storeRequest("", base: "data:,tea")).0 == Data("tea".utf8))
        #expect(HTTPStubs.response(to: URLRequest(url: URL(fileURLWithPath: #filePath))) == nil)
        #expect(StandaloneStore.resetStubs() == [])
    }

    @Test func aBodyThatTheAppTookAwayIsNotChecked() throws {
        var request = try storeRequest("/items/7", json: "{}").asProtocolsSeeIt
        (request.httpMethod, request.httpBodyStream) = ("GET", nil)
        StandaloneStore.getItem.ok.register()
        #expect(request.ohhttpStubs_httpBody != nil && HTTPStubs.response(to: request) != nil)
        #expect(StandaloneStore.resetStubs() == [])
    }

    @Test func theCatchAllBlocksAndReportsUntilTheReset() async throws {
        StandaloneStore.blockUnstubbedRequests()
        StandaloneStore.getItem.ok.register()
        #expect(try await outcome(of: storeRequest("/items/7")) == .status(200))
        #expect(try await outcome(of: storeRequest("/items?token=secret")) == .transport(.unsupportedURL))
        #expect(StandaloneStore.resetStubs() == ["GET api.store.example/v1/items: no stub answers this request"])
        #expect(try await outcome(of: storeRequest("/items/7")) == .transport(.cannotFindHost))
        #expect(StandaloneStore.resetStubs() == [])
    }

    @Test(
        arguments: [
            (#"{"id": 1}"#, "data", nil), (#"{"id": "1"}"#, "data", "(type)"), (#"{"id": 1}"#, "stream", nil),
            (#"{"id": "1"}"#, "stream", "(type)"), (#"{"id": 1}"#, "upload", "(unchecked-body)"),
            (#"{"id": 1}"#, "read stream", "(unchecked-body)"),
        ] as [(String, String, String?)])
    func aRequestIsCheckedOnce(json: String, carrier: String, rule: String?) throws {
        var request = try storeRequest("/items", json: json)
        if carrier != "data" { request.httpBody = nil }
        if carrier.hasSuffix("stream") { request.httpBodyStream = InputStream(data: Data(json.utf8)) }
        if carrier == "read stream" { request.httpBodyStream?.open() }
        StandaloneStore.addItem.created.register()
        #expect(HTTPStubs.response(to: request.asProtocolsSeeIt) != nil)
        let problems = StandaloneStore.resetStubs()
        #expect(problems.map { $0.contains(substring: rule ?? "") } == (rule == nil ? [] : [true]), "\(problems)")
    }
}

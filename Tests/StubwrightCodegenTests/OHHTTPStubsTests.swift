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

    @Test func aDelayHoldsForAnErrorToo() throws {
        StandaloneStore.getItem.failure(.timedOut).register(delay: 5)
        #expect(try HTTPStubs.response(to: storeRequest("/items/7"))?.delay == 5)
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
        ] as [(String, String, String?)])
    func aRequestIsCheckedOnce(json: String, carrier: String, rule: String?) throws {
        var request = try storeRequest("/items", json: json)
        if carrier != "data" { request.httpBody = nil }
        if carrier == "stream" { request.httpBodyStream = InputStream(data: Data(json.utf8)) }
        StandaloneStore.addItem.created.register()
        #expect(HTTPStubs.response(to: request) != nil)
        let problems = StandaloneStore.resetStubs()
        #expect(problems.map { $0.contains(substring: rule ?? "") } == (rule == nil ? [] : [true]), "\(problems)")
    }
}

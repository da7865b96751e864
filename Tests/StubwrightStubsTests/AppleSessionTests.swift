import StubwrightLoopback
import StubwrightXCTest
import XCTest

/// One test for each thing that the stubs assume about Apple's `URLSession`. Where a test compares, it runs once through
/// the stubs and, on Apple platforms, once more through the real session and a socket, and wants one result.
///
/// These are XCTest cases because those run one at a time, so that no other test has the shared session.
final class AppleSessionTests: XCTestCase {
    #if canImport(ObjectiveC)
        static let isApples = true
    #else
        static let isApples = false
    #endif

    /// A client of the shop, and the stubs that record what it sends.
    struct Client {
        let stubs: Stubs
        let session: URLSession
        let base: String

        func answer(_ path: String, status: Int = 200, _ headers: [String: String] = [:]) {
            stubs.add(.unchecked(matching: { $0.url?.path == "/v1" + path }, status: status, headers: headers))
        }

        @discardableResult
        func send(_ path: String, _ edit: (inout URLRequest) -> Void = { _ in }) async throws -> HTTPURLResponse {
            var request = get(base + path)
            edit(&request)
            let response = try await session.data(for: request).1
            return try XCTUnwrap(response as? HTTPURLResponse)
        }

        func sent(_ header: String) -> [String?] { stubs.requests.map { $0.header(header) } }
    }

    /// Edits or declines each redirect.
    final class Redirector: NSObject, URLSessionTaskDelegate, Sendable {
        let edit: @Sendable (URLRequest) -> URLRequest?

        init(_ edit: @escaping @Sendable (URLRequest) -> URLRequest?) { self.edit = edit }

        func urlSession(
            _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
            newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
        ) {
            completionHandler(edit(request))
        }
    }

    final class Bystander: NSObject, URLSessionTaskDelegate, Sendable {}

    /// Without a delegate or a change, the stubbed session is `stubs.session`.
    private func compare(
        delegate: (any URLSessionDelegate)? = nil, configuring change: ((URLSessionConfiguration) -> Void)? = nil,
        _ body: (Client) async throws -> Void
    ) async throws {
        func session(_ configuration: URLSessionConfiguration) -> URLSession {
            change?(configuration)
            return URLSession(configuration: configuration, delegate: delegate, delegateQueue: nil)
        }
        let base = "http://shop.example/v1"
        let stubs = makeStubs(ShopAPI.contract.at(base))
        let isPlain = delegate == nil && change == nil
        try await body(
            Client(stubs: stubs, session: isPlain ? stubs.session : session(stubs.configuration), base: base))
        guard Self.isApples else { return }
        let behindServer = makeStubs(ShopAPI.contract.at(base))
        let url = try behindServer.serve(ShopAPI.contract.at(base)).absoluteString
        print("\(name): from here on, failures are the real session's")
        try await body(Client(stubs: behindServer, session: session(.ephemeral), base: url))
    }

    // MARK: Redirects

    func testARedirectDropsAuthorizationEvenOnTheSameHost() async throws {
        try await compare { client in
            client.answer("/a", status: 301, ["Location": "/v1/b"])
            client.answer("/b")
            let response = try await client.send("/a") {
                $0.allHTTPHeaderFields = ["Authorization": "Bearer t", "X-Page": "2", "Cookie": "own=1"]
            }
            XCTAssertEqual(response.url?.path, "/v1/b")
            XCTAssertEqual(client.sent("Authorization"), ["Bearer t", nil])
            XCTAssertEqual(client.sent("X-Page"), ["2", "2"])
            XCTAssertEqual(client.sent("Cookie"), ["own=1", "own=1"])
        }
    }

    func testARedirectDropsTheSessionsOwnAuthorization() async throws {
        let change: (URLSessionConfiguration) -> Void = {
            $0.httpAdditionalHeaders = ["Authorization": "Bearer t", "X-Page": "1"]
        }
        try await compare(configuring: change) {
            $0.answer("/a", status: 302, ["Location": "b"])
            $0.answer("/b")
            try await $0.send("/a")
            let (credentials, pages) = ($0.sent("Authorization"), $0.sent("X-Page"))
            XCTAssertEqual(credentials, ["Bearer t", nil])
            XCTAssertEqual(pages, ["1", "1"])
        }
    }

    func testARedirectKeepsTheMethodAndBodyOnlyWhereHTTPSaysSo() async throws {
        let table = [
            (301, "POST", "GET"), (302, "POST", "GET"), (302, "PUT", "PUT"), (303, "PUT", "GET"), (307, "POST", "POST"),
            (308, "POST", "POST"),
        ]
        for (status, first, second) in table {
            try await compare { client in
                client.answer("/a", status: status, ["Location": "b"])
                client.answer("/b")
                try await client.send("/a") { ($0.httpMethod, $0.httpBody) = (first, Data("x".utf8)) }
                XCTAssertEqual(
                    client.stubs.requests.map { $0.method + $0.bodyText },
                    [first + "x", second == "GET" ? second : second + "x"], "\(status)")
            }
        }
    }

    func testTheSessionsDelegateCanPutAuthorizationBack() async throws {
        let delegate = Redirector { request in
            var request = request
            request.setValue("Bearer again", forHTTPHeaderField: "Authorization")
            return request
        }
        try await compare(delegate: delegate) { client in
            client.answer("/a", status: 307, ["Location": "b"])
            client.answer("/b")
            try await client.send("/a")
            XCTAssertEqual(client.sent("Authorization"), [nil, "Bearer again"])
        }
    }

    func testATasksDelegateIsAskedBeforeTheSessionsAndMayDecline() async throws {
        try await compare(delegate: Redirector { $0 }) { client in
            client.answer("/a", status: 302, ["Location": "b"])
            let response = try await client.session.data(
                for: get(client.base + "/a"), delegate: Redirector { _ in nil }
            ).1
            XCTAssertEqual((response as? HTTPURLResponse)?.statusCode, 302)
            XCTAssertEqual(client.stubs.requests.count, 1)
        }
    }

    func testADelegateWithNoOpinionFollowsEveryTime() async throws {
        try await compare(delegate: Bystander()) { client in
            client.answer("/a", status: 302, ["Location": "b"])
            client.answer("/b", status: 201)
            for _ in 0..<100 {
                let status = try await client.send("/a").statusCode
                XCTAssertEqual(status, 201)
            }
        }
    }

    func testTwentyRedirectsAreFollowedAndNoMore() async throws {
        try await compare { client in
            client.answer("/a", status: 302, ["Location": "a"])
            do {
                try await client.send("/a")
                XCTFail("the loop ended")
            } catch { XCTAssertEqual((error as? URLError)?.code, .httpTooManyRedirects) }
            XCTAssertEqual(client.stubs.requests.count, 21)
        }
    }

    // MARK: Cookies

    func testAStoredCookieIsSentUntilItExpires() async throws {
        try await compare { client in
            client.answer("/in", ["Set-Cookie": "visit=1; Path=/"])
            client.answer("/out", ["Set-Cookie": "visit=; Path=/; Max-Age=0"])
            for path in ["/in", "/out", "/in"] { try await client.send(path) }
            XCTAssertEqual(client.sent("Cookie"), [nil, "visit=1", nil])
            XCTAssertEqual(client.session.configuration.httpCookieStorage?.cookies?.map(\.value), ["1"])
        }
    }

    func testACookieGoesOnlyUnderItsPath() async throws {
        for change in [nil, { (_: URLSessionConfiguration) in }] {
            try await compare(configuring: change) { client in
                client.answer("/in", ["Set-Cookie": "a=1; Path=/, b=2; Path=/v1/cart"])
                for path in ["/cart/7", "/cartoon"] { client.answer(path) }
                for path in ["/in", "/cart/7", "/cartoon"] { try await client.send(path) }
                XCTAssertEqual(client.sent("Cookie"), [nil, "b=2; a=1", "a=1"])
            }
        }
    }

    func testASecureCookieGoesOnlyOverTLS() async throws {
        let stubs = makeStubs()
        stubs.answer(host: "shop.example", headers: ["Set-Cookie": "a=1; Secure"])
        for scheme in ["https", "http", "https"] { await stubs.send(get(scheme + "://shop.example/")) }
        XCTAssertEqual(stubs.requests.map { $0.header("Cookie") }, [nil, nil, "a=1"])
    }

    func testACookieWithNoPathStaysInItsFolder() async throws {
        try await compare { client in
            client.answer("/auth/in", ["Set-Cookie": "a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT, b=2; Path=/v1"])
            for path in ["/auth/out", "/cart"] { client.answer(path) }
            for path in ["/auth/in", "/auth/out", "/cart"] { try await client.send(path) }
            XCTAssertEqual(client.sent("Cookie"), [nil, "a=1; b=2", "b=2"])
        }
    }

    func testACookieThatARedirectSetsGoesWithTheNextRequest() async throws {
        try await compare { client in
            client.answer("/in", ["Set-Cookie": "visit=1; Path=/"])
            client.answer("/a", status: 303, ["Location": "b", "Set-Cookie": "visit=2; Path=/"])
            client.answer("/b")
            for path in ["/in", "/a"] { try await client.send(path) }
            XCTAssertEqual(client.sent("Cookie"), [nil, "visit=1", "visit=2"])
        }
    }

    func testTheAppsOwnCookieHeaderReplacesTheStoredOnes() async throws {
        try await compare { client in
            client.answer("/in", ["Set-Cookie": "visit=1; Path=/"])
            try await client.send("/in")
            try await client.send("/in") { $0.setValue("own=1", forHTTPHeaderField: "Cookie") }
            XCTAssertEqual(client.sent("Cookie"), [nil, "own=1"])
        }
    }

    func testARequestThatHandlesNoCookiesNeitherSendsNorStoresThem() async throws {
        for change in [nil, { (_: URLSessionConfiguration) in }] {
            try await compare(configuring: change) { client in
                client.answer("/one", ["Set-Cookie": "visit=1; Path=/"])
                client.answer("/two", ["Set-Cookie": "visit=2; Path=/"])
                try await client.send("/one")
                try await client.send("/two") { $0.httpShouldHandleCookies = false }
                try await client.send("/one")
                XCTAssertEqual(client.sent("Cookie"), [nil, nil, "visit=1"])
            }
        }
    }

    func testASessionCanTurnCookiesOff() async throws {
        let changes: [(URLSessionConfiguration) -> Void] = [
            { $0.httpShouldSetCookies = false }, { $0.httpCookieAcceptPolicy = .never }, { $0.httpCookieStorage = nil },
        ]
        for change in changes {
            try await compare(configuring: change) { client in
                client.answer("/in", ["Set-Cookie": "visit=1; Path=/"])
                for _ in 0..<2 { try await client.send("/in") }
                XCTAssertEqual(client.sent("Cookie"), [nil, nil])
            }
        }
    }

    func testTheSharedStoreKeepsNoCookieOfTheStubs() async throws {
        let url = try XCTUnwrap(URL(string: base + "/orders/7"))
        let store = HTTPCookieStorage.shared
        let own = HTTPCookie.cookies(withResponseHeaderFields: ["Set-Cookie": "visit=0; Path=/"], for: url)
        store.setCookies(own, for: url, mainDocumentURL: nil)
        defer { for cookie in own { store.deleteCookie(cookie) } }
        try await withStubs(ShopAPI.contract, sharedSession: true) { stubs in
            stubs.add(ShopAPI.getOrder.ok.withHeaders(["Set-Cookie": "visit=1; Path=/, cart=2; Path=/"]))
            for _ in 0..<2 { _ = try await URLSession.shared.data(from: url) }
            XCTAssertEqual(stubs.requests.map { $0.header("Cookie") }, ["visit=0", "cart=2; visit=1"])
        }
        XCTAssertEqual(store.cookies(for: url)?.map(\.value), ["0"])
    }

    // MARK: What a protocol is shown

    func testTheSessionsExtraHeadersYieldToTheRequests() async throws {
        let change: (URLSessionConfiguration) -> Void = { $0.httpAdditionalHeaders = ["X-App": "shop", "X-Page": "1"] }
        try await compare(configuring: change) { client in
            client.answer("/a")
            try await client.send("/a") { $0.setValue("2", forHTTPHeaderField: "X-Page") }
            XCTAssertEqual(client.sent("X-App") + client.sent("X-Page"), ["shop", "2"])
        }
    }

    func testAChallengeWithNoCredentialReachesTheAppAsItsStatus() async throws {
        for challenge in [#"Basic realm="shop""#, #"Digest realm="shop""#, "Bearer"] {
            try await compare { client in
                client.answer("/a", status: 401, ["WWW-Authenticate": challenge])
                let status = try await client.send("/a").statusCode
                XCTAssertEqual(status, 401)
            }
        }
    }

    static let body = Data(String(repeating: "x", count: 70_000).utf8)

    private func expectBody(delegate: Streamer? = nil, from upload: (URLSession, URLRequest) async throws -> Void)
        async throws
    {
        try await compare(delegate: delegate) { client in
            client.answer("/a")
            try await upload(client.session, post(nil, to: client.base + "/a"))
            XCTAssertEqual(client.stubs.requests.map(\.body), [Self.body])
        }
    }

    func testABodyStreamIsShown() async throws {
        try await expectBody { session, request in
            var request = request
            request.httpBodyStream = InputStream(data: Self.body)
            _ = try await session.data(for: request)
        }
    }

    func testAnUploadFromDataIsShown() async throws {
        try await expectBody { _ = try await $0.upload(for: $1, from: Self.body) }
    }

    func testAnUploadFromAFileIsShown() async throws {
        let file = FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString)
        try Self.body.write(to: file)
        defer { try? FileManager.default.removeItem(at: file) }
        try await expectBody { _ = try await $0.upload(for: $1, fromFile: file) }
    }

    final class Streamer: NSObject, URLSessionTaskDelegate, Sendable {
        let stream: @Sendable () -> InputStream?
        private let ends = AsyncStream.makeStream(of: Void.self)

        init(_ stream: @escaping @Sendable () -> InputStream?) { self.stream = stream }

        func urlSession(
            _ session: URLSession, task: URLSessionTask,
            needNewBodyStream completionHandler: @escaping @Sendable (InputStream?) -> Void
        ) {
            completionHandler(stream())
        }

        func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
            ends.continuation.yield()
        }

        func run(_ task: URLSessionTask) async {
            task.resume()
            for await _ in ends.stream { break }
        }
    }

    func testAnUploadThatTheSessionsDelegateStreamsIsShown() async throws {
        let streamer = Streamer { InputStream(data: Self.body) }
        try await expectBody(delegate: streamer) { await streamer.run($0.uploadTask(withStreamedRequest: $1)) }
    }

    #if canImport(ObjectiveC)
        /// As swift-openapi-generator's client sends every body.
        func testAnUploadThatTheTasksDelegateWritesBitByBitIsShown() async throws {
            let streamer = Streamer {
                var (input, output): (InputStream?, OutputStream?)
                Stream.getBoundStreams(withBufferSize: 1024, inputStream: &input, outputStream: &output)
                nonisolated(unsafe) let writer = output
                Thread.detachNewThread {
                    writer?.open()
                    var rest = Array(Self.body)
                    while !rest.isEmpty, let count = writer?.write(rest, maxLength: rest.count), count > 0 {
                        rest.removeFirst(count)
                    }
                    writer?.close()
                }
                return input
            }
            try await expectBody { session, request in
                let task = session.uploadTask(withStreamedRequest: request)
                task.delegate = streamer
                await streamer.run(task)
            }
        }
    #endif

    // MARK: Sessions that no scope made

    /// Each is made only when it is asked for.
    private var appsOwnSessions: [String: () -> URLSession] {
        var sessions: [String: () -> URLSession] = ["shared": { .shared }]
        #if canImport(ObjectiveC)
            sessions["default"] = { URLSession(configuration: .default) }
            sessions["ephemeral"] = { URLSession(configuration: .ephemeral) }
        #endif
        return sessions
    }

    private func expectRefusal(of session: @escaping () -> URLSession, _ name: String) async {
        let server = LoopbackServer()
        let stubs = Stubs(unreported: ShopAPI.contract.at(server.url))
        let response = try? await session().data(for: get(server.url + "/orders/7")).1
        XCTAssertNil(response, name)
        XCTAssertEqual(stubs.finish().map { $0.contains("not connected") }, [true], name)
        XCTAssertEqual(server.requests, [], name)
    }

    func testTheAppsOwnSessionsAreRefused() async {
        for (name, session) in appsOwnSessions { await expectRefusal(of: session, name) }
    }

    func testTheAppsOwnSessionsAreLentToTheScopeThatAsks() async throws {
        let server = LoopbackServer()
        for (name, session) in appsOwnSessions {
            try await withStubs(ShopAPI.contract.at(server.url), sharedSession: true) { stubs in
                stubs.add(ShopAPI.getOrder.ok)
                let data = try await session().data(for: get(server.url + "/orders/7")).0
                XCTAssertEqual(data, ShopAPI.getOrder.ok.body, name)
            }
        }
        XCTAssertEqual(server.requests, [])
    }

    func testAHostThatIsLetThroughIsReachedWhileTheSessionsAreLent() async throws {
        let server = LoopbackServer()
        makeStubs(ShopAPI.contract, sharedSession: true).passThrough(host: server.url)
        let data = try await URLSession.shared.data(for: get(server.url + "/a")).0
        XCTAssertEqual(data, Data("live".utf8))
    }

    #if canImport(ObjectiveC)
        /// A session that is older than the first scope is caught in the same way, by the getter of its list.
        func testASessionWhoseProtocolsWereReplacedIsRefused() async {
            await expectRefusal(
                of: {
                    let configuration = URLSessionConfiguration.default
                    configuration.protocolClasses = []
                    return URLSession(configuration: configuration)
                }, "replaced")
        }

        func testADownloadIsStubbed() async throws {
            let stubs = makeStubs(ShopAPI.contract)
            stubs.add(ShopAPI.getOrder.ok)
            let file = try await stubs.session.download(for: get("/orders/7")).0
            XCTAssertEqual(try Data(contentsOf: file), ShopAPI.getOrder.ok.body)
        }
    #endif

    // MARK: Reporting

    func testXCTestShowsThatItIsRunning() { XCTAssertTrue(XCTestRun.isInProgress) }

    func testXCTestShowsThatItIsRunningOnAnyThread() async {
        let isInProgress = await Task.detached { XCTestRun.isInProgress }.value
        XCTAssertTrue(isInProgress)
    }
}

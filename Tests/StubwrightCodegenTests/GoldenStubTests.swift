import StubwrightContract
import StubwrightDocument
import StubwrightTesting
import Testing

func storeRequest(_ path: String, json: String? = nil, base: String = "https://api.store.example/v1") throws
    -> URLRequest
{
    var request = URLRequest(url: try #require(URL(string: base + path)))
    if let json {
        (request.httpMethod, request.httpBody) = ("POST", Data(json.utf8))
        request.setValue("application/json", forHTTPHeaderField: "Content-Type")
    }
    return request
}

func storeFixture(_ name: String) throws -> Data {
    try Data(
        contentsOf: URL(fileURLWithPath: #filePath).deletingLastPathComponent()
            .appendingPathComponent("Project/fixtures/store/getItem/\(name)"))
}

/// The files under Golden, compiled and run. The command's tests show that they are what the tool writes today.
@Suite struct GoldenStubTests {
    @Test(arguments: [
        (StoreAPI.getItem.ok, "200.json", "application/json"),
        (StoreAPI.getItem.notFound, "404.json", "application/problem+json"),
        (StoreAPI.getItem.awkward, "200.awkward.txt", "text/plain"),
        (StoreAPI.getItem.picture, "200.picture.png", "image/png"),
        (StoreAPI.getItem.cutShort, "200.cut-short.invalid.json", "application/json"),
    ])
    func aStubHasItsFixturesBytesAndTheDeclaredType(stub: Stub, file: String, type: String) throws {
        #expect(try stub.body == storeFixture(file))
        #expect(stub.headers == ["Content-Type": type])
    }

    @Test func aConfiguredFileTakesItsNameOrItsStem() {
        #expect(StoreAPI.listItems.twoItems.headers["X-Total"] == "2")
        #expect(StoreAPI.getItem.wrongShape.body == StoreAPI.listItems.twoItems.body)
    }

    @Test func aResponseWithoutAFixtureIsEmptyOrAValidExampleOrASample() {
        #expect(StoreAPI.addItem.created.body.isEmpty)
        #expect(StoreAPI.addItem.created.headers == ["Location": "/v1/items/1"])
        #expect(JSONBody(StoreAPI.listItems.ok.body) == #"[{"id": 1, "description": "From the example"}]"#)
        #expect(JSONBody(StoreAPI.getNewest.ok.body) == #"{"id": 7, "description": "Plain"}"#)
    }

    @Test func aRangeOrDefaultTakesAStatusThatIsFree() {
        #expect(StoreAPI.addItem.clientError.outcome == .status(401))
        #expect(StoreAPI.listItems.default.outcome == .status(500))
        #expect(StoreAPI.getItem.failures.first?.body == StoreAPI.getItem.notFound.body)
    }

    @Test(
        arguments: [
            (#"{"id": 1, "description": "Short"}"#, nil),
            (#"{"id": 1, "description": "A good deal more than twenty letters"}"#, "contracts/parts/item.yaml:7"),
            (#"{"description": "Short"}"#, "contracts/parts/item.yaml:4"),
            (#"{"id": 1, "colour": "red"}"#, "undeclared-property"),
        ] as [(String, String?)])
    func requestsAreHeldToTheOriginalLinesAndSeverities(json: String, expected: String?) throws {
        let stubs = Stubs(unreported: StoreAPI.contract)
        stubs.add(StoreAPI.addItem.created)
        _ = try stubs.respond(to: storeRequest("/items", json: json, base: "https://staging.store.example/v1"))
        let failures = stubs.finish()
        #expect(failures.count == (expected == nil ? 0 : 1))
        #expect(failures.allSatisfy { $0.contains(substring: expected ?? "") }, "\(failures)")
    }

    @Test func aMappedReferenceIsEmbedded() {
        let stubs = Stubs(unreported: StoreAPI.contract)
        stubs.add(StoreAPI.getItem.notFound.removing("/title"))
        #expect(stubs.finish().map { $0.contains(substring: "vendor/problem.json:1") } == [true])
    }

    @Test func anOperationThatIsLeftOutDoesNotGetItsNeighboursStub() throws {
        let stubs = Stubs(unreported: LimitedStore.contract)
        stubs.add(LimitedStore.getItem.ok)
        #expect(try stubs.respond(to: storeRequest("/items/7")).response.statusCode == 200)
        #expect(throws: (any Error).self) { try stubs.respond(to: storeRequest("/items/newest")) }
        #expect(stubs.finish().count == 1)
        #expect(try LimitedStore.contract.embedded.parsed().operations.map(\.identifier) == ["getItem", "getNewest"])
    }

    /// The first is in the file's contract, since its URL could be taken for the member's. The others are not.
    @Test(
        arguments: [
            ("/items/newest", nil, "GET /items/newest"), ("/items", nil, "GET /items"), ("/items", "{}", "POST /items"),
        ] as [(String, String?, String)])
    func anOperationThatIsLeftOutIsNamedAsSuch(path: String, json: String?, title: String) throws {
        let stubs = Stubs(unreported: LimitedStore.contract)
        _ = try? stubs.respond(to: storeRequest(path, json: json))
        let lines = stubs.finish().flatMap { $0.split(atEach: "\n") }
        #expect(lines.count == 3 && lines.first == "\(title): no stub answers this request (no-stub)")
        #expect(lines.last?.contains(substring: "by `operations`; add \"\(title)\" to that list") == true)
    }

    @Test func awkwardNamesAreUsable() {
        let named = NamesAPI.self_
        let stubs = [
            named.self_, named.init_, named.type, named.class, named.default, named.plus1, named.minus1, named._2fa,
            named.contract,
        ]
        #expect(
            stubs.map { String(decoding: $0.body, as: UTF8.self) } == [
                "self", "init", "Type", "class", "default", "+1", "-1", "2fa", "contract",
            ])
        #expect(named.continue.outcome == .status(100))
        let operations: [any StubbedOperation] = [
            NamesAPI.init_, NamesAPI.class, NamesAPI.type, NamesAPI.protocol, NamesAPI.stubwright, NamesAPI.contract_,
            NamesAPI.plus1, NamesAPI.minus1, NamesAPI.getTwin, NamesAPI.putTwins, NamesAPI.postTwins, NamesAPI.getABC,
        ]
        #expect(Set(operations.compactMap { try? $0._operation.resolved().operation.title }).count == operations.count)
    }
}

import StubwrightTesting

@Suite struct TableTests {
    let order = ShopAPI.getOrder

    @Test func aStubAnswersWithItsBytesAndHeaders() async throws {
        try await withStubs(ShopAPI.contract) { stubs in
            stubs.add(order.ok.withHeaders(["etag": "8", "Link": "next"]))
            let (data, response) = try await stubs.session.data(for: get("/orders/7"))
            let http = try #require(response as? HTTPURLResponse)
            #expect(data == order.ok.body)
            #expect(http.mimeType == "application/json" && http.expectedContentLength == data.count)
            #expect(["ETag", "Link"].map(http.value(forHTTPHeaderField:)) == ["8", "next"])
        }
    }

    @Test(arguments: ShopAPI.getOrder.failures)
    func eachFailureEndsAsItsOutcomeSays(_ failure: Stub) async {
        await withStubs(ShopAPI.contract) { stubs in
            stubs.add(failure.withHeaders(["Retry-After": "1"]))
            #expect(await stubs.send(get("/orders/7")) == failure.outcome)
        }
    }

    @Test func theLaterStubWinsUntilItIsSpent() async {
        await withStubs(ShopAPI.contract) { stubs in
            stubs.add(order.status(500), order.ok)
            stubs.add(sequence: [order.failure(.timedOut), order.notFound, order.status(503).once()])
            var outcomes: [Stub.Outcome] = []
            for _ in 0..<5 { outcomes.append(await stubs.send(get("/orders/7"))) }
            #expect(outcomes == [.transport(.timedOut), .status(404), .status(503), .status(200), .status(200)])
        }
    }

    @Test func theLastOfASequenceGoesOn() throws {
        try withStubs(ShopAPI.contract) { stubs in
            stubs.add(sequence: [order.notFound, order.ok])
            let statuses = try (0..<3).map { _ in try stubs.respond(to: get("/orders/7")).response.statusCode }
            #expect(statuses == [404, 200, 200])
        }
    }

    @Test func aOnceOnlyStubAnswersOneOfManyAtOnce() {
        withStubs(ShopAPI.contract) { stubs in
            stubs.add(order.notFound, order.ok.once())
            DispatchQueue.concurrentPerform(iterations: 50) { _ in _ = try? stubs.respond(to: get("/orders/7")) }
            let har = String(decoding: stubs.har(), as: UTF8.self)
            #expect(har.components(separatedBy: "getOrder.ok").count == 2)
            #expect(stubs.requests(to: order).count == 50)
        }
    }

    @Test(arguments: [
        ("/orders/1", [:], 401), ("/orders/2", [:], 502), ("/orders/3?tags=a&tags=b%20c", [:], 503),
        ("/orders/3?tags=a", [:], 200), ("/orders/3", ["x-page": "2"], 504), ("/orders/3", ["X-Trace": "on"], 505),
        ("/orders/1", ["X-Page": "3"], 401), ("/orders/3?tags=z", [:], 506),
    ])
    func parametersChooseTheStub(path: String, headers: [String: String], status: Int) throws {
        try withStubs(ShopAPI.contract) { stubs in
            stubs.add(
                order.ok, order.status(401).matching(["id": 1]), order.status(502).matching(["id": "2"]),
                order.status(503).matching(["tags": ["a", "b c"]]), order.status(504).matching(["id": 3, "X-Page": 2]),
                order.status(505).matching { $0.header("x-trace") == "on" }, order.status(506).matching(["tags": "z"]))
            let answer = try stubs.respond(to: get(path, headers: headers))
            #expect(answer.response.statusCode == status)
        }
    }

    @Test func aRequestWithNoStubListsTheNearest() async {
        let found = await failures { stubs in
            stubs.add(ShopAPI.placeOrder.noContent, order.ok.once(), order.notFound.matching(["id": 9]))
            await stubs.send(get("/orders/7"))
            #expect(await stubs.send(get("/orders/7")) == .refused)
        }
        #expect(
            found == [
                """
                GET /orders/{id}: no stub answers this request (no-stub)
                  sent: GET https://api.shop.example/v1/orders/7
                  nearest stub: getOrder.ok (200), but it answers once and has done so
                  nearest stub: getOrder.notFound (404), but it wants "id" to be 9, not 7
                  nearest stub: placeOrder.noContent (204), which answers POST /orders
                """
            ])
    }

    @Test func aMistypedPathNamesTheNearestOperation() async {
        let found = await failures { stubs in
            stubs.add(order.ok)
            for _ in 0..<2 { await stubs.send(get("/order/7?token=hush")) }
        }
        #expect(
            found == [
                """
                GET https://api.shop.example/v1/order/7: no operation matches GET /v1/order/7 (unknown-operation)
                  contracts/shop.yaml#/paths/~1orders~1{id}/get: the nearest operation is GET /orders/{id}
                  sent: GET https://api.shop.example/v1/order/7?token=***
                  nearest stub: getOrder.ok (200), which answers GET /orders/{id}
                  this happened 2 times
                """
            ])
    }

    @Test(
        arguments: [
            (nil, "https://staging.shop.example/orders/7", true), (nil, "https://qa.example/orders/7", false),
            ("https://qa.example/api", "https://qa.example/api/orders/7", true),
            ("https://qa.example/api", "https://api.shop.example/v1/orders/7", false),
        ] as [(String?, String, Bool)])
    func aBaseURLTakesThePlaceOfTheServers(baseURL: String?, url: String, isAnswered: Bool) async {
        let contract = baseURL.map { ShopAPI.contract.at(URL(string: $0)!) } ?? ShopAPI.contract
        let found = await failures(of: contract) { stubs in
            stubs.add(order.ok)
            await stubs.send(get(url))
        }
        #expect(rules(in: found) == (isAnswered ? [] : ["no-stub"]))
    }

    @Test func severalContractsShareOneTable() async {
        let other = OneOperation(responses: #"{"202": {}}"#, server: "https://api.shop.example")
        await withStubs(ShopAPI.contract, other.contract) { stubs in
            stubs.add(order.ok, other.status(202))
            #expect(await stubs.send(get("https://api.shop.example/it")) == .status(202))
            #expect(await stubs.send(get("/orders/7")) == .status(200))
            #expect(stubs.requests(to: other).count == 1 && stubs.requests(to: order).count == 1)
        }
    }

    @Test func anOperationOfAnotherContractIsAMistake() async {
        let other = OneOperation(responses: #"{"202": {}}"#)
        let expected = ["it is part of the contract one, which these stubs were not given"]
        #expect(await failures { $0.add(other.status(202)) } == expected)
        #expect(await failures { _ = $0.requests(to: other) } == expected)
    }

    @Test func aWholeHostIsAnsweredAndItsOperationsStillChecked() async {
        let found = await failures { stubs in
            stubs.answer(host: "CDN.example", status: 204)
            stubs.answer(host: "https://api.shop.example", with: order.notFound)
            #expect(await stubs.send(get("https://cdn.example/a.png")) == .status(204))
            #expect(await stubs.send(get("/anything")) == .status(404))
            #expect(await stubs.send(post("{}")) == .status(404))
            #expect(stubs.requests(to: ShopAPI.placeOrder).count == 1)
            #expect(await stubs.send(get("https://notcdn.example/a.png")) == .refused)
        }
        #expect(rules(in: found) == ["required", "no-stub"])
    }

    @Test func aHostMayHaveAnInternationalName() async {
        await withStubs { stubs in
            stubs.answer(host: "bücher.example", status: 204)
            #expect(await stubs.send(get("https://bücher.example/a.png")) == .status(204))
        }
    }

    @Test func anUncheckedStubIsOutsideTheContract() async {
        await withStubs(ShopAPI.contract) { stubs in
            stubs.add(.unchecked(matching: { $0.httpMethod == "POST" }, status: 201, headers: ["A": "b"], body: "made"))
            #expect(await stubs.send(post("{}")) == .status(201))
            #expect(await stubs.send(post("{}", to: "https://else.example/")) == .status(201))
        }
    }

    @Test func removedStubsNoLongerAnswer() async {
        let found = await failures { stubs in
            stubs.add(order.ok)
            stubs.removeAll()
            #expect(throws: URLError.self) { try stubs.respond(to: get("/orders/7")) }
        }
        #expect(rules(in: found) == ["no-stub"])
    }

    @Test(arguments: 0..<200)
    func parallelTestsKeepTheirOwnStubs(number: Int) async throws {
        try await withStubs(ShopAPI.contract) { stubs in
            let stub = order.ok.setting("/id", to: number)
            stubs.add(number % 3 == 0 ? stub.delayed(by: 0.002) : stub)
            let session = number % 2 == 0 ? stubs.session : URLSession(configuration: stubs.configuration)
            let tasks = (0..<10).map { _ in Task.detached { try await session.data(for: get("/orders/7")).0 } }
            for task in tasks {
                let data = try await task.value
                #expect(JSONBody(data)["/id"] == "\(number)")
            }
            #expect(stubs.requests(to: order).count == 10)
        }
    }
}

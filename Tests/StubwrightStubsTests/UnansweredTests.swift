import StubwrightLoopback
import StubwrightTesting

private let order = ShopAPI.getOrder

/// A file that has a member only for `GET /it`.
private let limited = Generated.contract(
    format: 1, name: "limited",
    files: [
        .init(
            path: "limited.yaml",
            json: #"""
                {"openapi": "3.1.0", "servers": [{"url": "https://{region}.one.example/v2", "variables": {"region": {"default": "eu"}}}],
                "components": {"securitySchemes": {"key": {"type": "apiKey", "in": "query", "name": "appid"}}},
                "paths": {"/it": {"get": {"parameters": [{"name": "phrase", "in": "query", "schema": {"format": "password"}}]}}}}
                """#)
    ],
    leftOut: #"""
        {"/it":{"post":{"servers":[{"url":"https://uploads.example"}]}},
        "/doors/{door}":{"get":{"parameters":[{"name":"door","in":"path","schema":{"format":"password"}}]}}}
        """#)

/// Requests that no stub answers.
@Suite struct UnansweredTests {
    private static let onlyItsOwnNameHidesNoStubCases: [(Setup, [String])] = [
        (Setup { _ in }, ["unknown-operation"]), (Setup { $0.allow(.unknownOperation) }, ["no-stub"]),
        (Setup { $0.expectViolation(.unknownOperation) }, ["no-stub"]),
        (Setup { $0.allow(.invalidParameter) }, ["unknown-operation"]),
        (Setup { $0.allow(.noStub, for: order) }, ["unknown-operation"]), (Setup { $0.allow(.noStub) }, []),
        (Setup { $0.expectViolation(.noStub) }, []),
        (
            Setup {
                $0.expectViolation(.unknownOperation)
                $0.allow(.noStub)
            }, []
        ),
    ]

    @Test(arguments: onlyItsOwnNameHidesNoStubCases)
    func onlyItsOwnNameHidesNoStub(setup: Setup, expected: [String]) async {
        let found = await failures { stubs in
            setup.run(stubs)
            await stubs.send(get("/nothing"))
        }
        #expect(rules(in: found) == expected)
    }

    @Test(arguments: [("off", "no-stub"), ("warning", "unknown-operation")])
    func noSeverityHidesIt(severity: String, expected: String) async {
        let it = OneOperation(responses: "{}", rules: ["unknown-operation": severity])
        #expect(
            rules(in: await failures(of: it.contract) { await $0.send(get("https://one.example/x")) }) == [expected])
    }

    @Test func allowingASecretDoesNotHideThatItWasNotPassedThrough() async {
        let server = LoopbackServer()
        let found = await failures { stubs in
            stubs.passThrough(host: server.url)
            stubs.forbidPlaintext("abcd1234")
            stubs.allow(.forbiddenPlaintext)
            await stubs.send(get(server.url + "/abcd1234"))
        }
        #expect(rules(in: found) == ["no-stub"] && server.requests == [])
    }

    private static let theNearestStubGivesItsReasonCases: [(Stub, URLRequest, String)] = [
        (order.ok.matching(["X-Page": 2]), get("/orders/7"), #", but the request has no parameter "X-Page""#),
        (order.ok.matching { _ in false }, get("/orders/7"), ", but its `matching` closure returned false"),
        (order.ok, post("{}", to: "/orders/7"), ", which answers GET /orders/{id}, not POST"),
        (order.ok, post(#"{"item": "tea"}"#), ", which answers GET /orders/{id}"),
        (order.ok, get("https://qa.example/v1/orders/7"), ", which answers GET /orders/{id} on another host"),
    ]

    @Test(arguments: theNearestStubGivesItsReasonCases)
    func theNearestStubGivesItsReason(stub: Stub, request: URLRequest, reason: String) async {
        let found = await failures { stubs in
            stubs.add(stub)
            await stubs.send(request)
        }
        #expect(found.flatMap { $0.components(separatedBy: "\n  ") }.contains("nearest stub: \(stub)\(reason)"))
    }

    @Test func aRemovedStubIsNamed() async {
        let found = await failures { stubs in
            stubs.add(order.ok)
            stubs.removeAll()
            await stubs.send(get("/orders/7"))
        }
        #expect(found.map { $0.hasSuffix("nearest stub: getOrder.ok (200), but it was removed") } == [true])
    }

    @Test(arguments: [
        ("https://eu.one.example/v2/it?q=a%20b&n=1", "https://eu.one.example/v2/it?q=a%20b&n=1"),
        ("https://eu.one.example/v2/it?phrase=hush&appid=hush2", "https://eu.one.example/v2/it?phrase=***&appid=***"),
        ("https://eu.one.example/v2/its?phrase=hush&n=1", "https://eu.one.example/v2/its?phrase=***&n=1"),
        ("https://eu.one.example/v2/doors/hush?n=1", "https://eu.one.example/v2/doors/***?n=1"),
        ("https://ada:hush@else.example/?appid=hush2&n=1", "https://ada:***@else.example/?appid=***&n=1"),
        ("https://else.example/?n=own%20words", "https://else.example/?n=***"),
    ])
    func theURLIsGivenAsSentAndMasked(url: String, shown: String) async {
        let found = await failures(of: limited) { stubs in
            stubs.forbidPlaintext("own words")
            _ = try? stubs.respond(to: get(url))
        }
        #expect(found.joined().contains("\n  sent: GET \(shown)\n") && !found.joined().contains("hush"), "\(found)")
    }

    @Test(
        arguments: [
            (limited, get("https://us.one.example/v2/doors/1"), "GET /doors/{door}"),
            (limited, post("{}", to: "https://uploads.example/it"), "POST /it"),
            (limited.at("https://qa.example/api"), get("https://qa.example/api/doors/1"), "GET /doors/{door}"),
        ] as [(APIContract, URLRequest, String)])
    func anOperationThatIsLeftOutNeverPassesUnreported(contract: APIContract, request: URLRequest, title: String) async
    {
        func found(_ prepare: (Stubs) -> Void) async -> [String] {
            await failures(of: contract) { stubs in
                prepare(stubs)
                await stubs.send(request)
            }
        }
        let advice =
            "this operation is left out of the generated stubs by `operations`; "
            + "add \"\(title)\" to that list, and run `stubwright generate`"
        let unanswered = await found { $0.allow(.unknownOperation) }
        #expect(rules(in: unanswered) == ["no-stub"] && unanswered[0].hasSuffix(advice))
        let unchecked = ["\(title): this request was not checked (left-out-operation)\n  \(advice)"]
        #expect(await found { $0.answer(host: request.url!.host!) } == unchecked)
        #expect(contract.violations(in: request, body: Data()) == unchecked)
        #expect(await found { $0.add(.unchecked(matching: { _ in true })) } == [])
    }
}

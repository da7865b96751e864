import StubwrightTesting

private let order = ShopAPI.getOrder

/// The warnings of a test that sends one request, for order 7.
private func warnings(_ prepare: (Stubs) -> Void) -> [String] {
    let stubs = Stubs(unreported: ShopAPI.contract)
    prepare(stubs)
    _ = try? stubs.respond(to: get("/orders/7"))
    let reports = stubs.verified()
    #expect(reports.allSatisfy { $0.isWarning })
    return reports.map(\.message)
}

@Suite struct UnusedStubTests {
    private static let aStubThatNoRequestUsedWarnsCases: [(Setup, String?)] = [
        (Setup { $0.add(order.ok) }, nil), (Setup { $0.hold(order.ok).release() }, nil),
        (
            Setup { $0.add(order.ok, ShopAPI.placeOrder.noContent) },
            "placeOrder.noContent (204) (unused-stub)\n  no request went to POST /orders"
        ),
        (
            Setup { $0.add(order.notFound, order.ok) },
            "getOrder.notFound (404) (unused-stub)\n  1 request went to GET /orders/{id}, and getOrder.ok (200) answered it"
        ),
        (
            Setup { $0.add(sequence: [order.ok, order.ok]) },
            "getOrder.ok (200), stub 2 of 2 in its sequence (unused-stub)\n  1 request went to GET /orders/{id}, and getOrder.ok (200) answered it"
        ),
        (
            Setup {
                _ = $0.hold(order.notFound)
                $0.removeAll()
                $0.add(order.ok)
            }, "getOrder.notFound (404) (unused-stub)\n  removeAll() removed it first"
        ),
        (
            Setup { $0.add(order.ok, .unchecked(matching: { _ in false })) },
            "unchecked (200) (unused-stub)\n  no request came to it that its closure accepts"
        ),
        (
            Setup {
                $0.add(order.ok)
                $0.answer(host: "cdn.example")
                $0.passThrough(host: "localhost:1")
            }, nil
        ),
    ]

    @Test(arguments: aStubThatNoRequestUsedWarnsCases)
    func aStubThatNoRequestUsedWarns(setup: Setup, expected: String?) {
        #expect(warnings(setup.run) == (expected.map { ["no request used \($0)"] } ?? []))
    }

    private static let enforcingMakesAnErrorOfWhatIsNotAllowedCases: [(Setup, Int)] = [
        (Setup { _ in }, 2), (Setup { $0.allow(.unusedStub) }, 0), (Setup { $0.allow(.unusedStub, for: order) }, 1),
        (Setup { $0.expectViolation(.unusedStub) }, 0),
    ]

    @Test(arguments: enforcingMakesAnErrorOfWhatIsNotAllowedCases)
    func enforcingMakesAnErrorOfWhatIsNotAllowed(setup: Setup, count: Int) async {
        let found = await failures { stubs in
            stubs.add(order.ok, ShopAPI.placeOrder.noContent)
            stubs.enforce(.unusedStub)
            setup.run(stubs)
        }
        #expect(rules(in: found) == Array(repeating: "unused-stub", count: count))
    }

    @Test(
        arguments: [
            ("ID", "id"), ("tag", "tags"), ("X-Pgae", "X-Page"), ("X-Trcae", "X-Trace"), ("identity", "id"),
            ("Authorisation", "Authorization"), ("id", nil), ("x-page", nil), ("x-trace", nil), ("theme", nil),
            ("Authorization", nil), ("Accept", nil),
        ] as [(String, String?)])
    func matchingOnANameThatNothingHasFails(name: String, nearest: String?) async {
        let found = await failures { stubs in
            stubs.add(order.ok, order.notFound.matching([name: 1]))
            _ = try? stubs.respond(to: get("/orders/7", headers: ["X-Trace": "on", "Cookie": "theme=dark"]))
        }
        let expected = nearest.map {
            "the stub getOrder.notFound (404) matches on \"\(name)\", which getOrder does not declare and no request "
                + "carried; the nearest name is \"\($0)\""
        }
        #expect(found == (expected.map { [$0] } ?? []))
    }

    @Test func anotherOperationsParameterIsNoExcuse() async {
        let found = await failures { stubs in
            stubs.add(order.ok, ShopAPI.placeOrder.noContent, ShopAPI.placeOrder.status(500).matching(["id": 7]))
            for request in [get("/orders/7"), post(#"{"item": "tea"}"#)] { _ = try? stubs.respond(to: request) }
        }
        #expect(found.map { $0.hasSuffix("no request carried; a closure can match on the body") } == [true])
    }

    @Test func eachStubWithOneUnknownNameIsJudgedByItsOwnOperation() async {
        let found = await failures { stubs in
            stubs.add(order.ok, ShopAPI.placeOrder.noContent)
            for stub in [order.notFound, ShopAPI.placeOrder.status(500), ShopAPI.placeOrder.status(503)] {
                stubs.add(stub.matching(["theme": "light"]))
            }
            for request in [get("/orders/7", headers: ["Cookie": "theme=dark"]), post(#"{"item": "tea"}"#)] {
                _ = try? stubs.respond(to: request)
            }
        }
        #expect(
            found.map { String($0.prefix { $0 != "," }) } == [
                #"the stub placeOrder.status(500) matches on "theme""#,
                #"the stub placeOrder.status(503) matches on "theme""#,
            ])
    }

    @Test func aCookieThatIsNotDeclaredCanBeMatched() throws {
        try withStubs(ShopAPI.contract) { stubs in
            stubs.add(order.notFound.matching(["theme": "dark"]))
            let answer = try stubs.respond(to: get("/orders/7", headers: ["Cookie": "a=1; theme=dark"]))
            #expect(answer.response.statusCode == 404)
        }
    }
}

import StubwrightTesting

/// `withKnownIssue` fails unless the issue is recorded, and for this test. XCTest's side, and the output of a real
/// run, are read by Tests/Tools/check_outside_package.py.
@Suite struct ReportingTests {
    func isIssue(_ rule: String, at line: Int) -> KnownIssueMatcher {
        { $0.sourceLocation?.line == line && rules(in: $0.comments.map(\.rawValue)) == [rule] }
    }

    @Test func aViolationFailsAtTheScopesLine() async {
        let matcher = isIssue("type", at: #line + 2)
        await withKnownIssue {
            await withStubs(ShopAPI.contract) { stubs in
                stubs.add(ShopAPI.getOrder.ok)
                _ = await Task.detached { await stubs.send(get("/orders/x")) }.value
            }
        } matching: {
            matcher($0)
        }
    }

    @Test func aBodyThatThrowsStillReports() {
        let matcher = isIssue("no-stub", at: #line + 2)
        withKnownIssue {
            _ = try? withStubs(ShopAPI.contract) { try $0.respond(to: get("/orders/7")) }
        } matching: {
            matcher($0)
        }
    }

    @Test func anAsyncBodyThatThrowsStillReports() async {
        let matcher = isIssue("no-stub", at: #line + 2)
        await withKnownIssue {
            _ = try? await withStubs(ShopAPI.contract) { try await $0.session.data(for: get("/orders/7")) }
        } matching: {
            matcher($0)
        }
    }

    @Test func aBadResponseFailsWhereItWasAddedThoughTheTestFinishesEarly() {
        let matcher = isIssue("required", at: #line + 3)
        withKnownIssue {
            withStubs(ShopAPI.contract) { stubs in
                stubs.add(ShopAPI.getOrder.ok.removing("/id"))
                _ = stubs.finish()
            }
        } matching: {
            matcher($0)
        }
    }

    @Test func anEnforcedUnusedStubFailsWhereItWasAdded() {
        let matcher = isIssue("unused-stub", at: #line + 3)
        withKnownIssue {
            withStubs(ShopAPI.contract) { stubs in
                stubs.add(ShopAPI.getOrder.ok)
                stubs.enforce(.unusedStub)
            }
        } matching: {
            matcher($0)
        }
    }

    @Test func thereAreNoCurrentStubsOutsideAScope() {
        let line = #line + 2
        withKnownIssue {
            _ = Stubs.current()
        } matching: {
            $0.sourceLocation?.line == line && "\($0.comments)".contains("there are no current stubs")
        }
        withStubs(ShopAPI.contract) { #expect(Stubs.current() === $0) }
    }

    @Test func aSynchronousBodyNeedsNoAwaitInAnAsyncTest() async {
        let count = withStubs(ShopAPI.contract) { $0.requests.count }
        #expect(count == 0)
    }

    @MainActor @Test func theBodyStaysOnItsActor() async {
        var outcomes: [Stub.Outcome] = []
        await withStubs(ShopAPI.contract) { stubs in
            MainActor.assertIsolated()
            stubs.add(ShopAPI.getOrder.ok)
            outcomes.append(await stubs.send(get("/orders/7")))
        }
        #expect(outcomes == [.status(200)])
    }

    @Test func xcTestIsNotTakenToBeRunning() async {
        #expect(await Task.detached { XCTestRun.isInProgress }.value == false)
    }

    // Scoping traits came with Swift 6.1.
    #if compiler(>=6.1)
        @Suite(.stubs(ShopAPI.contract)) struct WithTheTrait {
            static let other = OneOperation(responses: #"{"202": {}}"#)

            init() { Stubs.current().add(ShopAPI.getOrder.ok) }

            @Test(arguments: 0..<5) func eachCaseHasItsOwnStubs(_: Int) async {
                #expect(await Stubs.current().send(get("/orders/7")) == .status(200))
                #expect(Stubs.current().requests.count == 1)
            }

            @Test(.stubs(other.contract)) func aTestAddsToItsSuitesContracts() async {
                Stubs.current().add(Self.other.status(202))
                #expect(await Stubs.current().send(get("https://one.example/it")) == .status(202))
                #expect(await Stubs.current().send(get("/orders/7")) == .status(200))
            }
        }
    #endif
}

import StubwrightDocument
import StubwrightLoopback
import StubwrightTesting

/// Ways in which a test could pass with nothing checked.
@Suite struct LostFailureTests {
    let late =
        "a GET request to api.shop.example came after these stubs had finished, so it was not checked; wait for it in the test"

    @Test(arguments: [true, false]) func aRequestAfterAnEarlyFinishFails(throughSession: Bool) async {
        let found = await failures { stubs in
            stubs.add(ShopAPI.getOrder.ok)
            stubs.allow(.unusedStub)
            #expect(await stubs.verifiedWhenSettled().isEmpty)
            if throughSession {
                #expect(await stubs.send(get("/orders/7?token=hush")) == .refused)
            } else {
                #expect(throws: URLError.self) { try stubs.respond(to: get("/orders/7?token=hush")) }
            }
        }
        #expect(found == [late])
    }

    @Test func aRequestThatIsBeingMatchedAtTheEndIsNotHeldForEver() {
        let stubs = Stubs(unreported: ShopAPI.contract)
        _ = stubs.hold(ShopAPI.getOrder.ok.matching { _ in stubs.finish().isEmpty })
        var ending: URLError?
        stubs.respond(to: get("/orders/7")) { _, _, error in ending = error as? URLError }
        #expect(ending?.code == .unsupportedURL)
        #expect(stubs.finish() == [late])
    }

    @Test(arguments: [true, false]) func aBodyThatCannotBeReadFailsUnlessAllowed(isAllowed: Bool) async {
        let found = await failures { stubs in
            stubs.add(ShopAPI.placeOrder.noContent)
            if isAllowed { stubs.allow(.uncheckedBody) }
            var request = post(nil)
            request.httpBodyStream = InputStream(
                url: FileManager.default.temporaryDirectory.appendingPathComponent(UUID().uuidString))
            _ = try? stubs.respond(to: request)
        }
        #expect(rules(in: found) == (isAllowed ? [] : ["unchecked-body"]))
    }

    @Test(arguments: ["/images", "/?open=1"]) func aPathDoesNotOpenItsWholeHost(path: String) async {
        let server = LoopbackServer()
        let found = await failures { stubs in
            stubs.passThrough(host: server.url + path)
            stubs.answer(host: server.url + path)
            stubs.allow(.noStub)
            #expect(await stubs.send(get(server.url + "/other")) == .refused)
        }
        let fault = #"a path cannot narrow a host; name "127.0.0.1" alone, to mean all of it"#
        #expect(found == [fault, fault])
        #expect(server.requests == [])
    }

    @Test(arguments: [0, 1]) func aSecretWithNothingToSearchWarns(requests: Int) throws {
        let stubs = Stubs(unreported: ShopAPI.contract)
        stubs.add(ShopAPI.getOrder.ok)
        stubs.forbidPlaintext("abcd1234")
        stubs.allow(.unusedStub)
        for _ in 0..<requests { _ = try stubs.respond(to: get("/orders/7")) }
        #expect(stubs.verified().map(\.isWarning) == (requests == 0 ? [true] : []))
    }

    /// Swift Testing reflects each value in a failed expectation, and Xcode shows what it finds.
    @Test func reflectingTheStubsShowsNoSecret() throws {
        try withStubs(ShopAPI.contract) { stubs in
            stubs.add(ShopAPI.getOrder.ok)
            stubs.forbidPlaintext("abcd1234")
            _ = try stubs.respond(to: get("/orders/7"))
            var text = ""
            dump(stubs, to: &text)
            #expect(text.contains(substring: "Stubs") && !text.contains(substring: "abcd1234"))
        }
    }
}

import StubwrightLoopback
import StubwrightTesting

/// A large saved response, and no test on the network.
@Suite struct CoinTests {
    @Test func findsBitcoinBySymbol() async throws {
        try await withStubs(CoinsAPI.contract) { stubs in
            stubs.add(CoinsAPI.coinList.ok)
            let coins = try await CoinClient(session: stubs.session).coins()
            #expect(coins["BTC"]?.name == "Bitcoin")
        }
    }

    @Test func worksWithTheSharedSession() async throws {
        try await withStubs(CoinsAPI.contract, sharedSession: true) { stubs in
            stubs.add(CoinsAPI.coinList.empty)
            let coins = try await CoinClient().coins()
            #expect(coins.isEmpty)
        }
    }

    @Test func aRequestWithoutAStubFails() async {
        await withStubs(CoinsAPI.contract) { stubs in
            // Without this line, the test fails and lists the nearest stubs.
            stubs.expectViolation(.noStub)
            await #expect(throws: URLError.self) { try await CoinClient(session: stubs.session).coins() }
        }
    }

    @Test func aHostCanBeLetThroughByName() async throws {
        let mirror = LoopbackServer()
        try await withStubs(CoinsAPI.contract) { stubs in
            stubs.passThrough(host: "127.0.0.1")
            let (image, _) = try await stubs.session.data(from: URL(string: mirror.url + "/media/btc.png")!)
            #expect(image == Data("live".utf8))
        }
        #expect(mirror.requests == ["GET /media/btc.png HTTP/1.1"])
    }

    @Test func aLaterStubWinsAndNothingCarriesOver() async throws {
        try await withStubs(CoinsAPI.contract) { stubs in
            stubs.add(CoinsAPI.coinList.ok)
            stubs.add(CoinsAPI.coinList.empty)
            stubs.allow(.unusedStub)
            let coins = try await CoinClient(session: stubs.session).coins()
            #expect(coins.isEmpty)
        }
        await withStubs(CoinsAPI.contract) { stubs in
            #expect(stubs.requests.isEmpty)
            stubs.expectViolation(.noStub)
            _ = try? await CoinClient(session: stubs.session).coins()
        }
    }

    @Test func aPlainTextErrorArrivesWithItsStatus() async {
        await withStubs(CoinsAPI.contract) { stubs in
            stubs.add(CoinsAPI.coinList.internalServerError)
            await #expect(throws: CoinClient.ServerError(status: 500, text: "Internal Server Error\n")) {
                try await CoinClient(session: stubs.session).coins()
            }
        }
    }
}

import StubwrightTesting
import XCTest

/// The manual's snippets that no example app has word for word.
@Suite struct ManualSnippetTests {
    struct RewardParser {
        func parse(_ body: Data) throws -> Winnings {
            let decoder = JSONDecoder()
            decoder.keyDecodingStrategy = .convertFromSnakeCase
            return try decoder.decode(Winnings.self, from: body)
        }
    }

    @Test func decodesWhateverTheAPIMaySend() {
        expectDecodes(CoinList.self, from: CoinsAPI.coinList, status: 200)
    }

    @Test func aParserTakesWhateverTheAPIMaySend() {
        expectDecodes(from: RewardsAPI.fetchRewards, status: 200) { try RewardParser().parse($0) }
    }

    @Test func readsARequest() throws {
        try withStubs(RegistrationAPI.contract) { stubs in
            stubs.add(RegistrationAPI.registerUser.ok)
            stubs.allow(.notEncrypted)
            var sent = URLRequest(url: try #require(URL(string: "https://api.registration.example/users")))
            sent.httpMethod = "POST"
            sent.allHTTPHeaderFields = ["Accept": "application/json", "Content-Type": "application/json"]
            sent.httpBody = Data(#"{"password": "sealed", "username": "new-user"}"#.utf8)
            _ = try stubs.respond(to: sent)

            let request = try #require(stubs.requests(to: RegistrationAPI.registerUser).first)
            #expect(request.header("Accept") == "application/json")
            #expect(request.json == #"{"username": "new-user", "password": "sealed"}"#)
        }
    }

    @Test @MainActor func holdsAResponse() async {
        await withStubs(VillainsAPI.contract) { stubs in
            let model = TeamViewModel(session: stubs.session)
            let (loads, loaded) = AsyncStream.makeStream(of: Void.self)

            let response = stubs.hold(VillainsAPI.fetchTeam.ok)
            model.load { loaded.finish() }
            await response.waitForRequest()
            #expect(model.state == .loading)
            response.release()

            for await _ in loads {}
            #expect(model.state != .loading)
        }
    }
}

final class MigratedSnippetTests: XCTestCase {
    func testTheSharedSessionIsStubbed() async throws {
        let stubs = makeStubs(CoinsAPI.contract, sharedSession: true)
        stubs.add(CoinsAPI.coinList.ok)
        let coins = try await CoinClient().coins()
        XCTAssertEqual(coins["BTC"]?.name, "Bitcoin")
    }
}

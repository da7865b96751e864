import StubwrightStubs
import StubwrightXCTest
import Testing

/// The example's contract, with the example's models.
@Suite struct CoinUsageTests {
    struct Coin: Decodable {
        let name: String
        let symbol: String
        let imagePath: String?

        enum CodingKeys: String, CodingKey {
            case name = "CoinName"
            case symbol = "Symbol"
            case imagePath = "ImageUrl"
        }
    }

    struct CoinList: Decodable {
        let coins: [String: Coin]

        enum CodingKeys: String, CodingKey {
            case coins = "Data"
        }
    }

    let path = "/data/all/coinlist"
    let app: App
    let retypedMessage: KeyValuePairs = ["Message:\n          type: string": "Message:\n          type: integer"]

    init() throws {
        let file = URL(fileURLWithPath: #filePath).deletingLastPathComponent()
            .appendingPathComponent("../../contracts/coins.yaml")
        app = try App(String(contentsOf: file, encoding: .utf8).replacingOccurrences(of: "api.coins.", with: "api."))
        #expect(try app.sends(path, to: app.endpoint("GET", path)) == [])
    }

    @Test func onlyWhatTheModelNeedsBreaksIt() throws {
        #expect(app.decodes(CoinList.self, path: path) == [])
        #expect(try app.rules(after: ["[CoinName, Symbol]": "[Symbol]"]) == breaksResponse)
        #expect(try app.rules(after: [", Data]": "]"]) == breaksResponse)
        #expect(try app.rules(after: ["minLength: 1": "nullable: true"]) == breaksResponse)
        #expect(try app.rules(after: retypedMessage) == [])
        #expect(try app.rules(after: ["[Success]": "[Success, Error]", "[Response, Message, ": "["]) == [])
        #expect(
            try app.rules(after: [
                "{2,8}": "{1,12}", "format: uri-reference": "format: uri-reference\n          nullable: true",
            ]) == [])
        #expect(try app.rules(after: ["        ImageUrl:": "        Picture:"]) == ["removed-property"])
        #expect(try app.rules(after: ["/data/all/coinlist:": "/coins:"]) == ["removed-operation"])
    }

    @Test func aResponseWithNoModelStaysWhole() throws {
        #expect(try app.rules(after: retypedMessage) == breaksResponse)
        app.decodes(CoinList.self, path: path)
        #expect(
            try app.rules(after: ["schema:\n                type: string": "schema:\n                type: object"])
                != [])
    }

    @Test func aParserKeepsItWholeBesideAModel() throws {
        app.decodes(CoinList.self, path: path)
        let trial = DecodingTrial(operation: app.endpoint("GET", path)._operation)
        #expect(app.recording { trial.failures { try JSONSerialization.jsonObject(with: $0) } } == [])
        #expect(try app.rules(after: retypedMessage) == breaksResponse)
    }
}

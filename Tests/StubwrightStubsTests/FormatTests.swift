import StubwrightContract
import StubwrightDocument
import StubwrightTesting

@Suite struct FormatTests {
    @Test func aStubHasItsFixturesExactBytes() {
        #expect(ShopAPI.getOrder.ok.body == Data("{\"id\": 7, \"note\": \"café\"}\n".utf8))
        #expect(ShopAPI.getOrder.ok.headers == ["Content-Type": "application/json", "ETag": "7"])
        #expect(Array(ShopAPI.getOrder.picture.body) == [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A, 0, 0xFF])
        #expect(ShopAPI.placeOrder.noContent.body.isEmpty && ShopAPI.placeOrder.noContent.headers.isEmpty)
    }

    @Test func failuresCoverEachDeclaredErrorAndTheTransport() {
        #expect(
            ShopAPI.getOrder.failures.map(\.description) == [
                "getOrder.status(401)", "getOrder.notFound (404)", "getOrder.status(500)", "getOrder (timed out)",
                "getOrder (no connection)", "getOrder (connection lost)",
            ])
        #expect(
            ShopAPI.placeOrder.failures.map(\.outcome) == [
                .status(500), .transport(.timedOut), .transport(.notConnectedToInternet),
                .transport(.networkConnectionLost),
            ])
    }

    @Test(arguments: [
        (404, "{}", "application/problem+json"), (503, "{}", "application/json"), (503, "x", "text/plain"),
    ])
    func aBodyMadeInTheTestGetsAMediaType(status: Int, body: String, expected: String) {
        #expect(ShopAPI.getOrder.status(status, body: body).headers == ["Content-Type": expected])
    }

    @Test func placesLeadBackToTheOriginalFiles() throws {
        let embedded = ShopAPI.contract.embedded
        let (contract, operation) = try ShopAPI.getOrder._operation.resolved()
        let reference = try #require(contract.body(.response(.exact(200)), of: operation)?.contents.first?.schema)
        let order = try contract.resolve(reference)
        #expect(embedded.origin(of: operation.location) == "contracts/shop.yaml#/paths/~1orders~1{id}/get")
        #expect(embedded.origin(of: try #require(order["required"]).location) == "contracts/parts/order.yaml:2")
        let null = try #require(order.node(at: "/properties/note/type/1"))
        #expect(embedded.origin(of: null.location) == "fixes.yaml:9")
    }

    @Test func aTableOfLinesSurvivesItsText() throws {
        let document = try Document.parse(json: "{\"a\":\n[1,\(String(repeating: "\n", count: 12))2]}", path: "a.json")
        let overlay = try Document.parse(json: "\n3", path: "b.json")
        #expect(LineTable(of: document).text == "0010(12)")
        let table = LineTable([document.node(at: 4), overlay.root, document.root].map(\.location), path: "a.json")
        #expect(table.places(path: "a.json").map { "\($0.path):\($0.line)" } == ["a.json:14", "b.json:2", "a.json:1"])
    }

    @Test func aLaterFormatIsRefused() {
        func failures(format: Int) -> [String] {
            let file = Generated.File(path: "a", json: #"{"openapi": "3.1.0", "paths": {}}"#)
            return Stubs(unreported: Generated.contract(format: format, name: "next", files: [file])).finish()
        }
        #expect(failures(format: 1) == [])
        #expect(
            failures(format: 2) == [
                "the stubs for next are in format 2, and this library reads up to 1; update the Stubwright package "
                    + "(invalid-contract)"
            ])
    }
}

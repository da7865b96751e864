import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import Testing

struct ResponseTests {
    @Test func aClientGetsTheBodyAndItsLength() {
        let response = CannedResponse(.status(200), mediaType: "text/plain", body: Array("abc".utf8), origin: .test)
        let headers: HTTPHeaders = ["Content-Type": "text/plain", "Content-Length": "3"]
        #expect(
            response.message(answering: "GET")
                == HTTPResponse(status: 200, headers: headers, body: HTTPBody(text: "abc")))
        #expect(response.message(answering: "HEAD") == HTTPResponse(status: 200, headers: headers))
    }

    @Test func aGivenHeaderReplacesTheMediaType() {
        let response = CannedResponse(
            .status(200), mediaType: "text/plain", headers: ["content-type": "text/html"], origin: .test)
        #expect(response.headers == ["content-type": "text/html"])
    }

    @Test func aCatalogueHasTheFixturesAndThenEachDeclaredResponse() throws {
        let contract: Contract = try Shop().contract
        let operation: APIOperation = try contract.operation(named: "GET /orders/{id}")
        let fixture = ResponseFixture(
            source: Source(path: "404.json", text: "1"), operation: operation, key: .exact(404))
        var maker = ResponseMaker(contract: contract)
        let catalog = ResponseCatalog(of: operation, fixtures: [fixture], using: &maker) { _ in false }
        #expect(catalog.entries.map(\.status) == [404, 200, 204, 400])
        #expect(catalog.entries.map(\.response.origin) == [.fixture(path: "404.json"), .example, .noBody, .sample])
    }
}

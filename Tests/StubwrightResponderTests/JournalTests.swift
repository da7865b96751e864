import StubwrightDocument
import StubwrightResponder
import StubwrightSchema
import Testing

struct JournalTests {
    private let shop: Shop

    init() throws { shop = try Shop() }

    @Test func everyRequestIsRecordedInOrder() {
        let responder = shop.responder(shop.entry(200))
        let urls: [String] = ["https://shop.example/orders/7", "https://shop.example/orders", "https://cdn.example/"]
        for url in urls { responder.get(url) }
        #expect(responder.journal.map(\.request.original) == urls)
        #expect(responder.journal.map(\.entry?.status) == [nil, 200, nil])
        #expect(responder.journal.map { $0.isFor(shop.operation("/orders/{id}")) } == [true, false, false])
    }

    @Test func aClosedResponderNeitherAnswersNorRecords() {
        let responder = shop.responder(shop.entry(200))
        responder.close()
        #expect(responder.status(of: "/orders") == nil)
        #expect(responder.journal.isEmpty)
    }

    @Test func newOptionsHoldForEarlierRequests() throws {
        let responder = shop.responder()
        let record = try #require(responder.get("/orders/7"))
        #expect(responder.findings(for: record).map(\.rule) == [.format])
        responder.setOptions([ValidationOptions(assertsFormats: false)])
        #expect(responder.findings(for: record).isEmpty)
    }

    @Test func onlyAnUncheckedEntryTakesARequestOutOfTheContract() {
        let host = Entry(status: 200, target: .host(HostName("shop.example")))
        let unchecked = Entry(status: 200, target: .unchecked { $0.hasSuffix("/8") })
        let responder = shop.responder(host, unchecked)
        for path in ["/orders/7", "/orders/8"] { responder.get(path) }
        #expect(responder.journal.map { responder.findings(for: $0).count } == [1, 0])
    }
}

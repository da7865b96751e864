import StubwrightResponder
import Testing

struct TableTests {
    private let shop: Shop

    init() throws { shop = try Shop() }

    @Test func theEntryAddedLastAnswers() {
        let responder = shop.responder(shop.entry(200), shop.entry(500), shop.entry(404, for: "/orders/{id}"))
        #expect(responder.status(of: "/orders") == 500)
        #expect(responder.status(of: "/orders/7") == 404)
    }

    @Test func aOnceOnlyEntryGivesWayToTheOneBefore() {
        var once: Entry = shop.entry(503)
        once.isOnceOnly = true
        let responder = shop.responder(shop.entry(200), once)
        #expect((1...3).map { _ in responder.status(of: "/orders") } == [503, 200, 200])
    }

    @Test func entriesForAHostAndForAnOperationAnswerInOneOrder() {
        var entries: [Entry] = [
            shop.entry(201), Entry(status: 202, target: .host(HostName("shop.example"))), shop.entry(203),
            Entry(status: 204, target: .unchecked { _ in true }),
        ]
        for index in entries.indices { entries[index].isOnceOnly = true }
        let responder = shop.responder()
        responder.add(entries)
        #expect((1...4).map { _ in responder.status(of: "/orders") } == [204, 203, 202, 201])
        guard case .missed(let miss)? = responder.get("/orders")?.fate else {
            Issue.record("the request was no miss")
            return
        }
        #expect(miss.declined.map(\.entry.status) == [204, 203, 202, 201])
        #expect(miss.declined.allSatisfy { $0.reason == "it answers once and has done so" })
    }

    @Test func anEntryThatObjectsIsNotUsedUp() {
        var narrow: Entry = shop.entry(201)
        narrow.wanted = "page=2"
        narrow.isOnceOnly = true
        let responder = shop.responder(shop.entry(200), narrow)
        #expect(responder.status(of: "/orders?page=1") == 200)
        #expect(responder.status(of: "/orders?page=2") == 201)
    }

    @Test func removedEntriesStopAnsweringAndAreStillListed() {
        let responder = shop.responder(shop.entry(200))
        responder.removeAll()
        #expect(responder.status(of: "/orders") == nil)
        #expect(responder.entries.map(\.status) == [200])
    }

    @Test func anotherContractsOperationDoesNotMatch() throws {
        let other = try Shop()
        #expect(shop.responder(other.entry(200)).status(of: "/orders") == nil)
    }

    @Test func aMissGivesTheReasonsAndThenTheNearestTargets() {
        var narrow: Entry = shop.entry(201)
        narrow.wanted = "page=2"
        let host = Entry(status: 204, target: .host(HostName("cdn.example")))
        let responder = shop.responder(shop.entry(404, for: "/orders/{id}"), narrow, host)
        guard case .missed(let miss)? = responder.get("/orders")?.fate else {
            Issue.record("the request was no miss")
            return
        }
        #expect(miss.declined.map(\.reason) == ["it wants page=2"])
        #expect(miss.others.map(\.status) == [404, 204])
    }

    @Test func onlyWhatNoEntryAnswersPassesThrough() {
        let responder = shop.responder(shop.entry(200))
        responder.passThrough(HostName("shop.example"))
        let passed: [Bool] = ["/orders", "/orders/7", "https://cdn.example/"].map {
            if case .passedThrough? = responder.get($0)?.fate { true } else { false }
        }
        #expect(passed == [false, true, false])
    }

    @Test(arguments: [
        ("CDN.example", "https://cdn.example./a.png", true),
        ("cdn.example", "http://cdn.example:8080/", true),
        ("cdn.example", "https://notcdn.example/", false),
        ("https://cdn.example/", "http://cdn.example/", true),
        ("cdn.example:8080", "http://cdn.example/", false),
        ("cdn.example:80", "http://cdn.example/", true),
        ("cdn.example:80", "https://cdn.example/", false),
        ("https://cdn.example:443", "https://cdn.example:8443/", false),
        ("[::1]:8080", "http://[::1]:8080/", true),
    ])
    func aHostIsNarrowedOnlyByItsPort(name: String, url: String, isAnswered: Bool) {
        let responder = shop.responder(Entry(status: 204, target: .host(HostName(name))))
        #expect(responder.status(of: url) == (isAnswered ? 204 : nil))
    }

    @Test(arguments: ["cdn.example/images", "https://cdn.example?size=2"])
    func aPathCannotNarrowAHost(name: String) {
        #expect(HostName(name).fault == #"a path cannot narrow a host; name "cdn.example" alone, to mean all of it"#)
    }
}

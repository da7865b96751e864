import StubwrightHTTP
import StubwrightResponder
import Testing

private func response(_ text: String, type: String = "text/event-stream") -> HTTPResponse {
    HTTPResponse(status: 200, headers: ["Content-Type": type], body: HTTPBody(text: text))
}

private func plan(_ response: HTTPResponse, _ chunking: Chunking = .byItem, cut: Int? = nil) -> Delivery.Plan? {
    var delivery = CannedResponse(.status(200), origin: .test).delivery
    (delivery.chunking, delivery.cut) = (chunking, cut)
    return delivery.plan(for: response)
}

/// The body with a bar between its chunks.
private func picture(_ plan: Delivery.Plan?) -> String? {
    plan.map { String(decoding: Array($0.chunks.map(\.bytes).joined(separator: [0x7C])), as: UTF8.self) }
}

struct DeliveryTests {
    static let divisions: [(Chunking, String)] = [
        (.byItem, "data: 123456\r\n\r\n|: hi\ndata: b\n\n|data: c\n\n"),
        (.size(16), "data: 123456\r\n\r\n|: hi\ndata: b\n\nda|ta: c\n\n"),
        (.size(.max), "data: 123456\r\n\r\n: hi\ndata: b\n\ndata: c\n\n"),
        (.insideLines, "d|ata:| |123456\r\n\r\n:| |hi\nd|ata|:| b\n\nd|ata|:| c\n\n"),
        (.aroundLineEnds, "data: 123456|\r|\n|\r|\n|: hi|\n|data: b|\n|\n|data: c|\n|\n"),
        (.acrossItems, "data: 123456\r\n\r\n: hi\nda|ta: b\n\ndata: c\n\n"),
    ]

    @Test(arguments: divisions)
    func eachChunkingDividesWhereItSays(chunking: Chunking, expected: String) {
        let stream = response("data: 123456\r\n\r\n: hi\ndata: b\n\ndata: c\n\n")
        #expect(picture(plan(stream, chunking))?.utf8.elementsEqual(expected.utf8) == true)
    }

    @Test func everyByteOfACharacterGoesApart() {
        #expect(plan(response("aé☕b"), .insideCharacters)?.chunks.map(\.bytes.count) == [2, 2, 1, 2])
    }

    @Test func onlyAStreamIsDividedUnasked() {
        #expect(plan(response("1\n2\n", type: "application/json")) == nil)
        #expect(picture(plan(response("1\n2\n", type: "Application/X-NDJSON; charset=utf-8"))) == "1\n|2\n")
        #expect(plan(response(""))?.chunks.count == 0)
    }

    @Test(arguments: [(0, ""), (1, "1"), (2, "1\n"), (3, "1\n|2"), (99, "1\n|2\n")])
    func aCutLeavesSoManyBytes(count: Int, expected: String) {
        #expect(picture(plan(response("1\n2\n", type: "application/jsonl"), cut: count)) == expected)
    }

    @Test func aStepCompletesAnItemOrElseAChunk() {
        let lines = response("123\n4\n5\n67\n", type: "application/jsonl")
        #expect(plan(lines)?.steps == [1, 2, 3, 4])
        #expect(plan(lines, .size(1))?.steps == [4, 6, 8, 11])
        #expect(plan(lines, .size(8))?.steps == [1, 2])
        #expect(plan(lines, cut: 5)?.steps == [1, 2])
        #expect(plan(response("abcde", type: "text/plain"), .size(2))?.steps == [1, 2, 3])
    }

    static let brokenOff: [(String, String, String?)] = [
        ("text/event-stream", "data: 1\n\ndata: 2\n", "data: 1\n\n"), ("text/event-stream", ": hi\n\ndata: 1", nil),
        ("application/jsonl", "1\n2\n", "1\n2\n"), ("application/jsonl", "1\n[2", "1\n"),
        ("application/jsonl", "", nil),
    ]

    @Test(arguments: brokenOff)
    func aStreamThatWasBrokenOffKeepsItsWholeItems(type: String, text: String, expected: String?) {
        #expect(response(text, type: type).withWholeItemsOnly == expected.map { response($0, type: type) })
    }
}

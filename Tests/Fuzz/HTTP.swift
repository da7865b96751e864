import StubwrightDocument
import StubwrightHTTP

/// What a client sends gives the same requests however it is split, and nothing in it adds a line to a response.
func fuzzHTTP(_ source: Source) {
    var random = SeededGenerator(state: source.bytes.fingerprint)
    var bytes = Array(source.bytes)
    // The fuzzer's inputs are short, so a final 0xFF stretches one byte until the head is about at its limit.
    let isStretched = bytes.last == 0xFF && bytes.count > 1 && random.next() % 16 == 0
    if isStretched {
        bytes.removeLast()
        let place = Int.random(in: bytes.indices, using: &random)
        let count = RequestParser.headLimit - Int.random(in: 0...bytes.count, using: &random)
        bytes.insert(contentsOf: repeatElement(bytes[place], count: count), at: place)
    }
    let whole = parse(bytes) { bytes.count }
    precondition(whole == parse(bytes) { Int.random(in: 1...(isStretched ? 4000 : 40), using: &random) })
    precondition(isStretched || whole == parse(bytes) { 1 })
    for case .request(let request) in whole.events {
        let message = request.message
        precondition(message.url.utf8.starts(with: "http://\(request.host)/".utf8))
        precondition(message.target.utf8.first == UInt8(ascii: "/"))
        let text = String(decoding: (message.body.bytes ?? []).prefix(200), as: UTF8.self)
        let headers = HTTPHeaders(message.headers.fields + [.init("X-Echo", text), .init(text, "x")])
        let head = request.framing.bytes(of: HTTPResponse(status: 200, headers: headers)).head
        precondition(head.firstOffset(of: Array("\r\n\r\n".utf8)) == head.count - 4)
        precondition(head.filter { $0 == 0x0A }.count <= headers.fields.count + 4)
        let names = HTTPResponse(heads: head, body: .absent)?.headers.fields.map { $0.name.lowercased() } ?? []
        precondition(names.filter { $0 == "content-length" }.count == 1 && !names.contains("transfer-encoding"))
    }
}

private struct Reading: Equatable {
    var events: [RequestParser.Event] = []
    var isInRequest = false
}

private func parse(_ bytes: [UInt8], inPiecesOf size: () -> Int) -> Reading {
    var (parser, reading, start) = (RequestParser(), Reading(), 0)
    while start < bytes.count {
        let end = min(bytes.count, start + size())
        bytes[start..<end].withUnsafeBufferPointer { parser.feed($0) }
        while let event = parser.next() { reading.events.append(event) }
        precondition(parser.backlog <= RequestParser.headLimit)
        start = end
    }
    reading.isInRequest = parser.isInRequest
    return reading
}

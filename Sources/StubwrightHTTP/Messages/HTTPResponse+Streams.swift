import StubwrightDocument

extension HTTPResponse {
    /// Whether the body is a series of items, which a server sends as they come.
    package var isStream: Bool { format == .eventStream || format == .jsonSequence }

    /// The offset just after each item of a stream. Nil for any other body.
    package var itemEnds: [Int]? { format?.itemEnds(in: body.bytes ?? []) }

    /// A stream that was broken off, without the item that was then on its way. Nil if no item is whole.
    package var withWholeItemsOnly: HTTPResponse? {
        let bytes: [UInt8] = body.bytes ?? []
        let end: Int? =
            if format == .eventStream {
                bytes.withUnsafeBufferPointer { EventStream($0).events.last(where: \.isFinished)?.range.upperBound }
            } else {
                bytes.last == 0x0A ? bytes.count : itemEnds?.dropLast().last
            }
        return end.map { HTTPResponse(status: status, headers: headers, body: HTTPBody(bytes[..<$0])) }
    }

    /// An event stream that was broken off, without the event or the line that was then on its way. It may have no event
    /// at all. Nil for any other body.
    package var eventsSoFar: HTTPResponse? {
        guard format == .eventStream else { return nil }
        let bytes: [UInt8] = body.bytes ?? []
        let last: EventStream.Event? = bytes.withUnsafeBufferPointer { EventStream($0).events.last }
        let lineEnd: Int = bytes.lastIndex { $0.isAny(of: "\r\n") }.map { $0 + 1 } ?? 0
        let end: Int = last.flatMap { $0.isFinished ? nil : $0.range.lowerBound } ?? lineEnd
        return HTTPResponse(status: status, headers: headers, body: HTTPBody(bytes[..<end]))
    }

    private var format: BodyFormat? { headers["Content-Type"].map { MediaType($0).format } }
}

import StubwrightHTTP

/// How a body travels to a client.
package struct Delivery: Equatable, Sendable {
    /// A body on its way.
    package struct Plan: Sendable {
        package let chunks: [CannedResponse.Chunk]
        /// How many chunks have gone after each step of a held response. A step completes an item of a stream, and is
        /// one chunk of any other body.
        package let steps: [Int]
    }

    package var chunking: Chunking = .byItem
    /// After how many bytes the connection breaks. Nil if it does not.
    package var cut: Int?

    /// Nil for a response that goes in one piece.
    package func plan(for response: HTTPResponse) -> Plan? {
        guard self != Delivery() || response.isStream else { return nil }
        let body: [UInt8] = response.body.bytes ?? []
        let itemEnds: [Int]? = response.itemEnds
        var items: ArraySlice<Int> = (itemEnds ?? [])[...]
        var chunks: [CannedResponse.Chunk] = []
        var steps: [Int] = []
        var start: Int = 0
        for end in chunking.ends(in: body, itemEnds: itemEnds).map({ min($0, cut ?? .max) }) where end > start {
            chunks.append(CannedResponse.Chunk(Array(body[start..<end]), after: Self.pause(before: chunks.count)))
            start = end
            guard items.first ?? end <= end else { continue }
            items = items.drop { $0 <= end }
            steps.append(chunks.count)
        }
        return Plan(chunks: chunks, steps: steps.last == chunks.count ? steps : steps + [chunks.count])
    }

    /// A client reads as one the chunks that come together. Later pauses are shorter, so that no body is slow.
    private static func pause(before index: Int) -> Double { index < 20 ? 0.005 : index < 1000 ? 0.001 : 0 }
}

extension CannedResponse {
    /// The awkward ways to divide this body, without those that do nothing to it or repeat another.
    package var awkwardChunkings: [Chunking] {
        let itemEnds: [Int]? = message?.itemEnds
        var seen: Set<[Int]> = [Chunking.whole.ends(in: body, itemEnds: itemEnds)]
        return Chunking.awkward.filter { $0 == .whole || seen.insert($0.ends(in: body, itemEnds: itemEnds)).inserted }
    }
}

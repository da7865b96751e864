import StubwrightDocument
import StubwrightHTTP

/// The way to answer one request, from any thread, now or later. Only the first answer counts.
package struct HTTPReply: Sendable {
    let slot: ReplySlot
    /// The request's place on its connection, from 1.
    let number: Int
    let framing: ResponseFraming

    package func send(_ response: HTTPResponse, after seconds: Double = 0) {
        var framing: ResponseFraming = framing
        // A client that gets an interim status would wait for ever for the final one.
        if response.status < 200 { framing.keepsAlive = false }
        slot.fill(number, with: Answer(response, framing: framing, after: seconds))
    }

    /// As `send`, but a stream goes one item a chunk.
    package func deliver(_ response: HTTPResponse, after seconds: Double = 0) {
        guard let plan = Delivery().plan(for: response), begin(response, after: seconds) else {
            return send(response, after: seconds)
        }
        send(plan.chunks)
        end()
    }

    /// Sends a head whose body follows in chunks, until `end` or `cut`. Where HTTP allows no body, it does nothing
    /// and returns false.
    @discardableResult
    package func begin(_ response: HTTPResponse, after seconds: Double = 0) -> Bool {
        guard framing.allowsBody(in: response) else { return false }
        let head = CannedResponse.Chunk(framing.head(beforeChunksOf: response), after: seconds)
        slot.fill(number, with: Answer(pieces: [head], ending: .more(filler: framing.fillerBeforeChunk)))
        return true
    }

    package func send(_ chunks: [CannedResponse.Chunk]) {
        let pieces: [CannedResponse.Chunk] = chunks.filter { !$0.bytes.isEmpty }.map {
            CannedResponse.Chunk(framing.chunk($0.bytes), after: $0.delay)
        }
        proceed(with: pieces, then: .more(filler: framing.fillerBeforeChunk))
    }

    package func end() {
        proceed(
            with: [CannedResponse.Chunk(framing.chunk([]))], then: framing.forChunks.keepsAlive ? .stayOpen : .close)
    }

    /// Breaks the connection in the middle of a body. The pause lets a client read what it has before it sees that.
    package func cut() { proceed(with: [CannedResponse.Chunk([], after: 0.05)], then: .reset) }

    private func proceed(with pieces: [CannedResponse.Chunk], then ending: Answer.Ending) {
        slot.fill(number, with: Answer(pieces: pieces, ending: ending), isContinuation: true)
    }

    /// Breaks the connection in place of an answer.
    package func drop(after seconds: Double = 0) {
        // When a connection that it has used before breaks in silence, a client sends the request again and tells nobody.
        let sign: [UInt8] = number > 1 && !framing.isForOldClient ? ResponseFraming.interim : []
        slot.fill(number, with: Answer(pieces: [CannedResponse.Chunk(sign, after: seconds)], ending: .reset))
    }

    /// Sends bytes that need not be HTTP, and closes the connection. Tests play a faulty server with it.
    package func send(raw pieces: [CannedResponse.Chunk]) {
        slot.fill(number, with: Answer(pieces: pieces, ending: .close))
    }

    /// Calls `handler` if the client leaves, or the server stops, before the answer has been sent: at once if that has
    /// happened, and otherwise on the server's thread.
    package func onLeave(_ handler: @escaping @Sendable () -> Void) { slot.onLeave(of: number, handler) }
}

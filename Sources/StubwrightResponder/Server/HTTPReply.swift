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

    /// Breaks the connection.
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

import StubwrightDocument
import StubwrightHTTP

/// Bytes for a connection to send, and what it does then.
struct Answer: Sendable {
    enum Ending {
        case stayOpen, close, reset
        /// More of the answer is to come. The filler may be sent before that.
        case more(filler: [UInt8])
    }

    var pieces: [CannedResponse.Chunk]
    var ending: Ending

    var isFinal: Bool {
        if case .more = ending { false } else { true }
    }
}

extension Answer {
    init(_ response: HTTPResponse, framing: ResponseFraming, after seconds: Double = 0) {
        let (head, rest): ([UInt8], [UInt8]) = framing.bytes(of: response)
        let first = CannedResponse.Chunk(head, after: seconds)
        self.init(
            pieces: rest.isEmpty ? [first] : [first, CannedResponse.Chunk(rest)],
            ending: framing.keepsAlive ? .stayOpen : .close)
    }
}

/// Where a connection's present request gets its answer: all of a connection that other threads touch.
final class ReplySlot: Sendable {
    private struct State {
        var number: Int = 0
        var isBegun: Bool = false
        var isComplete: Bool = false
        /// What the connection has not taken yet.
        var answer: Answer?
        /// Whether the connection has looked for the answer, and must now be woken for it.
        var isAwaited: Bool = false
        var isSent: Bool = false
        var onLeave: (@Sendable () -> Void)?
        /// The first request whose answer can no longer be sent.
        var firstLost: Int = .max
    }

    private let state: Locked<State> = Locked(State())
    private let mailbox: Mailbox

    init(waking mailbox: Mailbox) { self.mailbox = mailbox }

    /// Turns to the next request.
    func open(_ framing: ResponseFraming) -> HTTPReply {
        let number: Int = state.withLock { state in
            state = State(number: state.number + 1, firstLost: state.firstLost)
            return state.number
        }
        return HTTPReply(slot: self, number: number, framing: framing)
    }

    func take() -> Answer? {
        state.withLock { state in
            defer { (state.answer, state.isAwaited) = (nil, true) }
            return state.answer
        }
    }

    func markSent() { state.withLock { ($0.isSent, $0.onLeave) = (true, nil) } }

    /// Says that nothing more can be sent.
    func abandon() {
        let handler: (@Sendable () -> Void)? = state.withLock { state in
            state.firstLost = min(state.firstLost, state.isSent ? state.number + 1 : state.number)
            defer { state.onLeave = nil }
            return state.onLeave
        }
        handler?()
    }

    /// Takes the start of an answer if there is none yet, or a continuation of one that is not complete.
    func fill(_ number: Int, with answer: Answer, isContinuation: Bool = false) {
        let mustWake: Bool = state.withLock { state in
            guard state.number == number, number < state.firstLost, state.isBegun == isContinuation, !state.isComplete
            else { return false }
            (state.isBegun, state.isComplete) = (true, answer.isFinal)
            if state.answer == nil {
                state.answer = answer
            } else {
                state.answer?.pieces += answer.pieces
                state.answer?.ending = answer.ending
            }
            return state.isAwaited
        }
        if mustWake { mailbox.post() }
    }

    func onLeave(of number: Int, _ handler: @escaping @Sendable () -> Void) {
        let hasLeft: Bool = state.withLock { state in
            if state.number == number, !state.isSent, number < state.firstLost { state.onLeave = handler }
            return number >= state.firstLost
        }
        if hasLeft { handler() }
    }
}

import StubwrightDocument
import StubwrightHTTP

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// One client's connection: reads a request, waits for its answer, sends that, and only then turns to the next.
/// Only its event loop's thread touches it. Times are that loop's, in seconds.
final class Connection {
    private enum Phase {
        case reading, waiting, sending
        /// All is said, and what the client still sends is thrown away. To close now would reset the connection, and
        /// a client that is still sending would never read why it was refused.
        case lingering
        case closed
    }

    private let socket: Socket
    private let service: HTTPServer.Service
    private let slot: ReplySlot
    private var parser: RequestParser = RequestParser()
    private var phase: Phase = .reading
    private var answer: Answer = Answer(pieces: [], ending: .stayOpen)
    /// The piece of `answer` that is being sent, and how much of it has been.
    private var position: (piece: Int, offset: Int) = (0, 0)
    /// When the piece at `position` may be sent.
    private var due: Double = 0
    /// Whether the next answer's first byte has been sent ahead.
    private var hasProbed: Bool = false
    /// Set once a part of the answer has gone and more is to come: what may still be sent ahead of that.
    private var filler: [UInt8]?
    /// Whether the client will send no more.
    private var hasEnded: Bool = false
    /// Whether answers go nowhere. The requests that have come are still handed over.
    private var isMute: Bool = false
    private var isRefused: Bool = false
    private var mustReset: Bool = false
    /// The last `Host` that was found to be the server's. Nil before the first request.
    private var knownHost: String?
    /// When the connection was made, or last sent an answer.
    private(set) var idleSince: Double
    /// When to call `advance`, even if the socket has no news.
    private(set) var alarm: Double = .infinity

    init(_ socket: Socket, service: HTTPServer.Service, mailbox: Mailbox, now: Double) {
        socket.enable(TCP_NODELAY, level: Int32(IPPROTO_TCP))
        self.socket = socket
        self.service = service
        slot = ReplySlot(waking: mailbox)
        idleSince = now
    }

    var isClosed: Bool { phase == .closed }
    var isWaiting: Bool { phase == .waiting }
    /// Whether the client is owed an answer.
    var isBusy: Bool { phase == .waiting || phase == .sending }

    var watch: pollfd { socket.watch(reading: wantsInput, writing: phase == .sending && alarm == .infinity) }

    /// A client that sends faster than it reads is made to wait.
    private var wantsInput: Bool { !hasEnded && (!isBusy || parser.backlog < RequestParser.headLimit) }

    /// Reads once. False if nothing came.
    @discardableResult
    func receive(into space: UnsafeMutableBufferPointer<UInt8>) -> Bool {
        guard wantsInput, !isClosed else { return false }
        switch socket.receive(into: space) {
        case .bytes(let count):
            if phase != .lingering, !isRefused { parser.feed(UnsafeBytes(rebasing: space[..<count])) }
            return true
        case .wouldBlock: break
        case .ended: hasEnded = true
        case .broken: hangUp()
        }
        return false
    }

    /// Does all that can be done without waiting.
    func advance(now: Double) {
        var canGoOn = true
        while canGoOn {
            switch phase {
            case .reading: canGoOn = readRequest()
            case .waiting: canGoOn = takeAnswer(now: now)
            case .sending: canGoOn = sendAnswer(now: now)
            case .lingering, .closed:
                if hasEnded || isMute || now >= alarm { close() }
                canGoOn = false
            }
        }
    }

    /// For a server that is stopping: closes the connection, unless a request may be on its way.
    func windDown(using space: UnsafeMutableBufferPointer<UInt8>, now: Double) {
        advance(now: now)
        if isBusy { mute() }
        let hasRead: Bool = receive(into: space)
        advance(now: now)
        let isNew: Bool = knownHost == nil && now < idleSince + 0.25
        if phase == .lingering || (!hasRead && !parser.isInRequest && !isNew) { end(now: now) }
    }

    /// Hands over the requests that have been read, and closes the connection.
    func end(now: Double) {
        hangUp()
        advance(now: now)
    }

    private func readRequest() -> Bool {
        switch isRefused ? nil : parser.next() {
        case .request(let request)?:
            guard request.host == knownHost || service.address.answers(to: request.host) else {
                let reason = "the request is for \(request.host.quoted), which is not a name of this server"
                refuse(HTTPRefusal(reason, status: 421))
                break
            }
            knownHost = request.host
            if !isMute { phase = .waiting }
            service.handler(request.message, slot.open(request.framing))
        case .expectsContinue?:
            begin(Answer(pieces: [CannedResponse.Chunk(ResponseFraming.interim)], ending: .stayOpen))
        case .refusal(let refusal)?: refuse(refusal)
        case nil:
            guard hasEnded else { return false }
            if parser.isInRequest, !isRefused { refuse(.unfinished) } else { close() }
        }
        return true
    }

    private func refuse(_ refusal: HTTPRefusal) {
        isRefused = true
        service.onRefusal(refusal)
        begin(Answer(refusal.response, framing: .closing))
    }

    private func takeAnswer(now: Double) -> Bool {
        guard let answer = slot.take() else {
            guard hasEnded else { return false }
            alarm = now + 0.02
            return noticeLeaving()
        }
        begin(answer)
        return true
    }

    /// A client that has left and one that has only finished sending look alike, until they are sent something. So the
    /// `H` that every answer starts with goes ahead, or in its middle a filler, and a client that has left resets the
    /// connection.
    private func noticeLeaving() -> Bool {
        if let filler {
            if !filler.isEmpty, case .bytes = socket.transmit(filler[...]) { self.filler = [] }
        } else if !hasProbed, case .bytes(1) = socket.transmit([UInt8(ascii: "H")]) {
            hasProbed = true
        }
        guard socket.isReset else { return false }
        hangUp()
        return true
    }

    private func begin(_ next: Answer) {
        guard !isMute else { return }
        (answer, phase) = (next, .sending)
        turn(to: 0)
    }

    private func turn(to piece: Int) {
        position = (piece, 0)
        let delay: Double = piece < answer.pieces.count ? answer.pieces[piece].delay : 0
        // The loop's time is that of its last waking, and a handler may have taken long since.
        due = delay > 0 ? Clocks.steady + min(delay, 1e9) : 0
    }

    private func sendAnswer(now: Double) -> Bool {
        while position.piece < answer.pieces.count {
            guard now >= due else {
                alarm = hasEnded ? min(due, now + 0.02) : due
                return hasEnded && position.piece == 0 && noticeLeaving()
            }
            alarm = .infinity
            let bytes: [UInt8] = answer.pieces[position.piece].bytes
            if hasProbed { (position.offset, hasProbed) = (min(1, bytes.count), false) }
            switch position.offset < bytes.count ? socket.transmit(bytes[position.offset...]) : .bytes(0) {
            case .bytes(let count): position.offset += count
            case .wouldBlock: return false
            case .ended, .broken:
                mute()
                return true
            }
            if position.offset == bytes.count { turn(to: position.piece + 1) }
        }
        // A reset throws away what the system has not sent yet.
        if case .reset = answer.ending, socket.hasUnsentBytes, !socket.isReset {
            alarm = now + 0.02
            return false
        }
        finishAnswer(now: now)
        return true
    }

    private func finishAnswer(now: Double) {
        if answer.isFinal { slot.markSent() }
        let ending: Answer.Ending = answer.ending
        (answer, phase, idleSince, alarm) = (Answer(pieces: [], ending: .stayOpen), .reading, now, .infinity)
        filler = nil
        switch ending {
        case .stayOpen: break
        case .more(let next): (filler, phase) = (next, .waiting)
        case .close:
            socket.endOutput()
            (phase, alarm) = (.lingering, now + 30)
        case .reset:
            mustReset = true
            hangUp()
        }
    }

    private func mute() {
        isMute = true
        slot.abandon()
        if isBusy { (phase, alarm) = (.reading, .infinity) }
    }

    private func hangUp() {
        hasEnded = true
        mute()
    }

    private func close() {
        guard !isClosed else { return }
        if mustReset { socket.reset() } else { socket.dispose() }
        phase = .closed
    }
}

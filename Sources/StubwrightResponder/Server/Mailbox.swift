import StubwrightDocument

/// How other threads reach an event loop.
final class Mailbox: Sendable {
    struct Mail {
        var connections: [Socket] = []
        /// Whether the process has run out of descriptors.
        var needsRoom: Bool = false
        var isStopping: Bool = false
    }

    private struct State {
        var mail: Mail?
        var isClosed: Bool = false
    }

    /// Readable while there is mail.
    let bell: Socket
    private let button: Socket
    private let state: Locked<State> = Locked(State())

    init?() {
        guard let pair = Socket.pair() else { return nil }
        (bell, button) = pair
    }

    /// Wakes the loop, if it still runs.
    func post(_ write: (inout Mail) -> Void = { _ in }) {
        state.withLock { state in
            guard !state.isClosed else { return }
            if state.mail == nil { _ = button.transmit([0]) }
            var mail: Mail = state.mail ?? Mail()
            write(&mail)
            state.mail = mail
        }
    }

    func collect(using space: UnsafeMutableBufferPointer<UInt8>) -> Mail? {
        state.withLock { state in
            _ = bell.receive(into: space)
            defer { state.mail = nil }
            return state.mail
        }
    }

    func close() {
        state.withLock { state in
            state.isClosed = true
            bell.dispose()
            button.dispose()
        }
    }
}

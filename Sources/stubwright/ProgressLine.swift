import StubwrightContract
import StubwrightDocument
import StubwrightProject

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// One line on a terminal's standard error, which shows that a long run is alive and how far it has come. Any command
/// gets it, and it is erased before any other output.
enum ProgressLine {
    private struct State {
        var isRunning: Bool = false
        var isDrawn: Bool = false
        /// Whether other output has left the cursor inside a line, which drawing would wipe out.
        var isInLine: Bool = false
        var detail: String?
    }

    private static let quietSeconds: Double = 1
    private static let erasure: StaticString = "\r\u{1B}[K"
    private static let state: Locked<State> = Locked(State())

    /// Costs nothing where standard error is a file or a pipe.
    static func start(for words: [String]) {
        let awaitsTyping: Bool = words.contains("-") && isatty(STDIN_FILENO) == 1
        guard Console.errors.takesEscapes, !awaitsTyping,
            let title = commands.first(where: { $0.name == words.first })?.name
        else { return }
        state.withLock { $0.isRunning = true }
        eraseOnInterrupt()
        // The thread inherits this mask, so it never takes a signal that a write to the disk is holding back.
        var all = sigset_t()
        var previous = sigset_t()
        sigfillset(&all)
        pthread_sigmask(SIG_BLOCK, &all, &previous)
        defer { pthread_sigmask(SIG_SETMASK, &previous, nil) }
        let start: Double = Clocks.steady
        _ = SystemThread {
            repeat { usleep(200_000) } while draw(title, after: Clocks.steady - start)
        }
    }

    /// For good: at the end, and for a command that goes on to wait for its user.
    static func stop() {
        state.withLock { state in
            erase(&state)
            state.isRunning = false
        }
    }

    /// What the command is waiting for, in place of the `WorkMeter`'s reading.
    static func show(_ detail: String?) {
        let shown: String? = detail.map { SecretPolicy().masking($0).printable }
        state.withLock { $0.detail = shown }
    }

    /// Writes other output with the line out of its way. False if the write failed.
    static func send(_ bytes: [UInt8], to console: Console) -> Bool {
        state.withLock { state in
            if state.isRunning, let last = bytes.last {
                erase(&state)
                if console.isTerminal { state.isInLine = last != UInt8(ascii: "\n") }
            }
            return Disk.send(bytes, to: console.descriptor)
        }
    }

    /// False once the line is stopped.
    private static func draw(_ title: String, after seconds: Double) -> Bool {
        state.withLock { state in
            let foreground: pid_t = tcgetpgrp(STDERR_FILENO)
            let isInBackground: Bool = foreground > 0 && foreground != getpgrp()
            guard state.isRunning, seconds >= quietSeconds, !state.isInLine, !isInBackground else {
                return state.isRunning
            }
            let text = "\(title), \(Int(seconds)) s: \(state.detail ?? WorkMeter.reading ?? "working")"
            // With wrapping off, a narrow terminal keeps it to the one line that can be erased.
            state.isDrawn = Disk.send(Array("\(erasure)\u{1B}[?7l\(text)\u{1B}[?7h".utf8), to: STDERR_FILENO)
            return true
        }
    }

    private static func erase(_ state: inout State) {
        if state.isDrawn { _ = write(STDERR_FILENO, erasure.utf8Start, erasure.utf8CodeUnitCount) }
        state.isDrawn = false
    }

    /// The signal still ends the process. One that the parent had ignored stays so.
    private static func eraseOnInterrupt() {
        for number in [SIGINT, SIGTERM] {
            let previous: sig_t? = signal(number) { caught in
                // A handler can take no lock, so it cannot ask whether the line is drawn.
                let erasure: StaticString = ProgressLine.erasure
                if tcgetpgrp(STDERR_FILENO) == getpgrp() {
                    _ = write(STDERR_FILENO, erasure.utf8Start, erasure.utf8CodeUnitCount)
                }
                signal(caught, SIG_DFL)
                raise(caught)
            }
            if previous != nil { signal(number, previous) }
        }
    }
}

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// SIGINT and SIGTERM, for a command that runs until it is told to stop.
enum StopSignal {
    /// A handler may touch nothing else.
    nonisolated(unsafe) private static var hasCome: sig_atomic_t = 0

    /// From here on the signals only end `sleep`. A second one ends the process, and a closed log does not.
    static func catchAll() {
        ProgressLine.stop()
        for number in [SIGINT, SIGTERM] {
            signal(number) { caught in
                StopSignal.hasCome = 1
                signal(caught, SIG_DFL)
            }
        }
        signal(SIGPIPE, SIG_IGN)
        // A parent that is a test runner may have left them blocked.
        var none = sigset_t()
        sigemptyset(&none)
        pthread_sigmask(SIG_SETMASK, &none, nil)
    }

    /// Waits for less than a second. False once a signal has come.
    static func sleep(_ seconds: Double) -> Bool {
        if hasCome == 0 { usleep(useconds_t(seconds * 1e6)) }
        return hasCome == 0
    }
}

import StubwrightProject

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

enum ExitStatus: Int32 {
    /// All that was asked for holds.
    case success = 0
    case findings = 1
    /// Something could not be checked.
    case unchecked = 2
}

/// Standard output or standard error.
struct Console {
    static let output: Console = Console(descriptor: STDOUT_FILENO)
    static let errors: Console = Console(descriptor: STDERR_FILENO)

    let descriptor: Int32

    var isTerminal: Bool { isatty(descriptor) == 1 }

    /// Whether escape sequences colour and erase text here.
    var takesEscapes: Bool { isTerminal && Disk.environment("TERM") != "dumb" }

    var usesColor: Bool { takesEscapes && (Disk.environment("NO_COLOR") ?? "").isEmpty }

    func write(_ text: String) { write(Array(text.utf8)) }

    func writeLine(_ text: String) { write(text + "\n") }

    /// Output that is lost must not pass for success. A closed pipe ends the process quietly, by its signal.
    func write(_ bytes: [UInt8]) {
        guard !ProgressLine.send(bytes, to: self), descriptor == STDOUT_FILENO else { return }
        if errno != EPIPE {
            Self.errors.writeLine("error: cannot write the output: \(String(cString: strerror(errno)))")
        }
        Self.exit(.unchecked)
    }

    /// Nothing is buffered, so there is nothing else to wind down.
    static func exit(_ status: ExitStatus) -> Never {
        ProgressLine.stop()
        _exit(status.rawValue)
    }
}

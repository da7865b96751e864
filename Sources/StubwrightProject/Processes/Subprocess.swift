import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// Another program, found on `PATH` and run without a shell, so that an argument is never anything but text.
package struct Subprocess: Sendable {
    package struct Outcome: Sendable {
        /// The exit status, or 128 plus the signal that ended the program.
        package var status: Int32 = 0
        package var output: [UInt8] = []
        package var errorOutput: [UInt8] = []
        /// Whether the program was ended for writing more than `outputLimit`.
        package var isTruncated: Bool = false

        package var succeeded: Bool { status == 0 && !isTruncated }

        package var errorText: String { String(decoding: errorOutput, as: UTF8.self).trimmed }
    }

    package let program: String
    package let arguments: [String]
    /// Changes to this process's own environment. Nil removes a variable.
    package var environment: [String: String?]
    /// The most bytes of standard output to take.
    package var outputLimit: Int?
    /// Whether the program's standard error is taken for its output, and its standard output for its errors.
    package var swapsStreams: Bool = false
    /// What the program can read from descriptor 3, once it has read its standard input to the end.
    package var secondInput: [UInt8]?

    package init(
        _ program: String, _ arguments: [String], environment: [String: String?] = [:], outputLimit: Int? = nil
    ) {
        self.program = program
        self.arguments = arguments
        self.environment = environment
        self.outputLimit = outputLimit
    }

    /// Throws only if the program cannot be started. Its own failure is in the outcome.
    package func run(input: [UInt8] = []) throws(Finding) -> Outcome {
        try start().finish(input: input)
    }

    /// For running several at once, or for asking one program several things in turn.
    package func start() throws(Finding) -> RunningProcess {
        let words: [String] = [program] + arguments
        let variables: [String] = variables
        guard !(words + variables).contains(where: { $0.utf8.contains(0) }) else { throw failure(EINVAL) }
        var pipes: [(read: Int32, write: Int32)] = []
        // Until its flag is set, a new descriptor would leak into a program that another thread starts.
        let result: (code: Int32, id: pid_t) = Self.starting.withLock { _ in
            // If the parent left this ignored, no exit status would be kept, and a failure would read as success.
            signal(SIGCHLD, SIG_DFL)
            for _ in 0..<(secondInput == nil ? 3 : 4) {
                var ends: [Int32] = [0, 0]
                guard pipe(&ends) == 0 else { return (errno, 0) }
                for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
                pipes.append((ends[0], ends[1]))
            }
            let outputs: [Int32] = [pipes[1].write, pipes[2].write]
            let second: [Int32] = pipes.dropFirst(3).map(\.read)
            return Self.spawn(
                words, variables, streams: [pipes[0].read] + (swapsStreams ? outputs.reversed() : outputs) + second)
        }
        guard result.code == 0 else {
            for end in pipes.flatMap({ [$0.read, $0.write] }) { close(end) }
            throw failure(result.code)
        }
        for end in [pipes[0].read, pipes[1].write, pipes[2].write] + pipes.dropFirst(3).map(\.read) { close(end) }
        return RunningProcess(
            id: result.id, descriptors: [pipes[0].write, pipes[1].read, pipes[2].read],
            outputLimit: outputLimit ?? .max,
            second: secondInput.map { (pipes[3].write, $0) })
    }

    private static let starting: Locked<Void> = Locked(())

    private var variables: [String] {
        var inherited: [String] = []
        var entry: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?> = environ
        while let text = entry.pointee {
            inherited.append(String(cString: text))
            entry += 1
        }
        return inherited.filter { !environment.keys.contains($0.split(atFirst: "=").before) }
            + environment.compactMap { name, value in value.map { "\(name)=\($0)" } }
    }

    private static func spawn(_ words: [String], _ variables: [String], streams: [Int32]) -> (code: Int32, id: pid_t) {
        #if canImport(Darwin)
            var actions: posix_spawn_file_actions_t?
        #else
            var actions = posix_spawn_file_actions_t()
        #endif
        posix_spawn_file_actions_init(&actions)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for (number, stream) in streams.enumerated() {
            posix_spawn_file_actions_adddup2(&actions, stream, Int32(number))
        }
        let arguments: [UnsafeMutablePointer<CChar>?] = words.map { strdup($0) } + [nil]
        let environment: [UnsafeMutablePointer<CChar>?] = variables.map { strdup($0) } + [nil]
        defer { for text in arguments + environment { free(text) } }
        var id: pid_t = 0
        return (posix_spawnp(&id, words[0], &actions, nil, arguments, environment), id)
    }

    private func failure(_ code: Int32) -> Finding {
        let reason: String =
            code == ENOENT ? "it is not installed, or not on PATH" : String(cString: strerror(code)).lowercased()
        return Finding(.usage, "cannot run \(program): \(reason)", at: nil)
    }
}

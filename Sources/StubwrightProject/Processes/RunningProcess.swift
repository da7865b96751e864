import StubwrightDocument

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// A started program. Its three streams are served together, so that a full pipe never stalls either side.
package final class RunningProcess {
    private var id: pid_t?
    /// Standard input, output and error. A closed one is -1, which `poll` passes over.
    private var descriptors: [Int32]
    /// Takes the place of standard input once that is sent.
    private var second: (descriptor: Int32, input: [UInt8])?
    private let outputLimit: Int
    private var outcome: Subprocess.Outcome = Subprocess.Outcome()
    /// Sees the output so far whenever it grows, and ten times a second. By returning false it ends the program.
    var watcher: ((Subprocess.Outcome) -> Bool)?

    private static let errorLimit: Int = 1 << 16

    private static let running: Locked<Set<pid_t>> = Locked([])

    /// For a tool that ends while other threads still wait for programs.
    static func endAll() { running.withLock { ids in for id in ids { kill(id, SIGKILL) } } }

    init(id: pid_t, descriptors: [Int32], outputLimit: Int, second: (descriptor: Int32, input: [UInt8])?) {
        self.id = id
        self.descriptors = descriptors
        self.outputLimit = outputLimit
        self.second = second
        Self.running.withLock { _ = $0.insert(id) }
        for input in [descriptors[0], second?.descriptor].compactMap({ $0 }) {
            _ = fcntl(input, F_SETFL, O_NONBLOCK)
            #if canImport(Darwin)
                _ = fcntl(input, F_SETNOSIGPIPE, 1)
            #endif
        }
        #if os(Linux)
            // Lets a program finish a long answer before it is read. Swift does not import this name.
            let setPipeSize: Int32 = 1031
            _ = fcntl(descriptors[1], setPipeSize, 1 << 20)
        #endif
    }

    deinit {
        if let second { systemClose(second.descriptor) }
        for stream in 0..<3 { close(stream: stream) }
        wait()
    }

    /// Sends the input, and takes the output once `isComplete` accepts it. Nil if the program ends before that.
    package func exchange(_ input: [UInt8], until isComplete: ([UInt8]) -> Bool) -> [UInt8]? {
        serve(input, closingInput: false, until: isComplete)
        guard isComplete(outcome.output) else { return nil }
        defer { outcome.output = [] }
        return outcome.output
    }

    /// Sends the last of the input, and waits for the program to end.
    package func finish(input: [UInt8] = []) -> Subprocess.Outcome {
        var last: [UInt8] = input
        if let (descriptor, next) = second {
            serve(input, closingInput: true) { _ in true }
            close(stream: 0)
            descriptors[0] = descriptor
            second = nil
            last = next
        }
        serve(last, closingInput: true) { _ in false }
        for stream in 0..<3 { close(stream: stream) }
        wait()
        return outcome
    }

    private func serve(_ input: [UInt8], closingInput: Bool, until isComplete: ([UInt8]) -> Bool) {
        var rest: ArraySlice<UInt8> = input[...]
        while !outcome.isTruncated {
            if rest.isEmpty, closingInput { close(stream: 0) }
            if rest.isEmpty, isComplete(outcome.output) { return }
            var waiting: [pollfd] = [
                pollfd(fd: rest.isEmpty ? -1 : descriptors[0], events: Int16(POLLOUT), revents: 0),
                pollfd(fd: descriptors[1], events: Int16(POLLIN), revents: 0),
                pollfd(fd: descriptors[2], events: Int16(POLLIN), revents: 0),
            ]
            let patience: Int32 = watcher == nil ? -1 : 100
            guard waiting.contains(where: { $0.fd >= 0 }), poll(&waiting, 3, patience) >= 0 || errno == EINTR else {
                return
            }
            if waiting[0].revents != 0 { rest = send(rest) }
            for stream in 1...2 where waiting[stream].revents != 0 { receive(from: stream) }
            if watcher?(outcome) == false, let id {
                watcher = nil
                kill(id, SIGKILL)
            }
        }
    }

    /// What is left to send, which is nothing if the program has stopped reading.
    private func send(_ bytes: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
        #if !canImport(Darwin)
            // A program that has stopped reading must not end this one with SIGPIPE.
            var brokenPipe = sigset_t()
            var previous = sigset_t()
            sigaddset(&brokenPipe, SIGPIPE)
            pthread_sigmask(SIG_BLOCK, &brokenPipe, &previous)
            defer {
                var noTime = timespec()
                sigtimedwait(&brokenPipe, nil, &noTime)
                pthread_sigmask(SIG_SETMASK, &previous, nil)
            }
        #endif
        let count: Int = bytes.withUnsafeBytes { write(descriptors[0], $0.baseAddress, $0.count) }
        return count >= 0 || errno == EAGAIN || errno == EINTR ? bytes.dropFirst(max(count, 0)) : []
    }

    private func receive(from stream: Int) {
        withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 1 << 16) { buffer in
            let count: Int = read(descriptors[stream], buffer.baseAddress, buffer.count)
            guard count > 0 else { return count < 0 && errno == EINTR ? () : close(stream: stream) }
            let bytes = UnsafeBytes(start: buffer.baseAddress, count: count)
            guard stream == 1 else {
                outcome.errorOutput += bytes.prefix(Self.errorLimit - outcome.errorOutput.count)
                return
            }
            let room: Int = outputLimit - outcome.output.count
            // Only the pages that are written to count, while each doubling would fill new ones.
            if count == buffer.count { outcome.output.reserveCapacity(4 << 20) }
            outcome.output += UnsafeBytes(rebasing: bytes.prefix(room))
            guard count > room, let id else { return }
            outcome.isTruncated = true
            kill(id, SIGKILL)
        }
    }

    private func close(stream: Int) {
        if descriptors[stream] >= 0 { systemClose(descriptors[stream]) }
        descriptors[stream] = -1
    }

    private func wait() {
        guard let id else { return }
        self.id = nil
        Self.running.withLock { _ = $0.remove(id) }
        var status: Int32 = 0
        while waitpid(id, &status, 0) < 0, errno == EINTR {}
        outcome.status = status & 0x7F == 0 ? (status >> 8) & 0xFF : 128 + (status & 0x7F)
    }
}

/// Inside `RunningProcess`, `close` names its method.
private func systemClose(_ descriptor: Int32) { close(descriptor) }

import Foundation
import Testing

/// The built tool with a pseudo-terminal for its standard error.
private final class TerminalRun {
    let input = Pipe()
    private let process = Process()
    private let ended = DispatchSemaphore(value: 0)
    private var terminal: Int32 = -1
    private var device: Int32 = -1
    private var bytes: [UInt8] = []

    init(_ arguments: [String], in box: Sandbox) throws {
        try #require(openpty(&terminal, &device, nil, nil, nil) == 0)
        process.executableURL = Sandbox.tool
        process.arguments = arguments
        process.currentDirectoryURL = box.root
        process.environment = ProcessInfo.processInfo.environment.merging(["TERM": "xterm", "NO_COLOR": "1"]) { $1 }
        process.standardInput = input
        process.standardOutput = FileHandle(fileDescriptor: device)
        process.standardError = FileHandle(fileDescriptor: device)
        process.terminationHandler = { [ended] _ in ended.signal() }
        try process.run()
    }

    deinit {
        if process.isRunning { kill(process.processIdentifier, SIGKILL) }
        close(terminal)
        close(device)
    }

    /// All that was written, once it has `text`. The deadline is there only to end a test that has failed.
    @discardableResult
    func read(until text: String) throws -> String {
        let deadline = Date(timeIntervalSinceNow: 60)
        while !String(decoding: bytes, as: UTF8.self).contains(text) {
            try #require(Date() < deadline, "it never came: \(String(decoding: bytes, as: UTF8.self))")
            var watched = pollfd(fd: terminal, events: Int16(POLLIN), revents: 0)
            if poll(&watched, 1, 100) > 0 { bytes += FileHandle(fileDescriptor: terminal).availableData }
        }
        return String(decoding: bytes, as: UTF8.self)
    }

    func wait() -> Int32 {
        ended.wait()
        return process.terminationStatus
    }
}

/// What a terminal is left showing, since each erasure wipes the line so far.
private func remains(of output: String) -> [String] {
    output.components(separatedBy: "\r\n").map { $0.components(separatedBy: "\r\u{1B}[K").last ?? "" }
}

@Suite struct ProgressTests {
    @Test func aLongRunShowsALineAndErasesIt() throws {
        let box = try Sandbox(Shop.files)
        let run = try TerminalRun(["validate", "-", "--operation", "itemsList", "--status", "200"], in: box)
        try run.read(until: " s: working")
        run.input.fileHandleForWriting.write(Data("[]".utf8))
        try run.input.fileHandleForWriting.close()
        #expect(remains(of: try run.read(until: "problems.\r\n")) == ["Checked 1 file: no problems.", ""])
        #expect(run.wait() == 0)
    }

    @Test func verifyNamesTheCallThatItWaitsFor() throws {
        let released = DispatchSemaphore(value: 0)
        try LoopbackServer.run { _ in
            released.wait()
            return .answer(200, Shop.good)
        } during: { server throws in
            let box = try Sandbox(Shop.files)
            defer { released.signal() }
            let run = try TerminalRun(["verify", "--base-url", server.url, "--operation", "itemsList"], in: box)
            try run.read(until: " s: [1/1] GET /items ... ")
            released.signal()
            #expect(
                remains(of: try run.read(until: "problems.\r\n")) == [
                    "[1/1] GET /items ... 200, ok", "Checked 1 response: no problems.", "",
                ])
            #expect(run.wait() == 0)
        }
    }

    @Test func aLogGetsNone() throws {
        let outcome = try Sandbox(Shop.files).shell(
            "(sleep 2; echo '[]') | TERM=xterm stubwright validate - --operation itemsList --status 200")
        #expect(outcome.status == 0 && outcome.errors.isEmpty)
    }
}

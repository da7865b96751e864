import StubwrightDocument
import StubwrightHTTP
import StubwrightProject
import StubwrightResponder

#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

extension Option {
    fileprivate static let served: Option = Option(
        name: "--contract", value: "C", help: "a contract's name, or the path of a description; by default all")
    fileprivate static let port: Option = Option(
        name: "--port", value: "N", help: "by default 4010; 0 takes a free one")
    fileprivate static let address: Option = Option(
        name: "--host", value: "ADDRESS", help: "where to listen, by default 127.0.0.1")
    fileprivate static let delay: Option = Option(name: "--delay", value: "SECONDS", help: "wait before each answer")
    fileprivate static let quiet: Option = Option(name: "--quiet", help: "log only what goes wrong")
    fileprivate static let proxy: Option = Option(
        name: "--proxy", value: "URL", help: "forward to a real API, and check both directions")
    fileprivate static let record: Option = Option(
        name: "--record", help: "with --proxy, save the bodies as fixtures, as `import` does")
}

extension Command {
    static let serve: Command = Command(
        name: "serve", summary: "answer HTTP requests from the contracts and fixtures, and check each one",
        usage: ["[--contract C] [--port N] [--host ADDRESS] [--delay SECONDS] [--quiet] [--proxy URL [--record]]"],
        details: """
            Prints its URL, logs each request on standard error, and serves edits as they are saved.
            A valid request gets the first success. `Prefer: code=404` or `Prefer: example=NAME` asks for another answer,
            and so does a fixture's name as a value in the path or query: 404.999.json answers /books/999.
            Ctrl-C ends it, with status 1 if a request broke the contract.
            """,
        options: [.served, .port, .address, .delay, .quiet, .proxy, .record, .noBaseline] + Option.forProject,
        takesOperands: false, run: runServe)
}

private func runServe(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let host: String = arguments[.address] ?? "127.0.0.1"
    guard let port = Int(arguments[.port] ?? "4010"), (0...65535).contains(port) else {
        throw .usage("--port takes a number from 0 to 65535, not \((arguments[.port] ?? "").quoted)")
    }
    let options: ServeOptions = try serveOptions(arguments, port: port)
    let log = ServeLog()
    let session = try ServeSession(options, log: log.write)
    StopSignal.catchAll()
    let server: HTTPServer
    do {
        server = try HTTPServer(
            host: host, port: port, threads: min(max(sysconf(Int32(_SC_NPROCESSORS_ONLN)), 2), 4),
            onRefusal: { session.handle($0) }, handler: { session.handle($0, reply: $1) })
    } catch {
        throw .usage(error.description + (error.isPortInUse ? "; --port 0 takes a free one" : ""))
    }
    session.announce()
    Console.output.writeLine(server.origin)

    var pause: Double = 0.1
    while StopSignal.sleep(pause) {
        let start: Double = Clocks.thread
        var hasReloaded = false
        session.reload { hasReloaded = StopSignal.sleep(0.03) }
        // Looking at thousands of files takes a while, and is then done less often.
        if !hasReloaded { pause = min(max(100 * (Clocks.thread - start), 0.1), 0.4) }
    }
    server.stop()
    let tally: ServeTally = session.finish()
    if !options.isQuiet || tally.broken + tally.failed > 0 { log.write(tally) }
    return tally.broken > 0 ? .findings : tally.failed > 0 ? .unchecked : .success
}

private func serveOptions(_ arguments: Arguments, port: Int) throws(Finding) -> ServeOptions {
    var options = ServeOptions(project: try arguments.projectOptions())
    options.contract = arguments[.served]
    options.isQuiet = arguments.has(.quiet)
    options.proxy = arguments[.proxy]
    options.records = arguments.has(.record)
    guard options.proxy != nil || !options.records else { throw .usage("--record needs --proxy URL") }
    if let url = options.proxy.map({ URLParts($0) }), url.port == String(port),
        ["localhost", "127.0.0.1", "[::1]", arguments[.address] ?? ""].contains(url.host)
    {
        throw .usage("--proxy names this server itself; give one of them another port")
    }
    if let text = arguments[.delay] {
        guard let seconds = Double(text), (0...3600).contains(seconds) else {
            throw .usage("--delay takes from 0 to 3600 seconds, not \(text.quoted)")
        }
        options.delay = seconds
    }
    return options
}

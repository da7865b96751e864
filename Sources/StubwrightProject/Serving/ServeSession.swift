import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

package struct ServeOptions: Sendable {
    package var project: ProjectOptions
    /// Nil for every contract of the project.
    package var contract: String?
    package var delay: Double = 0
    /// Whether only what goes wrong is logged.
    package var isQuiet: Bool = false
    package var proxy: String?
    package var records: Bool = false

    package init(project: ProjectOptions) { self.project = project }
}

/// A run of `serve`, apart from its sockets: it answers or forwards each request, logs it, and follows the project's files.
package final class ServeSession: Sendable {
    /// Each takes a thread and a process.
    private static let mostForwarded: Int = 256

    private let options: ServeOptions
    private let upstream: Upstream?
    private let log: @Sendable (LogEntry) -> Void
    private let served: Locked<ServedProject>
    /// Of the latest load, even if that failed, and why it did.
    private let watched: Locked<(files: WatchedFiles, failure: Finding?)>
    private let secrets: RecentSecrets = RecentSecrets()
    /// Nil unless it records, and once it has ended.
    private let recorder: Locked<Recorder?>
    private let forwarded: Locked<Int> = Locked(0)
    private let tally: Locked<ServeTally> = Locked(ServeTally())

    package init(_ options: ServeOptions, log: @escaping @Sendable (LogEntry) -> Void) throws(Finding) {
        self.options = options
        self.log = log
        upstream = try options.proxy.map(Upstream.init)
        let files = WatchedFiles()
        served = Locked(try ServedProject(options, upstream: upstream, from: files, after: nil))
        watched = Locked((files, nil))
        recorder = Locked(options.records ? Recorder() : nil)
    }

    /// Logs what is served, and the fixtures that are not.
    package func announce() {
        let current: ServedProject = served.withLock { $0 }
        let names: [String] = current.contracts.map { "\($0.name) (\($0.operations.count.counted("operation")))" }

        let source: String = upstream.map { "from \($0.origin)" } ?? "with \(current.fixtures.count.counted("fixture"))"
        write(LogEntry(text: "serving \(names.listed("and")) \(source)"), withFaults: current.fixtures.errors)
    }

    /// Loads the project again if any of its files has changed. `settle` is called first, so that a save can end.
    package func reload(after settle: () -> Void) {
        let (seen, failure): (WatchedFiles, Finding?) = watched.withLock { $0 }
        guard seen.hasChanged else { return }
        settle()
        let files = WatchedFiles()
        let previous: ServedProject = served.withLock { $0 }
        do {
            let next = try ServedProject(options, upstream: upstream, from: files, after: previous)
            served.withLock { $0 = next }
            watched.withLock { $0 = (files, nil) }
            let told: Set<Finding> = Set(previous.fixtures.errors)
            let changes: Set<String> = Set(next.changes)
            let errors: [Finding] = next.fixtures.errors.filter {
                !told.contains($0) || changes.contains($0.location?.path ?? "")
            }
            guard !changes.isEmpty || !errors.isEmpty || failure != nil else { return }
            write(LogEntry(text: "reloaded \(next.changes.listed("and", most: 3))".trimmed), withFaults: errors)
        } catch {
            watched.withLock { $0 = (files, error) }
            guard error != failure else { return }
            log(
                LogEntry(
                    text: "not reloaded, so the last good state stays", findings: FindingFinisher().masked([error])))
        }
    }

    private func write(_ original: LogEntry, withFaults errors: [Finding]) {
        guard !options.isQuiet || !errors.isEmpty else { return }
        var entry: LogEntry = original
        entry.text = SecretPolicy().masking(entry.text)
        entry.findings = errors
        if !errors.isEmpty { entry.notes = ["a faulty file is not served; its last good version is, if it had one"] }
        log(entry)
    }

    /// Safe to call from any thread.
    package func handle(_ request: HTTPRequest, reply: HTTPReply) {
        let current: ServedProject = served.withLock { $0 }
        guard let upstream else {
            let (call, answer): (MockCall, MockAnswer) = current.mock.answer(request)
            return reply.deliver(conclude(call, method: request.method, answer, in: current), after: options.delay)
        }
        let hasRoom: Bool = forwarded.withLock { count in
            count += 1
            return count <= Self.mostForwarded
        }
        let work: @Sendable () -> Void = { [self] in
            forward(request, to: upstream, by: StreamRelay(to: reply, after: options.delay), in: current)
            forwarded.withLock { $0 -= 1 }
        }
        guard !hasRoom || SystemThread(work) == nil else { return }
        forwarded.withLock { $0 -= 1 }
        let answer = MockAnswer(problem: 503, "too many requests wait for the upstream")
        reply.send(conclude(current.mock.check(request), method: request.method, answer, in: current))
    }

    /// For what the HTTP server has refused by itself.
    package func handle(_ refusal: HTTPRefusal) {
        let policy: SecretPolicy = secrets.informing(SecretPolicy())
        log(LogEntry(status: refusal.status, text: policy.masking(refusal.reason)))
    }

    private func forward(
        _ request: HTTPRequest, to upstream: Upstream, by relay: StreamRelay, in current: ServedProject
    ) {
        var call: MockCall = current.mock.check(request)
        let response: HTTPResponse?
        var failure: Curl.Failure?
        do {
            response = try upstream.send(request, route: call.verdict.route, watcher: relay.watch)
        } catch {
            response = relay.received
            failure = error
        }
        var answer = MockAnswer(problem: 502, "the upstream gave no answer")
        if let response { call = current.mock.check(request, response: response) }
        if let begun = response ?? relay.streamHead {
            answer = MockAnswer(Upstream.relayed(begun), origin: upstream.origin)
        }
        if let failure, !relay.isAbandoned { answer.findings = [Finding(.requestFailed, failure.reason, at: nil)] }
        let outcome: Recorder.Outcome? = recorder.withLock { $0?.record(call, response: response, in: current) }
        answer.notes = outcome?.notes ?? []
        answer.findings += current.project.graded(outcome?.findings ?? [])
        relay.finish(with: conclude(call, method: request.method, answer, in: current), isWhole: failure == nil)
    }

    /// Counts and logs a request, and returns what to send.
    private func conclude(_ call: MockCall, method: String, _ answer: MockAnswer, in current: ServedProject)
        -> HTTPResponse
    {
        let findings: [Finding] =
            call.findings + (upstream == nil ? current.finished(answer.findings) : answer.findings)
            + current.untoldSlips(of: call)
        tally.withLock { $0.count(call, answer) }
        let checker: ExchangeChecker = call.api.checker
        // An app sends back what it was given, such as the token in a fixture.
        let exchange: ExchangeVerdict =
            answer.isNew ? checker.route(Exchange(request: call.request, response: answer.response)) : call.verdict
        let isWorthALine: Bool =
            !options.isQuiet || findings.hasErrors || call.hasUnreadBody || answer.problem != nil
            || (upstream == nil && !answer.notes.isEmpty)
        guard isWorthALine else {
            secrets.remember(exchange, readBy: checker)
            return answer.response
        }
        secrets.learn(from: exchange, readBy: checker)
        let entry = LogEntry(
            call, method: method, answer, findings: findings, maskedBy: secrets.informing(current.policy))
        log(entry)
        return answer.response(listing: entry.findings)
    }

    /// Once the server has stopped, waits for the streams that were open and for a file that is being saved, and ends
    /// the requests that still wait for the upstream.
    package func finish() -> ServeTally {
        StreamRelay.waitForAll()
        recorder.withLock { $0 = nil }
        defer { RunningProcess.endAll() }
        return tally.withLock { $0 }
    }
}

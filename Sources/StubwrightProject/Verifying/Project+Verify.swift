import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

package struct VerifyOptions: Sendable {
    package var baseURL: String
    /// The only operations to call, whatever their method. Empty for every GET and HEAD that the app calls.
    package var operations: [String] = []
    /// The only fixtures to compare, whatever their names. Empty for each response's plain one.
    package var fixtures: [String] = []
    package var credentials: [(name: String, variable: VerifySettings.Variable)] = []
    package var headers: [(name: String, variable: VerifySettings.Variable)] = []
    package var updates: Bool = false
    package var seconds: Double = 30
    package var megabytes: Int = 64

    package init(baseURL: String) { self.baseURL = baseURL }
}

extension Project {
    /// Calls the operations one at a time. `progress` is given text to show as it comes, which holds no secret.
    package func verify(_ entry: ContractEntry, options: VerifyOptions, progress: (String) -> Void) throws(Finding)
        -> Report
    {
        let base: String = options.baseURL.trimmed
        let origin: String = try Curl.origin(ofBase: base, option: "--base-url", credentialsFrom: "the environment")
        for case let name? in configuration.verify.map(\.contract)
        where self.entry(named: name.scalarText ?? "") == nil {
            throw name.unknown("contract", among: contracts.map(\.name))
        }
        let checker = ExchangeChecker(try checker(for: entry), baseURL: base)
        let settings: VerifySettings =
            configuration.verify.first { $0.contract?.scalarText == entry.name } ?? VerifySettings()
        let maker = try RequestMaker(router: checker.router, settings: settings, options: options)
        var policy = SecretPolicy(checker.router.contract)
        for secret in maker.secrets { policy.learn(credential: secret) }
        let drift = try FixtureDrift(project: self, entry: entry, checker: checker.bodies, options: options)
        var run = LiveRun(
            checker: checker, maker: maker, policy: policy,
            curl: Curl(
                origin: origin, seconds: options.seconds, megabytes: options.megabytes, withheld: maker.variables),
            refusals: Refusals(fixtures: drift.fixtures, checker: checker), drift: drift)
        var operations: [APIOperation] = []
        let requestable: Set<APIOperation> = Set(checker.router.contract.operations)
        for name in options.operations {
            let operation: APIOperation = try checker.router.contract.operation(namedByUser: name)
            guard requestable.contains(operation) else {
                throw Finding(.usage, "\(name.quoted) is a webhook, which the API sends and does not answer", at: nil)
            }
            operations.append(operation)
        }
        if options.operations.isEmpty {
            // A fixture that the command line names is compared whatever the list says.
            let wanted: Set<APIOperation> = Set(
                options.fixtures.isEmpty
                    ? try calledOperations(of: entry, in: checker.router.contract)
                    : checker.router.contract.operations.filter(run.drift.hasFixtures))
            let all: [APIOperation] = checker.router.contract.operations.filter {
                wanted.contains($0) && !maker.skipped.contains($0.node)
            }
            operations = all.filter { $0.method == "GET" || $0.method == "HEAD" }
            if entry.operations.isEmpty { run.report.findings += checker.router.contract.unreadablePaths }
            if all.count > operations.count {
                progress(
                    "Not calling \((all.count - operations.count).counted("operation")) other than GET and HEAD; --operation names one.\n"
                )
            }
        }
        run.call(operations.uniqued, progress: progress)
        run.report.findings += run.drift.conclude(
            redactor: Redactor(run.policy), writing: !run.hasFailed, progress: progress)
        run.report.findings += checker.router.contract.slips(bearingOn: run.report.exchanges)
        run.report.policy = run.policy
        return finish(run.report)
    }
}

private struct LiveRun {
    /// After this many failures in a row, the server is left alone.
    private static let patience: Int = 3

    let checker: ExchangeChecker
    let maker: RequestMaker
    /// Knows the credentials of the run, and the secrets of each exchange so far.
    var policy: SecretPolicy
    let curl: Curl
    let refusals: Refusals
    var drift: FixtureDrift
    var report: Report = Report()
    /// Whether any request got no answer from the API itself. Nothing that such a server says is saved.
    var hasFailed: Bool = false
    var successes: Int = 0

    private var contract: Contract { checker.router.contract }

    mutating func call(_ operations: [APIOperation], progress: (String) -> Void) {
        report.noun = "response"
        var failures = 0
        for (index, operation) in operations.enumerated() {
            progress("[\(index + 1)/\(operations.count)] \(operation.title.printable) ... ")
            let request: HTTPRequest
            do {
                request = try maker.request(for: operation, savedBody: drift.requestBody(of: operation))
            } catch {
                report.findings.append(error)
                progress("skipped\n")
                continue
            }
            do {
                let (response, isCut): (HTTPResponse, Bool) = try answer(to: request, of: operation)
                policy.learn(from: checker.evidence(of: checker.route(Exchange(request: request, response: response))))
                for saved in drift.savedAnswers(of: operation) {
                    policy.learn(from: Body(bytes: response.body.bytes ?? []), redactedIn: saved)
                }
                progress("\(response.status), \(judge(response, isCut: isCut, to: request, of: operation))\n")
                failures = 0
            } catch {
                progress("failed\n")
                fail(operation, error.reason + (error.option.map { " (\($0))" } ?? ""))
                failures += 1
                let left: Int = operations.count - index - 1
                guard left > 0, error.isGeneral || failures == Self.patience else { continue }
                report.findings[report.findings.count - 1].notes.append(
                    Note("\(left.counted("more operation")) went untried"))
                break
            }
        }
        if successes == 0, !hasFailed, !report.findings.hasErrors {
            let reason: String = report.files == 0 ? "no operation could be called" : "every answer was an error"
            report.findings.append(Finding(.nothingChecked, "nothing was verified: \(reason)", at: nil))
        }
    }

    /// An event stream need never end, so what came of it in time is its answer, which `isCut`.
    private func answer(to request: HTTPRequest, of operation: APIOperation) throws(Curl.Failure)
        -> (response: HTTPResponse, isCut: Bool)
    {
        let declared: [ResponseKey] = ((try? contract.responses(of: operation)) ?? []).map(\.key)
        let isFinal: (Int) -> Bool = { declared.contains(.exact($0)) || declared.contains(.family(hundreds: 3)) }
        do {
            return (try curl.send(request, isFinal: isFinal), false)
        } catch {
            guard let stream = error.streamSoFar else { throw error }
            return (stream, true)
        }
    }

    private mutating func fail(_ operation: APIOperation, _ reason: String, notes: [Note] = []) {
        hasFailed = true
        report.findings.append(
            Finding(
                .requestFailed, "\(operation.title) failed: \(reason)", at: operation.location, notes: notes,
                cause: reason))
    }

    /// Returns a few words for the line of progress.
    private mutating func judge(
        _ response: HTTPResponse, isCut: Bool, to request: HTTPRequest, of operation: APIOperation
    ) -> String {
        let status: Int = response.status
        let name = "live/\(operation.identifier)/\(status)"
        let type: MediaType? = response.headers["Content-Type"].map(MediaType.init)
        let declaration: BodyDeclaration? = try? contract.body(.response(.exact(status)), of: operation)
        let start: String = String(decoding: (response.body.bytes ?? []).prefix(200), as: UTF8.self).trimmed
            .lowercased()
        let isPage: Bool =
            (start.hasPrefix("<!doctype html") || start.hasPrefix("<html")
                || (type?.subtype == "html" && start.hasPrefix("<")))
            && !(300..<400).contains(status) && declaration?.content(for: MediaType("text/html")) == nil
        if isPage {
            let hint = Note(
                "a proxy, a login page or a wrong base path does this; --base-url includes the base path")
            fail(
                operation, "the server answered \(status) with an HTML page, which the contract does not describe",
                notes: [hint])
            return "an HTML page"
        }
        var findings: [Finding] = relabeled(checker.findings(for: response, of: operation), as: name)
        let isQuiet: Bool =
            isCut && (response.body.bytes ?? []).withUnsafeBufferPointer { EventStream($0).events.isEmpty }
        // The events that the whole list lacks may have been yet to come.
        if isCut { findings.removeAll { $0.pointer == "" && [.minItems, .contains].contains($0.rule) } }
        if isQuiet {
            findings.removeAll { $0.rule == .uncheckedBody }
            findings.append(
                Finding(
                    .uncheckedBody, "no event came from \(operation.title) before the time was up (--timeout)",
                    at: operation.location))
        }
        report.files += 1
        report.exchanges.insert(.exchange(operation))
        report.findings += findings.filter { status < 400 || $0.rule != .undeclaredStatus }
        guard status < 400 else {
            judgeError(status, to: request, isDeclared: declaration != nil, of: operation)
            return "an error"
        }
        successes += 1
        let rules: RuleSettings = checker.bodies.options.rules
        guard !rules.refuses(findings) else { return "breaks the contract" }
        guard !isQuiet else { return "but no event came" }
        guard let bytes = response.body.bytes else { return "ok" }
        let body = Body(source: Source(path: name, bytes: bytes), mediaType: type)
        // A project that can have no key turns `not-decrypted` off, and the shape is then its whole check.
        let isChecked: Bool =
            declaration != nil && !findings.contains { $0.rule == .uncheckedBody }
            && !findings.contains { $0.rule == .notDecrypted && rules.severity(of: $0) != .off }
        let isStale: Bool = drift.compare(with: body, status: status, of: operation, isChecked: isChecked, isCut: isCut)
        return (isCut ? "ok until --timeout cut the stream" : "ok") + (isStale ? ", but a fixture is stale" : "")
    }

    /// An error that fits the contract still leaves the operation's real answer unseen.
    private mutating func judgeError(
        _ status: Int, to request: HTTPRequest, isDeclared: Bool, of operation: APIOperation
    ) {
        switch status {
        case 401, 403, 407:
            let schemes: [String] = checker.router.securityRequirements(of: operation).flatMap { $0 }
            let way: String =
                schemes.first.map { "$\(RequestMaker.usualVariable), or --credential \($0)=VARIABLE" }
                ?? "--header NAME=VARIABLE"
            fail(
                operation, "the server answered \(status): credentials are missing or not accepted",
                notes: [Note("they come from the environment: \(way)")])
        case 408, 429, 500...: fail(operation, "the server answered \(status)")
        default:
            // An example's id may well be unknown to this server, but a path without one has no such excuse.
            let isGone: Bool =
                !isDeclared
                && (status == 405 || ([404, 410].contains(status) && !operation.path.contains(substring: "{")))
            let namesExample: Bool = maker.namesExample(in: request, of: operation)
            if !isGone, let drift = refusals.drift(status, to: request, of: operation, namesExample: namesExample) {
                return report.findings.append(drift)
            }
            let meaning: String =
                isGone
                ? "the operation is gone, or --base-url lacks the base path" : "its successful answer was not checked"
            report.findings.append(
                Finding(
                    .unexpectedStatus, "\(operation.title) answered \(status), so \(meaning)", at: operation.location,
                    severity: isGone ? .error : .warning))
        }
    }

    /// Gives the response a name of its own, since it is one of many.
    private func relabeled(_ findings: [Finding], as name: String) -> [Finding] {

        func moved(_ location: Location) -> Location {
            guard location.path == "response" || location.path == "response body" else { return location }

            return Location(
                path: location.path == "response" ? name + ".headers" : name, source: location.source,
                offset: location.offset)
        }
        return findings.map { $0.moving(moved) }
    }
}

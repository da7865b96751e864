import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// Turns all that happened in one test into its failures.
struct ScopeReview {
    /// A fault that a test can allow or expect.
    private struct Violation {
        let rules: Set<ContractRule>
        let text: String
        var isWarning: Bool = false
    }

    private let state: Stubs.State
    private let responder: Responder<StubEntry>
    private let apis: [RoutedContract]
    private let site: CallSite
    private let blamesStubs: Bool
    private var failures: [StubFailure] = []
    private var metExpectations: Set<Int> = []
    private var broken: Set<ContractRule> = []

    /// Made only once there is something to print.
    private lazy var policy: SecretPolicy = settings.secretPolicy(of: responder)

    private var settings: CheckSettings { state.settings }

    static func failures(
        of state: Stubs.State, responder: Responder<StubEntry>, apis: [RoutedContract], site: CallSite,
        blamesStubs: Bool
    ) -> [StubFailure] {
        var review = ScopeReview(state: state, responder: responder, apis: apis, site: site, blamesStubs: blamesStubs)
        review.failures = state.failures
        for entry in responder.entries { review.check(entry) }
        for record in responder.journal { review.check(record) }
        review.checkExpectations()
        review.checkThatSecretsWereSought()
        return merged(review.failures).map { failure in
            var masked: StubFailure = failure
            masked.message = review.policy.masking(failure.message)
            return masked
        }
    }

    private init(
        state: Stubs.State, responder: Responder<StubEntry>, apis: [RoutedContract], site: CallSite, blamesStubs: Bool
    ) {
        self.state = state
        self.responder = responder
        self.apis = apis
        self.site = site
        self.blamesStubs = blamesStubs
    }

    private mutating func texts(of findings: [Finding], in contract: EmbeddedContract) -> [(
        finding: Finding, text: String
    )] {
        let rules: RuleSettings = settings.options(for: contract).rules
        guard findings.contains(where: { rules.severity(of: $0) != .off }) else { return [] }
        return contract.texts(of: FindingFinisher(policy: policy).finish(findings, rules: rules))
    }

    private mutating func check(_ entry: StubEntry) {
        if let defect = entry.stub.defect {
            failures.append(StubFailure("the stub \(entry.stub) could not be made: \(defect)", at: entry.site))
            return
        }
        for omission in entry.stub.omissions {
            failures.append(StubFailure("the samples are incomplete: \(omission)", at: entry.site, isWarning: true))
        }
        guard let operation = entry.stub.operation else { return }
        for (finding, text) in texts(of: entry.stub.findings(settings: settings), in: operation.embedded) {
            let rules: Set<ContractRule> = ContractRule.all(covering: finding)
            guard
                !settings.allowances.contains(where: {
                    rules.contains($0.rule) && ($0.operation.map { $0.id == operation.id } ?? true)
                })
            else { continue }
            let isWarning: Bool = finding.severity != .error
            let message: String =
                isWarning
                ? "the stub \(entry.stub): \(text)"
                : "the server could never send \(entry.stub): \(text)\n  if that is the point, add .brokenOnPurpose()"
            failures.append(StubFailure(message, at: entry.site, isWarning: isWarning))
        }
    }

    private mutating func check(_ record: RequestRecord<StubEntry>) {
        for violation in violations(in: record) {
            func applies(_ exception: CheckSettings.Exception) -> Bool {
                violation.rules.contains(exception.rule) && (exception.operation.map { record.isFor($0.id) } ?? true)
            }
            broken.formUnion(violation.rules)
            let expected: [Int] = settings.expectations.indices.filter { applies(settings.expectations[$0]) }
            metExpectations.formUnion(expected)
            guard expected.isEmpty, !settings.allowances.contains(where: applies) else { continue }
            failures.append(
                StubFailure(
                    "\(record.request.recorded): \(violation.text)",
                    at: (blamesStubs ? record.entry?.site : nil) ?? site,
                    isWarning: violation.isWarning))
        }
    }

    private mutating func violations(in record: RequestRecord<StubEntry>) -> [Violation] {
        var found: [Violation] = leaks(in: record.request.original)
        var miss: String?
        if let reading = record.request.reading {
            for (finding, text) in texts(of: responder.findings(for: record), in: apis[reading.api].embedded) {
                if finding.rule == .unknownOperation {
                    miss = text
                } else {
                    let rules: Set<ContractRule> = ContractRule.all(covering: finding)
                    let isFailure: Bool = finding.fails(record.request.original)
                    found.append(Violation(rules: rules, text: text, isWarning: !isFailure))
                }
            }
        }
        if case .missed(let cause) = record.fate {
            let advice: [String] = cause.advice(for: record.request.reading, among: apis)
            let lines: [String] = [miss ?? "no stub answers this request (\(ContractRule.noStub))"] + advice
            found.append(
                Violation(
                    rules: miss == nil ? [.noStub] : [.noStub, .unknownOperation], text: lines.joined(separator: "\n  ")
                ))
        }
        return found
    }

    private func leaks(in request: RecordedRequest) -> [Violation] {
        guard !settings.secrets.isEmpty else { return [] }
        let message: HTTPRequest = request.message
        var found: [Violation] = settings.secrets.flatMap { $0.leaks(in: message) }.map { leak in
            let how: String = leak.encodings.isEmpty ? "in clear" : "only " + leak.encodings.reversed().listed("and")
            return Violation(
                rules: [.forbiddenPlaintext],
                text: "\(leak.field) holds a forbidden secret, \(how) (\(ContractRule.forbiddenPlaintext))")
        }
        let isCompressed: Bool =
            !request.body.isEmpty && (request.header("Content-Encoding") ?? "identity") != "identity"
        if isCompressed || !request.isBodyCaptured {
            let reason: String = isCompressed ? "it is compressed" : "it could not be read"
            found.append(
                Violation(
                    rules: [.uncheckedBody],
                    text: "the body was not searched for forbidden secrets: \(reason) (\(ContractRule.uncheckedBody))"))
        }
        return found
    }

    private mutating func checkExpectations() {
        for (index, expectation) in settings.expectations.enumerated() where !metExpectations.contains(index) {
            let scope: String = expectation.operation.map { " to \($0.name)" } ?? ""
            let others: [String] = broken.subtracting([expectation.rule]).map(\.description).sorted()
            let detail: String =
                others.isEmpty
                ? "\(responder.journal.count.counted("request was", "requests were")) sent"
                : "the requests broke \(others.listed("and"))"
            failures.append(
                StubFailure(
                    "a request\(scope) was expected to break the rule \(expectation.rule), and none did; \(detail)",
                    at: expectation.site))
        }
    }

    /// Only a warning, since a `setUp` may forbid a secret for tests that rightly send nothing.
    private mutating func checkThatSecretsWereSought() {
        guard !settings.secrets.isEmpty, responder.journal.isEmpty else { return }
        let message = "forbidPlaintext had no request to search; if the app sent one, it bypassed these stubs"
        failures.append(StubFailure(message, at: site, isWarning: true))
    }

    /// A client that retries makes one mistake, not five.
    private static func merged(_ failures: [StubFailure]) -> [StubFailure] {
        func key(_ failure: StubFailure) -> String { "\(failure.site.fileID):\(failure.site.line) \(failure.message)" }
        var counts: [String: Int] = Dictionary(failures.map { (key($0), 1) }, uniquingKeysWith: +)
        return failures.compactMap { failure in
            guard let count = counts.removeValue(forKey: key(failure)) else { return nil }
            var merged: StubFailure = failure
            if count > 1 { merged.message += "\n  this happened \(count) times" }
            return merged
        }
    }
}

extension Finding {
    /// A capture may fairly lack a body, but a test whose body cannot be read would pass whatever it sent.
    func fails(_ request: RecordedRequest) -> Bool {
        severity == .error || (rule == .uncheckedBody && !request.isBodyCaptured)
    }
}

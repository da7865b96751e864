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
    private let journal: [RequestRecord<StubEntry>]
    private let apis: [RoutedContract]
    private let site: CallSite
    private let blamesStubs: Bool
    private var failures: [StubFailure] = []
    private var metExpectations: Set<Int> = []
    private var broken: Set<ContractRule> = []

    /// Made only once there is something to print.
    private lazy var policy: SecretPolicy = settings.secretPolicy(of: responder)
    /// Made only for a stub that no request used.
    private lazy var disuse: DisuseReview = DisuseReview(journal: journal, apis: apis)

    private var settings: CheckSettings { state.settings }

    static func failures(
        of state: Stubs.State, responder: Responder<StubEntry>, apis: [RoutedContract], site: CallSite,
        blamesStubs: Bool
    ) -> [StubFailure] {
        var review = ScopeReview(state: state, responder: responder, apis: apis, site: site, blamesStubs: blamesStubs)
        for failure in state.failures where !review.isExcused(failure.rule.map { [$0] } ?? [], where: { _ in false }) {
            review.failures.append(failure)
        }
        for entry in responder.entries { review.check(entry) }
        for case let entry? in review.journal.map(\.entry) where entry.isFromClosure { review.check(entry) }
        for record in review.journal { review.check(record) }
        for row in responder.rows { review.checkUse(of: row) }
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
        journal = responder.journal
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
            guard !settings.allows(rules, where: { $0 == operation.id }) else { continue }
            let isWarning: Bool = finding.severity != .error
            let message: String =
                isWarning
                ? "the stub \(entry.stub): \(text)"
                : "the server could never send \(entry.stub): \(text)\n  if that is the point, add .brokenOnPurpose()"
            failures.append(StubFailure(message, at: entry.site, isWarning: isWarning))
        }
    }

    /// Reports a stub that could never match, or else that no request used.
    private mutating func checkUse(of row: Responder<StubEntry>.Row) {
        let entry: StubEntry = row.entry
        guard !row.isUsed, entry.stub.defect == nil else { return }
        let mistakes: [String] = disuse.unknownNames(of: entry)
        failures += mistakes.map { StubFailure($0, at: entry.site) }
        guard mistakes.isEmpty, entry.expectsRequest else { return }
        let place: String = entry.placeInSequence.map { ", stub \($0) in its sequence" } ?? ""
        let violation = Violation(
            rules: [.unusedStub],
            text: "no request used \(entry.stub)\(place) (\(ContractRule.unusedStub))\n  "
                + disuse.reason(for: entry, isRemoved: row.isRemoved),
            isWarning: !settings.enforced.contains(.unusedStub))
        guard !isExcused(violation.rules, where: { $0 == entry.stub.operation?.id }) else { return }
        failures.append(StubFailure(violation.text, at: entry.site, isWarning: violation.isWarning))
    }

    /// Whether the test allows or expects one of the rules to be broken. `isFor` tells which operations are at fault.
    private mutating func isExcused(_ rules: Set<ContractRule>, where isFor: (OperationID) -> Bool) -> Bool {
        let expected: [Int] = settings.expectations.indices.filter {
            settings.expectations[$0].covers(rules, where: isFor)
        }
        metExpectations.formUnion(expected)
        return !expected.isEmpty || settings.allows(rules, where: isFor)
    }

    private mutating func check(_ record: RequestRecord<StubEntry>) {
        let leftOut: LeftOutCall? = leftOutCall(in: record)
        let found: [Violation] = violations(in: record, leftOut: leftOut)
        guard !found.isEmpty else { return }
        let title: String = leftOut?.title ?? record.request.recorded.description
        for violation in found {
            broken.formUnion(violation.rules)
            guard !isExcused(violation.rules, where: record.isFor) else { continue }
            failures.append(
                StubFailure(
                    "\(title): \(violation.text)",
                    at: (blamesStubs ? record.entry?.site : nil) ?? site,
                    isWarning: violation.isWarning))
        }
    }

    /// The operation without a member that a request calls, unless a stub that was made for that request answered it.
    private func leftOutCall(in record: RequestRecord<StubEntry>) -> LeftOutCall? {
        if let entry = record.entry, entry.host == nil { return nil }
        let message: HTTPRequest = record.request.message
        guard let reading = record.request.reading, let operation = reading.verdict.operation else {
            return apis.compactMap { $0.leftOutCall(message) }.first
        }
        // The contract in the file also has the operations whose URLs could be mistaken for a member's.
        let call: LeftOutCall? = apis[reading.api].leftOutCall(message)
        return call?.operation.title == operation.title ? call : nil
    }

    private mutating func violations(in record: RequestRecord<StubEntry>, leftOut: LeftOutCall?) -> [Violation] {
        var found: [Violation] = leaks(in: record.request.original)
        var unknownOperation: String?
        if let reading = record.request.reading {
            for (finding, text) in texts(of: responder.findings(for: record), in: apis[reading.api].embedded) {
                if finding.rule != .unknownOperation {
                    let rules: Set<ContractRule> = ContractRule.all(covering: finding)
                    let isFailure: Bool = finding.fails(record.request.original)
                    found.append(Violation(rules: rules, text: text, isWarning: !isFailure))
                } else if leftOut == nil {
                    unknownOperation = text
                }
            }
        }
        if state.withheld.contains(record.request.message), isExcused([.forbiddenPlaintext], where: record.isFor) {
            let text = "no stub answers this request, and a forbidden secret is never passed through"
            found.append(Violation(rules: [.noStub], text: "\(text) (\(ContractRule.noStub))"))
        }
        guard case .missed(let miss) = record.fate else {
            guard let leftOut, record.request.reading?.verdict.operation == nil else { return found }
            return found + [Violation(rules: [.leftOutOperation], text: leftOut.uncheckedText)]
        }
        var headline = "no stub answers this request (\(ContractRule.noStub))"
        if let unknownOperation {
            broken.insert(.unknownOperation)
            // It is the reason why there is no stub. Excusing it does not make the request answered.
            if !isExcused([.unknownOperation], where: record.isFor) { headline = unknownOperation }
        }
        let url: String = record.request.original.maskedURL(
            by: policy, evidence: [record.request.reading?.evidence, leftOut?.evidence].compactMap { $0 })
        let advice: [String] = leftOut.map { [$0.advice] } ?? miss.advice(for: record.request, among: apis)
        let lines: [String] = [headline, "sent: \(record.request.message.method.printable) \(url)"] + advice
        return found + [Violation(rules: [.noStub], text: lines.joined(separator: "\n  "))]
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
                ? "\(journal.count.counted("request was", "requests were")) sent"
                : "the requests broke \(others.listed("and"))"
            failures.append(
                StubFailure(
                    "a request\(scope) was expected to break the rule \(expectation.rule), and none did; \(detail)",
                    at: expectation.site))
        }
    }

    /// Only a warning, since a `setUp` may forbid a secret for tests that rightly send nothing.
    private mutating func checkThatSecretsWereSought() {
        guard !settings.secrets.isEmpty, journal.isEmpty else { return }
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

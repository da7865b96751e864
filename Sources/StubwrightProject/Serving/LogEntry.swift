import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// One line of a server's log, and what follows it. Its secrets are masked, but it may hold any character.
package struct LogEntry: Sendable {
    package var status: Int?
    package var text: String
    /// What answered a request.
    package var origin: String?
    package var notes: [String] = []
    package var findings: [Finding] = []
}

extension LogEntry {
    private static let mostFindings: Int = 200

    /// The line for a request. `method` is as it was sent.
    init(_ call: MockCall, method: String, _ answer: MockAnswer, findings: [Finding], maskedBy policy: SecretPolicy) {
        let shown: [Finding] =
            findings.count <= Self.mostFindings
            ? findings : Array(findings.filter { $0.severity == .error }.prefix(Self.mostFindings))
        let target: String = policy.maskedTarget(of: call.verdict, in: call.api.checker.bodies.contract)
        // A fixture may be named after a secret that chose it.
        let namesSecret: Bool = answer.problem != nil || target.utf8.contains(UInt8(ascii: "*"))
        self.init(
            status: answer.response.status,
            text: "\(call.verdict.operation == nil ? policy.masking(method) : method) \(target)",
            origin: namesSecret ? policy.masking(answer.origin) : answer.origin,
            notes: answer.notes.map(policy.masking), findings: FindingFinisher(policy: policy).masked(shown))
        if shown.count < findings.count { notes.append("\(findings.count - shown.count) more findings are left out") }
    }
}

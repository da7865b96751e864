import StubwrightDocument
import StubwrightResponder

/// What became of the requests in a run of `serve`, which decides its exit status.
package struct ServeTally: Sendable {
    package private(set) var requests: Int = 0
    /// The requests that broke the contract, or whose upstream answer did.
    package private(set) var broken: Int = 0
    /// The requests that could not be checked, answered or saved.
    package private(set) var failed: Int = 0

    mutating func count(_ call: MockCall, _ answer: MockAnswer) {
        let isUnanswered: Bool =
            (answer.problem != nil && [500, 502, 503].contains(answer.response.status))
            || answer.findings.contains { $0.rule == .requestFailed }
        let isUnsaved: Bool = answer.findings.contains { $0.rule == .unwritable }
        requests += 1
        if call.findings.contains(where: \.blamesMessage) {
            broken += 1
        } else if call.findings.hasErrors || call.hasUnreadBody || isUnanswered || isUnsaved {
            failed += 1
        }
    }
}

extension MockCall {
    /// Whether a body of a type that can be checked was not. The finding for any other type, such as XML, has a pointer.
    var hasUnreadBody: Bool { findings.contains { $0.rule == .uncheckedBody && $0.pointer == nil } }
}

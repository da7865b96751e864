import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

extension Stub {
    /// What the contract and HTTP have against the parts of this response that a test made, at the default severities.
    func findings(settings: CheckSettings) -> [Finding] {
        let found: [Finding] = contractFindings(settings: settings)
        guard !found.hasErrors, response.origin == .test, !response.isBrokenOnPurpose, !response.body.isEmpty,
            let status = response.status, HTTPResponse.hasNoBody(status: status, method: "")
        else { return found }
        return [Finding(.unexpectedBody, "HTTP allows no body with the status \(status)", at: nil)]
    }

    private func contractFindings(settings: CheckSettings) -> [Finding] {
        let isMadeInTest: Bool = response.origin == .test
        guard isMadeInTest || hasHeadersFromTest, !response.isBrokenOnPurpose, let operation,
            var message = response.message
        else { return [] }
        if !isMadeInTest { message.body = .notCaptured }
        do {
            let declared: APIOperation = try operation.resolved().operation
            let checker: ExchangeChecker = settings.checker(
                for: try operation.embedded.router(baseURL: nil), of: operation.embedded)
            let findings: [Finding] = checker.findings(for: message, of: declared)
            if !operation.lists(message.status) {
                // `default` describes the API's own errors, which a body in JSON is taken for.
                let isJSON: Bool = message.headers["Content-Type"].map { MediaType($0).isJSON } == true
                guard isJSON, !findings.contains(where: { $0.rule == .undeclaredStatus }) else { return [] }
            }
            // A fixture has no headers of its own, so their absence is no fault of the test's.
            let faults: [Finding] = findings.filter {
                $0.rule != .missingHeader && (isMadeInTest || $0.rule != .uncheckedBody)
            }
            guard !faults.isEmpty, let edits, let original = edits.original.message else { return faults }
            return edits.faultsBroughtIn(faults, in: response, beside: checker.findings(for: original, of: declared))
        } catch {
            return [error]
        }
    }
}

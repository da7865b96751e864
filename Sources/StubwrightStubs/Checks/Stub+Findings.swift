import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

extension Stub {
    /// What the contract has against the parts of this response that a test made.
    func findings(settings: CheckSettings) -> [Finding] {
        guard isMadeInTest || hasHeadersFromTest, !isBrokenOnPurpose, let operation, let status = outcome.status
        else { return [] }
        do {
            let declared: APIOperation = try operation.resolved().operation
            let checker: ExchangeChecker = settings.checker(
                for: try operation.embedded.router(baseURL: nil), of: operation.embedded)
            let response = HTTPResponse(
                status: status, headers: HTTPHeaders(headers), body: isMadeInTest ? HTTPBody(body) : .notCaptured)
            let findings: [Finding] = checker.findings(for: response, of: declared)
            if !operation.lists(status) {
                // `default` describes the API's own errors, which a body in JSON is taken for.
                let isJSON: Bool = header("Content-Type").map { MediaType($0).isJSON } == true
                guard isJSON, !findings.contains(where: { $0.rule == .undeclaredStatus }) else { return [] }
            }
            // A fixture has no headers of its own, so their absence is no fault of the test's.
            return checker.bodies.options.rules.apply(to: findings).filter {
                $0.rule != .missingHeader && (isMadeInTest || $0.rule != .uncheckedBody)
            }
        } catch {
            return [error]
        }
    }
}

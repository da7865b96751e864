import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

extension APIContract {
    /// What is wrong with one request, for stubs that another library serves. Empty if it keeps to the contract, or is
    /// for a host that the contract does not describe.
    ///
    /// - Parameters:
    ///   - request: Its own body is not read.
    ///   - body: Empty where there is none. Nil where it cannot be read: that is reported as unchecked, not as missing.
    /// - Returns: The text of each error.
    public func violations(in request: URLRequest, body: Data?) -> [String] {
        do {
            let settings = CheckSettings()
            let api = RoutedContract(embedded: embedded, router: try embedded.router(baseURL: baseURL))
            let checker: ExchangeChecker = settings.checker(for: api.router, of: embedded)
            let recorded = RecordedRequest(request, body: body)
            let verdict: ExchangeVerdict = checker.check(Exchange(request: recorded.message))
            if verdict.operation == nil, let call = api.leftOutCall(recorded.message) {
                return ["\(call.title): \(call.uncheckedText)"]
            }
            if case .unknown(let miss) = verdict.routing, !miss.isHostCertain { return [] }
            let findings: [Finding] = FindingFinisher().finish(
                verdict.requestFindings, rules: checker.bodies.options.rules
            ).filter {
                $0.fails(recorded)
            }
            return embedded.texts(of: findings).map { "\(verdict.operation?.title ?? embedded.name): \($0.text)" }
        } catch {
            return [embedded.text(of: error)]
        }
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// What one of a responder's contracts makes of a request.
package struct RequestReading: Sendable {
    /// The contract's place among the responder's.
    package let api: Int
    package let verdict: ExchangeVerdict
    /// The request's secrets.
    package let evidence: Evidence
    let owner: ObjectIdentifier

    /// A reading by each contract whose business the request is. Those that found an operation come first.
    static func all(of request: HTTPRequest, by apis: [ServedAPI]) -> [RequestReading] {
        let readings: [RequestReading] = apis.enumerated().compactMap { index, api in
            let verdict: ExchangeVerdict = api.checker.check(Exchange(request: request))
            switch verdict.routing {
            case .found: break
            case .unknown(let miss): guard miss.isHostCertain else { return nil }
            case .otherHost: return nil
            }
            return RequestReading(
                api: index, verdict: verdict, evidence: api.checker.evidence(of: verdict), owner: api.owner)
        }
        return readings.filter { $0.verdict.operation != nil } + readings.filter { $0.verdict.operation == nil }
    }

    /// The operations that the request's URL leads to. There are several where no URL tells them apart.
    var operations: [OperationID] {
        guard case .found(let routes) = verdict.routing else { return [] }
        return routes.map { OperationID($0.operation, owner: owner) }
    }

    func leads(to operation: OperationID) -> Bool { operations.contains(operation) }

    /// Whether this is the one operation that the request was taken for.
    func isTaken(for operation: OperationID) -> Bool {
        operation.owner == owner && verdict.operation.map(operation.names) == true
    }
}

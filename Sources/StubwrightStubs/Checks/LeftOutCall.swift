import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A request to an operation that the contract has, and that `operations` leaves out of the generated file.
struct LeftOutCall {
    let operation: APIOperation
    /// The secrets of the request.
    let evidence: Evidence

    /// `router` knows only such operations. Nil where the request calls none of them.
    init?(_ request: HTTPRequest, by router: Router) {
        let checker = ExchangeChecker(ContractChecker(contract: router.contract), router: router)
        let verdict: ExchangeVerdict = checker.route(Exchange(request: request))
        guard case .found(let routes) = verdict.routing else { return nil }
        operation = routes[0].operation
        evidence = checker.evidence(of: verdict)
    }

    var title: String { operation.title.printable }

    var advice: String {
        "this operation is left out of the generated stubs by `operations`; "
            + "add \(operation.title.quoted) to that list, and run `stubwright generate`"
    }

    /// The failure of such a request that was answered all the same.
    var uncheckedText: String { "this request was not checked (\(ContractRule.leftOutOperation))\n  \(advice)" }
}

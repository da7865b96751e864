import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Tells a refusal that shows drift from one that only shows what data this server holds.
struct Refusals {
    /// These speak of an account or of a resource's state, and not of the request.
    private static let circumstantial: Set<Int> = [402, 409, 412, 423, 424, 425, 451]

    private let checker: ExchangeChecker
    /// For each operation, a fixture in which it succeeds.
    private var successes: [Node: String] = [:]

    /// `fixtures` are the contract's.
    init(fixtures: [Fixture], checker: ExchangeChecker) {
        self.checker = checker
        var names: Set<String> = []
        for fixture in fixtures {
            guard !fixture.isInvalid, case .body(let name, .response(let key)) = fixture.binding.subject,
                !key.isFailure, let operation = checker.router.contract.operation(ifNamed: name),
                key != .fallback || Self.succeedsByDefault(operation, in: checker.router.contract),
                names.insert(name).inserted
            else { continue }
            successes[operation.node] = successes[operation.node] ?? fixture.path
        }
    }

    /// `default` stands for the errors, unless there is no other response for success.
    private static func succeedsByDefault(_ operation: APIOperation, in contract: Contract) -> Bool {
        (try? contract.responses(of: operation))?.allSatisfy { $0.key == .fallback || $0.key.isFailure } == true
    }

    /// The error for a 4xx answer to a valid request that a fixture shows succeeding. `namesExample` says whether the
    /// request may name something that exists only in an example, which no server need know.
    func drift(_ status: Int, to request: HTTPRequest, of operation: APIOperation, namesExample: Bool) -> Finding? {
        guard let fixture = successes[operation.node], !Self.circumstantial.contains(status),
            !(namesExample && [404, 410].contains(status))
        else { return nil }
        let verdict: ExchangeVerdict = checker.check(Exchange(request: request, response: nil))
        guard !verdict.requestFindings.hasErrors else { return nil }
        return Finding(
            .unexpectedStatus, "\(operation.title) answered \(status) to a request that the contract allows",
            at: operation.location, severity: .error,
            notes: [
                Note("this fixture shows it succeeding", at: Location(path: fixture)),
                Note(
                    "the API has drifted, or the request needs other values under `verify` in stubwright.yaml"
                        + (status == 404 ? ", or --base-url lacks the base path" : "")),
            ])
    }
}

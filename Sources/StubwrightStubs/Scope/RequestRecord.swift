import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A contract at the base URL that a test has given it.
struct ServedAPI: Sendable {
    let embedded: EmbeddedContract
    let router: Router

    func check(_ request: HTTPRequest, _ settings: CheckSettings) -> ExchangeVerdict {
        settings.checker(for: router, of: embedded).check(Exchange(request: request))
    }
}

/// What one of a test's contracts makes of a request.
struct RequestReading: Sendable {
    /// The contract's place among the test's.
    let api: Int
    let embedded: EmbeddedContract
    let verdict: ExchangeVerdict

    /// Nil for a request that is none of this contract's business.
    init?(_ request: HTTPRequest, api: Int, in apis: [ServedAPI], settings: CheckSettings) {
        self.api = api
        embedded = apis[api].embedded
        verdict = apis[api].check(request, settings)
        switch verdict.routing {
        case .found: break
        case .unknown(let miss): guard miss.isHostCertain else { return nil }
        case .otherHost: return nil
        }
    }

    /// True of several operations where no URL tells them apart.
    func leads(to operation: Generated.Operation) -> Bool {
        guard operation.embedded === embedded, case .found(let routes) = verdict.routing else { return false }
        return routes.contains { operation.names($0.operation) }
    }
}

/// One request, and what became of it.
struct RequestRecord: Sendable {
    private(set) var request: RecordedRequest
    let reading: RequestReading?
    /// That of the settings under which `reading` was made.
    let revision: Int
    var entry: StubEntry?
    /// Lines that help to find out why no stub answered.
    var adviceIfUnstubbed: [String]?

    init(_ request: RecordedRequest, reading: RequestReading?, revision: Int) {
        self.request = request
        self.reading = reading
        self.revision = revision
        self.request.parameters = reading?.verdict.parameters ?? []
        self.request.operationTitle = reading?.verdict.operation?.title.printable
    }

    /// `Stub.unchecked` is the way out of the contract.
    var isChecked: Bool { entry.map { $0.host != nil || $0.stub.operation != nil } ?? true }

    func isFor(_ operation: Generated.Operation) -> Bool {
        if let answered = entry?.stub.operation, entry?.host == nil {
            return answered.isSame(as: operation)
        }
        return reading?.embedded === operation.embedded && reading?.verdict.operation.map(operation.names) == true
    }
}

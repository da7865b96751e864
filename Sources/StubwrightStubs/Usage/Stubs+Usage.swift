import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import StubwrightUsage

extension Stubs {
    /// Writes down every request of a finished scope, if usage is being recorded. Returns what could not be.
    func recordUsage(settings: CheckSettings) -> [StubFailure] {
        guard let folder = UsageFolder.current else { return [] }
        lazy var policy: SecretPolicy = settings.secretPolicy(of: responder)
        func isSecret(key: String) -> Bool {
            !key.utf8.allSatisfy { $0.isASCIIAlphanumeric || $0.isAny(of: "_-$") } || policy.masking(key) != key
                || key.withUTF8Bytes(policy.holdsSecret)
        }
        var failures: Set<String> = []
        for record in responder.journal {
            let request: HTTPRequest = record.request.message
            guard let reading = record.request.reading, let taken = reading.verdict.operation else {
                failures.formUnion(apis.compactMap { unrecorded(request, to: $0) })
                continue
            }
            let api: RoutedContract = apis[reading.api]
            // Where no URL tells operations apart, the stub that answered does.
            let operation: APIOperation = (try? record.entry?.stub.operation?.resolved().operation) ?? taken
            let failure: String? = folder.save(about: operation, in: api.embedded) { () throws(Finding) in
                try UsageRecord(of: request, readAs: reading.verdict, to: operation, by: api.router, isSecret: isSecret)
            }
            if let failure { failures.insert(failure) }
        }
        return failures.sorted().map { StubFailure($0, at: site) }
    }

    /// The failure for a request to an operation of which the generated file holds too little to record.
    private func unrecorded(_ request: HTTPRequest, to api: RoutedContract) -> String? {
        api.leftOutCall(request).map { "the usage of \($0.title) was not recorded: \($0.advice)" }
    }
}

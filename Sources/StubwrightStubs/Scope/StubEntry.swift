import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// A stub in a test's table.
struct StubEntry: TableEntry {
    /// Makes the stub when a request comes.
    enum Maker: Sendable {
        case closure(@Sendable (RecordedRequest) -> Stub)
        case defaults(of: EmbeddedContract, Generated.Defaults)
    }

    /// Where there is a `maker`, only a stand-in.
    let stub: Stub
    let site: CallSite
    /// Set for a stub that answers a whole host, whatever its own operation.
    var host: HostName?
    var hold: HeldResponse?
    /// As in "2 of 3", for a stub of a sequence.
    var placeInSequence: String?
    var maker: Maker?
    /// Whether a test's closure made the stub, which is then in the journal and not in the table.
    var isFromClosure: Bool = false

    var response: CannedResponse { stub.response }
    var isOnceOnly: Bool { stub.isOnceOnly }

    /// False for a stub that stands by for whatever may come, and so is no sign of a mistake if nothing does.
    var expectsRequest: Bool {
        if case .defaults? = maker { false } else { host == nil }
    }

    var target: EntryTarget<RecordedRequest> {
        if let host { return .host(host) }
        if case .defaults(let contract, _)? = maker { return .contract(owner: ObjectIdentifier(contract)) }
        switch stub.target {
        case .operation(let operation): return .operation(operation.id)
        case .unchecked(let isMatch): return .unchecked { isMatch($0.urlRequest) }
        }
    }

    func objection(to request: ReceivedRequest<RecordedRequest>) -> String? {
        if case .defaults? = maker, defaultStub(for: request) == nil {
            return "the operation has no stub for a success"
        }
        let recorded: RecordedRequest = request.recorded
        for condition in stub.conditions {
            if let reason = condition(recorded) { return reason }
        }
        return nil
    }

    func answering(_ request: ReceivedRequest<RecordedRequest>) -> StubEntry {
        if case .closure(let makeStub)? = maker {
            return StubEntry(stub: makeStub(request.recorded), site: site, isFromClosure: true)
        }
        return defaultStub(for: request).map { StubEntry(stub: $0, site: site) } ?? self
    }

    private func defaultStub(for request: ReceivedRequest<RecordedRequest>) -> Stub? {
        guard case .defaults(_, let defaults)? = maker else { return nil }
        return (request.reading?.verdict.operation?.title).flatMap { defaults[$0]?() }
    }
}

extension ReceivedRequest<RecordedRequest> {
    /// The request as a test sees it, with what its contract made of it.
    var recorded: RecordedRequest {
        var request: RecordedRequest = original
        request.parameters = reading?.verdict.parameters ?? []
        request.operationTitle = reading?.verdict.operation?.title.printable
        request.evidence = reading?.evidence
        return request
    }
}

import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// A stub in a test's table.
struct StubEntry: TableEntry {
    let stub: Stub
    let site: CallSite
    /// Set for a stub that answers a whole host, whatever its own operation.
    var host: HostName?
    var hold: HeldResponse?
    /// As in "2 of 3", for a stub of a sequence.
    var placeInSequence: String?

    var response: CannedResponse { stub.response }
    var isOnceOnly: Bool { stub.isOnceOnly }

    /// False for a stub that stands by for whatever may come, and so is no sign of a mistake if nothing does.
    var expectsRequest: Bool { host == nil }

    var target: EntryTarget<RecordedRequest> {
        if let host { return .host(host) }
        switch stub.target {
        case .operation(let operation): return .operation(operation.id)
        case .unchecked(let isMatch): return .unchecked { isMatch($0.urlRequest) }
        }
    }

    func objection(to request: ReceivedRequest<RecordedRequest>) -> String? {
        let recorded: RecordedRequest = request.recorded
        for condition in stub.conditions {
            if let reason = condition(recorded) { return reason }
        }
        return nil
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

import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightResponder

/// Stubs that are made when a request comes.
extension Stubs {
    /// Lets each operation answer with its first success, such as `ok`, wherever no other stub does, whenever that was
    /// added. A default needs no request.
    ///
    /// It returns these stubs, so that a preview takes one line.
    @discardableResult
    public func addDefaults(
        for contract: APIContract, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) -> Stubs {
        let site = CallSite(fileID, filePath, line)
        let embedded: EmbeddedContract = contract.embedded
        if !apis.contains(where: { $0.embedded === embedded }) {
            fail("there are no defaults to add: " + reasonForAbsence(of: contract), at: site)
        } else if let defaults = contract.defaults {
            let stub = Stub(standingFor: "the defaults of \(embedded.name)", target: .unchecked { _ in false })
            responder.add([StubEntry(stub: stub, site: site, maker: .defaults(of: embedded, defaults))])
        } else {
            fail(
                "the stubs for \(embedded.name) have no defaults; run `stubwright generate` again, "
                    + "with the default back end",
                at: site)
        }
        return self
    }

    /// Answers each request to an operation with the stub that `makeStub` returns for it, which is checked like any other.
    ///
    /// The closure may run on any thread. If it throws, or returns a stub of another operation, the test fails.
    public func answer(
        _ operation: some StubbedOperation, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line, with makeStub: @escaping @Sendable (RecordedRequest) throws -> Stub
    ) {
        let site = CallSite(fileID, filePath, line)
        let own: Generated.Operation = operation._operation
        requireContract(of: own, at: site)
        let standIn = Stub(standingFor: "\(own.name).answer", target: .operation(own))
        let checked: @Sendable (RecordedRequest) -> Stub = { request in
            do {
                let stub: Stub = try makeStub(request)
                guard stub.operation?.id == own.id else {
                    return standIn.failing("its closure returned \(stub), which is no stub of \(own.name)")
                }
                guard stub.conditions.isEmpty, !stub.isOnceOnly else {
                    return standIn.failing("its closure returned a stub with `matching` or `once`, which come too late")
                }
                return stub.statusFault.map(standIn.failing) ?? stub
            } catch {
                return standIn.failing("its closure threw \("\(error)".printable)")
            }
        }
        responder.add([StubEntry(stub: standIn, site: site, maker: .closure(checked))])
    }
}

extension Stub {
    /// Holds a place in the table. Should it ever answer, the request is refused.
    fileprivate init(standingFor name: String, target: Target) {
        let code: Int = URLError.Code.unsupportedURL.rawValue
        self.init(name: name, target: target, response: CannedResponse(.transportFailure(code: code), origin: .test))
    }
}

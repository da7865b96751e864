import StubwrightDocument
import StubwrightHTTP

extension ContractChecker {
    /// The object or list that a body spells, in whichever format it is. Nil for any other body. That of an event
    /// stream is the list of its data.
    package func structure(of body: Body, against expectation: BodyExpectation) -> Document? {
        let payload: Payload = payload(of: body, against: expectation)
        guard let document = payload.events?.data ?? payload.document else { return nil }
        return document.root.kind == .object || document.root.kind == .array ? document : nil
    }
}

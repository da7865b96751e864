import StubwrightDocument
import StubwrightHTTP

extension ContractChecker {
    /// The object or list that a body spells, in whichever format it is. Nil for any other body.
    package func structure(of body: Body, against expectation: BodyExpectation) -> Document? {
        guard let document = payload(of: body, against: expectation).document else { return nil }
        return document.root.kind == .object || document.root.kind == .array ? document : nil
    }
}

import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

extension Stubs {
    /// The requests so far and their stubs' responses as a HAR file, which `stubwright check` reads.
    ///
    /// Secrets are redacted in URLs, headers and bodies, and a body that cannot be rid of them is left out. So is a
    /// response that is broken on purpose, or that came from the network.
    public func har() -> Data {
        let redactor = Redactor(state.withLock { $0.settings }.secretPolicy(of: responder))
        var writer = HARWriter()
        for (exchange, entry, checker) in responder.exchanges {
            writer.add(
                RedactedExchange(exchange, by: redactor, checker: checker),
                comment: entry.map { redactor.policy.masking($0.stub.description) })
        }
        return Data(writer.text.utf8)
    }
}

import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

extension Stubs {
    /// The requests so far and their stubs' responses as a HAR file, which `stubwright check` reads.
    ///
    /// Credentials in headers and queries are redacted, and bodies are as they were sent. A response that is broken on
    /// purpose, or that came from the network, is left out.
    public func har() -> Data {
        var writer = HARWriter(version: toolVersion, routers: apis.map(\.router))
        for record in responder.journal {
            var exchange = Exchange(request: record.request.message)
            if let response = record.entry?.response, !response.isBrokenOnPurpose {
                exchange.response = response.message
            }
            writer.add(exchange, comment: record.entry?.stub.description)
        }
        return Data(writer.text.utf8)
    }
}

import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

extension Stubs {
    /// The requests so far and their stubs' responses as a HAR file, which `stubwright check` reads.
    ///
    /// Credentials in headers and queries are redacted, and bodies are as they were sent. A response that is broken on
    /// purpose, or that came from the network, is left out.
    public func har() -> Data {
        var writer = HARWriter(version: toolVersion, routers: apis.map(\.router))
        for record in state.withLock({ $0.records }) {
            var exchange = Exchange(request: record.request.message)
            if let stub = record.entry?.stub, let status = stub.outcome.status, !stub.isBrokenOnPurpose {
                exchange.response = HTTPResponse(
                    status: status, headers: HTTPHeaders(stub.headers), body: HTTPBody(stub.body))
            }
            writer.add(exchange, comment: record.entry?.stub.description)
        }
        return Data(writer.text.utf8)
    }
}

import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// Brings a scope the requests that other processes send for one of its contracts.
final class StubServer: RequestSource {
    /// How long the end of a scope waits for a test's own closures.
    private static let patience: TimeInterval = 10

    let url: String
    private let server: HTTPServer
    private let matching: DispatchGroup = DispatchGroup()
    private let fail: @Sendable (String) -> Void

    init(for stubs: Stubs, map: URLMap, at site: CallSite) throws(ListenError) {
        fail = { [weak stubs] message in stubs?.fail(message, at: site) }
        server = try HTTPServer { [weak stubs] refusal in
            // An app that cancels an upload leaves one unfinished on purpose.
            stubs?.fail(
                "the server refused a request with \(refusal.status): \(refusal.reason)", at: site,
                rule: refusal == .unfinished ? .uncheckedBody : nil)
        } handler: { [weak stubs, matching] sent, reply in
            guard let stubs else { return reply.drop() }
            // A test's closure may be slow, or wait for another request. A queue of its own always gets a thread.
            DispatchQueue(label: "Stubwright.server").async(group: matching) {
                let call = ServedCall(sent, map: map)
                let pending = PendingRequest(receiver: { call.deliver($0, by: reply) })
                reply.onLeave { pending.cancel() }
                stubs.serve(call.request, as: pending)
            }
        }
        url = server.origin + map.basePath
    }

    func drain() {
        server.stop()
        if matching.wait(timeout: .now() + Self.patience) == .timedOut {
            fail("a request was not checked: its `matching` or `answer` closure was still running when the test ended")
        }
    }
}

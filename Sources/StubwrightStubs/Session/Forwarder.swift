import Foundation

/// Sends the requests for hosts that a test lets through. It follows no redirect, since the next host may not be let
/// through: the redirect goes back to the stubs like any other.
final class Forwarder: NSObject, URLSessionTaskDelegate, Sendable {
    private static let session: URLSession = {
        let configuration: URLSessionConfiguration = Interceptors.bypassingConfiguration
        // Every test shares this session, so it must remember nothing.
        configuration.urlCache = nil
        configuration.httpCookieStorage = nil
        configuration.urlCredentialStorage = nil
        return URLSession(configuration: configuration, delegate: Forwarder(), delegateQueue: nil)
    }()

    /// On Linux, making or cancelling a task from within a session's own queue deadlocks.
    private static let queue: DispatchQueue = DispatchQueue(label: "Stubwright.forwarder")

    static func send(_ request: URLRequest, as pending: PendingRequest, answeringOn answerQueue: DispatchQueue?) {
        queue.async {
            let task: URLSessionDataTask = session.dataTask(with: request) { data, response, error in
                let reply: Reply =
                    if error == nil, let response = response as? HTTPURLResponse {
                        .success((data ?? Data(), response))
                    } else {
                        .failure(error as? URLError ?? URLError(.badServerResponse, for: request))
                    }
                (answerQueue ?? DispatchQueue(label: "Stubwright.answer")).async { pending.finish(reply) }
            }
            task.resume()
            pending.onCancel { queue.async { task.cancel() } }
        }
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        completionHandler(nil)
    }
}

import Foundation
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

typealias Reply = Result<(data: Data, response: HTTPURLResponse), URLError>

/// A request that is waiting for its answer. It ends once, whichever of an answer and a cancellation comes first.
public final class PendingRequest: Sendable {
    private struct State {
        var completion: (@Sendable (Reply) -> Void)?
        var onCancel: (@Sendable () -> Void)?
        var isCancelled: Bool = false
    }

    private let state: Locked<State>

    init(completion: @escaping @Sendable (Reply) -> Void) {
        state = Locked(State(completion: completion))
    }

    /// Ends the request with `URLError.cancelled`, unless it has ended already.
    public func cancel() {
        let before: State = state.withLock { state in
            defer { state = State(isCancelled: state.isCancelled || state.completion != nil) }
            return state
        }
        before.onCancel?()
        before.completion?(.failure(URLError(.cancelled)))
    }

    func finish(_ reply: Reply) {
        let completion: (@Sendable (Reply) -> Void)? = state.withLock { state in
            defer { state = State(isCancelled: state.isCancelled) }
            return state.completion
        }
        completion?(reply)
    }

    /// Runs at once if the request was cancelled before.
    func onCancel(_ handler: @escaping @Sendable () -> Void) {
        let isCancelled: Bool = state.withLock { state in
            if state.completion != nil { state.onCancel = handler }
            return state.isCancelled
        }
        if isCancelled { handler() }
    }
}

extension Stub {
    /// The response in Foundation's types, with its body in one piece.
    func reply(to request: URLRequest) -> Reply {
        if case .transport(let code) = outcome { return .failure(URLError(code, for: request)) }
        guard let message = response.message(answering: request.httpMethod ?? "GET"), let url = request.url,
            let head = HTTPURLResponse(
                url: url, statusCode: message.status, httpVersion: "HTTP/1.1", headerFields: message.headers.dictionary)
        else { return .failure(URLError(.badURL)) }
        return .success((Data(message.body.bytes ?? []), head))
    }
}

extension URLError {
    init(_ code: Code, for request: URLRequest, because reason: String? = nil) {
        var info: [String: Any] = [:]
        info[NSURLErrorFailingURLErrorKey] = request.url
        info[NSLocalizedDescriptionKey] = reason
        self.init(code, userInfo: info)
    }

    /// With a code that no client takes for a passing fault and retries, and no URL, which may hold a secret.
    init(refusal reason: String) {
        self.init(.unsupportedURL, userInfo: [NSLocalizedDescriptionKey: "Stubwright: \(reason)"])
    }

    /// The text of an error that `init(refusal:)` made.
    var refusal: String? {
        (userInfo[NSLocalizedDescriptionKey] as? String).flatMap { $0.hasPrefix("Stubwright: ") ? $0 : nil }
    }
}

/// Runs timers. A queue of its own gets a thread even when tests have blocked all those of the shared pool.
let timerQueue: DispatchQueue = DispatchQueue(label: "Stubwright.timers")

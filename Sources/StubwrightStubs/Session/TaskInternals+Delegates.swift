import Foundation

/// What a session would ask its delegates. On Apple platforms a delegate need not have a method, so each is optional.
extension TaskInternals {
    /// The body that the task's delegate streams. Nil if it streams none.
    var streamedBody: RequestBody? {
        typealias Question = (URLSession, URLSessionTask, @escaping @Sendable (InputStream?) -> Void) -> Void
        guard let task, let session, let delegate = task.delegate else { return nil }
        let question: Question? = delegate.urlSession(_:task:needNewBodyStream:)
        guard let ask = question.map(Unshared.init) else { return nil }
        return .onDemand { provide in session.delegateQueue.addOperation { ask.value(session, task, provide) } }
    }

    /// Asks the task's delegate, or else the session's, which request to send. Nil declines the redirect.
    func approve(
        _ next: URLRequest, after response: HTTPURLResponse, then proceed: @escaping @Sendable (URLRequest?) -> Void
    ) {
        typealias Question = (
            URLSession, URLSessionTask, HTTPURLResponse, URLRequest, @escaping @Sendable (URLRequest?) -> Void
        ) -> Void
        guard let task, let session else { return proceed(next) }
        let delegates: [(any URLSessionTaskDelegate)?] = [
            taskDelegate, session.delegate as? any URLSessionTaskDelegate,
        ]
        for case let delegate? in delegates {
            let question: Question? = delegate.urlSession(
                _:task:willPerformHTTPRedirection:newRequest:completionHandler:)
            guard let ask = question.map(Unshared.init) else { continue }
            return session.delegateQueue.addOperation { ask.value(session, task, response, next, proceed) }
        }
        proceed(next)
    }
}

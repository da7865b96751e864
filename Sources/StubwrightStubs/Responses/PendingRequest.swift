import Foundation
import StubwrightDocument

typealias Reply = Result<(data: Data, response: HTTPURLResponse), URLError>

/// A request that is waiting for its answer, or for the rest of it. It ends once, whichever of the answer's last part
/// and a cancellation comes first.
public final class PendingRequest: Sendable {
    typealias Receiver = @Sendable ([ResponsePart]) -> Void

    private struct State {
        /// Nil once it has had the last part.
        var receiver: Receiver?
        /// How many parts of the answer have been accepted.
        var count: Int = 0
        /// The accepted parts that the receiver has not had yet.
        var outbox: [ResponsePart] = []
        /// Whether a thread is calling the receiver. It also takes what others accept meanwhile, which keeps the order.
        var isSending: Bool = false
        var onCancel: (@Sendable () -> Void)?
        var isOver: Bool = false
        var isCancelled: Bool = false
    }

    private let state: Locked<State>

    /// `receiver` gets the parts in order, and is never called from two threads at once.
    init(receiver: @escaping Receiver) {
        state = Locked(State(receiver: receiver))
    }

    /// For a caller that takes the body whole.
    convenience init(completion: @escaping @Sendable (Reply) -> Void) {
        let gathered: Locked<(data: Data, head: HTTPURLResponse?)> = Locked((Data(), nil))
        self.init(receiver: { parts in
            for part in parts {
                switch part {
                case .whole(let data, let head): completion(.success((data, head)))
                case .head(let head): gathered.withLock { $0.head = head }
                case .chunk(let chunk): gathered.withLock { $0.data.append(contentsOf: chunk.bytes) }
                case .end:
                    if case (let data, let head?) = gathered.withLock({ $0 }) { completion(.success((data, head))) }
                case .failure(let error): completion(.failure(error))
                }
            }
        })
    }

    /// Ends the request with `URLError.cancelled`, unless it has ended already.
    public func cancel() {
        let onCancel: (@Sendable () -> Void)? = state.withLock { state in
            guard !state.isOver else { return nil }
            defer { (state.onCancel, state.isOver, state.isCancelled) = (nil, true, true) }
            return state.onCancel ?? {}
        }
        guard let onCancel else { return }
        onCancel()
        state.withLock { $0.outbox.append(.failure(URLError(.cancelled))) }
        emptyOutbox()
    }

    func finish(_ reply: Reply) { send(Transmission(reply)) }

    /// Sends what has not gone yet of an answer's first `steps`.
    func send(_ transmission: Transmission, steps: Int = .max) {
        state.withLock { state in
            let parts: ArraySlice<ResponsePart> = transmission.parts(after: steps).dropFirst(state.count)
            guard !state.isOver, let last = parts.last else { return }
            state.outbox += parts
            state.count += parts.count
            if last.isLast { (state.onCancel, state.isOver) = (nil, true) }
        }
        emptyOutbox()
    }

    /// Runs at once if the request was cancelled before.
    func onCancel(_ handler: @escaping @Sendable () -> Void) {
        let isCancelled: Bool = state.withLock { state in
            if !state.isOver { state.onCancel = handler }
            return state.isCancelled
        }
        if isCancelled { handler() }
    }

    private func emptyOutbox() {
        while let (receiver, parts) = takeOutbox() {
            receiver(parts)
            state.withLock { $0.isSending = false }
        }
    }

    private func takeOutbox() -> (Receiver, [ResponsePart])? {
        state.withLock { state in
            guard !state.isSending, let receiver = state.receiver, let last = state.outbox.last else { return nil }
            if last.isLast { state.receiver = nil }
            defer { (state.outbox, state.isSending) = ([], true) }
            return (receiver, state.outbox)
        }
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

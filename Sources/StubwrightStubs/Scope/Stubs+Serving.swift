import Foundation
import StubwrightDocument
import StubwrightResponder

extension Stubs {
    /// Answers a request without `URLSession`, with the same checks: the way to fake an app's own networking protocol.
    ///
    /// It throws a `URLError` for a transport failure, or where there is no stub. A held response needs the other form.
    public func respond(to request: URLRequest) throws -> (data: Data, response: HTTPURLResponse) {
        let reply: Locked<Reply> = Locked(.failure(URLError(.unknown)))
        let replied = DispatchSemaphore(value: 0)
        let pending = PendingRequest(completion: { result in
            reply.withLock { $0 = result }
            replied.signal()
        })
        serve(RecordedRequest(request, body: RequestBody(of: request).read()), as: pending, canHold: false)
        replied.wait()
        return try reply.withLock { $0 }.get()
    }

    /// As `respond(to:)`, with a completion handler like that of `URLSession`.
    ///
    /// The handler runs before this returns, or for a held response within `release()`. A delayed response comes on
    /// the main queue if it was asked for there, and otherwise on some other.
    @discardableResult
    public func respond(to request: URLRequest, completion: @escaping (Data?, URLResponse?, (any Error)?) -> Void)
        -> PendingRequest
    {
        let handler: Unshared<(Data?, URLResponse?, (any Error)?) -> Void> = Unshared(completion)
        let pending = PendingRequest(completion: { reply in
            switch reply {
            case .success((let data, let response)): handler.value(data, response, nil)
            case .failure(let error): handler.value(nil, nil, error)
            }
        })
        let recorded = RecordedRequest(request, body: RequestBody(of: request).read())
        serve(recorded, as: pending, laterOn: Thread.isMainThread ? .main : nil)
        return pending
    }

    /// Records a request and sees to its answer. It never blocks, since on Linux every session shares one queue.
    func serve(
        _ request: RecordedRequest, as pending: PendingRequest, canHold: Bool = true,
        laterOn queue: DispatchQueue? = nil
    ) {
        guard let record = responder.answer(request.message, original: request) else {
            return pending.finish(.failure(lateRequests.refuse(request.urlRequest)))
        }
        switch record.fate {
        case .answered(let entry): answer(request, as: pending, with: entry, canHold: canHold, laterOn: queue)
        case .passedThrough: forward(request, as: pending, laterOn: queue)
        case .missed: pending.finish(.failure(URLError(refusal: "no stub answers this request")))
        }
    }

    private func answer(
        _ request: RecordedRequest, as pending: PendingRequest, with entry: StubEntry, canHold: Bool,
        laterOn queue: DispatchQueue?
    ) {
        let stub: Stub = entry.stub
        let delay: TimeInterval = entry.response.delay
        if entry.hold != nil || delay > 0 { guard keepWaiting(pending) else { return } }
        let transmission = Transmission(of: stub, to: request.urlRequest)
        let wait = ResponseDelay(seconds: delay)
        let send: HeldResponse.Answer = { steps in
            guard delay > 0 else { return pending.send(transmission, steps: steps) }
            (queue ?? DispatchQueue(label: "Stubwright.delay")).asyncAfter(deadline: wait.end(ifBegunAt: .now())) {
                pending.send(transmission, steps: steps)
            }
        }
        guard let hold = entry.hold else { return send(.max) }
        guard canHold || hold.hasReleased(transmission) else {
            let reason = "\(stub) is held, and respond(to:) cannot wait; use respond(to:completion:)"
            fail(reason, at: entry.site)
            return pending.finish(.failure(URLError(refusal: reason)))
        }
        hold.hold(pending, answer: send)
    }

    private func forward(_ request: RecordedRequest, as pending: PendingRequest, laterOn queue: DispatchQueue?) {
        guard keepWaiting(pending) else { return }
        let secrets: [PlaintextSearch] = state.withLock { $0.settings.secrets }
        if secrets.contains(where: { !$0.leaks(in: request.message).isEmpty }) {
            state.withLock { _ = $0.withheld.insert(request.message) }
            pending.finish(.failure(URLError(refusal: "the request holds a forbidden secret, so it was not sent")))
        } else {
            Forwarder.send(request.urlRequest, as: pending, answeringOn: queue)
        }
    }

    /// Keeps a request that has to wait, so that it is cancelled when the stubs finish. If they have finished since it
    /// was recorded, it is cancelled now and the result is false.
    private func keepWaiting(_ pending: PendingRequest) -> Bool {
        let isInTime: Bool = state.withLock { state in
            if !state.isFinished { state.pending.append(pending) }
            return !state.isFinished
        }
        if !isInTime { pending.cancel() }
        return isInTime
    }
}

import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

extension Stubs {
    /// Answers a request without `URLSession`, with the same checks: the way to fake an app's own networking protocol.
    ///
    /// It throws a `URLError` for a transport failure, or where there is no stub. A held response needs the other form.
    public func respond(to request: URLRequest) throws -> (data: Data, response: HTTPURLResponse) {
        let reply: Locked<Reply> = Locked(.failure(URLError(.unknown)))
        let replied = DispatchSemaphore(value: 0)
        let pending = PendingRequest { result in
            reply.withLock { $0 = result }
            replied.signal()
        }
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
        let pending = PendingRequest { reply in
            switch reply {
            case .success((let data, let response)): handler.value(data, response, nil)
            case .failure(let error): handler.value(nil, nil, error)
            }
        }
        let recorded = RecordedRequest(request, body: RequestBody(of: request).read())
        serve(recorded, as: pending, laterOn: Thread.isMainThread ? .main : nil)
        return pending
    }

    /// Records a request and sees to its answer. It never blocks, since on Linux every session shares one queue.
    func serve(
        _ request: RecordedRequest, as pending: PendingRequest, canHold: Bool = true,
        laterOn queue: DispatchQueue? = nil
    ) {
        let before: State = state.withLock { $0 }
        guard !before.isFinished else { return pending.finish(.failure(lateRequests.refuse(request.urlRequest))) }
        var record: RequestRecord = match(request, in: before)
        let isOpen: Bool = record.entry == nil && before.openHosts.contains { $0.names(request.url) }
        if isOpen { record.adviceIfUnstubbed = nil }
        let waits: Bool = isOpen || record.entry.map { $0.hold != nil || $0.stub.delay > 0 } == true
        // The snapshot is let go first, or appending would copy every record.
        let secrets: [PlaintextSearch] = (consume before).settings.secrets
        let isInTime: Bool = state.withLock { state in
            guard !state.isFinished else { return false }
            state.records.append(record)
            if waits { state.pending.append(pending) }
            return true
        }
        // The stubs may have finished during the match, and nobody would then release or cancel this request.
        guard isInTime else { return pending.finish(.failure(lateRequests.refuse(request.urlRequest))) }
        if let entry = record.entry {
            answer(request, as: pending, with: entry, canHold: canHold, laterOn: queue)
        } else if !isOpen {
            pending.finish(.failure(URLError(refusal: "no stub answers this request")))
        } else if secrets.contains(where: { !$0.leaks(in: request.message).isEmpty }) {
            pending.finish(.failure(URLError(refusal: "the request holds a forbidden secret, so it was not sent")))
        } else {
            Forwarder.send(request.urlRequest, as: pending, answeringOn: queue)
        }
    }

    private func answer(
        _ request: RecordedRequest, as pending: PendingRequest, with entry: StubEntry, canHold: Bool,
        laterOn queue: DispatchQueue?
    ) {
        let stub: Stub = entry.stub
        let send: @Sendable () -> Void = {
            guard stub.delay > 0 else { return pending.finish(stub.reply(to: request.urlRequest)) }
            (queue ?? DispatchQueue(label: "Stubwright.delay")).asyncAfter(deadline: .now() + stub.delay) {
                pending.finish(stub.reply(to: request.urlRequest))
            }
        }
        guard let hold = entry.hold else { return send() }
        guard canHold || hold.isReleased else {
            let reason = "\(stub) is held, and respond(to:) cannot wait; use respond(to:completion:)"
            fail(reason, at: entry.site)
            return pending.finish(.failure(URLError(refusal: reason)))
        }
        hold.hold(pending, answer: send)
    }

    /// A test's own closures run here, so no lock is held.
    private func match(_ request: RecordedRequest, in snapshot: State) -> RequestRecord {
        let message: HTTPRequest = request.message
        let readings: [RequestReading] = apis.indices.compactMap {
            RequestReading(message, api: $0, in: apis, settings: snapshot.settings)
        }
        let ranked: [RequestReading?] =
            readings.filter { $0.verdict.operation != nil } + readings.filter { $0.verdict.operation == nil }
        let candidates: [RequestRecord] = (ranked.isEmpty ? [nil] : ranked).map {
            RequestRecord(request, reading: $0, revision: snapshot.settings.revision)
        }
        var near: [String] = []
        var others: [StubEntry] = []
        for (index, entry) in snapshot.entries.enumerated().reversed() where !entry.isRemoved {
            guard var record = candidates.first(where: entry.isAimedAt) else {
                others.append(entry)
                continue
            }
            if let reason = entry.stub.conditions.lazy.compactMap({ $0(record.request) }).first {
                near.append("\(entry.stub), but \(reason)")
            } else if entry.stub.isOnceOnly, !spend(index) {
                near.append("\(entry.stub), but it answers once and has done so")
            } else {
                record.entry = entry
                return record
            }
        }
        var record: RequestRecord = candidates[0]
        record.adviceIfUnstubbed = advice(for: record, near: near, others: others)
        return record
    }

    /// False if another request got there first.
    private func spend(_ index: Int) -> Bool {
        state.withLock { state in
            defer { state.entries[index].isSpent = true }
            return !state.entries[index].isSpent
        }
    }

    private func advice(for record: RequestRecord, near: [String], others: [StubEntry]) -> [String] {
        let aim: String = record.request.operationTitle ?? "\(record.request.method) \(record.request.url.path)"
        let ranked: [(distance: Int, text: String)] = others.map {
            (Spelling.distance(aim, $0.aim, limit: 256) ?? .max, "\($0.stub), which answers \($0.aim)")
        }
        var seen: Set<String> = []
        let nearest: [String] = (near + ranked.sorted { $0.distance < $1.distance }.map(\.text)).filter {
            seen.insert($0).inserted
        }
        var lines: [String] = nearest.prefix(3).map { "nearest stub: \($0.printable)" }
        if nearest.isEmpty { lines.append("the test has added no stubs") }
        if let operation = record.reading?.verdict.operation {
            return lines + (near.isEmpty ? ["it needs a stub from \(operation.identifier)"] : [])
        }
        guard record.reading == nil else { return lines }
        let bases: [String] = apis.flatMap(\.router.baseURLs)
        if !bases.isEmpty { lines.append("it is outside \(bases.listed("and", most: 4).printable)") }
        return lines + [
            "for another base URL use contract.at(_:); for another service, answer(host:) or passThrough(host:)"
        ]
    }
}

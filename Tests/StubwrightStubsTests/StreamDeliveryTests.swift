import StubwrightDocument
import StubwrightLoopback
import StubwrightTesting

private let events = ["data: é1\r\n\r\n", ": hi\ndata: ☕2\n\n", "event: last\ndata: 3\n\n"]
private let body = Data(events.joined().utf8)
private let api = OneOperation(responses: #"{"200": {"content": {"text/event-stream": {}, "application/jsonl": {}}}}"#)
private let url = URL(string: "https://one.example/it")!

private func stub(_ body: Data, type: String = "text/event-stream") -> Stub {
    api._operation.stub("ok", status: 200, mediaType: type, base64: body.base64EncodedString())
}

private let stream = stub(body)
private let everyDivision = [stream, stream.chunked(size: 1), stream.chunked(size: 7)] + stream.splits

/// A delegate caller, whose chunks a test takes one at a time.
private final class Listener: NSObject, URLSessionDataDelegate, Sendable {
    private let arrivals = AsyncStream.makeStream(of: Data.self)
    private let error = Locked<URLError.Code?>(nil)
    private let onChunk: @Sendable (URLSessionTask) -> Void

    /// Read it once the chunks have ended.
    var failure: URLError.Code? { error.withLock { $0 } }

    init(onChunk: @escaping @Sendable (URLSessionTask) -> Void = { _ in }) { self.onChunk = onChunk }

    @discardableResult
    func start(_ stubs: Stubs, served: Bool = false) throws -> URLSessionTask {
        let session = URLSession(
            configuration: served ? .ephemeral : stubs.configuration, delegate: self, delegateQueue: nil)
        let task = session.dataTask(with: served ? try stubs.serve(api.contract).appendingPathComponent("it") : url)
        task.resume()
        return task
    }

    func next() async -> Data? { await arrivals.stream.first { _ in true } }

    func rest() async -> [Data] { await arrivals.stream.reduce(into: []) { $0.append($1) } }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        onChunk(dataTask)
        arrivals.continuation.yield(data)
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        self.error.withLock { $0 = error.map { ($0 as? URLError)?.code ?? .unknown } }
        arrivals.continuation.finish()
    }
}

/// Runs a test that must bring no failure of its own.
private func scope(_ test: (Stubs) async throws -> Void) async throws {
    let found = try await failures(of: api.contract, test)
    #expect(found == [])
}

private func connect(_ stubs: Stubs, sending text: String = rawGet("/it")) throws -> RawClient {
    let port = try #require(try stubs.serve(api.contract).port)
    let client = try #require(RawClient(port: port))
    client.write(text)
    return client
}

@Suite struct StreamDeliveryTests {
    @Test func aDelegateGetsOneItemAChunk() async throws {
        try await scope { stubs in
            for (type, items) in [("text/event-stream", events), ("application/jsonl", ["1\n", "[2]\r\n", "3"])] {
                stubs.add(stub(Data(items.joined().utf8), type: type))
                let listener = Listener()
                try listener.start(stubs)
                #expect(await listener.rest() == items.map { Data($0.utf8) })
                #expect(listener.failure == nil)
            }
        }
    }

    @Test(arguments: everyDivision, [false, true])
    func everyCallerGetsEveryByteInOrder(stub: Stub, served: Bool) async throws {
        try await scope { stubs in
            stubs.add(stub)
            #expect(stub.body == body)
            let session = served ? URLSession(configuration: .ephemeral) : stubs.session
            let target = served ? try stubs.serve(api.contract).appendingPathComponent("it") : url
            let awaited = try await session.data(from: target).0
            let delegated = try await session.data(from: target, delegate: Listener()).0
            let handed: Data? = await withCheckedContinuation { continuation in
                session.dataTask(with: target) { data, _, _ in continuation.resume(returning: data) }.resume()
            }
            let listener = Listener()
            try listener.start(stubs, served: served)
            let heard = Data(await listener.rest().joined())
            let direct = try stubs.respond(to: URLRequest(url: url)).data
            #expect([awaited, delegated, handed, heard, direct] == Array(repeating: body, count: 5))
        }
    }

    @Test func aHandlerGetsTheWholeBodyInASessionThatHasADelegate() async throws {
        try await scope { stubs in
            stubs.add(stream)
            let session = URLSession(configuration: stubs.configuration, delegate: Listener(), delegateQueue: nil)
            let data = try await session.data(from: url).0
            #expect(data == body)
        }
    }

    @Test func aLongStreamArrivesInOrder() async throws {
        try await scope { stubs in
            let long = Data((0..<100_000).map { "data: \($0)\n\n" }.joined().utf8)
            stubs.add(stub(long))
            let listener = Listener()
            try listener.start(stubs)
            let isHeard = Data(await listener.rest().joined()) == long
            let isAwaited = try await stubs.session.data(from: url).0 == long
            #expect(isHeard && isAwaited)
        }
    }

    @Test func aChunkSizeHoldsForAnyBodyAndOutlastsAnEdit() async throws {
        try await scope { stubs in
            let edited = stub(Data("[1]".utf8), type: "application/json").chunked(size: 4).setting("/0", to: 1_234_567)
            stubs.add(edited.brokenOnPurpose())
            let listener = Listener()
            try listener.start(stubs)
            #expect(await listener.rest() == ["[123", "4567", "]"].map { Data($0.utf8) })
        }
    }

    @Test func splitsAreNamedAndLeaveOutWhatTheBodyGivesNoChanceFor() {
        #expect(
            stream.splits.map(\.description) == [
                "it.ok (200, split inside characters)", "it.ok (200, split inside lines)",
                "it.ok (200, split around line ends)", "it.ok (200, split across items)", "it.ok (200, in one chunk)",
            ])
        #expect(stub(Data("[1]".utf8), type: "application/json").splits.count == 2)
        #expect(stub(Data()).splits.count == 1 && api.failure(.timedOut).splits.count == 1)
    }

    @Test func aSizeOrCutThatCannotBeFailsTheTest() async {
        let found = await failures(of: api.contract) { $0.add(stream.chunked(size: 0), stream.cut(after: -1)) }
        #expect(found.count == 2 && found.contains { $0.contains("at least 1 byte, not 0") }, "\(found)")
    }

    @Test(arguments: [0, 20, 51, 1000], [false, true])
    func aCutGivesSoManyBytesAndThenLosesTheConnection(count: Int, served: Bool) async throws {
        try await scope { stubs in
            stubs.add(stream.cut(after: count))
            let listener = Listener()
            try listener.start(stubs, served: served)
            #expect(Data(await listener.rest().joined()) == body.prefix(count))
            #expect(listener.failure == .networkConnectionLost)
            #expect(await stubs.send(URLRequest(url: url)) == stream.cut(after: count).outcome)
            #expect(stream.cut(after: count).outcome == .transport(.networkConnectionLost))
            #expect(throws: URLError.self) { try stubs.respond(to: URLRequest(url: url)) }
        }
    }

    @Test func aCutLosesNothingOfALargeBodyForASlowClient() async throws {
        try await scope { stubs in
            stubs.add(stub(Data(repeating: 0x7E, count: 600_000), type: "text/plain").cut(after: 500_000))
            let client = try connect(stubs)
            try await Task.sleep(nanoseconds: 300_000_000)
            let text = client.read()
            #expect(text.utf8.filter { $0 == 0x7E }.count == 500_000 && text.hasSuffix("(reset)"))
        }
    }

    @Test(arguments: [false, true])
    func aHeldStreamGoesOneItemAtATime(served: Bool) async throws {
        try await scope { stubs in
            let held = stubs.hold(stream)
            let (first, later) = (Listener(), Listener())
            try first.start(stubs, served: served)
            await held.waitForRequest()
            held.releaseNext()
            #expect(await first.next() == Data(events[0].utf8))
            try later.start(stubs, served: served)
            #expect(await later.next() == Data(events[0].utf8))
            held.releaseNext()
            #expect(await first.next() == Data(events[1].utf8))
            held.releaseNext()
            #expect(await first.rest() == [Data(events[2].utf8)])
            #expect(Data(await later.rest().joined()) == Data(events.dropFirst().joined().utf8))
            #expect(first.failure == nil && later.failure == nil && !held.isCancelled)
        }
    }

    @Test func nothingGoesBeforeItIsReleased() async throws {
        try await scope { stubs in
            let held = stubs.hold(stream)
            let whole = Locked<Data?>(nil)
            stubs.respond(to: URLRequest(url: url)) { data, _, _ in whole.withLock { $0 = data } }
            let listener = Listener()
            let task = try listener.start(stubs)
            held.releaseNext()
            #expect(await listener.next() == Data(events[0].utf8))
            task.cancel()
            #expect(await listener.rest() == [])
            #expect(listener.failure == .cancelled && held.isCancelled && whole.withLock { $0 } == nil)
            held.release()
            held.releaseNext()
            #expect(whole.withLock { $0 } == body)
        }
    }

    @Test(arguments: [0, 0.001])
    func aStreamReleasedItemByItemIsNoLongerHeld(delay: TimeInterval) async throws {
        try await scope { stubs in
            let held = stubs.hold(stream.delayed(by: delay))
            for _ in events { held.releaseNext() }
            let answer = try stubs.respond(to: URLRequest(url: url))
            #expect(answer.data == body)
        }
    }

    @Test func releasesFromManyThreadsKeepTheOrder() async throws {
        try await scope { stubs in
            let lines = (0..<200).map { Data("\($0)\n".utf8) }
            let held = stubs.hold(stub(Data(lines.joined()), type: "application/jsonl"))
            let listeners = (0..<4).map { _ in Listener() }
            for listener in listeners { try listener.start(stubs) }
            await held.waitForRequest()
            await withTaskGroup(of: Void.self) { group in
                for _ in lines { group.addTask { held.releaseNext() } }
            }
            for listener in listeners { #expect(Data(await listener.rest().joined()) == Data(lines.joined())) }
        }
    }

    @Test(arguments: 0..<10)
    func aDelegateThatCancelsGetsNoMore(_: Int) async throws {
        try await scope { stubs in
            stubs.add(stream)
            let listener = Listener { $0.cancel() }
            try listener.start(stubs)
            #expect(await listener.rest() == [Data(events[0].utf8)])
            #expect(listener.failure == .cancelled)
        }
    }

    @Test(arguments: 0..<30)
    func aCancellationThatRacesTheStreamEndsItOnce(_: Int) async throws {
        try await scope { stubs in
            let held = stubs.hold(stream.chunked(size: 1))
            let listener = Listener()
            let task = try listener.start(stubs)
            held.releaseNext()
            let first = await listener.next() ?? Data()
            await withTaskGroup(of: Void.self) { group in
                group.addTask { held.release() }
                group.addTask { task.cancel() }
            }
            let received = first + Data(await listener.rest().joined())
            #expect(listener.failure == .cancelled ? body.starts(with: received) : received == body)
        }
    }

    @Test func anAsyncCallerCanBeCancelledMidStream() async throws {
        try await scope { stubs in
            let held = stubs.hold(stream)
            let task = Task { await stubs.send(URLRequest(url: url)) }
            await held.waitForRequest(timeout: waitForATask)
            held.releaseNext()
            task.cancel()
            #expect(await task.value == .transport(.cancelled))
            #expect(held.isCancelled)
        }
    }

    @Test func aSuspendedStreamGoesOnWhereItWas() async throws {
        try await scope { stubs in
            let held = stubs.hold(stream)
            let listener = Listener()
            let task = try listener.start(stubs)
            held.releaseNext()
            let first = await listener.next() ?? Data()
            task.suspend()
            held.release()
            task.resume()
            #expect(first + Data(await listener.rest().joined()) == body)
        }
    }

    @Test(arguments: [false, true])
    func aStreamThatIsStillOpenFailsWhenItsScopeEnds(served: Bool) async throws {
        let listener = Listener()
        try await scope { stubs in
            stubs.hold(stream).releaseNext()
            try listener.start(stubs, served: served)
            #expect(await listener.next() == Data(events[0].utf8))
        }
        #expect(await listener.rest() == [])
        #expect(listener.failure != nil)
    }

    @Test func nothingOfAChunkedRedirectReachesTheCaller() async throws {
        try await scope { stubs in
            let moved = api.status(302, body: "moved", headers: ["Location": "/it"]).brokenOnPurpose()
            stubs.add(sequence: [moved.chunked(size: 1), stream])
            let data = try await stubs.session.data(from: url).0
            #expect(data == body)
        }
    }

    @Test func theServerFramesChunksAndKeepsTheConnection() async throws {
        try await scope { stubs in
            stubs.add(stub(Data("1\n22\n".utf8), type: "application/jsonl").withHeaders(["Content-Length": "5"]))
            let client = try connect(stubs, sending: rawGet("/it") + "GET /it HTTP/1.0\r\nHost: localhost\r\n\r\n")
            let head = client.read(until: "\r\n\r\n")
            #expect(head.contains("\r\nTransfer-Encoding: chunked\r\n") && !head.contains("Content-Length"))
            #expect(client.read(until: "0\r\n\r\n") == "2\r\n1\n\r\n3\r\n22\n\r\n0\r\n\r\n")
            let old = client.read()
            #expect(old.hasSuffix("\r\nConnection: close\r\n\r\n1\n22\n") && !old.contains("chunked"))
        }
    }

    @Test func theServerTellsAClientThatLeftFromOneThatOnlyFinishedSending() async throws {
        try await scope { stubs in
            let lines = stub(Data("1\n22\n".utf8), type: "application/jsonl")
            let held = stubs.hold(lines)
            held.releaseNext()
            let client = try connect(stubs)
            _ = client.read(until: "1\n\r\n")
            client.endOutput()
            #expect(client.read(until: "0") == "0")
            held.release()
            #expect(client.read() == "3\r\n22\n\r\n0\r\n\r\n" && !held.isCancelled)

            let abandoned = stubs.hold(lines)
            abandoned.releaseNext()
            _ = try connect(stubs).read(until: "1\n\r\n")
            #expect(eventually { abandoned.isCancelled })
        }
    }
}

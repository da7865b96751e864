import StubwrightDocument
import StubwrightTesting

@Suite struct HeldResponseTests {
    @Test func aHeldResponseWaitsForItsRelease() async {
        await withStubs(ShopAPI.contract) { stubs in
            let held = stubs.hold(ShopAPI.getOrder.ok)
            stubs.add(ShopAPI.placeOrder.noContent)
            let outcome = Locked<Stub.Outcome?>(nil)
            let task = Task {
                let result = await stubs.send(get("/orders/7"))
                outcome.withLock { $0 = result }
            }
            await held.waitForRequest(timeout: waitForATask)
            #expect(await stubs.send(post(#"{"item": "tea"}"#)) == .status(204))
            #expect(outcome.withLock { $0 } == nil)
            held.release()
            await task.value
            #expect(outcome.withLock { $0 } == .status(200) && !held.isCancelled)
            #expect(await stubs.send(get("/orders/7")) == .status(200))
        }
    }

    @Test(arguments: 0..<20)
    func aCancelledRequestIsNotAnswered(_: Int) async {
        await withStubs(ShopAPI.contract) { stubs in
            let held = stubs.hold(ShopAPI.getOrder.ok)
            let task = Task { await stubs.send(get("/orders/7")) }
            await held.waitForRequest(timeout: waitForATask)
            task.cancel()
            #expect(await task.value == .transport(.cancelled))
            #expect(held.isCancelled)
            held.release()
        }
    }

    @Test(arguments: 0..<50)
    func aReleaseThatRacesACancellationEndsOnce(number: Int) async {
        await withStubs(ShopAPI.contract) { stubs in
            let held = stubs.hold(ShopAPI.getOrder.ok)
            let ends = AsyncStream.makeStream(of: Bool.self)
            let task = stubs.session.dataTask(with: get("/orders/7")) { data, _, error in
                ends.continuation.yield(data == ShopAPI.getOrder.ok.body || (error as? URLError)?.code == .cancelled)
            }
            task.resume()
            if number % 2 == 0 { await held.waitForRequest() }
            DispatchQueue.concurrentPerform(iterations: 2) { $0 == number / 2 % 2 ? task.cancel() : held.release() }
            #expect(await ends.stream.first { _ in true } == true)
        }
    }

    @Test func aSuspendedTaskGetsItsAnswerWhenItResumes() async {
        await withStubs(ShopAPI.contract) { stubs in
            let held = stubs.hold(ShopAPI.getOrder.ok)
            let ends = AsyncStream.makeStream(of: Data?.self)
            let task = stubs.session.dataTask(with: get("/orders/7")) { data, _, _ in ends.continuation.yield(data) }
            task.resume()
            await held.waitForRequest()
            task.suspend()
            held.release()
            task.resume()
            #expect(await ends.stream.first { _ in true } == ShopAPI.getOrder.ok.body)
            #expect(stubs.requests.count == 1)
        }
    }

    @Test func theCompletionFormServesHeldResponses() {
        var ends: [String] = []
        withStubs(ShopAPI.contract) { stubs in
            func send() -> PendingRequest {
                stubs.respond(to: get("/orders/7")) { data, _, error in
                    ends.append(data != nil ? "answered" : (error as? URLError)?.code == .cancelled ? "cancelled" : "?")
                }
            }
            let held = stubs.hold(ShopAPI.getOrder.ok)
            let (first, second) = (send(), send())
            #expect(ends == [])
            first.cancel()
            held.release()
            second.cancel()
            #expect(ends == ["cancelled", "answered"])
            _ = stubs.hold(ShopAPI.getOrder.ok)
            _ = send()
        }
        #expect(ends == ["cancelled", "answered", "cancelled"])
    }

    @Test func waitingInVainFailsTheTest() async {
        let unasked = await failures { await $0.hold(ShopAPI.getOrder.ok).waitForRequest(timeout: 0.01) }
        #expect(unasked == ["no request came for getOrder.ok (200) within 0.01 seconds"])
        let blocked = await failures { stubs in
            _ = stubs.hold(ShopAPI.getOrder.ok)
            #expect(throws: URLError.self) { try stubs.respond(to: get("/orders/7")) }
        }
        #expect(blocked == ["getOrder.ok (200) is held, and respond(to:) cannot wait; use respond(to:completion:)"])
    }

    @Test func aDelayedResponseIsOvertaken() async {
        let slow = await withStubs(ShopAPI.contract) { stubs in
            stubs.add(ShopAPI.getOrder.ok.delayed(by: 3600), ShopAPI.placeOrder.noContent.delayed(by: 0.001))
            let ends = AsyncStream.makeStream(of: URLError.Code?.self)
            stubs.session.dataTask(with: get("/orders/7")) { ends.continuation.yield(($2 as? URLError)?.code) }.resume()
            #expect(await stubs.send(post(#"{"item": "tea"}"#)) == .status(204))
            return ends.stream
        }
        #expect(await slow.first { _ in true } == .cancelled)
    }
}

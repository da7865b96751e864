import StubwrightTesting

/// The shop with a default for `getOrder` alone.
private let shop: APIContract = {
    var contract = ShopAPI.contract
    contract.defaults = ["GET /orders/{id}": { ShopAPI.getOrder.ok }]
    return contract
}()

@Suite struct DefaultsTests {
    @Test func aDefaultAnswersOnlyWhereNoOtherStubDoes() async {
        let found = await failures(of: shop) { stubs in
            stubs.add(ShopAPI.getOrder.notFound.once())
            stubs.addDefaults(for: shop)
            stubs.add(ShopAPI.getOrder.status(401).matching(["id": 1]))
            for (id, status) in [(1, 401), (2, 404), (2, 200), (1, 401)] {
                #expect(await stubs.send(get("/orders/\(id)")) == .status(status))
            }
            #expect(stubs.requests(to: ShopAPI.getOrder).count == 4)
        }
        #expect(found == [])
    }

    @Test func defaultsNeedNoRequest() async {
        #expect(await failures(of: shop) { $0.addDefaults(for: shop).enforce(.unusedStub) } == [])
    }

    @Test func defaultsHideNoFault() async {
        let found = await failures(of: shop) { stubs in
            stubs.addDefaults(for: shop)
            #expect(await stubs.send(get("/orders/x")) == .status(200))
            #expect(await stubs.send(get("/nothing")) == .refused)
            #expect(await stubs.send(post(#"{"item": "a"}"#)) == .refused)
            stubs.removeAll()
            #expect(await stubs.send(get("/orders/7")) == .refused)
        }
        #expect(rules(in: found) == ["type", "unknown-operation", "no-stub", "no-stub"])
        #expect(found.contains { $0.contains("the defaults of shop, but the operation has no stub for a success") })
    }

    @Test func saysWhyThereAreNoDefaults() async {
        #expect(
            await failures { $0.addDefaults(for: ShopAPI.contract) } == [
                "the stubs for shop have no defaults; run `stubwright generate` again, with the default back end"
            ])
        #expect(
            await failures(of: OneOperation(responses: "{}").contract) { $0.addDefaults(for: shop) } == [
                "there are no defaults to add: these stubs were not given the contract shop"
            ])
    }
}

@Suite struct AnswerTests {
    @Test func theResponseIsMadeFromTheRequestAndChecked() async throws {
        let found = try await failures { stubs throws in
            stubs.answer(ShopAPI.getOrder) { request in
                let id = request.parameter("id") ?? ""
                return ShopAPI.getOrder.status(200, body: id == "2" ? #"{"id": 2}"# : #"{"id": \#(id), "note": null}"#)
            }
            #expect(try stubs.respond(to: get("/orders/1")).data == Data(#"{"id": 1, "note": null}"#.utf8))
            #expect(try await stubs.session.data(for: get("/orders/2")).0 == Data(#"{"id": 2}"#.utf8))
            stubs.add(ShopAPI.getOrder.notFound)
            #expect(await stubs.send(get("/orders/2")) == .status(404))
        }
        #expect(rules(in: found) == ["required"] && found[0].hasPrefix("the server could never send getOrder"))
    }

    struct Mistake: Error {}

    static let mistakes: [(Result<Stub, Mistake>, String)] = [
        (.failure(Mistake()), "its closure threw Mistake()"),
        (.success(ShopAPI.placeOrder.noContent), "returned placeOrder.noContent (204), which is no stub of getOrder"),
        (.success(.unchecked(matching: { _ in true })), "which is no stub of getOrder"),
        (.success(ShopAPI.getOrder.ok.once()), "`matching` or `once`"),
        (.success(ShopAPI.getOrder.status(7)), "7 is not an HTTP status"),
    ]

    @Test(arguments: mistakes)
    func aClosureThatGivesNoStubOfItsOperationFailsTheTest(result: Result<Stub, Mistake>, message: String) async {
        let found = await failures { stubs in
            stubs.answer(ShopAPI.getOrder) { _ in try result.get() }
            #expect(await stubs.send(get("/orders/7")) == .refused)
        }
        #expect(found.count == 1 && found[0].contains(message), "\(found)")
    }

    @Test func aClosureThatNoRequestUsedIsReported() async {
        let found = await failures { stubs in
            stubs.enforce(.unusedStub)
            stubs.answer(ShopAPI.getOrder) { _ in ShopAPI.getOrder.ok }
        }
        #expect(found == ["no request used getOrder.answer (unused-stub)\n  no request went to GET /orders/{id}"])
    }
}

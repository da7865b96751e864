import StubwrightContract
import StubwrightDocument
import StubwrightTesting

@Suite struct CheckTests {
    func broken(by request: URLRequest, _ prepare: (Stubs) -> Void = { _ in }) async -> [String] {
        await failures { stubs in
            stubs.add(ShopAPI.getOrder.ok, ShopAPI.placeOrder.noContent)
            await stubs.send(request)
            prepare(stubs)
        }
    }

    @Test(
        arguments: [
            (get("/orders/7"), []), (post(#"{"item": "tea"}"#), []), (get("/orders/seven"), ["type"]),
            (get("/orders/7", headers: ["X-Page": "x"]), ["type"]), (post("{}"), ["required"]),
            (post(nil), ["missing-body"]), (post("{"), ["syntax"]),
            (post("a", type: "text/csv"), ["undeclared-media-type"]),
            (post(#"{"item": "tea", "extra": 1}"#), ["undeclared-property"]),
            (post(#"{"item": "tea", "card": ""}"#), ["not-encrypted"]),
        ] as [(URLRequest, [String])])
    func eachWayInChecksTheRequest(request: URLRequest, expected: [String]) async {
        #expect(rules(in: await broken(by: request)) == expected)
        let direct = await failures { stubs in
            stubs.add(ShopAPI.getOrder.ok, ShopAPI.placeOrder.noContent)
            _ = try? stubs.respond(to: request)
        }
        #expect(rules(in: direct) == expected)
        #expect(rules(in: ShopAPI.contract.violations(in: request, body: request.httpBody ?? Data())) == expected)
    }

    @Test func aBodyThatCannotBeReadIsUncheckedAndNotMissing() {
        #expect(rules(in: ShopAPI.contract.violations(in: post(nil), body: nil)) == ["unchecked-body"])
        #expect(ShopAPI.contract.violations(in: get("https://else.example/"), body: nil) == [])
        #expect(rules(in: ShopAPI.contract.violations(in: get("/nothing"), body: nil)) == ["unknown-operation"])
    }

    @Test func aRuleCanBeAllowedForOneOperation() async {
        let dummy = get("/orders/seven")
        #expect(await broken(by: dummy) { $0.allow(.invalidParameter, for: ShopAPI.getOrder) } == [])
        #expect(await broken(by: dummy) { $0.allow("type") } == [])
        #expect(await broken(by: dummy) { $0.allow(.type, for: ShopAPI.placeOrder) }.count == 1)
        #expect(await broken(by: post(#"{"item": 1}"#)) { $0.allow(.invalidParameter) }.count == 1)
    }

    @Test func anExpectedViolationMustHappen() async {
        #expect(await broken(by: post("{}")) { $0.expectViolation(.required) } == [])
        #expect(rules(in: await broken(by: get("/nothing")) { $0.expectViolation(.unknownOperation) }) == ["no-stub"])
        #expect(await broken(by: get("/orders/7?x=1")) { $0.expectViolation(.undeclaredParameter) } == [])
        #expect(
            await broken(by: get("/orders/7")) { $0.expectViolation(.required) } == [
                "a request was expected to break the rule required, and none did; 1 request was sent"
            ])
        #expect(await broken(by: post("{}")) { $0.expectViolation(.required, for: ShopAPI.getOrder) }.count == 2)
    }

    @Test func credentialsAreCheckedOnlyOnRequest() async {
        let signedIn = get("/orders/7", headers: ["Authorization": "Bearer t"])
        #expect(
            rules(in: await broken(by: get("/orders/7")) { $0.enforce(.missingCredentials) }) == ["missing-credentials"]
        )
        #expect(await broken(by: signedIn) { $0.enforce(.missingCredentials) } == [])
        #expect(await broken(by: get("/orders/7")) { $0.expectViolation(.missingCredentials) } == [])
    }

    @Test(
        arguments: [
            ("requird", #"there is no rule "requird"; did you mean "required"?"#),
            ("limit", "limit means that nothing could be checked, so it always fails"),
        ] as [(ContractRule, String)])
    func aRuleThatCannotBeMeantFails(rule: ContractRule, expected: String) async {
        #expect(await failures { $0.allow(rule) } == [expected])
        #expect(await failures { $0.expectViolation(rule) } == [expected])
        #expect(await failures { $0.enforce(rule) } == [expected])
    }

    @Test func aClosureDecryptsSoThatThePlaintextIsChecked() async {
        let request = post(#"{"item": "tea", "card": "87654321"}"#)
        #expect(await broken(by: request) { $0.decrypt(key: "cards") { Data($0.reversed()) } } == [])
        let short = await broken(by: request) { $0.decrypt { _ in Data("hush".utf8) } }
        #expect(rules(in: short) == ["plaintext"] && !short[0].contains(substring: "hush"))
        #expect(
            rules(in: await broken(by: request) { $0.decrypt { _ in throw URLError(.unknown) } }) == [
                "decryption-failed"
            ])
        #expect(
            await broken(by: request) { $0.decrypt(key: "card") { $0 } } == [
                #"no x-encrypted value names the key "card"; the contract has "cards""#
            ])
    }

    @Test func aContractThatCannotBeReadFails() async {
        let contract = Generated.contract(format: 9, name: "next", files: [])
        #expect(rules(in: await failures(of: contract) { _ in }) == ["invalid-contract"])
        #expect(contract.violations(in: get("/"), body: nil).count == 1)
    }

    @Test(arguments: [
        (#"{"b":[1.0, "\u00e9"],"a":null}"#, true), (#"{"a":null,"b":["é",1]}"#, false), (#"{"b":[1,"é"]}"#, false),
        (#"{"a":null,"b":[1,"é"]"#, false), (#"{"a":1,"a":null,"b":[1,"é"]}"#, false),
    ])
    func jsonComparesByValue(text: String, isEqual: Bool) {
        #expect((JSONBody(Data(text.utf8)) == #"{"a": null, "b": [1, "é"]}"#) == isEqual)
    }

    @Test func aRecordedRequestIsReadableAndPrintsNoSecret() async throws {
        try await withStubs(ShopAPI.contract) { stubs in
            stubs.add(ShopAPI.getOrder.ok, ShopAPI.placeOrder.noContent)
            await stubs.send(get("/orders/7?tags=a%20b&tags=c"))
            await stubs.send(post(#"{"note": {"password": "hush"}, "item": "tea"}"#))
            let (first, second) = (try #require(stubs.requests.first), try #require(stubs.requests.last))
            #expect(["id", "tags", "none"].map(first.parameter) == ["7", #"["a b","c"]"#, nil])
            #expect(first.json == nil && second.json?["/item"]?.string == "tea")
            #expect("\(second) \(second.json!)" == #"POST /orders {"item":"tea","note":{"password":"***"}}"#)
        }
    }

    @Test func theHARNamesTheVersionThatWroteIt() {
        withStubs { stubs in #expect(JSONBody(stubs.har())["/log/creator/version"]?.string == toolVersion) }
    }

    @Test func theHARIsOneThatCheckReads() async throws {
        let stubs = Stubs(unreported: ShopAPI.contract)
        stubs.add(sequence: [ShopAPI.getOrder.ok, ShopAPI.getOrder.garbled, ShopAPI.getOrder.picture])
        stubs.add(ShopAPI.placeOrder.noContent)
        for _ in 0..<3 { await stubs.send(get("/orders/7", headers: ["Authorization": "Bearer hush"])) }
        await stubs.send(post("{}"))
        let checker = ExchangeChecker(ContractChecker(contract: try ShopAPI.contract.embedded.parsed()))
        let verdict = checker.check(har: Source(path: "run.har", bytes: stubs.har()))
        #expect(verdict.checked == 4)
        #expect(Set(verdict.findings.map(\.rule)) == [.missingCredentials, .required])
        #expect(!String(decoding: stubs.har(), as: UTF8.self).contains(substring: "hush"))
        #expect(rules(in: stubs.finish()) == ["required"])
    }
}

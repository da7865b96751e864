import StubwrightTesting

@Suite struct MadeResponseTests {
    private static let order = ShopAPI.getOrder

    @Test(
        arguments: [
            (order.ok.setting("/id", to: 8), []), (order.ok.setting("note", to: nil), []),
            (order.ok.setting("/id", to: "8"), ["type"]), (order.ok.removing("/id"), ["required"]),
            (order.ok.adding("/extra", true), ["undeclared-property"]),
            (order.ok.removing("/id").brokenOnPurpose(), []),
            (order.garbled, []), (order.status(200), ["missing-body"]), (order.status(200, body: "{"), ["syntax"]),
            (order.status(404, body: "{}"), ["required"]), (order.status(201), ["undeclared-status"]),
            (order.status(500, body: "<h1>"), []),
            (order.status(500, body: "{", headers: ["Content-Type": "application/json"]), []),
            (order.status(200, encoding: ["id": 1]), []), (order.status(200, encoding: ["note": "x"]), ["required"]),
            (order.ok.withHeaders(["Content-Type": "text/csv"]), ["undeclared-media-type"]),
        ] as [(Stub, [String])])
    func aResponseMadeInTheTestIsChecked(stub: Stub, expected: [String]) async {
        #expect(rules(in: await failures { $0.add(stub) }) == expected)
    }

    @Test func theFailureNamesTheContractsLine() async {
        #expect(
            await failures { $0.add(Self.order.ok.removing("/id")) } == [
                """
                the server could never send getOrder.ok (200): the body has no "id" (required)
                  contracts/parts/order.yaml:2: the contract requires it here
                  if that is the point, add .brokenOnPurpose()
                """
            ])
    }

    @Test(
        arguments: [(#"{"code": 1}"#, []), ("{}", ["required"]), ("Bad gateway", []), ("", [])] as [(String, [String])])
    func defaultDescribesOnlyErrorsInJSON(body: String, expected: [String]) async {
        let it = OneOperation(schema: #"{"required": ["code"]}"#, status: "default")
        #expect(rules(in: await failures(of: it.contract) { $0.add(it.status(502, body: body)) }) == expected)
    }

    @Test func aDeclaredHeaderIsChecked() async {
        let it = OneOperation(
            responses: #"{"204": {"headers": {"X-Left": {"required": true, "schema": {"type": "integer"}}}}}"#)
        let fixture = it._operation.stub("noContent", status: 204)
        #expect(
            rules(in: await failures(of: it.contract) { $0.add(fixture.withHeaders(["X-Left": "few"])) }) == ["type"])
        #expect(await failures(of: it.contract) { $0.add(fixture.withHeaders(["Other": "few"])) } == [])
    }

    @Test(arguments: [
        (order.ok.setting("/nte", to: 1), #"its body has nothing at "/nte"; did you mean "note"?"#),
        (order.ok.removing("/id/0").brokenOnPurpose(), #"its body has nothing at "/id/0"; `adding` makes a new value"#),
        (order.picture.removing("/a"), #"its body is not JSON, so "/a" cannot be changed"#),
        (order.ok.setting("/id", to: Double.nan), #"the value for "/id" cannot be encoded"#),
        (order.ok.delayed(by: .nan), "a delay must be from 0 seconds to a day"),
    ])
    func aChangeThatCannotBeMadeFails(stub: Stub, reason: String) async {
        #expect(await failures { $0.add(stub) } == ["the stub \(stub) could not be made: \(reason)"])
    }

    @Test func arraysAreEditedByPosition() {
        let stub = Self.order.status(500, body: #"{"a": [1, 2, 3.50]}"#)
            .adding("/a/-", 4).adding("/a/0", ["b": 0]).removing("/a/1").setting("/a/0/b", to: [true]).adding(
                "/a/4", nil)
        #expect(String(decoding: stub.body, as: UTF8.self) == #"{"a":[{"b":[true]},2,3.50,4,null]}"#)
    }

    private static let nullable = #"{"required": ["n"], "properties": {"n": {"type": ["string", "null"]}}}"#

    private static let whatTheEncoderLeftOutBecomesNullCases = [
        (#"{"allOf": [{"required": ["n"]}, {"properties": {"n": {"type": "null"}}}]}"#, #"{"a": [{}], "n": null}"#),
        (#"{"properties": {"n": {"type": "null"}}}"#, #"{"a": [{}]}"#),
        (#"{"required": ["n"], "properties": {"n": {"type": "string"}}}"#, #"{"a": [{}]}"#),
        (#"{"required": ["n"], "properties": {"n": {"type": "null", "writeOnly": true}}}"#, #"{"a": [{}]}"#),
        (#"{"additionalProperties": {"items": \#(nullable)}}"#, #"{"a": [{"n": null}]}"#),
        (
            #"{"oneOf": [{"required": ["x", "y"], "properties": {"x": {"type": "null"}}}, \#(nullable)]}"#,
            #"{"a": [{}], "n": null}"#
        ),
        (#"{"oneOf": [\#(nullable), {"required": ["a"]}]}"#, #"{"a": [{}]}"#),
        (#"{"properties": {"a": {"anyOf": [{"type": "null"}, {"items": \#(nullable)}]}}}"#, #"{"a": [{"n": null}]}"#),
    ]

    @Test(arguments: whatTheEncoderLeftOutBecomesNullCases)
    func whatTheEncoderLeftOutBecomesNull(schema: String, expected: String) {
        let stub = OneOperation(schema: schema).status(200, encoding: ["a": [[String: Int]()]])
        #expect(JSONBody(stub.body) == "\(expected)")
    }

    @Test(arguments: [100, 204, 304]) func aStatusThatHTTPGivesNoBodyCannotHaveOne(status: Int) async {
        let api = OneOperation(responses: #"{"304": {}, "default": {"content": {"text/plain": {}}}}"#)
        let found = await failures(of: api.contract) { $0.add(api.status(status, body: "hello")) }
        #expect(rules(in: found) == ["unexpected-body"])
    }
}

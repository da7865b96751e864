import StubwrightTesting

private let it = OneOperation(
    responses: #"""
        {"200": {"headers": {"X-Left": {"schema": {"type": "string", "minLength": 4}}}, "content": {"application/json": {"schema": {
        "required": ["id", "name", "rows"], "additionalProperties": false,
        "properties": {"id": {}, "name": {}, "size": {"type": "integer"}, "code": {"type": "string", "minLength": 4},
        "tags": {"maxItems": 1}, "rows": {"items": {"required": ["n"], "properties": {"n": {"type": "integer"}}}}}}}}}}
        """#)

/// It has a fault in its header, and in every property but "id".
private let fixture = it._operation.stub(
    "ok", status: 200, mediaType: "application/json", headers: ["X-Left": "a"],
    text: #"""
        {"id": 1, "nmae": "Ada", "size": "big", "code": "ab", "tags": [1, 2, 3],
         "rows": [{"n": 1}, {}, {"n": "x"}, {"n": 4}]}
        """#)

private let empty: [String: Int] = [:]

@Suite struct BaselinedFixtureTests {
    @Test(
        arguments: [
            (fixture, []), (fixture.setting("/id", to: 2), []), (fixture.setting("/size", to: 2), []),
            (fixture.setting("/size", to: "big"), []), (fixture.setting("/size", to: "small"), ["type"]),
            (fixture.setting("/code", to: "cd"), ["min-length"]), (fixture.removing("/id"), ["required"]),
            (fixture.adding("/name", "Ada"), []), (fixture.adding("/extra", 1), ["additional-properties"]),
            (fixture.removing("/tags/0"), []), (fixture.setting("/tags", to: [4, 5, 6]), ["max-items"]),
            (fixture.removing("/rows/0"), []), (fixture.adding("/rows/0", ["n": 0]), []),
            (fixture.adding("/rows/-", ["n": 5]).removing("/rows/0").setting("/rows/2/n", to: 0), []),
            (fixture.adding("/rows/1", empty), ["required"]), (fixture.adding("/rows/-", ["n": "x"]), ["type"]),
            (fixture.removing("/rows/1").adding("/rows/1", empty), ["required"]),
            (fixture.removing("/rows/0").removing("/rows/2/n"), ["required"]),
            (fixture.removing("/rows/1").setting("/rows/2/n", to: "x"), ["type"]),
            (fixture.setting("/rows/1", to: ["m": 1]), ["required"]),
            (fixture.withHeaders(["Other": "1"]), []), (fixture.withHeaders(["X-Left": "b"]), ["min-length"]),
            (fixture.withHeaders(["Content-Type": "application/json; charset=utf-8"]), []),
            (fixture.withHeaders(["A": "1"]).setting("/id", to: 2), []),
            (fixture.withHeaders(["Content-Type": "text/csv"]), ["undeclared-media-type"]),
        ] as [(Stub, [String])])
    func anEditFailsOnlyForWhatItBringsIn(stub: Stub, expected: [String]) async {
        #expect(
            rules(in: await failures(of: it.contract) { $0.add(stub) }) == expected,
            "\(String(decoding: stub.body, as: UTF8.self))")
    }

    @Test func aResponseMadeInTheTestHasNoBaseline() async {
        let made = it.status(200, body: #"{"id": 1, "rows": []}"#).setting("/id", to: 2)
        #expect(rules(in: await failures(of: it.contract) { $0.add(made) }) == ["required"])
    }
}

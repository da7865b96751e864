import Testing

private func contract(_ schema: String) -> String {
    """
    openapi: 3.1.0
    info: {title: Shop, version: "1"}
    paths:
      /items/{id}:
        get:
          operationId: getItem
          parameters: [{name: id, in: path, required: true, schema: \(schema)}]
          responses: {"200": {description: An item, content: {application/json: {schema: {}}}}}
      /ping: {get: {operationId: ping, responses: {"204": {description: Up}}}}
    """
}

private let example = "{type: integer, example: 7}"

@Test(
    arguments: [
        (400, example, "", "200", 1), (422, example, "", "200", 1), (409, example, "", "200", 0),
        (404, example, "", "200", 0), (404, example, "id: 8", "200", 1), (404, "{enum: [all]}", "", "200", 1),
        (422, example, "id: eight", "200", 0), (422, example, "", "200.invalid", 0), (422, example, "", "default", 0),
    ] as [(Int, String, String, String, Int)])
func aRefusalOfWhatAFixtureShowsSucceedingIsDrift(
    answer: Int, schema: String, parameters: String, fixture: String, status: Int
) throws {
    try LoopbackServer.run { request in
        request.line.hasSuffix("/ping") ? .answer(204, "") : .answer(answer, "{}")
    } during: { server throws in
        let sandbox = try Sandbox([
            "contracts/shop.yaml": contract(schema), "fixtures/shop/getItem/\(fixture).json": "{}",
            "stubwright.yaml": "verify: {shop: {parameters: {\(parameters)}}}",
        ])
        let outcome = try sandbox.run("verify", "--base-url", server.url, "--format", "json")
        #expect(try outcome.report().findings.map(\.rule) == ["unexpected-status"])
        #expect(outcome.status == status)
    }
}

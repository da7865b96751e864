import Testing

private let contract = """
    openapi: 3.1.0
    paths:
      /a:
        get:
          operationId: getA
          responses: {"200": {description: x, content: {application/json: {schema: {$ref: "#/components/schemas/A"}}}}}
      /b:
        get:
          operationId: getB
          responses:
            "200": {description: x, content: {application/json: {schema: {$ref: "#/components/schemas/B"}, example: 1}}}
    components:
      schemas:
        A: {properties: {part: {$ref: "#/components/schemas/Part"}}}
        Part: {type: string, example: 2}
        B: {type: object, example: 3}
    """

private func project(calling operations: String, _ more: String = "") throws -> Sandbox {
    try Sandbox([
        "contracts/shop.yaml": contract, "fixtures/shop/getA/200.json": "{}",
        "stubwright.yaml": "contracts:\n  shop: {operations: \(operations)}\n" + more,
    ])
}

@Suite struct CalledOperationsTests {
    @Test func coverageAndListKeepToTheList() throws {
        let box = try project(calling: "[GET /a]")
        #expect(try box.run("check", "--min-coverage", "100").status == 0)
        #expect(try project(calling: "[getA, getB]").run("check", "--min-coverage", "100").status == 1)
        let listing = try box.run("list").output
        #expect(listing.contains("getA") && !listing.contains("getB") && listing.contains("leaves out 1 more"))
        #expect(try box.run("list", "--all").output.contains("getB"))
    }

    @Test(arguments: [("getA", [15]), ("getB", [11, 16]), ("[getA, getB]", [11, 15, 16])])
    func onlyExamplesThatTheAppCanMeetAreReported(operations: String, lines: [Int]) throws {
        #expect(
            try project(calling: operations).run("check", "--format", "json").report().digest
                == lines.map { "contracts/shop.yaml:\($0) invalid-example" })
    }

    @Test func aFixtureOutsideTheListIsCheckedAndGetsNoStub() throws {
        let box = try project(calling: "getA", "generate: [{output: API.swift}]")
        try box.write("[]", to: "fixtures/shop/getB/200.json")
        let outcome = try box.run("generate")
        #expect(outcome.status == 0 && outcome.output.contains("The fixtures of GET /b have no stubs"))
        #expect(try box.read("API.swift").contains("getA") && !box.read("API.swift").contains("getB"))
        #expect(try box.run("check").status == 1)
    }

    @Test func anOutputsOwnListTakesItsPlace() throws {
        let box = try project(calling: "getA", "generate: [{output: API.swift, operations: getB}]")
        #expect(try box.run("generate").output == "Wrote API.swift.\n")
        #expect(try box.read("API.swift").contains("getB") && !box.read("API.swift").contains("getA"))
    }

    @Test func verifyCallsOnlyTheListedOnesUnlessTold() throws {
        try LoopbackServer.run { _ in
            .answer(200, "{}")
        } during: { server throws in
            let box = try project(calling: "getA")
            let usual = try box.run("verify", "--base-url", server.url)
            #expect(usual.status == 0 && usual.errors.contains("[1/1] GET /a"))
            #expect(
                try box.run("verify", "--base-url", server.url, "--operation", "getB").errors.contains("[1/1] GET /b"))
        }
    }

    @Test func verifyStillComparesAFixtureNamedAsItsStatusBesideAnother() throws {
        try LoopbackServer.run { _ in
            .answer(200, #"{"part": ""}"#)
        } during: { server throws in
            let box = try project(
                calling: "getA",
                "fixtures: [{files: a.json, operation: getA, status: 200, name: ok}]")
            try box.write("{}", to: "a.json")
            let report = try box.run("verify", "--base-url", server.url, "--format", "json").report()
            #expect(report.digest.contains("a.json:1 stale-fixture"))
        }
    }

    @Test(arguments: ["[getA, getC]", "[]"], ["check", "list", "generate"])
    func aFaultyListIsOneLocatedError(operations: String, command: String) throws {
        let outcome = try project(calling: operations, "generate: [{output: API.swift}]").run(
            command, "--format", "json")
        #expect(try outcome.status == 2 && outcome.report().digest == ["stubwright.yaml:2 configuration"])
    }
}

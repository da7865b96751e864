import Testing

@Suite struct InferTests {
    @Test func writesATidyContractThatAcceptsItsSamples() throws {
        let box = try Sandbox([
            "a.json": """
            {
              // From the API's manual.
              "Updated": "2025-01-15T09:30:00Z",
              "Data": {
                "BTC": {"CoinName": "Bitcoin", "Price": 1, "ImageUrl": "https://coins.example/btc.png", "Note": null},
                "ETH": {"CoinName": "Ether", "Price": 2.5, "Note": "new",},
              }
            }
            """,
            "b.json": #"{"Updated": "2025-01-16T09:30:00Z", "Data": {}, "Page": 2}"#,
        ])
        let outcome = try box.run(
            "infer", "a.json", "b.json", "--operation", "GET https://api.coins.example/v1/coins/:kind?page=2")
        #expect(
            outcome.output == """
                openapi: '3.1.0'
                info:
                  title: API
                  version: '0.1.0'
                servers:
                - url: https://api.coins.example
                paths:
                  /v1/coins/{kind}:
                    get:
                      operationId: getCoin
                      parameters:
                      - name: kind
                        in: path
                        required: true
                        schema:
                          type: string
                      - name: page
                        in: query
                        schema:
                          type: integer
                      responses:
                        '200':
                          description: Success.
                          content:
                            application/json:
                              schema:
                                $ref: '#/components/schemas/Coin'
                components:
                  schemas:
                    Coin:
                      type: object
                      required: [Updated, Data]
                      properties:
                        Updated:
                          type: string
                          format: date-time
                        Data:
                          type: object
                          additionalProperties:
                            $ref: '#/components/schemas/CoinData'
                        Page:
                          type: integer
                    CoinData:
                      type: object
                      required: [CoinName, Price, Note]
                      properties:
                        CoinName:
                          type: string
                        Price:
                          type: number
                        ImageUrl:
                          type: string
                          format: uri
                        Note:
                          type: [string, 'null']

                """)
        try box.write(outcome.output, to: "contracts/coins.yaml")
        #expect(try box.run("validate", "b.json", "--operation", "getCoin", "--status", "200", "--strict").status == 0)
    }

    @Test func goesByTheNamesOfFixtures() throws {
        let names = [
            "200.json": #"{"id": 1}"#, "200.x.invalid.json": "{", "500.txt": "Down", "request.json": #"{"name": ""}"#,
        ]
        let box = try Sandbox(Dictionary(uniqueKeysWithValues: names.map { ("fixtures/shop/createUser/" + $0, $1) }))
        let paths = names.keys.sorted().map { "fixtures/shop/createUser/" + $0 }
        #expect(
            try box.run(["infer", "--operation", "POST /users", "--output", "contracts/shop.yaml"] + paths).status == 0)
        #expect(try box.run("check", "--strict").output == "Checked 1 contract and 4 files: no problems.\n")
        let broken = try box.run("infer", "--operation", "POST /users", "fixtures/shop/createUser/200.x.invalid.json")
        #expect(broken.status == 2 && broken.output.isEmpty && broken.errors.contains("no sample"))
    }

    @Test(arguments: ["api.yaml", "api.json"])
    func addsOperationsToAContractThatItMade(name: String) throws {
        let box = try Sandbox([
            "user.json": #"{"id": 1, "name": "A"}"#, "users.json": #"[{"id": 2, "name": "B"}]"#,
            "new.json": "{\"name\": \"C\"} // as sent", "gone.json": #"{"error": "no"}"#,
            "other.json": #"{"a": 1, "b": 2}"#,
        ])
        let steps = [
            "user.json --operation 'GET https://a.example/users/{id}'", "users.json --operation 'GET /users'",
            "new.json --operation 'POST /users' --request", "user.json --operation 'POST /users' --status 201",
            "gone.json --operation 'GET /users/:userId' --status 404",
            "other.json --operation 'GET https://b.example/v2/users/{id}'",
        ]
        for step in steps { try box.must("stubwright infer \(step) --output contracts/\(name)") }
        let text = try box.read("contracts/" + name)
        #expect(!text.contains("No response") && !text.contains("userId") && text.contains("b.example"))
        #expect(text.components(separatedBy: "schemas/User").count == 5 && text.contains("schemas/User2"))
        for step in steps { try box.must("stubwright infer \(step) --output contracts/\(name) | grep unchanged") }
        try box.must(
            "stubwright check --strict && stubwright validate gone.json --operation getUser --status 404 --strict"
                + " && stubwright validate user.json --operation createUser --status 201"
                + " && ! stubwright validate user.json --operation getUserById --status 200")
    }

    @Test(arguments: ["\n", "\r\n"])
    func keepsEveryEditWhenItAdds(lineBreak: String) throws {
        let box = try Sandbox(["a.json": #"{"id": 1}"#, "b.json": #"{"id": "x"}"#])
        try box.must("stubwright infer a.json --operation 'GET https://a.example/a' --output api.yaml")
        let edited = ("\u{FEFF}# Ours.\n" + (try box.read("api.yaml")) + "# The end.\n")
            .replacingOccurrences(of: "a.example", with: "a.example/v1")
            .replacingOccurrences(of: "type: integer", with: "{type: integer, minimum: 1}  # Never 0.")
            .replacingOccurrences(of: "\n", with: lineBreak)
        try box.write(edited, to: "api.yaml")
        let misfit = try box.run("infer", "b.json", "--operation", "GET /a", "--output", "api.yaml")
        #expect(misfit.status == 2 && misfit.errors.contains("b.json:1:8: note: \"id\" must be an integer"))
        #expect(try box.read("api.yaml") == edited)
        try box.must("stubwright infer b.json --operation 'GET https://a.example/v1/b' --output api.yaml")
        let lines = try box.read("api.yaml").components(separatedBy: lineBreak)
        #expect(lines.difference(from: edited.components(separatedBy: lineBreak)).removals.isEmpty)
        #expect(lines.contains("  /b:") && !lines.contains { $0.contains("\n") })
    }

    @Test func anotherHostIsTheServerOfItsOperationAlone() throws {
        let box = try Sandbox(["a.json": "{}"])
        try box.must("stubwright infer a.json --operation 'GET /a' --output api.json")
        try box.must("stubwright infer a.json --operation 'GET https://b.example/b' --output api.json")
        let text = try box.read("api.json")
        #expect(
            !text.contains("\n  \"servers\"") && text.contains("\n        \"servers\"") && text.contains("b.example"))
    }

    @Test func namesTheKeysThatABodyLacks() throws {
        let box = try Sandbox([
            "a.json": #"{"id": 1, "more": {}, "tags": [{"name": "A"}]}"#,
            "b.json":
                #"{"id": 2, "isbn": "x", "more": {"year": 1, "\#(Shop.token)": 1}, "tags": [{"name": "B", "hue": 1}]}"#,
        ])
        let options = ["--operation", "GET /a", "--output", "api.yaml"]
        #expect(try box.run(["infer", "a.json"] + options).status == 0)
        #expect(try box.run(["infer", "a.json"] + options).output == "unchanged: api.yaml\n")
        let outcome = try box.run(["infer", "b.json"] + options)
        #expect(outcome.status == 0 && outcome.output.contains(#"the keys "***", "hue", "isbn" and "year""#))
    }

    @Test func aSlipInAnEditIsLocated() throws {
        let box = try Sandbox(["a.json": "{}", "api.yaml": "openapi: 3.1.0\ninfo:\n\ttitle: A\n"])
        let outcome = try box.run("infer", "a.json", "--operation", "GET /a", "--output", "api.yaml")
        #expect(outcome.status == 2 && outcome.errors.hasPrefix("api.yaml:3:") && !outcome.errors.contains("--force"))
    }

    @Test func addsNothingToSomebodyElsesContract() throws {
        let box = try Sandbox(["a.json": "{}", "api.yaml": shopContract])
        let outcome = try box.run("infer", "a.json", "--operation", "GET /a", "--output", "api.yaml")
        #expect(outcome.status == 2 && outcome.errors.contains("x-inferred-by"))
        #expect(try box.read("api.yaml") == shopContract)
    }

    @Test(arguments: [
        ("/* a\n b */ {\n  ...\n}", "GET /a", "a.json:3:3: error"), (#"{"a": 1, "a": 2}"#, "GET /a", "duplicate-key"),
        ("{}", "/a", "a method and a path"), ("{}", "GET a", "a method and a path"),
        ("{}", "GET /{a}/{a}", "a name of its own"),
        ("{}", "GET /a", "this file exists"),
    ])
    func refusesBadInputAndKeepsTheOutput(text: String, operation: String, message: String) throws {
        let box = try Sandbox(["a.json": text, "out.yaml": "mine"])
        let outcome = try box.run("infer", "a.json", "--operation", operation, "--output", "out.yaml")
        #expect(outcome.status == 2)
        #expect(outcome.errors.contains(message))
        #expect(try box.read("out.yaml") == "mine")
    }
}

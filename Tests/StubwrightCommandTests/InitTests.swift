import Testing

private let library = """
    openapi: 3.0.3
    info: {title: Library API, version: "1"}
    paths:
      /books/{id}:
        get: {responses: {"200": {$ref: "#/components/responses/Book"}, "404": {$ref: "#/components/responses/Error"}}}
      /books:
        get:
          responses:
            "200": {description: x, content: {application/json: {schema: {type: array, items: {$ref: "book.json"}}}}}
        post:
          requestBody: {content: {application/json: {schema: {$ref: "book.json"}}}}
          responses: {"204": {description: x}}
      /authors/{id}:
        get: {responses: {"200": {$ref: "#/components/responses/Person"}, "404": {$ref: "#/components/responses/Error"}}}
      /readers/{id}:
        get: {responses: {"200": {$ref: "#/components/responses/Person"}}}
    components:
      responses:
        Book: {description: x, content: {application/json: {schema: {$ref: "book.json"}}}}
        Person: {description: x, content: {application/json: {schema: {properties: {id: {}, name: {}, born: {}}}}}}
        Error: {description: x, content: {application/json: {schema: {properties: {code: {}, message: {}}}}}}
    """
private let bookSchema =
    #"{"type": "object", "required": ["isbn"], "properties": {"isbn": {}, "title": {}, "pages": {}, "year": {}}}"#
private let book = #"{"isbn": "1", "title": "T", "pages": 9}"#
private let person = #"{"id": 1, "name": "N", "born": 1900}"#

@Suite struct InitTests {
    @Test func anEmptyFolderGetsAStarterThatPasses() throws {
        let box = try Sandbox()
        #expect(try box.run("init").status == 0)
        #expect(try box.run("check", "--strict").output == "Checked 1 contract and 1 file: no problems.\n")
    }

    private static let proposesAnOperationCases = [
        (
            "stale-book.json", #"{"title": "T", "pages": 9, "year": 1}"#, #"operation: "GET /books/{id}", status: 200"#,
            true
        ),
        ("shelf.json", "[\(book)]", "operation: GET /books, status: 200", true),
        ("createBookRequest.json", book, "operation: POST /books, request: true", true),
        ("authors/first.json", person, #"operation: "GET /authors/{id}", status: 200"#, true),
        ("book-not-found.json", #"{"code": 1, "message": ""}"#, #"operation: "GET /books/{id}", status: 404"#, true),
        ("someone.json", person, #"operation: "GET /authors/{id}", status: 200"#, false),
        (
            "book-invalid.json", #"{"title": "T", "pages": 9, "year": 1}"#,
            #"operation: "GET /books/{id}", status: 200"#, false
        ),
        ("reader.json", #"{"page": 1, "font": "serif"}"#, #"operation: "GET /readers/{id}", status: 200"#, false),
    ]

    @Test(arguments: proposesAnOperationCases)
    func proposesAnOperation(name: String, body: String, binding: String, isSure: Bool) throws {
        let path = "AppTests/Fixtures.bundle/" + name
        let box = try Sandbox(["api/openapi.yaml": library, "api/book.json": bookSchema, path: body])
        let text = try box.run("init", "--dry-run").output
        #expect(
            text.contains("\n  \(isSure ? "" : "# ")- {files: \(path), contract: library, \(binding)}\n"), "\(text)")
    }

    @Test func leadsToAFirstFindingWithoutMovingAFile() throws {
        let box = try Sandbox([
            "api/openapi.yaml": library, "api/book.json": bookSchema, "Pods/Other/openapi.yaml": shopContract,
            "AppTests/JSON/book, #1 [old].json": #"{"title": "T", "pages": 9, "year": 1}"#,
            "AppTests/JSON/theme.json": #"{"tint": 1}"#,
            "App/Assets.xcassets/Contents.json": book, "App/settings.json": #"{"tint": 1}"#,
        ])
        #expect(
            try box.run("init").output.contains("Found 1 contract and 2 fixtures: 1 bound and 1 not matched."))
        #expect(
            try box.run("check", "--format", "json").report().digest == ["AppTests/JSON/book, #1 [old].json:1 required"]
        )
        try box.write("rules: {}", to: "stubwright.yaml")
        #expect(try box.run("init").status == 2)
        #expect(try box.read("stubwright.yaml") == "rules: {}")
        #expect(try box.run("init", "--force").status == 0)
    }

    @Test(arguments: [("page-of-items", false), ("latest", true)])
    func aNameThatOnlyRepeatsAKeyDoesNotChooseBetweenAliases(name: String, isSure: Bool) throws {
        let schema = "{properties: {items: {}, next: {}, total: {}}}"
        let item = "{get: {responses: {'200': {description: x, content: {application/json: {schema: \(schema)}}}}}}"
        let box = try Sandbox([
            "api.yaml": "openapi: 3.1.0\npaths: {/items: \(item), /latest: \(item)}",
            "Mocks/\(name).json": #"{"items": [], "next": null, "total": 0}"#,
        ])
        #expect(try box.run("init").output.contains(isSure ? "1 bound" : "1 doubtful"))
    }

    @Test func withFixturesAloneItPointsToInfer() throws {
        let box = try Sandbox(["Tests/book.json": book])
        #expect(try box.run("init").output.contains("stubwright infer Tests/book.json --operation"))
        #expect(
            try box.run("infer", "Tests/book.json", "--operation", "GET /books/{id}", "--output", "contracts/api.yaml")
                .status == 0)
        #expect(try box.run("init").status == 0)
        #expect(try box.run("check").output == "Checked 1 contract and 1 file: no problems.\n")
    }

    @Test func aBrokenContractIsReportedAndGetsNoStarter() throws {
        let box = try Sandbox(["openapi.yaml": "openapi: 3.1.0\ninfo: [\n"])
        let outcome = try box.run("init")
        #expect(outcome.status == 2)
        #expect(outcome.errors.hasPrefix("openapi.yaml:"))
        #expect((try? box.read("stubwright.yaml")) == nil)
    }
}

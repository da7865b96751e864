import Testing

private let library = Library.contract
private let bookSchema = Library.bookSchema
private let book = Library.book
private let person = Library.person

/// A contract with a GET for each path, whose answer has that schema.
private func contract(_ schemas: KeyValuePairs<String, String>, components: String = "{}") -> String {
    let paths = schemas.map {
        "  \($0): {get: {responses: {'200': {description: x, content: {application/json: {schema: \($1)}}}}}}\n"
    }
    return "openapi: 3.1.0\npaths:\n\(paths.joined())components: {schemas: \(components)}\n"
}

@Suite struct InitTests {
    @Test func anEmptyFolderGetsAStarterThatPasses() throws {
        let box = try Sandbox()
        #expect(try box.run("init").status == 0)
        #expect(try box.run("check", "--strict").output == "Checked 1 contract and 1 file: no problems.\n")
        try box.must("stubwright generate && stubwright check --strict")
    }

    private static let proposesAnOperationCases = [
        (
            "stale-book.json", #"{"title": "T", "pages": 9, "year": 1}"#,
            #"operation: "GET /books/{id}", status: 200, name: ok"#,
            true
        ),
        ("shelf.json", "[\(book)]", "operation: GET /books, status: 200, name: ok", true),
        ("books-empty.json", "[]", "operation: GET /books, status: 200, name: ok", true),
        ("createBookRequest.json", book, "operation: POST /books, request: true", true),
        ("authors/first.json", person, #"operation: "GET /authors/{id}", status: 200, name: ok"#, true),
        (
            "book-not-found.json", #"{"code": 1, "message": ""}"#,
            #"operation: "GET /books/{id}", status: 404, name: notFound"#, true
        ),
        (
            "someone.json", person, #"operation: ["GET /authors/{id}", "GET /readers/{id}"], status: 200, name: ok"#,
            true
        ),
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

    @Test(arguments: [("page-of-items", "[GET /items, GET /latest]"), ("latest", "GET /latest")])
    func aNameThatOnlyRepeatsAKeyDoesNotChooseBetweenAliases(name: String, operations: String) throws {
        let schema = "{properties: {items: {}, next: {}, total: {}}}"
        let item = "{get: {responses: {'200': {description: x, content: {application/json: {schema: \(schema)}}}}}}"
        let box = try Sandbox([
            "api.yaml": "openapi: 3.1.0\npaths: {/items: \(item), /latest: \(item)}",
            "Mocks/\(name).json": #"{"items": [], "next": null, "total": 0}"#,
        ])
        #expect(try box.run("init", "--dry-run").output.contains("operation: \(operations), status: 200, name: ok}"))
    }

    private static let rivalCases = [
        ("{$ref: '#/components/schemas/Node'}", true),
        ("{description: Prose, allOf: [{$ref: '#/components/schemas/Node'}]}", true),
        (
            "{required: [size, id], properties: {size: {}, id: {title: T}, next: {$ref: '#/components/schemas/Node'}}}",
            true
        ),
        (
            "{required: [id, size], properties: {id: {}, size: {minimum: 1}, next: {$ref: '#/components/schemas/Node'}}}",
            false
        ),
        ("{required: [id], properties: {id: {}, size: {}, next: {$ref: '#/components/schemas/Node'}}}", false),
        ("{required: [id, size], properties: {id: {}, size: {}, next: {}}}", false),
    ]

    @Test(arguments: rivalCases)
    func aTieIsBoundOnlyWhereTheSchemasAreTheSame(rival: String, isBound: Bool) throws {
        let node = "{required: [id, size], properties: {id: {}, size: {}, next: {$ref: '#/components/schemas/Node'}}}"
        let box = try Sandbox([
            "api.yaml": contract(
                ["/a": "{$ref: '#/components/schemas/Node'}", "/b": rival], components: "{Node: \(node)}"),
            "Mocks/x.json": #"{"id": 1, "size": 2, "next": {"id": 2, "size": 3}}"#,
        ])
        #expect(try box.run("init").output.contains(isBound ? "1 bound" : "1 doubtful"))
        #expect(try box.read("stubwright.yaml").contains("[GET /a, GET /b]") == isBound)
    }

    @Test func aRequestInAThingsNameIsNoRequestBody() throws {
        let body = "{content: {application/json: {schema: {properties: {from: {}, to: {}, note: {}}}}}}"
        let box = try Sandbox([
            "api.yaml":
                "openapi: 3.1.0\npaths: {/friend-requests: {post: {requestBody: \(body), responses: {'201': \(body)}}}}",
            "Mocks/friend_request.json": #"{"from": 1, "to": 2, "note": ""}"#,
        ])
        #expect(try box.run("init", "--dry-run").output.contains("status: 201, name: created}"))
    }

    @Test func aSharedErrorGoesToTheOperationsThatTheAppCalls() throws {
        let box = try Library.sandbox(["book.json": book, "error.json": #"{"code": 1, "message": ""}"#])
        try box.must("stubwright init")
        let text = try box.read("stubwright.yaml")
        #expect(text.contains(#"operation: "GET /books/{id}", status: 404"#) && !text.contains("authors"), "\(text)")
    }

    @Test func whateverTheFilesAreCalledEachGetsAStub() throws {
        let names = ["status", "200/failures", "ok", "samples", "self", "--", "a/book", "b/book", "!book", "book"]
        let box = try Library.sandbox(Dictionary(uniqueKeysWithValues: names.map { ($0 + ".json", book) }))
        try box.write(book, to: "!book.json")
        #expect(try box.run("init").output.contains("11 fixtures: 11 bound."))
        try box.must("stubwright generate && stubwright check --strict")
        let stubs = try box.read("AppTests/LibraryAPI.swift")
        #expect(names.filter { !stubs.contains("AppTests/JSON/\($0).json") } == [])
    }

    @Test func aFileThatCannotBeCheckedDoesNotStopTheOthers() throws {
        let broken = "{properties: {from: {}, to: {}, via: {$ref: '#/nowhere'}}}"
        let box = try Sandbox([
            "api.yaml": contract(["/trip": broken, "/book": bookSchema]), "Tests/book.json": book,
            "Tests/trip.json": #"{"from": 1, "to": 2, "via": 3}"#,
        ])
        #expect(try box.run("init").output.contains("1 bound and 1 doubtful"))
        try box.must("stubwright generate")
    }

    @Test func aFileLeftInACommentUnderFixturesOnlyWarns() throws {
        let box = try Library.sandbox(
            [:], others: ["fixtures/library/book.json": book, "fixtures/library/theme.json": #"{"tint": 1}"#])
        try box.must("stubwright init && stubwright generate")
        #expect(try box.run("check", "--format", "json").report().findings.map(\.severity) == ["warning"])
    }

    @Test func aFileThatMatchesNothingIsNamedBesideBoundOnes() throws {
        let box = try Library.sandbox([:], others: ["Data/book.json": book, "Data/theme.json": #"{"tint": 1}"#])
        #expect(try box.run("init").output.contains("1 bound and 1 not matched"))
        try box.must("stubwright check --strict")
    }

    @Test func failingFixturesLeadToTheCommandThatAcceptsThem() throws {
        let box = try Library.sandbox(["book.json": Library.staleBook])
        #expect(try box.run("init").output.contains("`stubwright baseline` accepts"))
        let refused = try box.run("generate")
        #expect(refused.status == 1)
        #expect(refused.output.hasSuffix("run `stubwright baseline`, and then generate again.\n"))
        try box.must("stubwright baseline && stubwright generate && stubwright check --strict")
    }

    @Test func aFaultThatNoBaselineAcceptsGetsOtherAdvice() throws {
        let box = try Library.sandbox(["book.json": "// Old.\n" + book])
        let advice = try box.run("init").output
        #expect(advice.contains("Next, run `stubwright lint --fix`, then `stubwright baseline` if `check` fails,"))
        let output = try box.run("generate").output
        #expect(output.contains("stubwright lint --fix") && !output.contains("`stubwright baseline`"), "\(output)")
    }

    @Test func theStepsThatItNamesLeadFromTrailingCommasToStubs() throws {
        let box = try Library.sandbox([
            "book.json": #"{"title": "T", "pages": 9,}"#, "old-book.json": Library.staleBook,
        ])
        let steps = "Next, run `stubwright lint --fix`, then `stubwright baseline`, and then `stubwright generate`"
        #expect(try box.run("init").output.contains(steps))
        #expect(try box.run("lint", "--fix").errors.contains("Mended AppTests/JSON/book.json."))
        try box.must("stubwright baseline && stubwright generate && stubwright check")
    }

    private static let placementCases = [
        ("Tests/KitTests/Fixtures", "Tests/KitTests/BookTests.swift", "Tests/KitTests/LibraryAPI.swift,"),
        ("Tests/Fixtures", "Tests/KitTests/BookTests.swift", "Tests/KitTests/LibraryAPI.swift,"),
        ("App/Mocks.bundle", "ios/AppTests/Unit/BookTests.swift", "ios/AppTests/LibraryAPI.swift,"),
        ("Mocks", "App/App.swift", "Tests/LibraryAPI.swift,"),
        ("AppTests/JSON", "App/LibraryAPI.swift", "AppTests/LibraryStubs.swift, typeName: LibraryStubs,"),
        ("AppTests/JSON", "Sources/LibraryAPI/Book.swift", "AppTests/LibraryStubs.swift, typeName: LibraryStubs,"),
    ]

    @Test(arguments: placementCases)
    func stubsGoIntoATestTargetUnderAFreeName(fixtures: String, code: String, output: String) throws {
        let box = try Library.sandbox([:], others: [fixtures + "/book.json": book, code: "import Foundation\n"])
        try box.must("stubwright init && stubwright generate")
        let first = try box.read("stubwright.yaml")
        #expect(first.contains("output: \(output) optional: true}"), "\(first)")
        #expect(try box.run("init", "--dry-run").output == first)
    }

    @Test func optionalStubsAreComparedOnceTheyExist() throws {
        let box = try Library.sandbox(["book.json": book])
        try box.must(
            "stubwright init && stubwright check --strict && ! stubwright generate --check && stubwright generate")
        try box.write(#"{"isbn": "2"}"#, to: "AppTests/JSON/book.json")
        #expect(try box.run("check", "--format", "json").report().findings.map(\.rule) == ["stale-stubs"])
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

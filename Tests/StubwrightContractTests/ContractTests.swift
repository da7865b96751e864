import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightYAML
import Testing

extension Contract {
    convenience init(yaml: String) throws {
        try self.init(name: "api", document: Document.parse(yaml: Source(path: "api.yaml", text: yaml)))
    }
}

@Test(arguments: [
    ("repos/get", "reposGet"), ("GetAccount", "getAccount"), ("APIKeys", "apiKeys"), ("IDs", "ids"), ("+1", "plus1"),
    ("-1", "minus1"), ("page-1", "page1"), ("2fa_check", "_2faCheck"), ("créer un été", "créerUnÉté"), ("!!", ""),
])
func namesBecomeIdentifiers(name: String, expected: String) {
    #expect(Identifier.camelCase(name) == expected)
}

@Test func everyOperationGetsItsOwnIdentifier() throws {
    let contract = try Contract(
        yaml: """
            openapi: 3.2.0
            paths:
              /users/{id}: {get: {}, put: {operationId: save}, additionalOperations: {COPY: {}}}
              /users: {post: {operationId: save}, query: {operationId: users/find}}
              x-internal: {get: {}}
            webhooks: {joined: {post: {}}}
            """)
    #expect(
        contract.operations.map(\.identifier) == ["getUsersById", "save", "copyUsersById", "postUsers", "usersFind"])
    for name in ["usersFind", "users/find", "query /users"] {
        #expect(try contract.operation(named: name).title == "QUERY /users")
    }
    #expect(try contract.operation(named: "postJoined") == contract.webhooks[0])
    #expect {
        try contract.operation(named: "userFind")
    } throws: { error in
        let failure = try #require(error as? Finding)
        return failure.message == #"api has no operation "userFind"; the nearest is "usersFind""#
    }
}

@Test(arguments: [
    ("application/json; v=2", "application/json; v=2"), ("application/json; charset=utf-8", "application/json"),
    ("application/problem+json", "application/json"), ("application/pdf", "application/*"), ("TEXT/Plain", "*/*"),
])
func theClosestMediaTypeApplies(sent: String, expected: String) throws {
    let contract = try Contract(
        yaml: """
            openapi: 3.1.0
            paths:
              /a:
                post:
                  requestBody:
                    content: {"*/*": {}, application/*: {}, "application/json; v=2": {}, application/json: {}}
            """)
    #expect(
        try contract.requestBody(of: contract.operations[0])?.content(for: MediaType(sent))?.mediaType.text == expected)
}

private let shop = """
    openapi: 3.2.0
    paths:
      /a:
        get:
          responses:
            200:
              content:
                application/json: {schema: {type: object, required: [id]}}
                text/plain: {schema: {type: string, enum: [ok]}}
                text/html: {schema: {type: object}}
                application/xml: {schema: {type: object}}
                application/jsonl: {itemSchema: {required: [id]}}
                image/png: {schema: {type: string, format: binary}}
            201: {$ref: "#/nowhere"}
            202: {content: {application/json: {type: array}}}
            204: {description: Nothing}
            404: {description: Gone}
    """

@Test(
    arguments: [
        ("200", "json", #"{"id": 1}"#, []), ("200", "json", "{}", ["error required"]),
        ("200", "json", #"{"id": 1, "id": 2}"#, ["error duplicate-key"]), ("200", "json", "", ["error syntax"]),
        ("200", "txt", "ok\r\n", []), ("200", "txt", "no", ["error enum"]), ("200", "html", "<p>", ["error type"]),
        ("200", "xml", "<a/>", ["warning unchecked-body"]), ("200", "png", "\u{0}\u{1}", []),
        ("200", "jsonl", "{\"id\": 1}\n{}\n", ["error required"]), ("200", "csv", "", ["error undeclared-media-type"]),
        ("201", "json", "{}", ["error unresolved-reference"]), ("202", "json", "{}", ["error type"]),
        ("204", "json", "\n", []), ("204", "json", "{}", ["error unexpected-body"]),
        ("404", "json", "{}", ["warning unexpected-body"]), ("206", "json", "{}", ["error undeclared-status"]),
        ("500", "txt", "x", ["warning undeclared-status"]),
        ("500", "json", "x", ["warning undeclared-status", "error syntax"]),
    ] as [(String, String, String, [String])])
func aBodyIsReadAsItsMediaTypeSays(status: String, fileExtension: String, text: String, expected: [String]) throws {
    let contract = try Contract(yaml: shop)
    let body = Body(source: Source(path: "body", text: text), mediaType: MediaType(fileExtension: fileExtension))
    let findings = ContractChecker(contract: contract)
        .findings(for: body, as: .response(try #require(ResponseKey(status))), of: contract.operations[0])
    #expect(findings.map { "\($0.severity) \($0.rule.rawValue)" } == expected)
}

@Test func aPathIsNamedAsItIsWritten() throws {
    let contract = try Contract(yaml: "openapi: 3.1.0\npaths: {'/a ': {get: {}}, /a: {get: {}}}")
    #expect(try ["GET /a ", "GET /a"].map(contract.operation(named:)) == contract.operations)
}

@Test func anExampleThatIsNoPlainJSONRaisesNoFalseAlarm() throws {
    let contract = try Contract(
        yaml: """
            openapi: 3.1.0
            x-event: {id: 1}
            paths:
              /a:
                post:
                  requestBody:
                    content:
                      application/x-www-form-urlencoded: {schema: {properties: {a: {type: boolean}}}, example: {a: "true"}}
                      application/json: {schema: {items: {required: [id]}}, example: [{$ref: "#/x-event", b: 2}]}
            """)
    #expect(ContractChecker(contract: contract).audit().isEmpty)
}

@Test func aContractsOwnFaultsAreWarnings() throws {
    let contract = try Contract(
        yaml: """
            openapi: 3.0.3
            paths:
              /a:
                get:
                  responses:
                    ok: {}
                    200:
                      content:
                        application/json:
                          schema: {type: object, required: [a, b]}
                          examples: {good: {value: {a: 1, b: 2}}, text: {value: '{"a": 1, "b": 2}'}, bad: {value: {}}}
            components:
              schemas:
                Dangling: {$ref: "#/components/schemas/Dangeling"}
                Loop: {allOf: [{$ref: "#/components/schemas/Loop"}]}
                Typo: {requried: [a]}
                Sibling: {$ref: "#/components/schemas/Typo", maxLength: 3}
                Pattern: {properties: {a: {pattern: "("}}}
            """)
    let findings = ContractChecker(contract: contract).audit()
    #expect(findings.allSatisfy { $0.severity == .warning })
    #expect(
        findings.map { "\($0.location?.position.line ?? 0) \($0.rule.rawValue)" }.sorted() == [
            "11 invalid-example", "14 broken-contract-part", "15 broken-contract-part", "16 ignored-keyword",
            "17 ignored-keyword", "18 broken-contract-part", "6 broken-contract-part",
        ])
}

@Test(arguments: [
    "[]", "type: object", "openapi: 4.0.0", "openapi: 3.0.0\npaths: 3", "openapi: 3.0.0\npaths: {}\npaths: {}",
])
func whatIsNoContractIsRefusedWithALocation(yaml: String) {
    #expect {
        try Contract(yaml: yaml)
    } throws: { error in
        let failure = try #require(error as? Finding)
        #expect(failure.rule == .invalidContract)
        return failure.location?.path == "api.yaml"
    }
}

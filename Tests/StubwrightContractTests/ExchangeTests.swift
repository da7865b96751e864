import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private let notes = """
    openapi: 3.0.3
    paths:
      /notes:
        post:
          requestBody:
            required: true
            content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}
          responses:
            201:
              headers:
                Location: {required: true, schema: {type: string}}
                X-Left: {$ref: '#/components/headers/Count'}
              content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}
            202: {content: {text/plain: {schema: {type: string}}}}
            204: {description: Nothing.}
        get: {responses: {200: {content: {application/json: {schema: {type: array}}}}}}
        head: {responses: {200: {content: {application/json: {schema: {type: array}}}}}}
      /notes#archive:
        post:
          operationId: archive
          requestBody: {content: {application/json: {schema: {type: array}}}, required: true}
    components:
      headers: {Count: {schema: {type: integer}}}
      schemas: {Note: {type: object, required: [text], properties: {text: {type: string}}}}
    """
private let json: HTTPHeaders = ["Content-Type": "application/json; charset=utf-8", "Location": "/notes/1"]
private let note = HTTPBody(text: #"{"text": "a"}"#)

@Test(
    arguments: [
        ("POST", json, note, []),
        ("POST", json, .absent, ["missing-body request:1:6"]),
        ("POST", json, .notCaptured, ["unchecked-body request:1:6"]),
        ("POST", json, HTTPBody(text: "{\n\"text\": 1}"), ["type request body:2:9"]),
        ("POST", [:], note, ["missing-header request:1:6"]),
        ("POST", ["Accept": "*/*", "content-type": "text/xml"], note, ["undeclared-media-type request:3:15"]),
        ("POST", ["Content-Type": "text/xml"], .notCaptured, ["undeclared-media-type request:2:15"]),
        ("GET", json, note, ["unexpected-body request body:1:1"]),
        ("GET", [:], .notCaptured, []),
    ] as [(String, HTTPHeaders, HTTPBody, [String])])
func requestBodiesAreChecked(method: String, headers: HTTPHeaders, body: HTTPBody, expected: [String]) throws {
    let verdict = try ExchangeAPI(notes).check(HTTPRequest(method: method, url: "/notes", headers: headers, body: body))
    #expect(verdict.findings.map { "\($0.rule.rawValue) \($0.place)" } == expected)
}

@Test(
    arguments: [
        ("POST", HTTPResponse(status: 201, headers: json, body: note), []),
        ("POST", HTTPResponse(status: 201, headers: json, body: HTTPBody(text: "{}")), [.required]),
        ("POST", HTTPResponse(status: 201, headers: json), [.missingBody]),
        ("POST", HTTPResponse(status: 201, headers: json, body: .notCaptured), [.uncheckedBody]),
        (
            "POST", HTTPResponse(status: 201, headers: ["Content-Type": "application/json"], body: note),
            [.missingHeader]
        ),
        (
            "POST", HTTPResponse(status: 201, headers: HTTPHeaders(json.fields + [.init("x-left", "?")]), body: note),
            [.type]
        ),
        ("POST", HTTPResponse(status: 202), []),
        ("POST", HTTPResponse(status: 204, body: .notCaptured), []),
        ("POST", HTTPResponse(status: 204, headers: json, body: note), [.unexpectedBody]),
        ("POST", HTTPResponse(status: 200), [.undeclaredStatus]),
        ("POST", HTTPResponse(status: 304), [.undeclaredStatus]),
        ("GET", HTTPResponse(status: 304), []),
        ("HEAD", HTTPResponse(status: 200, headers: json), []),
    ] as [(String, HTTPResponse, [Rule])])
func responsesAreChecked(method: String, response: HTTPResponse, expected: [Rule]) throws {
    let request = HTTPRequest(method: method, url: "/notes", headers: json, body: method == "POST" ? note : .absent)
    let verdict = try ExchangeAPI(notes).check(request, response)
    #expect(verdict.requestFindings == [])
    #expect(verdict.responseFindings.map(\.rule) == expected)
}

@Test(arguments: [("[]", "archive"), (#"{"text": "a"}"#, "postNotes")])
func theBodyDecidesBetweenOperationsOnOnePath(body: String, expected: String) throws {
    let verdict = try ExchangeAPI(notes).check(.post("/notes", "application/json", body))
    #expect(verdict.operation?.identifier == expected)
    #expect(verdict.findings == [])
}

private func guarded(by security: String, parameters: String = "") throws -> ExchangeAPI {
    try ExchangeAPI(
        """
        openapi: 3.1.0
        security: [{basic: []}]
        paths: {/a: {get: {parameters: [\(parameters)], \(security)}}}
        components:
          securitySchemes:
            basic: {type: http, scheme: basic}
            oauth: {type: oauth2}
            header: {type: apiKey, in: header, name: X-Client}
            query: {type: apiKey, in: query, name: k}
            cookie: {type: apiKey, in: cookie, name: sid}
            certificate: {type: mutualTLS}
        """)
}

@Test(
    arguments: [
        ("", .get("/a"), [.missingCredentials]),
        ("", .get("/a", ["authorization": "BASIC YTpi"]), []),
        ("", .get("/a", ["Authorization": "Basic "]), [.missingCredentials]),
        ("", .get("/a", ["Authorization": "Bearer abc"]), [.missingCredentials]),
        ("security: []", .get("/a"), []),
        ("security: [{oauth: []}, {}]", .get("/a"), []),
        ("security: [{oauth: []}]", .get("/a", ["Authorization": "Bearer abc"]), []),
        ("security: [{oauth: []}]", .get("/a", ["Authorization": "abc"]), [.missingCredentials]),
        ("security: [{oauth: []}]", .get("/a?access_token=abc"), []),
        ("security: [{header: []}, {query: []}]", .get("/a?k=1"), []),
        ("security: [{header: []}, {query: []}]", .get("/a?k="), [.missingCredentials]),
        ("security: [{header: [], cookie: []}]", .get("/a", ["x-client": "1"]), [.missingCredentials]),
        ("security: [{header: [], cookie: []}]", .get("/a", ["x-client": "1", "Cookie": "a=1; sid=2"]), []),
        ("security: [{certificate: []}]", .get("/a"), []),
        ("security: [{nowhere: []}]", .get("/a"), [.brokenContractPart]),
    ] as [(String, HTTPRequest, [Rule])])
func credentialsMustBePresent(security: String, request: HTTPRequest, expected: [Rule]) throws {
    #expect(try guarded(by: security).rules(request) == expected)
}

@Test func swaggerCredentialsMustBePresent() throws {
    let api = try ExchangeAPI(
        "{swagger: '2.0', securityDefinitions: {b: {type: basic}}, paths: {/a: {get: {security: [{b: []}]}}}}")
    #expect(api.rules(.get("/a")) == [.missingCredentials])
    #expect(api.rules(.get("/a", ["Authorization": "Basic YTpi"])) == [])
}

@Test(
    arguments: [
        .get("https://me:hunter2@h.example/a?k=hunter2&n=x"),
        .get("https://h.example/b?k=hunter2#hunter2"),
        .get("/a?code=hunter2&n=x"),
        .get("/a?code=hunter2&code=hunter2"),
        .get("/a", ["X-Client": "hunter2"]),
        .get("/a", ["Cookie": "other=hunter2; sid=hunter2"]),
    ] as [HTTPRequest])
func credentialsAreNeverShown(request: HTTPRequest) throws {
    let api = try guarded(
        by: "security: []",
        parameters: """
            {name: n, in: query, schema: {type: integer}}, {name: code, in: query, schema: {type: string, format: password}}, \
            {name: X-Client, in: header, schema: {enum: [a]}}, {name: sid, in: cookie, schema: {type: integer}}
            """)
    let findings = api.check(request).findings
    #expect(findings.count == 1)
    #expect(!findings.contains { $0.everythingShown.contains(substring: "hunter2") })
}

@Test(arguments: ["GET /hooks/x/hunter2", "POST /hooks/1/hunter2", "GET /hook/1/hunter2"])
func aTokenInAPathIsNeverShown(call: String) throws {
    let api = try ExchangeAPI(
        parameter: "{name: id, in: path, schema: {type: integer}}", path: "/hooks/{id}/{hook_token}")
    let findings = api.check(
        HTTPRequest(method: call.split(atFirst: " ").before, url: call.split(atFirst: " ").after ?? "")
    ).findings
    #expect(findings.count == 1)
    #expect(!findings.contains { $0.everythingShown.contains(substring: "hunter2") })
}

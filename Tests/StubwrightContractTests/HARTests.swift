import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private func shop(servers: String = "[{url: 'https://shop.example/v1'}]") throws -> ExchangeAPI {
    try ExchangeAPI(
        """
        openapi: 3.1.0
        servers: \(servers)
        paths:
          /items:
            get:
              parameters: [{name: limit, in: query, schema: {type: integer}}, {name: X-Page, in: header, schema: {type: integer}}]
              responses: {200: {content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}}}
            post:
              security: [{key: []}]
              requestBody:
                required: true
                content:
                  application/json: &item {schema: {$ref: '#/components/schemas/Item'}}
                  application/x-www-form-urlencoded: *item
                  multipart/form-data: *item
        components:
          securitySchemes: {key: {type: apiKey, in: header, name: X-Client}}
          schemas: {Item: {type: object, properties: {n: {type: integer}, code: {type: string, format: password}}}}
        """)
}

private func headers(_ pairs: KeyValuePairs<String, String>) -> JSON {
    .array(pairs.map { ["name": .string($0), "value": .string($1)] })
}

private func get(_ url: String = "https://shop.example/v1/items", status: Int = 200, content: JSON? = nil) -> JSON {
    let content: JSON = content ?? ["mimeType": "application/json", "text": "{}"]
    return [
        "request": ["method": "GET", "url": .string(url)], "response": ["status": JSON(status), "content": content],
    ]
}

private func post(_ data: JSON?, size: Int = 0) -> JSON {
    var request: JSON = [
        "method": "POST", "url": "https://shop.example/v1/items", "bodySize": JSON(size),
        "headers": headers([":authority": "shop.example", "x-client": "hunter2"]),
    ]
    request["postData"] = data
    return ["request": request]
}

private func body(_ text: String) -> JSON { ["mimeType": "application/json", "text": .string(text)] }

private func base64(_ text: String) -> JSON {
    ["mimeType": "application/json", "encoding": "base64", "text": .string(BinaryEncoding.base64.encode(text.utf8))]
}

private func har(_ entries: [JSON], indent: Int? = 2) -> Source {
    Source(path: "a.har", text: (["log": ["entries": .array(entries)]] as JSON).text(indent: indent))
}

@Test(
    arguments: [
        (get(), []),
        (get(content: base64(#"{"n": 1}"#)), []),
        (get(content: base64(#"{"n": "x"}"#)), [.type]),
        (get(content: ["mimeType": "application/json", "encoding": "base64", "text": "{}"]), [.unreadable]),
        (
            get(content: ["mimeType": "application/json", "comment": "Response bodies are not included."]),
            [.uncheckedBody]
        ),
        (get(content: ["mimeType": "application/json", "size": 90, "text": ""]), [.uncheckedBody]),
        (get(content: ["mimeType": "application/json", "size": 0, "text": ""]), [.missingBody]),
        (get(status: 0, content: ["mimeType": "x-unknown", "size": 0]), []),
        (get(status: 304, content: ["size": 0]), []),
        (get(status: 304, content: body("[]")), [.type]),
        (get("https://shop.example/v1/item"), [.unknownOperation]),
        (["request": ["method": "GET", "url": "/v1/items", "queryString": headers(["limit": "x"])]], [.type]),
        (post(body("{}")), []),
        (post(nil), [.missingBody]),
        (post(nil, size: 20), [.uncheckedBody]),
        (post(["mimeType": "application/x-www-form-urlencoded", "params": headers(["n": "1", "code": "&n=x"])]), []),
        (post(["mimeType": "application/x-www-form-urlencoded", "params": headers(["n": "x"])]), [.type]),
        (post(["mimeType": "multipart/form-data; boundary=b", "text": "", "params": headers(["n": "x"])]), [.type]),
        (["request": ["method": "GET"]], [.unreadable]),
        (7, [.unreadable]),
    ] as [(JSON, [Rule])])
func entriesAreReadAsToolsWriteThem(entry: JSON, expected: [Rule]) throws {
    let findings = try shop().checker.check(har: har([get(), entry])).findings
    #expect(findings.map(\.rule) == expected)
    #expect(findings.allSatisfy { $0.message.hasPrefix("entry 2") && $0.location?.path == "a.har" })
}

@Test(
    arguments: [
        (get("https://shop.example/v1/items?limit=ten"), "ten"),
        (get(content: body("{\n\t\"é\u{1}\": 1}")), #"\u0001"#),
        (get(content: body("{\n\t\"é\\n𝄞\": 1, \"password\": \"p\", \"n\": true}")), "true"),
        (get(status: 201), "201"),
        (get(content: ["mimeType": "text/html", "text": "<p>"]), "text/html"),
        (["request": ["method": "GET", "url": "/v1/items", "headers": headers(["A": "1", "X-Page": "two"])]], "two"),
    ] as [(JSON, String)], [2, nil])
func findingsPointAtTheSpotInTheFile(example: (entry: JSON, spot: String), indent: Int?) throws {
    let finding = try #require(shop().checker.check(har: har([example.entry], indent: indent)).findings.first)
    let location = try #require(finding.location)
    #expect(location.source?.bytes[location.offset...].starts(with: example.spot.utf8) == true)
    #expect(finding.rule == .syntax || finding.pointedText.hasPrefix(example.spot))
}

@Test func unicodeEscapesDoNotShiftAFinding() throws {
    let text = #"""
        {"log": {"entries": [{"request": {"method": "GET", "url": "https:\/\/shop.example\/v1\/items"}, "response":
        {"status": 200, "content": {"mimeType": "application\/json", "text": "{\"\u00e9\ud83d\ude42\": 1, \"n\": []}"}}}]}}
        """#
    #expect(
        try shop().checker.check(har: Source(path: "a.har", text: text)).findings.first?.pointedText.prefix(2) == "[]")
}

@Test(
    arguments: [
        post(body(#"{"code": "a\"hunter2", "n": "x", "pin": "hunter2"}"#)),
        post(body("{\"n\": \"x\", \"token\":\n \"hunter2\"}")),
        post(body(#"{"code": "hunter2" "n"}"#)),
        post(body("\u{FEFF}" + #"{"code": "hunter2", "n": "x"}"#)),
        post(base64(#"{"code": "hunter2", "n": "x"}"#)),
        post(["mimeType": "text/xml", "text": "hunter2"]),
        post(["params": headers(["code": "hunter2", "n": "x"]), "mimeType": "application/x-www-form-urlencoded"]),
        post(["mimeType": "application/x-www-form-urlencoded", "text": "n=x", "params": headers(["code": "hunter2"])]),
        [
            "request": [
                "method": "GET", "headers": headers(["X-Client": "hunter2", "X-Page": "x"]), "url": "/v1/items",
            ]
        ],
        ["request": ["method": "GET", "url": "/v1/items?limit=x", "cookies": headers(["a": "hunter2"])]],
        ["request": ["headers": headers(["X-Client": "hunter2"]), "url": 1, "method": "GET"]],
    ] as [JSON], [2, nil])
func secretsInAHARFileAreNeverShown(entry: JSON, indent: Int?) throws {
    let neighbour: JSON = ["request": ["method": "GET", "url": "https://other.example/hunter2"]]
    let findings = try shop().checker.check(har: har([neighbour, entry, neighbour], indent: indent)).findings
    #expect(findings.hasErrors)
    #expect(
        !findings.contains {
            $0.everythingShown.contains(substring: "hunter2") || $0.everythingShown.contains(substring: "eyJjb2Rl")
        })
}

private let preflight: JSON = [
    "request": [
        "method": "OPTIONS", "url": "https://shop.example/v1/items",
        "headers": headers(["Access-Control-Request-Method": "POST"]),
    ]
]

@Test(arguments: ["[{url: 'https://shop.example/v1'}]", "[{url: /v1}]"])
func otherHostsAreCountedAndNotFailed(servers: String) throws {
    let others = [get("https://cdn.example/logo.png"), get("data:image/png;base64,AA"), preflight]
    let mixed = try shop(servers: servers).checker.check(har: har(others + [get(), get("https://shop.example/v1/b")]))
    #expect((mixed.checked, mixed.skipped) == (2, 3))
    #expect(mixed.findings.map(\.rule) == [.unknownOperation])
    #expect(try shop(servers: servers).checker.check(har: har(others)).findings.map(\.rule) == [.nothingChecked])
}

@Test(
    arguments: [("{}", .unreadable), (#"{"log": {"entries": []}}"#, .nothingChecked), ("{", .syntax)]
        as [(String, Rule)])
func aFileWithNothingToCheckNeverPasses(text: String, expected: Rule) throws {
    #expect(try shop().checker.check(har: Source(path: "a.har", text: text)).findings.map(\.rule) == [expected])
}

@Test func aProxysTunnelIsCountedAndNotFailed() throws {
    let tunnel: JSON = ["request": ["method": "CONNECT", "url": "https://shop.example:443"]]
    let mixed = try shop().checker.check(har: har([tunnel, get()]))
    #expect((mixed.checked, mixed.skipped) == (1, 1))
    #expect(mixed.findings.isEmpty)
    #expect(try shop().checker.check(har: har([tunnel])).findings.map(\.rule) == [.nothingChecked])
}

@Test(
    arguments: [("deflate", "eJyrrgUAAXUA+Q==", [.uncheckedBody]), ("deflate", "W10=", [.type])]
        as [(String, String, [Rule])])
func aBodyThatIsStillCompressedIsUnchecked(coding: String, text: String, expected: [Rule]) throws {
    let content: JSON = ["mimeType": "application/json", "encoding": "base64", "text": .string(text)]
    let response: JSON = ["status": 200, "headers": headers(["Content-Encoding": coding]), "content": content]
    let entry: JSON = ["request": ["method": "GET", "url": "/v1/items"], "response": response]
    #expect(try shop().checker.check(har: har([entry])).findings.map(\.rule) == expected)
}

@Test(arguments: [(200, [.missingHeader]), (304, [])] as [(Int, [Rule])])
func aCachedBodyNeedsNoHeadersOfItsOwn(status: Int, expected: [Rule]) throws {
    let api = try ExchangeAPI(
        """
        openapi: 3.1.0
        paths:
          /v1/items:
            get:
              responses: {200: {headers: {X-Total: {required: true}}, content: {application/json: {}}}}
        """)
    #expect(api.checker.check(har: har([get(status: status)])).findings.map(\.rule) == expected)
}

@Test(arguments: [.absent, .notCaptured, .present([0xFF, 0, 1]), HTTPBody(text: "é\n\"")] as [HTTPBody])
func whatIsWrittenIsReadBack(body: HTTPBody) throws {
    let request = HTTPRequest(
        method: "PUT", url: "https://a.example/b?c=d%20e", headers: ["A": "1", "A": "2", "Content-Type": "image/png"],
        body: body)
    let exchanges = [
        Exchange(request: request),
        Exchange(
            request: request, response: HTTPResponse(status: 200, headers: ["Content-Type": "image/png"], body: body)),
    ]
    var writer = HARWriter()
    for exchange in exchanges { writer.add(RedactedExchange(exchange, by: Redactor(SecretPolicy()), checker: nil)) }
    #expect(try HARFile(Source(path: "a.har", text: writer.text)).entries.map(\.exchange) == exchanges)
}

@Test func aWrittenFileHasNoCredentialsAndStillPasses() throws {
    let api = try shop()
    var request = HTTPRequest.post("https://me:hunter2@shop.example/v1/items?api_key=hunter2", "application/json", "{}")
    request.headers.fields += [
        .init("X-Client", "hunter2"), .init("Authorization", "Basic hunter2"), .init("Cookie", "a=hunter2"),
    ]
    var writer = HARWriter()
    writer.add(
        RedactedExchange(
            Exchange(request: request), by: Redactor(SecretPolicy(api.router.contract)), checker: api.checker))
    #expect(!writer.text.contains(substring: "hunter2"))
    #expect(
        api.checker.check(har: Source(path: "a.har", text: writer.text)).findings.map(\.rule) == [.undeclaredParameter])
}

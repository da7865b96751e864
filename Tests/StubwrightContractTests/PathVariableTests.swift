import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema
import Testing

private func api(_ path: String, _ name: String, _ rest: String = "") throws -> ExchangeAPI {
    try ExchangeAPI(parameter: "{name: '\(name)', in: path, required: true, \(rest)}", path: path)
}

/// The value of the one parameter, or else the rules that the URL breaks.
private func reading(_ api: ExchangeAPI, _ url: String) -> String {
    let verdict = api.check(.get(url))
    guard verdict.findings.isEmpty else { return verdict.findings.map(\.rule.rawValue).joined(separator: " ") }
    return verdict.parameters.first?.value.scalarText ?? "absent"
}

@Test(arguments: [
    ("/v1/{p=shelves/*}", "/v1/shelves/1", "shelves/1"),
    ("/v1/{p=shelves/*}", "/v1/shelves%2F1", "shelves/1"),
    ("/v1/{p=shelves/*}", "/v1/shelves/a%2Fb", "shelves/a/b"),
    ("/v1/{p=shelves/*}", "/v1/books/1", "unknown-operation"),
    ("/v1/{p=shelves/*}", "/v1/shelves/1/2", "unknown-operation"),
    ("/v1/{p=shelves/*}", "/v1/shelves", "invalid-parameter"),
    ("/v1/{p=shelves/**}:get", "/v1/shelves/1/2:get", "shelves/1/2"),
    ("/v1/{p=*}", "/v1/a/b", "unknown-operation"),
    ("/v1/{p=**}/raw", "/v1/a/raw/b/raw", "a/raw/b"),
    ("/a/{p:*}", "/a/b/c", "b/c"),
    ("/a/{p:.*}", "/a/b/c/", "b/c/"),
    ("/a/{*p}", "/a/b/c", "b/c"),
    ("/a/{**p}", "/a/", ""),
    ("/a/{p+}", "/a/b/c", "b/c"),
    ("/a/{p+}", "/a", "unknown-operation"),
    ("/a/{+p}.json", "/a/b/c.json", "b/c"),
    ("/a/{p...}", "/a/b/c", "b/c"),
    ("/a/{p:path}", "/a/b/c", "b/c"),
    ("/a/{path:p}", "/a/b/c", "b/c"),
    ("/a{/p*}{?q}", "/a/b/c", "b/c"),
    ("/a/{p:[0-9]+}", "/a/12", "12"),
    ("/a/{p:[0-9]+}", "/a/1x", "invalid-parameter"),
    ("/a/{p:[0-9]+}", "/a/1/2", "unknown-operation"),
    ("/a/{p:[^/]+}/b", "/a/x/b", "x"),
    (#"/a/{p : ^\d{3}$}.json"#, "/a/123.json", "123"),
    (#"/a/{p:\d{3}}"#, "/a/1234", "invalid-parameter"),
    ("/a/{p:(?:x|y)#?}", "/a/y", "y"),
    (#"/a/{p<\d+>}"#, "/a/x", "invalid-parameter"),
    ("/a/{p:int:min(1)}", "/a/7", "7"),
    ("/a/{p:int}", "/a/x", "invalid-parameter"),
    ("/a/{p:slug}", "/a/x", "x"),
    ("/a/{p:int?}", "/a", "absent"),
    ("/a/{p?}", "/a/b", "b"),
    ("/a/{p?}", "/a/b/c", "unknown-operation"),
    ("/a/{{p}}", "/a/b", "b"), ("/a/{p:v(1|2)}", "/a/v3", "invalid-parameter"), ("/a/{p:users?}", "/a/user", "user"),
    ("/a/{p}", "/a/b/c", "unknown-operation"),
])
func aRoutersSyntaxIsReadAsMeant(path: String, url: String, expected: String) throws {
    #expect(reading(try api(path, "p", "schema: {type: string}"), url) == expected)
}

@Test(arguments: [
    ("x-multi-segment: true", "/a/b/c", "b/c"),
    ("x-multi-segment: false", "/a/b/c", "unknown-operation"),
    ("x-multi-segment: true, schema: {maxLength: 2}", "/a/b/c", "max-length"),
    ("schema: {pattern: 'b/[^/]+'}", "/a/b/c", "b/c"),
    ("schema: {pattern: 'b/[^/]+'}", "/a/b%2Fc", "b/c"),
    ("schema: {pattern: 'b/[^/]+'}", "/a/b/c/d", "unknown-operation"),
    ("schema: {pattern: 'b/[^/]+'}", "/a/b", "pattern"),
    ("schema: {pattern: '^b/'}", "/a/b/c/d", "b/c/d"),
    ("schema: {pattern: '^[^/]+$'}", "/a/b/c", "unknown-operation"),
    ("schema: {pattern: '.+'}", "/a/b/c", "unknown-operation"),
])
func aParameterMayLetItsVariableSpanSlashes(rest: String, url: String, expected: String) throws {
    #expect(reading(try api("/a/{p}", "p", rest), url) == expected)
}

@Test(arguments: [
    ("{cartId}", "CartId"), ("{id:[0-9]+}", "id"), ("{id:int}", "ID"), ("{proxy+}", "proxy+"), ("{proxy+}", "proxy"),
    ("{urn:id}", "urn:id"), ("{*rest}", "Rest"), ("{id:[0-9]+}", "id:[0-9]+"),
])
func aVariablesSchemaAlwaysApplies(variable: String, name: String) throws {
    let api = try api("/a/\(variable)", name, "schema: {type: integer}")
    #expect([reading(api, "/a/x"), reading(api, "/a/7")] == ["type", "7"])
    #expect(try api.router.request(for: api.router.contract.operations[0], values: [name: 7]).url == "/a/7")
}

private let library = """
    openapi: 3.1.0
    servers: [{url: 'https://h.example'}]
    paths:
      /files/{path+}: {get: {operationId: file}}
      /files/{path+}/raw: {get: {operationId: raw}}
      /files/{id}/owner: {get: {operationId: owner}}
      /files/top/secret: {get: {operationId: literal}}
      /items/{slug}: {get: {operationId: slug}}
      '/items/{id:[0-9]+}': {get: {operationId: number}}
      /pages: {get: {operationId: pages}}
      /pages/{page?}: {get: {operationId: page}}
      /v1/{name=**}: {get: {operationId: anything}}
      /v1/{name=shelves/*}: {get: {operationId: shelf}}
      /v1/{name=shelves/top}: {get: {operationId: top}}
      /v1/{name=shelves/*}:count: {get: {operationId: count}}
      /v1/{name=shelves/*}/books: {get: {operationId: books}}
      /v2/{a}: {get: {operationId: store, parameters: [{name: a, in: path, schema: {pattern: 'stores/[^/]+'}}]}}
      /v2/{b}: {get: {operationId: order, parameters: [{name: b, in: path, schema: {pattern: 'orders/[^/]+'}}]}}
    """

private let postman = """
    openapi: 3.1.0
    servers: [{url: '{{baseUrl}}'}]
    paths: {/carts: {get: {operationId: carts}}, '/users/{id}/carts': {get: {operationId: own}}}
    """

/// The generated patterns must agree with the router.
@Test(arguments: [
    (library, "/files/a/b", "file"), (library, "/files/a/b/raw", "raw"), (library, "/files/a/owner", "owner"),
    (library, "/files/a/b/owner", "file"), (library, "/files/top/secret", "literal"), (library, "/items/7", "number"),
    (library, "/items/7a", "slug"), (library, "/pages", "pages"), (library, "/pages/2", "page"),
    (library, "/v1/shelves/1", "shelf"), (library, "/v1/shelves%2F1", "shelf"), (library, "/v1/shelves/top", "top"),
    (library, "/v1/shelves/1:count", "count"), (library, "/v1/shelves/1/books", "books"),
    (library, "/v1/shelves/1/pens", "anything"), (library, "/v2/stores/1", "store"), (library, "/v2/orders/1", "order"),
    (postman, "/carts", "carts"), (postman, "/api/v1/carts", "carts"), (postman, "/v1/users/7/carts", "own"),
])
func theNarrowestTemplateWins(contract: String, path: String, expected: String) throws {
    let api = try ExchangeAPI(contract)
    #expect(api.check(.get("https://h.example" + path)).operation?.identifier == expected)
    let matching = try api.router.patterns().filter { _, pattern in
        let expression = try Pattern("^(?:\(pattern.server))\(pattern.path)")
        return "https://h.example\(path)?".withUTF8Bytes(expression.search) == .match
    }
    #expect(Array(matching.keys) == [expected])
}

@Test(arguments: [
    ("/a/{p+}", "b/../c d", "/a/b/%2E%2E/c%20d"), ("/a/{p=b/*}:get", "b/c", "/a/b/c:get"),
    ("/a/{p}", "b/c", "/a/b%2Fc"),
    (#"/a/{p:\d{3}}/b"#, "123", "/a/123/b"), ("/a/{p?}", "", "/a"),
])
func aRequestIsWrittenAsItsTemplateReadsIt(path: String, value: String, expected: String) throws {
    let router = try api(path, "p").router
    #expect(try router.request(for: router.contract.operations[0], values: ["p": .string(value)]).url == expected)
}

/// Trying each way to share these segments would never end.
@Test(arguments: [("end", []), ("other", [.unknownOperation])] as [(String, [Rule])])
func manySpanningVariablesAreMatchedWithoutBacktracking(first: String, expected: [Rule]) throws {
    let api = try api("/end" + (0..<20).map { "/{p\($0)+}/a" }.joined(), "p0")
    #expect(api.rules(.get("/" + first + String(repeating: "/a", count: 200))) == expected)
}

@Test func anEmptyRestOfThePathIsHeldToItsSchema() throws {
    #expect(reading(try api("/a/{p:*}", "p", "schema: {type: string, minLength: 1}"), "/a/") == "min-length")
}

@Test func aSecretAfterASpanningVariableIsMasked() throws {
    let api = try api("/a/{p+}/b/{password}", "password", "schema: {type: integer}")
    let findings = api.check(.get("/a/x/y/z/b/hunter2")).findings
    #expect(findings.map(\.rule) == [.type])
    #expect(!findings.contains { $0.everythingShown.contains(substring: "hunter2") })
}

@Test(arguments: [
    ("http://{{host}}", "https://h.example:8443/carts", true),
    ("https://{{host}}", "https://h.example/v1/carts", false),
    ("{{host}}/v1", "https://h.example/v1/carts", true), ("{{host}}/v1", "https://h.example/carts", false),
    ("{{scheme}}://{{host}}:{{port}}", "http://h.example:81/carts", true),
    ("https://{{tenant}}.shop.example", "https://a.shop.example/carts", true),
    ("https://{{tenant}}.shop.example", "https://a.other.example/carts", false),
    ("{{baseUrl}}", "https://h.example/api/v1/carts", true), ("{{baseUrl}}", "https://h.example/cart", false),
    ("http://{{base_url}}/v1", "https://h.example/api/v1/carts", true),
])
func postmansVariablesStandForAnyServer(server: String, url: String, isFound: Bool) throws {
    let api = try ExchangeAPI("{openapi: 3.0.3, servers: [{url: '\(server)'}], paths: {/carts: {get: {}}}}")
    #expect((api.check(.get(url)).operation != nil) == isFound)
}

@Test func aSharedParameterSpansSlashesInEachOperation() throws {
    let api = try ExchangeAPI(
        """
        openapi: 3.1.0
        paths:
          /a/{p}: {get: {parameters: [$ref: '#/components/parameters/P']}}
          /b/{p}: {parameters: [$ref: '#/components/parameters/P'], get: {}}
        components:
          parameters: {P: {name: P, in: path, schema: {$ref: '#/components/schemas/Name'}}}
          schemas: {Name: {pattern: '^x/[a-z]+$'}}
        """)
    #expect([reading(api, "/a/x/y"), reading(api, "/b/x/y")] == ["x/y", "x/y"])
}

@Test func aPlainPathHasOnlyNamesInItsBraces() throws {
    let api = try api(#"/v1/{name=a/*}/b/{id:\d{3}}.{*rest}?beta=true"#, "id")
    #expect(api.router.contract.operations[0].plainPath == "/v1/{name}/b/{id}.{rest}")
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private let shop = """
    openapi: 3.1.0
    servers:
      - url: https://api.shop.example/v1/
      - url: 'https://{tenant}.{region}.shop.example:{port}/{version}'
        variables:
          tenant: {default: demo}
          region: {default: eu, enum: [eu, us]}
          port: {default: '443', enum: ['443', '8443']}
          version: {default: v2}
    paths:
      /: {get: {operationId: root}}
      /users/{id}: {get: {operationId: user}, delete: {operationId: remove}}
      /users/me: {get: {operationId: me}}
      /users/{id}.json: {get: {operationId: userJSON}}
      /{kind}/me/orders: {get: {operationId: anyOrders}}
      /users/{id}/orders: {get: {operationId: userOrders}}
      /reports/{name}.{type}: {get: {operationId: report}}
      /café menu: {get: {operationId: menu}}
      /carts: {get: {operationId: carts}}
      /carts?beta=true: {get: {operationId: betaCarts}}
      /drafts?beta=true: {get: {operationId: betaDrafts}}
      /files/{id}#link: {put: {operationId: link}}
      /files/{id}: {put: {operationId: rename}}
      /uploads:
        servers: [{url: 'https://upload.shop.example'}]
        post: {operationId: upload}
        get: {operationId: download, servers: [{url: 'http://cdn.shop.example:80/d'}]}
    """

private func outcome(_ router: Router, _ call: String) -> String {
    switch router.route(method: call.split(atFirst: " ").before, url: call.split(atFirst: " ").after ?? "") {
    case .found(let routes): routes.map(\.operation.identifier).joined(separator: " ")
    case .unknown(let miss): "near \(miss.nearest?.identifier ?? "nothing")"
    case .otherHost: "other host"
    }
}

@Test(arguments: [
    ("GET https://api.shop.example/v1", "root"),
    ("GET https://api.shop.example/v1/", "root"),
    ("get HTTPS://me:pw@API.Shop.Example.:443/v1/users/7?a=b#c", "user"),
    ("GET /v1/users/7", "user"),
    ("GET https://api.shop.example/v1/users/me", "me"),
    ("GET https://api.shop.example/v1/users/%6De", "me"),
    ("DELETE https://api.shop.example/v1/users/me", "remove"),
    ("GET https://api.shop.example/v1/users/a%2Fb", "user"),
    ("GET https://api.shop.example/v1/users/7.json", "userJSON"),
    ("GET https://api.shop.example/v1/users/me/orders", "userOrders"),
    ("GET https://api.shop.example/v1/caf%c3%a9%20menu", "menu"),
    ("GET https://api.shop.example/v1/carts", "carts"),
    ("GET https://api.shop.example/v1/carts?a=1&beta=true", "betaCarts"),
    ("PUT https://api.shop.example/v1/files/1", "rename link"),
    ("PUT https://api.shop.example/v1/files/1#link", "link"),
    ("GET https://acme.us.shop.example/v9/carts", "carts"),
    ("GET https://acme.eu.shop.example:8443/v2/carts", "carts"),
    ("POST https://upload.shop.example/uploads", "upload"),
    ("GET https://cdn.shop.example/d/uploads", "download"),
    ("GET http://cdn.shop.example/d/uploads", "download"),
    ("GET https://acme.asia.shop.example/v2/carts", "other host"),
    ("GET https://api.shop.example:8443/v1/carts", "other host"),
    ("GET https://api.shop.example.other.example/v1/carts", "other host"),
    ("GET https://api.shop.example@other.example/v1/carts", "other host"),
    ("GET data:text/plain,carts", "other host"),
    ("GET http://api.shop.example/v1/carts", "near carts"),
    ("POST https://api.shop.example/v1/carts", "near carts"),
    ("GET https://api.shop.example/v1/cart", "near carts"),
    ("GET https://api.shop.example/v1/carts/", "near carts"),
    ("GET https://api.shop.example/carts", "near carts"),
    ("GET https://api.shop.example/v1/user/7/orders", "near userOrders"),
    ("GET https://api.shop.example/v1/drafts", "near betaDrafts"),
    ("POST https://api.shop.example/v1/uploads", "near upload"),
    ("GET https://upload.shop.example/uploads", "near download"),
])
func requestsReachTheirOperation(call: String, expected: String) throws {
    #expect(outcome(try ExchangeAPI(shop).router, call) == expected)
}

@Test(arguments: [
    ("openapi: 3.0.3", "https://any.example/a", "a"),
    ("openapi: 3.0.3\nservers: []", "http://[::1]:8080/a", "a"),
    ("openapi: 3.0.3\nservers: [{url: /api}]", "https://any.example/api/a", "a"),
    ("openapi: 3.0.3\nservers: [{url: ./api}]", "https://any.example/a", "near a"),
    ("openapi: 3.0.3\nservers: [{url: //h.example}]", "http://h.example/a", "a"),
    ("openapi: 3.0.3\nservers: [{url: h.example/v1}]", "https://h.example/v1/a", "a"),
    (
        "openapi: 3.0.3\nservers: [{url: '{u}/v1', variables: {u: {default: 'https://h.example'}}}]",
        "https://h.example/v1/a", "a"
    ),
    (
        "openapi: 3.1.0\nservers: [{url: '{s}://{h}{p}', variables: {s: {default: https}, h: {default: h}, p: {default: /x/y}}}]",
        "http://any.example:8008/x/y/a", "a"
    ),
    ("swagger: '2.0'", "https://any.example/a", "a"),
    ("swagger: '2.0'\nbasePath: /v1", "https://any.example/v1/a", "a"),
    ("swagger: '2.0'\nhost: h.example:8080\nbasePath: /", "http://h.example:8080/a", "a"),
    ("swagger: '2.0'\nhost: h.example\nschemes: [https]", "http://h.example/a", "near a"),
    ("swagger: '2.0'\nhost: h.example\nschemes: [https, http]", "http://h.example/a", "a"),
    ("swagger: '2.0'\nhost: h.example", "https://g.example/a", "other host"),
])
func serversComeInManyForms(head: String, url: String, expected: String) throws {
    #expect(outcome(try ExchangeAPI("\(head)\npaths: {/a: {get: {operationId: a}}}").router, "GET \(url)") == expected)
}

@Test func extraServersAddAndABaseURLReplaces() throws {
    let extended = try ExchangeAPI(shop, extraServers: ["http://localhost:8080/api"]).router
    #expect(outcome(extended, "POST http://localhost:8080/api/uploads") == "upload")
    #expect(outcome(extended, "GET https://api.shop.example/v1/carts") == "carts")
    let moved = Router(extended.contract, baseURL: "https://staging.shop.example/next/")
    #expect(outcome(moved, "POST https://staging.shop.example/next/uploads") == "upload")
    #expect(outcome(moved, "GET https://api.shop.example/v1/carts") == "other host")
}

@Test(arguments: [
    ("POST /v1/users/7", "no operation matches POST /v1/users/7: that path takes DELETE or GET", "GET /users/{id}"),
    (
        "GET /v1/drafts", #"no operation matches GET /v1/drafts without "beta=true" in its query"#,
        "GET /drafts?beta=true"
    ),
    ("GET /carts?token=abc", "no operation matches GET /carts", "GET /carts, under https://api.shop.example/v1"),
])
func anUnknownCallNamesTheNearestOperation(call: String, message: String, nearest: String) throws {
    let request = HTTPRequest(
        method: call.split(atFirst: " ").before,
        url: "https://api.shop.example" + (call.split(atFirst: " ").after ?? ""))
    let findings = try ExchangeAPI(shop).check(request).findings
    #expect(findings.map(\.message) == [message])
    #expect(findings.first?.notes.map(\.message) == ["the nearest operation is \(nearest)"])
}

@Test func everyOperationIsReachedByTheRequestBuiltForIt() throws {
    let api = try ExchangeAPI(shop)
    let values: [String: JSON] = ["id": "a/b c?", "kind": "..", "name": "q1.final", "type": "pdf"]
    for operation in api.router.contract.operations {
        let request = try api.router.request(for: operation, values: values)
        #expect(
            outcome(api.router, "\(request.method) \(request.url)").split(atEach: " ").contains(operation.identifier))
    }
    let report = try #require(api.router.contract.operations.first { $0.identifier == "report" })
    #expect(
        try api.router.request(for: report, values: values).url == "https://api.shop.example/v1/reports/q1.final.pdf")
    #expect(throws: Finding.self) { try api.router.request(for: report, values: [:]) }
}

@Test func variablesInOneSegmentAreToldApart() throws {
    let api = try ExchangeAPI(
        parameter: "{name: name, in: path, schema: {type: string}}, {name: n, in: path, schema: {type: integer}}",
        path: "/r/{name}.{n}:run")
    #expect(api.check(.get("/r/a%20b.c.12%3Arun")).parameters.map { $0.value.json() } == [#""a b.c""#, "12"])
}

@Test func aHeaderValueCannotStartAnotherHeader() throws {
    let router = try ExchangeAPI(parameter: "{name: X-Note, in: header, schema: {type: string}}").router
    let operation = router.contract.operations[0]
    #expect(try router.request(for: operation, values: ["X-Note": "a b"]).headers == ["X-Note": "a b"])
    #expect(throws: Finding.self) { try router.request(for: operation, values: ["X-Note": "a\r\nHost: b"]) }
}

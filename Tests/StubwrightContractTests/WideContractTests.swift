import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

/// Enough operations that each level of their paths is indexed, and not searched in turn.
private func wideAPI(resources: Int) throws -> ExchangeAPI {
    let paths = (0..<resources).map { number in
        """
          /resource\(number): {get: {operationId: list\(number)}, post: {operationId: add\(number)}}
          /resource\(number)/{id\(number)}: {get: {operationId: get\(number)}}
          /resource\(number)/{id}/part\(number): {get: {operationId: part\(number)}}
          /trees/{+name}/leaf\(number): {get: {operationId: leaf\(number)}}
        """
    }
    return try ExchangeAPI(
        """
        openapi: 3.1.0
        servers: [{url: 'https://api.shop.example/v1'}]
        paths:
        \(paths.joined(separator: "\n"))
          /: {get: {operationId: root}}
          /resource7/mine: {get: {operationId: mine}}
          /resource7/{id}.json: {get: {operationId: asJSON}}
          /{kind}/all/counts: {get: {operationId: counts}}
          /files/{*path}: {get: {operationId: file}}
          /invoices: {get: {operationId: invoices}, post: {operationId: upload, servers: [{url: 'https://up.example'}]}}
        """)
}

@Test(
    arguments: [20, 150],
    [
        ("GET /", "root"),
        ("POST /resource12", "add12"),
        ("GET /resource12/5", "get12"),
        ("GET /resource7/mine", "mine"),
        ("GET /resource7/5.json", "asJSON"),
        ("GET /resource7/all/counts", "counts"),
        ("GET /files", "file"),
        ("GET /files/a/b/c", "file"),
        ("GET /trees/a/b/leaf12", "leaf12"),
        ("GET /invoice", "near invoices"),
        ("POST /invoices", "near upload"),
        ("DELETE /resource12/5", "near get12"),
        ("GET /unheard-of/5/part12", "near part12"),
        ("GET /resource12/5/part12/more", "near part12"),
        ("GET /x/all/count", "near counts"),
    ])
func requestsAreRoutedAmongManyOperations(resources: Int, row: (call: String, expected: String)) throws {
    let (method, path) = row.call.split(atFirst: " ")
    let outcome: String =
        switch try wideAPI(resources: resources).router.route(
            method: method, url: "https://api.shop.example/v1" + (path ?? ""))
        {
        case .found(let routes): routes[0].operation.identifier
        case .unknown(let miss): "near \(miss.nearest?.identifier ?? "nothing")"
        case .otherHost: "other host"
        }
    #expect(outcome == row.expected)
}

@Test func overlappingPathsAreFoundAmongManyOperations() throws {
    let contract = try wideAPI(resources: 20).router.contract
    func rivals(_ name: String) throws -> [String] {
        contract.operations(sharingRequestsWith: [try contract.operation(named: name)]).map(\.identifier)
    }
    #expect(try rivals("get7") == ["get7", "mine", "asJSON"])
    #expect(try rivals("file") == ["counts", "file"])
    #expect(try rivals("add3") == ["add3"])
}

@Test func operationsThatShareANameAreNumberedAndFound() throws {
    let contract = try ExchangeAPI(
        """
        openapi: 3.1.0
        paths:
          /a: {get: {}}
          /a/: {get: {}}
          /a//: {get: {}}
          /b: {get: {operationId: GET-A}, put: {operationId: geta}}
        webhooks:
          paid: {post: {operationId: order-paid}}
        """
    ).router.contract
    #expect(contract.operations.map(\.identifier) == ["getA_2", "getA_3", "getA_4", "getA", "geta"])
    #expect(contract.operations.map(\.folderName) == ["getA_2", "getA_3", "getA_4", "getA", "geta_5"])
    let names = ["geta_5", "GET-A", "get  /a/", "order-paid", "orderPaid", "getB"]
    #expect(
        names.map { contract.operation(ifNamed: $0)?.identifier } == [
            "geta", "getA", "getA_3", "orderPaid", "orderPaid", nil,
        ])
}

@Test func aMissingParameterIsFoundAmongManyStrays() throws {
    let api = try ExchangeAPI(parameter: "{name: colour, in: query, required: true}")
    let strays = (0..<40).map { "other\($0)=1" }.joined(separator: "&")
    let missing = api.check(.get("/paint?\(strays)&color=red")).findings.first { $0.rule == .missingParameter }
    #expect(missing?.notes.last?.message == #"is "color" a misspelling of it?"#)
}

@Test func manyHeadersReplaceThoseOfTheirNames() {
    var headers: HTTPHeaders = ["x-3": "old", "Kept": "old"]
    headers.merge(HTTPHeaders((0..<10).map { HTTPHeaders.Field("X-\($0)", "new") }))
    #expect(headers.fields.filter { $0.value == "old" }.map(\.name) == ["Kept"])
}

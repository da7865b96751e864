import StubwrightStubs
import Testing

private let shop = """
    openapi: 3.0.3
    servers: [{url: "https://api.example"}]
    security: [{token: []}, {key: []}]
    paths:
      /shops/{shop}/orders:
        post:
          parameters:
            - {name: shop, in: path, required: true, schema: {type: string}}
            - {name: page, in: query, schema: {type: integer}}
            - {name: sort, in: query, schema: {enum: [up, down]}}
            - {name: X-Trace, in: header, schema: {type: string, maxLength: 40}}
          requestBody:
            content:
              application/json:
                schema:
                  type: object
                  required: [lines]
                  properties:
                    lines: {type: array, items: {type: object, properties: {sku: {type: string}, gift: {type: boolean}}}}
                    note: {type: string, nullable: true, maxLength: 200}
                    coupon: {type: number}
                    password: {type: string, format: password, example: from-the-contract}
                    labels: {type: object, additionalProperties: {type: string}}
              application/xml: {}
          responses: {"204": {description: Placed}}
      /unused: {get: {responses: {"204": {description: None}}}}
    components:
      securitySchemes:
        token: {type: http, scheme: bearer}
        key: {type: apiKey, in: header, name: X-Key}
    """

@Suite struct RequestUsageTests {
    let app: App
    let order: Endpoint

    init() throws {
        app = try App(shop)
        order = app.endpoint("POST", "/shops/{shop}/orders")
    }

    private func sendTwo(to app: App, reversed: Bool = false) throws {
        let requests = [
            ("?page=1", ["Authorization": "Bearer a", "x-trace": "t"], #"{"lines": [{"sku": "a"}], "note": null}"#),
            ("?page=2", [:], #"{"lines": []}"#),
        ]
        for (query, headers, body) in reversed ? requests.reversed() + requests : requests {
            let order = app.endpoint("POST", "/shops/{shop}/orders")
            #expect(try app.sends("/shops/1/orders" + query, to: order, headers: headers, body: body) == [])
        }
    }

    @Test func whatIsNeverSentIsFreeToChange() throws {
        try sendTwo(to: app)
        let edits: KeyValuePairs = [
            "[up, down]": "[up]", "coupon: {type: number}": "coupon: {type: string}", "type: boolean": "type: integer",
            ", {key: []}]": "]", "          application/xml: {}\n": "", "/unused": "/gone",
        ]
        #expect(try app.rules(after: edits) == [])
    }

    @Test func whatIsAlwaysSentMayBecomeRequired() throws {
        try sendTwo(to: app)
        #expect(try app.rules(after: ["page, in: query": "page, required: true, in: query"]) == [])
        #expect(try app.rules(after: ["properties: {sku": "required: [sku], properties: {sku"]) == [])
        #expect(try app.rules(after: ["in: header, schema": "in: header, required: true, schema"]) == breaksRequest)
        #expect(try app.rules(after: ["[lines]": "[lines, note]"]) == breaksRequest)
    }

    @Test func whatIsSentMustStillBeAccepted() throws {
        try sendTwo(to: app)
        #expect(try app.rules(after: ["maxLength: 200": "maxLength: 20"]) == breaksRequest)
        #expect(try app.rules(after: ["maxLength: 40": "maxLength: 4"]) == breaksRequest)
        #expect(try app.rules(after: ["{token: []}, ": ""]) == breaksRequest)
        #expect(try app.rules(after: ["application/json": "application/cbor"]) == breaksRequest)
    }

    @Test func testsThatNeverSignInKeepEveryScheme() throws {
        try app.sends("/shops/1/orders", to: order, body: #"{"lines": []}"#)
        #expect(try app.rules(after: [", {key: []}]": "]"]) == breaksRequest)
    }

    @Test func aBodyThatCannotBeReadStaysWhole() throws {
        #expect(try app.sends("/shops/1/orders", to: order, body: "{") != [])
        #expect(try app.rules(after: ["type: number": "type: string"]) == breaksRequest)
    }

    @Test func theBytesDoNotDependOnOrderOrRepeats() throws {
        let other = try App(shop)
        try sendTwo(to: app)
        try sendTwo(to: other, reversed: true)
        #expect(try app.files().map(\.text) == other.files().map(\.text))
        #expect(try app.usage() == other.usage())
    }

    @Test func noValueIsStored() throws {
        let token = "ghp_" + String(repeating: "q7Zk2Mw9x", count: 4)
        let body = """
            {"lines": [{"sku": "planted"}], "password": "planted", "labels": {"planted": "planted"}, "extra": "planted",
             "planted@mail.example": 1, "\(token)": 2}
            """
        let headers = ["Authorization": "Bearer planted", "X-Key": "planted", "X-Trace": "planted"]
        try app.sends("/shops/planted/orders?page=1&planted", to: order, headers: headers, body: body)
        let stored = try app.files().map(\.text).joined() + app.usage()
        #expect(["planted", token, "from-the-contract"].filter(stored.contains) == [])
        #expect(stored.contains("extra"))
        #expect(try app.rules(after: [:]) == [])
    }

    @Test func aServedRequestIsRecordedToo() async throws {
        try await UsageFolder.$current.withValue(UsageFolder(path: app.folder.path)) {
            let stubs = Stubs(unreported: app.api)
            stubs.add(order.status(204))
            let url = try #require(URL(string: try stubs.serve(app.api).absoluteString + "/shops/1/orders?sort=up"))
            var request = URLRequest(url: url)
            request.httpMethod = "POST"
            _ = try await URLSession(configuration: .ephemeral).data(for: request)
            #expect(stubs.finish() == [])
        }
        #expect(try app.rules(after: ["[up, down]": "[down]"]) == breaksRequest)
    }

    @Test func aFolderThatCannotBeWrittenFailsTheTest() throws {
        try Data().write(to: app.folder)
        let failures = try app.sends("/shops/1/orders", to: order)
        #expect(failures.count == 1 && failures[0].contains("was not recorded: STUBWRIGHT_USAGE names"))
        let other = try App(answering("{type: string}"))
        try Data().write(to: other.folder)
        #expect(other.decodes(String.self).count == 1)
    }

    @Test func aCallThatTheStubsLeaveOutFailsTheTest() throws {
        let app = try App(shop, leftOut: #"{"/left": {"post": {}}}"#)
        let failures = try app.sends("/left", to: app.endpoint("POST", "/shops/{shop}/orders"))
        #expect(failures.contains { $0.hasPrefix("the usage of POST /left was not recorded") })
    }

    @Test func swaggerIsWrittenAsOpenAPI() throws {
        let app = try App(
            """
            swagger: "2.0"
            host: api.example
            basePath: /v1
            securityDefinitions: {login: {type: basic}}
            security: [{login: []}]
            paths:
              /things:
                post:
                  consumes: [application/x-www-form-urlencoded]
                  parameters:
                    - {name: ids, in: query, type: array, items: {type: integer}, collectionFormat: multi}
                    - {name: name, in: formData, type: string, required: true}
                    - {name: age, in: formData, type: number}
                  responses: {"200": {description: A, schema: {$ref: "#/definitions/A Thing"}}}
            definitions:
              A Thing: {type: object, properties: {state: {type: string, enum: [on], x-nullable: true}}}
            """)
        let headers = ["Content-Type": "application/x-www-form-urlencoded"]
        #expect(
            try app.sends("/v1/things?ids=1&ids=2", to: app.endpoint("POST"), headers: headers, body: "name=a") == [])
        #expect(try app.rules(after: ["type: number": "type: boolean"]) == [])
        #expect(try app.rules(after: ["multi": "csv"]) == breaksRequest)
        #expect(try app.rules(after: ["[on]": "[on, idle]"]) == breaksResponse)
    }
}

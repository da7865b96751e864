import StubwrightDiff
import StubwrightDocument
import Testing

private let schemes = """
    securitySchemes: {key: {type: apiKey, in: header, name: X-Key}, token: {type: http, scheme: bearer}, \
    oauth: {type: oauth2, flows: {}}, sameKey: {type: apiKey, in: header, name: x-key}}
    """

private func changes(ofOperation old: String, _ new: String) throws -> [String] {
    try changes(
        from: contract(paths: "{/a: {post: {\(old)}}}", more: schemes),
        to: contract(paths: "{/a: {post: {\(new)}}}", more: schemes)
    ).map { $0.replacing(each: ", no witness", with: "").replacing(each: " of POST /a", with: "") }
}

private func query(_ rest: String) -> String { "parameters: [{name: q, in: query, \(rest)}]" }
private func spread(_ keywords: String) -> String {
    "parameters: [{name: page, in: query, required: true, schema: {type: object, \(keywords)}}]"
}
private let text = "schema: {type: string}"
private let list = "schema: {type: array, items: {type: string}}"
private let json = "content: {application/json: {\(text)}}"
private let q = #"breaking-request: the query parameter "q" "#

private let requestChanges: [(String, String, [String])] = [
    ("", query(text), []),
    (query(text), "", []),
    ("", query("required: true"), [q + "is new, and required"]),
    (query(text), query("required: true, \(text)"), [q + "is now required"]),
    (query(text), query("schema: {type: integer}"), [q + "may no longer be a string"]),
    (query("schema: {type: integer}"), query(text), []),
    (query("schema: {type: boolean}"), query("schema: {enum: ['true', 'false']}"), []),
    (query("schema: {enum: ['1', '2']}"), query("schema: {type: integer}"), []),
    (query("schema: {type: [string, 'null']}"), query(text), []),
    (query(text), query(list), []),
    (query(list), query("explode: false, \(list)"), [q + "is now written in another style"]),
    (query(text), query("explode: false, \(text)"), []),
    (
        "parameters: [{name: X-A, in: header, required: true}]",
        "parameters: [{name: x-a, in: header, required: true}]", []
    ),
    (
        "", "security: [{token: []}]",
        ["breaking-request: a request now needs an Authorization header of the Bearer scheme"]
    ),
    (
        "security: [{key: []}, {token: []}]", "security: [{key: []}]",
        [#"breaking-request: a request now needs the header "x-key""#]
    ),
    (
        "security: [{oauth: [read]}]", "security: [{oauth: [read, write]}]",
        [#"breaking-request: a request now needs the scope "write""#]
    ),
    ("security: [{key: []}]", "security: [{sameKey: []}, {token: []}]", []),
    ("security: [{token: []}]", "security: [{oauth: []}]", []),
    ("security: [{token: []}]", "security: []", []),
    ("parameters: [{name: X-Key, in: header, required: true}]", "security: [{key: []}]", []),
    ("", "requestBody: {\(json)}", []),
    ("", "requestBody: {required: true, \(json)}", ["breaking-request: the request body is now required"]),
    ("requestBody: {\(json)}", "", ["breaking-request: the request body is no longer accepted"]),
    (
        "requestBody: {\(json)}", "requestBody: {content: {text/plain: {}}}",
        ["breaking-request: the request body is no longer accepted as application/json"]
    ),
    ("requestBody: {\(json)}", "requestBody: {content: {'*/*': {\(text)}}}", []),
    (
        "requestBody: {content: {image/*: {}}}", "requestBody: {content: {image/png: {}}}",
        ["breaking-request: the request body is no longer accepted as image/*"]
    ),
    (
        "requestBody: {content: {'application/json; v=1': {}}}",
        "requestBody: {content: {'application/json; v=2': {}}}",
        ["breaking-request: the request body is no longer accepted as application/json; v=1"]
    ),
    (
        "requestBody: {content: {multipart/form-data: {schema: {properties: {f: {}}}}}}",
        "requestBody: {content: {multipart/form-data: {schema: {properties: {f: {}}}, encoding: {f: {contentType: image/png}}}}}",
        [#"breaking-request: the field "f" must now be image/png"#]
    ),
    ("requestBody: {content: {}}", "", []),
    (
        query("schema: {type: integer}"), query("schema: {type: string, maxLength: 3}"),
        [q + "may no longer be an integer"]
    ),
    (query("required: true, \(text)"), spread("required: [q], properties: {q: {type: string}}"), []),
    (spread("properties: {q: {type: string}}"), query("schema: {type: integer}"), [q + "may no longer be a string"]),
    ("", "deprecated: true", ["deprecated-operation: POST /a is now deprecated"]),
    ("deprecated: true", "deprecated: true", []),
]

@Test(arguments: requestChanges)
func aRequestThatWasRightMustStayRight(old: String, new: String, expected: [String]) throws {
    #expect(try changes(ofOperation: old, new) == expected)
}

private let number = "content: {application/json: {schema: {type: integer}}}"
private let tag = #"the header "ETag" in a response "#

private let responseChanges: [(String, String, [String])] = [
    ("200: {}", "200: {}, 202: {}", ["breaking-response: POST /a may now answer 202"]),
    ("200: {}, default: {}", "201: {}, default: {}", ["breaking-response: POST /a may now answer 201"]),
    ("2XX: {}", "200: {}, 202: {}", []),
    ("default: {}", "200: {}", []),
    ("200: {}, 404: {}", "302: {}, 404: {}", ["breaking-response: POST /a no longer answers 200"]),
    ("200: {}, default: {\(json)}", "200: {}, 304: {}, default: {\(json)}", []),
    (
        "200: {content: {image/png: {}}}", "200: {content: {image/*: {}}}",
        ["breaking-response: the 200 response is no longer always sent as image/png"]
    ),
    ("200: {content: {'*/*': {\(text)}}}", "200: {\(json)}", []),
    (
        "200: {content: {'*/*': {schema: {type: object}}}}", "200: {content: {application/pdf: {}}}",
        ["breaking-response: the 200 response may now be a string"]
    ),
    ("200: {}, 201: {}", "200: {}, 404: {\(json)}", []),
    (
        "200: {}, default: {\(json)}", "200: {}, 404: {\(number)}",
        ["breaking-response: the 404 response may now be an integer"]
    ),
    (
        "200: {}, 404: {\(json)}", "200: {}, 4XX: {\(number)}",
        ["breaking-response: the 404 response may now be an integer"]
    ),
    ("200: {\(json)}", "200: {}", ["breaking-response: the 200 response no longer has a body"]),
    (
        "200: {\(json)}", "200: {content: {application/xml: {}}}",
        ["breaking-response: the 200 response is no longer always sent as application/json"]
    ),
    ("200: {\(json)}", "200: {content: {application/xml: {}, application/json: {\(text)}}}", []),
    ("200: {content: {image/png: {schema: {type: string, format: binary}}}}", "200: {content: {image/png: {}}}", []),
    (
        "200: {headers: {ETag: {required: true}}}", "200: {headers: {etag: {}}}",
        ["breaking-response: \(tag)may now be absent"]
    ),
    ("200: {headers: {ETag: {}}}", "200: {}", ["removed-property: \(tag)is no longer declared"]),
    (
        "200: {headers: {ETag: {schema: {type: integer}}}}", "200: {headers: {ETag: {\(text)}}}",
        ["breaking-response: \(tag)may now be a string"]
    ),
]

@Test(arguments: responseChanges)
func aResponseMustBeOneThatWasPossible(old: String, new: String, expected: [String]) throws {
    #expect(try changes(ofOperation: "responses: {\(old)}", "responses: {\(new)}") == expected)
}

private let book = "{get: {parameters: [{name: id, in: path, required: true, schema: {type: integer}}]}}"

private let pathChanges: [(String, String, [String])] = [
    ("paths: {'/books/{id}': \(book)}", "paths: {'/books/{key}': \(book.replacing(each: "id", with: "key"))}", []),
    (
        "paths: {'/books/{id}': \(book)}", "paths: {'/book/{id}': \(book)}",
        ["removed-operation: GET /books/{id} is gone"]
    ),
    (
        "servers: [{url: /v1}]\npaths: {/a: {get: {}}}",
        "servers: [{url: 'https://a.example'}]\npaths: {/v1/a: {get: {}}}", []
    ),
    (
        "servers: [{url: /v1}]\npaths: {/a: {get: {}, put: {}}}",
        "servers: [{url: /v2}]\npaths: {/a: {get: {}, put: {}}}",
        ["breaking-request, no witness: the base path is now /v2, not /v1"]
    ),
    (
        "paths: {'/a#one': {put: {}}, '/a#two': {put: {}}}", "paths: {'/a#two': {put: {}}}",
        ["removed-operation: PUT /a#one is gone"]
    ),
    (
        "servers: [{url: /v1}]\npaths: {/a: {get: {}}}",
        "servers: [{url: '/{v}', variables: {v: {default: v1}}}]\npaths: {/a: {get: {}}}", []
    ),
    (
        "servers: [{url: 'https://a.example/v1'}, {url: 'http://localhost'}]\npaths: {/a: {get: {}}}",
        "servers: [{url: 'https://a.example/v1'}]\npaths: {/a: {get: {}}}", []
    ),
    (
        "servers: [{url: 'https://a.example/v1'}, {url: 'http://localhost'}]\npaths: {/a: {get: {}, put: {}}}",
        "servers: [{url: 'https://a.example/v2'}, {url: 'http://localhost'}]\npaths: {/a: {get: {}, put: {}}}",
        ["breaking-request, no witness: the base path is now /v2 or /, not /v1"]
    ),
    ("webhooks: {sold: {post: {}}}", "paths: {}", ["removed-operation: POST sold is gone"]),
]

@Test(arguments: pathChanges)
func operationsAreMatchedByTheirURL(old: String, new: String, expected: [String]) throws {
    #expect(try changes(from: contract("openapi: 3.1.0\n" + old), to: contract("openapi: 3.1.0\n" + new)) == expected)
}

@Test func aWebhookIsSentByTheAPI() throws {
    let versions = try ["[a]", "[a, b]"].map {
        try contract(
            "openapi: 3.1.0\nwebhooks: {sold: {post: {requestBody: {content: {application/json: {schema: {enum: \($0)}}}}}}}"
        )
    }
    #expect(ContractDiff(old: versions[0], new: versions[1]).findings.map(\.rule) == [.breakingResponse])
    #expect(ContractDiff(old: versions[1], new: versions[0]).findings == [])
}

@Test func inAFormANumberIsAStringToo() throws {
    let forms = try ["integer", "string"].map {
        try contract(
            body: "{properties: {n: {type: \($0)}}}", as: .request, mediaType: "application/x-www-form-urlencoded")
    }
    #expect(try changes(from: forms[0], to: forms[1]) == [])
    #expect(
        try changes(from: forms[1], to: forms[0]) == [
            "breaking-request: n in the request body of POST /a may no longer be a string"
        ])
}

@Test func movingFromSwaggerIsNoChange() throws {
    let old = """
        swagger: '2.0'
        basePath: /v1
        paths:
          /a:
            post:
              parameters:
                - {name: tags, in: query, type: array, items: {type: string}}
                - {name: body, in: body, required: true, schema: {$ref: '#/definitions/A'}}
              responses: {200: {description: x, schema: {$ref: '#/definitions/A'}}}
        definitions: {A: {type: object, properties: {n: {type: integer, x-nullable: true}}}}
        """
    let new = """
        openapi: 3.1.0
        servers: [{url: /v1}]
        paths:
          /a:
            post:
              parameters: [{name: tags, in: query, explode: false, schema: {type: array, items: {type: string}}}]
              requestBody: {required: true, content: &a {application/json: {schema: {properties: {n: {type: [integer, 'null']}}}}}}
              responses: {200: {description: x, content: *a}}
        """
    #expect(try changes(from: contract(old), to: contract(new)) == [])
}

@Test func theListsOfASwaggerFormKeepTheirStyle() throws {
    let old = try contract(
        "swagger: '2.0'\npaths: {/a: {post: {consumes: [application/x-www-form-urlencoded], parameters: [{name: q, in: formData, type: array}]}}}"
    )
    let forms = try ["false", "true"].map {
        try contract(
            body: "{properties: {q: {type: array}}}, encoding: {q: {explode: \($0)}}", as: .request,
            mediaType: "application/x-www-form-urlencoded")
    }
    #expect(try changes(from: old, to: forms[0]) == [])
    #expect(
        try changes(from: old, to: forms[1]) == [
            #"breaking-request, no witness: the field "q" of POST /a is now written in another style"#
        ])
}

@Test func theDataOfEventsIsComparedWhereverAVersionDescribesIt() throws {
    let old = try contract(
        body: "@A", as: .response, components: "A: {properties: {n: {type: integer}}}", mediaType: "text/event-stream")
    let events = "{text/event-stream: {itemSchema: {properties: {data: {type: string, contentSchema: @A}}}}}"
    let versions = try ["integer", "number"].map {
        try contract(
            paths: "{/a: {post: {responses: {200: {content: \(events)}}}}}",
            components: "A: {properties: {n: {type: \($0)}}}", version: "3.2.0")
    }
    #expect(ContractDiff(old: old, new: versions[0]).findings == [])
    for former in [old, versions[0]] {
        #expect(ContractDiff(old: former, new: versions[1]).findings.map(\.message) == ["A.n may now have a fraction"])
    }
}

@Test func aBrokenSchemaStopsTheComparisonOnlyWhereItChanged() throws {
    let broken = "{properties: {a: @Missing}}"
    #expect(try changes(of: .response, from: broken, to: broken) == [])
    let found = ContractDiff(
        old: try contract(body: "{properties: {a: {}}}", as: .response), new: try contract(body: broken, as: .response))
    #expect(found.findings.map(\.rule) == [.unresolvedReference])
    let elsewhere = try contract(body: "{$ref: lost.yaml}", as: .response)
    #expect(
        try ContractDiff(old: elsewhere, new: contract(body: "{$ref: lost.yaml}", as: .response)).findings.contains {
            $0.isFatal
        })
}

@Test func harmlessChangesAreListed() throws {
    let diff = ContractDiff(
        old: try contract(
            paths: "{/a: {get: {responses: {200: {content: {application/json: {schema: @A}}}}}}}",
            components: "A: {properties: {s: {enum: [a, b]}}}"),
        new: try contract(
            paths:
                "{/a: {put: {}, get: {\(query(text)), responses: {200: {content: {application/json: {schema: @A}}}}}}}",
            components: "A: {properties: {s: {enum: [a]}, n: {type: integer}}}"))
    #expect(diff.findings == [])
    #expect(
        diff.harmless.map(\.message) == [
            "PUT /a is new", #"the query parameter "q" of GET /a is new"#, #"A.s may no longer be "b""#, "A.n is new",
        ])
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private let orders = """
    openapi: 3.1.0
    paths:
      /orders:
        get:
          parameters: [{name: order, in: query, style: deepObject, schema: {$ref: '#/components/schemas/Order'}}]
          responses:
            204: {headers: {Set-Cookie: {schema: {type: array, maxItems: 2, items: {pattern: '^[a-z]+=.*GMT$'}}}}}
        post:
          requestBody:
            content:
              application/x-www-form-urlencoded: &order {schema: {$ref: '#/components/schemas/Order'}}
              multipart/form-data: *order
              application/json: *order
      /uploads: {post: {requestBody: {content: {multipart/form-data: {}}}}}
    components:
      schemas:
        Order:
          additionalProperties: false
          properties:
            Note: {type: string}
            api.version: {type: integer}
            Address.Line: {type: boolean}
            Address:
              required: [City]
              properties: {City: {type: string}, pin: {type: integer}, Geo: {properties: {Lat: {type: number}}}}
            Lines: {items: {required: [Count], properties: {Count: {type: integer}, unit.price: {type: integer}}}}
            Tags: {additionalProperties: {type: integer}}
    """

private func multipart(_ head: String, _ content: String = "a") -> String {
    "--X\r\n\(head)\r\n\r\n\(content)\r\n--X--\r\n"
}

private let named = "Content-Disposition: form-data; name="
private let type = "multipart/form-data; boundary=X"

@Test(
    arguments: [
        ("Lines[0].Count=1&Lines[1].Count=2&Address.City=Oslo&Address.Geo.Lat=1.5", []),
        ("api.version=1&Address.Line=true&Lines[0].unit.price=1&Lines.0.Count=1&Tags.a.b=1", []),
        ("Lines[0].Count=two", ["type /Lines/0/Count"]),
        ("Address.Geo.Lat=x&Address[City]=a", ["type /Address/Geo/Lat"]),
        ("Address.pin=1", ["required /Address"]),
        ("api.version=x", ["type /api.version"]),
        ("Tags.a.b=x", ["type /Tags/a.b"]),
        ("Note.Text=a", ["additional-properties "]),
    ] as [(String, [String])])
func dottedNamesNestWhereTheSchemaDoes(fields: String, expected: [String]) throws {
    let pairs = fields.split(atEach: "&").map { $0.split(atFirst: "=") }
    let parts = pairs.map { "--X\r\n\(named)\"\($0)\"\r\n\r\n\($1 ?? "")\r\n" }.joined() + "--X--"
    let requests: [HTTPRequest] = [
        .post("/orders", "application/x-www-form-urlencoded", fields), .post("/orders", type, parts),
        .get("/orders?" + pairs.map { "order.\($0)=\($1 ?? "")" }.joined(separator: "&")),
    ]
    for request in requests {
        #expect(
            try ExchangeAPI(orders).check(request).findings.map { "\($0.rule.rawValue) \($0.pointer ?? "")" }
                == expected)
    }
}

private let whatAServerWouldRefuseFailsCases = [
    (type, multipart(named + #""Note"; filename="a \"b\"; c.png"; filename*=UTF-8''a%20b;"#), true),
    (type, "preamble\nmore\r\n" + multipart(named + "Note", "a\nb\n") + "epilogue\n", true),
    (type, "--X\r\n\(named)Note\r\n\r\na\r\n--X--\n", true),
    (type, "--X--\r\n", true),
    ("multipart/form-data", multipart(named + "Note"), false),
    ("multipart/form-data; boundary=", multipart(named + "Note"), false),
    ("multipart/form-data; boundary=Y", multipart(named + "Note"), false),
    (type, "--X\n\(named)Note\r\n\r\na\r\n--X--", false),
    (type, "--X\r\n\(named)Note\r\n\na\r\n--X--", false),
    (type, "--X\r\n\(named)Note\r\n\r\na\n--X--", false),
    (type, "--X\r\n\(named)Note\r\n\r\na\r\n--X\r\n", false),
    (type, "--X\r\n\(named)Note\r\n--X--", false),
    (type, multipart(named + #""Note"; filename="12" record.png""#), false),
    (type, multipart(named + #""Note"#), false),
    (type, multipart(named + #""Note" filename="a""#), false),
    (type, multipart(named + #""""#), false),
    (type, multipart(#"Content-Disposition: form-data name="Note""#), false),
    (type, multipart(#"Content-Disposition: attachment; name="Note""#), false),
    (type, multipart(#"Content-Disposition form-data; name="Note""#), false),
    (type, multipart("Content-Type: text/plain"), false), (type, multipart("  " + named + "Note"), false),
    (type, "--X\r\n\(named)Note\r\n  \r\na\r\n--X--", false),
]

@Test(arguments: whatAServerWouldRefuseFailsCases, ["/orders", "/uploads"])
func whatAServerWouldRefuseFails(example: (type: String, body: String, isSound: Bool), path: String) throws {
    #expect(
        try ExchangeAPI(orders).rules(.post(path, example.type, example.body)) == (example.isSound ? [] : [.syntax]))
}

private let aFixtureNeedsNeitherAHeaderNorCarriageReturnsCases: [(String, [Rule])] = [
    ("--b\n\(named)api.version\n\n1\n--b--\n", []),
    ("\u{FEFF}--b\n\(named)api.version\n\nx\n--b--\n", [.type]),
    ("--b\n\(named)\"Note\"; filename=\"a\"b\"\n\n1\n--b--\n", [.syntax]),
]

@Test(arguments: aFixtureNeedsNeitherAHeaderNorCarriageReturnsCases)
func aFixtureNeedsNeitherAHeaderNorCarriageReturns(text: String, expected: [Rule]) throws {
    let checker = try ExchangeAPI(orders).checker.bodies
    let body = Body(bytes: text.utf8, mediaType: MediaType(fileExtension: "multipart"))
    #expect(checker.findings(for: body, as: .request, of: checker.contract.operations[1]).map(\.rule) == expected)
}

private let cookie = "a=1; Expires=Wed, 21 Oct 2026 07:28:00 GMT"

@Test(
    arguments: [
        ([cookie], []), ([cookie, cookie], []), ([cookie + "\n" + cookie], []),
        ([cookie, cookie, cookie], [.maxItems]),
        ([cookie, "b=2"], [.pattern]),
    ] as [([String], [Rule])])
func setCookieIsNeverSplitAtCommas(values: [String], expected: [Rule]) throws {
    let response = HTTPResponse(status: 204, headers: HTTPHeaders(values.map { .init("set-cookie", $0) }))
    #expect(try ExchangeAPI(orders).rules(.get("/orders"), response) == expected)
}

@Test(arguments: ["", "{}", #"{"Note": 1}"#])
func aByteOrderMarkChangesNoVerdict(text: String) throws {
    let api = try ExchangeAPI(orders)
    func rules(_ text: String) -> [[Rule]] {
        let answers = [204, 404].map {
            HTTPResponse(status: $0, headers: ["Content-Type": "application/json"], body: HTTPBody(text: text))
        }
        let files = [204, 404].map {
            api.checker.bodies.findings(
                for: Body(bytes: text.utf8, mediaType: .json), as: .response(.exact($0)),
                of: api.router.contract.operations[0])
        }
        return answers.map { api.rules(.get("/orders"), $0) } + files.map { $0.map(\.shown.rule) }
            + [api.rules(.post("/orders", "application/json", text))]
    }
    #expect(rules("\u{FEFF}" + text) == rules(text))
    #expect(rules(text)[0] == (text.isEmpty ? [] : [.unexpectedBody]))
}

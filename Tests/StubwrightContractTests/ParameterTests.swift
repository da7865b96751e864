import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private let integers = "schema: {type: array, items: {type: integer}}"
private let range = "{type: object, properties: {gt: {type: integer}, tags: {type: array, items: {type: string}}}}"

private let queryValuesGetTheirTypesCases = [
    ("schema: {type: integer}", "q=007", "7"),
    ("schema: {type: number}", "q=-1.5e3", "-1.5e3"),
    ("schema: {type: boolean}", "q=false", "false"),
    ("schema: {type: string}", "q=007", #""007""#),
    ("schema: {type: string}", "q=a+b%2B%C3%A9", #""a b+é""#),
    ("schema: {type: string}", "q", #""""#),
    ("schema: {minLength: 2}", "q=12", #""12""#),
    ("schema: {enum: [1, 2]}", "q=2", "2"),
    ("schema: {anyOf: [{type: integer, maximum: 5}, {type: string, minLength: 2}]}", "q=12", #""12""#),
    ("schema: {oneOf: [{type: string}, {type: array, items: {type: string}}]}", "q=a&q=b", #"["a","b"]"#),
    (integers, "q=1", "[1]"),
    ("explode: false, \(integers)", "q=", "[]"),
    ("explode: false, \(integers)", "q=1%2C2", "[1,2]"),
    ("explode: false, schema: {type: array, items: {type: string}}", "q=a%2Cb,c", #"["a,b","c"]"#),
    ("style: pipeDelimited, \(integers)", "q=1|2", "[1,2]"),
    ("style: spaceDelimited, \(integers)", "q=1+2", "[1,2]"),
    ("style: deepObject, \(integers)", "q[1]=5&q[0]=4", "[4,5]"),
    ("style: deepObject, \(integers)", "q[]=4&q[]=5", "[4,5]"),
    ("style: deepObject, schema: \(range)", "q[gt]=1&q[tags][]=2", #"{"gt":1,"tags":["2"]}"#),
    ("style: deepObject, schema: {anyOf: [\(range), {type: integer}]}", "q=17", "17"),
    ("schema: \(range)", "q[gt]=1", #"{"gt":1}"#),
    ("schema: {type: object, additionalProperties: {type: integer}}", "a=1&b=2", #"{"a":1,"b":2}"#),
    ("content: {application/json: {schema: \(range)}}", "q=%7B%22gt%22%3A1%7D", #"{"gt":1}"#),
    ("content: {text/plain: {schema: {type: string}}}", "q=a,b", #""a,b""#),
]

@Test(arguments: queryValuesGetTheirTypesCases)
func queryValuesGetTheirTypes(declaration: String, query: String, expected: String) throws {
    let verdict = try ExchangeAPI(parameter: "{name: q, in: query, \(declaration)}").check(.get("/paint?\(query)"))
    #expect(verdict.findings.map(\.message) == [])
    #expect(verdict.parameters.map { $0.value.json() } == [expected])
}

private let wrongQueriesAreReportedCases: [(String, String, [Rule])] = [
    ("schema: {type: integer}", "q=1.5", [.type]),
    ("schema: {type: integer}", "q=0x10", [.type]),
    ("schema: {type: integer}", "q=", [.type]),
    ("allowEmptyValue: true, schema: {type: integer}", "q=", []),
    ("schema: {type: integer}", "q=1&q=2", [.invalidParameter]),
    ("schema: {type: number}", "q=1e99999", [.limit]),
    ("schema: {type: boolean}", "q=1", [.type]),
    ("schema: {minLength: 3}", "q=12", [.minLength]),
    ("schema: {minimum: 13}", "q=12", [.minimum]),
    ("required: true, schema: {type: string}", "", [.missingParameter]),
    ("required: true, schema: \(range)", "", []),
    ("required: true, schema: {type: object, required: [page]}", "", [.missingParameter]),
    ("required: true, schema: {type: string}", "Q=a", [.missingParameter]),
    ("schema: {type: string}", "other=a&other=b", [.undeclaredParameter]),
    (integers, "q=1,2", [.type]),
    (integers, "q[]=1", [.undeclaredParameter]),
    ("explode: false, \(integers)", "q=1&q=2", [.invalidParameter]),
    ("explode: false, schema: \(range)", "q=gt,1,tags", [.invalidParameter]),
    ("style: deepObject, schema: \(range)", "q[gt]=1&q[gt][x]=2", [.syntax]),
    ("style: deepObject, schema: \(range)", "q\(String(repeating: "[a]", count: 5000))=1", [.limit]),
    ("content: {application/json: {schema: \(range)}}", "q={gt:1}", [.syntax]),
    ("content: {application/json: {schema: \(range)}}", #"q={"gt":"1"}"#, [.type]),
]

@Test(arguments: wrongQueriesAreReportedCases)
func wrongQueriesAreReported(declaration: String, query: String, expected: [Rule]) throws {
    #expect(
        try ExchangeAPI(parameter: "{name: q, in: query, \(declaration)}").rules(.get("/paint?\(query)")) == expected)
}

@Test(arguments: [
    ("limit=x", "request:1:18", #"the query parameter "limit""#, "says so here"),
    ("limt=1", "request:1:12", #"declares no query parameter "limt""#, #"did you mean "limit"?"#),
    ("since=2024-05-01T10:00:00+01:00", "request:1:18", #""since""#, "%2B"),
    ("ids=1,2", "request:1:16", #"item 0 of the query parameter "ids""#, "ids=1&ids=2"),
])
func queryFindingsSayWhereAndWhy(query: String, place: String, message: String, note: String) throws {
    let api = try ExchangeAPI(
        parameter: """
            {name: limit, in: query, schema: {type: integer}}, {name: ids, in: query, \(integers)},
            {name: since, in: query, schema: {type: string, format: date-time}}
            """)
    let finding = try #require(api.check(.get("/paint?\(query)")).findings.first)
    #expect(finding.place == place)
    #expect(finding.message.contains(substring: message))
    #expect(finding.notes.last?.message.contains(substring: note) == true)
}

@Test(arguments: [
    ("", "q=1,2", "[1,2]"),
    ("collectionFormat: csv,", "q=1,2", "[1,2]"),
    ("collectionFormat: ssv,", "q=1%202", "[1,2]"),
    ("collectionFormat: tsv,", "q=1%092", "[1,2]"),
    ("collectionFormat: pipes,", "q=1%7C2", "[1,2]"),
    ("collectionFormat: multi,", "q=1&q=2", "[1,2]"),
    ("collectionFormat: pipes,", "q=1,2%7C3", "[[1,2],[3]]"),
    ("collectionFormat: multi,", "q=1,2&q=3", "[[1,2],[3]]"),
])
func swaggerCollectionFormatsGoBothWays(format: String, query: String, expected: String) throws {
    let items = expected.hasPrefix("[[") ? "{type: array, items: {type: integer}}" : "{type: integer}"
    let api = try ExchangeAPI(
        version: "2.0", parameter: "{name: q, in: query, required: true, type: array, \(format) items: \(items)}")
    let verdict = api.check(.get("/paint?\(query)"))
    #expect(verdict.findings.map(\.message) == [])
    let value = try #require(verdict.parameters.first).value
    #expect(value.json() == expected)
    #expect(
        try api.router.request(for: api.router.contract.operations[0], values: ["q": JSON(value)]).url
            == "/paint?\(query)")
    #expect(api.rules(.get("/paint?\(query)x")) == [.type])
}

@Test(
    arguments: [
        ("application/x-www-form-urlencoded", "gt=1&tags=a+b", []),
        ("application/x-www-form-urlencoded", "gt=x", [.type]),
        ("application/json", "%7B%22gt%22:1%7D", []),
        ("application/json", "%7B%22gt%22:true%7D", [.type]),
        ("application/json", "", [.missingParameter]),
    ] as [(String, String, [Rule])])
func aWholeQueryStringIsOneParameter(type: String, query: String, expected: [Rule]) throws {
    let api = try ExchangeAPI(
        parameter: "{name: all, in: querystring, required: true, content: {\(type): {schema: \(range)}}}")
    #expect(api.rules(.get("/paint?\(query)")) == expected)
}

@Test(
    arguments: [
        ("label", "blue", [.invalidParameter]),
        ("label", ".1.2", []),
        ("matrix", ";colour=1", [.invalidParameter]),
        ("simple", "1,x", [.type]),
    ] as [(String, String, [Rule])])
func pathValuesMustHaveTheirStyle(style: String, text: String, expected: [Rule]) throws {
    let api = try ExchangeAPI(
        parameter: "{name: color, in: path, style: \(style), \(integers)}", path: "/paint/{color}")
    #expect(api.rules(.get("/paint/\(text)")) == expected)
}

@Test(
    arguments: [
        (["x-ids": "1, 2", "X-IDS": "3", "Cookie": "other=1; n=5"], []),
        (["X-Ids": "1", "x-ids": "x", "Cookie": "n=5"], [.type]),
        (["X-Ids": "1", "Cookie": "n=five"], [.type]),
        (["X-Ids": "1", "Cookie": "N=5"], [.missingParameter]),
        (["Cookie": "n=5"], [.missingParameter]),
    ] as [(HTTPHeaders, [Rule])])
func headersAndCookiesAreChecked(headers: HTTPHeaders, expected: [Rule]) throws {
    let api = try ExchangeAPI(
        parameter: """
            {name: X-Ids, in: header, required: true, \(integers)},
            {name: n, in: cookie, required: true, schema: {type: integer}},
            {name: Accept, in: header, required: true, schema: {type: string}}
            """)
    #expect(api.rules(.get("/paint", headers)) == expected)
}

@Test(arguments: [("POST", "/paint/hunter2"), ("GET", "/paint/hunter2/more"), ("POST", "/paint/red?shade=hunter2")])
func whatASchemaMarksSecretStaysHiddenWhereNoOperationMatches(method: String, url: String) throws {
    let api = try ExchangeAPI(
        parameter: """
            {name: color, in: path, schema: {type: string, format: password}},
            {name: shade, in: query, schema: {type: string, format: password}}
            """, path: "/paint/{color}")
    let findings = api.check(HTTPRequest(method: method, url: url)).findings
    #expect(findings.map(\.rule) == [.unknownOperation])
    #expect(!findings.contains { $0.everythingShown.contains(substring: "hunter2") })
}

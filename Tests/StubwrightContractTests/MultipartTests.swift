import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private func api(_ content: String) throws -> ExchangeAPI {
    try ExchangeAPI(
        """
        openapi: 3.2.0
        paths: {/a: {post: {requestBody: {content: {'multipart/*': {\(content)}}}}}}
        components:
          headers: {Page: {required: true, schema: {type: integer, maximum: 9}}}
          schemas: {Tree: {type: array, items: {$ref: '#/components/schemas/Tree'}}}
        """)
}

private func parts(_ parts: String..., boundary: String = "X") -> String {
    parts.map { "--\(boundary)\n\($0)\n" }.joined() + "--\(boundary)--"
}

private func sent(_ body: String) -> String { body.replacing(each: "\n", with: "\r\n") }

private func faults(_ content: String, _ body: String) throws -> [String] {
    try api(content).check(.post("/a", "multipart/mixed; boundary=X", sent(body))).findings.map {
        "\($0.rule.rawValue) \($0.pointedText.prefix(5))"
    }
}

private let named = "Content-Disposition: form-data; name="
private let json = "Content-Type: application/json"
private let mixed = "Content-Type: multipart/mixed; boundary=Y"

private let aPartsHeadersAreHeldToTheirSchemasCases: [(String, [String])] = [
    (parts("\(named)a\nx-page: 7\n\nb"), []),
    (parts("\(named)a\nX-Page: 10\n\nb"), ["maximum 10"]),
    (parts("\(named)a\nX-Page: two\n\nb"), ["type two"]),
    (parts("\(named)a\n\nb"), ["missing-header Conte"]),
]

@Test(arguments: aPartsHeadersAreHeldToTheirSchemasCases)
func aPartsHeadersAreHeldToTheirSchemas(body: String, expected: [String]) throws {
    let content = "schema: {type: object}, encoding: {a: {headers: {X-Page: {$ref: '#/components/headers/Page'}}}}"
    #expect(try faults(content, body) == expected)
}

private let partsTakeTheEncodingOfTheirPositionCases: [(String, [String])] = [
    (parts("\(json)\n\n{}", "Content-Type: image/png\n\na", "Content-Type: image/gif\n\nb"), []),
    (parts("Content-Type: image/png\n\n{}"), ["undeclared-media-type image"]),
    (parts("\(json)\n\n{}", "Content-Type: text/html\n\na"), ["undeclared-media-type text/"]),
]

@Test(arguments: partsTakeTheEncodingOfTheirPositionCases)
func partsTakeTheEncodingOfTheirPosition(body: String, expected: [String]) throws {
    let content =
        "schema: {type: array}, prefixEncoding: [{contentType: application/json}], itemEncoding: {contentType: image/*}"
    #expect(try faults(content, body) == expected)
}

@Test(
    arguments: [
        (parts("\n1", "\n2"), []),
        (parts("\n1", "\nten"), ["type ten"]),
        (parts("\n1", "\n2", "\n3"), ["max-items --X"]),
    ] as [(String, [String])])
func itemSchemaDescribesEachPart(body: String, expected: [String]) throws {
    #expect(try faults("itemSchema: {type: integer}, schema: {maxItems: 2}", body) == expected)
}

private let partsInsideAPartAreCheckedCases: [(String, String, [String])] = [
    ("files", parts("\nab", "\ncd", boundary: "Y"), []),
    ("files", parts("\nab", "\ncde", boundary: "Y"), ["max-length cde"]),
    ("files", parts("Content-Type: text/html\n\nab", boundary: "Y"), ["undeclared-media-type text/"]),
    ("files", "--Y\n\nab", ["syntax "]),
    ("boxes", parts("\(named)width\n\n3", boundary: "Y"), []),
    ("boxes", parts("\(named)width\n\nwide", boundary: "Y"), ["type wide"]),
    ("mail", "--Y\n\nany bytes", []),
]

@Test(arguments: partsInsideAPartAreCheckedCases)
func partsInsideAPartAreChecked(name: String, inner: String, expected: [String]) throws {
    let content = """
        encoding: {files: {itemEncoding: {contentType: image/png}}}, schema: {properties: {mail: {type: string}, \
        files: {type: array, items: {maxLength: 2}}, boxes: {type: array, items: {properties: {width: {type: integer}}}}}}
        """
    #expect(try faults(content, parts("\(named)\(name)\n\(mixed)\n\n\(inner)")) == expected)
}

@Test(arguments: [(8, []), (9, [.limit])] as [(Int, [Rule])])
func partsNestOnlySoDeep(depth: Int, expected: [Rule]) throws {
    let body = (1..<depth).reduce("--B0--") {
        parts("Content-Type: multipart/mixed; boundary=B\($1 - 1)\n\n\($0)", boundary: "B\($1)")
    }
    let request = HTTPRequest.post("/a", "multipart/mixed; boundary=B\(depth - 1)", sent(body))
    #expect(try api("schema: {$ref: '#/components/schemas/Tree'}").rules(request) == expected)
}

private let secretPartsAreNeverShownCases = [
    ("itemSchema: {format: password, maxLength: 2}", parts("\nhunter2")),
    ("itemSchema: {type: object, properties: {a: {format: password, maxLength: 2}}}", parts("\n{\"a\": \"hunter2\"}")),
    ("schema: {items: {properties: {pin: {type: integer}}}}", parts("\(mixed)\n\n--Y\n\(named)pin\n\nhunter2\n--Y--")),
    (
        "schema: {type: array}, itemEncoding: {headers: {X-Token: {schema: {maxLength: 2}}}}",
        parts("X-Token: hunter2\n")
    ),
]

@Test(arguments: secretPartsAreNeverShownCases)
func secretPartsAreNeverShown(content: String, body: String) throws {
    let findings = try api(content).check(.post("/a", "multipart/mixed; boundary=X", sent(body))).findings
    #expect(findings.hasErrors)
    #expect(!findings.contains { $0.everythingShown.contains(substring: "unter2") })
}

private let uploads = """
    schema: {properties: {n: {type: integer}, photo: {type: string, minLength: 1}, data: {type: object}, \
    pages: {type: array, uniqueItems: true, maxItems: 2, items: {type: string}}}}
    """

private func file(_ name: String, _ value: JSON? = nil) -> JSON {
    var field: JSON = ["name": .string(name), "fileName": "f"]
    field["value"] = value
    field["contentType"] = name == "data" ? "application/json" : nil
    return field
}

private func rules(captured key: String, _ value: JSON, length: Int? = nil) throws -> [Rule] {
    var data: JSON = ["mimeType": "multipart/form-data; boundary=X"]
    data[key] = value
    let headers: [JSON] = length.map { [["name": "Content-Length", "value": .string("\($0)")]] } ?? []
    let request: JSON = ["method": "POST", "url": "https://a.example/a", "headers": .array(headers), "postData": data]
    let har: JSON = ["log": ["entries": [["request": request]]]]
    return try api(uploads).checker.check(har: Source(path: "a.har", text: har.text())).findings.map(\.rule)
}

@Test(
    arguments: [
        ([file("photo")], [.uncheckedBody]),
        ([file("photo", "a")], []),
        ([file("data", "(binary)"), ["name": "n", "value": "x"]], [.uncheckedBody, .type]),
        ([file("data", "[]")], [.type]),
        ([file("pages"), file("pages")], [.uncheckedBody]),
        ([file("pages"), file("pages", "a"), file("pages", "b")], [.maxItems]),
        ([file("photo"), file("photo")], [.type]),
        ([["name": "photo", "value": ""]], [.minLength]),
    ] as [([JSON], [Rule])])
func aFileThatACaptureLeftOutIsNoFault(fields: [JSON], expected: [Rule]) throws {
    #expect(try rules(captured: "params", .array(fields)).map(\.rawValue).sorted() == expected.map(\.rawValue).sorted())
}

@Test func aFileThatWasSentEmptyIsAFault() throws {
    let text = parts("\(named)photo; filename=f\n\n")
    #expect(try rules(captured: "text", .string(sent(text)), length: sent(text).utf8.count) == [.minLength])
    #expect(try rules(captured: "text", .string(sent(text)), length: 5000) == [.uncheckedBody])
    #expect(try faults(uploads, text).map { $0.split(atFirst: " ").before } == ["min-length"])
}

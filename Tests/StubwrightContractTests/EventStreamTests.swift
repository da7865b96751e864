import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private let user = "{type: object, required: [id], properties: {id: {type: integer}, word: {format: password}}}"
private let json = "{contentMediaType: application/json, contentSchema: \(user)}"

private let data = "schema: \(user)"
private let named = """
    itemSchema: {type: object, required: [event], properties: {data: {type: string}, retry: {maximum: 9}}, oneOf: [\
    {properties: {event: {const: note}}}, {properties: {event: {const: user}, data: \(json)}}]}
    """
private let unnamed = """
    itemSchema: {oneOf: [{properties: {data: \(json)}}, {properties: {data: {contentSchema: {required: [z]}}}}]}
    """
/// As OpenAI describes the events of its assistants.
private let fields = """
    schema: {oneOf: [{required: [event, data], properties: {event: {enum: [user]}, data: \(user)}}, \
    {required: [event, data], properties: {event: {enum: [raw]}, data: {type: string}}}]}
    """
private let list = "schema: {type: array, maxItems: 2, items: \(user)}"

private struct Stream {
    let checker: ContractChecker
    let expectation: BodyExpectation
    let body: Body

    init(_ text: String, _ media: String) throws {
        let contract = try Contract(
            yaml: """
                openapi: 3.2.0
                paths: {/a: {get: {responses: {200: {content: {text/event-stream: {\(media)}}}}}}}
                components: {schemas: {SseEmitter: {type: object, properties: {timeout: {type: integer}}}}}
                """)
        body = Body(source: Source(path: "200.sse", text: text), mediaType: MediaType(fileExtension: "sse"))
        checker = ContractChecker(contract: contract)
        expectation = checker.expectation(for: body.mediaType, as: .response(.exact(200)), of: contract.operations[0])
    }

    var findings: [Finding] { FindingFinisher().masked(checker.findings(for: body, against: expectation)) }

    func redacted() throws -> String {
        String(
            decoding: try Redactor(SecretPolicy()).redacted(body, against: (checker, expectation)).bytes, as: UTF8.self)
    }
}

private let verdicts: [(String, String, [String])] = [
    (data, "", ["1:1 unchecked-body warning"]), (data, ": hi\n\nevent: x\n\n", ["1:1 unchecked-body warning"]),
    ("schema: {type: string}", "", []),
    (data, "data: total garbage\n", ["1:1 unfinished-event", "1:7 syntax"]),
    (data, "data: {\"id\": \"a\"}", ["1:1 unfinished-event", "1:14 type"]),
    (data, "data: {\"id\": 1}\n\n\u{FEFF}data: {}\n\n", ["3:1 syntax warning"]),
    (named, "event: wrong\ndata: [DONE]\n\n", ["1:8 enum"]), (named, "event: user\ndata: [DONE]\n\n", []),
    (fields, "event: wrong\ndata: [DONE]\n\n", ["1:8 enum"]), (fields, "event: user\ndata: [DONE]\n\n", []),
    (
        "schema: {properties: {event: {enum: [up]}, data: {type: object}}}", "event: down\ndata: {\"data\": {}}\n\n",
        ["1:8 enum"]
    ),
    (data, ": hi\n\nretry: 5\n\nother: 1\ndata: {\"id\": 1}\n\ndata: [DONE]\n\n", []),
    (data, "data: {\"id\": 1}\n\nid: 2\ndata: {}\n\n", ["4:7 required"]),
    (data, "\u{FEFF}data: {\"é\": 1,\r\n: c\rdata:\"é2\": 2, \"id\": []}\n\n", ["3:21 type"]),
    (data, "data: {\"id\": 1,\ndata: \"id\": 2}\n\n", ["2:7 duplicate-key"]),
    (data, "data: {\"id\": \"a\ndata: b\"}\n\n", ["1:16 syntax"]),
    (data, "data: {\"id\": 1}\ndata: {\"id\": 2}\n\n", ["2:7 syntax"]),
    (data, "data: [DONE]\n\ndata:\n\ndata: {}\n\n", ["1:8 syntax", "3:6 syntax", "5:7 required"]),
    (data, "data: {\"id\": 1}\n\nevent: a\ndata: {\"id", ["3:1 unfinished-event"]),
    (data, "{\"id\": 1}\n", ["1:1 syntax"]), (data, "data: {\"id\": 1}\n\nData: {}\n\n", ["3:1 syntax warning"]),
    ("schema: {required: [id]}", "data: id\n\n", ["1:7 syntax"]),
    ("schema: {oneOf: [\(user), {const: ping}]}", "data: ping\n\ndata: {\"id\": 1}\n\n", []),
    ("schema: {type: integer}", "data: 1\n\ndata: true\n\n", ["3:7 type"]),
    // A key called `data` does not make a schema one of events.
    ("schema: {required: [data], properties: {data: {type: object}}}", "data: {\"id\": 1}\n\n", ["1:7 required"]),

    (named, "event: note\nretry: 007\ndata: {\n\nevent: user\ndata: {\"id\": 1}\n\ndata: [DONE]\n\n", []),
    (named, "event: user\ndata: {\"a\": 1,\ndata: \"id\": true}\n\n", ["3:13 type"]),
    (named, "event: user\ndata: hello\n\n", ["2:7 syntax"]), (named, "event: gone\ndata: a\n\n", ["1:8 enum"]),
    (named, "event: note\nretry: 10\ndata: a\n\n", ["2:8 maximum"]),
    (unnamed, "data: {\"id\": 1}\n\ndata: {\"z\": 1}\n\n", []), (unnamed, "data: {\"id\": \"a\"}\n\n", ["1:14 type"]),
    ("itemSchema: {properties: {data: {contentMediaType: application/json}}}", "data: a\n\n", ["1:7 syntax"]),
    ("itemSchema: {properties: {data: {contentMediaType: text/xml, contentSchema: false}}}", "data: <a/>\n\n", []),
    ("itemSchema: {properties: {id: {type: integer}, data: \(user)}}", "id: 4\ndata: {}\n\n", ["2:7 required"]),
    ("itemSchema: \(user)", "data: {\"id\": 1}\n\ndata: {}\n\n", ["3:7 required"]),

    (fields, "event: user\ndata: {\"id\": 1}\n\nevent: raw\ndata: {}\n\n", []),
    (fields, "event: user\ndata: {\"id\": null}\n\n", ["2:14 type"]),
    (fields, "data: {\"event\": \"user\", \"data\": {\"id\": 1}}\n\n", []),

    (list, "data: {\"id\": 1}\n\ndata: {}\n\n", ["3:7 required"]),
    (list, String(repeating: "data: {\"id\": 1}\n\n", count: 3), ["1:1 max-items"]),
    (list, "data: [{\"id\": 1}]\n\ndata: [{}]\n\n", ["3:8 required"]),

    ("schema: {type: string}", "data: {\"a\": 1, \"a\": 2}\n\ndata: b\n\n", []), ("schema: {type: string}", "a", []),
    ("schema: {type: string, pattern: '^data: '}", "data: a\n\n", []),
    ("schema: {type: string, enum: [up, '1']}", "data: up\n\ndata: 1\n\n", []),
    ("schema: {type: string, enum: [up]}", "data: down\n\n", ["1:7 enum"]),
    ("schema: {type: string, format: byte}", "data: a b\n\n", []),
    ("schema: {$ref: '#/components/schemas/SseEmitter'}", "data: a\n\n", []),
    ("", "data: a\n", ["1:1 unfinished-event"]),
]

@Test(arguments: verdicts) func eachEventIsHeldToItsSchema(media: String, text: String, expected: [String]) throws {
    let found = try Stream(text, media).findings.map { finding in
        let position = finding.location?.position
        return "\(position?.line ?? 0):\(position?.column ?? 0) \(finding.rule.rawValue)"
            + (finding.severity == .warning ? " warning" : "")
    }
    #expect(found.sorted() == expected)
}

@Test func contentSchemaStaysAnAnnotationInsideTheData() throws {
    let media = "itemSchema: {properties: {data: {contentSchema: {properties: {data: \(json)}}}}}"
    #expect(try Stream("data: {\"data\": \"no JSON\"}\n\n", media).findings == [])
}

private let key = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
private let (opening, closing) = ("-----BEGIN " + "PRIVATE KEY-----", "-----END " + "PRIVATE KEY-----")

/// In each, `«` and `»` stand around a secret.
private let redactions: [(String, String)] = [
    (
        data,
        ": hi\r\nid: 7\r\ndata: {\"id\": 1,  \"word\":\r\n: c\r\ndata:\"«plum\\u0020pie»\"}\r\n\r\ndata: [DONE]\r\n\r\n"
    ),
    (
        named,
        "event: user\ndata: {\"id\": 1, \"word\": \"«plum-pie»\"}\n\nevent: note\ndata: a\ndata: is «plum-pie»\n\n"
    ),
    (fields, "event: user\ndata: {\"id\": 1, \"word\": \"«plum-pie»\"}\n\n"),
    (list, "data: {\"id\": 1, \"word\": \"«plum-pie»\"}\n"),
    ("", "id: «plum-pie»\nid: 2\n: «plum-pie»\nother: «plum-pie»\ndata: {\"password\": \"«plum-pie»\"}\n\n"),
    ("", "event: password\ndata: «plum»\n\nevent: token\ndata: Hello\n\n"),
    ("", "event: credentials\ndata: {\"main\":\"«hunter22»\"}\n\n"),
    ("", "event: api_key\ndata: «correct-horse-battery»\n\n"), ("", "event: access_token\ndata: «plum»\n\n"),
    ("schema: {type: string, format: password}", "data: «plum»\n\ndata: [DONE]\n\n"),
]

@Test(arguments: redactions) func redactionTakesASecretAndKeepsEveryOtherByte(media: String, marked: String) throws {
    let pieces = marked.split(omittingEmptySubsequences: false) { $0 == "«" || $0 == "»" }
    let expected = pieces.enumerated().map { $0 % 2 == 0 ? $1 : "REDACTED" }.joined()
    #expect(try Stream(pieces.joined(), media).redacted() == expected)
}

@Test func aKeyOnSeveralDataLinesIsRedacted() throws {
    let text = try Stream("data: \(opening)\ndata: \(key)\ndata: \(key)\ndata: \(closing)\n\ndata: b\n\n", "")
        .redacted()
    #expect(!text.contains(substring: "MIIE") && text.hasPrefix("data: ") && text.hasSuffix("\n\ndata: b\n\n"))
}

@Test(arguments: ["data: {\"word\":\ndata: \"plum\n\n", "data: {\"id\": 1,\n\"word\":\n\"plum\"}\n\n"])
func brokenJSONThatMayHoldASecretIsNeitherSavedNorQuoted(text: String) throws {
    let stream = try Stream(text, data)
    #expect(throws: Finding.self) { try stream.redacted() }
    #expect(stream.findings.hasErrors && stream.findings.allSatisfy { $0.excerpt == nil })
}

@Test func aFindingThatQuotesTheDataWholeHidesItsSecret() throws {
    let stream = try Stream("data: {\"pin\":\ndata: 4821}\n\n", "itemSchema: {properties: {data: {enum: [a]}}}")
    #expect(stream.findings.map(\.rule) == [.enum])
    #expect(!stream.findings.contains { $0.message.contains(substring: "4821") })
}

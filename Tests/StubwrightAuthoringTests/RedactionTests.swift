import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

@testable import StubwrightAuthoring

private func checker(_ schema: String) throws -> ContractChecker {
    let responses = #"{"200": {"description": "", "content": {"*/*": {"schema": \#(schema)}}}}"#
    let text = #"{"openapi": "3.1.0", "paths": {"/": {"get": {"responses": \#(responses)}}}}"#
    return ContractChecker(contract: try Contract(name: "t", document: try Document.parse(json: text, path: "")))
}

private func redact(_ text: String, schema: String = "{}", type: String = "application/json") throws -> String {
    let checker = try checker(schema)
    let bytes = try Redactor(credentials: ["kn0wn/Secret"]).fixture(
        from: Body(source: Source(path: "", text: text), mediaType: MediaType(type)), as: .response(.exact(200)),
        of: checker.contract.operations[0], checker: checker
    ).bytes
    #expect(bytes.withUnsafeBufferPointer(Secret.all(inText:)).isEmpty)
    let source = Source(path: "", bytes: bytes)
    return (try? Document.parse(json: source))?.root.json() ?? source.text
}

private let stripe = "sk_live_" + "Zq8wLk2Jx9Zq8wLk2Jx9"

@Test(arguments: [
    (
        #"{"password":"a","n":1.50,"nextPageToken":"b","token":null}"#,
        #"{"password":"REDACTED","n":1.50,"nextPageToken":"b","token":null}"#
    ),
    (#"{"pin":4821,"secret":["a","b","a"]}"#, #"{"pin":0,"secret":["REDACTED-2","REDACTED-3","REDACTED-2"]}"#),
    (#"{"session":"a1b2c3d4e5f6a7b8c9","auth":"basic"}"#, #"{"session":"REDACTED","auth":"basic"}"#),
    (#"{"token":{"value":"a","kind":"b"}}"#, #"{"token":{"value":"REDACTED","kind":"b"}}"#),
    (#"{"note":"use \#(stripe) now","\#(stripe)":1}"#, #"{"note":"use REDACTED now","REDACTED-2":1}"#),
    (#"["kn0wn\/Secret","/a?b=kn0wn%2FSecret"]"#, #"["REDACTED","/a?b=REDACTED-2"]"#),
    (#"["https://s.example/a?X-Amz-Signature=9f8e&v=1"]"#, #"["https://s.example/a?X-Amz-Signature=REDACTED&v=1"]"#),
    (#"{"password":"пароль","secret":"!@$%^&"}"#, #"{"password":"REDACTED","secret":"REDACTED-2"}"#),
    (
        #"[{"name":"password","value":"a"},{"name":"colour","value":"b"}]"#,
        #"[{"name":"password","value":"REDACTED"},{"name":"colour","value":"b"}]"#
    ),
    (#"{"password":"Fake-St-9","secret":"changeme"}"#, #"{"password":"REDACTED","secret":"REDACTED-2"}"#),
    (#"{"password":"<j4!>","secret":"REDACTED-7"}"#, #"{"password":"REDACTED","secret":"REDACTED-7"}"#),
    (#"["access_token=a/b&scope=repo","a=1&b=2"]"#, #"["access_token=REDACTED&scope=repo","a=1&b=2"]"#),
    (#"["Open https://s.example/r?token=fake-1 now"]"#, #"["Open https://s.example/r?token=REDACTED now"]"#),
    (#"["<a href=\"/r?sig=9f\">a@b</a>"]"#, #"["<a href=\"/r?sig=REDACTED\">a@b</a>"]"#),
    (#"{"password":"••••","secret":"***"}"#, #"{"password":"••••","secret":"***"}"#),
    (
        #"{"data":"{\"password\": \"a\"}","list":"[1, 2]","text":"{a"}"#,
        #"{"data":"{\"password\":\"REDACTED\"}","list":"[1, 2]","text":"{a"}"#
    ),
])
func redactsJSON(text: String, expected: String) throws { #expect(try redact(text) == expected) }

@Test(
    arguments: [
        (#"{"format": "password"}"#, "open", "REDACTED"),
        (#"{"format": "password", "minLength": 10}"#, "opensesame", "xxxxxxxxxx"),
        (
            #"{"writeOnly": true, "format": "uuid"}"#, "9f8e7d6c-1111-4222-8333-5a4b3c2d1e0f",
            "00000000-0000-4000-8000-000000000001"
        ),
        (#"{"pattern": "^sk_live_\\w{20}$"}"#, stripe, "sk_live_" + String(repeating: "x", count: 20)),
        (#"{"format": "password", "pattern": "^A\\d$"}"#, "A7", nil),
        (#"{"format": "password", "enum": ["none"]}"#, "none", "none"),
    ] as [(String, String, String?)])
func aStandInSatisfiesItsSchema(schema: String, secret: String, expected: String?) throws {
    let result = try redact(#"{"v":"\#(secret)"}"#, schema: #"{"properties": {"v": \#(schema)}}"#)
    #expect(
        expected.map { result == #"{"v":"\#($0)"}"# }
            ?? (result.contains(substring: "\"A") && !result.contains(substring: secret)),
        "\(result)")
}

@Test(arguments: [
    ("application/x-www-form-urlencoded", "a=1&card%5Bcvc%5D=123&b=2", "a=1&card%5Bcvc%5D=REDACTED&b=2"),
    (
        "application/xml", #"<a token="t1"><Password>p</Password></a>"#,
        #"<a token="REDACTED"><Password>REDACTED</Password></a>"#
    ),
    ("application/x-www-form-urlencoded", "password=%D0%BF%D0%B0", "password=REDACTED"),
    ("text/plain", "password: dummy-7\nSee /a?sig=9f8e now", "password: REDACTED\nSee /a?sig=REDACTED now"),
    ("text/plain", "Bad key kn0wn/Secret.\n", "Bad key REDACTED.\n"),
    ("application/x-ndjson", "{\"a\":1}\n{\"token\":\"t\"}\n", "{\"a\":1}\n{\"token\":\"REDACTED\"}\n"),
])
func redactsOtherFormats(type: String, text: String, expected: String) throws {
    #expect(try redact(text, type: type) == expected)
}

@Test(arguments: [
    (#"{"v": "\#(stripe)"}"#, #"{"properties": {"v": {"const": "\#(stripe)"}}}"#, "application/json"),
    (#"{"token": "#, "{}", "application/json"), ("kn0wn/Secret", "{}", "application/octet-stream"),
])
func aBodyThatCannotBeRedactedIsRefused(text: String, schema: String, type: String) {
    #expect(#expect(throws: Finding.self) { try redact(text, schema: schema, type: type) }?.rule == .notSaved)
}

@Test(
    arguments: [
        (#"{"a": 1, "b": null, "c": [1]}"#, #"{"a": 2.5, "b": "x", "c": []}"#, []),
        (#"{"BTC": {"n": 1}, "ETH": {"n": 1}}"#, #"{"XRP": {"n": 1}}"#, []),
        (#"[{"a": 1}, {"b": 1}]"#, #"[{"a": 1, "b": 1}]"#, []),
        (
            #"{"a": [{"id": 1}]}"#, #"{"a": [{"id": "1"}]}"#,
            [#""a[].id" is a number here, but a string in the live answer"#]
        ),
        (
            #"{"old": 1}"#, #"{"new": 1}"#,
            [
                #"the live answer has "new", which this fixture lacks"#,
                #"this fixture has "old", which the live answer lacks"#,
            ]
        ),
    ] as [(String, String, [String])])
func comparesShapes(fixture: String, live: String, expected: [String]) throws {
    let findings = ShapeComparison.differences(
        of: try Document.parse(json: fixture, path: "").root, from: try Document.parse(json: live, path: "").root,
        schema: nil,
        in: try checker("{}").contract)
    #expect(findings.map(\.message) == expected)
}

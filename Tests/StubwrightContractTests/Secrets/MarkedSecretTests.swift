import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema
import StubwrightYAML
import Testing

private let account = """
    type: object
    required: [absent]
    properties:
      n: {type: integer}
      phrase: {type: string, writeOnly: true}
      card: {type: object, writeOnly: true, properties: {holder: {type: string}}, additionalProperties: false}
      owner: {properties: {answer: {format: password}}}
      password: {type: string}
      credentials: {additionalProperties: {type: integer}}
      token: {properties: {kind: {type: integer}}}
    """

private func findings(_ text: String, _ schema: String, type: MediaType = .json, dialect: Dialect = .openAPI31) throws
    -> [Finding]
{
    let schema = try Document.parse(yaml: Source(path: "schema.yaml", text: schema))
    let payload = Payload(
        Body(bytes: text.utf8, mediaType: type), schema: schema.root, parse: Document.parse(jsonOrYAML:))
    let validators = ValidatorPool(Registry(schema, dialect: dialect))
    return FindingFinisher().masked(payload.findings(with: validators, options: ValidationOptions(), direction: nil))
}

private func output(_ findings: [Finding]) -> String { findings.map(\.everythingShown).joined(separator: "\n") }

@Test(arguments: [
    #"{"phrase": {"hunter2": 1}}"#, #"{"phrase": [{"a": {"hunter2": null}}]}"#, #"{"card": {"hunter2": 1}}"#,
    #"{"data": {"phrase": "hunter2"}}"#, #"[{"phrase": "hunter2"}]"#, #"{"answer": "hunter2"}"#,
    #""{\"phrase\": \"hunter2\"}""#, #""n=1&phrase=hunter2""#, #"{"password_confirm": "hunter2"}"#,
    #"{"password": {"new": "hunter2"}}"#, #"{"credentials": {"a": "hunter2"}}"#,
    #"{"data": {"secret": {"a": {"b": "hunter2"}}}}"#,
])
func aSecretOfTheWrongShapeOrPlaceStaysHidden(json: String) throws {
    let text = output(try findings(json, account))
    #expect(text.contains(substring: "***"))
    #expect(!text.contains(substring: "hunter2"))
}

@Test(arguments: [
    (#"{"card": {"holder": true}}"#, #""holder" must be a string, but is a boolean"#),
    (#"{"data": {"name": "Ada"}}"#, #""name": "Ada""#), (#""paraphrase: no""#, #"the string "paraphrase: no""#),
    (#"{"token": {"kind": "card"}}"#, #"the string "card""#),
])
func whatIsNoSecretIsStillShown(json: String, shown: String) throws {
    #expect(output(try findings(json, account)).contains(substring: shown))
}

@Test(arguments: [
    "{phrase: \"a\n    hunter2\", n: x}", "{phrase: a\n      b\n      hunter2, n: x}",
    "{phrase: 'a\n    hunter2', n: x}",
])
func aSecretThatSpansLinesIsHiddenToItsEnd(yaml: String) throws {
    let text = output(try findings(yaml, account, type: MediaType("application/yaml")))
    #expect(text.contains(substring: "n: x}"))
    #expect(!text.contains(substring: "hunter2"))
}

@Test(arguments: ["writeOnly: true", "format: password"])
func aSecretAppearsInNoMessageOrExcerpt(mark: String) throws {
    let schema = "properties: {n: {type: string}, phrase: {\(mark), pattern: ^x}}\nadditionalProperties: false"
    for json in [#"{"phrase": "hunter2", "n": 1}"#, #"{"phrsae": "hunter2", "n": 1}"#] {
        let all = try findings(json, schema)
        #expect(all.count == 2)
        for finding in all {
            let excerpt = try #require(finding.excerpt)
            #expect(!(finding.message + excerpt.text).contains(substring: "hunter2"))
        }
    }
}

private let aLineWithNoSchemaIsSafeToPrintCases = [
    (#"{"user_password": "a\"b", "n": 1}"#, #"{"user_password": ***, "n": 1}"#),
    (#"{"pin":1234,"n":1}"#, #"{"pin":***,"n":1}"#),
    (#""{\"password\":\"a\\\"b\\\\\",\"n\":1}""#, #""{\"password\":***,\"n\":1}""#),
    ("GET /a?token=12,b&c&limit=x", "GET /a?token=***&limit=x"),
    ("Authorization: Basic YTpi, more", "Authorization: ***"),
    (#"{"note": "use ghp_\#(String(repeating: "x", count: 36)) here"}"#, #"{"note": "use *** here"}"#),
    ("a\u{1B}[31m\u{202E}b", "a\\u{1B}[31m\\u{202E}b"),
]

@Test(arguments: aLineWithNoSchemaIsSafeToPrintCases)
func aLineWithNoSchemaIsSafeToPrint(line: String, expected: String) {
    let finding = Finding(.type, "", at: Source(path: "", text: "first\n\(line)\nlast").location(at: 6))
    #expect(finding.shown.excerpt?.text == expected)
}

@Test func aSubtypesSecretsAreHidden() throws {
    let schema = """
        $ref: '#/$defs/Pet'
        $defs:
          Pet: {properties: {pet: {type: string}}, discriminator: pet}
          Cat: {allOf: [$ref: '#/$defs/Pet', properties: {chip: {format: password, pattern: ^x}}]}
        """
    let finding = try #require(try findings(#"{"pet": "Cat", "chip": "abc"}"#, schema, dialect: .swagger2).first)
    #expect(finding.excerpt?.text == #"{"pet": "Cat", "chip": ***}"#)
    #expect(finding.notes.last?.message.hasSuffix("but is a string") == true)
}

@Test func anObjectUnderASecretNameIsHiddenInALargePayload() throws {
    let filler = String(repeating: "0,", count: 30_000)
    let text = output(
        try findings(
            #"{"a": [\#(filler)0], "credentials": {"main": "hush"}, "n": "x"}"#, "properties: {n: {type: integer}}"))
    #expect(text.contains(substring: #""main": ***"#) && !text.contains(substring: "hush"))
}

@Test(arguments: [("{\"password\":\n  \"hush\" 1}", false), ("{\"name\":\n  \"Tea\" 1}", true)])
func brokenJSONIsQuotedOnlyIfItNamesNoSecret(text: String, isQuoted: Bool) throws {
    let schema = try Document.parse(json: "{}")
    let all = Payload(Body(bytes: text.utf8), schema: schema.root, parse: Document.parse(json:))
        .findings(
            with: ValidatorPool(Registry(schema, dialect: .openAPI31)), options: ValidationOptions(), direction: nil)
    #expect(all.map { $0.shown.excerpt != nil } == [isQuoted])
}

@Test func aQuoteThatNoEvidenceCoversIsWithdrawn() throws {
    let schema = try Document.parse(json: #"{"type": "integer"}"#)
    let raw = Validator(registry: Registry(schema, dialect: .openAPI31)).validate(
        try Document.parse(json: #""tea""#).root, against: schema.root)
    #expect(raw.map { $0.shown.message.hasSuffix("but is a string") } == [true])
}

import StubwrightDocument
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

/// Every message, note and excerpt.
private func output(_ findings: [Finding]) -> String {
    let notes = findings.flatMap(\.notes)
    let places = findings.compactMap(\.location) + notes.compactMap(\.location)
    return (findings.map(\.message) + notes.map(\.message) + places.compactMap { Excerpt(at: $0)?.text })
        .joined(separator: "\n")
}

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
    let schema = try Document.parse(yaml: Source(path: "schema.yaml", text: account))
    let body = try Document.parse(yaml: Source(path: "body.yaml", text: yaml))
    let text = output(
        Validator(registry: Registry(schema, dialect: .openAPI31)).validate(body.root, against: schema.root))
    #expect(text.contains(substring: "n: x}"))
    #expect(!text.contains(substring: "hunter2"))
}

import StubwrightCodegen
import StubwrightContract
import StubwrightDocument
import StubwrightSampling
import StubwrightYAML
import Testing

private let description = """
    openapi: 3.2.0
    paths:
      /events:
        get:
          responses:
            "200":
              headers: {X-Now: {required: true, schema: {type: string, format: date-time}}}
              content: {application/json: {schema: {properties: {at: {type: string, format: date-time}}}}}
            "404": {content: {application/json: {example: {at: "2024-02-03T04:05:06+01:00"}}}}
        post: {servers: [{url: "https://ci:hush@uploads.example"}]}
        additionalOperations: {PURGE: {}}
      /doors/{pin}:
        get:
          parameters:
            - {name: pin, in: path, schema: {format: password}}
            - {name: page, in: query, schema: {type: integer}}
    """

private func generated(_ change: (inout StubGenerator) -> Void) throws -> String {
    let document = try Document.parse(yaml: Source(path: "api.yaml", text: description))
    var generator = StubGenerator(contract: try Contract(name: "api", document: document))
    change(&generator)
    return try #require(generator.run().text)
}

@Suite struct GeneratedSettingsTests {
    @Test func aFileHasNoSettingThatIsNotSet() throws {
        let text = try generated { _ in }
        #expect(!text.contains(substring: "dates:") && !text.contains(substring: "leftOut:"))
    }

    @Test(arguments: [
        #"dates: ["fractions": "always", "offsets": "never"]"#, #""at": "2025-01-15T09:30:00.123Z""#,
        #""at": "2024-02-03T04:05:06.123Z""#, #""X-Now": "2025-01-15T09:30:00.123Z""#,
    ])
    func datesReachTheFileAndItsStubs(expected: String) throws {
        #expect(
            try generated { $0.dates = DateHabits(fractions: .always, offsets: .never) }.contains(substring: expected))
    }

    @Test(arguments: [
        #"{"/events":{"post":{"servers":[{"url":"https://uploads.example"}]},"additionalOperations":{"PURGE":{}}},"#,
        #""/doors/{pin}":{"get":{"parameters":[{"name":"pin","in":"path","schema":{"format":"password"}}]}}}"#,
    ])
    func anOperationThatIsLeftOutKeepsItsRouteAndItsSecrets(line: String) throws {
        let text = try generated { $0.operations = [$0.operations[0]] }
        #expect(text.split(atEach: "\n").map(\.trimmed).contains(line))
    }
}

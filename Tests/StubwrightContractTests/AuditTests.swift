import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import Testing

private func audit(operation: String) throws -> [String] {
    let contract = try Contract(yaml: "openapi: 3.1.0\npaths: {/a: {post: {\(operation)}}}")
    return ContractChecker(contract: contract).audit().map { "\($0.severity) \($0.rule.rawValue)" }
}

@Test(arguments: [
    ("x-encrypted: {algorithm: aes-gmc}", ["error invalid-schema"]),
    ("x-encrypted: {algorithm: aes-gcm, plaintxt: {}}", ["error invalid-schema"]),
    ("x-encrypted: aes-gcm", ["error invalid-schema"]),
    ("x-encryted: {algorithm: aes-gcm}", ["error invalid-schema"]),
    ("pattern: '(', x-encrypted: {algorithm: rot13}", ["error invalid-schema"]),
    ("properties: {a: {}, x-encrypted: {algorithm: aes-gcm}}", ["error invalid-schema"]),
    ("x-encrypted: true", ["warning broken-contract-part"]),
    ("x-encryption: {algorithm: aes-gcm}", ["warning ignored-keyword"]),
    ("x-encrypted: {algorithm: aes-gcm}", []),
    ("type: object, id: {type: integer}", ["warning ignored-keyword"]),
    ("content: {application/json: {schema: {}}}", ["warning ignored-keyword"]),
    ("type: array, properties: {id: {}}", ["warning ignored-keyword"]),
    ("type: object, items: {}", ["warning ignored-keyword"]),
    ("default: {type: string}, x-model: {type: object}", []),
])
func aSchemaThatChecksLessThanItSaysIsReported(schema: String, expected: [String]) throws {
    #expect(try audit(operation: "requestBody: {content: {application/json: {schema: {\(schema)}}}}") == expected)
}

@Test(arguments: [
    ("x-encrypted: {algorithm: jwe}", ["error invalid-contract"]), ("x-encrypted: true", []),
    ("requestBody: {x-encrypted: {algorithm: jwe}}", ["error invalid-contract"]),
    ("requestBody: {content: {application/json: {shema: {}}}}", ["warning ignored-keyword"]),
    ("requestBody: {requried: true}", ["warning ignored-keyword"]),
    ("paramters: []", ["warning ignored-keyword"]),
    ("parameters: [{name: a, in: query, require: true}]", ["warning ignored-keyword"]),
])
func aStrayFieldOfAnOperationIsReported(operation: String, expected: [String]) throws {
    #expect(try audit(operation: operation) == expected)
}

private func findings(for text: String, content: String) throws -> [Finding] {
    let contract = try Contract(yaml: "openapi: 3.2.0\npaths: {/a: {post: {requestBody: {content: {\(content)}}}}}")
    return ContractChecker(contract: contract)
        .findings(for: Body(source: Source(path: "body", text: text)), as: .request, of: contract.operations[0])
}

@Test func aMisspelledSchemaKeyPassesNothing() throws {
    let all = try findings(for: "1", content: "application/json: {Schema: {type: string}}")
    #expect(all.map(\.rule) == [.type])
}

@Test func aRepeatedKeyInASequenceShowsNoSecret() throws {
    let all = try findings(
        for: #"{"a": "hunter2", "b": 1, "b": 2}"#,
        content: "application/jsonl: {itemSchema: {properties: {a: {writeOnly: true}}}}")
    #expect(all.compactMap { $0.shown.excerpt?.text } == [#"{"a": ***, "b": 1, "b": 2}"#])
}

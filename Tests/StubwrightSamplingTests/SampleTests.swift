import StubwrightContract
import StubwrightDocument
import StubwrightSampling
import Testing

@Test(arguments: [
    ("{type: string, example: Bitcoin}", #""Bitcoin""#),
    ("{type: string, maxLength: 3, example: Bitcoin, default: BTC}", #""BTC""#),
    (#"{type: string, example: "https://a.example\n"}"#, #""https://a.example""#),
    ("{type: string, format: password, example: hunter2}", #""text-1""#),
    ("{format: password, required: [a], properties: {a: {type: string}}, example: {a: hunter2}}", #"{"a":"a-1"}"#),
    ("{format: password, type: array, items: {type: string, example: hunter2}}", #"["text-1"]"#),
    ("{type: string, format: date-time}", #""2025-01-15T09:30:00Z""#),
    ("{type: string, format: uri, example: /relative}", #""https://shop.example/items/1""#),
    (#"{type: string, pattern: '^ab{3}$'}"#, #""abbb""#),
    ("{type: [string, 'null'], enum: [null, a]}", #""a""#),
    ("{anyOf: [{type: 'null'}, {type: boolean}]}", "true"),
    ("{type: integer, exclusiveMinimum: 10, multipleOf: 7}", "14"),
    ("{type: number, minimum: 0.21, maximum: 0.3, multipleOf: 0.1}", "0.3"),
    ("{type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, not: {const: 0}}", "0.5"),
    ("{type: integer, minimum: 99999999999999999999, maximum: 99999999999999999999}", "99999999999999999999"),
    ("{allOf: [{type: integer, multipleOf: 13}, {multipleOf: 17, minimum: 1}]}", "221"),
    ("{type: integer, not: {maximum: 40}}", "41"),
    ("{type: array, items: {enum: [a, b, c]}, uniqueItems: true, minItems: 3}", #"["a","b","c"]"#),
    ("{type: array, items: {type: integer}, contains: {const: 9}, minContains: 2}", "[9,9]"),
    ("{prefixItems: [{const: 1}, {type: boolean}], items: false}", "[1,true]"),
    ("{additionalProperties: {type: integer}}", #"{"key1":1}"#),
    ("{propertyNames: {enum: [en]}, additionalProperties: {const: 1}}", #"{"en":1}"#),
    ("{properties: {a: {type: integer}, b: {type: integer}}, example: {b: 7}}", #"{"a":1,"b":7}"#),
    ("{properties: {a: {const: 1}, b: {const: 2}}, required: [b], maxProperties: 1}", #"{"b":2}"#),
    ("{properties: {a: {const: 1}, b: {const: 2}}, not: {required: [a, b]}}", #"{"b":2}"#),
    ("{properties: {a: {const: 1}, b: {const: 2}}, oneOf: [{required: [a]}, {required: [b]}]}", #"{"a":1}"#),
    ("{properties: {a: {const: 1}}, dependentRequired: {a: [b]}, additionalProperties: false}", "{}"),
    (
        "{properties: {a: {const: 1}, b: {type: integer}}, if: {required: [a]}, then: {properties: {b: {minimum: 5}}}}",
        #"{"a":1,"b":5}"#
    ),
    ("{properties: {a: {const: 1, writeOnly: true}, b: {const: 2, readOnly: true}}, required: [a]}", #"{"b":2}"#),
    ("{properties: {a: false, b: {const: 2}}}", #"{"b":2}"#),
    ("{}", "{}"),
])
func samplesWhatTheSchemaSays(schema: String, expected: String) throws {
    #expect(try Probe(schema).text() == expected)
}

private let pets = """
    Pet: {required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind}},
      Cat: {allOf: [\(ref("Pet")), {properties: {lives: {type: integer}}}]},
      Dog: {allOf: [\(ref("Pet")), {properties: {barks: {type: boolean}}}]},
      Tree: {type: object, required: [children], properties: {children: {type: array, items: \(ref("Tree"))}}},
      Sum: {oneOf: [{type: object, required: [of], properties: {of: \(ref("Sum"))}}, {type: integer}]},
      Loop: {type: object, required: [next], properties: {next: \(ref("Loop"))}}
    """

@Test(arguments: [
    (ref("Dog"), #"{"kind":"Dog","barks":true}"#),
    (ref("Pet"), #"{"kind":"Cat","lives":1}"#),
    (ref("Tree"), #"{"children":[{"children":[]}]}"#),
    (ref("Sum"), #"{"of":1}"#),
    ("{properties: {loop: \(ref("Loop"))}}", "{}"),
])
func followsReferencesToAnEnd(schema: String, expected: String) throws {
    #expect(try Probe(schema, components: pets).text() == expected)
}

@Test func aRequestHasWhatAResponseLacks() throws {
    let schema = "{properties: {a: {const: 1, writeOnly: true}, b: {const: 2, readOnly: true}}, required: [b]}"
    #expect(try Probe(schema, part: .request).text() == #"{"a":1}"#)
}

@Test func prefersAValueToANullThatOnlyNullableAdmits() throws {
    #expect(try Probe("{nullable: true, anyOf: [{type: integer}]}", version: "3.0.3").text() == "1")
}

@Test(arguments: [
    "{oneOf: [{properties: {a: {type: string}}}, {properties: {b: {type: string}}}]}",
    "{oneOf: [{type: number}, {type: integer}]}",
    "{oneOf: [{type: array, items: {type: string}}, {type: array, items: {type: integer}}]}",
    "{type: array, minItems: 30, uniqueItems: true, items: {properties: {id: {type: string, format: uuid}}}}",
    "{type: object, minProperties: 3, patternProperties: {'^x-[a-z]+$': {type: integer}}, additionalProperties: false}",
    "{allOf: [{properties: {a: {type: string}}}], properties: {b: {type: integer}}, unevaluatedProperties: false}",
    "{type: string, minLength: 40, maxLength: 41, format: email}",
    "{type: string, x-encrypted: {algorithm: aes-cbc, encoding: hex}}",
    "{type: array, items: {type: integer}, contains: {const: 1}, maxContains: 1, minItems: 3}",
    "{type: string, allOf: [{pattern: '^[a-c]{4}$'}, {pattern: a}], not: {enum: [aaaa]}}",
])
func everySampleIsValidUnderEverySeed(schema: String) throws {
    let probe = try Probe(schema)
    for seed in 0..<UInt64(4) {
        for sample in try probe.sampler(seed: seed).coveringSet().samples {
            #expect(probe.findings(sample.value.text()) == [], "\(sample.label)")
        }
    }
}

@Test func aSeedAlwaysMeansTheSame() throws {
    let probe = try Probe("{properties: {id: {type: integer}, name: {type: string}}}")
    #expect(try probe.text(seed: 7) == #"{"id":423,"name":"Sample item 349"}"#)
    #expect(try probe.text(seed: 8) != probe.text(seed: 7))
}

@Test(arguments: [
    ("{type: integer, minimum: 5, maximum: 4}", "breaks \"m"),
    ("{required: [a], properties: {a: {type: string, minLength: 3, maxLength: 2}}}", "a needs at least 3 characters"),
    ("{allOf: [{type: string}, {type: integer}]}", "must be a string and an integer at once"),
    (ref("Loop"), "next is required inside itself"),
    ("{type: array, minItems: 3, uniqueItems: true, items: {type: boolean}}", "uniqueItems"),
    ("{type: array, minItems: 1000000000}", "too many for a sample"),
    ("{type: array, minItems: 3000, items: {type: array, minItems: 3000}}", "needs 9003001 values"),
    ("{type: object, not: {}}", #"always matches the schema under "not""#),
    ("{type: object, required: [a], additionalProperties: false}", "a is required, but its schema allows no value"),
    (ref("Nothing"), "Nothing"),
])
func namesTheConstraintInTheWay(schema: String, words: String) throws {
    let probe = try Probe(schema, components: pets)
    let finding = try #require(#expect(throws: Finding.self) { try probe.text() })
    #expect(finding.message.contains(substring: words))
    #expect(finding.isFatal && finding.location?.path == "api.yaml")
}

@Test(arguments: [
    ("text/plain", "{type: string, example: 'a b'}", "a b"),
    ("text/plain", "{type: integer}", "1"),
    ("application/x-ndjson", "{type: array, minItems: 2, items: {const: 1}}", "1\n1\n"),
    ("*/*", "{type: boolean}", "true"),
    (
        "application/x-www-form-urlencoded",
        "{properties: {q: {const: 'a&b'}, n: {type: array, minItems: 2, items: {type: integer}}}}", "q=a%26b&n=1&n=1"
    ),
    (
        "multipart/form-data", "{properties: {file: {type: string, format: binary}}}",
        "--stubwright-boundary\r\nContent-Disposition: form-data; name=\"file\"; filename=\"sample\"\r\n\r\nfile-1\r\n"
            + "--stubwright-boundary--\r\n"
    ),
])
func writesTheMediaType(media: String, schema: String, expected: String) throws {
    #expect(try Probe(schema, media: media, part: .request).text() == expected)
}

@Test func survivesASchemaNestedDeeperThanASmallStack() throws {
    let chain = (0..<100).map { "S\($0): {type: object, required: [a], properties: {a: \(ref("S\($0 + 1)"))}}" }
    let probe = try Probe(ref("S0"), components: (chain + ["S100: {const: 1}"]).joined(separator: ", "))
    #expect(try probe.text() == String(repeating: #"{"a":"#, count: 100) + "1" + String(repeating: "}", count: 100))
}

@Test func anArrayIsWrittenAsUnnamedParts() throws {
    let probe = try Probe("{type: array, prefixItems: [{const: {a: 1}}, {const: 7}]}", media: "multipart/mixed")
    let line = "--stubwright-boundary"
    #expect(
        try probe.text()
            == "\(line)\r\nContent-Type: application/json\r\n\r\n{\"a\":1}\r\n\(line)\r\n\r\n7\r\n\(line)--\r\n")
}

@Test func anItemSchemaIsWrittenAsOnePart() throws {
    let media = #"{"multipart/mixed": {"itemSchema": {"const": 7}, "itemEncoding": {"contentType": "text/plain"}}}"#
    let text = #"{"openapi": "3.2.0", "paths": {"/": {"post": {"requestBody": {"content": \#(media)}}}}}"#
    let contract = try Contract(name: "api", document: Document.parse(json: text, path: "api.json"))
    let body = try Sampler(contract: contract, operation: contract.operations[0], part: .request).body()
    #expect(
        String(decoding: body.bytes, as: UTF8.self)
            == "--stubwright-boundary\r\nContent-Type: text/plain\r\n\r\n7\r\n--stubwright-boundary--\r\n")
}

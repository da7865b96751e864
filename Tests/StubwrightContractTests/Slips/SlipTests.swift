import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema
import StubwrightYAML
import Testing

private let components = """
    components:
      schemas:
        Id: {type: integer}
        Item: {type: object, required: [id], properties: {id: {type: integer}}}
      securitySchemes: {token: {type: http, scheme: bearer}}
    """

private func contract(response: String, files: [String: String] = [:]) throws -> Contract {
    let text = "openapi: 3.0.3\ninfo: {title: A}\npaths: {/a: {get: {responses: {'200': \(response)}}}}\n\(components)"
    let loader = ReferenceLoader { path in
        Result { () throws(Finding) -> Document in
            try Document.parse(yaml: Source(path: path, text: files[path] ?? "["))
        }
    }
    return try Contract(
        name: "api", document: Document.parse(yaml: Source(path: "api.yaml", text: text)), loader: loader)
}

private func contract(schema: String, files: [String: String] = [:]) throws -> Contract {
    try contract(response: "{content: {application/json: {schema: \(schema)}}}", files: files)
}

extension Contract {
    fileprivate func rules(for json: String) -> [Rule] {
        ContractChecker(contract: self)
            .findings(
                for: Body(source: Source(path: "body", text: json)), as: .response(.exact(200)), of: operations[0]
            )
            .map(\.rule)
    }

    fileprivate var told: [String] {
        slips(bearingOn: [.body(.response(.exact(200)), of: operations[0])]).map(\.message)
    }
    fileprivate var audited: [String] { ContractChecker(contract: self).audit().map(\.message) }
}

@Test(
    arguments: [
        ("{tpye: integer}", "1", #""a""#, 1), ("{type:integer}", "1", #""a""#, 1), ("{maximum:5}", "5", "6", 1),
        ("{max_length: 1}", #""a""#, #""ab""#, 1), ("{requried: [id]}", #"{"id": 1}"#, "{}", 1),
        ("{ref: '#/components/schemas/Id'}", "1", #""a""#, 1), ("'#/components/schemas/Id'", "1", #""a""#, 1),
        ("{propertes: {a: {propertes: {b: {tpye: string}}}}}", #"{"a": {"b": ""}}"#, #"{"a": {"b": 1}}"#, 3),
        ("{format: dateTime}", #""2025-01-01T00:00:00Z""#, #""a""#, 1),
        ("{items: [{type: integer}]}", "[1, 2]", #"[1, "a"]"#, 1),
        ("{format: emal}", #""a@b.example""#, #""a""#, 1), ("[{type: integer}]", "1", #""a""#, 1),
        ("{properties: [{a: {type: string}}, {b: {type: string}}]}", "{}", #"{"b": 1}"#, 1),
        ("{required: [a], properties: {a: []}}", #"{"a": 1}"#, "{}", 0),
        ("{additionalProperties: no}", "{}", #"{"a": 1}"#, 0),
        ("{properties: {a: {required: 'yes'}}}", #"{"a": 1}"#, "{}", 0),
        ("{type: string, nullable: yes}", "null", "1", 0),
        ("{enum: {$ref: '#/components/schemas/Item/required'}}", #""id""#, #""a""#, 0),
        ("{format: int32}", "1", #""1""#, 0), ("{format: int32, pattern: '^[0-9]+$'}", #""1""#, "true", 0),
        ("{allOf: [{type: string}, {format: int64}]}", #""1""#, "1", 0),
        ("{format: duration}", #""-P1WT1H0.5S""#, #""PT0.5H1S""#, 0), ("{format: uri}", #""a:b""#, #""""#, 0),
    ] as [(String, String, String, Int)])
func aSchemaIsReadAsMeant(schema: String, valid: String, invalid: String, warnings: Int) throws {
    let contract = try contract(schema: schema)
    #expect(contract.rules(for: valid) == [])
    #expect(contract.rules(for: invalid).count == 1)
    #expect(contract.told.count == warnings && Set(contract.told) == Set(contract.audited))
}

@Test(
    arguments: [
        ("{content: {application/json: {type: object, required: [id]}}}", 0), ("{schema: {required: [id]}}", 0),
        ("{content: {application/json: {$ref: '#/components/schemas/Item'}}}", 0),
        ("{$ref: '#/components/schemas/Item'}", 0),
        ("{content: {application/json: {schema: {type: object}, required: [id]}}}", 1),
        ("{content: {application/json: {schema: , required: [id]}}}", 0),
        ("{content: {application/json: , schema: {required: [id]}}}", 0),
        ("{application/json: {schema: {required: [id]}}}", 1),
        ("{contnet: {application/json: {shema: {required: [id]}}}}", 2),
    ] as [(String, Int)])
func aSchemaIsFoundALevelTooFarOut(response: String, warnings: Int) throws {
    let contract = try contract(response: response)
    #expect(contract.rules(for: #"{"id": 1}"#) == [] && contract.rules(for: "{}") == [.required])
    #expect(contract.told.count == warnings)
}

@Test(arguments: [
    "parameters: [{name: q, in: Query, required: yes}]", "parameters: {name: q, in: query, required: true}",
    "paramters: [{name: q, in: qurey, requried: true}]", "parameters: [{name: n, in: query, type: integer}]",
    "security: [token]", "security: {token: []}", "secuirty: [{Token: []}]", "security: token",
    "parameters: [{name: n, in: query, type: array, items: {type: integer}, collectionFormat: csv}]",
])
func aRuleForRequestsIsReadAsMeant(operation: String) throws {
    let api = try ExchangeAPI("openapi: 3.0.3\npaths: {/a: {get: {\(operation)}}}\n\(components)")
    #expect(api.check(.get("https://a.example/a?n=x")).findings.hasErrors)
    #expect(!api.check(.get("https://a.example/a?n=1&q=a", ["Authorization": "Bearer t"])).findings.hasErrors)
}

@Test(arguments: [
    ("{note: {type: string}}", #""note" is not a keyword, and has no effect; does it belong under "properties"?"#),
    ("{cost: 5}", #""cost" is not a keyword, and has no effect; did you mean "const"?"#),
    ("{type: array, maxLength: 3}", #""maxLength" has no effect on an array; does it belong under "items"?"#),
    ("{then: {}}", #""then" has no effect without "if""#),
    ("{maximum: }", #""maximum" has no value, so it has no effect"#),
    (
        "{$ref: '#/components/schemas/Id', format: int32}",
        #""format" has no effect beside a $ref in this version; put the $ref under allOf"#
    ),
    (
        "{properties: {additionalProperties: false}}",
        #""additionalProperties" is read as the name of a property; is it indented rightly?"#
    ),
    (
        "{required: [email], properties: {emial: {}}}",
        #""email" is required, but the property that is declared is "emial""#
    ),
    ("{allOf: [{}, null]}", #"an item of "allOf" has no value; in YAML, # starts a comment"#),
    ("{password:hunter2}", #""password:…" is not a keyword, and has no effect"#),
    (
        "{inclusiveMinimum: 0}",
        #""inclusiveMinimum" is not a keyword, and has no effect; did you mean "exclusiveMinimum"?"#
    ),
    ("{id: integer}", #""id" is not a keyword, and has no effect; does it belong under "properties"?"#),
    ("{x-mesage: Hello}", #""x-mesage" has no effect; did you mean "x-message"?"#),
    ("{items: [{}, {}]}", #"a list under "items" describes only the first items; for a choice of schemas, use oneOf"#),
])
func aSlipWithNoPlainMeaningIsNamed(schema: String, message: String) throws {
    let contract = try contract(schema: schema)
    #expect(contract.told == [message] && contract.audited == [message])
}

@Test(arguments: [
    "{type: string, format: bytes, uniqueItems: false, minItems: 0, x-maximum: 5}", "{items: [{}], maxItems: 1}",
    "{properties: {type: true, additionalProperties: {type: object, additionalProperties: {}}}}",
    "{allOf: [{properties: {name: {}}}, {required: [name], properties: {names: {}}}]}",
    "{items: [{}], not: {$ref: '#/paths/~1a/get/responses/200/content/application~1json/schema/items/0'}}",
    "{$ref: '#/components/schemas/Id', type: integer, description: An id}",
    "{properties: {type: {type: string}, items: {type: array, items: {}}, not: {type: boolean}, $ref: {}}}",
    "{parts: {A: {}}, allOf: [{$ref: '#/paths/~1a/get/responses/200/content/application~1json/schema/parts/A'}]}",
])
func aHarmlessHabitGetsNoWarning(schema: String) throws {
    #expect(try contract(schema: schema).audited == [])
}

@Test(arguments: [
    "#/info", "#/components/schemas", "#/components/schemas/Item/properties", "#/paths/~1a/get/responses/200",
    "all.yaml", "response.yaml", "all.yaml#/Empty", "payload.yaml",
])
func aReferenceToNoSchemaIsAnError(reference: String) throws {
    let files = [
        "all.yaml": "Item: {type: object}\nEmpty:", "payload.yaml": "{id: 1, title: Tea}",
        "response.yaml": "{description: OK, content: {a/b: {}}}",
    ]
    let contract = try contract(schema: "{$ref: '\(reference)'}", files: files)
    #expect(contract.rules(for: "1") == [.unresolvedReference])
    #expect(contract.audited.count == 1)
}

@Test func aSlipInAnotherFileIsMendedWhereItStands() throws {
    let contract = try contract(
        schema: "{$ref: a.yaml}", files: ["a.yaml": "items: {$ref: b.yaml}", "b.yaml": "\ntpye: string"])
    #expect(contract.rules(for: "[1]") == [.type])
    #expect(ContractChecker(contract: contract).audit().map(\.place) == ["b.yaml:2:1"])
}

@Test func aKeywordBesideASchemaInAnotherFileIsNamed() throws {
    let contract = try contract(
        schema: "{$ref: 'a.yaml#/A'}", files: ["a.yaml": "A: {type: object}\nrequired: [id]\nB: {}"])
    #expect(contract.told == [#""required" has no effect here; does it belong in "A"?"#])
}

@Test(arguments: ["deprecated: true", "title: Done", "example: {}"])
func strayProseGivesAResponseNoBody(prose: String) throws {
    let contract = try contract(response: "{description: Done, \(prose)}")
    #expect(contract.rules(for: "") == [] && contract.rules(for: "{}") == [.unexpectedBody])
    #expect(contract.audited.count == 1)
}

@Test func aTupleOfAnOlderDraftStaysOne() throws {
    let file = "{$schema: 'http://json-schema.org/draft-07/schema#', items: [{type: string}]}"
    let text =
        "openapi: 3.1.0\ninfo: {}\npaths: {/a: {get: {responses: {200: {content: {application/json: {schema: \(file)}}}}}}}"
    #expect(try Contract(yaml: text).rules(for: #"["a", 1]"#) == [])
    #expect(try contract(schema: "{$ref: a.json}", files: ["a.json": file]).rules(for: #"["a", 1]"#) == [])
}

@Test(arguments: [
    "parameters: [{name: a, in: query}, {name: a, in: query}]", "responses: {2XX: {}, 2xx: {}}", "security: [null]",
    "requestBody: {content: {a/b: {example: {schema: {type: string}}}}}",
    "requestBody: {content: {a/b: {required: true}}}",
    "parameters: [{name: a, in: query, enum: [a], schema: {type: array}}]", "<<: *shared",
    "parameters: [{name: authorization, in: header, required: true}]",
])
func aSlipInAnOperationBearsOnItsExchanges(operation: String) throws {
    let contract = try Contract(
        yaml: "openapi: 3.1.0\npaths: {/z: {get: &shared {odd: 1}}, /a: {post: {\(operation)}}}")
    #expect(contract.slips(bearingOn: [.exchange(contract.operations[1])]).count == 1)
}

@Test func aMisspelledKeyStaysForTheReferencesIntoIt() throws {
    let inner = "#/paths/~1a/get/responses/200/content/application~1json/schema/propertes/a"
    let contract = try contract(schema: "{propertes: {a: {type: string}, b: {$ref: '\(inner)'}}}")
    #expect(contract.rules(for: #"{"a": 1, "b": 2}"#) == [.type, .type])
}

@Test func aHabitIsOneWarning() throws {
    let properties = (1...50).map { "p\($0): {optional: true}" }.joined(separator: ", ")
    #expect(
        try contract(schema: "{properties: {\(properties)}}").audited
            == [#""optional" is not a keyword, and has no effect (and likewise in 49 more places)"#])
}

@Test func aVerdictTellsOnlyOfTheSlipsThatItRestsOn() throws {
    let contract = try Contract(
        yaml: """
            openapi: 3.1.0
            paths:
              /a: {get: {responses: {'200': {descripton: OK, content: {a/b: {schema: {nullable: true, odd: 1}}}}}}}
              /b: {get: {responses: {'200': {content: {a/b: {schema: {other: 1}}}}}}}
            """)
    #expect(contract.told == [#""odd" is not a keyword, and has no effect"#])
    #expect(contract.audited.count == 4)
}

@Test(arguments: [
    "{required: [id], properties: {id: {anyOf: [{readOnly: true}, {type: string, readOnly: true}, {type: 'null'}, {enum: [null]}]}}}",
    "{required: [id], oneOf: [{properties: {id: {readOnly: true}}}, {required: [b], properties: {id: {readOnly: true}}}]}",
])
func aPropertyThatEveryBranchMakesReadOnlyIsNotRequiredInARequest(schema: String) throws {
    func rules(_ schema: String) throws -> [Rule] {
        try ExchangeAPI(
            "openapi: 3.1.0\npaths: {/a: {post: {requestBody: {content: {application/json: {schema: \(schema)}}}}}}"
        )
        .rules(.post("https://a.example/a", "application/json", "{}"))
    }
    #expect(try rules(schema) == [])
    #expect(
        try rules(
            schema.replacing(each: "[{readOnly: true}", with: "[{}").replacing(
                each: "[{properties: {id: {readOnly: true}}}", with: "[{}")) == [.required])
}

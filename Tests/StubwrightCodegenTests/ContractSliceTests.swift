import StubwrightContract
import StubwrightDocument
import StubwrightSchema
import StubwrightYAML
import Testing

@testable import StubwrightCodegen

/// The embedded copy of a contract whose one operation answers with `schema`.
private func slice(schema: String, rest: String = "") throws -> Node {
    let text = """
        openapi: 3.1.0
        info: {title: T}
        paths: {/a: {get: {responses: {"200": {description: D, content: {application/json: {schema: \(schema)}}}}}}}
        \(rest)
        """
    let contract = try Contract(name: "a", document: Document.parse(yaml: Source(path: "a.yaml", text: text)))
    let (json, lines) = try #require(ContractSlice(contract, operations: contract.operations).files.first).render()
    let copy = try Document.parse(json: json)
    #expect(lines.places(path: "a.yaml").count == copy.size)
    return copy.root
}

@Suite struct ContractSliceTests {
    @Test(arguments: [
        ("{tpye: string, odd: 1}", #"{"type":"string"}"#),
        ("{$ref: '#/info'}", ##"{"$ref":"#/wrong-kind-of-object/info"}"##),
    ])
    func aSchemaIsEmbeddedAsItIsRead(schema: String, expected: String) throws {
        let pointer = "/paths/~1a/get/responses/200/content/application~1json/schema"
        #expect(try slice(schema: schema).node(at: pointer)?.json() == expected)
    }
    @Test(arguments: [
        ("{title: T, description: D, $comment: C, x-note: N, type: string}", #"{"type":"string"}"#),
        (
            "{properties: {description: {description: D}, title: true, x-id: {}, $ref: {}}}",
            #"{"properties":{"description":{},"title":true,"x-id":{},"$ref":{}}}"#
        ),
        ("{properties: {properties: {description: D}}}", #"{"properties":{"properties":{}}}"#),
        ("{const: {description: D}}", #"{"const":{"description":"D"}}"#),
        ("{enum: [{title: T}], default: {title: T}}", #"{"enum":[{"title":"T"}],"default":{"title":"T"}}"#),
        ("{example: {tags: 1}, examples: [{tags: 1}]}", #"{"example":{"tags":1},"examples":[{"tags":1}]}"#),
        ("{dependentRequired: {title: [summary]}}", #"{"dependentRequired":{"title":["summary"]}}"#),
        ("{oneOf: [{title: Branch, description: D}]}", #"{"oneOf":[{"title":"Branch"}]}"#),
        (
            "{x-message: M, x-nullable: true, x-encrypted: {algorithm: opaque, plaintext: {title: T}}}",
            #"{"x-message":"M","x-nullable":true,"x-encrypted":{"algorithm":"opaque","plaintext":{}}}"#
        ),
        ("{maximum: 1.10, $ref: '#/nowhere'}", ##"{"maximum":1.10,"$ref":"#/nowhere"}"##),
    ])
    func onlyProseIsDropped(schema: String, expected: String) throws {
        let pointer = "/paths/~1a/get/responses/200/content/application~1json/schema"
        #expect(try slice(schema: schema).node(at: pointer)?.json() == expected)
    }

    @Test(arguments: [
        (
            "{$ref: '#/components/schemas/A/allOf/1'}", "A: {allOf: [{}, {type: string}]}",
            #"{"A":{"allOf":[null,{"type":"string"}]}}"#
        ),
        ("{$ref: '#here'}", "A: {$anchor: here}", #"{"A":{"$anchor":"here"}}"#),
        (
            "{$ref: 'urn:a#/properties/b'}", "A: {$id: 'urn:a', properties: {b: {}}, $defs: {c: {$dynamicAnchor: c}}}",
            #"{"A":{"$id":"urn:a","properties":{"b":{}},"$defs":{"c":{"$dynamicAnchor":"c"}}}}"#
        ),
        ("{discriminator: {mapping: {a: A, b: '#/components/schemas/B'}}}", "A: {}, B: {}", #"{"A":{},"B":{}}"#),
        (
            "{$ref: '#/components/schemas/A'}", "A: {discriminator: {}}, B: {allOf: [$ref: '#/components/schemas/A']}",
            ##"{"A":{"discriminator":{}},"B":{"allOf":[{"$ref":"#/components/schemas/A"}]}}"##
        ),
        ("{example: {$ref: '#/components/schemas/A'}}", "A: {title: Data}", #"{"A":{"title":"Data"}}"#),
    ])
    func whatIsReachedStaysAtItsPointer(schema: String, components: String, expected: String) throws {
        let copy = try slice(schema: schema, rest: "components: {schemas: {\(components), Unused: {}}}")
        #expect(copy.node(at: "/components/schemas")?.json() == expected)
    }

    @Test(arguments: [
        (#"{"kind": "dog"}"#, "Dog"), (#"{"kind": "Cat"}"#, "Cat"), (#"{"kind": "Fish"}"#, "Other"), ("{}", "Other"),
    ])
    func aTagNamesTheSameSubtypeInTheCopy(json: String, subtype: String) throws {
        let child = "{allOf: [$ref: '#/components/schemas/Pet'], required: [missing]}"
        let copy = try slice(
            schema: "{$ref: '#/components/schemas/Pet'}",
            rest: """
                components:
                  schemas:
                    Pet: {discriminator: {propertyName: kind, mapping: {dog: Dog}, defaultMapping: Other}}
                    Cat: \(child)
                    Dog: \(child)
                    Other: \(child)
                """)
        let findings = Validator(registry: Registry(copy.document, dialect: .openAPI31)).validate(
            try Document.parse(json: json).root, against: try #require(copy.node(at: "/components/schemas/Pet")))
        #expect(findings.map(\.message) == ["the body fits Pet, but not \(subtype), which its discriminator names"])
    }

    @Test func aResponseInSwaggersFormKeepsItsSchema() throws {
        let path = "{/a: {get: {responses: {'200': {description: D, schema: {type: string}}}}}}"
        let original = try Contract(
            name: "a", document: Document.parse(yaml: Source(path: "a", text: "{openapi: 3.0.0, paths: \(path)}")))
        let json = try #require(ContractSlice(original, operations: original.operations).files.first).render().json
        let copy = try Contract(name: "a", document: Document.parse(json: json))
        #expect(try copy.body(.response(.exact(200)), of: copy.operations[0])?.contents.first?.schema?.count == 1)
    }
}

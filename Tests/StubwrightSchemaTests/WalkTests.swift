import StubwrightDocument
import StubwrightSchema
import StubwrightYAML
import Testing

/// The titles of the schemas that `walk` reaches from a schema written in YAML.
private func titles(_ schema: String, walk: (Validator, Schema) -> [Schema]) throws -> [String] {
    let document = try Document.parse(yaml: Source(path: "schema.yaml", text: schema))
    let validator = Validator(registry: Registry(document, dialect: .openAPI31))
    return withExtendedLifetime(validator) {
        walk(validator, validator.schema(at: document.root)).compactMap { $0.node["title"]?.string }
    }
}

@Test func conjunctsComeOnceAndAsWritten() throws {
    let schema = "{title: a, allOf: [{title: b, allOf: [{title: c, $ref: '#'}]}, {title: d}], anyOf: [title: e]}"
    #expect(try titles(schema) { $1.conjuncts } == ["a", "b", "c", "d"])
}

@Test(arguments: [
    (
        "{properties: {k: {title: a}}, patternProperties: {^k: {title: b}}, additionalProperties: {title: c}}",
        ["a", "b"]
    ),
    ("{additionalProperties: {title: a}, allOf: [properties: {k: {title: b}}]}", ["a", "b"]),
    ("{unevaluatedProperties: {title: a}, allOf: [properties: {k: {title: b}}]}", ["b"]),
    ("{unevaluatedProperties: {title: a}, allOf: [properties: {other: {title: b}}]}", ["a"]),
    ("{unevaluatedProperties: {title: a}, required: [k]}", ["a"]),
])
func aPropertyHasTheSameSchemasInAnOutline(schema: String, expected: [String]) throws {
    #expect(try titles(schema) { $1.conjuncts.schemas(ofProperty: "k") } == expected)
    #expect(try titles(schema) { $0.outline(of: [$1]).property("k").schemas } == expected)
}

@Test(arguments: [
    ("{prefixItems: [title: a, title: b], items: {title: c}}", ["b"]),
    ("{prefixItems: [title: a], items: {title: b}}", ["b"]),
    ("{unevaluatedItems: {title: a}, allOf: [items: {title: b}]}", ["b"]),
    ("{unevaluatedItems: {title: a}, allOf: [prefixItems: [title: b]]}", ["a"]),
])
func anItemHasTheSameSchemasInAnOutline(schema: String, expected: [String]) throws {
    #expect(try titles(schema) { $1.conjuncts.schemas(ofItem: 1) } == expected)
    #expect(try titles(schema) { $0.outline(of: [$1]).item(at: 1).schemas } == expected)
}

@Test func oneBranchTakesNoPropertyFromAnother() throws {
    let schema = "oneOf: [properties: {k: {title: a}}, unevaluatedProperties: {title: b}]"
    #expect(try titles(schema) { $0.outline(of: [$1]).property("k").schemas } == ["a", "b"])
}

import StubwrightDocument
import StubwrightSchema
import Testing

private let files = [
    "shared/a.yaml": "items: {$ref: 'deep/b%20c.yaml#/n'}", "shared/deep/b c.yaml": "n: {type: integer}",
    "vendor/list.json": "{items: {$dynamicRef: '#item'}, $defs: {any: {$dynamicAnchor: item}}}",
    "api/broken.yaml": "a: [",
]

@Test(arguments: [
    "$ref: ../shared/a.yaml",
    "{$id: 'https://elsewhere.example/x/y', $ref: ../shared/a.yaml}",
    "{items: {$ref: '#n'}, $defs: {a: {$anchor: n, type: integer}}}",
    "{items: {$ref: 'urn:n'}, $defs: {a: {$id: 'urn:n', type: integer}}}",
    "{$ref: 'https://schemas.example/list.json', $defs: {mine: {$dynamicAnchor: item, type: integer}}}",
])
func referencesAreFollowed(schema: String) throws {
    #expect(try findings(#"[1, "x"]"#, schema, files: files).digest == ["type at /1"])
}

@Test(arguments: [
    ("{$ref: '#/$defs/Coyn', $defs: {Coin: {}}}", #"did you mean "Coin"?"#),
    ("$ref: 'https://api.example/a.json'", "never fetched"),
    ("$ref: missing.yaml", "api/missing.yaml"),
    ("$ref: broken.yaml", "api/broken.yaml"),
    ("$ref: #/a", "put it in quotes"),
    ("anyOf: [$ref: '#', $ref: '#']", "refers back to itself"),
    ("{$ref: '#/$defs/a', $defs: {a: {}, a: false}}", "defined twice"),
    ("{minLength: 1, minLength: 2}", "appears twice"),
    ("not: {pattern: '('}", "cannot be used"),
    ("type: int", #"did you mean "integer"?"#),
    ("minimum: low", "must be a number"),
])
func anUnusableSchemaIsNeverAPass(schema: String, cause: String) throws {
    let all = try findings(#""text""#, schema, files: files)
    #expect(all.map(\.isFatal) == [true])
    #expect(all.first?.message.contains(substring: cause) == true)
    #expect(all.first?.location?.path == "api/schema.yaml")
}

@Test func aReferenceCanStandForAWholeMapOfProperties() throws {
    let files = ["shared/maps.yaml": "map: {a: {$ref: '#/count'}}\ncount: {type: integer}"]
    let schema = "{required: [b], properties: {$ref: '../shared/maps.yaml#/map'}}"
    #expect(try findings(#"{"a": "x"}"#, schema, files: files).digest == ["required at ", "type at /a"])
}

@Test func aBrokenPartThatIsNotReachedDoesNoHarm() throws {
    #expect(try findings(#"{"a": 1}"#, "properties: {a: {}, b: {$ref: '#/nowhere'}}").isEmpty)
}

@Test func theDeepestPayloadIsCheckedOnAnyThread() throws {
    let json = String(repeating: "[", count: 512) + "1" + String(repeating: "]", count: 512)
    let all = try findings(json, "allOf: [anyOf: [{type: array, items: {$ref: '#'}}, type: string]]")
    #expect(all.digest == ["type at " + String(repeating: "/0", count: 512)])
}

@Test func aRecursiveUnionWithTagsTakesLinearTime() throws {
    let schema = "oneOf: [properties: {of: {$ref: '#'}, op: {const: a}}, properties: {of: {$ref: '#'}, op: {const: b}}]"
    let nested = { (leaf: String) in
        String(repeating: #"{"of":"#, count: 60) + leaf + String(repeating: #","op":"b"}"#, count: 60)
    }
    #expect(try findings(nested(#"{"op":"a"}"#), schema).isEmpty)
    #expect(try findings(nested(#"{"op":"c"}"#), schema).map(\.rule) == [.enum])
}

@Test func schemasThatMultiplyTheirFaultsAreRefused() throws {
    let levels = (0..<60).map { "  d\($0): {allOf: [$ref: '#/$defs/d\($0 + 1)', $ref: '#/$defs/d\($0 + 1)']}" }
    let schema = "$ref: '#/$defs/d0'\n$defs:\n\(levels.joined(separator: "\n"))\n  d60: {type: string}"
    #expect(try findings("1", schema).map(\.rule) == [.limit])
}

@Test func aLongListOfNumbersIsNoRunaway() throws {
    let numbers = "[" + (0..<5000).map(String.init).joined(separator: ",") + "]"
    #expect(try findings(numbers, "items: {enum: \(numbers)}").isEmpty)
    #expect(try findings(#"["1", 2, 1.0]"#, "items: {enum: [1, '2']}").digest == ["enum at /0", "enum at /1"])
}

@Test func unionsThatDoubleAtEachLevelAreRefused() throws {
    let levels = (0..<60).map { "  d\($0): {anyOf: [$ref: '#/$defs/d\($0 + 1)', $ref: '#/$defs/d\($0 + 1)']}" }
    let schema = "$ref: '#/$defs/d0'\n$defs:\n\(levels.joined(separator: "\n"))\n  d60: {type: string}"
    #expect(try findings("1", schema).map(\.rule) == [.limit])
}

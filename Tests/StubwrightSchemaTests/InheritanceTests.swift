import StubwrightDocument
import StubwrightSchema
import Testing

private func pets(_ root: String, discriminator: String = "{propertyName: pet, mapping: {hound: '#/$defs/Dog'}}")
    -> String
{
    """
    \(root)
    $defs:
      Pet: {required: [pet], properties: {pet: {type: string}, name: {type: string}}, discriminator: \(discriminator)}
      Cat: {allOf: [$ref: '#/$defs/Pet', properties: {lives: {maximum: 9}, chip: {format: password}}]}
      Dog: {allOf: [$ref: '#/$defs/Pet', properties: {bark: {type: string}}]}
      Stone: {required: [weight]}
    """
}

private let base = "$ref: '#/$defs/Pet'"
private let union = "oneOf: [$ref: '#/$defs/Cat', $ref: '#/$defs/Dog']"

@Test(arguments: [
    (base, #"{"pet": "Cat", "lives": 9}"#, []), (base, #"{"pet": "Pet"}"#, []), (base, #"{"pet": "Stone"}"#, []),
    (base, #"{"pet": "Cat", "lives": 10}"#, ["discriminator-mismatch at ?"]),
    (base, #"{"pet": "hound", "bark": 1}"#, ["discriminator-mismatch at ?"]),
    (base, #"{"pet": "Cat", "name": 1}"#, ["type at /name"]),
    (base, #"{"pet": "Cat", "lievs": 9}"#, ["misspelled-property at ?"]),
    (union, #"{"pet": "Cat", "lives": 9}"#, ["overlapping-branches at ?"]),
    (union, #"{"pet": "Cat", "lives": 10}"#, ["discriminator-mismatch at ?"]),
    (union, #"{"pet": "hound", "lives": 10, "bark": 1}"#, ["type at /bark"]),
    (union, #"{"pet": "Fish"}"#, ["one-of at "]),
])
func aDiscriminatorOnABaseTypeNamesItsSubtypes(root: String, json: String, expected: [String]) throws {
    #expect(try findings(json, pets(root), dialect: .openAPI30).digest == expected)
}

@Test func aMismatchSaysWhatIsWrong() throws {
    let json = #"{"pet": "Cat", "lives": 10, "chip": "hunter2"}"#
    let finding = try #require(try findings(json, pets(base, discriminator: "pet"), dialect: .swagger2).first)
    #expect(finding.message == "the body fits Pet, but not Cat, which its discriminator names")
    #expect(finding.notes.last?.message == #""lives" must be at most 9, but is 10"#)

}

private let withDefault = "{propertyName: pet, mapping: {hound: Dog, rock: Stone}, defaultMapping: Other}"

/// `Other` is the default, and alone needs a `note`.
private func petsWithDefault(_ root: String, onBase: Bool) -> String {
    """
    \(root)
    \(onBase ? "" : "discriminator: " + withDefault)
    $defs:
      Pet: {type: object\(onBase ? ", discriminator: " + withDefault : "")}
      Cat: {allOf: [$ref: '#/$defs/Pet', properties: {lives: {maximum: 9}}]}
      Dog: {allOf: [$ref: '#/$defs/Pet', {required: [bark]}]}
      Other: {allOf: [$ref: '#/$defs/Pet', {required: [note], properties: {note: {type: string}}}]}
      Stone: {}
    """
}

@Test(
    arguments: [
        (#"{"note": "n"}"#, []), (#"{"pet": "Fish", "note": "n"}"#, []),
        (#"{}"#, ["discriminator-mismatch at ?"]), (#"{"pet": "Fish"}"#, ["discriminator-mismatch at ?"]),
        (#"{"pet": "Stone"}"#, ["discriminator-mismatch at ?"]), (#"{"pet": {}}"#, ["discriminator-mismatch at ?"]),
        (#"{"pet": "Cat"}"#, []), (#"{"pet": "hound", "bark": 1}"#, []), (#"{"pet": "Pet"}"#, []),
        (#"{"pet": "rock"}"#, []),
    ] as [(String, [String])])
func aBaseTypeHasADefaultSubtype(json: String, expected: [String]) throws {
    #expect(try findings(json, petsWithDefault(base, onBase: true)).digest == expected)
}

@Test(
    arguments: [
        (#"{"note": "n"}"#, ["overlapping-branches at ?"]),
        (#"{"pet": "Fish", "note": "n"}"#, ["overlapping-branches at ?"]),
        (#"{"note": "n", "lives": 10}"#, []), (#"{"note": 1, "lives": 10}"#, ["type at /note"]),
        (#"{"pet": "Cat", "note": 1, "lives": 10}"#, ["maximum at /lives"]),
        (#"{"pet": "rock", "note": "n"}"#, ["one-of at "]), ("1", ["type at "]),
    ] as [(String, [String])], [false, true])
func aUnionHasADefaultBranch(example: (json: String, expected: [String]), onBase: Bool) throws {
    let root = "oneOf: [$ref: '#/$defs/Cat', $ref: '#/$defs/Dog', $ref: '#/$defs/Other']"
    #expect(try findings(example.json, petsWithDefault(root, onBase: onBase)).digest == example.expected)
}

@Test func aValueThatFitsOnlyAnotherBranchThanTheDefaultIsAMismatch() throws {
    let schema = petsWithDefault("anyOf: [$ref: '#/$defs/Cat', $ref: '#/$defs/Other']", onBase: false)
    #expect(try findings(#"{"pet": "Fish"}"#, schema).digest == ["discriminator-mismatch at ?"])
}

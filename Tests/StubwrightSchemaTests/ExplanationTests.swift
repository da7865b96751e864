import StubwrightDocument
import StubwrightSchema
import Testing

private let payments = """
    oneOf: [$ref: '#/$defs/Card', $ref: '#/$defs/Transfer', type: string]
    $defs:
      Card: {type: object, required: [kind, last4], properties: {kind: {const: card}, last4: {type: string}}}
      Transfer: {type: object, required: [kind, iban], properties: {kind: {const: transfer}, iban: {type: string}}}
    """

@Test(arguments: [
    (#"{"kind": "transfer", "last4": "1"}"#, #"the body has no "iban""#),
    (#"{"iban": "x"}"#, #"the body has no "kind""#),
    (#"{"kind": "cash"}"#, #""kind" must be "card" or "transfer", but is "cash""#),
    ("7", "the body must be an object or a string, but is 7"),
])
func aUnionShowsOnlyItsClosestBranch(json: String, message: String) throws {
    #expect(try findings(json, payments).map(\.message) == [message])
}

private let pets = """
    oneOf: [$ref: '#/$defs/Cat', $ref: '#/$defs/Dog']
    discriminator: {propertyName: pet, mapping: {hound: '#/$defs/Dog'}}
    $defs:
      Cat: {properties: {lives: {maximum: 9}}}
      Dog: {properties: {bark: {type: string}}}
    """

@Test(arguments: [
    (#"{"pet": "hound", "lives": 10, "bark": 1}"#, ["type at /bark"]),
    (#"{"pet": "Cat", "lives": 10, "bark": 1}"#, ["maximum at /lives"]),
    (#"{"pet": "Cat"}"#, ["overlapping-branches at ?"]),
    (#"{"pet": "Fish"}"#, ["one-of at "]),
    (#"{"pet": "Cat", "lives": 10}"#, ["discriminator-mismatch at ?"]),
])
func aDiscriminatorPicksTheBranch(json: String, expected: [String]) throws {
    #expect(try findings(json, pets).digest == expected)
}

@Test(arguments: [
    (#"{"pet": "Cat", "lives": 9}"#, []), (#"{"pet": "Cat", "lives": 10}"#, ["maximum at /lives"]),
    (#"{"lives": 9}"#, ["required at "]),
])
func aParentMayListTheChildrenThatIncludeIt(json: String, expected: [String]) throws {
    let schema = """
        required: [pet]
        discriminator: {propertyName: pet}
        oneOf: [$ref: '#/$defs/Cat', $ref: '#/$defs/Dog']
        $defs:
          Cat: {allOf: [$ref: '#', {required: [lives], properties: {lives: {maximum: 9}}}]}
          Dog: {allOf: [$ref: '#', required: [bark]]}
        """
    #expect(try findings(json, schema).digest == expected)
}

private let user = """
    allOf:
      - properties: {email: {}, address1: {}, name: {}}
      - anyOf: [properties: {nickname: {}}, {required: [team], properties: {emails: {}}}]
    """

@Test(arguments: [
    (#"{"emial": 1}"#, true), (#"{"nick_name": 1}"#, true), (#"{"emial": 1, "email": 1}"#, false),
    (#"{"emails": 1}"#, false), (#"{"address2": 1}"#, false), (#"{"game": 1}"#, false),
])
func aNearMissOfAnAbsentKeyIsAWarning(json: String, warns: Bool) throws {
    #expect(try findings(json, user).digest == (warns ? ["misspelled-property at ?"] : []))
}

@Test func undeclaredKeysAreFlaggedOnRequest() throws {
    let json = #"{"name": {"free": 1}, "nickname": 1, "weight": 1}"#
    #expect(try findings(json, user).isEmpty)
    #expect(
        try findings(json, user, rules: [.undeclaredProperty: .error]).map(\.message) == [
            #"the body has "weight", which is not declared"#
        ])
}

@Test func aCauseIsReportedOnceAndLocatedOnBothSides() throws {
    let schema = """
        allOf: [$ref: '#/$defs/Coin', required: [CoinName]]
        $defs:
          Coin:
            required: [CoinName]
            properties: {CoinName: {}}
            additionalProperties: false
        """
    let all = try findings("\n{\"coinName\": 1}", schema)
    #expect(all.digest == ["required at "])
    #expect(all.first?.location?.position.line == 2)
    #expect(all.first?.notes.map(\.message) == ["Coin requires it here", #"is "coinName" a misspelling of it?"#])
    #expect(all.first?.notes.map { $0.location?.position.line } == [4, 2])
}

@Test func aMissingPropertyThatMayBeNullSaysSo() throws {
    let notes = try findings("{}", "{required: [next], properties: {next: {type: [string, 'null']}}}").flatMap(\.notes)
    #expect(notes.map(\.message) == ["the contract requires it here; it may be null, but not absent"])
}

@Test(arguments: [
    (Dialect.openAPI31, "items: {enum: [a], nullable: true}", "[null]", "no effect from OpenAPI 3.1 on"),
    (.openAPI31, "items: {$ref: '#/$defs/S', nullable: true}", "[null]", "no effect from OpenAPI 3.1 on"),
    (.openAPI30, "items: {type: string, x-nullable: true}", "[null]", #"so write "nullable""#),
    (.openAPI30, "allOf: [$ref: '#/$defs/S', nullable: true]", "null", #"put it beside "allOf""#),
    (
        .openAPI30, "required: [a]\nproperties: {a: {$ref: '#/$defs/S', readOnly: true}}", "{}",
        "no effect beside a $ref"
    ),
    (.openAPI30, "type: string\nenum: [1, 2]", #""2""#, "put it in quotes"),
    (.openAPI30, "properties: {required: [a]}", #"{"required": 1}"#, #"belong beside "properties""#),
])
func aSlipThatExplainsTheFaultIsNamed(dialect: Dialect, schema: String, json: String, hint: String) throws {
    let all = try findings(json, schema + "\n$defs: {S: {type: string}}", dialect: dialect, direction: .request)
    #expect(all.count == 1)
    #expect((all.map(\.message) + all.flatMap(\.notes).map(\.message)).contains { $0.contains(substring: hint) })
}

@Test(arguments: [
    ("/^[a-z]+$/", "ab", true), ("/^[a-z]+$/", "AB", false), ("/^[a-z]+$/gi", "AB", true), ("/a/", "a", false),
])
func aPatternBetweenSlashesIsReadAsMeant(pattern: String, text: String, passes: Bool) throws {
    #expect(try findings("\"\(text)\"", "pattern: '\(pattern)'").isEmpty == passes)
}

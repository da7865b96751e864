import StubwrightDiff
import StubwrightDocument
import Testing

/// A schema, a wider one, and what the wider one allows besides.
private let widenings: [(String, String, String)] = [
    ("{type: string}", "{type: [string, 'null']}", "A may now be null"),
    ("{type: string}", "{}", "A may now be an object, an array, a number, a boolean or null"),
    ("{type: integer}", "{type: number}", "A may now have a fraction"),
    ("{type: [integer, 'null']}", "{type: [number, 'null']}", "A may now have a fraction"),
    ("{enum: [a, b]}", "{enum: [b, a, c, d]}", #"A may now be "c" or "d""#),
    ("{type: string, enum: [a]}", "{type: string}", "A may now have a value that is not listed"),
    ("{const: true}", "{type: boolean}", "A may now be false"),
    ("{type: integer, maximum: 5}", "{type: integer, maximum: 6}", "A may now be more than 5"),
    ("{type: number, exclusiveMinimum: 0}", "{type: number, minimum: 0}", "A may now be 0 or less"),
    ("{type: number, maximum: 0.1}", "{type: number, maximum: 0.11}", "A may now be more than 0.1"),
    (
        "{type: integer, minimum: 0, format: int32}", "{type: integer, minimum: 0, format: int64}",
        "A may now be more than 2147483647"
    ),
    (
        "{type: integer, minimum: 0, format: int64}", "{type: integer, minimum: 0}",
        "A may now be more than 9223372036854775807"
    ),
    (
        "{type: integer, multipleOf: 6}", "{type: integer, multipleOf: 3}",
        "A may now be a number that is no multiple of 6"
    ),
    ("{type: string, minLength: 1}", "{type: string}", "A may now be empty"),
    ("{type: string, maxLength: 3}", "{type: string, maxLength: 4}", "A may now have more than 3 characters"),
    (
        "{type: string, format: uri, maxLength: 90}", "{type: string, format: uri}",
        "A may now have more than 90 characters"
    ),
    ("{type: string, format: date}", "{type: string}", #"A may now be something other than "date" in format"#),
    (
        "{type: string, pattern: '^AC[0-9]{4}$'}", "{type: string, pattern: '^(AC|US)[0-9]{4}$'}",
        #"A may now be a string that does not match "^AC[0-9]{4}$""#
    ),
    ("{type: array, minItems: 1}", "{type: array}", "A may now be empty"),
    ("{type: array, maxItems: 2}", "{type: array}", "A may now have more than 2 items"),
    ("{type: array, uniqueItems: true}", "{type: array}", "A may now repeat an item"),
    ("{type: array, contains: {const: 1}}", "{type: array}", #"A may now lack the items that "contains" asks for"#),
    (
        "{prefixItems: [{type: string}, {type: integer}]}", "{prefixItems: [{type: string}, {type: number}]}",
        "A.1 may now have a fraction"
    ),
    ("{type: object, maxProperties: 1}", "{type: object}", "A may now have more than 1 key"),
    ("{type: object, additionalProperties: false}", "{type: object}", "A may now have other keys"),
    (
        "{patternProperties: {^x-: {type: integer}}}", "{patternProperties: {^x-: {type: number}}}",
        "A.* may now have a fraction"
    ),
    (
        "{propertyNames: {maxLength: 2}}", "{propertyNames: {maxLength: 3}}",
        "A.(key) may now have more than 2 characters"
    ),
    (
        "{properties: {a: {}, b: {}}, dependentRequired: {a: [b]}}", "{properties: {a: {}, b: {}}}",
        #"A may now have "a" without "b""#
    ),
    (
        "{properties: {a: {}, b: {}}, not: {required: [a, b]}}", "{properties: {a: {}, b: {}}}",
        #"A may now be what "not" rules out"#
    ),
    (
        "{properties: {a: {}, b: {}}, if: {required: [a]}, then: {required: [b]}}", "{properties: {a: {}, b: {}}}",
        #"A may now break the rule under "then""#
    ),
    (
        "{properties: {next: @A, n: {type: integer}}}", "{properties: {next: @A, n: {type: number}}}",
        "A.n may now have a fraction"
    ),
]

@Test(arguments: widenings)
func aWiderSchemaBreaksResponsesAndANarrowerOneRequests(narrow: String, wide: String, message: String) throws {
    #expect(try changes(of: .response, from: narrow, to: wide) == ["breaking-response: " + message])
    let refusal = message.replacing(each: "may now", with: "may no longer")
    #expect(try changes(of: .request, from: wide, to: narrow) == ["breaking-request: " + refusal])
    #expect(try changes(of: .request, from: narrow, to: wide) == [])
    #expect(try changes(of: .response, from: wide, to: narrow) == [])
}

private let sameValues: [(String, String)] = [
    ("{type: integer, exclusiveMinimum: 0}", "{type: integer, minimum: 1}"),
    ("{type: integer, minimum: 1, maximum: 3}", "{enum: [3, 2, 1.0]}"),
    ("{type: integer}", "{type: number, multipleOf: 1}"),
    ("{type: string, pattern: '^[0-9]+$'}", #"{type: string, pattern: '^\d\d*$', minLength: 1}"#),
    ("{type: string, format: uuid}", "{type: string, format: uuid, maxLength: 36}"),
    ("{type: string, enum: [a, b]}", "{oneOf: [{const: b}, {const: a}]}"),
    ("{properties: {a: {type: string}}}", "{type: object, properties: {a: {type: string, description: new}}}"),
    (
        "{properties: {a: {}}, additionalProperties: false}",
        "{allOf: [{properties: {a: {}}}], unevaluatedProperties: false}"
    ),
    ("{properties: {next: @A}}", "{properties: {next: {properties: {next: @A}}}}"),
    (
        "{required: [t], properties: {t: {enum: [a, b]}, n: {type: integer}}}",
        "{oneOf: [{required: [t], properties: {t: {const: a}, n: {type: integer}}}, {required: [t], properties: {t: {const: b}, n: {type: integer}}}]}"
    ),
    (
        "{oneOf: [{properties: {a: {type: string}}}, {properties: {a: {type: integer}}}]}",
        "{oneOf: [{properties: {a: {type: integer}}}, {properties: {a: {type: string}}}]}"
    ),
]

@Test(arguments: sameValues)
func anotherSpellingIsNoChange(one: String, other: String) throws {
    for part in [Part.request, .response] {
        #expect(try changes(of: part, from: one, to: other) == [])
        #expect(try changes(of: part, from: other, to: one) == [])
    }
}

private let both = "{required: [a], properties: {a: {type: string}, b: {type: string}}}"

private let keyChanges: [(Part, String, String, [String])] = [
    (
        .response, both, "{properties: {a: {type: string}, b: {type: string}}}",
        ["breaking-response: A.a is now optional"]
    ),
    (.response, both, "{properties: {b: {type: string}}}", ["breaking-response: A.a is gone, and was required"]),
    (
        .response, both, "{required: [a], properties: {a: {type: string}}}",
        ["removed-property: A.b is no longer declared"]
    ),
    (.response, "{required: [a], properties: {a: {type: string}}}", both, []),
    (
        .response, "{required: [a], properties: {a: {}}}", "{required: [a], properties: {a: {writeOnly: true}}}",
        ["breaking-response: A.a is now optional"]
    ),
    (.request, "{properties: {b: {type: string}}}", both, ["breaking-request: A.a is new, and required"]),
    (.request, "{properties: {b: {}}}", "{required: [a], properties: {a: {readOnly: true}, b: {}}}", []),
    (.request, both, "{required: [a], properties: {a: {type: string}}}", []),
    (
        .request, both, "{properties: {a: {type: string}}, additionalProperties: false}",
        ["breaking-request: A.b is no longer allowed"]
    ),
    (.request, "{properties: {a: {}}, additionalProperties: true}", "{properties: {a: {}, n: {type: integer}}}", []),
    (
        .request, "{additionalProperties: {type: string}}", "{properties: {n: {type: integer}}}",
        ["breaking-request: A.n may no longer be a string"]
    ),
]

@Test(arguments: keyChanges)
func eachSideSendsTheKeysThatItDeclares(part: Part, old: String, new: String, expected: [String]) throws {
    #expect(try changes(of: part, from: old, to: new) == expected)
}

@Test func whatCannotBeProvedIsUndecided() throws {
    let found = try changes(
        of: .request, from: "{type: string, pattern: '^(?=a)a+$'}", to: "{type: string, pattern: '^(?=a)[ab]+$'}")
    #expect(
        found == [
            #"undecided-change: cannot tell whether A may no longer be a string that does not match "^(?=a)[ab]+$""#
        ])
}

@Test func aLimitTooLargeForAWitnessIsStillABreak() throws {
    let found = try changes(of: .request, from: "{type: string}", to: "{type: string, maxLength: 10485760}")
    #expect(found == ["breaking-request, no witness: A may no longer have more than 10485760 characters"])
}

private let cipherChanges: [(String, String, String)] = [
    (
        "{type: string}", "{type: string, x-encrypted: {algorithm: aes-gcm}}",
        "breaking-request: A may no longer be sent without encryption"
    ),
    (
        "{type: string, x-encrypted: {algorithm: jwe}}", "{type: string}",
        "breaking-request, no witness: A may no longer be encrypted with jwe"
    ),
    (
        "{x-encrypted: {algorithm: aes-gcm, key: one}}", "{x-encrypted: {algorithm: aes-gcm, key: two}}",
        #"breaking-request, no witness: A may no longer be encrypted with aes-gcm in base64 under the key "one""#
    ),
    (
        "{x-encrypted: {algorithm: aes-gcm, plaintext: {type: string}}}",
        "{x-encrypted: {algorithm: aes-gcm, plaintext: {type: string, minLength: 8}}}",
        "breaking-request, no witness: A may no longer have fewer than 8 characters"
    ),
]

@Test(arguments: cipherChanges)
func aChangeOfEncryptionIsABreak(old: String, new: String, expected: String) throws {
    #expect(try changes(of: .request, from: old, to: new) == [expected])
}

@Test func movingFromOpenAPI30To31IsNoChange() throws {
    let old = """
        A: {type: object, required: [n], properties: {n: {type: number, minimum: 0, exclusiveMinimum: true, nullable: true}, \
        b: {type: string, format: byte}, next: {nullable: true, allOf: [@A]}}}
        """
    let new = """
        A: {type: object, required: [n], properties: {n: {type: [number, 'null'], exclusiveMinimum: 0}, \
        b: {type: string, contentEncoding: base64}, next: {oneOf: [@A, {type: 'null'}]}}}
        """
    for part in [Part.request, .response] {
        #expect(
            try changes(
                from: contract(body: "@A", as: part, components: old, version: "3.0.3"),
                to: contract(body: "@A", as: part, components: new)) == [])
    }
}

@Test func aLongChainOfComponentsIsFollowedToItsEnd() throws {
    let links = (0..<3000).map { "C\($0): {properties: {left: @C\($0 + 1), right: @C\($0 + 1), top: @C0}}" }
    let versions = try ["[a]", "[a, b]"].map {
        try contract(body: "@C0", as: .response, components: links.joined(separator: ", ") + ", C3000: {enum: \($0)}")
    }
    let findings = ContractDiff(old: versions[0], new: versions[1]).findings
    #expect(
        findings.count == 1 && findings[0].severity == .error && findings[0].message.hasSuffix(#"C3000 may now be "b""#)
    )
}

@Test func aWitnessIsSmallAndHoldsNoExample() throws {
    let versions = try ["string", "[string, 'null']"].map {
        try contract(
            body:
                "{required: [code], properties: {code: {type: string, example: hunter2}, extra: {}, a: {type: \($0)}}}",
            as: .response)
    }
    let witness = ContractDiff(old: versions[0], new: versions[1]).findings.first?.impact?.witness
    #expect(
        witness?.text()
            == #"{"operation":"POST /a","part":"response","status":200,"mediaType":"application/json","body":{"code":"code-1","a":null}}"#
    )
}

import StubwrightDiff
import StubwrightDocument
import Testing

private let cat = "{type: object, required: [kind, lives], properties: {kind: {const: cat}, lives: {type: integer}}}"
private let dog = "{type: object, required: [kind], properties: {kind: {const: dog}, tricks: {type: array}}}"
private let pets = "Cat: \(cat), Dog: \(dog)"

/// Changes that a comparison of shapes, such as oasdiff's, has taken for breaks.
private let falseAlarms: [(String, String)] = [
    ("{oneOf: [\(cat), \(dog)]}", "{oneOf: [@Dog, @Cat]}"),
    ("{type: [string, 'null']}", "{anyOf: [{type: string}, {type: 'null'}]}"),
    ("{oneOf: [@Cat, {type: 'null'}]}", "{anyOf: [{type: 'null'}, {allOf: [@Cat]}]}"),
    ("{oneOf: [@Cat, @Dog]}", "{oneOf: [@Cat]}"),
    ("{anyOf: [@Cat, @Dog, {type: string}]}", "@Dog"),
    (
        cat,
        "{allOf: [{required: [kind], properties: {kind: {const: cat}}}, {type: object, required: [lives], properties: {lives: {type: integer}}}]}"
    ),
]

@Test(arguments: falseAlarms)
func aResponseThatAdmitsNoMoreIsNoBreak(old: String, new: String) throws {
    #expect(try changes(of: .response, from: old, to: new, beside: pets) == [])
}

/// Breaks that it has missed, or taken for warnings.
private let misses: [(String, String, [String])] = [
    (
        "{oneOf: [\(cat), \(dog)]}", "{oneOf: [\(cat.replacing(each: "integer", with: "number")), \(dog)]}",
        ["breaking-response: A.lives may now have a fraction"]
    ),
    ("{oneOf: [@Cat]}", "{oneOf: [@Cat, @Dog]}", [#"breaking-response: A may now be "Dog""#]),
    ("{type: string}", "{oneOf: [{type: string}, {type: boolean}]}", ["breaking-response: A may now be a boolean"]),
    (
        "{additionalProperties: {type: string}}", "{additionalProperties: {type: integer}}",
        ["breaking-response: A.* may now be an integer"]
    ),
    (
        "{type: array, items: {type: string}}", "{type: array, items: {type: integer}}",
        ["breaking-response: A.* may now be an integer"]
    ),
    (
        "{type: array, items: @Cat}", "{type: object, properties: {data: {type: array, items: @Cat}}}",
        ["breaking-response: A may now be an object"]
    ),
    (
        cat, "{type: object, required: [data], properties: {data: @Cat}}",
        ["breaking-response: A.kind is gone, and was required", "breaking-response: A.lives is gone, and was required"]
    ),
    (
        "{type: string, enum: [open]}", "{type: string, enum: [open, shut]}",
        [#"breaking-response: A may now be "shut""#]
    ),
]

@Test(arguments: misses)
func aBreakInsideAResponseIsFound(old: String, new: String, expected: [String]) throws {
    #expect(try changes(of: .response, from: old, to: new, beside: pets) == expected)
}

@Test func aChangeThatAnotherBranchCoversIsHarmless() throws {
    let old = "{anyOf: [{type: object, required: [n], properties: {n: {type: integer}}}, {type: object}]}"
    let diff = try ContractDiff(
        old: contract(body: "@A", as: .response, components: "A: " + old),
        new: contract(body: "@A", as: .response, components: "A: " + old.replacing(each: "integer", with: "string")))
    #expect(
        diff.findings == []
            && diff.harmless.map(\.message) == ["A.n may now be a string, but another branch accepts that"])
}

@Test func aBranchThatComesToOverlapBreaksRequests() throws {
    let card = "{title: Card, required: [id], properties: {id: {type: string}}}"
    let found = try changes(
        of: .request, from: "{oneOf: [\(card), {title: Bank, required: [iban]}]}",
        to: "{oneOf: [\(card), {title: Bank, properties: {iban: {}}}]}")
    #expect(found == [#"breaking-request: A may be a value that now matches "Bank" too, which oneOf forbids"#])
}

@Test func branchesMayOverlapAsMuchAsTheyDid() throws {
    let old =
        "{oneOf: [{title: Card, properties: {id: {type: string}}}, {title: Bank, properties: {id: {type: integer}}}]}"
    #expect(
        try changes(
            of: .request, from: old, to: old.replacing(each: "integer}", with: "integer}, iban: {type: string}")) == [])
}

@Test func aValueMayMoveToABranchOfItsOwn() throws {
    let closed = "type: object, additionalProperties: false"
    let card = "{title: Card, \(closed), properties: {type: {enum: [card]}}}"
    let old = "{oneOf: [\(card), {title: Other, \(closed), properties: {type: {enum: [pix, alma]}}}]}"
    let new =
        "{oneOf: [\(card), {title: Other, \(closed), properties: {type: {enum: [alma]}}}, {title: Pix, \(closed), properties: {type: {enum: [pix]}}}]}"
    #expect(try changes(of: .request, from: old, to: new) == [])
}

@Test func aRenamedTagIsABreakThoughTheValidatorPassesIt() throws {
    let others =
        "X: {required: [t, x], properties: {t: {type: string}}}, Y: {required: [t, y], properties: {t: {type: string}}}"
    let old = "{oneOf: [@X, @Y], discriminator: {propertyName: t, mapping: {ex: X, why: Y}}}"
    let found = try changes(of: .response, from: old, to: old.replacing(each: "why", with: "wye"), beside: others)
    #expect(found == [#"breaking-response, no witness: A may now have "wye" for its "t""#])
    let renamed = try changes(
        of: .request, from: old, to: old.replacing(each: "propertyName: t", with: "propertyName: kind"), beside: others)
    #expect(renamed == [#"breaking-request, no witness: A must now name its branch in "kind""#])
}

private let base =
    "Pet: {type: object, required: [t], properties: {t: {type: string}}, discriminator: {propertyName: t}}"
private let subtypeChanges: [(String, [String])] = [
    ("Cat: {allOf: [@Pet, {required: [lives], properties: {lives: {}, name: {}}}]}", []),
    ("Cat: {allOf: [@Pet, {properties: {lives: {}}}]}", ["breaking-response, no witness: Cat.lives is now optional"]),
    (
        "Cat: {allOf: [@Pet, {required: [lives], properties: {lives: {}}}]}, Dog: {allOf: [@Pet]}",
        [#"breaking-response, no witness: Pet may now be "Dog""#]
    ),
]

@Test(arguments: subtypeChanges)
func theSubtypesOfABaseTypeAreComparedToo(subtypes: String, expected: [String]) throws {
    let old = base + ", Cat: {allOf: [@Pet, {required: [lives], properties: {lives: {}}}]}"
    #expect(
        try changes(
            from: contract(body: "@Pet", as: .response, components: old),
            to: contract(body: "@Pet", as: .response, components: base + ", " + subtypes)) == expected)
}

@Test func copiesThatBecomeOneComponentGiveOneFinding() throws {
    let versions = try ["{properties: {n: {type: integer}}}", "@A"].map { schema in
        let item = "{get: {responses: {'200': {content: {application/json: {schema: \(schema)}}}}}}"
        return try contract(paths: "{/a: \(item), /b: \(item)}", components: "A: {properties: {n: {type: number}}}")
    }
    #expect(
        ContractDiff(old: versions[0], new: versions[1]).findings.map(\.impact?.operations) == [["GET /a", "GET /b"]])
}

@Test func oneChangeOfAComponentIsOneFindingWithEveryOperationThatItReaches() throws {
    let paths = [("a", "@Left"), ("b", "{type: array, items: @Right}"), ("c", "{type: string}")].map {
        "/\($0): {get: {responses: {'200': {content: {application/json: {schema: \($1)}}}}}}"
    }
    let subtypes = "Left: {allOf: [@Base, {properties: {l: {}}}]}, Right: {allOf: [@Base, {properties: {r: {}}}]}"
    let versions = try ["{required: [id], properties: {id: {}, n: {}}}", "{properties: {n: {}}}"].map {
        try contract(paths: "{\(paths.joined(separator: ", "))}", components: "Base: \($0), \(subtypes)")
    }
    let findings = ContractDiff(old: versions[0], new: versions[1]).findings
    #expect(findings.map(\.message) == ["Base.id is gone, and was required"])
    #expect(findings.first?.impact?.operations == ["GET /a", "GET /b"])
    #expect(findings.first?.pointer == "/components/schemas/Base")
}

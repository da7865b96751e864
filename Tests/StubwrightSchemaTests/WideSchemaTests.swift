import StubwrightDocument
import StubwrightSchema
import Testing

/// The branches that are given, among enough others for the union to be searched by its tags.
private func union(_ keyword: String, _ branches: [String], filler: (Int) -> String, count: Int) -> String {
    "{\(keyword): [\((branches + (0..<count).map(filler)).joined(separator: ", "))]}"
}

private let objectBranches = [
    "{required: [kind, size], properties: {kind: {const: box}, size: {type: integer}}}",
    "{allOf: [{properties: {kind: {enum: [tin]}}}, {required: [kind, lid]}]}",
    "{required: [kind, deep], properties: {kind: {const: box}}}",
    "{required: [kind], properties: {kind: {const: 7}}}",
]

@Test(arguments: [
    #"{"kind": "box", "size": 1}"#, #"{"kind": "box", "size": "1"}"#, #"{"kind": "box", "size": 1, "deep": 1}"#,
    #"{"kind": "tin"}"#, #"{"kind": "tin", "lid": 1}"#, #"{"kind": 7.0}"#, #"{"kind": "7"}"#, #"{"kind": "bax"}"#,
    #"{"kind": null}"#, #"{"kind": ["box"]}"#, #"{"size": 1}"#, "3",
])
func aWideUnionGivesTheFindingsOfANarrowOne(body: String) throws {
    for keyword in ["oneOf", "anyOf"] {
        func digest(count: Int) throws -> [String] {
            let filler = { (n: Int) in "{type: object, required: [kind], properties: {kind: {const: other\(n)}}}" }
            return try findings(body, union(keyword, objectBranches, filler: filler, count: count)).digest
        }
        #expect(try digest(count: 40) == digest(count: 2))
    }
}

@Test(
    arguments: [
        (#""c3""#, []), (#""free text""#, []), ("5", []), ("5.0", []), ("null", []), (#""c""#, ["enum at "]),
        (#""both""#, ["one-of at "]), (#""5""#, ["enum at "]),
    ] as [(String, [String])])
func aWideUnionOfConstantsAlsoTriesItsOtherBranches(body: String, expected: [String]) throws {
    let others = ["{const: 5}", "{const: both}", "{enum: [both, free text]}", "{const: x, nullable: true}"]
    let schema = union("oneOf", others, filler: { "{const: c\($0)}" }, count: 40)
    #expect(try findings(body, schema, dialect: .openAPI30).digest == expected)
}

@Test func anUnknownTagOfAWideUnionIsOneFaultWithASuggestion() throws {
    let schema = union("oneOf", [], filler: { "{properties: {kind: {const: item\($0)}}}" }, count: 40)
    let found = try findings(#"{"kind": "iten39"}"#, schema)
    #expect(found.digest == ["enum at /kind"])
    #expect(found.first?.notes.last?.message == #"did you mean "item39"?"#)
}

@Test func aBrokenBranchOfAWideUnionStillStopsTheCheck() throws {
    let schema = union("oneOf", ["{const: a, minLength: x}"], filler: { "{const: c\($0)}" }, count: 40)
    #expect(try findings(#""c1""#, schema).map(\.rule) == [.invalidSchema])
}

@Test(arguments: [
    ("[1, 2.0, [3], {\"a\": 1e0}]", []), ("[1.5, [4], true]", ["enum at /0", "enum at /1", "enum at /2"]),
])
func anEnumFindsValuesThatAreSpelledOtherwise(body: String, expected: [String]) throws {
    #expect(try findings(body, "{items: {enum: [1.0, 2, [3.0], {a: 1}, 'true']}}").digest == expected)
}

@Test func eachOfThousandsOfRequiredKeysIsLookedForAndItsMisspellingNamed() throws {
    let names = (0..<3000).map { "field\($0)name" }
    let body = (names.dropLast() + ["feild2999name"]).map { "\"\($0)\": 1" }.joined(separator: ",")
    let found = try findings("{\(body)}", "{required: [\(names.joined(separator: ", "))]}")
    #expect(found.digest == ["required at "])
    #expect(found.first?.notes.last?.message == #"is "feild2999name" a misspelling of it?"#)
}

@Test(
    arguments: [
        (#""id": 1, "tags": [], "title": 1"#, []),
        (#""id": "1", "tags": [1], "title": 1"#, ["type at /id", "type at /tags/0"]),
        (#""title": 1"#, ["required at "]), (#""id": 1, "titel": 1"#, ["misspelled-property at ?"]),
        (#""id": 1, "id": "1""#, ["type at /id"]),
    ] as [(String, [String])], [0, 100])
func anObjectIsJudgedAlikeHoweverManyOtherKeysItHas(members: (text: String, expected: [String]), others: Int) throws {
    let schema = "{required: [id], properties: {id: {type: integer}, tags: {items: {type: string}}, title: {}}}"
    let body = ([members.text] + (0..<others).map { "\"k\($0)\": 1" }).joined(separator: ",")
    #expect(try findings("{\(body)}", schema).digest == members.expected)
}

private struct NoEncryption: EncryptionJudge {
    func plaintextSchema(of declaration: Node) throws(Finding) -> Node? { nil }
    func findings(for value: Node, declaration: Node, validatePlaintext: (Node, Node) -> [Finding]) -> [Finding] { [] }
}

@Test(
    arguments: [
        (["a": ["b", "c"], "b": ["d"], "c": ["d"], "d": []], []),
        (["a": ["a"]], ["a"]),
        (["a": ["b"], "b": ["c"], "c": ["b", "d"], "d": []], ["b", "c"]),
        (
            ["a": ["b", "d"], "b": ["a"], "c": ["d"], "d": ["e"], "e": ["c", "f"], "f": []], ["a", "b", "c", "d", "e"]
        ),
    ] as [([String: [String]], [String])])
func anAuditNamesTheSchemasOnALoopAndNoOthers(includes: [String: [String]], looping: [String]) throws {
    let members = includes.sorted { $0.key < $1.key }.map { name, parts in
        "\"\(name)\": {\"allOf\": [\(parts.map { "{\"$ref\": \"#/\($0)\"}" }.joined(separator: ","))]}"
    }
    let document = try Document.parse(json: "{\(members.joined(separator: ","))}")
    let schemas = document.root.members.map(\.value)
    var audit = SchemaAudit(
        registry: Registry(document, dialect: .openAPI31), judge: NoEncryption(), visitedElsewhere: schemas)
    for schema in schemas { audit.visit(schema) }
    #expect(Set(audit.defects.compactMap(\.pointer)) == Set(looping.map { "/" + $0 }))
}

import StubwrightContract
import StubwrightDocument
import Testing

@testable import StubwrightAuthoring

@Test func aNumberedNameIsNeverOneThatIsTaken() {
    var pool = NamePool()
    pool.reserve("a3")
    let names = ["a", "a", "a", "a5", "a"].map { pool.claim([$0]) }
    #expect(names == ["a", "a2", "a4", "a5", "a6"])
}

@Test func anObjectFindsItsTwinAmongManyWithItsCommonKey() throws {
    func record(_ text: String) throws -> ObservedObjects {
        let document = try Document.parse(json: text, path: "")
        let values = ObservedValues()
        withExtendedLifetime(document) { values.add(document.root.cursor) }
        return try #require(values.record)
    }
    var distinct = DistinctObjects()
    let records = try (0..<300).map { try record(#"{"id": 1, "k\#($0)": 1}"#) }
    let twin = try record(#"{"id": 2, "k299": 2}"#)
    for found in records + [twin] { distinct.add(found) }
    #expect(twin.current === records[299] && records.allSatisfy { $0.current === $0 })
}

/// `init` stops at the first round that cannot matter, so a bound that is too low would lose a rival.
@Test(arguments: [
    #"{"id": 1, "title": "a", "extra": 1}"#, #"{"owner": {"id": 1, "name": "a", "email": "b"}, "x": 1, "y": 2}"#,
    #"[{"x": 1}, {"id": 1, "name": "a"}]"#, #"{"any": {"name": "a"}}"#, "[]",
])
func noBodyExceedsTheBoundsOfItsRound(text: String) throws {
    func object(_ keys: String...) -> JSON {
        ["type": "object", "properties": .object(keys.map { JSON.Member($0, [:]) })]
    }
    let user = object("id", "name", "email")
    let schemas: [(String, JSON)] = [
        ("user", user), ("bookDetail", object("id", "title")), ("userDetail", ["properties": ["owner": user]]),
        ("users", ["type": "array", "items": user]), ("usersByName", ["additionalProperties": user]),
    ]
    let paths = schemas.map { name, schema in
        let response: JSON = ["description": "OK", "content": ["application/json": ["schema": schema]]]
        return JSON.Member("/" + name, ["get": ["operationId": .string(name), "responses": ["200": response]]])
    }
    let json: JSON = ["openapi": "3.1.0", "paths": .object(paths)]
    let contract = try Contract(name: "t", document: try json.document())
    let value = try Document.parse(json: text, path: "").root
    contract.withValidator { validator in
        let bodies = contract.operations.flatMap { KnownBody.all(of: $0, in: contract, validator: validator) }
        let matcher = NameMatcher(operations: bodies.map { Set($0.names.joined()) })
        let words = matcher.knownWords(in: "book-user-detail")
        var unseen = Set(bodies.indices)
        let rounds = BodyIndex(bodies, matcher: matcher).rounds(for: value, readings: [words])
        for round in rounds + [BodyIndex.Round(bodies: [], mostShare: 0, mostLikeness: 0)] {
            for position in unseen {
                #expect(BodyFit(value, bodies[position].forms[0].outline).share <= round.mostShare)
                #expect(matcher.likeness(of: words, to: bodies[position].names) <= round.mostLikeness)
            }
            unseen.subtract(round.bodies)
        }
    }
}

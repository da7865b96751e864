import StubwrightDiff
import StubwrightDocument
import Testing

/// What holds once a schema is wide enough for the indexes and the limits to come in.
struct WideSchemaTests {
    private func list(_ count: Int, _ item: (Int) -> String) -> String { (0..<count).map(item).joined(separator: ", ") }

    private func object(_ key: String, _ type: String) -> String {
        "{type: object, required: [\(key)], properties: {\(key): {type: \(type)}}}"
    }

    @Test func aChangeReachesTheOperationsThatLeadToItInCirclesToo() throws {
        let roots = Array(repeating: "A", count: 128) + ["B", "C"]
        let paths = list(130) {
            "/p\($0): {get: {responses: {'200': {content: {application/json: {schema: @\(roots[$0])}}}}}}"
        }
        func components(_ type: String) -> String {
            "A: {properties: {id: {type: \(type)}, b: @B}}, B: {properties: {a: @A, c: @C}}, C: {properties: {id: {type: \(type)}}}"
        }
        let diff = ContractDiff(
            old: try contract(paths: "{\(paths)}", components: components("integer")),
            new: try contract(paths: "{\(paths)}", components: components("string")))
        let impacts = diff.findings.compactMap(\.impact)
        #expect(impacts.map(\.operations) == [129, 130].map { (0..<$0).map { "GET /p\($0)" } })
        #expect(impacts.map { $0.witness?["operation"] } == ["GET /p0", "GET /p129"])
    }

    @Test func aNewConstantHasAWitnessWhereverItStands() throws {
        let old = "{oneOf: [\(list(400) { "{const: \($0)}" })]}"
        let new = "{oneOf: [\(list(401) { "{const: \($0)}" })]}"
        #expect(try changes(of: .response, from: old, to: new) == ["breaking-response: A may now be 400"])
    }

    @Test func everyKeyOfAWideObjectBreaksThoughOnlySomeHaveAWitness() throws {
        func version(_ type: String) -> String {
            "{type: object, required: [\(list(110) { "k\($0)" })], properties: {\(list(110) { "k\($0): {type: \(type)}" })}}"
        }
        let found = try changes(of: .response, from: version("integer"), to: version("string"))
        #expect(found.count(where: { $0.hasPrefix("breaking-response: ") }) == 100)
        #expect(found.count(where: { $0.hasPrefix("breaking-response, no witness: ") }) == 10)
    }

    @Test func manyBranchesWithNoTagMayAllWiden() throws {
        let old = "{oneOf: [\(list(100) { object("k\($0)", "integer") })]}"
        let new = "{oneOf: [\(list(100) { object("k\(99 - $0)", "number") })]}"
        #expect(try changes(of: .request, from: old, to: new) == [])
    }

    @Test(arguments: ["integer", "number"])
    func aSecondMatchIsFoundAmongManyBranches(type: String) throws {
        let old = "{oneOf: [\(list(20) { object("k\($0)", "integer") })]}"
        let new = "{oneOf: [\(list(20) { object("k\($0)", type) }), {type: object, required: [k7]}]}"
        let found = try changes(of: .request, from: old, to: new)
        #expect(found.count == 1 && found[0].hasPrefix("breaking-request: "), "\(found)")
    }

    @Test func aBranchThatWasWrittenTwiceIsASecondMatch() throws {
        let branches = list(20) { object("k\($0)", "integer") }
        let found = try changes(
            of: .request, from: "{oneOf: [\(branches)]}", to: "{oneOf: [\(branches), \(object("k7", "integer"))]}")
        #expect(found.count == 1 && found[0].hasPrefix("breaking-request: "), "\(found)")
    }
}

import StubwrightDocument
import StubwrightSampling
import Testing

@testable import StubwrightTesting

private let huge = "{type: array, minItems: 200000}"
private let hard = #"{type: string, pattern: '^(?!.*[a-pr-y])(?!.*zz)(?!.*qq)[a-z]{9}$'}"#

private func gaps(_ schema: String) throws -> [String] {
    try Probe(schema).sampler().coveringSet().findings.map { $0.message.split(atFirst: ":").before }
}

private let aPartThatNoSampleShowsIsReportedCases = [
    (huge, "a"), (hard, "a"), ("{type: string, minLength: 200000}", "a"), (ref("Missing"), "a"),
    ("{type: [string, 'null'], minLength: 200000}", "a"), ("{type: array, items: \(hard)}", "a[*]"),
    ("{required: [b], properties: {b: \(huge)}}", "a"), ("{properties: {b: \(huge)}}", "a.b"),
    ("{anyOf: [{type: integer}, \(hard)]}", "a branch of a"),
]

@Test(arguments: aPartThatNoSampleShowsIsReportedCases)
func aPartThatNoSampleShowsIsReported(schema: String, part: String) throws {
    #expect(try gaps("{type: object, properties: {a: \(schema)}}") == ["no sample shows \(part)"])
}

@Test(arguments: ["false", "{not: {}}", "{type: 'null'}", "{type: array, items: false}", "{type: [string, 'null']}"])
func aPartThatIsForbiddenOrNullIsNoGap(schema: String) throws {
    #expect(try gaps("{type: object, properties: {a: \(schema)}}") == [])
}

@Test func anExampleFurtherOutClosesAGap() throws {
    #expect(try gaps("{type: object, properties: {a: \(hard)}, examples: [{a: zqzqzqzqz}]}") == [])
}

@Test func aModelDoesNotPassOnAPartThatWasNeverTried() throws {
    struct Wrong: Decodable { let a: Int? }
    struct Indifferent: Decodable { let b: Bool? }
    var trial = DecodingTrial(operation: try Things("{properties: {a: \(hard), b: {type: boolean}}}")._operation)
    let failures = trial.failures(of: Wrong.self, decoder: JSONDecoder())
    #expect(failures.map { $0.split(atFirst: ":").before } == ["no sample shows a"])
    #expect(failures.allSatisfy { $0.hasSuffix(#"pass `example:` a stub that has it, or exempt "a""#) })
    #expect(trial.failures(of: Indifferent.self, decoder: JSONDecoder()) == [])
    trial.exemptions = ["a"]
    #expect(trial.failures(of: Wrong.self, decoder: JSONDecoder()) == [])
}

@Test(arguments: [(hard, 1), ("{type: string}", 0)])
func samplesAsStubsWarnOnceOfAPartThatNoneShows(schema: String, warnings: Int) throws {
    let things = try Things("{properties: {a: \(schema), b: {type: boolean}}}")
    let reports = things.samples.flatMap { sample in
        let stubs = Stubs(unreported: things.contract)
        stubs.add(sample)
        stubs.allow(.unusedStub)
        return stubs.verified()
    }
    #expect(reports.count == warnings)
    #expect(
        reports.allSatisfy { $0.isWarning && $0.message.hasPrefix("the samples are incomplete: no sample shows a") })
}

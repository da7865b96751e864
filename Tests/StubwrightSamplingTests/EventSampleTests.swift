import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightSampling
import StubwrightStubs
import Testing

@testable import StubwrightTesting

private let type = "text/event-stream"
private let components = """
    Delta: {type: object, required: [text], properties: {text: {type: string}, at: {type: string, format: date-time}}}, \
    Stop: {type: object, required: [reason], properties: {reason: {enum: [end, limit]}}}
    """
private let union = "{oneOf: [\(ref("Delta")), \(ref("Stop")), {const: '[DONE]'}]}"
private let inline = """
    {oneOf: [{required: [event, data], properties: {event: {const: delta}, data: \(ref("Delta"))}}, \
    {required: [event, data], properties: {event: {const: stop}, data: \(ref("Stop"))}}]}
    """
/// The helpers write `schema:`, which this closes to go on with `itemSchema`.
private let named = """
    {}, itemSchema: {type: object, required: [event], properties: {data: {type: string}}, oneOf: [\
    {properties: {event: {const: delta}, data: {contentSchema: \(ref("Delta"))}}}, \
    {properties: {event: {const: stop}, data: {contentSchema: \(ref("Stop"))}}}, {properties: {event: {const: ping}}}]}
    """
private let described = [
    union, inline, named, "{type: array, minItems: 2, items: {anyOf: [\(ref("Delta")), \(ref("Stop"))]}}",
]

@Test(arguments: described) func theCoveringSetShowsEachKindOfEventAndPasses(schema: String) throws {
    let probe = try Probe(schema, components: components, media: type)
    let set = try probe.sampler().coveringBodies(dates: DateHabits())
    let texts = set.samples.map { String(decoding: $0.body.bytes, as: UTF8.self) }
    #expect(set.findings.map(\.message) == [])
    #expect(texts.allSatisfy { $0.hasSuffix("\n\n") && probe.findings($0) == [] })
    for part in [#""at":"#, #"{"reason":"end"}"#, #"{"reason":"limit"}"#] {
        #expect(texts.contains { $0.contains(part) }, "\(part)")
    }
    #expect(try probe.text().contains(#""at":"#))
}

@Test(
    arguments: [
        ("{type: string, example: \"event: a\\ndata: b\\n\"}", "event: a\ndata: b\n\n"),
        ("{type: string, example: \"a\\nb\"}", "data: a\ndata: b\n\n"),
        ("{type: object, properties: {a: {type: integer}}}, example: 'data: {\"a\": 42}'", "data: {\"a\":42}\n\n"),
    ] as [(String, String)])
func aSampleOfAStreamStartsFromItsExample(schema: String, expected: String) throws {
    #expect(try Probe(schema, media: type).text() == expected)
}

@Test(arguments: ["integer", "number", "string"]) func aSampleHasOnlyARetryThatAClientTakes(kind: String) throws {
    let probe = try Probe("{}, itemSchema: {properties: {data: {type: string}, retry: {type: \(kind)}}}", media: type)
    let set = try probe.sampler().coveringBodies(dates: DateHabits())
    let lines = set.samples.flatMap { String(decoding: $0.body.bytes, as: UTF8.self).split(separator: "\n") }
    let retries = lines.filter { $0.hasPrefix("retry:") }
    #expect(retries.allSatisfy { UInt($0.dropFirst(7)) != nil } && (kind != "integer" || !retries.isEmpty))
    #expect(!set.samples.contains { $0.sample.label.contains("negative") })
}

private struct Chunk: Decodable {
    let text: String?, reason: String?
}

private struct Narrow: Decodable {
    enum Reason: String, Decodable { case end }
    let text: String?, reason: Reason?
}

private func trial(_ schema: String, except exemptions: [String] = []) throws -> DecodingTrial {
    DecodingTrial(operation: try Things(schema, components: components, media: type)._operation, exemptions: exemptions)
}

@Test(arguments: described) func aModelIsTriedOnEachKindOfEvent(schema: String) throws {
    #expect(try trial(schema).failures(of: Chunk.self, decoder: JSONDecoder()) == [])
    #expect(
        headlines(try trial(schema).failures(of: Narrow.self, decoder: JSONDecoder()))
            == [#"reason may be "limit", but Narrow cannot decode that"#])
    #expect(try trial(schema, except: ["reason"]).failures(of: Narrow.self, decoder: JSONDecoder()) == [])
    #expect(try trial(schema, except: ["raisin"]).failures(of: Chunk.self, decoder: JSONDecoder()).count == 1)
}

@Test func aParserIsGivenWholeEventsWithTheirNames() throws {
    var names: Set<Substring> = []
    let failures = try trial(named).failures { (data: Data) throws -> Bool in
        let lines = String(decoding: data, as: UTF8.self).split(separator: "\n")
        names.insert(lines[0])
        if lines[0] == "event: stop" {
            _ = try JSONDecoder().decode(Narrow.self, from: Data(lines[1].dropFirst(6).utf8))
        }
        return true
    }
    #expect(names == ["event: delta", "event: stop", "event: ping"])
    #expect(failures.count == 1 && failures[0].contains("event: stop"), "\(failures)")
}

@Test func aStreamOfTextHasNothingForAModel() throws {
    let failures = try trial("{type: string}").failures(of: Chunk.self, decoder: JSONDecoder())
    #expect(failures.count == 1 && failures[0].contains("has no schema for JSON in its events"))
}

private enum ChatAPI {
    static var reply: Things { try! Things(named, components: components, media: type) }
}

@Test func theManualsStreamDecodes() {
    expectDecodes(Chunk.self, from: ChatAPI.reply, mediaType: "text/event-stream")
}

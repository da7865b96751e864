import StubwrightDocument
import StubwrightSampling

@testable import StubwrightTesting

private struct Event: Decodable { let start: Date, end: Date, moves: [Date]? }

private let time = "{type: string, format: date-time}"
private let event = """
    {required: [start, end], properties: {start: \(time), moves: {type: array, items: \(time)},
     end: {type: string, format: date-time, example: '2024-02-03T04:05:06.789+01:00'}}}
    """

/// Takes the dates whose part after the seconds matches a pattern.
private func decoder(ending pattern: String) -> JSONDecoder {
    let decoder = JSONDecoder()
    decoder.dateDecodingStrategy = .custom { decoder in
        guard try String(from: decoder).range(of: #"T\d\d:\d\d:\d\d\#(pattern)$"#, options: .regularExpression) != nil
        else { throw DecodingError.dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: "bad date")) }
        return Date()
    }
    return decoder
}

private let zone = #"(Z|[+-]\d\d:\d\d)"#

private let habits: [(ending: String, dates: [String: String], line: String)] = [
    (zone, ["fractions": "never"], "{fractions: never}"),
    (#"(\.\d+)?Z"#, ["offsets": "never"], "{offsets: never}"),
    ("Z", ["fractions": "never", "offsets": "never"], "{fractions: never, offsets: never}"),
    (#"\.\d+\#(zone)"#, ["fractions": "always"], "{fractions: always}"),
    (#"\.\d{3}Z"#, ["fractions": "always", "offsets": "never"], "{fractions: always, offsets: never}"),
    (#"[+-]\d\d:\d\d"#, ["fractions": "never", "offsets": "always"], "{fractions: never, offsets: always}"),
]

@Suite struct DateHabitTests {
    @Test(arguments: habits.indices, [false, true])
    func aFailureNamesTheLineThatEndsIt(row: Int, asClosure: Bool) throws {
        let decoder = decoder(ending: habits[row].ending)
        func found(_ dates: [String: String]) throws -> [String] {
            let trial = DecodingTrial(operation: try Things(event, dates: dates)._operation)
            return asClosure
                ? trial.failures { try? decoder.decode(Event.self, from: $0) }
                : trial.failures(of: Event.self, decoder: decoder)
        }
        let advice = """
            , say so in stubwright.yaml and run `stubwright generate`:
                contracts:
                  api:
                    file: api.yaml
                    dates: \(habits[row].line)
            """
        let failures = try found([:])
        #expect(failures.map { $0.hasSuffix(advice) } == [true], "\(failures)")
        #expect(try found(habits[row].dates) == [])
    }

    @Test func aLineIsOfferedWithWhatIsSetAlready() throws {
        let trial = DecodingTrial(operation: try Things(event, dates: ["offsets": "never"])._operation)
        let failures = trial.failures(of: Event.self, decoder: decoder(ending: "Z"))
        #expect(failures.map { $0.hasSuffix("dates: {fractions: never, offsets: never}") } == [true])
        #expect(!failures.joined().contains("+01:00"))
    }

    @Test(arguments: [(nil, [:]), ("nothing", [:]), (zone, ["fractions": "always"])] as [(String?, [String: String])])
    func noLineIsOfferedWhereNoneWouldHelp(ending: String?, dates: [String: String]) throws {
        let trial = DecodingTrial(operation: try Things(event, dates: dates)._operation)
        let failures = trial.failures(of: Event.self, decoder: ending.map(decoder(ending:)) ?? JSONDecoder())
        #expect(failures.map { $0.contains("stubwright.yaml") } == [false], "\(failures)")
    }

    @Test(arguments: habits.indices)
    func everySampleKeepsToTheLine(row: Int) throws {
        let samples = try Things(event, dates: habits[row].dates).samples
        #expect(samples.count > 3)
        for sample in samples {
            #expect(throws: Never.self, "\(sample)") {
                try decoder(ending: habits[row].ending).decode(Event.self, from: sample.body)
            }
        }
    }

    @Test func noSampleIsNamedForAFormThatItLacks() throws {
        let set = try Probe(time).sampler().coveringBodies(dates: DateHabits(fractions: .never))
        #expect(set.samples.dropFirst(2).map(\.sample.value) == ["2025-01-15T09:30:00Z", "2025-01-15T09:30:00+02:00"])
    }

    @Test(
        arguments: [
            ("{type: string, format: time, example: '04:05:06.7-01:00'}", .never, "04:05:06Z"),
            ("{type: string, example: '2024-02-03T04:05:06.7'}", .never, "2024-02-03T04:05:06"),
            ("{type: string, example: '04:05:06'}", .always, "04:05:06"),
            ("{const: '2024-02-03T04:05:06.7Z'}", .never, "2024-02-03T04:05:06.7Z"),
            (time, .always, "2025-01-15T09:30:00.123+02:00"),
            (
                #"{type: string, format: date-time, pattern: ':00(\.\d{6})?(Z|\+00:00)$'}"#, .always,
                "2025-01-15T09:30:00.123456+00:00"
            ),
        ] as [(String, DateHabits.Frequency, String)])
    func aValueIsRespelledAsFarAsItsSchemaAllows(schema: String, both: DateHabits.Frequency, expected: String) throws {
        let body = try Probe(schema).sampler().body(dates: DateHabits(fractions: both, offsets: both))
        #expect(String(decoding: body.bytes, as: UTF8.self) == expected.quoted)
    }

    @Test func aRequestIsNotTheServersToWrite() throws {
        let body = try Probe(time, part: .request).sampler().body(dates: DateHabits(fractions: .always))
        #expect(String(decoding: body.bytes, as: UTF8.self) == #""2025-01-15T09:30:00Z""#)
    }
}

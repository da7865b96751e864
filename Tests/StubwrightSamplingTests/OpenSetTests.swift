import StubwrightDocument

@testable import StubwrightTesting

private struct Box<Value: Decodable & Sendable>: Decodable { let value: Value? }
private enum State: String, Decodable, CodingKeyRepresentable { case open, closed }
private enum OnlyOpen: String, Decodable, CodingKeyRepresentable { case open }
private enum Currency: String, Decodable {
    case usd = "USD"
    case eur = "EUR"
    case jpy = "JPY"
}
private enum Version: String, Decodable { case v1, v2, v3, v4 }
private enum Problem: String, Decodable { case gone = "https://shop.example/gone" }
private enum Stars: Int, Decodable {
    case one = 1
    case three = 3
    case five = 5
}
private enum Rating: Int, Decodable {
    case one = 1
    case two, three, four, five
}

private enum Lenient: String, Decodable {
    case open, unknown

    init(from decoder: any Decoder) throws { self = Lenient(rawValue: try String(from: decoder)) ?? .unknown }
}

private protocol Form: Decodable {
    init()
    static func accepts(_ text: String) -> Bool
}

extension Form {
    init(from decoder: any Decoder) throws {
        guard Self.accepts(try String(from: decoder)) else {
            throw DecodingError.dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: "wrong form"))
        }
        self.init()
    }
}

private struct Amount: Form { static func accepts(_ text: String) -> Bool { Decimal(string: text) != nil } }
private struct Colour: Form { static func accepts(_ text: String) -> Bool { Int(text.dropFirst(), radix: 16) != nil } }
private struct Slug: Form { static func accepts(_ text: String) -> Bool { text.split(separator: "/").count == 2 } }

private struct Row: Sendable, CustomTestStringConvertible {
    let testDescription: String
    let expected: [String]
    let run: @Sendable (_ asClosure: Bool) throws -> [String]

    init<Value: Decodable & Sendable>(_ type: Value.Type, _ schema: String, _ expected: String...) {
        (testDescription, self.expected) = ("\(type) for \(schema)", expected)
        run = { asClosure in
            let trial = DecodingTrial(operation: try Things("{properties: {value: \(schema)}}")._operation)
            let decoder = dates("yyyy-MM-dd", "yyyy-MM-dd'T'HH:mm:ssXXX", "EEE, dd MMM yyyy HH:mm:ss zzz")
            let found =
                asClosure
                ? trial.failures { try? decoder.decode(Box<Value>.self, from: $0) }
                : trial.failures(of: Box<Value>.self, decoder: decoder)
            return headlines(found).map { $0.components(separatedBy: ", but")[0] }
        }
    }
}

private let anyString = #"may be any string, such as "somethingNew""#
private let open = "{type: string, example: open}"

private let closed: [Row] = [
    Row(State.self, open, "value \(anyString)"),
    Row(State.self, "{type: [string, 'null'], default: open}", "value \(anyString)"),
    Row(State.self, "{example: open}", "value \(anyString)"),
    Row(
        State.self, "{type: string, examples: [open, closed], x-extensible-enum: [open, closed]}", "value \(anyString)"),
    Row(State.self, "{type: string, enum: [open, closed], x-ms-enum: {modelAsString: true}}", "value \(anyString)"),
    Row(State.self, "{type: string, format: state, example: open}", #"value may be "somethingNew""#),
    Row(State.self, "{type: string, maxLength: 7, example: open}", #"value may be any string, such as "value-2""#),
    Row(State.self, "{anyOf: [{enum: [open, closed]}, \(open)]}", "value \(anyString)"),
    Row(OnlyOpen.self, "{type: string, pattern: '^(open|closed)$', example: open}", #"value may be "closed""#),
    Row(Version.self, "{type: string, example: v1}", "value \(anyString)"),
    Row(
        Problem.self, "{type: string, format: uri, example: 'https://shop.example/gone'}",
        #"value may be "https://shop.example/items/2""#),
    Row([State].self, "{type: array, items: \(open)}", "value[*] \(anyString)"),
    Row([State].self, "{type: array, items: {type: string}, example: [open, closed]}", "value[*] \(anyString)"),
    Row([String: State].self, "{additionalProperties: \(open)}", "value.* \(anyString)"),
    Row(
        [State: Bool].self, "{additionalProperties: {type: boolean}, example: {open: true}}",
        #"value may have any key, such as "somethingNew""#),
    Row(
        [OnlyOpen: String].self, "{additionalProperties: {type: string}, propertyNames: {enum: [open, closed]}}",
        #"value may have the key "closed""#),
    Row(Stars.self, "{type: integer, minimum: 1, maximum: 5}", "value may be 2"),
    Row(Rating.self, "{type: integer, minimum: 1, example: 3}", "value may be as high as 9007199254740991"),
]

private let faithful: [Row] = [
    Row(String.self, open), Row(Lenient.self, open), Row(URL.self, open), Row(URL.self, "{type: string, format: uri}"),
    Row(State.self, "{type: string, enum: [open, closed], x-ms-enum: {modelAsString: false}}"),
    Row(State.self, "{type: string, pattern: '^(open|closed)$'}"),
    Row(State.self, "{oneOf: [{const: open}, {const: closed}]}"),
    Row(UUID.self, "{type: string, format: uuid}"),
    Row(UUID.self, "{type: string, example: 3F2B8C1E-7A4D-4E69-9B05-D1C6A8E2F470}"),
    Row(Date.self, "{type: string, format: date}"), Row(Date.self, "{type: string, example: '2024-02-29'}"),
    Row(Date.self, "{type: string, example: '2024-12-31T23:59:59Z'}"),
    Row(Date.self, "{type: string, format: http-date}"),
    Row(Date.self, #"{type: string, pattern: '^\d{4}-\d\d-\d\d$', example: '2024-01-31'}"#),
    Row(Data.self, "{type: string, format: byte}"), Row(Data.self, "{type: string, example: 'aGk='}"),
    Row(Amount.self, "{type: string, example: '12.50'}"), Row(Amount.self, "{type: string, format: decimal}"),
    Row(Colour.self, "{type: string, example: '#ffffff'}"), Row(Slug.self, "{type: string, example: octo/cat}"),
    Row([Int: Int].self, "{additionalProperties: {type: integer}, example: {'17': 1}}"),
    Row([State: String].self, "{additionalProperties: {type: string}, propertyNames: {enum: [open, closed]}}"),
    Row(Box<Int>.self, "{properties: {value: {type: integer}}, example: text}"),
    Row(Box<Int>.self, "{type: object, example: {value: 1}}"),
    Row(Rating.self, "{type: integer, minimum: 1, maximum: 5}"),
    Row(Stars.self, "{type: integer, minimum: 1, maximum: 5, not: {multipleOf: 2}}"),
]

@Suite struct OpenSetTests {
    @Test(arguments: closed + faithful, [false, true])
    fileprivate func onlyAModelThatClosesAnOpenSetFails(row: Row, asClosure: Bool) throws {
        #expect(try row.run(asClosure) == row.expected)
    }

    @Test func aPatternLeavesRoomForCodesThatTheModelLacks() throws {
        let found = try Row(Currency.self, "{type: string, pattern: '^[A-Z]{3}$', example: USD}").run(false)
        #expect(found.map { $0.range(of: #"^value may be "[A-Z]{3}"$"#, options: .regularExpression) != nil } == [true])
    }

    @Test func aDictionaryIsBlamedForItsKeysAndNotItsValues() throws {
        let found = try Row([State: Int].self, "{additionalProperties: {type: integer}}").run(false)
        #expect(found == [#"value may have any key, such as "key1""#])
    }

    @Test func theFailureGivesThePlaceAndTheWaysOut() throws {
        struct Issue: Decodable { let state: State }
        var trial = DecodingTrial(
            operation: try Things("{required: [state], properties: {state: {type: string}}}")._operation)
        trial.example = trial.operation.stub("ok", status: 200, text: #"{"state": "open"}"#)
        let lines = trial.failures(of: Issue.self, decoder: JSONDecoder()).flatMap { $0.split(atEach: "\n") }
        try #require(lines.count == 5)
        #expect(lines[0].hasPrefix("state \(anyString) (api.yaml#/"))
        #expect(lines[0].hasSuffix("/properties/state/type), but Issue cannot decode that"))
        #expect(lines[1] == #"  payload: {"state":"somethingNew"}"#)
        #expect(lines[3].hasSuffix("use String, or an enum with a case for unknown values"))
        #expect(lines[4].hasSuffix(#"as with `enum`, or pass `except: ["state"]`"#))
        trial.exemptions = ["state"]
        #expect(trial.failures(of: Issue.self, decoder: JSONDecoder()) == [])
    }

    @Test(
        arguments: [
            (open, ["open", "somethingNew"]), ("{type: string, default: USD, pattern: '^[A-Z]{3}$'}", ["USD", "XQZ"]),
            ("{type: string, example: '2024-02-03'}", ["2024-02-03"]), ("{type: string, example: ffffff}", ["ffffff"]),
        ] as [(String, [String])])
    func samplesHaveAnotherWordThanTheExample(schema: String, expected: [String]) throws {
        #expect(try Things(schema).samples.map { JSONBody($0.body).string } == expected)
    }
}

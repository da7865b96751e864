import StubwrightDocument
import StubwrightSampling
import Testing

/// What pydantic writes for a `Decimal`, without and with limits on its digits. The second accepts any word.
private let decimal = #"{type: string, pattern: '^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$'}"#
private let limitedDecimal =
    #"{type: string, pattern: '^(?!^[-+.]*$)[+-]?0*(?:\d{0,8}|(?=[\d.]{1,11}0*$)\d{0,8}\.\d{0,2}0*$)'}"#

@Suite struct LifelikeTests {
    @Test(arguments: [
        ("price", decimal, #""19.99""#), ("spread", decimal, #""12.50""#), ("spread", limitedDecimal, #""12.50""#),
        ("label", limitedDecimal, #""12.50""#), ("price", #"{type: string, pattern: '^\d+$'}"#, #""20""#),
        ("sku", #"{type: string, pattern: '^[A-Z]{3}-\d{4}(-[a-z]+)?$'}"#, #""ABC-1234""#),
        ("currency", "{type: string, pattern: '^[a-z]{3}$'}", #""usd""#),
        ("zip", #"{type: string, pattern: '^\d{5}(-\d{4})?$'}"#, #""97201""#),
        ("color", "{type: string, pattern: '^#[0-9a-f]{6}$'}", ##""#3366ff""##),
        ("room", "{type: string, pattern: '^!'}", #""!room-1""#), ("x", #"{pattern: '^\w+$'}"#, #""example""#),
        ("firstName", "{type: string}", #""Alex""#), ("firstName", "{type: string, example: Bo}", #""Bo""#),
        ("city", "{type: string, maxLength: 6}", #""city-1""#), ("password", "{type: string}", #""password-1""#),
        ("price", "{type: number}", "19.99"), ("price", "{type: integer}", "1999"), ("total", "{type: integer}", "1"),
        ("price", "{type: number, multipleOf: 0.25}", "20"), ("price", "{type: number, maximum: 5}", "1.5"),
        ("year", "{type: integer, minimum: 1450}", "2025"), ("created_at", "{type: integer}", "1736933400"),
        ("status", "{type: integer}", "200"), ("has_more", "{type: boolean}", "false"),
        ("customer", "{properties: {name: {type: string}}}", #"{"name":"Alex Morgan"}"#),
        ("pet", "{properties: {name: {type: string}}}", #"{"name":"Sample pet"}"#),
    ])
    func aValueSuitsItsName(name: String, schema: String, expected: String) throws {
        #expect(try Probe("{properties: {\(name): \(schema)}}").text() == "{\"\(name)\":\(expected)}")
    }

    private let kinds = """
        Cat: {properties: {kind: {type: string}, lives: {type: integer}}},
          Dog: {properties: {kind: {type: string}, bark: {type: [string, 'null']}, tricks: {type: integer}}},
          Shark: {required: [fins], properties: {fins: {type: integer}, teeth: {type: integer}}},
          Eel: {properties: {kind: {type: string}, volts: {type: integer}}}
        """

    private static let unions = [
        // A tag is enough.
        ("{oneOf: [\(ref("Cat")), \(ref("Dog"))], discriminator: {propertyName: kind}}", #"{"kind":"Cat","lives":1}"#),
        // Every shark is an eel unless it has a strange key, but an eel without fins is no shark.
        ("{oneOf: [\(ref("Shark")), \(ref("Eel"))]}", #"{"kind":"kind-1","volts":1}"#),
        // Nothing else is valid here.
        ("{oneOf: [\(ref("Cat")), \(ref("Dog"))]}", #"{"kind":"kind-1","lives":1,"tricks":null}"#),
    ]

    @Test(arguments: unions)
    func branchesAreToldApartNaturallyFirst(schema: String, expected: String) throws {
        #expect(try Probe(schema, components: kinds).text() == expected)
    }

    @Test func theCoveringSetPromisesNoMoreThanTheContract() throws {
        let sampler = try Probe("{properties: {price: {type: string}, cost: \(decimal)}}").sampler()
        #expect(try sampler.sample().value == ["price": "19.99", "cost": "19.99"])
        let fullest = try sampler.coveringSet().samples[0].value
        #expect(fullest["price"] == "price-1")
        let cost = try #require(fullest["cost"]).text()
        #expect(cost.count <= 12 && cost.contains(".") && cost.contains { "+-".contains($0) }, "\(cost)")
    }

    @Test func guessesDoNotRunOutOfDistinctValues() throws {
        let probe = try Probe("{properties: {cities: {minItems: 9, uniqueItems: true, items: {type: string}}}}")
        #expect(try probe.sampler().sample().value["cities"] != nil)
    }
}

import StubwrightDocument

@testable import StubwrightTesting

private let order = """
    {type: object, required: [id, total, state, note, lines], properties: {
     id: {type: string}, total: {type: number}, state: {enum: [draft, paid, sent, lost]}, note: {type: [string, 'null']},
     lines: {type: array, items: \(ref("Line"))}, gift: \(ref("Line"))}}
    """
private let line = "Line: {type: object, required: [count], properties: {count: {type: integer}, sku: {type: string}}}"

private func trial(except exemptions: [String] = [], limit: Int = 1000) throws -> DecodingTrial {
    DecodingTrial(operation: try Things(order, components: line)._operation, exemptions: exemptions, limit: limit)
}

/// Wrong in every property, so that not even the fullest payload decodes, and each mistake hides the next.
private struct Careless: Decodable {
    enum State: String, Decodable { case paid, sent }
    struct Line: Decodable { let count: Int16, sku: String }

    let id: Int, total: Int, state: State, note: String, lines: [Line], gift: Line, coupon: String
}

private struct Unhelpful: Error {}

@Test func reportsEveryIndependentCauseOnce() throws {
    let failures = try trial().failures(of: Careless.self, decoder: JSONDecoder())
    #expect(
        headlines(failures).sorted() == [
            "coupon is not in the contract, but Careless requires it",
            "gift may be absent, but Careless requires it",
            "gift.count may be as high as 9007199254740991, but Careless cannot decode that",
            "gift.sku may be absent, but Careless requires it",
            "id is a string, but Careless expects another type",
            "note may be null, but Careless requires a value",
            #"state may be "draft" or "lost", but Careless cannot decode that"#,
            "total may have a fraction, such as 1.5, but Careless cannot decode that",
        ])
}

@Test func findsTheCausesWhenTheErrorSaysNothing() throws {
    struct Hasty: Decodable {
        let total: Int, state: Careless.State, note: String, lines: [Careless.Line], gift: Careless.Line
    }
    let failures = try trial().failures { try? JSONDecoder().decode(Hasty.self, from: $0) }
    #expect(
        headlines(failures).map { $0.components(separatedBy: ", but")[0] }.sorted() == [
            "gift may be absent", "gift.count may be as high as 9007199254740991", "lines[*].sku may be absent",
            "note may be null", #"state may be "draft" or "lost""#, "total may have a fraction, such as 1.5",
        ])
}

@Test func findsAWrongTypeInHandWrittenParsing() throws {
    let failures = try trial().failures { data -> Result<Int, Unhelpful> in
        let object = try JSONSerialization.jsonObject(with: data) as? [String: Any]
        guard let id = object?["id"] as? Int, object?["note"] is String else { return .failure(Unhelpful()) }
        return .success(id)
    }
    #expect(
        headlines(failures) == [
            "id is a string, but the parser expects another type", "note may be null, but the parser requires a value",
        ])
}

@Test func aParserThatRefusesEverythingFailsOnce() throws {
    let failures = try trial().failures { _ in throw Unhelpful() }
    #expect(headlines(failures) == ["the body may be as shown below, but the parser cannot decode that"])
}

@Test func aFailureShowsTheCauseAndASmallPayload() throws {
    struct Order: Decodable {
        struct Line: Decodable { let sku: String }
        let lines: [Line], gift: Line?
    }
    let failures = try trial().failures(of: Order.self, decoder: JSONDecoder())
    #expect(
        failures == [
            """
            gift.sku may be absent (api.yaml#/components/schemas/Line/properties/sku), but Order requires it
              payload: {"id":"id-1","total":1.5,"state":"draft","note":"note-1","lines":[],"gift":{"count":1}}
              error: keyNotFound("sku")
              the same goes for lines[*].sku
            """
        ])
}

@Test func exemptionsSilenceTheirPathsAlone() throws {
    let exempt = ["id", "total", "state", "lines[].sku", "lines.*.count", "gift", "coupon"]
    #expect(
        try headlines(trial(except: exempt).failures(of: Careless.self, decoder: JSONDecoder())) == [
            "note may be null, but Careless requires a value"
        ])
}

@Test func whatCouldNotBeCheckedIsNeverAPass() throws {
    #expect(
        try trial(except: ["lines[*].skew"]).failures { _ in }.first?.contains(substring: #"nearest is "lines[*].sku""#)
            == true)
    #expect(try trial(limit: 3).failures { _ in }.first?.contains(substring: "more than 3 variations") == true)
    var missing = try trial()
    missing.status = 404
    #expect(missing.failures { _ in }.first?.contains(substring: "declares no 404 response") == true)
    #expect(
        try DecodingTrial(operation: Things("{}")._operation).failures { _ in }.first?.contains(substring: "no schema")
            == true)
}

@Test func anExampleSuppliesWhatTheContractDoesNotSay() throws {
    struct Strict: Decodable {
        struct Code: Decodable {
            init(from decoder: any Decoder) throws {
                let text = try String(from: decoder)
                guard text.hasPrefix("shop:") else {
                    throw DecodingError.dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: "no"))
                }
            }
        }
        let id: Code, note: String
    }
    var trial = try trial()
    #expect(
        trial.failures(of: Strict.self, decoder: JSONDecoder()).first?.contains(substring: "pass `example:`") == true)
    trial.example = trial.operation.stub("ok", status: 200, text: #"{"id": "shop:order:a1"}"#)
    #expect(
        headlines(trial.failures(of: Strict.self, decoder: JSONDecoder())) == [
            "note may be null, but Strict requires a value"
        ])
}

@Test func spendsItsLimitOnWhatTheModelReads() throws {
    struct Reader: Decodable {
        struct Line: Decodable { let sku: String }
        let last: Line
    }
    let unread = (0..<50).map { "p\($0): \(ref("Line"))" }.joined(separator: ", ")
    let things = try Things("{required: [last], properties: {\(unread), last: \(ref("Line"))}}", components: line)
    let failures = DecodingTrial(operation: things._operation, limit: 5).failures(
        of: Reader.self, decoder: JSONDecoder())
    #expect(headlines(failures) == ["last.sku may be absent, but Reader requires it"])
}

@Test func followsAKeyThatIsReadOnlyWhenAnotherIsAbsent() throws {
    struct Fallback: Decodable {
        enum CodingKeys: CodingKey { case name, login }

        init(from decoder: any Decoder) throws {
            let object = try decoder.container(keyedBy: CodingKeys.self)
            _ = try object.decodeIfPresent(String.self, forKey: .name) ?? object.decode(String.self, forKey: .login)
        }
    }
    let schema = "{required: [login], properties: {name: {type: string}, login: {type: [string, 'null']}}}"
    #expect(try failures(of: Fallback.self, for: schema).count == 1)
}

@Test func bothFormsFailTheTestAtItsOwnLine() throws {
    let things = try Things("{type: [string, 'null']}")
    expectDecodes(String?.self, from: things, status: 200)
    func refusesNull(_ name: String, at line: Int) -> KnownIssueMatcher {
        {
            $0.sourceLocation?.fileID == #fileID && $0.sourceLocation?.line == line
                && headlines($0.comments.map(\.rawValue)) == ["the body may be null, but \(name) requires a value"]
        }
    }
    let (model, parser) = (refusesNull("String", at: #line + 2), refusesNull("the parser", at: #line + 7))
    withKnownIssue {
        expectDecodes(String.self, from: things, status: 200)
    } matching: {
        model($0)
    }
    withKnownIssue {
        expectDecodes(from: things) { try JSONDecoder().decode(String.self, from: $0) }
    } matching: {
        parser($0)
    }
}

@Test func samplesAreDistinctStubsNamedForWhatTheyVary() throws {
    let stubs = try Things("{properties: {a: {enum: [1, 2]}}}").samples
    #expect(stubs.map { String(decoding: $0.body, as: UTF8.self) } == [#"{"a":1}"#, "{}", #"{"a":2}"#])
    #expect(stubs.last?.description == "things.samples[a may be 2] (200)")
    #expect(stubs.last?.headers == ["Content-Type": "application/json"])
}

@Test(arguments: [(404, 100), (200, 3)])
func samplesThatAreMissingFailTheTestThatUsesThem(status: Int, limit: Int) throws {
    let things = try Things(order, components: line)
    let last = try #require(things.samples(status: status, limit: limit).last)
    withKnownIssue {
        withStubs(things.contract) { $0.add(last) }
    } matching: {
        "\($0.comments)".contains(substring: status == 404 ? "declares no 404" : "more than 3 variations")
    }
}

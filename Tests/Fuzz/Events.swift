import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

private let streams: ContractChecker = {
    let text = """
        openapi: 3.2.0
        paths:
          /a:
            get:
              responses:
                200: {content: {text/event-stream: {schema: &data {$ref: "#/components/schemas/Data"}}}}
                201: {content: {text/event-stream: {schema: {type: array, items: *data}}}}
                202: {content: {text/event-stream: {schema: {properties: {event: {}, id: {type: integer}, data: *data}}}}}
                203:
                  content:
                    text/event-stream:
                      itemSchema:
                        oneOf:
                          - properties: {event: {const: user}, data: {contentSchema: *data}}
                          - properties: {event: {const: note}, data: {maxLength: 4}}
        components:
          schemas:
            Data: {type: object, properties: {n: {type: integer}, word: {format: password}}, additionalProperties: *data}
        """
    guard let contract = try? Contract(name: "chat", document: Document.parse(yaml: Source(path: "", text: text)))
    else { fatalError("the fuzzer's own contract cannot be read") }
    return ContractChecker(contract: contract)
}()

private func data(of source: Source) -> [[UInt8]] {
    withExtendedLifetime(source) {
        EventStream(source.bytes).events.filter(\.isFinished).map { $0.text(in: source.bytes) }
    }
}

/// The items of a stream are its events, JSON is the same however many lines it has, and redaction keeps every event.
func fuzzEvents(_ source: Source) {
    let body = Body(source: source, mediaType: MediaType("text/event-stream"))
    let ends: [Int] = BodyFormat.eventStream.itemEnds(in: body.bytes) ?? []
    precondition(ends == ends.sorted() && ends.last == source.bytes.count)
    for event in EventStream(source.bytes).events {
        let joined = try? Document.parse(json: Source(path: "", bytes: event.text(in: source.bytes)))
        precondition(joined?.root.json() == (try? event.json(in: source))?.root.json())
    }
    for status in 200...203 {
        let expectation = streams.expectation(
            for: body.mediaType, as: .response(.exact(status)), of: streams.contract.operations[0])
        render(streams.findings(for: body, against: expectation))
        guard let outcome = try? Redactor(SecretPolicy()).redacted(body, against: (streams, expectation)),
            let text = try? source.decoded()
        else { continue }
        precondition(data(of: Source(path: "", bytes: outcome.bytes)).count == data(of: text).count)
    }
}

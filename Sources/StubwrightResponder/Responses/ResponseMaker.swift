import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling
import StubwrightSchema

/// Makes canned responses from fixtures and from the contract alone. Each body that it supplies has passed the check
/// that a fixture would get.
package struct ResponseMaker {
    private struct SampleKey: Hashable {
        let schema: Node
        let mediaType: MediaType
        let status: Int
    }

    private let checker: ContractChecker
    private let exampleSecrets: ExampleSecrets
    private let dates: DateHabits
    private let cipher: (any Cipher)?
    /// The samples made so far, since a large API gives hundreds of responses one schema.
    private var samples: [SampleKey: Body] = [:]
    var contract: Contract { checker.contract }

    /// `keyNames` are the project's keys. None is read, so no value is made up that one of them must decrypt.
    package init(
        contract: Contract, rules: RuleSettings = RuleSettings(), keyNames: Set<String> = [],
        dates: DateHabits = DateHabits()
    ) {
        self.dates = dates
        cipher = nil
        exampleSecrets = ExampleSecrets(contract)
        let judge = EncryptedValueJudge(cipher: WithheldKeys(names: keyNames))
        checker = ContractChecker(contract: contract, options: ValidationOptions(rules: rules, encryption: judge))
    }

    /// For answers that are sent and not saved, so that their samples may be encrypted with the project's keys.
    init(checker: ContractChecker, cipher: (any Cipher)?, dates: DateHabits) {
        self.checker = checker
        self.cipher = cipher
        self.dates = dates
        exampleSecrets = ExampleSecrets(checker.contract)
    }

    /// The fixture's exact bytes, with the media type and the headers that the contract has for them.
    func response(from fixture: ResponseFixture, status: Int, declaration: BodyDeclaration?) -> CannedResponse {
        var type: MediaType? = fixture.mediaType
        if !fixture.isMediaTypeExact {
            if let declared = declaration?.content(for: type)?.mediaType {
                type = declared.isWildcard ? type : declared
            } else if fixture.source.bytes.isEmpty {
                type = nil
            }
        }
        var response = CannedResponse(
            .status(status), mediaType: type?.text, headers: headers(of: declaration, beside: fixture.allHeaders),
            body: Array(fixture.source.bytes), origin: .fixture(path: fixture.source.path))
        response.isBrokenOnPurpose = fixture.isInvalid
        return response
    }

    /// A response from the contract alone, in any of its media types or in that of `content`. `subject` is what a
    /// failure calls it.
    mutating func response(
        to method: String, status: Int, declaration: BodyDeclaration, as content: MediaContent? = nil, subject: String
    ) throws(Finding) -> CannedResponse {
        let isEmpty: Bool = declaration.contents.isEmpty || HTTPResponse.hasNoBody(status: status, method: method)
        let made: (body: Body, origin: CannedResponse.Origin)? =
            isEmpty
            ? nil : try body(among: content.map { [$0] } ?? declaration.preferredContents, status: status, of: subject)
        return CannedResponse(
            .status(status), mediaType: made?.body.mediaType?.text, headers: headers(of: declaration, beside: [:]),
            body: made.map { Array($0.body.source.bytes) } ?? [], origin: made?.origin ?? .noBody)
    }

    /// One of the contract's named examples as a response. Throws if it breaks the contract.
    func response(from example: Example, status: Int, declaration: BodyDeclaration, as content: MediaContent)
        throws(Finding) -> CannedResponse
    {
        let bodies: [Body] = Array(spellings(of: [example.value], in: content))
        guard let body = bodies.first(where: { fault(of: $0, in: content) == nil }).map({ respelled($0, of: content) })
        else {
            throw Finding(
                .invalidExample, "this example breaks the contract, so it is not served; `stubwright check` says how",
                at: example.value.keyLocation
            ).withoutExcerpt
        }
        return CannedResponse(
            .status(status), mediaType: body.mediaType?.text, headers: headers(of: declaration, beside: [:]),
            body: body.bytes, origin: .example)
    }

    /// An example before a sample, of the first type that has either. Throws why the first type has neither.
    private mutating func body(among contents: [MediaContent], status: Int, of subject: String) throws(Finding)
        -> (body: Body, origin: CannedResponse.Origin)
    {
        var failures: [Finding] = []
        for content in contents {
            if let example = examples(of: content).first(where: { fault(of: $0, in: content) == nil }) {
                return (respelled(example, of: content), .example)
            }
            do {
                return (try sample(of: content, status: status, for: subject), .sample)
            } catch {
                failures.append(error)
            }
        }
        throw failures[0]
    }

    /// The first field of each name in `given`, and a value for each other header that the response must have.
    private func headers(of declaration: BodyDeclaration?, beside given: HTTPHeaders) -> HTTPHeaders {
        var taken: Set<String> = []
        var headers = HTTPHeaders(given.fields.filter { taken.insert($0.name.lowercased()).inserted })
        headers.fields += contract.requiredHeaders(of: declaration, besides: taken, dates: dates).fields
        return headers
    }

    /// The examples of the media type, then those of its schema, each in every spelling that may be meant.
    private func examples(of content: MediaContent) -> some Sequence<Body> {
        var values: [Node] = ((try? contract.examples(of: content)) ?? []).map(\.value)
        for schema in [content.schema, try? content.schema.map(contract.resolve)] {
            values += [schema?["example"]].compactMap { $0 } + (schema?["examples"]?.items ?? [])
        }
        return spellings(of: values, in: content)
    }

    private func spellings(of values: [Node], in content: MediaContent) -> some Sequence<Body> {
        let type: MediaType = content.mediaType.type == "text" ? MediaType("text/plain") : .json
        let sent: MediaType = content.mediaType.isWildcard ? type : content.mediaType
        let events: EventSchema? = contract.eventSchema(of: content)
        return values.lazy.compactMap { [exampleSecrets] in exampleSecrets.redacted($0, of: content.node) }.flatMap {
            (value: Node) -> [Body] in
            if let events { return [Body(bytes: events.text(ofExample: value).utf8, mediaType: sent)] }
            var texts: [String] = []
            // JSON is often written inside a string.
            if let text = value.string,
                !sent.isJSON || [.object, .array].contains((try? Document.parse(json: text))?.root.kind)
            {
                texts.append(text)
            }
            if sent.isJSON { texts.append(value.json(indent: 2)) }
            return texts.map { Body(source: Source(path: "", text: $0), mediaType: sent) }
        }
    }

    /// A valid example, with its dates written as the server writes them if it is still valid then.
    private func respelled(_ example: Body, of content: MediaContent) -> Body {
        guard dates != DateHabits() else { return example }
        let parsed: JSON? = example.mediaType?.isJSON == true ? (try? example.json()).map { JSON($0.root) } : nil
        let original: JSON = parsed ?? .string(String(decoding: example.bytes, as: UTF8.self))
        let value: JSON = Sampler(contract: contract, content: content, direction: .response, subject: "")
            .respelled(original, by: dates)
        guard value != original else { return example }
        var text: String = value.text(indent: 2)
        if parsed == nil, case .string(let plain) = value { text = plain }
        let body = Body(source: Source(path: "", text: text), mediaType: example.mediaType)
        return fault(of: body, in: content) == nil ? body : example
    }

    private mutating func sample(of content: MediaContent, status: Int, for subject: String) throws(Finding) -> Body {
        // The sampler starts from the entry's example, which makes the sample that entry's alone.
        let hasExample: Bool = content.node["example"] != nil || content.node["examples"] != nil
        let key: SampleKey? = (hasExample ? nil : content.schema).map { schema in
            let named: Node? = schema.count == 1 ? try? schema["$ref"].map(contract.registry.target(of:)) : nil
            return SampleKey(schema: named ?? schema, mediaType: content.mediaType, status: status)
        }
        if let known = key.flatMap({ samples[$0] }) { return known }
        let body: Body = try Sampler(
            contract: contract, content: content, direction: .response, subject: subject, status: status, cipher: cipher
        ).body(indent: 2, dates: dates)
        if var fault = fault(of: body, in: content) {
            fault.message = "in its sample, \(fault.message)"
            fault.location = fault.notes.first?.location
            throw fault
        }
        if let key { samples[key] = body }
        return body
    }

    /// The body's first error. A rule that the project has relaxed still counts, since nobody chose this body.
    private func fault(of body: Body, in content: MediaContent) -> Finding? {
        let findings: [Finding] = checker.findings(for: body, against: .content(content, .response))
        return findings.first { $0.severity == .error || checker.options.rules.refuses([$0]) }
    }
}

extension BodyDeclaration {
    /// JSON first, and then the rest in the contract's order.
    var preferredContents: [MediaContent] {
        guard let first = content(for: nil) else { return [] }
        return [first] + contents.filter { $0.mediaType != first.mediaType }
    }
}

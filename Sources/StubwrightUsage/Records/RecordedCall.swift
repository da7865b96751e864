import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// The names in one request: of its parameters, its credentials' schemes, its media type and its body's keys.
struct RecordedCall {
    /// Each as `key(of:in:)` gives it.
    var parameters: Set<String> = []
    var schemes: Set<String> = []
    /// As the contract declares it. Nil for no body, and empty for one that fits no declared type.
    var mediaType: String?
    /// Nil for a body that could not be read as an object or a list.
    var shape: SentShape?

    static func key(of name: String, in place: String) -> String { "\(place) \(name)" }

    var json: JSON {
        var json: JSON = [:]
        json["parameters"] = JSON(names: parameters.sorted())
        json["schemes"] = JSON(names: schemes.sorted())
        json["mediaType"] = mediaType.map(JSON.string)
        json["body"] = shape?.json
        return json
    }
}

extension RecordedCall {
    init(_ json: JSON) {
        parameters = Set(json["parameters"]?.items.compactMap(\.string) ?? [])
        schemes = Set(json["schemes"]?.items.compactMap(\.string) ?? [])
        mediaType = json["mediaType"]?.string
        shape = json["body"].map { SentShape($0) }
    }
}

extension UsageRecord {
    /// A request, with what `router`'s contract made of it. `isSecret` is asked about each key of the body that the
    /// contract does not declare; no other word of the request's own is kept.
    package init(
        of request: HTTPRequest, readAs verdict: ExchangeVerdict, to operation: APIOperation, by router: Router,
        isSecret: (String) -> Bool
    ) throws(Finding) {
        let contract: Contract = router.contract
        let text = MessageText(request)
        let named: [Parameter.Place: [NamedSlice]] = [
            .query: URLParts(request.url).query, .header: text.headers, .cookie: text.cookies,
        ]
        var call = RecordedCall(schemes: Set(router.schemes(carriedBy: request)))
        for parameter in try router.parameters(of: operation) {
            let name: String = parameter.place == .header ? parameter.name.lowercased() : parameter.name
            // The verdict has those that are spread over other names, and lacks those whose values cannot be read.
            if named[parameter.place]?.contains(where: { $0.name == name }) == true
                || verdict.parameters.contains(where: { $0.name == parameter.name && $0.place == parameter.place })
            {
                call.parameters.insert(RecordedCall.key(of: parameter.name, in: parameter.place.rawValue))
            }
        }
        let checker = ContractChecker(contract: contract)
        let expectation: BodyExpectation = checker.expectation(for: text.mediaType, as: .request, of: operation)
        if request.body != .absent { call.mediaType = expectation.content?.mediaType.text ?? "" }
        let json: JSON = DeepStack.run {
            if let schema = expectation.content?.schema, let body = text.content,
                let root = checker.structure(of: body, against: expectation)?.root
            {
                call.shape = contract.withValidator {
                    SentShape(of: root, in: $0.outline(at: schema), isSecret: isSecret)
                }
            }
            return call.json
        }
        self.init(.request, of: operation, in: contract, content: json)
    }
}

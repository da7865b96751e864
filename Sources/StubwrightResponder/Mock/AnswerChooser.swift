import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Chooses what one operation answers to each request, on one thread at a time.
final class AnswerChooser {
    private let operation: APIOperation
    private let checker: ContractChecker
    private let rules: RuleSettings
    private var offers: ResponseOffers
    private var requests: NamedRequests = NamedRequests()

    init(
        of operation: APIOperation, fixtures: OperationFixtures, checker: ExchangeChecker, rules: RuleSettings,
        maker: ResponseMaker
    ) {
        self.operation = operation
        self.checker = checker.bodies
        self.rules = rules
        offers = ResponseOffers(of: operation, fixtures: fixtures.responses, checker: checker, maker: maker)
        requests = NamedRequests(
            fixtures.requests.filter { offers.fixturesByName[$0.name] != nil }.map {
                ($0.name, content(of: $0.body))
            })
    }

    /// Adds to the call's findings if it accepts none of the operation's media types.
    func answer(_ call: inout MockCall) -> MockAnswer {
        var answer: MockAnswer = choose(for: &call)
        swap(&answer.notes, &offers.notes)
        swap(&answer.findings, &offers.findings)
        return answer
    }

    private func choose(for call: inout MockCall) -> MockAnswer {
        let accepted = AcceptedTypes(call.request.headers)
        let named: [Int] = offersNamed(by: call)
        let asked: [Int] = call.preferences.isEmpty ? named : offers(preferredBy: call.preferences, named: named)
        let isAcceptable: Bool = asked.contains { suits(accepted, $0) } || acceptsASuccess(accepted)
        let mismatch: [Finding] = isAcceptable ? [] : FindingFinisher.graded([unacceptable]) { _ in rules }
        let status: Int? = refusal(of: call.findings, isUnacceptable: mismatch.hasErrors)
        call.findings += mismatch
        if let status { return refuse(with: status, preferring: asked, accepted: accepted) }

        guard call.preferences.isEmpty else {
            let code: Int? = call.preferences.code.flatMap { Int($0) }
            return offers.answer(among: asked, status: code, accepted: accepted, insists: false)
                ?? MockAnswer(problem: 404, missing(call.preferences))
        }
        // A server sends its errors in whichever type it has them.
        let usable: [Int] = named.filter {
            offers.all[$0].status >= 400 || !isAcceptable || accepted.rating(of: offers.all[$0].mediaType) != nil
        }
        if !usable.isEmpty, let answer = offers.answer(among: usable, accepted: accepted, insists: false) {
            return answer
        }
        for (status, candidates) in offers.defaults {
            let insists: Bool = isAcceptable && status < 400
            if let answer = offers.answer(among: candidates, status: status, accepted: accepted, insists: insists) {
                return answer
            }
            // Another status is for another media type, and no stand-in for a body that cannot be made.
            if offers.suit(candidates, accepted) { break }
        }
        guard offers.declared.isEmpty, offers.defaults.isEmpty else {
            if offers.findings.contains(where: \.breaksAnswer) {
                return MockAnswer(problem: 500, "the contract's answer to \(operation.identifier) is broken")
            }
            return MockAnswer(problem: 501, "no answer can be made for \(operation.identifier); give it a fixture")
        }
        return MockAnswer(HTTPResponse(status: 200), origin: "no body (\(operation.identifier) declares no response)")
    }

    /// The fixtures of the first name that the request gives: in its path, in its query, or by its body.
    private func offersNamed(by call: MockCall) -> [Int] {
        guard !offers.fixturesByName.isEmpty else { return [] }
        for value in call.verdict.urlValues {
            if let found = offers.fixturesByName[value] { return found }
        }
        guard !requests.isEmpty, let sent = call.verdict.requestBody.map(content(of:)) else { return [] }
        return requests.name(of: sent).flatMap { offers.fixturesByName[$0] } ?? []
    }

    private func content(of body: Body) -> NamedRequests.Content {
        var bytes: ArraySlice<UInt8> = body.bytes[...]
        while bytes.last == 0x0A || bytes.last == 0x0D { bytes.removeLast() }
        let expectation: BodyExpectation = checker.expectation(for: body.mediaType, as: .request, of: operation)
        return NamedRequests.Content(value: checker.structure(of: body, against: expectation)?.root, bytes: bytes)
    }

    private func offers(preferredBy preferences: Preferences, named: [Int]) -> [Int] {
        let byName: [Int]? = preferences.example.map {
            (offers.fixturesByName[$0] ?? []) + (offers.examplesByName[$0] ?? [])
        }
        guard let code = preferences.code else { return byName ?? [] }
        guard let status = Int(code), (200..<600).contains(status) else { return [] }
        let keys: ArraySlice<ResponseKey> = offers.keys(for: status)
        return (byName ?? named).filter { keys.contains(offers.all[$0].key) }
            + (byName == nil ? offers.offers(for: status) : [])
    }

    private func missing(_ preferences: Preferences) -> String {
        let choices: [String] =
            preferences.example == nil
            ? Set(offers.all.map(\.key.text)).sorted()
            : Set(offers.fixturesByName.keys).union(offers.examplesByName.keys).sorted().map(\.quoted)
        let known: String = choices.isEmpty ? "" : "; it has \(choices.listed("and"))"
        return "\(operation.identifier) cannot give what Prefer asks for\(known)"
    }

    private func suits(_ accepted: AcceptedTypes, _ index: Int) -> Bool {
        offers.all[index].mediaType.flatMap(accepted.rating) != nil
    }

    /// True also where the first success has no body, or there is none.
    private func acceptsASuccess(_ accepted: AcceptedTypes) -> Bool {
        guard let first = offers.defaults.first, first.status < 400,
            first.offers.contains(where: { offers.all[$0].mediaType != nil })
        else { return true }
        return offers.defaults.contains { $0.offers.contains { suits(accepted, $0) } }
    }

    private var unacceptable: Finding {
        let types: Set<String> = Set(offers.defaults.flatMap(\.offers).compactMap { offers.all[$0].mediaType?.essence })
        return Finding(
            .undeclaredMediaType,
            "the Accept header allows nothing that \(operation.identifier) answers with: \(types.sorted().listed("or"))",
            at: operation.location
        ).withoutExcerpt
    }

    /// The status for a request that cannot be served. 500 is for one that a broken contract kept from being checked.
    private func refusal(of findings: [Finding], isUnacceptable: Bool) -> Int? {
        guard findings.hasErrors || isUnacceptable else { return nil }
        let errors: [Finding] = findings.filter(\.blamesMessage)
        if errors.contains(where: { $0.rule == .missingCredentials }) { return 401 }
        // The parts of a multipart body have media types too, and findings about those point into the body.
        let isOfWrongType: Bool = errors.contains {
            ($0.rule == .undeclaredMediaType && $0.location?.path != "request body")
                || ($0.rule == .missingHeader && $0.subject == "header content-type")
        }
        if isOfWrongType { return 415 }
        if isUnacceptable { return 406 }
        if errors.isEmpty { return 500 }
        return offers.declared.contains(.exact(400)) && !offers.declared.contains(.exact(422)) ? 400 : 422
    }

    /// Of the fixtures that the request names, only one of the refusal's status may answer.
    private func refuse(with status: Int, preferring asked: [Int], accepted: AcceptedTypes) -> MockAnswer {
        guard status != 500 else { return MockAnswer(problem: 500, "the request could not be checked") }
        let keys: ArraySlice<ResponseKey> = offers.keys(for: status)
        let candidates: [Int] = asked.filter { keys.contains(offers.all[$0].key) } + offers.offers(for: status)
        let declared: MockAnswer? = offers.answer(among: candidates, status: status, accepted: accepted, insists: false)
        if var declared, declared.response.body != .absent {
            declared.origin += ", as a refusal"
            return declared
        }
        return MockAnswer(
            problem: status, "the request breaks the contract", headers: declared?.response.headers ?? [:])
    }
}

extension Finding {
    /// Whether this is a fault in the contract, and not a limit of the sampler.
    fileprivate var breaksAnswer: Bool { isFatal && rule != .noSample && rule != .limit }

    /// Whether this is an error in a request or response, and not in the contract that it was held to.
    package var blamesMessage: Bool { severity == .error && (!isFatal || rule == .limit) }
}

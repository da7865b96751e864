import StubwrightDocument
import StubwrightHTTP

/// A request and its response, each with what the contract says of its secrets.
struct ReadExchange {
    struct Message {
        let text: MessageText
        /// Nil for a response.
        var path: [Template]?
        private(set) var headMarks: SecretMarks = SecretMarks()
        /// Nil where there is no body, or no operation is known.
        private(set) var contract: (checker: ContractChecker, expectation: BodyExpectation)?

        init(_ text: MessageText, as part: BodyPart, of operation: APIOperation?, checker: ContractChecker?) {
            self.text = text
            guard let checker, let operation else { return }
            headMarks = checker.contract.marks(ofHeadOf: operation)
            guard text.body != nil else { return }
            contract = (checker, checker.expectation(for: text.mediaType, as: part, of: operation))
        }

        /// The secrets of the URL and the headers, placed in `text.head`.
        func headSecrets(by policy: SecretPolicy) -> [Secret] {
            policy.search(marks: headMarks, isHead: true) { search in
                (path.map { search.secrets(in: URLParts(text.subject), path: $0) } ?? [])
                    + search.secrets(inHeaders: text.headers)
            }
        }

        func parts(by policy: SecretPolicy) -> [HiddenParts] {
            let head = HiddenParts(of: text.head, headSecrets(by: policy))
            guard let body = text.content, body.mediaType?.isCode != true else { return [head] }
            guard let (checker, expectation) = contract else {
                return [head, policy.parts(of: Payload(body), marks: SecretMarks())]
            }
            let payload: Payload = checker.payload(of: body, against: expectation)
            return [head, policy.parts(of: payload, marks: checker.contract.marks(for: expectation))]
        }
    }

    private(set) var request: Message
    let response: Message?

    init(_ exchange: Exchange, checker: ExchangeChecker?) {
        self.init(
            checker?.route(exchange) ?? ExchangeVerdict(exchange, routing: { _ in .otherHost }),
            checker: checker?.bodies)
    }

    /// A request that calls no operation is read as the nearest one, whose secrets it most likely has.
    init(_ verdict: ExchangeVerdict, checker: ContractChecker?) {
        let (operation, path): (APIOperation?, [Template]) = verdict.nearestRoute
        request = Message(verdict.request, as: .request, of: operation, checker: checker)
        request.path = path
        response = verdict.response.map {
            Message($0, as: .response(.exact(verdict.status ?? 0)), of: operation, checker: checker)
        }
    }

    func parts(by policy: SecretPolicy) -> [HiddenParts] {
        request.parts(by: policy) + (response?.parts(by: policy) ?? [])
    }
}

extension MediaType {
    /// A script names secrets all over, and holds none that a body would repeat.
    var isCode: Bool { ["javascript", "css"].contains(where: subtype.hasSuffix) }
}

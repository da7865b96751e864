import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// What one exchange turned out to be, and what is wrong with it.
package struct ExchangeVerdict: Sendable {
    package let routing: Routing
    /// Nil unless `routing` found one.
    package internal(set) var operation: APIOperation?
    /// The request's parameters that were present and could be read, whether or not they are valid.
    package internal(set) var parameters: [DecodedParameter] = []
    /// Empty for another host: whether that is a fault is for the caller to say.
    package internal(set) var requestFindings: [Finding] = []
    package internal(set) var responseFindings: [Finding] = []
    /// Whether something that the contract requires is absent, and may be only because the recorder removes credentials.
    fileprivate(set) var lacksRemovedCredentials: Bool = false
    var request: MessageText
    let url: URLParts
    var response: MessageText?
    let status: Int?

    init(_ exchange: Exchange, routing: (URLParts) -> Routing) {
        request = MessageText(exchange.request)
        response = exchange.response.map(MessageText.init)
        status = exchange.response?.status
        url = URLParts(request.subject)
        self.routing = routing(url)
    }

    package var findings: [Finding] { requestFindings + responseFindings }

    fileprivate mutating func excuseAbsence(from message: MessageText) {
        if message.recording.droppedHeaders == .credentials { lacksRemovedCredentials = true }
    }
}

/// Checks whole exchanges against one contract, with no I/O. Findings have their default severities, as those of
/// `ContractChecker` do. Safe to share between threads.
package struct ExchangeChecker: Sendable {
    package var bodies: ContractChecker
    package let router: Router

    /// A `baseURL` stands in for the contract's servers.
    package init(_ bodies: ContractChecker, baseURL: String? = nil) {
        self.init(bodies, router: Router(bodies.contract, baseURL: baseURL))
    }

    /// For a caller that keeps one router and varies the options.
    package init(_ bodies: ContractChecker, router: Router) {
        self.bodies = bodies
        self.router = router
    }

    /// `excusedAbsence` is as for `ParameterCheck`.
    private typealias Judgement = (findings: [Finding], excusedAbsence: Bool)

    private var contract: Contract { bodies.contract }

    package func check(_ exchange: Exchange) -> ExchangeVerdict { check(route(exchange)) }

    package func check(_ routed: ExchangeVerdict) -> ExchangeVerdict {
        var verdict: ExchangeVerdict = judge(routed)
        guard !verdict.findings.isEmpty else { return verdict }
        let evidence: Evidence = evidence(of: verdict)
        verdict.requestFindings = verdict.requestFindings.about(evidence)
        verdict.responseFindings = verdict.responseFindings.about(evidence)
        return verdict
    }

    /// An exchange that has been routed, and not judged.
    package func route(_ exchange: Exchange) -> ExchangeVerdict {
        ExchangeVerdict(exchange) { router.route(method: exchange.request.method, url: $0) }
    }

    private func judge(_ verdict: ExchangeVerdict) -> ExchangeVerdict {
        var verdict = verdict
        let url: URLParts = verdict.url
        switch verdict.routing {
        case .otherHost: return verdict
        case .unknown(let miss):
            verdict.requestFindings = [
                contract.unreadablePaths.first?.noting(Note(miss.finding.message, at: url.rawPath.location)).retelling([
                    miss.finding
                ])
                    ?? miss.finding
            ]
            return verdict
        case .found(let routes):
            // Where no URL tells operations apart, the exchange is taken for the one that it fits best.
            let verdicts: [ExchangeVerdict] = routes.map { route in
                var tried: ExchangeVerdict = verdict
                tried.operation = route.operation
                check(requestOf: &tried, url: url, route: route)
                if let response = verdict.response, let status = verdict.status {
                    let judged: Judgement = judge(response, status: status, of: route.operation)
                    tried.responseFindings = judged.findings
                    if judged.excusedAbsence { tried.excuseAbsence(from: response) }
                }
                return tried
            }
            if verdicts.count == 1 { return verdicts[0] }
            return verdicts.min { Self.weight(of: $0.findings) < Self.weight(of: $1.findings) } ?? verdict
        }
    }

    /// Checks a response alone, where its operation is already known, as it is for a stub.
    package func findings(for response: HTTPResponse, of operation: APIOperation) -> [Finding] {
        let text = MessageText(response)
        return judge(text, status: response.status, of: operation).findings
            .about(evidence(ofResponse: text, status: response.status, of: operation))
    }

    private static func weight(of findings: [Finding]) -> (errors: Int, all: Int) {
        (findings.filter { $0.severity == .error }.total, findings.total)
    }

    private func check(requestOf verdict: inout ExchangeVerdict, url: URLParts, route: Route) {
        let request: MessageText = verdict.request
        let operation: APIOperation = route.operation
        do {
            let parameters: [Parameter] = try router.parameters(of: operation)
            let declaration: BodyDeclaration? = try contract.requestBody(of: operation)
            contract.withValidator(options: bodies.options) {
                var check = ParameterCheck(
                    request, direction: .request, owner: operation.identifier, validator: $0, security: router.security)
                check.check(parameters, route: route, url: url)
                verdict.parameters = check.values
                verdict.requestFindings = check.findings
                if check.excusedAbsence { verdict.excuseAbsence(from: request) }
            }
            let refusals: [Finding] = router.security.findings(for: operation, request: request, url: url)
            if !refusals.isEmpty, router.mayHaveBeenAuthorized(request, url: url, for: operation) {
                verdict.excuseAbsence(from: request)
            } else {
                verdict.requestFindings += refusals
            }
            if request.body != nil || !request.isBodyCaptured {
                verdict.requestFindings += bodyFindings(
                    in: request, declaration: declaration, as: .request, of: operation)
            } else if let declaration, declaration.isRequired {
                verdict.requestFindings.append(
                    absence(
                        from: request, as: .request, of: operation, at: declaration.node["required"] ?? declaration.node
                    ))
            }
        } catch {
            verdict.requestFindings = [error]
        }
    }

    private func judge(_ response: MessageText, status: Int, of operation: APIOperation) -> Judgement {
        let part: BodyPart = .response(.exact(status))
        do {
            guard let declaration = try contract.body(part, of: operation) else {
                // Caches answer this by themselves, so few contracts list it.
                if status == 304, operation.method == "GET" || operation.method == "HEAD" { return ([], false) }
                return (presentBodyFindings(in: response, as: part, of: operation), false)
            }
            var judged: Judgement = try judge(
                headersOf: response, declaration: declaration, owner: part.phrase(of: operation))
            let isBodiless: Bool = HTTPResponse.hasNoBody(status: status, method: operation.method)
            if isBodiless, response.body == nil || status == 304 { return judged }
            if response.body != nil || !response.isBodyCaptured {
                judged.findings += bodyFindings(in: response, declaration: declaration, as: part, of: operation)
            } else if let content = declaration.content(for: response.mediaType)
                ?? declaration.contents.first
            {
                let isText: Bool = contract.withValidator(options: bodies.options) { validator in
                    content.schema.map { validator.outline(at: $0).types.contains(.string) } ?? true
                }
                judged.findings +=
                    content.mediaType.isJSON
                        || !(isText || [.jsonSequence, .eventStream].contains(content.mediaType.format))
                    ? [absence(from: response, as: part, of: operation, at: content.node)]
                    : presentBodyFindings(in: response, as: part, of: operation, assuming: content.mediaType)
            }
            return judged
        } catch {
            return ([error], false)
        }
    }

    private func judge(headersOf response: MessageText, declaration: BodyDeclaration, owner: String) throws(Finding)
        -> Judgement
    {
        let headers: [Parameter] = try contract.headers(of: declaration.node)
        return contract.withValidator(options: bodies.options) { validator in
            var check = ParameterCheck(
                response, direction: .response, owner: owner, validator: validator, security: router.security)
            for header in headers { check.check(header: header) }
            return (check.findings, check.excusedAbsence)
        }
    }

    /// For a body that is present, or was not captured.
    private func bodyFindings(
        in message: MessageText, declaration: BodyDeclaration?, as part: BodyPart, of operation: APIOperation
    ) -> [Finding] {
        let contents: [MediaContent] = declaration?.contents ?? []
        guard let content = declaration?.content(for: message.mediaType) else {
            return contents.isEmpty && message.body == nil
                ? [] : presentBodyFindings(in: message, as: part, of: operation)
        }
        if message.body != nil || part == .request, let fault = message.multipartFault { return [fault] }
        func unchecked(because reason: String) -> [Finding] {
            guard let schema = content.schema ?? content.itemSchema,
                !contract.withValidator({ $0.schema(at: schema).isOpaque })
            else { return [] }
            return [
                Finding(
                    .uncheckedBody, "the body of \(part.phrase(of: operation)) \(reason)", at: message.subject.location,
                    notes: [Note("its schema is here", at: schema.keyLocation)])
            ]
        }
        guard let body = message.content else {
            let isCompressed: Bool = part == .request && message.header("content-encoding") != nil
            let fate: String = message.recording.bodyFate ?? (isCompressed ? "is compressed" : "was not captured")
            return unchecked(because: "\(fate), so it was not checked")
        }
        if let charset = body.unreadableCharset {
            return unchecked(because: "is in the charset \(charset.printable), so it was not checked")
        }
        var findings: [Finding] =
            body.isLossy
            ? unchecked(because: "lost characters in the recording, so the text around them was not checked") : []
        if message.mediaType == nil, !contents.contains(where: { $0.mediaType == .any }),
            !message.recording.mayHaveDropped(header: "content-type")
        {
            // A server picks its parser by this header, while an app mostly decodes whatever comes.
            findings.append(
                Finding(
                    .missingHeader, "\(part.phrase(of: operation)) has a body but no Content-Type header",
                    at: message.subject.location, severity: part == .request ? .error : .warning,
                    notes: [
                        Note(
                            "it can be \(contents.map(\.mediaType.text).listed("or"))", at: contents[0].node.keyLocation
                        )
                    ]
                ).with(subject: "header content-type"))
        }
        return findings + presentBodyFindings(in: message, as: part, of: operation)
    }

    /// What `ContractChecker` finds, with a wrong status or media type located where the message states it.
    private func presentBodyFindings(
        in message: MessageText, as part: BodyPart, of operation: APIOperation, assuming type: MediaType? = nil
    ) -> [Finding] {
        var body = Body(
            source: message.body ?? Source(path: message.head.path + " body", text: ""),
            mediaType: message.mediaType ?? type.flatMap { $0.isWildcard ? MediaType("text/plain") : $0 })
        body.lacksFiles = message.lacksFiles
        body.isLossy = message.recording.isLossy
        return bodies.findings(for: body, as: part, of: operation).map { original in
            var finding: Finding = original
            guard finding.location?.path == body.source.path, finding.location?.source == nil || message.body == nil
            else {
                return finding
            }
            if finding.rule == .undeclaredMediaType, let header = message.header("content-type") {
                finding.location = header.location
            } else if finding.rule == .undeclaredStatus || message.body == nil {
                finding.location = message.subject.location
            }
            return finding
        }
    }

    private func absence(from message: MessageText, as part: BodyPart, of operation: APIOperation, at node: Node)
        -> Finding
    {
        Finding(
            .missingBody, "\(part.phrase(of: operation)) must have a body, but has none", at: message.subject.location,
            notes: [Note("the contract says so here", at: node.keyLocation)])
    }
}

extension MessageText {
    /// Why no server could take this message's multipart body apart, whatever its schema.
    fileprivate var multipartFault: Finding? {
        guard let type = mediaType, type.format == .multipart else { return nil }
        guard type.boundary != nil else {
            return Finding(
                .syntax, "the Content-Type has no boundary, without which the parts cannot be told apart",
                at: header("content-type")?.location,
                notes: [Note("write it as \(type.essence); boundary=…, or let the code that writes the body set it")]
            ).with(subject: "boundary")
        }
        do {
            if let body { try MultipartPart.requireSound(SourceSlice(body), of: type) }
            return nil
        } catch {
            return error
        }
    }
}

import StubwrightAuthoring
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Makes the request for an operation from the contract's examples, the configuration and the environment.
struct RequestMaker {
    /// Serves for any one security scheme that has no variable of its own.
    static let usualVariable: String = "STUBWRIGHT_TOKEN"

    private let router: Router
    private var credentials: [String: String] = [:]
    private var usualCredential: String?
    private var headers: HTTPHeaders = [:]
    private var sharedValues: [String: JSON] = [:]
    private var ownValues: [Node: [String: JSON]] = [:]
    private(set) var skipped: Set<Node> = []
    private(set) var variables: [String] = []
    private(set) var secrets: [String] = []

    private var contract: Contract { router.contract }

    /// Everything is looked up here, so that a slip stops the run before its first request.
    init(router: Router, settings: VerifySettings, options: VerifyOptions) throws(Finding) {
        self.router = router
        usualCredential = try? secret(VerifySettings.Variable(Self.usualVariable), for: "")
        let schemes: [String] = router.securitySchemeNames
        for (scheme, variable) in options.credentials {
            guard schemes.contains(scheme) else {
                let known: String = schemes.isEmpty ? "it has none, so use --header" : "it has \(schemes.listed("and"))"
                throw Finding(.usage, "--credential names no security scheme of \(contract.name); \(known)", at: nil)
            }
            credentials[scheme] = try secret(variable, for: "the credential for \(scheme)")
        }
        for (node, variable) in settings.credentials where credentials[node.scalarText ?? ""] == nil {
            let scheme: String = try node.text()
            guard schemes.contains(scheme) else { throw node.unknown("security scheme", among: schemes) }
            credentials[scheme] = try secret(variable, for: "the credential for \(scheme)")
        }
        for (name, value) in options.headers.map({ ($0.name, VerifySettings.Value.secret($0.variable)) })
            + settings.headers
        where headers[name] == nil {
            if case .string(let text) = try resolve(value, for: "a header") {
                headers.fields.append(HTTPHeaders.Field(name, text))
            }
        }
        sharedValues = try resolve(settings.parameters, among: contract.operations)
        for (name, parameters) in settings.operations {
            let operation: APIOperation = try operation(name)
            ownValues[operation.node] = try resolve(parameters, among: [operation])
        }
        for name in settings.skipped { skipped.insert(try operation(name).node) }
    }

    private func operation(_ name: Node) throws(Finding) -> APIOperation {
        do {
            return try contract.operation(named: try name.text())
        } catch {
            throw name.configurationError(error.message)
        }
    }

    private mutating func secret(_ variable: VerifySettings.Variable, for purpose: String) throws(Finding) -> String {
        let value: String = try variable.value(for: purpose)
        variables.append(variable.name)
        secrets.append(value)
        return value
    }

    private mutating func resolve(_ value: VerifySettings.Value, for purpose: String) throws(Finding) -> JSON {
        switch value {
        case .literal(let json): json
        case .secret(let variable): .string(try secret(variable, for: purpose))
        }
    }

    private mutating func resolve(
        _ values: [(name: Node, value: VerifySettings.Value)], among operations: [APIOperation]
    )
        throws(Finding) -> [String: JSON]
    {
        guard !values.isEmpty else { return [:] }
        let names: Set<String> = Set(
            operations.flatMap { operation in
                ((try? router.parameters(of: operation)) ?? []).map(\.name)
                    + operation.plainPath.split(atEach: "{").dropFirst().map { $0.split(atFirst: "}").before }
            })
        var resolved: [String: JSON] = [:]
        for (node, value) in values {
            let name: String = try node.text()
            guard names.contains(name) else { throw node.unknown("parameter", among: names.sorted()) }
            resolved[name] = try resolve(value, for: "the parameter \(name.quoted)")
        }
        return resolved
    }

    /// Throws `skipped-operation` where a value is lacking. `savedBody` is the operation's request fixture, if any.
    func request(for operation: APIOperation, savedBody: Body?) throws(Finding) -> HTTPRequest {
        var values: [String: JSON] = sharedValues.merging(ownValues[operation.node] ?? [:]) { $1 }
        var lacking: [Parameter] = []
        for parameter in try router.parameters(of: operation)
        where values[parameter.name] == nil && (parameter.isRequired || parameter.place == .path) {
            if parameter.place == .header, headers[parameter.name] != nil { continue }
            values[parameter.name] = parameter.example(in: contract)
            if values[parameter.name] == nil { lacking.append(parameter) }
        }
        let hint =
            "give the parameter an example, or a value under verify.\(contract.name).parameters in stubwright.yaml"
        if let first = lacking.first {
            let names: String = lacking.map(\.name.quoted).listed("and")
            throw skip(operation, "there is no value for \(names)", notes: [Note(hint, at: first.node.location)])
        }
        var request: HTTPRequest
        do {
            request = try router.request(for: operation, values: values)
        } catch {
            throw error.isFatal ? error : skip(operation, error.message)
        }
        let success: [MediaType] =
            try contract.responses(of: operation).first { !$0.key.isFailure }
            .flatMap { try? contract.body(of: $0, in: operation) }?.contents.map(\.mediaType) ?? []
        if let wanted = success.first(where: \.isJSON) ?? success.first, request.headers["Accept"] == nil {
            request.headers.fields.append(HTTPHeaders.Field("Accept", wanted.text))
        }
        try addBody(savedBody, to: &request, of: operation)
        let requirements: [[String]] = router.securityRequirements(of: operation).filter { !$0.isEmpty }
        let met: [String]? =
            requirements.first { $0.allSatisfy { credentials[$0] != nil } }
            ?? requirements.first { usualCredential != nil && $0.filter { credentials[$0] == nil }.count == 1 }
        for scheme in met ?? [] {
            router.authorize(&request, scheme: scheme, secret: credentials[scheme] ?? usualCredential ?? "")
        }
        request.headers.merge(headers)
        return request
    }

    /// Whether a request has a body, or a parameter whose value is neither configured nor one of a list. Either may
    /// hold an id that exists only in an example.
    func namesExample(in request: HTTPRequest, of operation: APIOperation) -> Bool {
        let configured: [String: JSON] = sharedValues.merging(ownValues[operation.node] ?? [:]) { $1 }
        return request.body.bytes != nil
            || ((try? router.parameters(of: operation)) ?? []).contains { parameter in
                let schema: Node? = parameter.schema.flatMap { try? contract.resolve($0) }
                let isGiven: Bool =
                    configured[parameter.name] != nil || (parameter.place == .header && headers[parameter.name] != nil)
                return (parameter.isRequired || parameter.place == .path) && !isGiven && schema?["enum"] == nil
                    && schema?["const"] == nil
            }
    }

    private func addBody(_ saved: Body?, to request: inout HTTPRequest, of operation: APIOperation) throws(Finding) {
        guard operation.method != "HEAD", let declaration = try contract.requestBody(of: operation),
            declaration.isRequired || operation.method != "GET"
        else { return }
        let content: MediaContent? = declaration.content(for: saved?.mediaType)
        if let saved {
            let text: Source = try saved.source.decoded()
            request.body = content?.mediaType.format == .form ? HTTPBody(text: text.text.trimmed) : HTTPBody(text.bytes)
        } else if let content, content.mediaType.isJSON, let example = try contract.examples(of: content).first {
            request.body = HTTPBody(text: example.value.json())
        } else {
            guard declaration.isRequired else { return }
            throw skip(operation, "it needs a body, and has neither a request fixture nor an example")
        }
        let type: MediaType =
            content.flatMap { $0.mediaType.isWildcard ? nil : $0.mediaType } ?? saved?.mediaType ?? .json
        guard type.format != .multipart else { throw skip(operation, "a multipart body cannot be sent") }
        request.headers.fields.append(HTTPHeaders.Field("Content-Type", type.text))
    }

    private func skip(_ operation: APIOperation, _ reason: String, notes: [Note] = []) -> Finding {
        Finding(.skippedOperation, "\(operation.title) was skipped: \(reason)", at: operation.location, notes: notes)
    }
}

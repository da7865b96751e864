import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import StubwrightSchema

/// Tells why stubs answered no request. The journal is sorted by operation once, however many stubs ask.
struct DisuseReview {
    /// A name in `matching`, for the stubs of one operation.
    private struct Question: Hashable {
        let name: String
        let operation: OperationID
        let isForHost: Bool
    }

    private let journal: [RequestRecord<StubEntry>]
    /// The requests whose URLs lead to each operation, whichever stub answered them.
    private var calls: [OperationID: [RequestRecord<StubEntry>]] = [:]
    /// Nil for a name that is known.
    private var answers: [Question: String?] = [:]

    init(journal: [RequestRecord<StubEntry>], apis: [RoutedContract]) {
        self.journal = journal
        for record in journal {
            guard let reading = record.request.reading, case .found(let routes) = reading.verdict.routing else {
                continue
            }
            let owner: EmbeddedContract = apis[reading.api].embedded
            let called: [OperationID] = routes.map {
                OperationID(owner: owner, method: $0.operation.method, path: $0.operation.path)
            }
            for operation in called.uniqued { calls[operation, default: []].append(record) }
        }
    }

    /// A failure for each name in `matching` that the operation does not declare and that no request carried. Where
    /// the operation was called, only those requests count.
    mutating func unknownNames(of entry: StubEntry) -> [String] {
        guard let operation = entry.stub.operation else { return [] }
        return entry.stub.matchedNames.compactMap { name in
            let question = Question(name: name, operation: operation.id, isForHost: entry.host != nil)
            let answer: String? = answers[question] ?? advice(on: question, for: operation)
            answers[question] = .some(answer)
            return answer.map {
                "the stub \(entry.stub) matches on \(name.quoted), which \(operation.name) does not declare and no "
                    + "request carried; \($0)"
            }
        }
    }

    func reason(for entry: StubEntry, isRemoved: Bool) -> String {
        guard !isRemoved else { return "removeAll() removed it first" }
        guard let operation = entry.stub.operation else { return "no request came to it that its closure accepts" }
        let target: String = entry.target.description.printable
        guard let own = calls[operation.id], let last = own.last else { return "no request went to \(target)" }
        let answer: String = last.entry.map { "\($0.stub) answered" } ?? "no stub answered"
        return "\(own.count.counted("request")) went to \(target), and \(answer) "
            + (own.count == 1 ? "it" : "the last")
    }

    private func advice(on question: Question, for operation: Generated.Operation) -> String? {
        let name: String = question.name
        guard let declared = try? operation.parameterNames(), !declared.contains(where: { $0.covers(name) }) else {
            return nil
        }
        let records: [RequestRecord<StubEntry>] = question.isForHost ? journal : calls[operation.id] ?? journal
        guard !records.contains(where: { $0.request.recorded.parameter(name) != nil }) else { return nil }
        let carried: [String] = records.flatMap(\.request.recorded.parameterNames)
        let nearest: String? =
            Spelling.suggestion(for: name, among: declared.map(\.name) + carried)
            ?? Spelling.nearest(to: name, among: declared.filter(\.isOwn).map(\.name))
        return nearest.map { "the nearest name is \($0.quoted)" } ?? "a closure can match on the body"
    }
}

/// A name under which a request to an operation may carry a value.
private struct DeclaredName {
    let name: String
    var isHeader: Bool = false
    /// False for those that any operation takes.
    var isOwn: Bool = true

    /// A member of an object, such as `filter[state]`, goes by the object's name.
    func covers(_ wanted: String) -> Bool {
        isHeader
            ? name.lowercased() == wanted.lowercased() : [wanted, wanted.split(atFirst: "[").before].contains(name)
    }
}

extension Generated.Operation {
    /// Those of the parameters and their members, of the credentials, and of the headers that OpenAPI implies.
    fileprivate func parameterNames() throws(Finding) -> [DeclaredName] {
        let (contract, operation): (Contract, APIOperation) = try resolved()
        let router: Router = try embedded.router(baseURL: nil)
        var names: [DeclaredName] = try router.parameters(of: operation).flatMap { parameter -> [DeclaredName] in
            let members: [String] = contract.withValidator { $0.outline(at: parameter.schema).propertyNames }
            return ([parameter.name] + members).map { DeclaredName(name: $0, isHeader: parameter.place == .header) }
        }
        var signed = HTTPRequest(method: operation.method, url: "/", headers: ["Accept": "", "Content-Type": ""])
        for scheme in router.securityRequirements(of: operation).joined() {
            router.authorize(&signed, scheme: scheme, secret: "")
        }
        names += (URLParts(signed.url).query + MessageText(signed).cookies).map { DeclaredName(name: $0.name) }
        return names + signed.headers.fields.map { DeclaredName(name: $0.name, isHeader: true, isOwn: false) }
    }
}

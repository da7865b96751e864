import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder
import StubwrightSchema

/// Why a stub answered no request.
extension StubEntry {
    /// A failure for each name in `matching` that the operation does not declare and that no request carried. Where
    /// the operation was called, only those requests count.
    func unknownNames(in journal: [RequestRecord<StubEntry>]) -> [String] {
        guard !stub.matchedNames.isEmpty, let operation = stub.operation, let declared = try? operation.parameterNames()
        else { return [] }
        let own: [RequestRecord<StubEntry>] = journal.filter { host == nil && $0.leads(to: operation.id) }
        let requests: [RecordedRequest] = (own.isEmpty ? journal : own).map(\.request.recorded)
        return stub.matchedNames.filter { name in
            !declared.contains { $0.covers(name) } && !requests.contains { $0.parameter(name) != nil }
        }.map { name in
            let names: [String] = declared.filter(\.isOwn).map(\.name)
            let nearest: String? =
                Spelling.suggestion(for: name, among: declared.map(\.name) + requests.flatMap(\.parameterNames))
                ?? Spelling.nearest(to: name, among: names)
            return
                "the stub \(stub) matches on \(name.quoted), which \(operation.name) does not declare and no request "
                + "carried; "
                + (nearest.map { "the nearest name is \($0.quoted)" } ?? "a closure can match on the body")
        }
    }

    func reasonForDisuse(in journal: [RequestRecord<StubEntry>], isRemoved: Bool) -> String {
        guard !isRemoved else { return "removeAll() removed it first" }
        guard let operation = stub.operation else { return "no request came to it that its closure accepts" }
        let own: [RequestRecord<StubEntry>] = journal.filter { $0.leads(to: operation.id) }
        guard let last = own.last else { return "no request went to \(target.description.printable)" }
        let answer: String = last.entry.map { "\($0.stub) answered" } ?? "no stub answered"
        return "\(own.count.counted("request")) went to \(target.description.printable), and \(answer) "
            + (own.count == 1 ? "it" : "the last")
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
